#pragma once

#include "study/sweep/goal.hpp"
#include "study/sweep/run_record.hpp"

namespace echelon {

/// Where a goal holds for a blend of jobs, and not for a kind or a workflow within it: "the wgs
/// workflows alone miss that: the ... is 0%". Empty if there is none. It goes by the runs' mean.
std::string hidden_misses(const Sample& sample, const std::vector<Goal>& goals);

}  // namespace echelon
