#pragma once

#include "study/capacity/capacity.hpp"
#include "study/capacity/search.hpp"

namespace echelon {

/// For a search. A point with a flaw is as far from the goals as can be.
Verdict verdict_of(const Judgement& judgement);

/// The points that were tried, with the better answer first.
std::vector<PointId> by_preference(const CapacityResult& result);

/// Gives a result its answer or its nearest point, and its front or its ranking.
void choose(CapacityResult& result, bool is_random);

}  // namespace echelon
