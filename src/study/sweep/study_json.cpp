#include <cmath>

#include "io/numbers.hpp"
#include "study/compare/json_document.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/point_json.hpp"
#include "study/sweep/slurm.hpp"

namespace echelon {
namespace {

Json number_or_text(const std::string& value) {
  if (const std::optional<std::uint64_t> count = parse_count(value)) {
    return *count;
  }
  const std::optional<double> number = parse_number(value);
  return number ? Json(*number) : Json(value);
}

Json swept_point_json(const Summary& summary, PointId point) {
  const Design& design = summary.design();
  const Sample& sample = summary.sample(point);
  Json json = sample_json(design.grid(), point, sample);
  if (!design.goals().empty()) {
    json["meets_goals"] = summary.meets_goals(point);
    json.update(judgement_json(judge(sample, design.goals())));
  }
  if (design.grid().size() > 1) {
    json["baseline"] = values_json(design.grid(), design.baseline_of(point));
    for (const auto& [name, entry] : json["figures"].items()) {
      entry["diff"] = estimate_json(sample.difference(summary.baseline(point), figure(name)));
      entry["diff_percent"] =
          estimate_json(sample.percent_difference(summary.baseline(point), figure(name)));
    }
  }
  return json;
}

Json best_json(const Grid& grid, const BestPoint& best) {
  if (best.ranking.empty()) {
    return nullptr;
  }
  Json json{{"values", values_json(grid, best.ranking.front().point)},
            {"minimize", best.rules.figure->name},
            {"figure", estimate_json(best.ranking.front().value)},
            {"tie_percent", best.rules.tie_percent},
            {"tied", Json::array()},
            {"may_be_chance", best.may_be_chance}};
  for (const Standing& standing : best.ties()) {
    json["tied"].push_back(standing_json(grid, standing));
  }
  return json;
}

Json map_cell_json(const Grid& grid, const MapPlan& plan, const MapCell& cell) {
  const std::optional<std::size_t> winner = cell.winner();
  Json json{{"values", Json::object()},
            {"winner", winner ? Json(plan.rivals[*winner]) : Json()},
            {"ranking", Json::array()},
            {"left_out", cell.left_out}};
  for (const std::size_t axis : plan.axes) {
    json["values"][grid.variables()[axis].name] = number_or_text(grid.values(cell.place)[axis]);
  }
  for (const MapEntry& entry : cell.entries) {
    Json rival{{"rival", plan.rivals[entry.rival]}};
    rival.update(standing_json(grid, entry.best));
    rival["beaten"] = entry.is_beaten;
    rival["close"] = Json::array();
    for (const PointId point : entry.close) {
      rival["close"].push_back(values_json(grid, point));
    }
    json["ranking"].push_back(std::move(rival));
  }
  return json;
}

Json map_json(const Grid& grid, const WinnerMap& map) {
  Json json{{"axes", Json::array()},
            {"rivals", map.plan.rivals},
            {"minimize", map.rules.figure->name},
            {"tie_percent", map.rules.tie_percent},
            {"cells", Json::array()}};
  for (const std::size_t axis : map.plan.axes) {
    json["axes"].push_back(grid.variables()[axis].name);
  }
  for (const MapCell& cell : map.cells) {
    json["cells"].push_back(map_cell_json(grid, map.plan, cell));
  }
  return json;
}

}  // namespace

Json values_json(const Grid& grid, PointId point) {
  Json json = Json::object();
  const std::vector<std::string> values = grid.values(point);
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    json[grid.variables()[variable].name] = number_or_text(values[variable]);
  }
  return json;
}

Json sample_json(const Grid& grid, PointId point, const Sample& sample) {
  Json json{{"values", values_json(grid, point)},
            {"runs", sample.successes()},
            {"failed_runs", sample.failures()},
            {"meets_goals", nullptr},
            {"figures", Json::object()}};
  for (const Figure* figure : figures_of(sample.runs())) {
    if (const std::optional<Estimate> estimate = sample.estimate(*figure)) {
      json["figures"][std::string(figure->name)] = estimate_json(estimate);
    }
  }
  return json;
}

Json standing_json(const Grid& grid, const Standing& standing) {
  return {{"values", values_json(grid, standing.point)},
          {"figure", estimate_json(standing.value)},
          {"behind_percent", estimate_json(standing.behind_percent)},
          {"beaten", standing.is_beaten}};
}

Json judgement_json(const Judgement& judgement) {
  Json json{{"flaw", judgement.flaw == Flaw::kNone ? Json() : Json(text_of(judgement.flaw))},
            {"bounds", Json::array()},
            {"margin", or_null(judgement.margin)}};
  for (const std::optional<double>& bound : judgement.bounds) {
    json["bounds"].push_back(or_null(bound));
  }
  if (const std::optional<MonthsMet>& months = judgement.months) {
    json["like_months"] = {
        {"met", months->met},
        {"of", months->months},
        {"share", months->share()},
        {"interval", Json::array({months->interval().low, months->interval().high})}};
  }
  return json;
}

Json goals_json(const std::vector<Goal>& goals) {
  Json json = Json::array();
  for (const Goal& goal : goals) {
    json.push_back(
        {{"figure", goal.figure->name},
         {"relation", std::string(goal.is_upper ? "<" : ">") + (goal.is_strict ? "" : "=")},
         {"limit", goal.limit},
         {"words", words_of(goal)}});
  }
  return json;
}

Json log_check_json(const std::optional<LogCheck>& check, const std::vector<Goal>& goals) {
  if (!check || !check->mean_wait) {
    return {};
  }
  const WaitGap& gap = *check->mean_wait;
  Json json{{"logged", {{"mean_wait", gap.logged.value()}}},
            {"simulated", {{"mean_wait", gap.simulated.value()}}},
            {"error", or_null(gap.error())},
            {"belies_answer", check->belies_answer()}};
  for (const LogCheck::GoalFigure& own : check->goals) {
    const std::string name(goals[own.goal].figure->name);
    json["logged"][name] = own.logged;
    json["simulated"][name] = own.simulated;
  }
  return json;
}

std::string to_json(const SweepResult& result) {
  Json json{{"runs", result.runs}, {"failed_runs", result.failures}, {"releases", result.releases}};
  if (!result.summary) {
    json["shard"] = result.shard.number;
    json["shards"] = result.shard.count;
    return document(json, result.warnings);
  }
  for (const PointId point : result.summary->design().grid().points()) {
    json["points"].push_back(swept_point_json(*result.summary, point));
    json["points"].back()["left_out"] = result.best->left_out.contains(point);
  }
  json["best"] = best_json(result.summary->design().grid(), *result.best);
  for (const Setting& setting : result.scenario) {
    json["template"][setting.key] = setting.text;
  }
  if (result.map) {
    json["map"] = map_json(result.summary->design().grid(), *result.map);
  }
  return document(json, result.warnings);
}

std::string to_json(const Submission& submission) {
  return document({{"array_job", submission.array_job},
                   {"merge_job", submission.merge_job},
                   {"submitted", submission.shards},
                   {"shards", submission.shard_count}},
                  submission.warnings);
}

}  // namespace echelon
