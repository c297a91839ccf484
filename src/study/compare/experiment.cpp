#include "echelon/experiment/experiment.hpp"

#include "io/input_guard.hpp"
#include "observe/figures.hpp"
#include "study/compare/batch.hpp"
#include "study/compare/overhead_split.hpp"

namespace echelon {
RunResult run(const Scenario& scenario, const RunOptions& options) {
  const InputGuard guard;
  const Settings settings(scenario);
  auto [only, breakdown] = run_alone(settings, options);
  return {std::move(only.scenario), only.modes.front().runs.front(), std::move(only.warnings),
          std::move(breakdown), std::move(only.modes.front().agents)};
}

Comparison compare(const Scenario& scenario, const RunOptions& options) {
  const InputGuard guard;
  const Settings settings(scenario);
  std::vector<Variant> variants;
  variants.reserve(settings.modes.size());
  for (const Mode& mode : settings.modes) {
    variants.push_back({std::string(mode.name), mode, settings.rules.scheduler});
  }
  if (options.splits_overhead && std::ranges::all_of(settings.modes, &Mode::has_submasters)) {
    throw InputError("--split explains the overhead over flat, so --modes must have flat");
  }
  return run_side_by_side(settings, options, std::move(variants), [&](Comparison& comparison) {
    for (ModeResult& mode : comparison.modes) {
      mode.overhead_percent = overhead_percent(comparison, mode, figure("makespan"));
    }
    if (options.splits_overhead) {
      split_overheads(comparison, settings, options);
    }
  });
}

std::string_view version() {
  return ECHELON_VERSION;
}

}  // namespace echelon
