#pragma once

#include "cluster/executor.hpp"
#include "cluster/job_order.hpp"
#include "cluster/slot_queues.hpp"

namespace echelon {

/// The tasks that plans have sent to their cores ahead of time. The slaves send each output on to
/// where it will be needed, and start a task when it has its inputs and its turn.
class Reservations {
 public:
  /// What a reservation needs to know of its host, and may do to it.
  class Hosts {
   public:
    virtual ~Hosts() = default;
    /// Whether its agent has told the slaves to count on it no more.
    virtual bool is_written_off(SlotId slot) const = 0;
    virtual void kill(AttemptId attempt) = 0;
  };

  /// Only hosts that may change can lead to a recall.
  Reservations(const Platform& platform, bool has_times, bool may_be_recalled, EventQueue& events,
               Stager& stager, Executor& executor, Hosts& hosts);

  void admit(ActiveJob& job);
  void forget(JobId job) { plans_.erase(job); }

  /// The reservation takes effect with the rest of its plan, or else at the end of the instant.
  void take(NodeId agent, const Reserve& order);
  void close(const PlanClosed& order);
  /// Takes the turns of all tasks below `agent` away. Returns those that stay.
  std::vector<Holding> recall(NodeId agent);

  /// Starts to load what these events will touch.
  void prefetch(std::span<const DueEvent> events) const;
  void input_arrived(Delivery delivery);
  void pass_outputs_on(const ActiveJob& job, TaskId task);
  void cores_freed(const SlotRanges& slots);
  /// These were done, and are to run again. Their children wait for them anew.
  void await_again(std::span<const TaskRef> parents);
  /// The instant has no more events and no more orders, so tasks may start.
  void start_tasks();

  /// Whether the core is free and its next task is not ready.
  bool is_idle(SlotId slot) const;
  std::uint64_t tasks_moved() const { return tasks_moved_; }

 private:
  /// One core of a reservation.
  struct Pending {
    TaskId task{};
    SlotId slot{};
    Seconds start;
    Seconds finish;
    Seconds valid_from;
  };

  using Places = std::vector<Pending, TableAllocator<Pending>>;

  struct Plan {
    ActiveJob& active;
    /// Only for a plan without times. Its tasks join the cores' queues when they can start; those
    /// of a plan with times all join at once.
    std::optional<JobOrder> order = {};
    std::unordered_map<TaskId, SlotRanges> wide = {};
    Places kept = {};
    Places pending = {};

    JobId id() const { return active.job.id; }
    bool is_ready(TaskId task) const { return active.tasks[task].missing == 0; }
    template <class Visit>
    void for_each_slot(TaskId task, const Visit& visit) const {
      if (active.workflow().width(task) == 1) {
        visit(active.tasks[task].slot);
      } else {
        echelon::for_each_slot(wide.at(task), visit);
      }
    }
  };

  // In reservation_changes.cpp.
  void adopt(Plan& plan, std::span<const TaskId> unplaced);
  void adopt_pending();
  void line_up(Plan& plan, const Pending& place, bool is_first_core);
  void assign(Plan& plan, TaskId task, SlotId slot, Seconds valid_from);
  void await_inputs(Plan& plan, TaskId task, Seconds valid_from);
  void note_for_recall(std::vector<TaskRef>& tasks, TaskRef task) const;
  bool waits_only_for_data(const Plan& plan, TaskId task) const;

  void add_input(Plan& plan, TaskId task, Seconds arrival);
  void became_ready(Plan& plan, TaskId task);
  bool is_next_ready(SlotId slot) const;
  void try_to_start(TaskRef task);
  bool has_room(TaskRef task, const SlotRanges& slots);
  void room_changed(const SlotRanges& slots);

  // In reservation_prefetch.cpp.
  void prefetch_task(TaskRef task) const;
  void prefetch_next(SlotId slot) const;
  void prefetch_follower(TaskRef task) const;
  void prefetch_place(const Plan& plan, const Pending& place) const;
  void prefetch_host(HostId host) const;
  void prefetch_slot(SlotId slot) const;

  const Platform& platform_;
  bool has_times_;
  EventQueue& events_;
  Stager& stager_;
  Executor& executor_;
  Hosts& hosts_;
  JobTable<Plan> plans_;
  std::vector<JobId> with_pending_;
  SlotQueues queues_;
  /// Without times: the task placed last on each core, of whichever job, until it starts.
  IdVector<SlotId, std::optional<TaskRef>> last_placed_;
  /// By agent, the tasks that it has reserved cores for; some have started since.
  IdVector<NodeId, std::vector<TaskRef>> to_recall_;
  std::vector<SlotId> slots_to_check_;
  std::vector<SlotId> slots_in_check_;
  /// The task that was tried last in this instant, and a core that it could not take.
  std::optional<std::pair<TaskRef, SlotId>> held_up_;
  /// By host, the cores whose next task waits for its memory or GPUs.
  std::unordered_map<HostId, std::vector<SlotId>> short_of_room_;
  std::uint64_t tasks_moved_ = 0;
};

}  // namespace echelon
