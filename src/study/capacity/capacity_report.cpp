#include "study/capacity/capacity_report.hpp"

#include <algorithm>

#include "study/capacity/conclusion.hpp"
#include "study/capacity/trial_table.hpp"
#include "study/sweep/point_report.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostRowsOnPage = 500;

Json table_report(const CapacityResult& result, const Tried& tried, std::optional<PointId> answer) {
  std::vector<PointId> points = points_in_order(result, tried);
  std::size_t seen = 0;
  const bool is_cut = std::erase_if(points, [&](PointId point) {
                        return ++seen > kMostRowsOnPage && point != answer;
                      }) > 0;
  const TrialTable table(result, tried, points);
  Json json{{"columns", Json::array()},
            {"variables", result.grid.variables().size()},
            {"verdicts", table.verdicts},
            {"answerRow", std::ranges::find(points, answer) - points.begin()},
            {"note", table.note + (is_cut ? " These are only the first; --json gives all." : "")}};
  for (const TrialTable::Column& column : table.columns) {
    json["columns"].push_back({{"title", column.title}, {"cells", column.cells}});
  }
  return json;
}

Json months_report(const CapacityResult& result, const Tried& tried) {
  Json json = Json::array();
  for (const auto& [point, trial] : tried.curve) {
    if (const std::optional<MonthsMet>& months = trial.judgement.months) {
      const ShareInterval interval = months->interval();
      json.push_back({{"values", result.grid.values(point)},
                      {"words", point_in_words(result, point)},
                      {"met", months->met},
                      {"of", months->months},
                      {"interval", Json::array({interval.low, interval.high})},
                      {"meets", trial.judgement.meets},
                      {"isAnswer", point == result.recommended()}});
    }
  }
  return json;
}

}  // namespace

std::string capacity_report(const CapacityResult& result, const std::vector<Setting>& templates,
                            const std::string& command) {
  const std::vector<const Figure*> columns = capacity_columns(result);
  Json body = study_outline(result.grid, templates, result.goals, columns);
  body.update(
      {{"headline", headline_of(result)},
       {"remarks", remarks_on(result)},
       {"periods", result.periods},
       {"table", table_report(result, result, result.answer)},
       {"months", months_report(result, result.like_months ? result.like_months->tried : result)},
       {"runs", result.records.size() +
                    (result.like_months ? result.like_months->tried.records.size() : 0)}});
  if (result.like_months) {
    body["monthsTable"] = table_report(result, result.like_months->tried, result.recommended());
  }
  if (result.answer != result.recommended()) {
    body["answerName"] = result.is_belied() ? "by the simulation alone" : "enough for this log";
  }
  if (result.quest == Quest::kCheapest) {
    body["trade"] = Json::array({result.objective->name, result.traded->name});
  }
  for (const Figure* figure : figures_of(result.runs())) {
    const FigureUnit unit = unit_in(result, *figure);
    body["units"][std::string(figure->name)] = {{"name", unit.symbol}, {"size", unit.size}};
    if (figure->parts != nullptr || std::ranges::count(columns, figure) > 0) {
      body["labels"][std::string(figure->name)] = capitalized(words_of(*figure));
    }
  }
  for (const auto& [point, trial] : result.curve) {
    Json json = point_report(result.grid, point, trial.sample, columns, result.curve.size());
    json.update({{"meets", trial.judgement.meets},
                 {"flaw", text_of(trial.judgement.flaw)},
                 {"isAnswer", point == result.answer},
                 {"isNearest", point == result.best},
                 {"isOnFront", std::ranges::count(result.front, point) > 0}});
    body["points"].push_back(std::move(json));
  }
  add_amounts(body);
  return report_document("capacity", std::move(body), command, result.warnings);
}

}  // namespace echelon
