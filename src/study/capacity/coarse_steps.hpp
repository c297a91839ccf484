#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon {

/// A variable that jumps from one value to the next, so that a better answer may lie between.
struct CoarseStep {
  std::string variable;
  std::string from;  ///< The lower of the two.
  std::string to;
  std::string finer;  ///< A range between them, as `--vary` takes it.
};

/// Beside `point`, on the side where a better one would be. For a mix, that is either side.
std::vector<CoarseStep> coarse_steps_at(const CapacityResult& result, PointId point);

}  // namespace echelon
