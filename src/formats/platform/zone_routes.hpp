#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/xml.hpp"

namespace echelon {

/// One direction of a <zoneRoute>.
struct ZoneRoute {
  std::string source;
  std::string destination;
  std::string source_gateway;
  std::string destination_gateway;
  std::vector<std::string> links;  ///< The half of a split-duplex link goes by its own name.
  Line line{};
};

/// A zone whose members are zones.
struct ZoneOfZones {
  enum class Routing : std::uint8_t { kFull, kFloyd, kDijkstra };

  Routing routing{};
  std::vector<ZoneRoute> routes;
  /// In this zone and in all around it, there is no choice between paths, so SimGrid need not know
  /// the routes.
  bool is_followed_by_us = false;
};

/// A platform of so many zones that SimGrid must be kept from scanning them. SimGrid reads it
/// without its <zoneRoute>s.
struct ManyZones {
  std::map<std::string, ZoneOfZones, std::less<>> zones;
  /// Whether all the other elements name only links of the zones around them.
  bool are_links_in_scope = true;
};

class ZoneRouteReader final : public XmlVisitor {
 public:
  void open(const XmlElement& element) override;
  void close(std::string_view name) override;

  /// Nothing if the zones are few, or if a bypass or an unusual zone leaves all to SimGrid.
  std::optional<ManyZones> finish() &&;

 private:
  struct Zone {
    std::string id;
    std::optional<std::size_t> parent;
    std::optional<ZoneOfZones::Routing> routing;
    bool has_zones = false;
    bool has_hosts = false;
    std::vector<ZoneRoute> routes = {};
    std::set<std::string, std::less<>> links = {};
    std::vector<std::string> links_named = {};
  };

  void open_zone(const XmlElement& element);
  void open_route(const XmlElement& element);
  void add_link(const XmlElement& element);
  bool is_in_scope(std::string_view link) const;

  std::vector<Zone> zones_;  ///< Each after its parent.
  std::optional<std::size_t> open_;
  std::size_t clusters_ = 0;
  std::optional<ZoneRoute> way_back_;  ///< Of the open route, with its links not yet reversed.
  bool is_usual_ = true;
  bool are_links_in_scope_ = true;
};

bool is_zone_route(std::string_view element);

}  // namespace echelon
