#include "study/sweep/study.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "config/platforms.hpp"
#include "io/numbers.hpp"
#include "io/spec.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"
#include "network/cluster_spec.hpp"
#include "study/sweep/amounts.hpp"
#include "study/sweep/placeholders.hpp"
#include "study/sweep/variations.hpp"

namespace echelon {
namespace {

constexpr auto kSweepOnly =
    std::to_array<std::string_view>({"baseline", "precision", "max_replications", "map", "rivals"});
constexpr auto kSearchOnly = std::to_array<std::string_view>({"find", "front", "months"});

/// Before any message can quote a value that holds a password.
void refuse_given_secrets(const StudyRequest& request, const ScenarioFile& file) {
  const auto check = [](const Origin& origin, std::string_view text) {
    pointing_to(origin, [&] { refuse_password_in(text); });
  };
  for (const auto* settings : {&file.settings, &file.study, &request.settings, &request.options}) {
    for (const Setting& setting : *settings) {
      check(setting.origin, setting.text);
    }
  }
  for (const Variation& variation : file.vary) {
    for (const std::string& text : variation.texts) {
      check(variation.origin, text);
    }
  }
  for (const std::string& text : request.vary) {
    check(Origin::flag(std::string(kVaryFlag)), text);
  }
}

}  // namespace

std::vector<Setting> with_key(const std::vector<Setting>& settings, std::string_view key) {
  std::vector<Setting> found;
  std::ranges::copy_if(settings, std::back_inserter(found),
                       [&](const Setting& setting) { return setting.key == key; });
  return found;
}

Study::Study(const StudyRequest& request, Kind kind) : scenario_path_(request.scenario_path) {
  ScenarioFile file = scenario_path_.empty() ? ScenarioFile() : read_scenario_file(scenario_path_);
  refuse_given_secrets(request, file);
  for (const Setting& setting : file.settings) {
    templates_[setting.key] = setting;
  }
  for (const Setting& setting : request.settings) {
    templates_[setting.key] = setting;
    // The flag overrides the file's variable of that name too, and leaves nothing to compare.
    const std::string name = setting.key == "modes" ? "mode" : setting.key;
    if (!mentions(setting.text, name)) {
      std::erase_if(file.vary, [&](const Variation& known) { return known.name == name; });
    }
    if (!mentions(setting.text, setting.key)) {
      std::erase_if(file.study, [&](const Setting& option) {
        return option.key == "baseline" && option.text.starts_with(setting.key + '=');
      });
    }
  }
  std::erase_if(file.study, [&](const Setting& option) {
    return !with_key(request.options, option.key).empty();
  });
  options_ = std::move(file.study);
  options_.insert(options_.end(), request.options.begin(), request.options.end());
  drop_unused_options(kind);

  std::vector<Variation> variations = with_flags(std::move(file.vary), request.vary);
  if (kind == Kind::kSweep) {
    add_modes(variations);
  } else if (templates_.erase("modes") > 0 && !templates_.contains("mode")) {
    warnings_.push_back(
        fmt::format("capacity ignores 'modes' and uses {}; --mode picks another", Scenario().mode));
  }
  // A key's values may hold other variables, so the keys come first.
  std::vector<Variable> variables(variations.size());
  std::size_t points = 1;
  for (const bool is_key : {true, false}) {
    for (std::size_t number = 0; number < variations.size(); ++number) {
      const Variation& variation = variations[number];
      if ((scenario_key_named(variation.name) != nullptr) == is_key) {
        variables[number] =
            pointing_to(variation.origin, [&] { return add_variable(variation, kind); });
        points = Grid::size_with(points, variables[number]);
      }
    }
  }
  grid_ = Grid(std::move(variables));
  refuse_assembled_secrets();
  check_placeholders();
  settle_trees(kind);

  if (const auto given = templates_.find("replications"); given != templates_.end()) {
    Scenario scenario;
    apply_setting(scenario, given->second);
    replications_ = scenario.replications;
  }
}

Study Study::with(const Setting& setting, std::size_t replications) const {
  Study changed = *this;
  changed.templates_[setting.key] = setting;
  changed.templates_["replications"] = {"replications", std::to_string(replications), {}};
  changed.replications_ = replications;
  return changed;
}

Study::Study(const std::vector<Setting>& common, std::vector<Case> cases,
             std::vector<Setting> options, std::size_t replications)
    : options_(std::move(options)), cases_(std::move(cases)), replications_(replications) {
  for (const Setting& setting : common) {
    templates_[setting.key] = setting;
  }
  Variable variable{"case", {}};
  for (const Case& each : cases_) {
    variable.values.push_back(each.name);
    options_.push_back({"planned", std::to_string(each.planned), {}});
  }
  grid_ = Grid({std::move(variable)});
}

void Study::drop_unused_options(Kind kind) {
  const auto drop = [&](std::span<const std::string_view> keys, std::string_view users) {
    for (const std::string_view key : keys) {
      if (const std::vector<Setting> unused = with_key(options_, key); !unused.empty()) {
        warnings_.push_back(
            fmt::format("{}: only {} '{}'", printable(unused.front().origin.text()), users, key));
        std::erase_if(options_, [&](const Setting& option) { return option.key == key; });
      }
    }
  };
  if (kind == Kind::kSearch) {
    drop(kSweepOnly, "sweep uses");
    return;
  }
  drop(kSearchOnly, "capacity uses");
}

Study Study::without(std::initializer_list<const char*> keys) const {
  Study changed = *this;
  for (const char* key : keys) {
    changed.templates_.erase(key);
  }
  return changed;
}

void Study::add_modes(std::vector<Variation>& variations) {
  const auto modes = templates_.extract("modes");
  if (!modes) {
    return;
  }
  const auto mode = templates_.find("mode");
  const bool is_overridden =
      std::ranges::find(variations, "mode", &Variation::name) != variations.end() ||
      (mode != templates_.end() &&
       (!mode->second.origin.is_file() || mode->second.text.starts_with('{')));
  const Setting& list = modes.mapped();
  if (!is_overridden) {
    variations.push_back({"mode", {list.text}, true, list.origin});
  } else if (!list.origin.is_file()) {
    refuse(list.origin, "give either this or --mode or --vary mode=...");
  }
}

Variable Study::add_variable(const Variation& variation, Kind kind) {
  const std::string& name = variation.name;
  if (!is_variable_name(name)) {
    throw InputError(fmt::format(
        "a variable's name is a letter and then letters, digits or '_', not {}", in_quotes(name)));
  }
  if (name == "modes" || name == "replications") {
    throw InputError(fmt::format("{} cannot be varied; {}", name,
                                 name == "modes" ? "vary mode" : "see --precision"));
  }
  const ScenarioKey* key = scenario_key_named(name);
  Variable variable{name, values_of(variation, key)};
  if (kind == Kind::kSearch) {
    sort_if_amounts(variable.values);
  }
  const auto own = templates_.find(name);
  if (key != nullptr && (own == templates_.end() || !mentions(own->second.text, name))) {
    if (own != templates_.end() && !own->second.origin.is_file()) {
      throw InputError(fmt::format("{} is both varied and set by its flag", name));
    }
    templates_[name] = {name, '{' + name + '}', variation.origin};
  }
  return variable;
}

bool Study::is_mentioned(std::string_view name) const {
  const auto holds_it = [&](const std::string& text) { return mentions(text, name); };
  return std::ranges::any_of(templates_,
                             [&](const auto& entry) { return holds_it(entry.second.text); }) ||
         std::ranges::any_of(grid_.variables(), [&](const Variable& variable) {
           return std::ranges::any_of(variable.values, holds_it);
         });
}

void Study::settle_trees(Kind kind) {
  const auto number_of_tree = [&] {
    return static_cast<std::size_t>(
        std::ranges::find(grid_.variables(), kTreeVariable, &Variable::name) -
        grid_.variables().begin());
  };
  const std::vector<Setting> find = with_key(options_, "find");
  if (number_of_tree() == grid_.variables().size() && !find.empty() &&
      lower_case(trimmed(find.back().text)) == kTreeVariable) {
    add_usual_trees();
  }
  if (number_of_tree() == grid_.variables().size() || is_mentioned(kTreeVariable)) {
    return;
  }
  tree_variable_ = number_of_tree();
  for (const std::string& value : grid_.variables()[*tree_variable_].values) {
    if (TreeShape::of(value).levels() == 1 && kind == Kind::kSweep &&
        with_key(options_, "baseline").empty()) {
      options_.push_back({"baseline", fmt::format("{}={}", kTreeVariable, value), {}});
    }
  }
  slaves_to_arrange(platform_to_arrange(PointId{}));
}

void Study::add_usual_trees() {
  std::vector<Variable> variables = grid_.variables();
  variables.push_back(
      {std::string(kTreeVariable), usual_trees(slaves_to_arrange(platform_to_arrange(PointId{})))});
  grid_ = Grid(std::move(variables));
}

Setting Study::platform_to_arrange(PointId point) const {
  const std::vector<Setting> given = with_key(filled_templates(point), "platform");
  return given.empty() ? Setting() : given.front();
}

TreeShape Study::tree(PointId point) const {
  return TreeShape::of(
      grid_.variables()[*tree_variable_].values[grid_.choice(point, *tree_variable_)]);
}

void Study::check_placeholders() const {
  std::vector<std::string_view> names;
  for (const Variable& variable : grid_.variables()) {
    names.push_back(variable.name);
  }
  std::set<std::string, std::less<>> used;
  const auto check = [&](std::string_view text, const Origin& origin) {
    filled(text, [&](const Placeholder& placeholder) {
      const std::string_view name = placeholder.name;
      const auto variable = std::ranges::find(grid_.variables(), name, &Variable::name);
      if (variable == grid_.variables().end()) {
        refuse(origin, fmt::format("nothing gives a value to {{{0}}} in {1}; add --vary {0}=...{2}",
                                   name, in_quotes(text), did_you_mean(name, names)));
      }
      for (std::size_t value = 0; placeholder.factor && value < variable->values.size(); ++value) {
        pointing_to(origin, [&] { return placeholder.scaled(variable->values[value]); });
      }
      used.emplace(name);
      return std::string();
    });
  };
  for (const auto& [key, entry] : templates_) {
    check(entry.text, entry.origin);
  }
  for (const Variable& variable : grid_.variables()) {
    for (const std::string& value : variable.values) {
      check(value, {});
    }
  }
  std::vector<std::string_view> keys;
  for (const ScenarioKey& key : scenario_keys()) {
    keys.push_back(key.name);
  }
  for (const std::string_view name : names) {
    if (!used.contains(name) && name != kTreeVariable) {
      throw InputError(
          fmt::format("the variable {0} changes nothing: it is not a scenario key, and no value "
                      "holds {{{0}}}{1}",
                      name, did_you_mean(name, keys)));
    }
  }
}

// A variable may be a mere part of a URL, and a point's label would show it.
void Study::refuse_assembled_secrets() const {
  const auto has_sign = [](const std::string& text) {
    return text.find_first_of("@?") != std::string::npos;
  };
  const auto platform = templates_.find("platform");
  if (platform == templates_.end() ||
      (!has_sign(platform->second.text) &&
       std::ranges::none_of(grid_.variables(), [&](const Variable& variable) {
         return std::ranges::any_of(variable.values, has_sign);
       }))) {
    return;
  }
  for (const PointId point : grid_.points()) {
    for (const Setting& setting : with_key(settings(point), "platform")) {
      pointing_to(setting.origin, [&] { refuse_password_in(setting.text); });
    }
  }
}

std::vector<Setting> Study::templates() const {
  std::vector<Setting> all;
  all.reserve(templates_.size());
  for (const auto& [key, entry] : templates_) {
    all.push_back(entry);
  }
  return all;
}

std::vector<Setting> Study::filled_templates(PointId point) const {
  const std::vector<Variable>& variables = grid_.variables();
  const std::vector<std::string> values = grid_.values(point);
  const auto value_of = [&](const Placeholder& placeholder) {
    const auto variable = std::ranges::find(variables, placeholder.name, &Variable::name);
    return variable == variables.end()
               ? fmt::format("{{{}}}", placeholder.text)
               : placeholder.scaled(values[static_cast<std::size_t>(variable - variables.begin())]);
  };
  std::vector<Setting> all;
  for (const auto& [key, entry] : templates_) {
    Setting setting = entry;
    setting.text = filled(filled(setting.text, value_of), value_of);
    all.push_back(entry.origin.is_file() ? rebased(scenario_path_, setting) : setting);
  }
  return all;
}

std::vector<Setting> Study::settings(PointId point) const {
  if (!cases_.empty()) {
    return cases_[index(point)].settings;
  }
  std::vector<Setting> all = filled_templates(point);
  if (varies_trees()) {
    tree(point).impose_on(all);
  }
  return all;
}

Scenario Study::scenario(PointId point) const {
  Scenario result;
  for (const Setting& setting : settings(point)) {
    apply_setting(result, setting);
  }
  return result;
}

bool Study::fills(const Variable& variable, std::string_view key) const {
  if (varies_trees() && variable.name == kTreeVariable) {
    return key == "platform";
  }
  const auto entry = templates_.find(key);
  if (entry == templates_.end()) {
    return false;
  }
  const std::string& text = entry->second.text;
  const auto holds_it = [&](const std::string& value) { return mentions(value, variable.name); };
  return holds_it(text) || std::ranges::any_of(grid_.variables(), [&](const Variable& outer) {
           return mentions(text, outer.name) && std::ranges::any_of(outer.values, holds_it);
         });
}

bool Study::has_no_hosts(PointId point) const {
  if (varies_trees()) {
    return !tree(point).fits(platform_to_arrange(point));
  }
  if (grid_.variables().size() < 2) {
    return false;
  }
  const Scenario at_point = scenario(point);
  return spec_name(at_point.platform) == "clusters" && concerning(at_point, "platform", [&] {
           return ClusterSpec::has_no_hosts(at_point.platform);
         });
}

}  // namespace echelon
