#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/host_kinds.hpp"
#include "model/host_shares.hpp"
#include "model/names.hpp"
#include "model/units.hpp"

namespace echelon {

/// The most cores in one platform.
constexpr std::size_t kMaxSlots = 100'000'000;

/// The most GPUs in one host.
constexpr std::size_t kMostGpus = 1'000'000;

/// A slave. Masters, submasters and routers are no Hosts.
struct Host {
  Speed speed;  ///< Of one core.
  IdRange<SlotId> slots;
  NodeId cluster{};
};

/// What a slave has beside its cores.
struct Equipment {
  Bytes memory = Bytes::infinite();
  std::uint32_t gpus = 0;
};

/// The master or a submaster. One without children is a cluster, and manages slaves directly.
struct Node {
  std::string name;
  NodeId parent{};
  std::size_t depth = 0;
  std::vector<NodeId> children;
  IdRange<HostId> hosts;           ///< Every slave below.
  IdRange<SlotId> slots;           ///< Their cores.
  std::optional<Speed> own_speed;  ///< Where the platform declares a submaster host.

  bool is_cluster() const { return children.empty(); }
};

/// A zone with slaves in it. Users may name it even if the tree gives it no submaster.
struct HostGroup {
  std::string name;
  IdRange<HostId> hosts;
};

/// The tree of master, submasters and slaves. Ids follow a depth-first walk.
struct Platform {
  IdVector<NodeId, Node> nodes;
  IdVector<HostId, Host> hosts;
  Names<HostId> host_names;
  IdVector<SlotId, HostId> host_of_slot;
  std::vector<HostGroup> groups;  ///< Each comes before those inside it.

  /// Empty if the platform states no memory and no GPUs.
  IdVector<HostId, Equipment> equipment;
  /// Whether it states them in Echelon's own terms, which turns node limits on by default.
  bool asks_for_limits = false;

  HostId host_of(SlotId slot) const { return host_of_slot[slot]; }
  IdRange<SlotId> slots_of(HostId host) const { return hosts[host].slots; }
  Resources capacity(HostId host) const;
  /// Of the clusters below a node.
  HostKinds host_kinds(NodeId node = kMaster) const;
  /// What a task takes of each of its hosts.
  HostShares shares(const SlotRanges& slots, const Needs& needs) const;

  /// Null if there is none.
  const HostGroup* group_named(std::string_view name) const;
  std::size_t slot_count() const { return host_of_slot.size(); }
  std::size_t cluster_count() const;
  /// The most cores in one cluster.
  std::size_t widest_cluster() const;
  /// Levels of submasters above the deepest slave.
  std::size_t depth() const;
  Speed total_speed(NodeId node = kMaster) const;
};

}  // namespace echelon
