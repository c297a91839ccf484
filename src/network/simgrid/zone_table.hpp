#pragma once

#include <unordered_map>
#include <vector>

#include <simgrid/forward.h>

#include "formats/platform/zone_routes.hpp"
#include "model/small_vector.hpp"

namespace echelon {

/// The routes among the members of one zone, which go by their numbers. It needs memory only for
/// the routes that the file states, and no search.
class ZoneTable {
 public:
  struct Hop {
    simgrid::kernel::routing::NetPoint* source_gateway = nullptr;
    simgrid::kernel::routing::NetPoint* destination_gateway = nullptr;
    /// Each with its latency.
    SmallVector<std::pair<simgrid::kernel::resource::StandardLinkImpl*, double>> links;
  };
  using Path = SmallVector<const Hop*, 4>;

  ZoneTable(ZoneOfZones::Routing routing, std::size_t members)
      : routing_(routing), members_(members) {}

  ZoneOfZones::Routing routing() const { return routing_; }
  /// Returns false if there is one already.
  bool add(std::size_t from, std::size_t to, const Hop& hop);
  /// Comes after the last add(). Unless the routing is Full, the hops must form no ring.
  void finish();
  /// Empty if there is none.
  Path path(std::size_t from, std::size_t to) const;

 private:
  /// Its place in a tree of hops.
  struct Member {
    std::size_t parent = 0;
    std::size_t depth = 0;
    const Hop* up = nullptr;
    const Hop* down = nullptr;
  };

  std::size_t key(std::size_t from, std::size_t to) const { return (from * members_.size()) + to; }
  const Hop* find(std::size_t from, std::size_t to) const;

  ZoneOfZones::Routing routing_;
  std::vector<Member> members_;
  std::unordered_map<std::size_t, Hop> hops_;
};

}  // namespace echelon
