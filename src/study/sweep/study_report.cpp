#include "study/sweep/study_report.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "io/output_names.hpp"
#include "study/sweep/amounts.hpp"
#include "study/sweep/columns.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/inputs.hpp"
#include "study/sweep/lost_jobs.hpp"
#include "study/sweep/point_report.hpp"

namespace echelon {
namespace {

// Beyond this, a page holds only the figures of the printed table.
constexpr std::size_t kMostPointsWithAllFigures = 2000;

/// Its label, and what it measures unless that is a plain number.
Json description_of(const Figure& figure) {
  Json json = Json::array({capitalized(words_of(figure))});
  if (const Dimension dimension = dimension_of(figure); dimension != Dimension::kNumber) {
    json.push_back(dimension == Dimension::kTime ? "time" : "share");
  }
  return json;
}

Json standing_report(const Standing& standing) {
  return {{"value", estimate_pair(standing.value)},
          {"behind", estimate_pair(standing.behind_percent)},
          {"isBeaten", standing.is_beaten}};
}

void add_best_point(Json& body, const BestPoint& best) {
  for (const Standing& standing : best.ranking) {
    body["points"][index(standing.point)]["standing"] = standing_report(standing);
  }
  if (!best.ranking.empty()) {
    body["tiePercent"] = best.rules.tie_percent;
    body["best"] = {{"point", best.ranking.front().point},
                    {"figure", best.rules.figure->name},
                    {"mayBeChance", best.may_be_chance}};
  }
}

// Points are given by their numbers.
Json map_report(const WinnerMap& map) {
  Json json{{"axes", map.plan.axes},
            {"contested", map.plan.contested},
            {"isByLevels", map.plan.is_by_levels},
            {"rivals", map.plan.rivals},
            {"figure", map.rules.figure->name},
            {"tiePercent", map.rules.tie_percent}};
  for (const MapCell& cell : map.cells) {
    Json entries = Json::array();
    for (const MapEntry& entry : cell.entries) {
      entries.push_back(standing_report(entry.best));
      entries.back().update({{"rival", entry.rival},
                             {"point", entry.best.point},
                             {"isBeaten", entry.is_beaten},
                             {"close", entry.close}});
    }
    json["cells"].push_back({{"place", cell.place},
                             {"hasWinner", cell.winner().has_value()},
                             {"entries", std::move(entries)},
                             {"leftOut", cell.left_out}});
  }
  return json;
}

}  // namespace

Json study_outline(const Grid& grid, const std::vector<Setting>& templates,
                   const std::vector<Goal>& goals, const std::vector<const Figure*>& columns) {
  Json json{{"scenario", Json::object()}, {"variables", Json::array()}, {"goals", Json::array()}};
  for (const Setting& setting : templates) {
    json["scenario"][setting.key] = setting.text;
  }
  for (const Variable& variable : grid.variables()) {
    json["variables"].push_back(variable.name);
  }
  for (const Goal& goal : goals) {
    json["goals"].push_back({{"text", goal.text},
                             {"words", words_of(goal)},
                             {"figure", goal.figure->name},
                             {"limit", goal.limit}});
  }
  for (const Figure* figure : columns) {
    json["columns"].push_back(figure->name);
  }
  return json;
}

Json point_report(const Grid& grid, PointId point, const Sample& sample,
                  const std::vector<const Figure*>& columns, std::size_t points) {
  Json json{{"values", grid.values(point)},
            {"runs", sample.successes()},
            {"failures", sample.failures()},
            {"figures", Json::object()}};
  for (const Figure* figure : figures_of(sample.runs())) {
    if (points > kMostPointsWithAllFigures && std::ranges::count(columns, figure) == 0) {
      continue;
    }
    if (const std::optional<Estimate> estimate = sample.estimate(*figure)) {
      json["figures"][std::string(figure->name)] = estimate_pair(estimate);
    }
  }
  return json;
}

void add_amounts(Json& body) {
  Json all = Json::array();
  for (std::size_t variable = 0; variable < body["variables"].size(); ++variable) {
    std::set<std::string> distinct;
    for (const Json& point : body["points"]) {
      distinct.insert(point["values"][variable].get<std::string>());
    }
    const std::vector<std::string> values(distinct.begin(), distinct.end());
    const std::optional<std::vector<double>> amounts = amounts_of(values);
    Json pairs;
    for (std::size_t i = 0; amounts && i < values.size(); ++i) {
      pairs.push_back(Json::array({values[i], (*amounts)[i]}));
    }
    all.push_back(std::move(pairs));
  }
  body["amounts"] = std::move(all);
}

std::string sweep_report(const SweepResult& result, const std::string& command) {
  const Summary& summary = *result.summary;
  const Design& design = summary.design();
  const Grid& grid = design.grid();
  const std::vector<const Figure*> columns = sweep_columns(summary);
  Json body = study_outline(grid, result.scenario, design.goals(), columns);
  body["baseline"] = design.baseline_label();
  body["areLikeMonths"] = std::ranges::any_of(summary.runs(), &RunRecord::is_like_month);
  for (const Figure* figure : summary.figures()) {
    if (figure->parts != nullptr) {
      body["askedFigures"][std::string(figure->name)] = description_of(*figure);
    }
  }
  for (const PointId point : grid.points()) {
    const Sample& sample = summary.sample(point);
    Json json = point_report(grid, point, sample, columns, grid.size());
    json["meets"] = summary.meets_goals(point);
    json["isLeftOut"] = result.best->left_out.contains(point);
    json["loss"] = lost_jobs_text(sample);
    json["remark"] = summary.flaw_text(point);
    json["isBaseline"] = design.baseline_of(point) == point;
    json["change"] =
        estimate_pair(sample.percent_difference(summary.baseline(point), *columns.front()));
    body["points"].push_back(std::move(json));
  }
  if (result.map) {
    body["map"] = map_report(*result.map);
  } else {
    add_best_point(body, *result.best);
  }
  add_amounts(body);
  return report_document("sweep", std::move(body), command, result.warnings);
}

}  // namespace echelon
