#pragma once

#include "observe/report/schedule.hpp"

namespace echelon {

/// For each backup, the attempt of its task that was running when it started.
std::map<BarId, BarId> raced_attempts(const Schedule& schedule);

}  // namespace echelon
