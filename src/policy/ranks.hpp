#pragma once

#include <algorithm>
#include <ranges>

#include "policy/level.hpp"

namespace echelon {

/// For each task, the longest path from its start to the end of the job.
template <class Runtime>
IdVector<TaskId, Seconds> longest_paths_to_end(const JobEstimate& job, const Route& route,
                                               const Runtime& runtime) {
  IdVector<TaskId, Seconds> ranks(job.graph.task_count());
  Seconds past_barrier;
  for (const TaskId task : std::views::reverse(job.graph.topological_order())) {
    const bool is_past_barrier = job.is_past_barrier(task);
    Seconds rest = is_past_barrier ? Seconds() : past_barrier;
    for (const Neighbour& child : job.graph.children(task)) {
      rest = std::max(rest, route.time_for(child.bytes) + ranks[child.task]);
    }
    ranks[task] = runtime(task) + rest;
    past_barrier = is_past_barrier ? std::max(past_barrier, ranks[task]) : past_barrier;
  }
  return ranks;
}

/// The same at the level's mean costs.
inline IdVector<TaskId, Seconds> upward_ranks(Level& level) {
  return longest_paths_to_end(level.job(), level.means().route,
                              [&](TaskId task) { return level.mean_runtime(task); });
}

}  // namespace echelon
