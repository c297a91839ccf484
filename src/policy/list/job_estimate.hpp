#pragma once

#include <functional>
#include <optional>
#include <span>

#include "model/files.hpp"
#include "model/replicas.hpp"
#include "model/resources.hpp"
#include "model/small_vector.hpp"
#include "model/task_graph.hpp"
#include "model/task_kind.hpp"
#include "model/ticket.hpp"

namespace echelon {

class JobDescription;

/// What schedulers are told of a job when it arrives.
struct JobEstimate {
  TaskGraph graph;
  PerTask<Flops> work;

  JobId id{};
  PerTask<std::uint32_t> widths = {};  ///< Empty if every task takes one core.
  /// If set, this task and all later ones need all earlier ones, beside their parents.
  std::optional<TaskId> barrier = {};
  Replicas replicas = {};  ///< Of the inputs of the tasks before the barrier.
  /// A task's work on one host, if a cost matrix gives it. Only agents that manage slaves use it.
  std::function<Flops(TaskId, HostId)> work_on_host = {};
  bool is_urgent = false;
  /// Null without node limits, or if no task needs more than cores.
  std::shared_ptr<const IdVector<TaskId, Needs>> task_needs = {};
  /// Null unless hosts keep files.
  std::shared_ptr<const FileTable> files = {};
  Bandwidth fetch_rate = Bandwidth::infinite();  ///< At which a host gets a file that it lacks.
  /// Over the platform's cores. Only where submasters bid, so that all levels rank as one master.
  std::vector<Seconds> mean_runtimes = {};
  std::span<const Ticket> tickets = {};                    ///< By task, under a batch system.
  std::shared_ptr<const JobDescription> description = {};  ///< Only for plugins.

  Ticket ticket(TaskId task) const { return tickets.empty() ? nullptr : tickets[index(task)]; }

  /// Null for a task that needs only cores.
  const Needs* needs(TaskId task) const {
    return task_needs && (*task_needs)[task].is_any() ? &(*task_needs)[task] : nullptr;
  }

  std::uint32_t width(TaskId task) const { return widths.size() == 0 ? 1 : widths[task]; }
  bool is_past_barrier(TaskId task) const { return barrier && task >= *barrier; }
  TaskKind kind(TaskId task) const {
    if (!barrier) {
      return TaskKind::kOrdinary;
    }
    return task < *barrier ? TaskKind::kMap : TaskKind::kReduce;
  }
};

}  // namespace echelon
