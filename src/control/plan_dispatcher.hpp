#pragma once

#include <unordered_map>

#include "control/dispatcher.hpp"
#include "control/job_order.hpp"
#include "control/slot_queues.hpp"

namespace echelon {

/// Plans each job when it arrives, sends each output ahead to where it will be needed, and starts
/// tasks in their turn. When the roster changes or a task is lost, it plans all that has not
/// started anew.
class PlanDispatcher final : public Dispatcher {
 public:
  PlanDispatcher(const Workshop& workshop, MakeScheduler make_scheduler, std::uint64_t seed);

  void admit(ActiveJob& job) override;
  void release(const Execution& execution) override;
  void task_done(ActiveJob& job, TaskId task) override;
  void retry(ActiveJob& job, TaskId task) override;
  void abandon(JobId job) override;
  void input_arrived(Delivery delivery) override;
  void roster_changed(NodeId cluster) override;
  void decide(NodeId level) override;
  void settle() override;
  std::vector<SlotId> spare_slots(NodeId level, TaskKind kind) override;
  bool back_up(AttemptId attempt, SlotId slot) override;
  DispatchFigures figures() const override;

 private:
  struct Plan {
    ActiveJob& active;
    JobEstimate estimate;
    /// Only for a plan without times. Its tasks join the queues when they can start; those of a
    /// plan with times all join at once.
    std::optional<JobOrder> order = {};
    std::unordered_map<TaskId, SlotRanges> crews = {};  ///< Of wide tasks.
    bool is_made = false;

    bool is_ready(TaskId task) const { return active.tasks[task].missing == 0; }
    Flops work_on(TaskId task, HostId host) const {
      return active.workflow().costs ? active.job.estimate(task, host) : estimate.work[task];
    }
    template <class Visit>
    void for_each_slot(TaskId task, const Visit& visit) const {
      if (estimate.width(task) == 1) {
        visit(active.tasks[task].slot);
        return;
      }
      echelon::for_each_slot(crews.at(task), visit);
    }
  };

  /// What a new plan leaves where it is.
  struct Kept {
    std::vector<Settled> settled;
    std::vector<Placement> placements;
  };

  // In plan_making.cpp.
  void ask_for_new_plan();
  void plan_anew();
  std::vector<Placement> make_plan(const Plan& plan, std::span<const Settled> settled);
  Seconds hold(const SlotRanges& slots, Flops work);
  bool waits_only_for_data(const Plan& plan, TaskId task) const;
  void adopt(Plan& plan, const std::vector<Placement>& placements);
  bool stays(const Plan& plan, TaskId task, SlotId slot) const;
  /// When each task's order reaches its host; empty if they all do at once.
  IdVector<TaskId, Seconds> send_orders(const Plan& plan, const std::vector<Placement>& placements);
  void assign(Plan& plan, TaskId task, SlotId slot, Seconds order_arrives);

  void add_input(Plan& plan, TaskId task, Seconds arrival);
  void became_ready(Plan& plan, TaskId task);
  void enqueue(const Plan& plan, TaskId task);
  bool is_next_ready(SlotId slot) const;
  void try_to_start(TaskRef task);
  void prefetch(std::optional<TaskRef> following) const;
  void unbook(SlotId slot, Flops work);

  Workshop shop_;
  Planner planner_;
  JobTable<Plan> plans_;
  SlotQueues queues_;
  JobOrder::LastPlaced last_placed_;
  std::vector<SlotId> slots_to_check_;
  std::vector<SlotId> slots_in_check_;
  SlotRanges launch_slots_;
  std::unordered_map<SlotId, AttemptId> backups_;
  /// What plan_anew() committed for the first task on a slot, in place of its estimate.
  std::unordered_map<SlotId, Flops> held_;
  std::vector<JobId> arrived_;
  bool needs_new_plan_ = false;
  bool is_planner_stale_ = false;
  std::uint64_t plans_made_ = 0;
  std::uint64_t tasks_moved_ = 0;
};

}  // namespace echelon
