#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "study/compare/report_json.hpp"
#include "study/options/options_words.hpp"

namespace echelon {
namespace {

/// More would not fit one sheet.
constexpr std::size_t kMostRowsOnPage = 8;

/// Today's cluster, the choice, the best mix, the cheapest that meet the goals, and the nearest.
std::vector<std::size_t> rows_for_page(const OptionsResult& result) {
  const std::vector<Contender>& all = result.contenders;
  std::vector<std::size_t> rows(all.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto rank = [&](std::size_t row) {
    const bool meets = all[row].meets() && !result.plan.goals().empty();
    return std::tuple(row != 0 && row != result.chosen && row != result.plan.named().size(), !meets,
                      meets ? all[row].total_cost : 0);
  };
  std::ranges::stable_sort(rows, [&](std::size_t a, std::size_t b) {
    return rank(a) != rank(b) ? rank(a) < rank(b) : result.yardstick.is_nearer(all[a], all[b]);
  });
  rows.resize(std::min(rows.size(), kMostRowsOnPage));
  std::ranges::sort(rows);
  return rows;
}

Json months_json(const OptionsResult& result, const Contender& contender) {
  const Figure& figure = shown_figure(result);
  const FigureUnit unit = unit_for(result, figure);
  Json loads = Json::array();
  for (const LoadOutcome& outcome : contender.outcomes) {
    Json values = Json::array();
    for (const RunRecord* run : outcome.sample.runs()) {
      const std::optional<double> value = run->value(figure);
      values.push_back(value ? Json(*value / unit.size) : Json());
    }
    loads.push_back(std::move(values));
  }
  return loads;
}

Json chart_json(const OptionsResult& result) {
  const OptionsPlan& plan = result.plan;
  const FigureUnit unit = unit_for(result, shown_figure(result));
  const std::optional<std::size_t> goal = result.yardstick.goal;
  return {{"title", plan.replications() == 1 ? "The options side by side"
                                             : fmt::format("A dot for each of the {} {}",
                                                           plan.replications(), plan.draws())},
          {"label", words_of(shown_figure(result))},
          {"unit", unit.symbol},
          {"limit", goal ? Json(plan.goals()[*goal].limit / unit.size) : Json()},
          {"loads", plan.study().growth ? Json::array({"now", "after growth"})
                                        : Json::array({"today's load"})}};
}

}  // namespace

std::string options_report(const OptionsResult& result, const std::string& command) {
  const OptionsTable table = table_of(result);
  Json body{{"recommendation", recommendation_of(result)},
            {"subject", result.plan.study().description},
            {"findings", findings_of(result)},
            {"groups", table.groups},
            {"headings", table.headings},
            {"rows", Json::array()},
            {"table_note", table.note},
            {"chart", chart_json(result)},
            {"assumptions", assumptions_of(result)},
            {"scenario", scenario_json(result.plan.sweep().scenario(PointId{}))}};
  for (const std::size_t row : rows_for_page(result)) {
    body["rows"].push_back({{"cells", table.rows[row]},
                            {"is_recommended", row == result.chosen && result.recommends()},
                            {"months", months_json(result, result.contenders[row])}});
  }
  if (const std::size_t left_out = table.rows.size() - body["rows"].size(); left_out > 0) {
    body["table_note"] = fmt::format("{} The command prints {} more, which cost more or do worse.",
                                     table.note, left_out);
  }
  return report_document("options", std::move(body), command, result.warnings);
}

}  // namespace echelon
