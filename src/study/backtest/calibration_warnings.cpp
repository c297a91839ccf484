#include "study/backtest/calibration_warnings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "study/backtest/doubts.hpp"

namespace echelon {
namespace {

/// Off by this factor, a run is no longer scatter.
constexpr double kUnexplainedFactor = 1.5;

/// Null if all are linked by machines that they have in common.
const RecordedRun* run_on_other_machines(std::span<const RecordedRun> runs) {
  std::vector<const RecordedRun*> apart;
  for (const RecordedRun& run : runs.subspan(1)) {
    if (!run.record.machines.front().name.empty()) {
      apart.push_back(&run);
    }
  }
  std::vector<const RecordedRun*> linked{&runs.front()};
  for (std::size_t i = 0; i < linked.size(); ++i) {
    const auto near = std::ranges::stable_partition(apart, [&](const RecordedRun* run) {
      return common_machine(run->record, linked[i]->record) == nullptr;
    });
    linked.insert(linked.end(), near.begin(), near.end());
    apart.erase(near.begin(), near.end());
  }
  return apart.empty() ? nullptr : apart.front();
}

void warn_of_mixed_installations(std::span<const RecordedRun> runs, Calibration& calibration) {
  constexpr std::string_view kAdvice = "calibrate each installation on its own";
  const std::vector<std::string>& engines = calibration.system.basis->engines;
  if (engines.size() > 1) {
    calibration.warnings.push_back(fmt::format("the runs are of {} engines, such as {} and {}; {}",
                                               engines.size(), in_quotes(engines[0]),
                                               in_quotes(engines[1]), kAdvice));
  }
  if (const RecordedRun* other = run_on_other_machines(runs)) {
    calibration.warnings.push_back(fmt::format("{} and {} ran on different sets of machines; {}",
                                               printable(runs.front().facts.path),
                                               printable(other->facts.path), kAdvice));
  }
}

void warn_of_few_runs(Calibration& calibration) {
  const std::vector<CalibratedRun>& runs = calibration.runs;
  if (runs.size() == 1) {
    calibration.warnings.emplace_back(
        "a single run cannot determine three parameters, and leaves no run to test them on; give "
        "six or more of different sizes");
  } else if (std::ranges::max(runs, {}, &CalibratedRun::configuration).configuration == 0) {
    calibration.warnings.emplace_back(
        "all runs repeat one configuration, so the error on those left out says nothing of other "
        "workflows");
  } else if (runs.size() <= kSystemParameters.size() + 1) {
    calibration.warnings.push_back(
        fmt::format("{} runs are too few for three parameters; give six or more of different sizes",
                    runs.size()));
  }
}

void warn_of_parameters(Calibration& calibration) {
  for (const Parameter which : kSystemParameters) {
    const PlausibleRange& range = calibration.ranges[which];
    if (range.is_determined()) {
      continue;
    }
    std::vector<std::string_view> others;
    others.reserve(range.confounded_with.size());
    for (const Parameter other : range.confounded_with) {
      others.push_back(name_of(other));
    }
    const std::string_view without =
        which == Parameter::kByte ? "with no limit on it" : "without it";
    calibration.warnings.push_back(
        others.empty() ? fmt::format("the runs do not determine {}: they fit about as well {}",
                                     name_of(which), without)
                       : fmt::format("the runs cannot tell {} from {}: they fit about as well {}",
                                     name_of(which), fmt::join(others, " and "), without));
  }
}

void warn_of_misses(Calibration& calibration) {
  for (const CalibratedRun& run : calibration.runs) {
    const Seconds recorded = run.facts.outline.makespan;
    if (run.fitted > recorded * kUnexplainedFactor || run.fitted < recorded / kUnexplainedFactor) {
      calibration.warnings.push_back(fmt::format(
          "{}: the calibration does not explain this run, which took {:.6g} s and is fitted with "
          "{:.6g} s",
          printable(run.facts.path), recorded.value(), run.fitted.value()));
    }
  }
}

}  // namespace

void add_calibration_warnings(std::span<const RecordedRun> runs, Calibration& calibration) {
  warn_of_misses(calibration);
  warn_of_mixed_installations(runs, calibration);
  warn_of_few_runs(calibration);
  warn_of_parameters(calibration);
}

}  // namespace echelon
