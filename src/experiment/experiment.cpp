#include "echelon/experiment/experiment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "experiment/batch.hpp"
#include "experiment/figures.hpp"

namespace echelon {
RunResult run(const Scenario& scenario, const RunOptions& options) {
  const Settings settings(scenario);
  auto [only, breakdown] = run_alone(settings, options);
  if (scenario.replications > 1) {
    only.warnings.emplace_back(
        "run simulates only the first replication; compare gives means over all");
  }
  if (scenario.origins.contains("modes") && !scenario.origins.contains("mode")) {
    only.warnings.push_back(fmt::format(
        "the scenario's modes are for compare; run simulates {}, unless --mode names another",
        scenario.mode));
  }
  return {std::move(only.scenario), only.modes.front().runs.front(), std::move(only.warnings),
          std::move(breakdown)};
}

Comparison compare(const Scenario& scenario, const RunOptions& options) {
  const Settings settings(scenario);
  std::vector<Variant> variants;
  variants.reserve(settings.modes.size());
  for (const NamedMode& mode : settings.modes) {
    variants.push_back({std::string(mode.name), mode, settings.rules.scheduler});
  }
  Comparison comparison = run_side_by_side(settings, options, std::move(variants));
  for (ModeResult& mode : comparison.modes) {
    mode.overhead_percent = overhead_percent(comparison, mode, figure("makespan"));
  }
  if (scenario.origins.contains("mode") && !scenario.origins.contains("modes") &&
      std::ranges::count(scenario.modes, scenario.mode) == 0) {
    comparison.warnings.push_back(
        fmt::format("the scenario's mode {} is for run; compare takes --modes", scenario.mode));
  }
  return comparison;
}

std::string_view version() {
  return ECHELON_VERSION;
}

}  // namespace echelon
