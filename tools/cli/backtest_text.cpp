#include "cli/backtest_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cli/table.hpp"

namespace echelon::cli {
namespace {

std::string parameter_text(Parameter which, double value) {
  if (!std::isfinite(value)) {
    return "no limit";
  }
  if (which == Parameter::kByte) {
    return scaled(value, "B/s");
  }
  return (value >= 100 ? grouped(value) : fmt::format("{:.3g}", value)) + " s";
}

PerParameter<std::string> parameter_texts(const System& system) {
  return {{parameter_text(Parameter::kStartUp, system.overheads.start_up.value()),
           parameter_text(Parameter::kDispatch, system.overheads.dispatch.value()),
           parameter_text(Parameter::kByte, system.bandwidth.value())}};
}

/// The cells that every table of recorded runs starts with.
template <class Run>
std::vector<std::string> recorded_cells(const RunFacts& facts, const std::vector<Run>& runs) {
  const RunOutline& outline = facts.outline;
  const bool is_name_shared = std::ranges::count_if(runs, [&](const Run& run) {
                                return run.facts.outline.name == outline.name;
                              }) > 1;
  return {
      printable(is_name_shared ? facts.path : outline.name) + (facts.doubts.empty() ? "" : " ?"),
      count(outline.tasks), scaled(outline.bytes.value(), "B"), count(outline.cores),
      seconds(outline.makespan.value())};
}

std::string signed_percent(double share) {
  // Rounding may leave a minus before a zero.
  return std::abs(share) < 0.0005 ? "0.0%" : fmt::format("{:+.1f}%", 100 * share);
}

void add_prediction(std::vector<std::string>& cells, Seconds makespan, const RunFacts& facts) {
  cells.push_back(seconds(makespan.value()));
  cells.push_back(signed_percent(prediction_error(makespan, facts.outline.makespan)));
}

template <class Run>
std::string doubts_note(const std::vector<Run>& runs) {
  return std::ranges::all_of(runs, [](const Run& run) { return run.facts.doubts.empty(); })
             ? ""
             : "? marks a doubtful record; a warning says why. It counts like the others.\n";
}

std::string errors_text(
    const std::vector<std::pair<std::string, std::optional<PooledErrors>>>& rows) {
  Table table;
  table.add({"error", "median", "90th percentile", "worst", "bias"});
  for (const auto& [label, errors] : rows) {
    if (errors) {
      table.add({label, percent(errors->median), percent(errors->p90), percent(errors->worst),
                 signed_percent(errors->bias)});
    }
  }
  return table.text();
}

std::string parameters_text(const Calibration& calibration) {
  const PerParameter<std::string> values = parameter_texts(calibration.system);
  Table table(4);
  table.add({"parameter", "value", "plausible", "determined"});
  for (const Parameter which : kSystemParameters) {
    const PlausibleRange& range = calibration.ranges[which];
    const auto [low, high] = range.ends(which);
    std::string verdict = range.is_determined() ? "yes" : "no";
    for (const Parameter other : range.confounded_with) {
      verdict += fmt::format("{} {}", verdict == "no" ? ", cannot be told apart from" : " and",
                             name_of(other));
    }
    table.add({std::string(name_of(which)), values[which],
               parameter_text(which, low) + " to " + parameter_text(which, high), verdict});
  }
  return table.text();
}

}  // namespace

std::string backtest_text(const WorkflowBacktest& backtest) {
  const Scenario& scenario = backtest.runs.front().scenario;
  std::string text =
      fmt::format("Simulated on the recorded machines under {}, ", printable(scenario.scheduler));
  if (backtest.system) {
    const PerParameter<std::string> values = parameter_texts(*backtest.system);
    text += fmt::format("with {}: start-up {}, dispatch {}", printable(scenario.system),
                        values[Parameter::kStartUp], values[Parameter::kDispatch]);
    text += scenario.storage.empty() ? ", bandwidth " + values[Parameter::kByte] : "";
  } else {
    text += "without the installation's overheads";
  }
  text += scenario.storage.empty() ? "" : "; storage " + printable(scenario.storage);

  Table table;
  table.add({"run", "tasks", "bytes", "cores", "recorded (s)", "simulated (s)", "error"});
  for (const RunBacktest& run : backtest.runs) {
    std::vector<std::string> cells = recorded_cells(run.facts, backtest.runs);
    add_prediction(cells, run.simulated, run.facts);
    table.add(std::move(cells));
  }
  text += ".\n\n" + table.text() + doubts_note(backtest.runs);
  if (backtest.runs.size() > 1) {
    text += '\n' + errors_text({{count(backtest.runs.size()) + " runs", backtest.errors}});
  }
  return text;
}

std::string calibration_text(const Calibration& calibration) {
  const std::size_t runs = calibration.runs.size();
  std::vector<std::string> headings{"run",          "tasks",      "bytes", "cores",
                                    "recorded (s)", "fitted (s)", "error"};
  if (runs > 1) {
    headings.insert(headings.end(), {"left out (s)", "error", "regression (s)", "error"});
  }
  Table table;
  table.add(std::move(headings));
  for (const CalibratedRun& run : calibration.runs) {
    std::vector<std::string> cells = recorded_cells(run.facts, calibration.runs);
    add_prediction(cells, run.fitted, run.facts);
    if (run.left_out) {
      add_prediction(cells, run.left_out->simulated, run.facts);
      add_prediction(cells, run.left_out->regression, run.facts);
    }
    table.add(std::move(cells));
  }
  return fmt::format(
      "Calibrated on {} under {}, and saved as {}.\n\n{}\n{}{}\n{}", count(runs, "run"),
      printable(calibration.system.basis->scheduler), printable(calibration.path),
      parameters_text(calibration), table.text(), doubts_note(calibration.runs),
      errors_text({{"runs used in the fit", calibration.fitted_errors},
                   {"left out of the fit", calibration.left_out_errors},
                   {"regression on tasks and bytes, left out", calibration.regression_errors}}));
}

}  // namespace echelon::cli
