#include "study/options/options_study.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "config/platforms.hpp"
#include "config/scenario_file.hpp"
#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/spec.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

using KeyList = std::vector<std::string_view>;

constexpr std::size_t kLongestName = 80;
constexpr std::size_t kMostCopies = 1000;
constexpr std::size_t kMostOptionMonths = 10'000;
constexpr double kMostMoney = 1e15;

constexpr auto kStudyFileKeys = std::to_array<std::string_view>(
    {"format_version", "description", "today", "goals", "growth", "options", "budget", "currency",
     "years", "months", "limits", "$schema"});
constexpr auto kGrowthKeys = std::to_array<std::string_view>(
    {"grow", "speedup", "arrivals", "workflow", "runtimes", "workload"});
/// All options face the same jobs, and are measured alike.
constexpr auto kKeysOfLoad = std::to_array<std::string_view>(
    {"workload", "window", "speedup", "timezone", "resample", "arrivals", "grow", "warmup", "seed",
     "replications", "modes"});
constexpr auto kAddedKeys = std::to_array<std::string_view>(
    {"add_nodes", "remove_nodes", "slurm_set", "account_set", "grow"});

bool is_one_of(std::string_view key, std::span<const std::string_view> keys) {
  return std::ranges::count(keys, key) > 0;
}

KeyList with_scenario_keys(KeyList keys) {
  for (const ScenarioKey& key : scenario_keys()) {
    keys.push_back(key.name);
  }
  return keys;
}

/// An object's members by their usual keys, without those that are null.
class Members {
 public:
  Members(const JsonValue& object, std::span<const std::string_view> known) : object_(object) {
    for (const JsonValue& member : object.members()) {
      const std::string key = usual_key(member.key());
      if (!is_one_of(key, known)) {
        member.reject(unknown_name("key", member.key(), known));
      }
      if (member.type() != JsonValue::Type::kNull && !by_key_.emplace(key, &member).second) {
        member.reject(fmt::format("the key {} appears twice", in_quotes(key)));
      }
    }
  }

  const JsonValue* find(std::string_view key) const {
    const auto entry = by_key_.find(key);
    return entry == by_key_.end() ? nullptr : entry->second;
  }
  /// `what` says what the key holds.
  const JsonValue& at(std::string_view key, std::string_view what) const {
    if (find(key) == nullptr) {
      object_.reject(fmt::format("the key '{}' is missing: {}", key, what));
    }
    return *find(key);
  }
  std::string text(std::string_view key) const {
    return find(key) != nullptr ? std::string(trimmed(find(key)->text_view())) : "";
  }

 private:
  const JsonValue& object_;
  std::map<std::string, const JsonValue*, std::less<>> by_key_;
};

/// The items of an array, or the value itself.
std::span<const JsonValue> one_or_more(const JsonValue& value) {
  return value.type() == JsonValue::Type::kArray ? value.items() : std::span(&value, 1);
}

double money_in(const Setting& setting, bool may_be_negative) {
  const std::string_view text = trimmed(setting.text);
  const std::optional<double> amount = parse_number(text);
  // "90.000" is ninety thousand in much of the world.
  const bool may_be_grouped = text.size() > 4 && text[text.size() - 4] == '.';
  if (!amount || may_be_grouped || std::abs(*amount) > kMostMoney ||
      (*amount < 0 && !may_be_negative)) {
    refuse(setting.origin,
           fmt::format("{} must be a number{} without a currency or a mark between thousands, "
                       "such as 90000, not {}",
                       setting.key, may_be_negative ? "" : " from 0 up,", in_quotes(text)));
  }
  return *amount;
}

class StudyReader {
 public:
  explicit StudyReader(const std::string& path) { study_.path = path; }

  void read(const JsonValue& root) {
    refuse_other_files(root);
    const Members members(root, kStudyFileKeys);
    study_.description = members.text("description");
    study_.currency = members.text("currency");
    read_today(members.at("today", "a scenario file, or an object with a scenario's keys"));
    for (const char* key : {"goals", "budget", "years", "months", "limits"}) {
      if (const JsonValue* value = members.find(key)) {
        for (const JsonValue& item :
             key == std::string_view("goals") ? one_or_more(*value) : std::span(value, 1)) {
          set_option({key, item.text(), place_of(item)});
        }
      }
    }
    if (const JsonValue* growth = members.find("growth")) {
      read_growth(*growth);
    }
    const JsonValue& options = members.at("options", "a list of changes with names and prices");
    if (options.items().empty() || options.items().size() > kMostOptions) {
      options.reject(fmt::format("a study has from 1 to {} options", kMostOptions));
    }
    for (const JsonValue& option : options.items()) {
      read_option(option);
    }
  }

  OptionsStudy with_flags(const OptionsRequest& request) && {
    for (const Setting& setting : request.settings) {
      set_today(setting);
    }
    if (std::ranges::count(request.options, "goals", &Setting::key) > 0) {
      study_.goals.clear();
    }
    for (const Setting& option : request.options) {
      set_option(option);
    }
    return std::move(study_);
  }

