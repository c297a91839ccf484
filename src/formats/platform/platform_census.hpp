#pragma once

#include <set>
#include <string>

#include "formats/platform/zone_routes.hpp"
#include "io/xml.hpp"

namespace echelon {

/// What is wanted of SimGrid. For routes alone it need not be shown every host.
enum class Detail : std::uint8_t { kRoutes, kFlows };

/// What a first look at a platform file finds.
struct PlatformCensus {
  /// The names of hosts, routers, zones and links that routes use.
  std::set<std::string, std::less<>> mentioned;
  /// Zones of which SimGrid is to know no route, and for which it would still fill a table of all
  /// pairs.
  std::set<std::string, std::less<>> zones_without_routes;
  std::optional<ManyZones> many_zones;
};

/// Counts what the file would make, and makes none of it. Throws InputError beyond a limit.
PlatformCensus take_census(const XmlDocument& document, const std::string& path, Detail detail);

}  // namespace echelon
