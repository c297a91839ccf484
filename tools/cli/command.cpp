#include "cli/command.hpp"

#include <algorithm>

#include "config/platforms.hpp"
#include "io/spec.hpp"
#include "observe/report/shell_command.hpp"

namespace echelon::cli {

std::string Arguments::text(std::string_view option, std::string_view fallback) const {
  const auto value = values.find(option);
  return value == values.end() ? std::string(fallback) : value->second;
}

std::vector<std::string> Arguments::texts(std::string_view option) const {
  std::vector<std::string> all;
  for (auto [value, last] = values.equal_range(option); value != last; ++value) {
    all.push_back(value->second);
  }
  return all;
}

std::optional<std::size_t> Arguments::processes() const {
  constexpr std::size_t kMostProcesses = 4096;
  constexpr std::string_view kFlag = "--processes";
  return has(kFlag) ? std::optional(SpecValue("", kFlag, text(kFlag)).count(1, kMostProcesses))
                    : std::nullopt;
}

Scenario Arguments::scenario() const {
  Scenario result =
      has(kScenarioFile.names) ? load_scenario(text(kScenarioFile.names)) : Scenario();
  for (const Setting& setting : settings) {
    apply_setting(result, setting);
  }
  return result;
}

std::string Arguments::command_line() const {
  if (!has(kHtml.names)) {
    return "";
  }
  if (text(kHtml.names).empty()) {
    throw InputError("--html needs the name of a file");
  }
  std::ranges::for_each(words, refuse_password_in);
  return "echelon " + shell_command(words);
}

std::vector<std::string_view> keys_except(const std::vector<std::string_view>& left_out) {
  std::vector<std::string_view> names;
  for (const ScenarioKey& key : scenario_keys()) {
    if (std::ranges::find(left_out, key.name) == left_out.end()) {
      names.push_back(key.name);
    }
  }
  return names;
}

}  // namespace echelon::cli