 private:
  Origin place_of(const JsonValue& value) const {
    return Origin::file(study_.path, index(value.line()));
  }
  Setting setting_of(const JsonValue& member) const {
    return rebased(study_.path, setting_in(study_.path, member));
  }
  Setting plain(const JsonValue& value) const {
    return {usual_key(value.key()), value.text(), place_of(value)};
  }
  std::size_t count_in(const JsonValue& value, std::size_t least, std::size_t most) const {
    return SpecValue(place_of(value).text(), usual_key(value.key()), value.text())
        .count(least, most);
  }

  static void refuse_other_files(const JsonValue& root) {
    for (const JsonValue& member : root.members()) {
      const std::string key = usual_key(member.key());
      if (key == "format_version" && member.type() != JsonValue::Type::kNull &&
          member.number() != kOptionsFormatVersion) {
        member.reject(fmt::format("this release reads format_version {}, not {}",
                                  kOptionsFormatVersion, member.shown_number()));
      }
    }
    for (const JsonValue& member : root.members()) {
      if (const std::string key = usual_key(member.key());
          !is_one_of(key, kStudyFileKeys) && is_one_of(key, with_scenario_keys({}))) {
        member.reject(
            fmt::format("{} is a key of a scenario; a study of options has those under 'today'",
                        in_quotes(key)));
      }
    }
  }

  std::vector<Setting> settings_in(const JsonValue& object) const {
    std::vector<Setting> settings;
    for (const JsonValue& member : object.members()) {
      const std::string key = usual_key(member.key());
      if (member.type() != JsonValue::Type::kNull && is_one_of(key, with_scenario_keys({}))) {
        pointing_to(place_of(member), [&] {
          refuse_password_in(member.type() == JsonValue::Type::kString ? member.text() : "");
        });
        settings.push_back(setting_of(member));
      }
    }
    return settings;
  }

  void set_today(const Setting& setting) {
    pointing_to(setting.origin, [&] { refuse_password_in(setting.text); });
    std::erase_if(study_.today, [&](const Setting& own) { return own.key == setting.key; });
    if (setting.key != "modes") {
      study_.today.push_back(setting);
    }
  }

  void read_today(const JsonValue& today) {
    std::vector<Setting> settings;
    if (today.type() == JsonValue::Type::kObject) {
      const Members checked(today, with_scenario_keys({}));
      settings = settings_in(today);
    } else {
      study_.today_path = path_beside(study_.path, today.text());
      settings = pointing_to(place_of(today), [&] { return read_settings(study_.today_path); });
    }
    for (const Setting& setting : settings) {
      set_today(setting);
    }
  }

  void set_option(const Setting& option) {
    if (option.key == "goals") {
      study_.goals.push_back(option);
    } else if (option.key == "budget") {
      study_.budget = money_in(option, false);
    } else if (option.key == "months") {
      const std::size_t months =
          SpecValue(option.origin.text(), "months", option.text).count(1, kMostOptionMonths);
      set_today({"replications", std::to_string(months), option.origin});
    } else if (option.key == "years") {
      study_.years = SpecValue(option.origin.text(), "years", option.text).number(0, 100);
    } else {
      constexpr auto kScopes = std::to_array<std::string_view>({"none", "today", "all"});
      const auto* const scope = std::ranges::find(kScopes, lower_case(trimmed(option.text)));
      if (scope == kScopes.end()) {
        SpecValue(option.origin.text(), option.key, option.text).reject("today, all or none");
      }
      study_.limits = static_cast<LimitScope>(scope - kScopes.begin());
    }
  }

  void read_growth(const JsonValue& growth) {
    KeyList keys(kGrowthKeys.begin(), kGrowthKeys.end());
    keys.emplace_back("description");
    if (growth.type() != JsonValue::Type::kObject) {
      growth.reject(R"(growth is an object, such as {"grow": "account=genomics:1.5"})");
    }
    const Members members(growth, keys);
    study_.growth = {members.text("description"), settings_in(growth)};
    if (study_.growth->settings.empty()) {
      growth.reject(fmt::format("growth needs one of {}", fmt::join(kGrowthKeys, ", ")));
    }
  }

