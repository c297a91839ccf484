#include "study/capacity/point_names.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "config/growth.hpp"
#include "io/numbers.hpp"
#include "io/plural.hpp"
#include "io/text.hpp"
#include "network/cluster_spec.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/placeholders.hpp"

namespace echelon {
namespace {

/// A parameter of a spec, an item of a list, or a whole value, that holds a variable.
struct VariedPart {
  std::string key;
  std::string parameter;  ///< Empty unless the value is a spec.
  std::string value;      ///< At the point.

  bool operator==(const VariedPart&) const = default;
};

struct PartWording {
  std::string_view key;
  std::string_view parameter;
  std::string_view words;  ///< With {} for the value.
  bool is_count;
  std::string_view words_for_one = {};  ///< If the value 1 needs others.
};

/// Those without words have more to them than a value in a phrase.
constexpr auto kPartWordings = std::to_array<PartWording>({
    {"platform", "hosts", "", true},
    {"platform", "slaves", "", true},
    {"platform", "count", "", true},
    {"platform", "cores", "{} cores a host", true, "1 core a host"},
    {"platform", "gpus", "{} GPUs a host", true, "1 GPU a host"},
    {"platform", "memory", "{} of memory a host", false},
    {"platform", "speed", "cores of {}", false},
    {"add_nodes", "", "", true},
    {"remove_nodes", "", "", true},
    {"storage", "bandwidth", "a file system of {}", false},
    {"workflow", "tasks", "{} tasks", true, "1 task"},
    {"arrivals", "rate", "", false},
    {"arrivals", "gap", "{} between arrivals", false},
    {"arrivals", "batch", "batches of {} workflows", true, "batches of 1 workflow"},
    {"arrivals", "jobs", "{} workflows", true, "1 workflow"},
    {"arrivals", "load", "a load of {}", false},
    {"arrivals", "utilization", "an offered utilization of {}", false},
    {"workload", "load", "a load of {}", false},
    {"workload", "utilization", "an offered utilization of {}", false},
    {"speedup", "", "{} times the log's pace", false},
    {"grow", "", "", false},
});

std::vector<std::string_view> pieces_of(const Setting& setting) {
  if (setting.key == "grow" || setting.key.ends_with("_nodes")) {
    return split(setting.text, ';');
  }
  return spec_name(setting.text) ? spec_parts(setting.text)
                                 : std::vector<std::string_view>{setting.text};
}

/// Nothing if the variable's values bring a structure of their own.
std::vector<VariedPart> parts_filled_by(const Study& study, const Variable& variable,
                                        PointId point) {
  std::vector<VariedPart> parts;
  const std::vector<Setting> settings = study.settings(point);
  for (const Setting& pattern : study.templates()) {
    if (!study.fills(variable, pattern.key)) {
      continue;
    }
    const Setting own = with_key(settings, pattern.key).front();
    const std::vector<std::string_view> before = pieces_of(pattern);
    const std::vector<std::string_view> after = pieces_of(own);
    if (before.size() != after.size() || !mentions(pattern.text, variable.name)) {
      return {};
    }
    for (std::size_t place = 0; place < before.size(); ++place) {
      if (!mentions(before[place], variable.name)) {
        continue;
      }
      const std::string_view piece = after[place];
      const bool is_spec =
          spec_name(pattern.text) && pattern.key != "grow" && !pattern.key.ends_with("_nodes");
      const std::size_t equals = is_spec ? piece.find('=') : std::string_view::npos;
      parts.push_back(
          {pattern.key,
           equals == std::string_view::npos ? "" : lower_case(trimmed(piece.substr(0, equals))),
           std::string(trimmed(piece.substr(equals + 1)))});
    }
  }
  return parts;
}

const PartWording* wording_of(const VariedPart& part) {
  const auto* const found = std::ranges::find_if(kPartWordings, [&](const PartWording& wording) {
    return wording.key == part.key && wording.parameter == part.parameter;
  });
  return found == kPartWordings.end() ? nullptr : &*found;
}

std::string so_many(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}", FigureUnit().number(static_cast<double>(number)),
                     plural(number, noun));
}

std::string hosts_in_words(const ClusterSpec& spec) {
  const std::size_t clusters = spec.cluster_numbers().size();
  return so_many(spec.host_count(), "host") +
         (clusters > 1 ? " in " + so_many(clusters, "cluster") : "");
}

std::string nodes_in_words(const VariedPart& part) {
  const std::size_t colon = part.value.rfind(':');
  const std::optional<std::uint64_t> count =
      colon == std::string::npos ? std::nullopt : parse_count(part.value.substr(colon + 1));
  return count ? fmt::format("{} like {}",
                             so_many(*count, part.key == "add_nodes" ? "more node" : "fewer node"),
                             part.value.substr(0, colon))
               : "";
}

std::string rate_in_words(const std::string& rate) {
  const std::vector<std::string_view> parts = split(rate, '/');
  const std::string period = parts.size() == 1 ? "s" : lower_case(parts.back());
  const std::map<std::string, std::string> usual{
      {"d", "a day"},  {"day", "a day"},   {"h", "an hour"}, {"hour", "an hour"},
      {"w", "a week"}, {"week", "a week"}, {"s", "a second"}};
  return fmt::format("{} workflow{} {}", parts.front(), parts.front() == "1" ? "" : "s",
                     usual.contains(period) ? usual.at(period) : "per " + period);
}

std::string growth_in_words(const std::string& item) {
  const Growth growth = parse_growth(item).at(0);
  return fmt::format("{:g} times the work{}", growth.factor,
                     growth.jobs.is_all() ? "" : " of " + words_of(growth.jobs));
}

/// Empty if there are none.
std::string words_for(const VariedPart& part, const Scenario& scenario, PointName& name) {
  const PartWording* wording = wording_of(part);
  if (wording == nullptr) {
    return "";
  }
  if (part.value == "1" && !wording->words_for_one.empty()) {
    return std::string(wording->words_for_one);
  }
  if (!wording->words.empty()) {
    return fmt::format(fmt::runtime(wording->words), part.value);
  }
  if (part.key == "platform") {
    const ClusterSpec spec(scenario.platform);
    name.hosts = spec.host_count();
    return hosts_in_words(spec);
  }
  if (part.key == "arrivals") {
    return rate_in_words(part.value);
  }
  return part.key == "grow" ? growth_in_words(part.value) : nodes_in_words(part);
}

}  // namespace

PointName name_of(const Study& study, PointId point) {
  PointName name;
  const Scenario scenario = study.scenario(point);
  std::vector<std::string> phrases;
  for (const Variable& variable : study.grid().variables()) {
    const std::vector<VariedPart> parts = parts_filled_by(study, variable, point);
    if (parts.empty() && variable.values.size() > 1) {
      phrases.emplace_back();
    }
    for (const VariedPart& part : parts) {
      if (std::string words = words_for(part, scenario, name);
          std::ranges::count(phrases, words) == 0) {
        phrases.push_back(std::move(words));
      }
    }
  }
  if (std::ranges::count(phrases, "") == 0) {
    name.words = fmt::to_string(fmt::join(phrases, " and "));
  }
  return name;
}

bool counts_things(const Study& study, const Variable& variable) {
  const bool are_whole = std::ranges::all_of(
      variable.values, [](const std::string& value) { return parse_count(value).has_value(); });
  return are_whole && std::ranges::all_of(parts_filled_by(study, variable, PointId{}),
                                          [](const VariedPart& part) {
                                            const PartWording* wording = wording_of(part);
                                            return wording == nullptr || wording->is_count;
                                          });
}

}  // namespace echelon
