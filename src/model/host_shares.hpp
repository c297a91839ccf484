#pragma once

#include "model/resources.hpp"
#include "model/slots.hpp"

namespace echelon {

/// What one task takes of one host.
struct HostShare {
  HostId host{};
  Resources taken;
};

using HostShares = SmallVector<HostShare>;

/// Calls `visit(host, slots)` for each stretch of `ranges` that lies on one host. `hosts` has
/// host_of(SlotId) and slots_of(HostId).
template <class Hosts, class Visit>
void for_each_stretch(const SlotRanges& ranges, const Hosts& hosts, const Visit& visit) {
  for (const IdRange<SlotId> range : ranges) {
    for (std::size_t at = 0; at < range.size();) {
      const HostId host = hosts.host_of(range[at]);
      const IdRange<SlotId> own = hosts.slots_of(host);
      const std::size_t count = std::min(range.size() - at, own.size() - own.offset_of(range[at]));
      visit(host, IdRange(range[at], count));
      at += count;
    }
  }
}

/// For a task on `slots`, in which those of one host stand together.
template <class Hosts>
HostShares shares_of(const SlotRanges& slots, const Needs& needs, const Hosts& hosts) {
  HostShares shares;
  std::uint32_t width = 0;
  for_each_stretch(slots, hosts, [&](HostId host, IdRange<SlotId> stretch) {
    if (shares.empty() || shares.back().host != host) {
      shares.push_back({host, {}});
    }
    shares.back().taken.cores += static_cast<std::uint32_t>(stretch.size());
    width += static_cast<std::uint32_t>(stretch.size());
  });
  for (HostShare& share : shares) {
    share.taken = share_of(needs, width, share.taken.cores);
  }
  return shares;
}

}  // namespace echelon
