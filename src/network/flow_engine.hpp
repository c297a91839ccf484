#pragma once

#include <functional>

#include "network/link_sharing.hpp"
#include "network/way.hpp"

/// This process's one clock for runs whose transfers contend, and the flows that it moves. Within
/// an instant, alarms come before the ends of flows.
namespace echelon::engine {

/// Calls `callback` once the clock has reached `time`, in place of any alarm set before.
void set_alarm(Seconds time, std::function<void()> callback);
/// A second alarm, for transfers.
void set_traffic_alarm(Seconds time, std::function<void()> callback);
Seconds clock();
/// Runs until there is no alarm and no flow that will end, or until pause().
void run();
/// Makes run() return before the clock moves on.
void pause();

LinkSharing& flows();
/// The link among flows().
LinkId id_of(const simgrid::s4u::Link& link);

}  // namespace echelon::engine
