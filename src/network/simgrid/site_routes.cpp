// The routes between the sites of a SimGridPlatform.

#include <algorithm>

#include <simgrid/s4u/Link.hpp>

#include "network/simgrid/simgrid_platform.hpp"
#include "network/simgrid/simgrid_routes.hpp"

namespace echelon {
namespace {

// Beyond this, a run needs few of all pairs.
constexpr std::size_t kMostSitesInRows = 1024;

constexpr Route kNoRoute{kNever, Bandwidth()};

Route quicker_parts(const Route& a, const Route& b) {
  return {std::min(a.latency, b.latency), std::max(a.bandwidth, b.bandwidth)};
}

}  // namespace

// Hosts that are as far from each gateway have the same routes out of their topology, and into it.
void SimGridPlatform::add_topology(const Topology& topology, SiteId first,
                                   std::vector<std::size_t> gateways) {
  TopologyZone& zone = topologies_.emplace_back(
      TopologyZone{topology, {first, topology.host_count()}, std::move(gateways)});
  std::map<std::vector<std::size_t>, SiteId> by_distances;
  for (const SiteId site : zone.sites) {
    std::vector<std::size_t> distances;
    distances.reserve(zone.gateways.size());
    for (const std::size_t gateway : zone.gateways) {
      distances.push_back(topology.hops(zone.sites.offset_of(site), gateway));
    }
    sites_[site].topology = &zone;
    sites_[site].proxy = by_distances.emplace(std::move(distances), site).first->second;
  }
}

const ChangingRoute* SimGridPlatform::changing_route(HostId from, HostId to) const {
  return changing_links_.empty() || from == to ? nullptr
                                               : known_route(site_of(from), site_of(to)).changing;
}

Way SimGridPlatform::way(HostId from, HostId to) const {
  const KnownRoute& known = known_route(site_of(from), site_of(to));
  return {Place(from), Place(to), known.stated, from == to ? nullptr : known.changing,
          known.has_fat_pipe};
}

Way SimGridPlatform::way_over(const Links& links, Place from, Place to) const {
  Seconds latency;
  for (const simgrid::s4u::Link* link : links) {
    latency += Seconds(link->get_latency());
  }
  const KnownRoute known = summarize(links, latency);
  return {from, to, known.stated, known.changing, known.has_fat_pipe, &links};
}

Links SimGridPlatform::links_of(const Way& way) const {
  return way.links != nullptr
             ? *way.links
             : links_of_known_route(endpoint(way.from.as<HostId>()), endpoint(way.to.as<HostId>()));
}

Route SimGridPlatform::route(SiteId from, SiteId to) const {
  // Plans ask this several times for each task.
  if (const std::vector<KnownRoute>& row = sites_[from].routes;
      topologies_.empty() && !row.empty() && row[index(to)].is_known) {
    return row[index(to)].stated;
  }
  return known_route(from, to).stated;
}

auto SimGridPlatform::place_for(SiteId from, SiteId to) const -> KnownRoute& {
  if (from != to && !topologies_.empty()) {
    if (TopologyZone* zone = sites_[from].topology; zone != nullptr && zone->sites.contains(to)) {
      const std::size_t hops =
          zone->topology.hops(zone->sites.offset_of(from), zone->sites.offset_of(to));
      zone->by_hops.resize(std::max(zone->by_hops.size(), hops + 1));
      return zone->by_hops[hops];
    }
    from = sites_[from].proxy;
    to = sites_[to].proxy;
  }
  if (sites_.size() > kMostSitesInRows) {
    return scattered_routes_[(index(from) * sites_.size()) + index(to)];
  }
  sites_[from].routes.resize(sites_.size());
  return sites_[from].routes[index(to)];
}

auto SimGridPlatform::known_route(SiteId from, SiteId to) const -> const KnownRoute& {
  KnownRoute& known = place_for(from, to);
  if (!known.is_known) {
    const std::optional<HostId> receiver = from == to ? sites_[from].second : sites_[to].first;
    const SimGridRoute route = receiver ? look_up(sites_[from].first, *receiver) : SimGridRoute();
    known = summarize(route.links, route.latency);
  }
  return known;
}

Route SimGridPlatform::best_route_out_of(SiteId from) const {
  std::optional<Route>& known = sites_[from].best_route_out;
  if (!known) {
    Route best = best_route_to_other_zones(sites_[from].proxy);
    if (const TopologyZone* zone = sites_[from].topology) {
      // One of these is as near as any.
      const std::size_t host = zone->sites.offset_of(from);
      const SiteId neighbour = zone->sites[host == 0 ? 1 : host - 1];
      const SiteId other = host + 1 < zone->sites.size() ? zone->sites[host + 1] : neighbour;
      best = quicker_parts(best, quicker_parts(route(from, neighbour), route(from, other)));
    }
    known = best;
  }
  return *known;
}

// Each site that is in no topology counts as a zone. The routes are too many to keep.
Route SimGridPlatform::best_route_to_other_zones(SiteId from) const {
  Site& source = sites_[from];
  if (!source.best_route_to_other_zones) {
    Route best = kNoRoute;
    for (const SiteId to : sites_.ids()) {
      const Site& sink = sites_[to];
      if (to == from || sink.proxy != to ||
          (sink.topology != nullptr && sink.topology == source.topology)) {
        continue;
      }
      if (sites_.size() <= kMostSitesInRows) {
        best = quicker_parts(best, route(from, to));
      } else {
        const SimGridRoute route = look_up(source.first, sink.first);
        best = quicker_parts(best, {route.latency, narrowest(route.links)});
      }
    }
    source.best_route_to_other_zones = best;
  }
  return *source.best_route_to_other_zones;
}

Route SimGridPlatform::best_route_into(SiteId from, SiteId first, SiteId last) const {
  const TopologyZone* zone = sites_[first].topology;
  if (zone == nullptr || !zone->sites.contains(last)) {
    return best_route_out_of(from);
  }
  const auto to_nearest = [&](std::size_t host) {
    return route(from, zone->sites[zone->topology.nearest(host, zone->sites.offset_of(first),
                                                          zone->sites.offset_of(last))]);
  };
  if (zone->sites.contains(from)) {
    return to_nearest(zone->sites.offset_of(from));
  }
  Route best = zone->gateways.empty() ? route(from, first) : kNoRoute;
  for (const std::size_t gateway : zone->gateways) {
    best = quicker_parts(best, to_nearest(gateway));
  }
  return best;
}

Bandwidth SimGridPlatform::narrowest(const Links& links) {
  Bandwidth least = Bandwidth::infinite();
  for (const simgrid::s4u::Link* link : links) {
    least = std::min(least, Bandwidth(link->get_bandwidth()) / crossings_of(*link, links));
  }
  return least;
}

auto SimGridPlatform::summarize(const Links& links, Seconds latency) const -> KnownRoute {
  KnownRoute known{{latency, narrowest(links)}, nullptr, false, true};
  known.has_fat_pipe =
      detail_ == Detail::kFlows && !std::ranges::all_of(links, &simgrid::s4u::Link::is_shared);
  if (changing_links_.empty()) {
    return known;
  }
  Route steady;
  Seconds off_links = latency;
  std::vector<const ChangingLink*> changing;
  for (const simgrid::s4u::Link* link : links) {
    off_links -= Seconds(link->get_latency());
    if (const auto found = changing_links_.find(link); found != changing_links_.end()) {
      changing.push_back(&found->second);
    } else {
      steady.latency += Seconds(link->get_latency());
      steady.bandwidth =
          std::min(steady.bandwidth, Bandwidth(link->get_bandwidth()) / crossings_of(*link, links));
    }
  }
  if (!changing.empty()) {
    // A Vivaldi zone adds latency of its own; less than this is a rounding error.
    steady.latency += off_links > latency * 1e-12 ? off_links : Seconds();
    known.changing = &changing_routes_.emplace_back(steady, std::move(changing));
  }
  return known;
}

SimGridRoute SimGridPlatform::look_up(HostId from, HostId to) const {
  return simgrid_route(path_, {tree_.host_names[from], endpoint(from)},
                       {tree_.host_names[to], endpoint(to)});
}

}  // namespace echelon
