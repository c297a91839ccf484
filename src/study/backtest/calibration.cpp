#include "study/backtest/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "io/input_guard.hpp"
#include "io/numbers.hpp"
#include "io/output_names.hpp"
#include "observe/report/page.hpp"
#include "study/backtest/backtest_json.hpp"
#include "study/backtest/calibration_warnings.hpp"
#include "study/backtest/folds.hpp"
#include "study/backtest/pooled_warnings.hpp"
#include "study/backtest/replay.hpp"
#include "study/compare/distinct_outputs.hpp"
#include "study/compare/report_json.hpp"

namespace echelon {
namespace {

// In `calibrate -o *.json`, the shell makes the first run the output.
void check_not_recorded_run(const std::string& path) {
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) {
    return;
  }
  try {
    InputGuard::without_guard([&] { read_execution_record(read_text_file(path)); });
  } catch (const InputError&) {
    return;
  }
  refuse(path, kWholeFile, "this would overwrite a recorded run; choose another name");
}

double to_four_digits(double value) {
  return parse_number(fmt::format("{:.4g}", value)).value_or(value);
}

/// More digits would claim what no calibration knows.
System rounded_system(const UnitTimes& times) {
  const System exact = system_of(times);
  return {{Seconds(to_four_digits(exact.overheads.start_up.value())),
           Seconds(to_four_digits(exact.overheads.dispatch.value()))},
          Bandwidth(to_four_digits(exact.bandwidth.value()))};
}

Response regression_response(const RunOutline& run) {
  return {run, [tasks = static_cast<double>(run.tasks), bytes = run.bytes](const UnitTimes& times) {
            return times[Parameter::kStartUp] + (times[Parameter::kDispatch] * tasks) +
                   (times[Parameter::kByte] * bytes.value());
          }};
}

/// Of all runs but those in the fold `left_out`.
Misfit misfit_without(std::span<const Response> responses, std::span<const std::size_t> folds,
                      std::optional<std::size_t> left_out) {
  std::vector<const Response*> kept;
  for (std::size_t i = 0; i < responses.size(); ++i) {
    if (folds[i] != left_out) {
      kept.push_back(&responses[i]);
    }
  }
  return Misfit(std::move(kept));
}

CalibrationBasis basis_of_runs(std::span<const RecordedRun> runs, std::string scheduler,
                               const PerParameter<PlausibleRange>& ranges) {
  CalibrationBasis basis{std::move(scheduler), {}, {}, {}, {}};
  std::set<std::string> engines;
  std::set<std::string> machines;
  for (const RecordedRun& run : runs) {
    basis.runs.push_back(run.facts.outline);
    engines.insert(run.record.engine);
    for (const RecordedMachine& machine : run.record.machines) {
      machines.insert(machine.name);
    }
  }
  basis.engines.assign(engines.upper_bound(""), engines.end());
  basis.machines.assign(machines.upper_bound(""), machines.end());
  for (const Parameter which : kSystemParameters) {
    if (!ranges[which].is_determined()) {
      basis.undetermined.emplace_back(name_of(which));
    }
  }
  return basis;
}

template <class Prediction>
PooledErrors errors_of(std::span<const CalibratedRun> runs, const Prediction& predicted) {
  std::vector<double> errors;
  for (const CalibratedRun& run : runs) {
    errors.push_back(prediction_error(predicted(run), run.facts.outline.makespan));
  }
  return pool_errors(errors);
}

/// Fits the simulation and the regression alike.
class Calibrator {
 public:
  Calibrator(std::span<const RecordedRun> runs, const Scenario& scenario)
      : runs_(runs), configurations_(configurations_of(runs)), folds_(folds_of(configurations_)) {
    for (const RecordedRun& run : runs) {
      const Replay& replay = *replays_.emplace_back(std::make_unique<Replay>(run, scenario));
      simulations_.emplace_back(run.facts.outline, [&replay](const UnitTimes& times) {
        return replay.makespan(system_of(times));
      });
      regressions_.push_back(regression_response(run.facts.outline));
    }
  }

  void fit_all(Calibration& calibration) const {
    const Misfit misfit = misfit_without(simulations_, folds_, std::nullopt);
    const UnitTimes times = misfit.best_fit();
    calibration.system = rounded_system(times);
    calibration.ranges = plausible_ranges(misfit, times);
    calibration.system.basis =
        basis_of_runs(runs_, replays_.front()->scheduler(), calibration.ranges);
    calibration.regression = misfit_without(regressions_, folds_, std::nullopt).best_fit();
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      calibration.runs.push_back(
          {runs_[i].facts, configurations_[i], replays_[i]->makespan(calibration.system)});
    }
    calibration.fitted_errors = errors_of(calibration.runs, std::mem_fn(&CalibratedRun::fitted));
  }

  void leave_out_in_turn(Calibration& calibration) const {
    for (std::size_t fold = 0; fold <= std::ranges::max(folds_); ++fold) {
      const System system = rounded_system(misfit_without(simulations_, folds_, fold).best_fit());
      const UnitTimes regression = misfit_without(regressions_, folds_, fold).best_fit();
      for (std::size_t i = 0; i < runs_.size(); ++i) {
        if (folds_[i] == fold) {
          calibration.runs[i].left_out = {replays_[i]->makespan(system),
                                          regressions_[i].simulate(regression)};
        }
      }
    }
    calibration.left_out_errors = errors_of(
        calibration.runs, [](const CalibratedRun& run) { return run.left_out->simulated; });
    calibration.regression_errors = errors_of(
        calibration.runs, [](const CalibratedRun& run) { return run.left_out->regression; });
  }

  std::vector<std::string> warnings() const {
    PooledWarnings pooled;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      std::vector<std::string> own = runs_[i].warnings;
      std::ranges::copy(replays_[i]->warnings(), std::back_inserter(own));
      pooled.add(runs_[i].facts.path, own);
    }
    return pooled.messages();
  }

 private:
  std::span<const RecordedRun> runs_;
  std::vector<std::size_t> configurations_;
  std::vector<std::size_t> folds_;
  std::vector<std::unique_ptr<Replay>> replays_;
  std::vector<Response> simulations_;
  std::vector<Response> regressions_;
};

}  // namespace

std::string_view name_of(Parameter which) {
  return PerParameter<std::string_view>{{"start_up", "dispatch", "bandwidth"}}[which];
}

Calibration calibrate(RecordedRunsRequest request, const std::string& path) {
  check_not_recorded_run(path);
  check_extension(path, "a system file", {".json"});
  OutputFile out(path);
  std::optional<Page> page;
  if (!request.html_path.empty()) {
    page.emplace(request.html_path);
    DistinctOutputs outputs;
    outputs.add(path, "the system file");
    outputs.add(request.html_path, "the report");
  }
  // Sums and folds would otherwise depend on the order of the arguments.
  std::ranges::sort(request.paths);
  Calibration calibration;
  calibration.path = path;
  const std::vector<RecordedRun> runs = load_recorded_runs(request, calibration.warnings);
  const Calibrator calibrator(runs, request.scenario);
  calibrator.fit_all(calibration);
  if (runs.size() > 1) {
    calibrator.leave_out_in_turn(calibration);
  }
  std::ranges::copy(calibrator.warnings(), std::back_inserter(calibration.warnings));
  add_calibration_warnings(runs, calibration);
  out.write(to_json(calibration.system));
  out.commit();
  if (page) {
    page->write(report_document("calibrate", calibration_json(calibration), request.command,
                                calibration.warnings));
  }
  return calibration;
}

}  // namespace echelon
