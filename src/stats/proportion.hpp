#pragma once

#include <cstddef>

namespace echelon {

struct ShareInterval {
  double low = 0;
  double high = 1;
};

/// Wilson's 95% interval for the chance of a success. Needs at least one trial.
ShareInterval wilson_95(std::size_t successes, std::size_t trials);

}  // namespace echelon
