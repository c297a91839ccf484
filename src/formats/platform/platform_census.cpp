#include "formats/platform/platform_census.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/platform/abridged_cluster.hpp"
#include "formats/platform/platform_schema.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "model/platform.hpp"

namespace echelon {
namespace {

constexpr std::size_t kLargeZone = 500;

// Counts are doubles here, so that no product of a file's numbers can overflow.
using TopologyLists = std::vector<std::vector<double>>;

// "LEVELS;CHILDREN,...;PARENTS,...;CABLES,...", from the hosts up.
double links_of_fat_tree(const TopologyLists& lists) {
  if (lists.size() != 4 || lists[1].size() != lists[2].size() ||
      lists[1].size() != lists[3].size()) {
    return 0;
  }
  double nodes = 1;
  for (const double children : lists[1]) {
    nodes *= children;
  }
  double links = 0;
  for (std::size_t level = 0; level < lists[1].size() && links <= limits::kTopologyLinks; ++level) {
    links += nodes * lists[2][level] * lists[3][level];
    nodes *= lists[2][level] / lists[1][level];
  }
  return links;
}

// "GROUPS,CABLES;CHASSIS,CABLES;ROUTERS,CABLES;HOSTS". Cables only widen a link.
double links_of_dragonfly(const TopologyLists& lists) {
  if (lists.size() != 4) {
    return 0;
  }
  const double groups = lists[0][0];
  const double chassis = lists[1][0];
  const double routers = lists[2][0];
  return groups * ((chassis * routers * (lists[3][0] + ((routers + chassis) / 2))) + (groups / 2));
}

double links_of_torus(const TopologyLists& lists) {
  auto links = static_cast<double>(lists[0].size());
  for (const double side : lists[0]) {
    links *= side;
  }
  return links;
}

class CensusTaker final : public XmlVisitor {
 public:
  CensusTaker(const std::string& path, Detail detail) : path_(path), detail_(detail) {}

  void open(const XmlElement& element) override {
    line_ = element.line;
    note_mentions(element);
    zone_routes_.open(element);
    const std::string_view name = element.name;
    const bool is_zone = name == "zone" || name == "AS";
    const bool is_host = name == "host" || name == "peer";
    if (is_host || name == "cluster" || name == "cabinet") {
      count_hosts(element);
    } else if (name == "prop" && element.find("id") == "slaves" &&
               (element.parent == "host" || element.parent == "cluster")) {
      const auto slaves =
          static_cast<double>(parse_count(element.find("value").value_or("")).value_or(1));
      add_slaves(last_.hosts * std::max(slaves - 1, 0.0));
    }
    if (is_zone || name == "cluster") {
      require_within(++zones_, limits::kZones, "zones and clusters");
    }
    if (!open_.empty()) {
      open_.back().members += is_zone || is_host || name == "cluster" || name == "router" ? 1 : 0;
      open_.back().members += name == "cabinet" ? last_.hosts : 0;
      open_.back().has_routes = open_.back().has_routes || element.find("src");
    }
    if (is_zone) {
      open_.push_back({std::string(element.find("id").value_or("")),
                       std::string(element.find("routing").value_or("")), element.line});
    }
  }

  void close(std::string_view name) override {
    zone_routes_.close(name);
    if (name != "zone" && name != "AS") {
      return;
    }
    if (const Zone& zone = open_.back();
        zone.members > kLargeZone && (zone.routing == "Full" || zone.routing == "Floyd")) {
      large_.push_back(zone);
    }
    open_.pop_back();
  }

  PlatformCensus finish() && {
    result_.many_zones = std::move(zone_routes_).finish();
    if (result_.many_zones) {
      for (const auto& [id, zone] : result_.many_zones->zones) {
        if (zone.is_followed_by_us) {
          result_.zones_without_routes.insert(id);
        }
      }
    }
    for (const Zone& zone : large_) {
      check_table(zone);
    }
    return std::move(result_);
  }

 private:
  struct Zone {
    std::string id;
    std::string routing;
    Line line;
    double members = 0;
    bool has_routes = false;
  };

  /// The hosts of one element.
  struct Hosts {
    double hosts = 0;
    double cores_each = 0;
    double name_bytes_each = 0;
  };