  static std::string word_in(const JsonValue& value) {
    std::string word(trimmed(value.text_view()));
    const auto is_allowed = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
    };
    if (word.empty() || !std::ranges::all_of(word, is_allowed)) {
      value.reject(fmt::format("a name for Slurm has letters, digits, '_', '-' and '.', not {}",
                               in_quotes(word)));
    }
    return word;
  }

  static Bytes memory_in(const JsonValue& value) {
    const std::string text = value.text();
    // As in Slurm, and on a vendor's quote, 512GB is 512 × 2³⁰ bytes.
    std::string amount = lower_case(text);
    std::erase_if(amount, [](char c) { return c == ' ' || c == 'i'; });
    const std::optional<Bytes> memory = slurm::parse_memory(amount);
    if (!memory || parse_number(amount) || *memory < slurm::kMegabyte) {
      value.reject(fmt::format("memory must be a size with its unit, such as 512GB, not {}",
                               in_quotes(text)));
    }
    return *memory;
  }

  NewNodes new_nodes_in(const JsonValue& object) const {
    const Members members(object, KeyList{"name", "count", "cpus", "memory", "gpus", "gpu_type",
                                          "features", "partitions", "weight"});
    NewNodes nodes{word_in(members.at("name", "what the nodes are called, such as big")),
                   count_in(members.at("count", "how many nodes"), 1, limits::kSlurmNodes),
                   count_in(members.at("cpus", "those of one node"), 1, 65'535),
                   memory_in(members.at("memory", "that of one node, such as 512GB"))};
    nodes.origin = place_of(object);
    if (const JsonValue* gpus = members.find("gpus")) {
      nodes.gpus = count_in(*gpus, 0, 1000);
    }
    if (const JsonValue* type = members.find("gpu_type")) {
      nodes.gpu_type = word_in(*type);
    }
    if (const JsonValue* weight = members.find("weight")) {
      nodes.weight = count_in(*weight, 0, std::numeric_limits<std::uint32_t>::max());
    }
    for (const auto& [key, words] :
         {std::pair("features", &nodes.features), std::pair("partitions", &nodes.partitions)}) {
      if (const JsonValue* list = members.find(key)) {
        std::ranges::transform(one_or_more(*list), std::back_inserter(*words), word_in);
      }
    }
    return nodes;
  }

  std::string option_name(const JsonValue& value) const {
    std::string name(trimmed(value.text_view()));
    if (name.empty() || name.size() > kLongestName || printable(name) != name) {
      value.reject(fmt::format("an option's name is one line of 1 to {} bytes", kLongestName));
    }
    if (same_in_any_case(name, "today")) {
      value.reject("the name 'today' is that of the cluster as it is, which every study has");
    }
    if (std::ranges::any_of(study_.options, [&](const PurchaseOption& other) {
          return same_in_any_case(other.name, name);
        })) {
      value.reject(fmt::format("two options are named {}", in_quotes(name)));
    }
    return name;
  }

  void check_changes(const PurchaseOption& option) const {
    if (option.settings.empty() && option.new_nodes.empty()) {
      refuse(option.origin,
             fmt::format("the option {} changes nothing; give it add_nodes, new_nodes, storage, "
                         "account_set or another key of a scenario",
                         in_quotes(option.name)));
    }
    for (const Setting& setting : option.settings) {
      if (is_one_of(setting.key, kKeysOfLoad)) {
        refuse(setting.origin,
               fmt::format("all options face the same load, so none may change '{}'", setting.key));
      }
      if (study_.growth &&
          std::ranges::count(study_.growth->settings, setting.key, &Setting::key) > 0) {
        refuse(setting.origin, fmt::format("both growth and this option change '{}'", setting.key));
      }
      if (option.most > 1 && setting.key != "add_nodes" && setting.key != "remove_nodes") {
        refuse(setting.origin,
               fmt::format("'most' repeats an option's nodes, and '{}' cannot be had twice",
                           setting.key));
      }
      if (option.most > 1 &&
          std::ranges::count(setting.text, ':') != std::ssize(split(setting.text, ';'))) {
        refuse(setting.origin, "'most' needs nodes with a count, as in std1:2");
      }
    }
  }

  void read_option(const JsonValue& object) {
    const Members members(
        object, with_scenario_keys({"name", "description", "running_cost", "most", "new_nodes"}));
    PurchaseOption option{option_name(members.at("name", "what the option is called"))};
    option.origin = place_of(object);
    option.costs.price = money_in(plain(members.at("price", "what it costs to buy, or 0")), false);
    if (const JsonValue* running = members.find("running_cost")) {
      option.costs.running = money_in(plain(*running), true);
    }
    if (const JsonValue* most = members.find("most")) {
      option.most = count_in(*most, 1, kMostCopies);
    }
    if (const JsonValue* nodes = members.find("new_nodes")) {
      for (const JsonValue& kind : one_or_more(*nodes)) {
        option.new_nodes.push_back(new_nodes_in(kind));
      }
    }
    option.settings = settings_in(object);
    // Here it is what the option costs to buy, and no host's rent.
    std::erase_if(option.settings, [](const Setting& setting) { return setting.key == "price"; });
    check_changes(option);
    study_.options.push_back(std::move(option));
  }

  OptionsStudy study_;
};

}  // namespace

bool is_added_to(std::string_view key) {
  return is_one_of(key, kAddedKeys);
}

OptionsStudy read_options_study(const OptionsRequest& request) {
  const TextFile text = read_text_file(InputFile(request.path), limits::kScenarioBytes);
  // A comment gets the parser's message.
  if (text.first_character() != '{' && text.first_character() != '/') {
    refuse(request.path, Line{1}, "a study of options is a JSON object with 'today' and 'options'");
  }
  StudyReader reader(request.path);
  reader.read(read_json(text));
  return std::move(reader).with_flags(request);
}

}  // namespace echelon
