#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace echelon {

/// What a scheduler is shown of each submaster below it.
enum class SummaryKind : std::uint8_t {
  kNoSubmasters,  ///< The master manages every slave itself.
  kSpeedAndCount,
  kWindows,  ///< Also when its cores are free. For a queue, when its tasks start.
  kSpeed,
  kNothing,
};

/// What an agent gives a submaster at a time.
enum class Handout : std::uint8_t { kTasks, kGroups };

/// How the agent that manages slaves chooses a core in a plan.
enum class PlacementRule : std::uint8_t { kLeastLoad, kEarliestFinish };

/// Whether a core keeps to the plan, or takes whatever is ready.
enum class ExecutionOrder : std::uint8_t { kPlanned, kGreedy };

/// How the agents are organised. The choices are independent, and a mode is a name for one set.
struct Mode {
  std::string_view name;
  std::string_view help;
  SummaryKind summary;
  PlacementRule placement;
  ExecutionOrder execution = ExecutionOrder::kPlanned;
  Handout handout = Handout::kTasks;

  bool has_submasters() const { return summary != SummaryKind::kNoSubmasters; }
  bool delegates() const { return handout == Handout::kGroups; }
  bool has_windows() const { return summary == SummaryKind::kWindows; }
  /// Whether summaries say how many cores there are.
  bool has_counts() const {
    return summary != SummaryKind::kSpeed && summary != SummaryKind::kNothing;
  }
  /// Whether a plan says when a task starts, and not only where.
  bool plans_times() const { return placement == PlacementRule::kEarliestFinish || has_windows(); }
};

constexpr auto kModes = std::to_array<Mode>({
    {"flat", "the master knows every slave", SummaryKind::kNoSubmasters,
     PlacementRule::kEarliestFinish},
    {"hierarchical",
     "the master knows each cluster's total speed and number of cores; submasters balance the load",
     SummaryKind::kSpeedAndCount, PlacementRule::kLeastLoad},
    {"hierarchical-eft",
     "the master knows when a few cores of each cluster are free; submasters pick the earliest "
     "finish",
     SummaryKind::kWindows, PlacementRule::kEarliestFinish},
    {"sum-only", "the master treats each cluster as one processor with the cluster's total speed",
     SummaryKind::kSpeed, PlacementRule::kLeastLoad},
    {"no-slave-info",
     "the master knows nothing of slaves, and treats each submaster as one processor",
     SummaryKind::kNothing, PlacementRule::kLeastLoad},
    {"delegated",
     "the master hands out groups of tasks by the clusters' speeds; submasters schedule them",
     SummaryKind::kSpeedAndCount, PlacementRule::kEarliestFinish, ExecutionOrder::kPlanned,
     Handout::kGroups},
});

}  // namespace echelon
