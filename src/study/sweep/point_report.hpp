#pragma once

#include "study/compare/report_json.hpp"
#include "study/sweep/goal.hpp"
#include "study/sweep/run_record.hpp"
#include "study/sweep/study.hpp"

namespace echelon {

// The parts of a page's data that sweeps and searches share.

Json study_outline(const Grid& grid, const std::vector<Setting>& templates,
                   const std::vector<Goal>& goals, const std::vector<const Figure*>& columns);
/// Of very many `points`, each has only the figures of the columns.
Json point_report(const Grid& grid, PointId point, const Sample& sample,
                  const std::vector<const Figure*>& columns, std::size_t points);
/// For each variable, the sizes of the values that the body's points have, or null if they have
/// none.
void add_amounts(Json& body);

}  // namespace echelon
