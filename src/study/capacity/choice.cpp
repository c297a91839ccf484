#include "study/capacity/choice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "study/sweep/columns.hpp"

namespace echelon {
namespace {

constexpr double kHopeless = std::numeric_limits<double>::infinity();

/// Costs that differ by less are the same sum, rounded differently.
constexpr double kSameShare = 1e-9;

bool is_clearly_less(double a, double b) {
  return a < b - (kSameShare * std::abs(a));
}

/// The second figure of the front, turned so that less is better.
double burden_at(const CapacityResult& result, PointId point) {
  const auto goal = std::ranges::find(result.goals, result.traded, &Goal::figure);
  const bool more_is_better = goal != result.goals.end() && !goal->is_upper;
  return (more_is_better ? -1 : 1) * mean_of(result.curve.at(point).sample, *result.traded);
}

void sort_by_price(const CapacityResult& result, std::vector<PointId>& points) {
  const auto price = [&](PointId point) {
    return mean_of(result.curve.at(point).sample, *result.objective);
  };
  std::ranges::stable_sort(points, {}, price);
  for (auto equal = points.begin(); equal != points.end();) {
    const auto dearer = std::find_if(equal + 1, points.end(), [&](PointId point) {
      return is_clearly_less(price(*equal), price(point));
    });
    std::ranges::stable_sort(equal, dearer, {},
                             [&](PointId point) { return burden_at(result, point); });
    equal = dearer;
  }
}

void rank_trees(CapacityResult& result, bool is_random) {
  Contestants contestants;
  for (const auto& [point, trial] : result.curve) {
    if (trial.judgement.meets) {
      contestants.emplace(point, &trial.sample);
    }
  }
  if (result.objective == nullptr) {
    result.objective = &leading_figure(result.runs());
  }
  std::erase_if(contestants,
                [&](const auto& entry) { return !entry.second->estimate(*result.objective); });
  result.ranking = standings_of(contestants, {result.objective, result.tie_percent, is_random});
  if (!result.ranking.empty()) {
    result.answer = result.ranking.front().point;
  }
}

}  // namespace

Verdict verdict_of(const Judgement& judgement) {
  return {judgement.meets,
          judgement.flaw == Flaw::kNone ? -judgement.margin.value_or(-kHopeless) : kHopeless};
}

std::vector<PointId> by_preference(const CapacityResult& result) {
  std::vector<PointId> points;
  points.reserve(result.curve.size());
  for (const auto& [point, trial] : result.curve) {
    points.push_back(point);
  }
  if (result.quest == Quest::kLargest) {
    std::ranges::reverse(points);
  } else if (result.quest == Quest::kCheapest) {
    sort_by_price(result, points);
  }
  return points;
}

void choose(CapacityResult& result, bool is_random) {
  if (result.quest == Quest::kTree) {
    rank_trees(result, is_random);
  }
  double least_shortfall = kHopeless;
  for (const PointId point : by_preference(result)) {
    const Judgement& judgement = result.curve.at(point).judgement;
    if (judgement.meets && !result.answer && result.quest != Quest::kTree) {
      result.answer = point;
    }
    if (const double shortfall = verdict_of(judgement).shortfall; shortfall < least_shortfall) {
      least_shortfall = shortfall;
      result.best = point;
    }
    if (result.quest == Quest::kCheapest && judgement.flaw == Flaw::kNone &&
        (result.front.empty() ||
         is_clearly_less(burden_at(result, point), burden_at(result, result.front.back())))) {
      result.front.push_back(point);
    }
  }
  if (result.answer) {
    result.best.reset();
  }
}

}  // namespace echelon
