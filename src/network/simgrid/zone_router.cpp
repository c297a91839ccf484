#include "network/simgrid/zone_router.hpp"

#include <ranges>

#include <fmt/core.h>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

#include "network/simgrid/engine.hpp"

namespace echelon {
namespace {

namespace s4u = simgrid::s4u;
using simgrid::kernel::routing::NetPoint;
using simgrid::kernel::routing::NetZoneImpl;

/// From the innermost zone outwards.
SmallVector<const NetZoneImpl*, 8> zones_around(const NetPoint& point) {
  SmallVector<const NetZoneImpl*, 8> zones;
  for (const NetZoneImpl* zone = point.get_englobing_zone(); zone != nullptr;
       zone = zone->get_parent()) {
    zones.push_back(zone);
  }
  return zones;
}

/// Turns the names of one route into SimGrid's objects. All throws InputError.
class RouteNames {
 public:
  RouteNames(const std::string& path, const ZoneRoute& route) : path_(path), route_(route) {}

  NetPoint& member(const std::string& name, const std::string& zone) const {
    NetPoint& member = point(name);
    if (!member.is_netzone() || member.get_englobing_zone() == nullptr ||
        member.get_englobing_zone()->get_name() != zone) {
      fail(fmt::format("a route of {} joins the zones directly in it, and {} is none",
                       in_quotes(zone), in_quotes(name)));
    }
    return member;
  }

  Links links() const {
    Links links;
    for (const std::string& name : route_.links) {
      if (links.emplace_back(engine::find_link(name)) == nullptr) {
        fail(engine::unknown_link(name));
      }
    }
    if (links.empty()) {
      fail("a route needs a <link_ctn>");
    }
    return links;
  }

  ZoneTable::Hop hop() const {
    ZoneTable::Hop hop{&gateway(route_.source_gateway, route_.source),
                       &gateway(route_.destination_gateway, route_.destination),
                       {}};
    for (const s4u::Link* link : links()) {
      hop.links.emplace_back(link->get_impl(), link->get_latency());
    }
    return hop;
  }

  [[noreturn]] void fail(std::string_view cause) const { refuse(path_, route_.line, cause); }

 private:
  NetPoint& point(const std::string& name) const {
    NetPoint* point = s4u::Engine::get_instance()->netpoint_by_name_or_null(name);
    if (point == nullptr) {
      fail(engine::unknown_route_end(name));
    }
    return *point;
  }

  NetPoint& gateway(const std::string& name, const std::string& zone) const {
    NetPoint& gateway = point(name);
    if (gateway.is_netzone() ||
        std::ranges::count(zones_around(gateway), zone, &NetZoneImpl::get_name) == 0) {
      fail(fmt::format("the gateway {} is not a host or router of {}", in_quotes(name),
                       in_quotes(zone)));
    }
    return gateway;
  }

