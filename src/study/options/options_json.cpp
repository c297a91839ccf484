#include <algorithm>

#include "study/options/options_words.hpp"
#include "study/sweep/point_json.hpp"

namespace echelon {
namespace {

Json limit_json(const OptionsResult& result, const LimitingResource& limit) {
  Json json{{"resource", limit.limits.empty() ? Json() : Json(name_of(limit.limits[0].scarcity))},
            {"also", Json::array()},
            {"summary", limit_in_words(result, limit)},
            {"figure", result.yardstick.time->name},
            {"reliefs", Json::array()},
            {"untried", Json::array()}};
  for (std::size_t place = 1; place < limit.limits.size(); ++place) {
    json["also"].push_back(name_of(limit.limits[place].scarcity));
  }
  for (const ReliefEffect& effect : limit.effects) {
    json["reliefs"].push_back({{"resource", name_of(effect.scarcity)},
                               {"before", effect.before},
                               {"after", effect.after},
                               {"gain", effect.gain()},
                               {"runs", effect.runs},
                               {"better", effect.better},
                               {"worse", effect.worse},
                               {"admitted", effect.admitted}});
  }
  for (const Scarcity scarcity : limit.untried) {
    json["untried"].push_back(name_of(scarcity));
  }
  return json;
}

Json outcome_json(const OptionsResult& result, const Contender& contender, std::size_t load) {
  const LoadOutcome& outcome = contender.outcomes[load];
  const Sample& today = result.contenders.front().outcomes[load].sample;
  Json json{{"runs", outcome.sample.successes()}, {"failed_runs", outcome.sample.failures()}};
  json["meets_goals"] = result.plan.goals().empty() ? Json() : Json(outcome.judgement.meets);
  json.update(judgement_json(outcome.judgement));
  json["limit"] = outcome.limit ? limit_json(result, *outcome.limit) : Json();
  json["figures"] = Json::object();
  for (const Figure* figure : figures_of(outcome.sample.runs())) {
    if (Json entry = estimate_json(outcome.sample.estimate(*figure)); !entry.is_null()) {
      entry["diff"] = estimate_json(outcome.sample.difference(today, *figure));
      json["figures"][std::string(figure->name)] = std::move(entry);
    }
  }
  return json;
}

Json contender_json(const OptionsResult& result, const Contender& contender) {
  const OptionsPlan& plan = result.plan;
  Json json{{"name", contender.name},
            {"price", contender.costs.price},
            {"running_cost", contender.costs.running},
            {"total_cost", contender.total_cost},
            {"within_budget", contender.is_affordable},
            {"mix", Json::object()},
            {"changes", Json::object()}};
  for (std::size_t option = 0; option < contender.mix.size(); ++option) {
    if (contender.mix[option] > 0) {
      json["mix"][plan.study().options[option].name] = contender.mix[option];
    }
  }
  for (const Setting& change : plan.changes().settings_of(contender.mix)) {
    json["changes"][change.key] = change.text;
  }
  json.update(outcome_json(result, contender, 0));
  json["after_growth"] = plan.study().growth ? outcome_json(result, contender, 1) : Json();
  return json;
}

Json recommendation_json(const OptionsResult& result) {
  constexpr std::array kAdvice{"change", "keep", "nothing-meets"};
  const Json chosen = result.contenders[result.chosen].name;
  Json json{{"verdict", result.is_belied() ? "unreliable" : kAdvice.at(index(result.advice))},
            {"name", result.recommends() ? chosen : Json()},
            {"nearest", result.advice == Advice::kNothingMeets ? chosen : Json()},
            {"tied", Json::array()},
            {"summary", recommendation_of(result)},
            {"findings", findings_of(result)}};
  for (const std::size_t other : result.tied) {
    json["tied"].push_back(result.contenders[other].name);
  }
  return json;
}

Json settings_json(const std::vector<Setting>& settings) {
  Json json = Json::object();
  for (const Setting& setting : settings) {
    json[setting.key] = setting.text;
  }
  return json;
}

}  // namespace

std::string to_json(const OptionsResult& result) {
  const OptionsPlan& plan = result.plan;
  const OptionsStudy& study = plan.study();
  Json json{{"recommendation", recommendation_json(result)}, {"options", Json::array()}};
  for (const Contender& contender : result.contenders) {
    json["options"].push_back(contender_json(result, contender));
  }
  json["goals"] = goals_json(plan.goals());
  json["replications"] = plan.replications();
  json["currency"] = study.currency.empty() ? Json() : Json(study.currency);
  json["years"] = study.years;
  json["budget"] = or_null(study.budget);
  json["mixes"] = plan.mixes().size();
  json["releases"] = releases_of(result.contenders_runs());
  json["backtest"] = log_check_json(result.backtest, plan.goals());
  json["assumptions"] = assumptions_of(result);
  json["today"] = settings_json(study.today);
  json["growth"] = study.growth ? settings_json(study.growth->settings) : Json();
  return document(json, result.warnings);
}

}  // namespace echelon
