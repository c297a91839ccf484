#include "study/sweep/baseline_check.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/log_view.hpp"
#include "study/waits/replayed_waits.hpp"

namespace echelon {
namespace {

/// These ask "what if", and the log knows nothing of them.
constexpr auto kKeysOfChange = std::to_array<std::string_view>(
    {"add_nodes", "remove_nodes", "speedup", "resample", "grow", "workflow", "arrivals", "runtimes",
     "costs", "default_runtime"});

Scenario unvaried_scenario(const Study& study, PointId point) {
  Scenario scenario;
  for (const Setting& setting : study.settings(point)) {
    const bool is_varied = std::ranges::any_of(study.grid().variables(), [&](const Variable& own) {
      return study.fills(own, setting.key);
    });
    if (!is_varied && std::ranges::count(kKeysOfChange, setting.key) == 0) {
      apply_setting(scenario, setting);
    }
  }
  return scenario;
}

/// Zero if the log gives no waits.
std::uint64_t logged_machine_cores(const Scenario& scenario) {
  Warnings told_by_the_runs;
  const Log log(InputFile(scenario.workload), log_view(scenario), told_by_the_runs);
  return log.totals().known_waits == 0 ? 0 : machine_cores(log.header(), peak_cores(stays_of(log)));
}

}  // namespace

std::optional<std::string> check_against_log(const Study& study, PointId point) {
  Scenario scenario = unvaried_scenario(study, point);
  if (scenario.workload.empty() || spec_name(scenario.workload)) {
    return std::nullopt;
  }
  try {
    std::string where = "on the platform as it is";
    if (scenario.platform.empty()) {
      const std::uint64_t cores = logged_machine_cores(scenario);
      if (cores == 0) {
        return std::nullopt;
      }
      // These name parts of the platform that is varied.
      scenario.price = scenario.watts = scenario.dynamics = "";
      // Hosts of one core would turn away every job that asks for a single node.
      scenario.platform = fmt::format("clusters:count=1,hosts=1,cores={},speed={}", cores,
                                      scenario.reference_speed);
      where = fmt::format("on the {} cores that it shows", cores);
    }
    const std::optional<WaitGap> gap = replayed_mean_waits(scenario);
    if (!gap || gap->is_within(WaitGap::kRough)) {
      return std::nullopt;
    }
    return fmt::format(
        "a replay of the log {} has a mean wait of {}, so the waits here may be as far off; see "
        "'echelon backtest'",
        where, gap->text());
  } catch (const std::runtime_error& error) {
    return fmt::format("the scenario could not be held against the log's own waits: {}",
                       error.what());
  }
}

}  // namespace echelon
