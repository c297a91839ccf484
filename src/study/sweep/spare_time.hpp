#pragma once

#include "model/units.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {

/// For how much longer the jobs could all wait before a point misses the goal at this place.
/// Nothing for a goal on which waits have no bearing, such as one on cost.
std::optional<Seconds> spare_time(const Sample& sample, const Judgement& judgement,
                                  const std::vector<Goal>& goals, std::size_t place);

}  // namespace echelon
