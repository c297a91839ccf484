#pragma once

#include <unordered_map>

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
/// The same for a host, router or zone.
std::string unknown_route_end(std::string_view name);

/// Those of the platform.
const std::unordered_map<std::string_view, simgrid::s4u::Link*>& links_by_name();
/// Null if there is none.
simgrid::s4u::Link* find_link(std::string_view name);
/// A link of no route, without latency.
simgrid::s4u::Link& add_link(Bandwidth bandwidth);
Bandwidth bandwidth_of(const simgrid::s4u::Link& link);
/// False for a fat pipe, which gives each flow all its bandwidth.
bool is_shared(const simgrid::s4u::Link& link);

}  // namespace echelon::engine
