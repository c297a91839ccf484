#include "model/platform.hpp"

#include <algorithm>

namespace echelon {

const HostGroup* Platform::group_named(std::string_view name) const {
  const auto found = std::ranges::find(groups, name, &HostGroup::name);
  return found == groups.end() ? nullptr : &*found;
}

std::size_t Platform::cluster_count() const {
  return static_cast<std::size_t>(std::count_if(
      nodes.begin(), nodes.end(), [](const Node& node) { return node.is_cluster(); }));
}

std::size_t Platform::widest_cluster() const {
  std::size_t widest = 0;
  for (const Node& node : nodes) {
    widest = std::max(widest, node.is_cluster() ? node.slots.size() : 0);
  }
  return widest;
}

std::size_t Platform::depth() const {
  std::size_t deepest = 0;
  for (const Node& node : nodes) {
    deepest = std::max(deepest, node.depth);
  }
  return deepest;
}

Speed Platform::total_speed(NodeId node) const {
  Speed sum;
  for (const HostId id : nodes[node].hosts) {
    sum += hosts[id].speed * static_cast<double>(hosts[id].slots.size());
  }
  return sum;
}

Resources Platform::capacity(HostId host) const {
  const Equipment own = equipment.size() == 0 ? Equipment() : equipment[host];
  return {static_cast<std::uint32_t>(hosts[host].slots.size()), own.gpus, own.memory};
}

HostKinds Platform::host_kinds(NodeId node) const {
  HostKinds kinds;
  if (nodes[node].is_cluster()) {
    std::vector<Resources> capacities;
    for (const HostId host : nodes[node].hosts) {
      capacities.push_back(capacity(host));
    }
    kinds.add_cluster(capacities);
  }
  for (const NodeId child : nodes[node].children) {
    kinds += host_kinds(child);
  }
  return kinds;
}

HostShares Platform::shares(const SlotRanges& slots, const Needs& needs) const {
  return shares_of(slots, needs, *this);
}

}  // namespace echelon