  const std::string& path_;
  const ZoneRoute& route_;
};

}  // namespace

ZoneRouter& ZoneRouter::instance() {
  static ZoneRouter router;
  return router;
}

void ZoneRouter::adopt(const std::string& path, const ManyZones& many) {
  for (const auto& [name, link] : engine::links_by_name()) {
    links_.emplace(link->get_impl(), link);
  }
  for (const auto& [id, zone] : many.zones) {
    std::optional<ZoneTable> table;
    NetZoneImpl* around = nullptr;
    for (const ZoneRoute& route : zone.routes) {
      const RouteNames names(path, route);
      NetPoint& source = names.member(route.source, id);
      NetPoint& destination = names.member(route.destination, id);
      const ZoneTable::Hop hop = names.hop();
      if (!table) {
        around = source.get_englobing_zone();
        table.emplace(zone.routing, around->get_table_size());
      }
      if (!table->add(source.id(), destination.id(), hop)) {
        names.fail(
            fmt::format("there is a route from {} to {} already; a route also leads back, "
                        "unless it has symmetrical=\"NO\"",
                        in_quotes(route.source), in_quotes(route.destination)));
      }
      if (!zone.is_followed_by_us) {
        const Links links = names.links();
        around->add_route(&source, &destination, hop.source_gateway, hop.destination_gateway,
                          std::vector<s4u::LinkInRoute>(links.begin(), links.end()), false);
      }
    }
    if (table && zone.is_followed_by_us) {
      tables_.emplace(around, std::move(*table)).first->second.finish();
    }
  }
}

Links ZoneRouter::route(const s4u::Host& from, const s4u::Host& to, double& latency,
                        const std::function<void()>& beware) {
  Links links;
  if (tables_.empty() || meeting_of(*from.get_netpoint(), *to.get_netpoint()).table == nullptr) {
    beware();
    from.route_to(&to, links, &latency);
    return links;
  }
  InnerLinks inner;
  inner.reserve(8);
  append(*from.get_netpoint(), *to.get_netpoint(), inner, {latency, beware});
  links.reserve(inner.size());
  for (const auto* link : inner) {
    links.push_back(links_.at(link));
  }
  return links;
}

auto ZoneRouter::meeting_of(const Point& from, const Point& to) const -> Meeting {
  if (from.get_englobing_zone() == to.get_englobing_zone()) {
    return {};
  }
  const auto sources = zones_around(from);
  const auto destinations = zones_around(to);
  const auto [source, destination] =
      std::mismatch(sources.rbegin(), sources.rend(), destinations.rbegin(), destinations.rend());
  // A zone that has a table has no hosts or routers of its own.
  const auto table = tables_.find(*(source - 1));
  return table == tables_.end()
             ? Meeting()
             : Meeting{&table->second, (*source)->get_netpoint(), (*destination)->get_netpoint()};
}

void ZoneRouter::append(const Point& from, const Point& to, InnerLinks& links, const Walk& walk) {
  if (&from == &to) {
    return;
  }
  const Meeting meeting = meeting_of(from, to);
  if (meeting.table == nullptr) {
    if (given_.insert({&from, &to}).second) {
      walk.beware();
    }
    NetZoneImpl::get_global_route(&from, &to, links, &walk.latency);
    return;
  }
  const ZoneTable::Path path = meeting.table->path(meeting.source->id(), meeting.destination->id());
  if (path.empty()) {
    throw std::invalid_argument(fmt::format(
        "No route from '{}' to '{}'", meeting.source->get_name(), meeting.destination->get_name()));
  }
  const InnerLinks between = meeting.table->routing() == ZoneOfZones::Routing::kDijkstra
                                 ? backwards(path, walk)
                                 : forwards(path, walk);
  append(from, *path.front()->source_gateway, links, walk);
  links.insert(links.end(), between.begin(), between.end());
  append(*path.back()->destination_gateway, to, links, walk);
}

auto ZoneRouter::forwards(const ZoneTable::Path& path, const Walk& walk) -> InnerLinks {
  InnerLinks links;
  links.reserve(2 * path.size());
  const Point* reached = path.front()->source_gateway;
  for (const ZoneTable::Hop* hop : path) {
    append(*reached, *hop->source_gateway, links, walk);
    for (const auto& [link, latency] : hop->links) {
      links.push_back(link);
      walk.latency += latency;
    }
    reached = hop->destination_gateway;
  }
  return links;
}

// Under Dijkstra, SimGrid starts at the last hop, and turns the links of each around.
auto ZoneRouter::backwards(const ZoneTable::Path& path, const Walk& walk) -> InnerLinks {
  InnerLinks links;
  links.reserve(2 * path.size());
  const Point* reached = path.back()->destination_gateway;
  for (const ZoneTable::Hop* hop : std::views::reverse(std::span(path.data(), path.size()))) {
    append(*hop->destination_gateway, *reached, links, walk);
    for (const auto& [link, latency] : hop->links) {
      links.push_back(link);
      walk.latency += latency;
    }
    reached = hop->source_gateway;
  }
  std::ranges::reverse(links);
  return links;
}

}  // namespace echelon
