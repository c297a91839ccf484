#include "config/scenario_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "config/item_texts.hpp"
#include "config/workflow_list.hpp"
#include "generate/arrival_models.hpp"
#include "io/limits.hpp"
#include "io/spec.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kStudyKeys = std::to_array<std::string_view>(
    {"vary", "baseline", "goals", "show", "precision", "max_replications", "find", "minimize",
     "front", "months", "map", "rivals", "tie"});
constexpr auto kKeysOfNames =
    std::to_array<std::string_view>({"mode", "modes", "scheduler", "arrivals", "transfer",
                                     "dynamics", "speculation", "information"});

bool may_be_path(std::string_view key, std::string_view text) {
  return key == "arrivals" ? names_arrival_table(text)
                           : find_named(scenario_keys(), "key", key).may_be_path;
}

/// The value with the name of its mode, rule or generator in lower case, as all of Echelon's are.
std::string with_usual_case(std::string_view key, std::string text) {
  const bool is_path = may_be_path(key, text);
  const std::size_t end = key == "modes" ? text.size() : std::min(text.find(':'), text.size());
  const std::string name = lower_case(text.substr(0, end));
  // A study's variables keep their case.
  const bool is_ours = is_path ? spec_name(text) && !name.starts_with("ldap")
                               : std::ranges::find(kKeysOfNames, key) != kKeysOfNames.end();
  return is_ours && name.find('{') == std::string::npos ? text.replace(0, end, name) : text;
}

/// A text as the flag takes it, or an object with the `workflow` and its `weight` and `name`.
std::string listed_workflow(const JsonValue& item) {
  if (item.type() != JsonValue::Type::kObject) {
    return with_usual_case("workflow", item.text());
  }
  constexpr auto kParts = std::to_array<std::string_view>({"workflow", "weight", "name"});
  std::string source;
  std::string options;
  for (const JsonValue& member : item.members()) {
    const std::string key = usual_key(member.key());
    if (std::ranges::count(kParts, key) == 0) {
      member.reject(unknown_name("key", member.key(), kParts));
    }
    if (key == "workflow" && !source.empty()) {
      member.reject("the key 'workflow' appears twice");
    }
    if (key == "workflow") {
      source = with_usual_case(key, member.text());
    } else if (member.text().find_first_of(",;") != std::string::npos) {
      member.reject(fmt::format("a {} may hold no comma or semicolon", key));
    } else {
      options += fmt::format(",{}={}", key, member.text());
    }
  }
  if (source.empty()) {
    item.reject("the item needs a 'workflow': a file or a generator");
  }
  return source + options;
}

std::string text_of(std::string_view key, const JsonValue& value) {
  if (key == "workflow" && value.type() == JsonValue::Type::kArray) {
    std::vector<std::string> items;
    std::ranges::transform(value.items(), std::back_inserter(items), listed_workflow);
    return workflow_list(items);
  }
  const bool is_list = find_named(scenario_keys(), "key", key).is_list;
  if ((key != "modes" && !is_list) || value.type() != JsonValue::Type::kArray) {
    return value.text();
  }
  std::string list;
  for (const JsonValue& item : value.items()) {
    list += list.empty() ? item.text() : (is_list ? ';' : ',') + item.text();
  }
  return list;
}

std::string beside(const std::string& file, const std::string& relative) {
  const std::filesystem::path joined = path_beside(file, relative);
  // Behind a symbolic link, ".." does not undo the name before it.
  std::error_code missing;
  return std::filesystem::equivalent(joined, joined.lexically_normal(), missing)
             ? joined.lexically_normal()
             : joined;
}

void check_format_version(const JsonValue& root) {
  if (root.find("schemaVersion") != nullptr) {
    root.reject("this is a workflow, not a scenario; pass it with --workflow");
  }
  // Files without a version are of the first.
  for (const JsonValue& member : root.members()) {
    if (usual_key(member.key()) == "format_version" && member.type() != JsonValue::Type::kNull &&
        member.number() != kScenarioFormatVersion) {
      member.reject(fmt::format("this release reads format_version {}, not {}",
                                kScenarioFormatVersion, member.shown_number()));
    }
  }
}

// A spec names a file only as its `model`. The result is a part of `text`.
std::optional<std::string_view> path_within(std::string_view key, std::string_view text) {
  if (!spec_name(text)) {
    const bool is_path = may_be_path(key, text) && !text.empty();
    return is_path ? std::optional(text) : std::nullopt;
  }
  for (const std::string_view parameter : spec_parts(text)) {
    const std::size_t equals = parameter.find('=');
    if (equals != std::string_view::npos && usual_key(parameter.substr(0, equals)) == "model") {
      return trimmed(parameter.substr(equals + 1));
    }
  }
  return std::nullopt;
}

Origin place_in_file(const std::string& path, const JsonValue& value) {
  return Origin::file(path, index(value.line()));
}

