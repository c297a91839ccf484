#pragma once

#include <cmath>

#include "model/units.hpp"

namespace echelon {

/// The first time after `time` that the clock can tell from it.
inline Seconds next_instant(Seconds time) {
  return Seconds(std::nextafter(time.value(), kNever.value()));
}

}  // namespace echelon
