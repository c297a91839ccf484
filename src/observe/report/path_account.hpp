#pragma once

#include <array>

#include "observe/report/schedule.hpp"

namespace echelon {

/// What the time up to the last finish went to, along the critical path.
enum class PathPart : std::uint8_t {
  kArrival,    ///< Before the path's first job came.
  kWork,       ///< Attempts whose results were needed.
  kCores,      ///< Attempts that only held the cores, memory or place in a queue of the next.
  kTransfers,  ///< Gaps for data.
  kOrders,     ///< Gaps for agents, their messages and heartbeats.
  kTrouble,    ///< Attempts that were lost, and gaps for failures, stragglers and new plans.
  kStorage,    ///< What the attempts of kWork and kCores spent reading and writing.
  kSlowHosts,  ///< What they lost to hosts that were slower than stated.
};

/// Where a critical path ran, and what it waited for.
struct PathAccount {
  PathAccount(const Schedule& schedule, std::span<const BarId> path, const Platform& platform);

  /// They add up to the time from the first arrival to the path's end.
  std::array<Seconds, index(PathPart::kSlowHosts) + 1> parts{};
  /// For how long its attempts ran in each cluster, or on each host of an only cluster. The longest
  /// comes first.
  std::vector<std::pair<std::string, Seconds>> places;
  Seconds running;
  /// Of the hosts of the attempts that make kWork and kCores, weighted by their times. Zero where
  /// run times do not follow speeds.
  Speed speed;
};

}  // namespace echelon
