#pragma once

#include "study/sweep/summary.hpp"

namespace echelon {

/// The makespan, or with several jobs the mean turnaround: under arrivals, the makespan tells
/// little more than when the last job came.
const Figure& leading_figure(std::span<const RunRecord* const> runs);

// The figures that tables and reports show, with the most telling one first.
std::vector<const Figure*> sweep_columns(const Summary& summary);

}  // namespace echelon
