#pragma once

#include <algorithm>

#include "model/job.hpp"
#include "model/job_table.hpp"
#include "model/platform.hpp"
#include "model/small_vector.hpp"

namespace echelon {

enum class Stage : std::uint8_t {
  kNew,       ///< It has never had cores.
  kOpen,      ///< It has lost those that it had.
  kReserved,  ///< It waits for its turn in a plan.
  kRecalled,  ///< It has lost its turn, and its host keeps its inputs in case it stays.
  kLaunched,
  kDone,
};

/// All but the last three are for tasks in a plan.
struct TaskState {
  Seconds ready;  ///< When the inputs known so far are all there.
  std::uint32_t missing = 0;
  std::uint32_t ticket = 0;  ///< That of its inputs.
  SlotId slot{};             ///< Its first core. Once it is done, where its outputs are.
  std::uint16_t attempts = 0;
  Stage stage = Stage::kNew;

  bool has_host() const { return stage == Stage::kReserved || stage == Stage::kRecalled; }
};

/// A job as it truly stands, between its arrival and its end.
struct ActiveJob {
  Job job;
  PerTask<TaskState> tasks = PerTask<TaskState>(job.workflow->graph.task_count());
  std::size_t tasks_done = 0;
  std::size_t done_before_barrier = 0;
  std::size_t live_attempts = 0;
  std::optional<Seconds> first_start = {};
  bool follows_files = false;  ///< If not, each edge is a transfer.

  const Workflow& workflow() const { return *job.workflow; }
  /// How many tasks come before the barrier, which all others wait for; zero if there is none.
  std::size_t barrier() const { return workflow().map_reduce ? workflow().map_reduce->maps : 0; }
  bool is_before_barrier(TaskId task) const { return index(task) < barrier(); }
  bool waits_at_barrier(TaskId task) const {
    return done_before_barrier < barrier() && !is_before_barrier(task);
  }
  bool are_parents_done(TaskId task) const {
    return std::ranges::all_of(workflow().graph.parents(task), [&](const Neighbour& parent) {
      return tasks[parent.task].stage == Stage::kDone;
    });
  }
  bool has_inputs(TaskId task) const {
    return is_before_barrier(task) || !workflow().graph.parents(task).empty() ||
           (follows_files && !workflow().files->inputs(task).empty());
  }
  Flops estimate(TaskId task, HostId host) const {
    return workflow().differs_by_host() ? job.estimate(task, host) : job.estimate(task);
  }
};

using ActiveJobs = JobTable<ActiveJob>;

}  // namespace echelon
