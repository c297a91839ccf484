#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon {

/// What the workflows cost the rigid jobs at the recommended point. Nothing unless there is one,
/// and the two kinds mix there.
std::optional<Crowding> crowding_in(const Study& study, const RunnerOptions& options,
                                    const CapacityResult& result);

}  // namespace echelon
