#pragma once

#include "model/slurm_site.hpp"

namespace echelon {

struct NodeTotals {
  std::size_t nodes = 0;
  std::size_t cores = 0;
  Bytes memory;  ///< Infinite if some node states none.
  std::size_t gpus = 0;
};

struct PartitionFacts {
  std::string name;
  NodeTotals totals;
  Seconds max_time;
  bool is_default = false;
};

/// Nodes that have the same resources, features and partitions.
struct NodeKind {
  std::string name;  ///< Of the first.
  NodeTotals totals;
  std::vector<std::string> features;
  std::vector<std::string> partitions;
};

struct SiteFacts {
  std::vector<PartitionFacts> partitions;
  std::vector<NodeKind> kinds;
};

SiteFacts facts_of(const SlurmSite& site);

}  // namespace echelon
