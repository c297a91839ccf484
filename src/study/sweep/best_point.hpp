#pragma once

#include "study/sweep/summary.hpp"

namespace echelon {

/// Which point of a sweep has the least of a figure, and which others are as good.
struct BestPoint {
  explicit BestPoint(const Summary& summary);

  /// Its figure is null if the sweep shows only figures of which more is better.
  ContestRules rules;
  /// The best first. A point that has a failed run, misses a goal or is left out has none.
  std::vector<Standing> ranking;
  /// Their figures look better than they are: they lose more jobs than another, or measure none.
  std::set<PointId> left_out;
  /// The scenario is random and has a single replication, so no lead is sure.
  bool may_be_chance = false;

  /// The others that the best does not beat.
  std::vector<Standing> ties() const;
};

}  // namespace echelon
