#pragma once

#include "control/level_view.hpp"

namespace echelon {

/// Where a task runs, and its turn there: a slot runs its tasks in order of (start, finish), and
/// then in the order in which they were placed. The times are zero where nobody planned them. A
/// wide task has one for each core, side by side.
struct Placement {
  TaskId task{};
  SlotId slot{};
  Seconds start;
  Seconds finish;
};

/// A task that is done, or that stays where it is.
struct Settled {
  TaskId task{};
  SlotId slot{};
  Seconds finish;
};

/// Plans each job on its arrival, against what is already committed, by passing its tasks down the
/// hierarchy one by one.
class Planner {
 public:
  Planner(const Roster& roster, Mode mode, Speed nominal_speed, MakeScheduler make_scheduler,
          std::uint64_t seed = 1);

  /// Returns the tasks in the order in which they were placed. It leaves out the settled ones,
  /// those that no cluster can hold at present, and their descendants. `decisions` may be null.
  /// Throws SchedulerError.
  std::vector<Placement> plan(const JobEstimate& job, Seconds now, DecisionSink* decisions,
                              std::span<const Settled> settled = {},
                              const WorkOnHost& work_on_host = {});

  /// Drops all commitments, and takes the roster as it is now.
  void start_over();
  /// Commits a slot to work that stays there. Nothing else may have been placed since start_over().
  void hold(SlotId slot, Flops work, Seconds now);

  /// Whether placements have times.
  bool plans_times() const { return hierarchy_->plans_times(); }

  /// A slot is rid of work that was committed since start_over().
  void slot_done(SlotId slot, Flops work);
  void count_completion() { ++burden_.messages_in; }

  /// When the master expected all jobs to end, as it first planned each.
  Seconds planned_finish() const { return planned_finish_; }
  MasterBurden master_burden() const;
  /// By submasters that had too few cores.
  std::uint64_t refusals() const { return refusals_; }

 private:
  /// A level's latest offer for the task in hand.
  struct Quote {
    Request request;
    Offer offer;
    std::optional<TargetId> choice;  ///< The scheduler's own, in place of the earliest finish.
    std::vector<TargetId> asked;
  };

  LevelView& view(Round& round, NodeId level);
  /// Returns whether some cluster can hold the task.
  bool place(Round& round, TaskId task, std::vector<Placement>& placements);
  void place_in_order(Round& round, std::span<const TaskId> order,
                      std::vector<Placement>& placements);
  void place_step_by_step(Round& round, std::vector<Placement>& placements);
  /// Returns the finish, or kNever if the level cannot beat `to_beat`. It commits nothing.
  Seconds quote(Round& round, TaskId task, NodeId level, Seconds to_beat);
  /// For the level's present request.
  Offer select(NodeId level);
  Seconds ask_submasters(Round& round, TaskId task, NodeId level);
  void assign(Round& round, TaskId task, std::vector<Placement>& placements);

  const Roster& roster_;
  const Platform& platform_;
  Mode mode_;
  Speed nominal_speed_;
  std::optional<Hierarchy> hierarchy_;
  MakeScheduler make_scheduler_;
  IdVector<NodeId, LevelView> views_;
  std::vector<NodeId> joined_;  ///< The levels that the present round has reached.
  IdVector<NodeId, Quote> quotes_;
  Seconds planned_finish_;
  std::size_t jobs_planned_ = 0;
  MasterBurden burden_;  ///< Without the peak and the searches of the present hierarchy.
  std::uint64_t refusals_ = 0;
};

}  // namespace echelon
