#pragma once

#include <set>

#include "control/agent/job_planner.hpp"
#include "control/agent/routing.hpp"

namespace echelon {

/// Keeps the master's jobs: it has them planned, routes tasks to queues once their parents are
/// done, and decides what follows a loss.
class JobManager {
 public:
  /// `planner` is null under a queue policy, and `routing` where cores are reserved.
  JobManager(const AgentContext& context, Planner* planner, Routing* routing);

  void admit(std::shared_ptr<const JobEstimate> estimate);
  void task_done(TaskRef task, Address outputs);
  void recover(const TasksLost& lost);
  void summary_changed();

  void decide();
  /// An answer has reached the planner.
  void resume() { planning_->resume(); }

  std::size_t bytes() const { return bytes_; }

 private:
  void release(OpenJob& job, std::span<const TaskId> order);
  WaitingTask open(OpenJob& job, TaskId task);
  void submit(SmallVector<WaitingTask>&& tasks);
  /// After so many tasks before its barrier, the others join the queues.
  std::size_t head_start(const JobEstimate& job) const;
  void reopen(std::span<const TaskRef> tasks);
  /// The task is in no queue and on no core.
  void run_again(OpenJob& job, TaskId task);
  void give_up(TaskRef task);
  void close(JobId job);

  const AgentContext& context_;
  Routing* routing_;
  OpenJobs jobs_;
  std::optional<JobPlanner> planning_;
  std::map<TaskRef, std::size_t> failures_;
  /// Word that these are to run again has overtaken the word that they were done.
  std::set<TaskRef> reopened_early_;
  double slow_start_ = 1;
  std::uint32_t opened_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace echelon
