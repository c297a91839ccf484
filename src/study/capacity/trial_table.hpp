#pragma once

#include "study/capacity/capacity.hpp"
#include "study/sweep/goal_words.hpp"

namespace echelon {

/// The figures that tables and reports show, with the most telling one first.
std::vector<const Figure*> capacity_columns(const CapacityResult& result);

/// The one in which a result shows all values of a figure, for any class.
FigureUnit unit_in(const CapacityResult& result, const Figure& figure);

/// "met", "missed", or why the point does not count.
std::string_view verdict_text(const Judgement& judgement);

/// Some points that were tried, as the terminal and the page both show them.
struct TrialTable {
  struct Column {
    std::string heading;  ///< With the figure's own name.
    std::string title;    ///< In words.
    std::vector<std::string> cells = {};
  };

  /// `tried` is the result, or its like months.
  TrialTable(const CapacityResult& result, const Tried& tried, std::vector<PointId> shown);

  std::vector<PointId> points;
  std::vector<Column> columns;        ///< The variables, and then the numbers.
  std::vector<std::string> verdicts;  ///< Empty for a point that has no goal and no flaw.
  std::string note;  ///< What the intervals and the judged values are. May be empty.
};

/// In the order of the grid, or for trees by their rank.
std::vector<PointId> points_in_order(const CapacityResult& result, const Tried& tried);

}  // namespace echelon
