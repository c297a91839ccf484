#include "study/inspect/site_facts.hpp"

#include <tuple>

namespace echelon {
namespace {

void add_node(NodeTotals& totals, const Resources& capacity) {
  ++totals.nodes;
  totals.cores += capacity.cores;
  totals.memory += capacity.memory;
  totals.gpus += capacity.gpus;
}

}  // namespace

SiteFacts facts_of(const SlurmSite& site) {
  using Names = std::vector<std::string>;
  SiteFacts facts;
  IdVector<HostId, Names> partitions_of(site.nodes.size());
  for (const slurm::PartitionId id : site.partitions.ids()) {
    const slurm::Partition& partition = site.partitions[id];
    NodeTotals totals;
    partition.nodes.for_each([&](HostId host) {
      add_node(totals, site.nodes[host].capacity);
      partitions_of[host].push_back(partition.name);
    });
    facts.partitions.push_back(
        {partition.name, totals, partition.max_time, id == site.default_partition});
  }
  std::map<std::tuple<std::uint32_t, double, std::uint32_t, Names, Names, Names>, std::size_t>
      places;
  for (const HostId host : site.nodes.ids()) {
    const slurm::Node& node = site.nodes[host];
    const Resources& has = node.capacity;
    const auto [place, is_new] =
        places.try_emplace({has.cores, has.memory.value(), has.gpus, node.features, node.gpu_types,
                            partitions_of[host]},
                           places.size());
    if (is_new) {
      facts.kinds.push_back({node.name, {}, node.features, partitions_of[host]});
    }
    add_node(facts.kinds[place->second].totals, has);
  }
  return facts;
}

}  // namespace echelon
