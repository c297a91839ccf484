#pragma once

#include "study/sweep/summary.hpp"

namespace echelon {

/// A rival in one cell of a map.
struct MapEntry {
  std::size_t rival = 0;  ///< Its number in the plan.
  Standing best;
  /// Whether the cell's best point beats every point of this rival.
  bool is_beaten = false;
  /// Its other points that the cell's best does not beat.
  std::vector<PointId> close;
};

struct MapCell {
  PointId place{};                ///< Some point of the cell.
  std::vector<MapEntry> entries;  ///< The best first. A rival with no point that counts has none.
  std::size_t left_out = 0;       ///< Points that failed, lost jobs or missed a goal.

  /// The rival that beats all others, of which there must be one.
  std::optional<std::size_t> winner() const;
};

struct WinnerMap {
  /// The summary's design must have a map.
  explicit WinnerMap(const Summary& summary);

  MapPlan plan;
  ContestRules rules;
  std::vector<MapCell> cells;  ///< Row by row. Amounts are in the order of their size.
  std::vector<std::string> warnings;
};

}  // namespace echelon
