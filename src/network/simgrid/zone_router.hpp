#pragma once

#include <functional>

#include <boost/container_hash/hash.hpp>
#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include "network/simgrid/zone_table.hpp"
#include "network/way.hpp"

namespace echelon {

/// Finds routes across the outer zones of a platform that has ManyZones, and asks SimGrid for the
/// parts within the others. Links come in SimGrid's order, and latencies add up in its order.
class ZoneRouter {
 public:
  /// That of this process's platform.
  static ZoneRouter& instance();

  /// Takes the routes that SimGrid has read the platform without, and gives it those that it needs.
  /// Throws InputError, and what SimGrid throws.
  void adopt(const std::string& path, const ManyZones& many);

  /// Adds to `latency`. SimGrid may crash on a route that is missing, so `beware` is called before
  /// it is asked for one that it has not given yet. Throws std::exception if there is none.
  Links route(const simgrid::s4u::Host& from, const simgrid::s4u::Host& to, double& latency,
              const std::function<void()>& beware);

 private:
  using Point = simgrid::kernel::routing::NetPoint;
  using Zone = simgrid::kernel::routing::NetZoneImpl;
  using InnerLinks = std::vector<simgrid::kernel::resource::StandardLinkImpl*>;
  using Ends = std::pair<const Point*, const Point*>;

  /// The innermost zone around two points, if it has a table, and its members that hold them.
  struct Meeting {
    const ZoneTable* table = nullptr;
    const Point* source = nullptr;
    const Point* destination = nullptr;
  };

  struct Walk {
    double& latency;
    const std::function<void()>& beware;
  };

  Meeting meeting_of(const Point& from, const Point& to) const;
  void append(const Point& from, const Point& to, InnerLinks& links, const Walk& walk);
  InnerLinks forwards(const ZoneTable::Path& path, const Walk& walk);
  InnerLinks backwards(const ZoneTable::Path& path, const Walk& walk);

  std::unordered_map<const Zone*, ZoneTable> tables_;
  // The low bits of addresses are alike, so the tables' sizes must be primes.
  tsl::robin_pg_map<const simgrid::kernel::resource::StandardLinkImpl*, simgrid::s4u::Link*> links_;
  tsl::robin_pg_set<Ends, boost::hash<Ends>> given_;
};

}  // namespace echelon