void read_study_value(const std::string& path, const std::string& key, const JsonValue& value,
                      ScenarioFile& file) {
  if (key == "vary") {
    for (const JsonValue& member : value.members()) {
      const bool is_list = member.type() != JsonValue::Type::kArray;
      file.vary.push_back({member.key(), is_list ? std::vector{member.text()} : item_texts(member),
                           is_list, place_in_file(path, member)});
    }
  } else if (key == "baseline") {
    for (const JsonValue& member : value.members()) {
      file.study.push_back({key, member.key() + "=" + member.text(), place_in_file(path, member)});
    }
  } else if (value.type() == JsonValue::Type::kArray) {
    for (const JsonValue& item : value.items()) {
      file.study.push_back({key, item.text(), place_in_file(path, item)});
    }
  } else {
    file.study.push_back({key, value.text(), place_in_file(path, value)});
  }
}

}  // namespace

std::string usual_key(std::string_view written) {
  std::string key = lower_case(trimmed(written));
  std::ranges::replace(key, '-', '_');
  std::ranges::replace(key, ' ', '_');
  return key;
}

Setting setting_in(const std::string& path, const JsonValue& member) {
  const std::string key = usual_key(member.key());
  return {key, with_usual_case(key, text_of(key, member)), place_in_file(path, member)};
}

std::vector<std::string> files_named_by(const Setting& setting) {
  std::vector<std::string> paths;
  if (setting.key == "workflow") {
    for (WorkflowItem& item : workflow_items(setting.text)) {
      if (!spec_name(item.source)) {
        paths.push_back(std::move(item.source));
      }
    }
  } else if (const std::optional<std::string_view> path = path_within(setting.key, setting.text)) {
    paths.emplace_back(*path);
  }
  return paths;
}

Setting rebased(const std::string& scenario_path, Setting setting) {
  if (setting.key == "workflow") {
    std::vector<std::string> items;
    for (WorkflowItem& item : workflow_items(setting.text, scenario_path)) {
      item.source = spec_name(item.source) ? item.source : beside(scenario_path, item.source);
      items.push_back(item.text());
    }
    setting.text = workflow_list(items);
    return setting;
  }
  if (const auto path = path_within(setting.key, setting.text)) {
    setting.text.replace(static_cast<std::size_t>(path->data() - setting.text.data()), path->size(),
                         beside(scenario_path, std::string(*path)));
  }
  return setting;
}

ScenarioFile read_scenario_file(const std::string& path) {
  const TextFile text = read_text_file(InputFile(path), limits::kScenarioBytes);
  // A comment gets the parser's message.
  if (text.first_character() != '{' && text.first_character() != '/') {
    refuse(path, Line{1},
           "a scenario is a JSON object; pass workflows with --workflow, logs with --workload and "
           "platforms with --platform");
  }
  const JsonValue root = read_json(text);
  check_format_version(root);

  std::vector<std::string_view> known;
  for (const ScenarioKey& key : scenario_keys()) {
    known.push_back(key.name);
  }
  known.insert(known.end(), kStudyKeys.begin(), kStudyKeys.end());
  known.insert(known.end(), {"format_version", "description"});

  ScenarioFile file;
  std::set<std::string> seen;
  for (const JsonValue& value : root.members()) {
    const std::string key = usual_key(value.key());
    if (!seen.insert(key).second) {
      value.reject(fmt::format("the key {} appears twice", in_quotes(key)));
    }
    if (key == "format_version" || key == "version" || key == "description" || key == "$schema") {
      continue;
    }
    if (std::ranges::find(known, key) == known.end()) {
      refuse(path, value.line(), unknown_name("key", value.key(), known));
    }
    if (value.type() == JsonValue::Type::kNull) {
      continue;
    }
    if (std::ranges::find(kStudyKeys, key) != kStudyKeys.end()) {
      read_study_value(path, key, value, file);
    } else {
      file.settings.push_back(setting_in(path, value));
    }
  }
  return file;
}

std::vector<Setting> read_settings(const std::string& path) {
  ScenarioFile file = read_scenario_file(path);
  if (!file.vary.empty() || !file.study.empty()) {
    const Setting first =
        file.vary.empty() ? file.study.front() : Setting{"vary", "", file.vary.front().origin};
    refuse(first.origin,
           fmt::format("{} makes this file a study; give it to 'echelon sweep' or 'echelon "
                       "capacity'",
                       in_quotes(first.key)));
  }
  for (Setting& setting : file.settings) {
    setting = rebased(path, setting);
  }
  return std::move(file.settings);
}

Scenario load_scenario(const std::string& path) {
  Scenario scenario;
  scenario.file = path;
  for (const Setting& setting : read_settings(path)) {
    apply_setting(scenario, setting);
  }
  return scenario;
}

}  // namespace echelon
