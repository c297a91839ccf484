#include "study/compare/report_json.hpp"
#include "study/waits/log_backtest.hpp"

namespace echelon {
namespace {

Json wait_figures_json(const WaitFigures& figures) {
  return {{"mean_wait", figures.mean.value()},
          {"p50_wait", figures.p50.value()},
          {"p95_wait", figures.p95.value()},
          {"max_wait", figures.max.value()}};
}

Json with_waits(Json json, const WaitPair& waits) {
  json["measured"] = waits.jobs;
  json["logged"] = wait_figures_json(waits.logged);
  json["simulated"] = wait_figures_json(waits.simulated);
  json["error"] = {{"mean_wait", or_null(waits.mean_gap().error())},
                   {"p95_wait", or_null(waits.p95_gap().error())}};
  return json;
}

Json log_backtest_json(const LogBacktest& backtest) {
  Json json = with_waits({{"verdict", name_of(backtest.verdict)}, {"summary", backtest.summary}},
                         backtest.all);
  json["rejected"] = backtest.rejected;
  json["chance"] = nullptr;
  if (const std::optional<ChanceRange>& chance = backtest.chance) {
    json["chance"] = {{"replays", chance->replays},
                      {"least", chance->least.value()},
                      {"mean", chance->mean.value()},
                      {"most", chance->most.value()}};
  }
  json["causes"] = Json::array();
  for (const GapCause& cause : backtest.causes) {
    json["causes"].push_back({{"kind", cause.kind}, {"text", cause.text}});
  }
  for (const WaitTable& table : backtest.tables) {
    Json& rows = json["by_" + std::string(table.key)] = Json::array();
    for (const WaitClass& row : table.rows) {
      rows.push_back(with_waits({{"name", row.name}}, row.waits));
    }
  }
  json["first_submit"] = backtest.first_date ? Json(date_text(*backtest.first_date)) : Json();
  json["step"] = backtest.period.value();
  for (const WaitPeriod& period : backtest.periods) {
    json["over_time"].push_back(with_waits({{"start", period.start.value()}}, period.waits));
  }
  json["starts_by_hour"] = {{"logged", backtest.starts.logged},
                            {"simulated", backtest.starts.simulated}};
  json["stalls"] = Json::array();
  for (const Stall& stall : backtest.stalls) {
    json["stalls"].push_back({{"start", stall.start.value()},
                              {"end", stall.end.value()},
                              {"drained", (stall.end - stall.drained).value()}});
  }
  json["scenario"] = scenario_json(backtest.scenario);
  return json;
}

}  // namespace

std::string to_json(const LogBacktest& backtest) {
  return document(log_backtest_json(backtest), backtest.warnings);
}

std::string backtest_report(const LogBacktest& backtest, const std::string& command) {
  return report_document("backtest", log_backtest_json(backtest), command, backtest.warnings);
}

}  // namespace echelon
