#include "study/backtest/backtest_json.hpp"

#include <cmath>

namespace echelon {
namespace {

Json system_json(const System& system) {
  return {{"start_up", system.overheads.start_up.value()},
          {"dispatch", system.overheads.dispatch.value()},
          {"bandwidth", finite_or_null(system.bandwidth.value())}};
}

Json errors_json(const std::optional<PooledErrors>& errors) {
  if (!errors) {
    return {};
  }
  return {{"median", errors->median},
          {"p90", errors->p90},
          {"worst", errors->worst},
          {"bias", errors->bias}};
}

Json facts_json(const RunFacts& facts) {
  Json doubts = Json::array();
  for (const Doubt& doubt : facts.doubts) {
    doubts.push_back({{"kind", doubt.kind}, {"text", doubt.text}});
  }
  const RunOutline& outline = facts.outline;
  return {{"file", facts.path},
          {"tasks", outline.tasks},
          {"bytes", outline.bytes.value()},
          {"machines", facts.machines},
          {"cores", outline.cores},
          {"doubts", doubts},
          {"logged", {{"makespan", outline.makespan.value()}}}};
}

Json prediction_json(Seconds makespan, const RunFacts& facts) {
  return {{"makespan", makespan.value()},
          {"error", prediction_error(makespan, facts.outline.makespan)}};
}

Json range_json(Parameter which, const PlausibleRange& range) {
  Json others = Json::array();
  for (const Parameter other : range.confounded_with) {
    others.push_back(name_of(other));
  }
  const auto [low, high] = range.ends(which);
  return {{"low", low},
          {"high", finite_or_null(high)},
          {"determined", range.is_determined()},
          {"confounded_with", others}};
}

}  // namespace

Json backtest_json(const WorkflowBacktest& backtest) {
  Json runs = Json::array();
  for (const RunBacktest& run : backtest.runs) {
    Json json = facts_json(run.facts);
    json["simulated"] = prediction_json(run.simulated, run.facts);
    json["calibrated_on"] = run.is_calibrated_on;
    json["warnings"] = run.warnings;
    json["scenario"] = scenario_json(run.scenario);
    runs.push_back(std::move(json));
  }
  Json json;
  if (runs.size() == 1) {
    json["logged"] = runs[0]["logged"];
    json["simulated"] = runs[0]["simulated"];
  }
  json["errors"] = errors_json(backtest.errors);
  json["system"] = backtest.system ? system_json(*backtest.system) : Json();
  json["runs"] = std::move(runs);
  return json;
}

Json calibration_json(const Calibration& calibration) {
  Json json{{"system", system_json(calibration.system)}};
  for (const Parameter which : kSystemParameters) {
    json["ranges"][std::string(name_of(which))] = range_json(which, calibration.ranges[which]);
  }
  json["errors"] = {{"fitted", errors_json(calibration.fitted_errors)},
                    {"left_out", errors_json(calibration.left_out_errors)},
                    {"regression", errors_json(calibration.regression_errors)}};
  json["regression"] = {{"constant", calibration.regression[Parameter::kStartUp].value()},
                        {"per_task", calibration.regression[Parameter::kDispatch].value()},
                        {"per_byte", calibration.regression[Parameter::kByte].value()}};
  for (const CalibratedRun& run : calibration.runs) {
    Json own = facts_json(run.facts);
    own["configuration"] = run.configuration + 1;
    own["fitted"] = prediction_json(run.fitted, run.facts);
    own["left_out"] = run.left_out ? prediction_json(run.left_out->simulated, run.facts) : Json();
    own["regression"] =
        run.left_out ? prediction_json(run.left_out->regression, run.facts) : Json();
    json["runs"].push_back(std::move(own));
  }
  return json;
}

std::string to_json(const WorkflowBacktest& backtest) {
  return document(backtest_json(backtest), backtest.warnings);
}

std::string to_json(const Calibration& calibration) {
  return document(calibration_json(calibration), calibration.warnings);
}

}  // namespace echelon
