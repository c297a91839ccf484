#include <algorithm>
#include <array>

#include "config/scenario_keys.hpp"
#include "config/settings.hpp"
#include "fuzz/properties.hpp"
#include "io/text.hpp"

namespace echelon::fuzz {

void apply_lines(const std::string& path, std::span<const std::string_view> keys,
                 Scenario& scenario) {
  const std::string text = read_text_file(path).text;
  for (const std::string_view line : split(trimmed(text), '\n')) {
    const std::string_view key = line.substr(0, line.find(' '));
    if (std::ranges::count(keys, key) == 0) {
      refuse(path, kWholeFile, "the test leaves this key out");
    }
    apply_setting(scenario, {std::string(key), std::string(trimmed(line.substr(key.size()))), {}});
  }
}

void check_specs_file(const std::string& path) {
  // None of these names a file.
  constexpr auto kSpecKeys = std::to_array<std::string_view>(
      {"mode",        "modes",       "scheduler",   "priority", "transfer",
       "storage",     "node_limits", "dynamics",    "recovery", "refresh",
       "speculation", "heartbeat",   "information", "control",  "placement",
       "execution",   "summary",     "warmup",      "grow",     "reference_speed"});
  Scenario scenario;
  scenario.platform = "clusters:hosts=4";
  scenario.workflow = "random:tasks=4";
  scenario.arrivals = "every:jobs=2,gap=1h";
  apply_lines(path, kSpecKeys, scenario);
  const Settings settings(scenario);
  const Rules& rules = settings.rules;
  require(is_amount(rules.notice.value()) && is_amount(rules.heartbeat.value()) &&
              rules.heartbeat > Seconds() && is_amount(rules.information.dispatch.value()),
          "the times of rules are finite, from zero");
  if (rules.control) {
    require(is_amount(rules.control->decide.value()) && is_amount(rules.control->message.value()),
            "the costs of control are finite, from zero");
  }
  for (const Growth& growth : settings.growth) {
    const std::string jobs = growth.jobs.text();
    require(is_amount(growth.factor), "growth is finite, from zero", jobs);
    require(
        growth.jobs.is_all() || read_again([&] { return JobClass::parse(jobs); }) == growth.jobs,
        "a class survives writing", jobs);
  }
}

}  // namespace echelon::fuzz
