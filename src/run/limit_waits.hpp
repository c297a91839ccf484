#pragma once

#include "control/decision.hpp"
#include "echelon/experiment/results.hpp"
#include "io/diagnostics.hpp"

namespace echelon {

/// Sets `limit_wait_share`. Where the limits cause much of the waiting, a warning names the chief
/// one, since more nodes would then help little.
void weigh_limits(const WaitingByLimit& waiting, Metrics& metrics, Warnings& warnings);

}  // namespace echelon
