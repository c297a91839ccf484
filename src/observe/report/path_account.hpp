#pragma once

#include <array>

#include "observe/report/schedule.hpp"

namespace echelon {

/// What the time up to the last finish went to, along the critical path.
enum class PathPart : std::uint8_t {
  kArrival,    ///< Before the path's first job came.
  kWork,       ///< Attempts whose results were needed.
  kCores,      ///< Attempts that only held the cores, memory or place in a queue of the next.
  kTransfers,  ///< Gaps for data and messages.
  kOrders,     ///< Gaps for agents whose work takes time.
  kTrouble,    ///< Attempts that were lost, and gaps for failures, stragglers and new plans.
};

/// Where a critical path ran, and what it waited for.
struct PathAccount {
  PathAccount(const Schedule& schedule, std::span<const BarId> path, const Platform& platform);

  /// They add up to the time from the first arrival to the path's end.
  std::array<Seconds, index(PathPart::kTrouble) + 1> parts{};
  /// For how long its attempts ran in each cluster, the longest first.
  std::vector<std::pair<NodeId, Seconds>> clusters;
  Seconds running;
  /// Of the hosts of the attempts that make kWork, weighted by their times.
  Speed speed_of_work;
};

}  // namespace echelon
