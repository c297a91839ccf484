#include "network/simgrid/simgrid_routes.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

#include "io/isolation.hpp"
#include "network/simgrid/zone_router.hpp"

namespace echelon {
namespace {

RouteEnd route_end(const SimGridPlatform& platform, const std::string& name) {
  if (const std::optional<HostId> slave = find_slave(platform.tree(), name)) {
    return {name, platform.endpoint(*slave)};
  }
  if (const simgrid::s4u::Host* host = simgrid::s4u::Host::by_name_or_null(name)) {
    return {name, *host};
  }
  std::vector<std::string> others;
  for (const simgrid::s4u::Host* host : simgrid::s4u::Engine::get_instance()->get_all_hosts()) {
    others.push_back(host->get_name());
  }
  refuse_unknown_host(platform.path(), platform.tree(), name, others);
}

}  // namespace

double crossings_of(const simgrid::s4u::Link& link, const Links& route) {
  const auto crossings = std::ranges::count(route, &link);
  return crossings > 1 && link.is_shared() ? static_cast<double>(crossings) : 1;
}

SimGridRoute simgrid_route(const std::string& path, const RouteEnd& from, const RouteEnd& to) {
  const auto problem = [&] {
    return fmt::format("there is no route from {} to {} (add one, or use --transfer fixed:SECONDS)",
                       in_quotes(from.name), in_quotes(to.name));
  };
  Links links;
  double latency = 0;
  try {
    std::optional<CrashGuard> guard;
    const auto beware = [&] { guard.emplace(path, problem()); };
    links = ZoneRouter::instance().route(from.host, to.host, latency, std::cref(beware));
  } catch (const std::exception& error) {
    refuse(path, kWholeFile, fmt::format("{}: {}", problem(), printable(error.what())));
  }
  if (links.empty() && latency == 0) {
    refuse(path, kWholeFile, problem());
  }
  if (latency > 1e24 || std::ranges::any_of(links, [](const simgrid::s4u::Link* link) {
        return link->get_bandwidth() < 1e-24;
      })) {
    refuse(path, kWholeFile, problem() + ": a link on it has no bandwidth or an endless latency");
  }
  return {std::move(links), Seconds(latency)};
}

Links links_of_known_route(const simgrid::s4u::Host& from, const simgrid::s4u::Host& to) {
  double latency = 0;
  return ZoneRouter::instance().route(from, to, latency, [] {});
}

ListedRoute list_route(const SimGridPlatform& platform, const std::string& from,
                       const std::string& to) {
  const RouteEnd sender = route_end(platform, from);
  const RouteEnd receiver = route_end(platform, to);
  if (from == to) {
    return {};
  }
  const SimGridRoute route = simgrid_route(platform.path(), sender, receiver);
  ListedRoute listed{{}, {route.latency}};
  for (const simgrid::s4u::Link* link : route.links) {
    const Bandwidth bandwidth(link->get_bandwidth());
    listed.links.push_back({link->get_name(), {Seconds(link->get_latency()), bandwidth}});
    listed.total.bandwidth =
        std::min(listed.total.bandwidth, bandwidth / crossings_of(*link, route.links));
  }
  return listed;
}

}  // namespace echelon
