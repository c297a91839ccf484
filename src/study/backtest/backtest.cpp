#include "study/backtest/backtest.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/scenario_keys.hpp"
#include "observe/report/page.hpp"
#include "study/backtest/backtest_json.hpp"
#include "study/backtest/pooled_warnings.hpp"
#include "study/compare/distinct_outputs.hpp"
#include "study/compare/report_json.hpp"

namespace echelon {
namespace {

std::string quoted_names(std::span<const std::string> names) {
  constexpr std::size_t kMostShown = 3;
  std::vector<std::string> shown;
  std::ranges::transform(names.first(std::min(names.size(), kMostShown)), std::back_inserter(shown),
                         in_quotes);
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > kMostShown ? " and more" : "");
}

void warn_of_installation(const RecordedRun& run, const CalibrationBasis& basis,
                          const std::string& system_path, std::vector<std::string>& warnings) {
  const ExecutionRecord& record = run.record;
  if (!record.engine.empty() && !basis.engines.empty() &&
      std::ranges::count(basis.engines, record.engine) == 0) {
    warnings.push_back(fmt::format("{} was calibrated on {}, and may not hold for {}",
                                   printable(system_path), quoted_names(basis.engines),
                                   in_quotes(record.engine)));
  }
  if (!basis.machines.empty() && !record.machines.front().name.empty() &&
      std::ranges::find_first_of(record.machines, basis.machines, {}, &RecordedMachine::name) ==
          record.machines.end()) {
    warnings.push_back(
        fmt::format("{} was calibrated on other machines ({}), and may not hold here",
                    printable(system_path), quoted_names(basis.machines)));
  }
}

void warn_of_assumptions(const Scenario& scenario, const WorkflowBacktest& backtest,
                         std::vector<std::string>& warnings) {
  if (!backtest.system) {
    warnings.push_back(fmt::format(
        "without --system, the overheads of the real installation are left out: {}; expect too "
        "short a makespan, and see 'echelon calibrate'",
        scenario.storage.empty() ? "its start-up, its dispatch of tasks, and the time to move files"
                                 : "its start-up, and its dispatch of tasks"));
  }
  if (!backtest.runs.front().scenario.transfer.starts_with("fixed")) {
    warnings.emplace_back(
        "a record does not describe the network, so the links are the defaults of 'clusters:'");
  }
  if (const auto known = std::ranges::count(backtest.runs, true, &RunBacktest::is_calibrated_on);
      known > 0) {
    warnings.push_back(fmt::format(
        "{} was calibrated on {}, so the error here is that of a fit, not of a prediction",
        printable(scenario.system),
        backtest.runs.size() == 1
            ? "this run"
            : fmt::format("{} of these {} runs", known, backtest.runs.size())));
  }
}

void check_backtest_outputs(const RecordedRunsRequest& request, const RunOptions& options) {
  if (!options.trace_path.empty() && request.paths.size() > 1) {
    throw InputError("--trace takes a single run");
  }
  DistinctOutputs outputs;
  for (const auto& [path, what] :
       {std::pair(request.html_path, "the report"), std::pair(options.trace_path, "the trace")}) {
    if (!path.empty()) {
      outputs.add(path, what);
    }
  }
}

}  // namespace

WorkflowBacktest backtest_workflows(const RecordedRunsRequest& request, const RunOptions& options) {
  check_backtest_outputs(request, options);
  std::optional<Page> page;
  if (!request.html_path.empty()) {
    page.emplace(request.html_path);
  }
  WorkflowBacktest backtest;
  Scenario given = request.scenario;
  if (!given.system.empty()) {
    backtest.system = concerning(given, "system", [&] { return load_system(given.system); });
  }
  const CalibrationBasis* basis =
      backtest.system && backtest.system->basis ? &*backtest.system->basis : nullptr;
  if (basis != nullptr && given.scheduler.empty() && given.plugin.empty()) {
    apply_setting(given, {"scheduler", basis->scheduler, Origin::file(given.system)});
  }

  std::vector<std::string> doubts;
  PooledWarnings pooled;
  std::vector<double> errors;
  for (const RecordedRun& recorded : load_recorded_runs(request, doubts)) {
    RunResult result = run(scenario_for(recorded, given), options);
    require_completed(recorded, result.metrics);
    RunBacktest& own = backtest.runs.emplace_back(
        RunBacktest{recorded.facts, std::move(result.scenario), Seconds(result.metrics.makespan)});
    if (basis != nullptr) {
      warn_of_installation(recorded, *basis, given.system, result.warnings);
      own.is_calibrated_on = std::ranges::any_of(basis->runs, [&](const RunOutline& known) {
        return known.is_same_run(own.facts.outline);
      });
    }
    pooled.add(own.facts.path, result.warnings);
    own.warnings = std::move(result.warnings);
    errors.push_back(own.error());
  }
  backtest.errors = pool_errors(errors);
  warn_of_assumptions(given, backtest, backtest.warnings);
  std::ranges::copy(doubts, std::back_inserter(backtest.warnings));
  std::ranges::copy(pooled.messages(), std::back_inserter(backtest.warnings));
  if (page) {
    page->write(
        report_document("backtest", backtest_json(backtest), request.command, backtest.warnings));
  }
  return backtest;
}

}  // namespace echelon
