#pragma once

#include <functional>

#include "formats/platform/platform_xml.hpp"
#include "model/units.hpp"
#include "network/way.hpp"

namespace simgrid::s4u {
class Host;
class Link;
class NetZone;
}  // namespace simgrid::s4u

/// This process's one SimGrid engine.
namespace echelon::engine {

/// Starts the engine on a platform and returns its root zone. Throws InputError.
const simgrid::s4u::NetZone& start(const PlatformXml& platform, Warnings& warnings);

/// "there is no link 'NAME'", with the nearest that there is.
std::string unknown_link(std::string_view name);

/// Calls `callback` once the clock has reached `time`, in place of any alarm set before.
void set_alarm(Seconds time, std::function<void()> callback);
/// A second alarm, for transfers.
void set_traffic_alarm(Seconds time, std::function<void()> callback);
Seconds clock();
/// Runs until there is no alarm and no flow, or until pause().
void run();
/// Makes run() return before the clock moves on.
void pause();

/// Lasts until it tells of its end or is stopped.
struct Flow;

/// Starts a flow without latency, which needs shape_flow() at once. `ended` is called while the
/// clock shows its end.
Flow& start_flow(simgrid::s4u::Host& from, simgrid::s4u::Host& to, std::function<void()> ended);
/// The same over any links, of which there must be one.
Flow& start_flow(const Links& links, std::function<void()> ended);
/// Flows that meet on a full link get rates in proportion to their weights.
void shape_flow(Flow& flow, Bytes left, double weight);
/// Zero for a flow that has ended but not yet told of it.
Bytes left_of(Flow& flow);
/// Only within an alarm.
void stop_flow(Flow& flow);

/// A link of no route, without latency.
simgrid::s4u::Link& add_link(Bandwidth bandwidth);
/// The link must exist.
simgrid::s4u::Link& link_named(const std::string& name);
bool has_flows(const simgrid::s4u::Link& link);
/// False for a fat pipe, which gives each flow all its bandwidth.
bool is_shared(const simgrid::s4u::Link& link);
void set_bandwidth(simgrid::s4u::Link& link, Bandwidth bandwidth);

}  // namespace echelon::engine
