#pragma once

#include <functional>

#include "control/decision.hpp"
#include "control/ledger.hpp"

namespace echelon {

/// The estimate of a task's work on one host, from a cost matrix. Only levels that see slaves use
/// it.
using WorkOnHost = std::function<Flops(TaskId, HostId)>;

/// One plan of one job, while it is made.
struct Round {
  const JobEstimate& job;
  const WorkOnHost& work_on_host;  ///< Empty without a matrix.
  Seconds now;
  const Roster& roster;
  Hierarchy& hierarchy;
  Ledger ledger;
  DecisionSink* decisions;  ///< May be null.

  bool explains(TaskId task) const {
    return decisions != nullptr && decisions->wants_reasons(job.id, task);
  }

  // Ranks are unrelated to ids, so in a large job each task would wait for memory several times.
  // These loops let the waits of many tasks overlap.
  void prefetch(std::span<const TaskId> tasks) const {
    for (const TaskId task : tasks) {
      job.work.prefetch(task);
      ledger.prefetch(task);
      __builtin_prefetch(job.graph.parents(task).data());
    }
    for (const TaskId task : tasks) {
      for (const Neighbour& parent : job.graph.parents(task)) {
        ledger.prefetch(parent.task);
      }
    }
  }
};

}  // namespace echelon
