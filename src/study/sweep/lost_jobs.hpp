#pragma once

#include <array>
#include <set>

#include "study/sweep/contest.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {

// Figures leave out the jobs that are rejected or given up, so a point that loses jobs looks better
// than it is.

struct WayToLose {
  Flaw flaw;
  std::string_view figure;
  std::string_view verb;
  std::string_view does;
  std::string_view participle;
};

constexpr auto kWaysToLose =
    std::to_array<WayToLose>({{Flaw::kRejectsJobs, "rejected", "reject", "rejects", "rejected"},
                              {Flaw::kGivesUpJobs, "failed", "give up", "gives up", "given up"}});

/// "rejects 28% of the jobs"; empty if none is lost.
std::string lost_jobs_text(const Sample& sample);

/// Leaves the points that lose the fewest jobs, unless a goal says how many they may lose.
void drop_losers_of_jobs(Contestants& contestants, const std::vector<Goal>& goals);

/// Those that lose jobs which another point runs. Points count as having the same jobs if they have
/// equally many.
std::set<PointId> shedders_among(const Contestants& points, const std::vector<Goal>& goals);

}  // namespace echelon
