#include "study/capacity/coarse_steps.hpp"
#include "study/capacity/conclusion.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/point_json.hpp"

namespace echelon {
namespace {

Json values_or_null(const CapacityResult& result, std::optional<PointId> point) {
  return point ? values_json(result.grid, *point) : Json();
}

Json trial_json(const CapacityResult& result, const Tried& tried, PointId point) {
  const Trial& trial = tried.curve.at(point);
  Json json = sample_json(result.grid, point, trial.sample);
  json["meets_goals"] = trial.judgement.meets;
  json.update(judgement_json(trial.judgement));
  const PointName& name = result.names.at(point);
  json["words"] = name.words.empty() ? result.grid.label(point) : name.words;
  json["hosts"] = or_null(name.hosts);
  return json;
}

Json curve_json(const CapacityResult& result, const Tried& tried) {
  Json json = Json::array();
  for (const auto& [point, trial] : tried.curve) {
    json.push_back(trial_json(result, tried, point));
  }
  return json;
}

Json like_months_json(const CapacityResult& result) {
  if (!result.like_months) {
    return {};
  }
  const LikeMonths& months = *result.like_months;
  return {{"resample", months.length},
          {"replications", months.tried.replications},
          {"answer", values_or_null(result, months.answer)},
          {"curve", curve_json(result, months.tried)}};
}

Json coarse_steps_json(const CapacityResult& result) {
  Json json = Json::array();
  if (const std::optional<PointId> point = result.recommended()) {
    for (const CoarseStep& step : coarse_steps_at(result, *point)) {
      json.push_back({{"variable", step.variable}, {"from", step.from}, {"to", step.to}});
    }
  }
  return json;
}

}  // namespace

std::string to_json(const CapacityResult& result) {
  Json json{{"answer", values_or_null(result, result.answer)},
            {"best", result.best ? trial_json(result, result, *result.best) : Json()},
            {"recommended", values_or_null(result, result.recommended())},
            {"summary", headline_of(result)},
            {"remarks", remarks_on(result)},
            {"find", name_of(result.quest)},
            {"goals", goals_json(result.goals)},
            {"replications", result.replications},
            {"backtest", log_check_json(result.log_check, result.goals)},
            {"coarse_steps", coarse_steps_json(result)},
            {"curve", curve_json(result, result)},
            {"like_months", like_months_json(result)}};
  if (result.quest == Quest::kTree) {
    json["minimize"] = result.objective->name;
    json["tie_percent"] = result.tie_percent;
    json["ranking"] = Json::array();
    for (const Standing& standing : result.ranking) {
      json["ranking"].push_back(standing_json(result.grid, standing));
      json["ranking"].back()["levels"] = result.curve.at(standing.point).levels;
    }
  }
  if (result.quest == Quest::kCheapest) {
    json["minimize"] = result.objective->name;
    json["front"] = Json::array();
    for (const PointId point : result.front) {
      json["front"].push_back(trial_json(result, result, point));
    }
  }
  return document(json, result.warnings);
}

}  // namespace echelon
