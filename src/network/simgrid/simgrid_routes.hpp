#pragma once

#include "network/listed_route.hpp"
#include "network/simgrid/simgrid_platform.hpp"

namespace echelon {

/// Among how many crossings a flow over `route` divides the bandwidth of `link`.
double crossings_of(const simgrid::s4u::Link& link, const Links& route);

struct RouteEnd {
  std::string_view name;
  const simgrid::s4u::Host& host;
};

struct SimGridRoute {
  std::vector<simgrid::s4u::Link*> links;
  Seconds latency;
};

/// Throws InputError, for the platform at `path`, if there is no route that can carry data.
SimGridRoute simgrid_route(const std::string& path, const RouteEnd& from, const RouteEnd& to);

/// For hosts of two sites between which simgrid_route() has found a route.
Links links_of_known_route(const simgrid::s4u::Host& from, const simgrid::s4u::Host& to);

/// Between any two hosts that prepare_platform() was told to show, slaves or not, with the stated
/// figures. Throws InputError.
ListedRoute list_route(const SimGridPlatform& platform, const std::string& from,
                       const std::string& to);

}  // namespace echelon
