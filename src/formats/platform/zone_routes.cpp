#include "formats/platform/zone_routes.hpp"

#include <algorithm>
#include <unordered_map>

#include <boost/pending/disjoint_sets.hpp>

namespace echelon {
namespace {

// SimGrid reads as many in a few hundredths of a second.
constexpr std::size_t kFewZones = 200;

std::optional<ZoneOfZones::Routing> routing_named(std::string_view name) {
  if (name == "Full") {
    return ZoneOfZones::Routing::kFull;
  }
  if (name == "Floyd") {
    return ZoneOfZones::Routing::kFloyd;
  }
  return name.starts_with("Dijkstra") ? std::optional(ZoneOfZones::Routing::kDijkstra)
                                      : std::nullopt;
}

std::string text_of(const XmlElement& element, std::string_view attribute) {
  return std::string(element.find(attribute).value_or(""));
}

bool is_forest(const std::vector<ZoneRoute>& routes) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::set<std::pair<std::size_t, std::size_t>> edges;
  for (const ZoneRoute& route : routes) {
    const std::size_t from = numbers.emplace(route.source, numbers.size()).first->second;
    const std::size_t to = numbers.emplace(route.destination, numbers.size()).first->second;
    edges.emplace(std::min(from, to), std::max(from, to));
  }
  boost::disjoint_sets_with_storage<> trees(numbers.size());
  for (const auto& [from, to] : edges) {
    if (trees.find_set(from) == trees.find_set(to)) {
      return false;
    }
    trees.union_set(from, to);
  }
  return true;
}

}  // namespace

bool is_zone_route(std::string_view element) {
  return element == "zoneRoute" || element == "ASroute";
}

void ZoneRouteReader::open(const XmlElement& element) {
  const std::string_view name = element.name;
  if (name == "zone" || name == "AS") {
    open_zone(element);
  }
  if (!open_) {
    return;
  }
  Zone& zone = zones_[*open_];
  if (name == "cluster") {
    ++clusters_;
    zone.has_zones = true;
  } else if (name == "host" || name == "peer" || name == "router" || name == "cabinet" ||
             name == "route") {
    zone.has_hosts = true;
  } else if (name == "link" || name == "backbone") {
    zone.links.insert(text_of(element, "id"));
  } else if (name == "host_link") {
    zone.links_named.push_back(text_of(element, "up"));
    zone.links_named.push_back(text_of(element, "down"));
  } else if (name == "link_ctn") {
    add_link(element);
  } else if (is_zone_route(name)) {
    open_route(element);
  }
  is_usual_ = is_usual_ && !name.starts_with("bypass");
}

void ZoneRouteReader::open_zone(const XmlElement& element) {
  if (open_) {
    zones_[*open_].has_zones = true;
  }
  zones_.push_back({text_of(element, "id"), open_, routing_named(text_of(element, "routing"))});
  open_ = zones_.size() - 1;
}

void ZoneRouteReader::open_route(const XmlElement& element) {
  Zone& zone = zones_[*open_];
  const ZoneRoute route{text_of(element, "src"),
                        text_of(element, "dst"),
                        text_of(element, "gw_src"),
                        text_of(element, "gw_dst"),
                        {},
                        element.line};
  zone.routes.push_back(route);
  is_usual_ = is_usual_ && zone.routing && zone.has_zones && !route.source_gateway.empty() &&
              !route.destination_gateway.empty() &&
              (element.parent == "zone" || element.parent == "AS");
  if (element.find("symmetrical") != "NO") {
    way_back_ = route;
    std::swap(way_back_->source, way_back_->destination);
    std::swap(way_back_->source_gateway, way_back_->destination_gateway);
  }
}

void ZoneRouteReader::add_link(const XmlElement& element) {
  Zone& zone = zones_[*open_];
  const std::string link = text_of(element, "id");
  if (!is_zone_route(element.parent)) {
    zone.links_named.push_back(link);
    return;
  }
  const std::string_view direction = element.find("direction").value_or("NONE");
  const auto half = [&](std::string_view up) {
    return direction == "NONE" ? link : link + (direction == up ? "_UP" : "_DOWN");
  };
  zone.routes.back().links.push_back(half("UP"));
  if (way_back_) {
    way_back_->links.push_back(half("DOWN"));
  }
}

void ZoneRouteReader::close(std::string_view name) {
  if (is_zone_route(name) && way_back_) {
    std::ranges::reverse(way_back_->links);
    zones_[*open_].routes.push_back(std::move(*way_back_));
    way_back_.reset();
  } else if (name == "zone" || name == "AS") {
    Zone& zone = zones_[*open_];
    are_links_in_scope_ =
        are_links_in_scope_ &&
        std::ranges::all_of(zone.links_named, [&](const auto& link) { return is_in_scope(link); });
    is_usual_ = is_usual_ && !(zone.has_zones && zone.has_hosts);
    zone.links.clear();
    zone.links_named = {};
    open_ = zone.parent;
  }
}

bool ZoneRouteReader::is_in_scope(std::string_view link) const {
  const bool may_be_half = link.ends_with("_UP") || link.ends_with("_DOWN");
  for (std::optional<std::size_t> zone = open_; zone; zone = zones_[*zone].parent) {
    const auto& links = zones_[*zone].links;
    if (links.contains(link) || (may_be_half && links.contains(link.substr(0, link.rfind('_'))))) {
      return true;
    }
  }
  return false;
}

std::optional<ManyZones> ZoneRouteReader::finish() && {
  if (!is_usual_ || zones_.size() + clusters_ <= kFewZones) {
    return std::nullopt;
  }
  ManyZones many{{}, are_links_in_scope_};
  std::vector<bool> is_followed;
  for (Zone& zone : zones_) {
    const bool is_kept = zone.has_zones && zone.routing;
    is_followed.push_back(is_kept && (!zone.parent || is_followed[*zone.parent]) &&
                          (zone.routing == ZoneOfZones::Routing::kFull || is_forest(zone.routes)));
    if (is_kept) {
      many.zones[zone.id] = {*zone.routing, std::move(zone.routes), is_followed.back()};
    }
  }
  return many;
}

}  // namespace echelon
