#include "study/options/contender.hpp"

#include <algorithm>
#include <limits>

#include "study/sweep/class_figures.hpp"
#include "study/sweep/columns.hpp"
#include "study/sweep/contest.hpp"

namespace echelon {
namespace {

/// No model of a cluster is good enough to decide on less.
constexpr double kTiePercent = 5;
constexpr double kNoValue = std::numeric_limits<double>::infinity();

/// Without workflows the run times are given, so only the wait can change.
const Figure& usual_time(const OptionsPlan& plan, const Sample& sample) {
  const std::vector<Setting>& today = plan.study().today;
  if ((value_in(today, "workflow") + value_in(today, "arrivals")).empty()) {
    return figure("mean_wait");
  }
  const Figure& leading = leading_figure(sample.runs());
  const std::vector<const Figure*> kinds = apart_by_kind(leading, sample.runs());
  return kinds.empty() ? leading : *kinds.front();
}

/// One month that is far worse than the rest widens the interval of a mean, and may hide that one
/// side wins every time.
bool is_won_by_count(const Sample& a, const Sample& b, const ContestRules& rules) {
  std::array<std::size_t, 2> wins{};
  for (std::size_t run = 0; run < std::min(a.runs().size(), b.runs().size()); ++run) {
    const std::optional<double> own = a.runs()[run]->value(*rules.figure);
    const std::optional<double> other = b.runs()[run]->value(*rules.figure);
    if (own && other &&
        100 * std::abs(*own - *other) > rules.tie_percent * std::min(*own, *other)) {
      ++wins.at(*own < *other ? 0 : 1);
    }
  }
  // Five wins in a row come by chance once in 16 times.
  return wins[0] + wins[1] > 5 && wilson_95(std::ranges::max(wins), wins[0] + wins[1]).low > 0.5;
}

}  // namespace

bool Contender::meets() const {
  return std::ranges::all_of(outcomes,
                             [](const LoadOutcome& each) { return each.judgement.meets; });
}

bool Contender::is_flawed() const {
  return std::ranges::any_of(
      outcomes, [](const LoadOutcome& each) { return each.judgement.flaw != Flaw::kNone; });
}

std::optional<double> Contender::margin() const {
  // Nothing is less than any number.
  return std::ranges::min(outcomes, {},
                          [](const LoadOutcome& each) { return each.judgement.margin; })
      .judgement.margin;
}

Contender contender_of(const OptionsPlan& plan, const PlannedCluster& cluster,
                       const RunRecords& records, std::size_t replications) {
  const Costs costs = plan.changes().costs_of(cluster.mix);
  Contender contender{plan.changes().name_of(cluster.mix), cluster.mix, costs,
                      costs.over(plan.study().years),
                      costs.price <= plan.study().budget.value_or(costs.price)};
  for (const PointId point : cluster.points) {
    const Sample sample(records, point, replications);
    contender.outcomes.push_back(
        {point, sample, sample.runs().empty() ? Judgement() : judge(sample, plan.goals())});
    LoadOutcome& outcome = contender.outcomes.back();
    for (std::size_t goal = 0; goal < outcome.judgement.bounds.size(); ++goal) {
      const std::optional<double>& bound = outcome.judgement.bounds[goal];
      outcome.goals_missed +=
          bound && plan.goals()[goal].is_met_by({*bound, std::nullopt}) ? 0U : 1U;
    }
  }
  return contender;
}

bool Yardstick::is_nearer(const Contender& a, const Contender& b) const {
  const auto distance = [&](const Contender& contender) {
    const LoadOutcome& last = contender.outcomes.back();
    // Figures that leave jobs out say less than those of a backlog that grows.
    const Flaw flaw = last.judgement.flaw;
    const std::optional<Estimate> mean = last.sample.estimate(*time);
    return std::tuple(flaw != Flaw::kNone && flaw != Flaw::kBacklogGrows, flaw != Flaw::kNone,
                      last.goals_missed, -last.judgement.margin.value_or(-kNoValue),
                      mean ? mean->mean : kNoValue, contender.total_cost);
  };
  return distance(a) < distance(b);
}

bool Yardstick::tells_apart(const Contender& a, const Contender& b) const {
  for (std::size_t load = 0; load < a.outcomes.size(); ++load) {
    const LoadOutcome& own = a.outcomes[load];
    const LoadOutcome& other = b.outcomes[load];
    if (own.judgement.flaw != other.judgement.flaw || own.judgement.flaw == Flaw::kRunsFailed) {
      return true;
    }
    for (const Figure* figure : times) {
      const ContestRules rules{
          .figure = figure, .tie_percent = kTiePercent, .is_random = is_random};
      if (own.sample.difference(other.sample, *figure) &&
          (standings_of({{own.point, &own.sample}, {other.point, &other.sample}}, rules)
               .back()
               .is_beaten ||
           is_won_by_count(own.sample, other.sample, rules))) {
        return true;
      }
    }
  }
  return false;
}

Yardstick yardstick_of(const OptionsPlan& plan, const Contender& today) {
  const LoadOutcome& last = today.outcomes.back();
  Yardstick yardstick{.goal = std::nullopt, .is_random = plan.is_random()};
  std::pair<bool, double> worst{false, -kNoValue};
  for (std::size_t place = 0; place < plan.goals().size(); ++place) {
    const Goal& goal = plan.goals()[place];
    const std::optional<double>& bound = last.judgement.bounds.at(place);
    const Figure* time = time_behind(goal);
    if (const std::pair miss(time != nullptr,
                             bound ? goal.shortfall({*bound, std::nullopt}) : kNoValue);
        miss > worst) {
      worst = miss;
      yardstick.goal = place;
      yardstick.time = time;
    }
    yardstick.times.push_back(time != nullptr ? time : goal.figure);
  }
  if (yardstick.time == nullptr) {
    yardstick.time = yardstick.times.emplace_back(&usual_time(plan, last.sample));
  }
  return yardstick;
}

}  // namespace echelon