  void check_table(const Zone& zone) {
    const std::size_t most =
        zone.routing == "Full" ? limits::kFullZoneMembers : limits::kFloydZoneMembers;
    if (!zone.has_routes) {
      result_.zones_without_routes.insert(zone.id);
    } else if (zone.members > static_cast<double>(most) &&
               !result_.zones_without_routes.contains(zone.id)) {
      refuse(path_, zone.line,
             fmt::format("the limit is {} members in a zone with {} routing, and {} has {}; divide "
                         "it, or use <cluster> or Dijkstra",
                         most, zone.routing, in_quotes(zone.id), zone.members));
    }
  }

  void require_within(double count, std::size_t most, std::string_view what) const {
    if (count > static_cast<double>(most)) {
      refuse(path_, line_, fmt::format("the limit is {} {}", most, what));
    }
  }

  void note_mentions(const XmlElement& element) {
    for (const auto& [name, value] : element.attributes) {
      if (name.ends_with("src") || name.ends_with("dst") || element.name == "link_ctn" ||
          element.name == "host_link") {
        result_.mentioned.emplace(value);
      }
    }
  }

  void count_hosts(const XmlElement& element) {
    const std::string_view cores = element.find("core").value_or("1");
    last_ = {1, static_cast<double>(parse_count(cores).value_or(0)), 0};
    if (last_.cores_each == 0) {
      refuse(path_, line_,
             fmt::format("core must be a whole number above zero, not {}", in_quotes(cores)));
    }
    for (const std::string_view part : {"id", "prefix", "suffix"}) {
      last_.name_bytes_each += static_cast<double>(element.find(part).value_or("").size());
    }
    if (const auto radical = element.find("radical")) {
      const std::optional<Radical> numbers = Radical::parse(*radical);
      if (!numbers) {
        refuse(path_, line_,
               fmt::format("radical must be like 0-15 or 1,3,8-9, not {}", in_quotes(*radical)));
      }
      last_.hosts = static_cast<double>(numbers->size());
    }
    add_slaves(last_.hosts);

    const std::string_view topology = element.find("topology").value_or("FLAT");
    if (topology != "FLAT") {
      count_links(topology, element.find("topo_parameters").value_or(""));
    }
    if (element.name != "cluster" || topology != "FLAT" || detail_ == Detail::kFlows) {
      require_within(
          shown_hosts_ += last_.hosts, limits::kSimGridHosts,
          detail_ == Detail::kFlows ? "hosts under contention" : "hosts outside flat clusters");
    }
  }

  void add_slaves(double hosts) {
    require_within(hosts_ += hosts, limits::kHosts, "hosts");
    require_within(cores_ += hosts * last_.cores_each, kMaxSlots, "cores");
    require_within(name_bytes_ += hosts * last_.name_bytes_each, limits::kHostNameBytes,
                   "bytes in the names of all hosts");
  }

  void count_links(std::string_view topology, std::string_view parameters) {
    TopologyLists lists;
    for (const std::string_view list : split(parameters, ';')) {
      lists.emplace_back();
      for (const std::string_view number : split(list, ',')) {
        const std::uint64_t count = parse_count(number).value_or(0);
        if (count == 0 || number.find_first_not_of("0123456789") != std::string_view::npos) {
          refuse(path_, line_,
                 fmt::format("topo_parameters must be whole numbers above zero, between commas and "
                             "semicolons, not {}",
                             in_quotes(parameters)));
        }
        lists.back().push_back(static_cast<double>(count));
      }
    }
    if (topology == "TORUS") {
      links_ += links_of_torus(lists);
    } else {
      links_ += topology == "FAT_TREE" ? links_of_fat_tree(lists) : links_of_dragonfly(lists);
    }
    require_within(links_, limits::kTopologyLinks, "links in tori, fat trees and dragonflies");
  }

  const std::string& path_;
  Detail detail_;
  PlatformCensus result_;
  Line line_{};
  std::vector<Zone> open_;
  std::vector<Zone> large_;  ///< Those with a table of all pairs.
  ZoneRouteReader zone_routes_;
  Hosts last_;
  double zones_ = 0;
  double hosts_ = 0;
  double shown_hosts_ = 0;
  double cores_ = 0;
  double name_bytes_ = 0;
  double links_ = 0;
};

}  // namespace

PlatformCensus take_census(const XmlDocument& document, const std::string& path, Detail detail) {
  CensusTaker taker(path, detail);
  visit_platform(document, path, taker);
  return std::move(taker).finish();
}

}  // namespace echelon
