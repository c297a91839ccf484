#pragma once

#include "model/network.hpp"

namespace echelon {

/// What a network can tell beside its SiteRoutes if it has tori or fat trees, where each host is a
/// site and neighbours in number are near each other.
class RangeRoutes {
 public:
  virtual ~RangeRoutes() = default;

  virtual bool has_topologies() const = 0;
  /// At least as quick as every route from `from` to the sites `first` to `last`, which do not
  /// include it.
  virtual Route best_route_into(SiteId from, SiteId first, SiteId last) const = 0;
};

}  // namespace echelon
