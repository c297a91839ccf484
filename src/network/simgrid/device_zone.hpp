#pragma once

#include <simgrid/kernel/routing/NetZoneImpl.hpp>

#include "network/way.hpp"

namespace echelon {

/// A zone that is no part of the platform, for the links that stand for the rates of file systems.
class DeviceZone final : public simgrid::kernel::routing::NetZoneImpl {
 public:
  /// The engine must have a platform.
  static DeviceZone& instance();

  simgrid::s4u::Link& new_link(Bandwidth bandwidth);

 private:
  DeviceZone();

  void get_local_route(const simgrid::kernel::routing::NetPoint* /*from*/,
                       const simgrid::kernel::routing::NetPoint* /*to*/,
                       simgrid::kernel::routing::Route* /*route*/, double* /*latency*/) override {}

  std::size_t links_added_ = 0;
};

}  // namespace echelon
