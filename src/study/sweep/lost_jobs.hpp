#pragma once

#include <set>

#include "study/sweep/contest.hpp"
#include "study/sweep/goal.hpp"

namespace echelon {

// Figures leave out the jobs that are rejected or given up, so a point that loses jobs looks better
// than it is.

/// "rejects 28% of the jobs"; empty if none is lost.
std::string lost_jobs_text(const Sample& sample);

/// Leaves the points that lose the fewest jobs, unless a goal says how many they may lose.
void drop_losers_of_jobs(Contestants& contestants, const std::vector<Goal>& goals);

/// Those that lose jobs which another point runs. Points count as having the same jobs if they have
/// equally many.
std::set<PointId> shedders_among(const Contestants& points, const std::vector<Goal>& goals);

}  // namespace echelon
