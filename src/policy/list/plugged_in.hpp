#pragma once

#include "policy/list/scheduler.hpp"
#include "policy/plugged/plugged.hpp"

namespace echelon {

/// A user's scheduler, held to the rules. It throws SchedulerError for a breach.
std::unique_ptr<Scheduler> make_plugged_in(Level& level, const Plugged<plugin::Scheduler>& plugged);

}  // namespace echelon
