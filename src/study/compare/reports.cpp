#include "study/compare/reports.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "echelon/experiment/experiment.hpp"
#include "io/numbers.hpp"
#include "observe/figures.hpp"
#include "study/compare/by_workflow.hpp"
#include "study/compare/ranking.hpp"
#include "study/compare/report_json.hpp"

namespace echelon {
namespace {

constexpr int kReportFormatVersion = 1;

/// Instance by instance; nothing if the baseline gave zero.
std::optional<Estimate> paired_percent(const ModeResult& baseline, const ModeResult& variant,
                                       const Figure& figure) {
  return overhead_percent({{}, {{"flat", baseline.runs, {}, {}}}, {}}, variant, figure);
}

// A browser would round halves otherwise than the console does, and keep the sign of a zero.
void add_ranking_ratios(Json& json, const std::vector<Metrics>& runs) {
  std::optional<Estimate> speedup = mean_speedup(runs);
  if (speedup) {
    speedup->mean = parse_number(fmt::format("{:.2f}", speedup->mean)).value_or(speedup->mean);
  }
  std::optional<Estimate> over_bound = mean_percent_over_bound(runs);
  if (over_bound) {
    over_bound->mean = (std::round(over_bound->mean * 10) / 10) + 0.0;
  }
  json["speedup"] = estimate_pair(speedup);
  json["percentOverBound"] = estimate_pair(over_bound);
}

Json workflows_report(const ModeResult& variant) {
  Json list = Json::array();
  for (const WorkflowRuns& workflow : by_workflow(variant.workflows)) {
    Json values{{"measured", estimate_pair(Estimate{workflow.measured(), {}})}};
    if (const std::optional<double> alone = workflow.time_alone()) {
      values["time_alone"] = estimate_pair(Estimate{*alone, {}});
    }
    for (const std::string name :
         {"mean_wait", "mean_turnaround", "mean_slowdown", "mean_slowdown_over_flat"}) {
      values[name] = estimate_pair(workflow.of(figure(name)));
    }
    list.push_back({{"name", workflow.name()}, {"figures", std::move(values)}});
  }
  return list;
}

Json variant_report(const Comparison& comparison, const ModeResult& variant) {
  Json json{{"name", variant.mode}, {"figures", Json::object()}, {"runs", Json::object()}};
  for (const Figure& figure : figures()) {
    if (const std::optional<Estimate> value = estimate(variant.runs, figure)) {
      json["figures"][std::string(figure.name)] = estimate_pair(value);
    }
  }
  add_ranking_ratios(json, variant.runs);
  json["workflows"] = workflows_report(variant);
  json["agents"] = agents_json(variant.agents);
  if (const std::optional<OverheadSplit>& split = variant.split) {
    json["split"] = Json::array({estimate_pair(split->knowledge), estimate_pair(split->placement),
                                 estimate_pair(split->control)});
  }
  // The page chooses the baselines, so each variant is held against every other.
  for (const std::string name : {"makespan", "mean_turnaround"}) {
    for (const Metrics& run : variant.runs) {
      json["runs"][name].push_back(or_null(figure(name).read(run)));
    }
    for (const ModeResult& baseline : comparison.modes) {
      json["percentOver"][name].push_back(
          estimate_pair(paired_percent(baseline, variant, figure(name))));
    }
  }
  return json;
}

Json curve_report(const std::vector<CurvePoint>& curve) {
  Json json = Json::array();
  for (const CurvePoint& point : curve) {
    json.push_back({point.value, point.observed, point.fitted});
  }
  return json;
}

Json curves_report(const DistributionCurves& curves) {
  return {{"size", curve_report(curves.size)},
          {"runtime", curve_report(curves.runtime)},
          {"gap", curve_report(curves.gap)}};
}

}  // namespace

std::string report_document(std::string_view kind, Json body, const std::string& command,
                            const std::vector<std::string>& warnings) {
  Json json{{"format_version", kReportFormatVersion},
            {"kind", kind},
            {"version", version()},
            {"command", command},
            {"warnings", warnings}};
  json["body"] = std::move(body);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json estimate_pair(const std::optional<Estimate>& estimate) {
  return estimate ? Json::array({estimate->mean, or_null(estimate->ci95)}) : Json();
}

std::string runs_report(const Comparison& comparison, bool compares,
                        const std::vector<VariantSchedule>& schedules, const std::string& command) {
  Json body{{"scenario", scenario_json(comparison.scenario)}};
  for (std::size_t variant = 0; variant < schedules.size(); ++variant) {
    Json json = variant_report(comparison, comparison.modes[variant]);
    json["mode"] = schedules[variant].mode;
    json["schedule"] = schedules[variant].packed;
    body["variants"].push_back(std::move(json));
  }
  return report_document(compares ? "compare" : "run", std::move(body), command,
                         comparison.warnings);
}

std::string fit_report(const FitReport& report, const FitCurves& curves,
                       const FitRequest& request) {
  const WorkloadModel& model = report.fit.model;
  const double core_seconds = model.mean_core_seconds(model.widest());
  const Json demand{
      Json::array({or_null(report.log.jobs_per_hour()), model.mean_rate() * kSecondsPerHour}),
      Json::array({or_null(report.log.mean_core_seconds()), core_seconds}),
      Json::array({or_null(report.log.busy_cores()), model.mean_rate() * core_seconds})};
  return report_document(
      "fit",
      {{"log", request.log_path},
       {"result", Json::parse(to_json(report))},
       {"demand", demand},
       {"advice", report.verdict.advice},
       {"inSample", curves_report(curves.in_sample)},
       {"heldBack", curves.held_back ? curves_report(*curves.held_back) : Json()},
       {"workday", curve_report(curves.workday)},
       {"weekend", curve_report(curves.weekend)}},
      request.command, report.warnings);
}

}  // namespace echelon
