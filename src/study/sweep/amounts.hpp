#pragma once

#include <optional>

#include "study/sweep/grid.hpp"

namespace echelon {

/// The values in their base unit, if all are of one kind: numbers, percentages, times, speeds,
/// sizes or bandwidths.
std::optional<std::vector<double>> amounts_of(const std::vector<std::string>& values);

/// Sorts them by size, if they are amounts.
void sort_if_amounts(std::vector<std::string>& values);

/// The numbers of a variable's values: by size if they are amounts, and otherwise as given.
std::vector<std::size_t> choices_by_size(const Variable& variable);

/// All points, with each variable's values in that order.
std::vector<PointId> points_by_size(const Grid& grid);

}  // namespace echelon
