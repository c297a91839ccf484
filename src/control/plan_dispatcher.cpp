#include "control/plan_dispatcher.hpp"

namespace echelon {
namespace {

JobEstimate estimate_of_job(const ActiveJob& active) {
  const Workflow& workflow = active.workflow();
  JobEstimate estimate{workflow.graph, {}, active.job.id, workflow.widths};
  estimate.work.reserve(estimate.graph.task_count());
  for (const TaskId task : estimate.graph.tasks()) {
    estimate.work.add(active.job.estimate(task));
  }
  if (workflow.map_reduce) {
    estimate.barrier = to_id<TaskId>(active.maps());
  }
  return estimate;
}

}  // namespace

PlanDispatcher::PlanDispatcher(const Workshop& workshop, MakeScheduler make_scheduler,
                               std::uint64_t seed)
    : shop_(workshop),
      planner_(workshop.roster, workshop.mode, workshop.nominal_speed, std::move(make_scheduler),
               seed),
      queues_(workshop.platform.slot_count()),
      last_placed_(planner_.plans_times() ? 0 : workshop.platform.slot_count()) {}

void PlanDispatcher::admit(ActiveJob& job) {
  plans_.add(job.job.id, {job, estimate_of_job(job)});
  shop_.agenda.post(kMaster, Happening::kJob, [this, id = job.job.id] { arrived_.push_back(id); });
}

void PlanDispatcher::add_input(Plan& plan, TaskId task, Seconds arrival) {
  TaskState& state = plan.active.tasks[task];
  state.ready = std::max(state.ready, arrival);
  if (state.missing == 1 && state.ready > shop_.world.now()) {
    // One event stands for all inputs that are still on the way.
    shop_.world.announce_input(state.ready, {{plan.estimate.id, task}, state.ticket});
  } else if (--state.missing == 0) {
    became_ready(plan, task);
  }
}

void PlanDispatcher::input_arrived(Delivery delivery) {
  if (Plan* plan = plans_.find(delivery.receiver.job)) {
    const TaskState& state = plan->active.tasks[delivery.receiver.task];
    if (state.stage == Stage::kAssigned && state.ticket == delivery.ticket) {
      add_input(*plan, delivery.receiver.task, shop_.world.now());
    }
  }
}

void PlanDispatcher::became_ready(Plan& plan, TaskId task) {
  if (plan.order && plan.order->has_turn(task)) {
    enqueue(plan, task);
  }
  plan.for_each_slot(task, [&](SlotId slot) { slots_to_check_.push_back(slot); });
}

// The arrival stands in for the missing times, so that the older job goes first.
void PlanDispatcher::enqueue(const Plan& plan, TaskId task) {
  prefetch(TaskRef{plan.estimate.id, task});
  const Seconds arrival = plan.active.job.arrival;
  plan.for_each_slot(
      task, [&](SlotId slot) { queues_.push(plan.estimate.id, {task, slot, arrival, arrival}); });
}

bool PlanDispatcher::is_next_ready(SlotId slot) const {
  const std::optional<TaskRef> next = queues_.next(slot);
  return next && plans_[next->job].is_ready(next->task);
}

void PlanDispatcher::settle() {
  while (!slots_to_check_.empty()) {
    slots_in_check_.swap(slots_to_check_);
    for (const SlotId slot : slots_in_check_) {
      if (!is_next_ready(slot)) {
        continue;
      }
      if (!queues_.is_busy(slot)) {
        try_to_start(*queues_.next(slot));
      } else if (const auto backup = backups_.find(slot); backup != backups_.end()) {
        // Waiting tasks go before backups, but not before a task's last attempt.
        if (const Execution& execution = shop_.attempts[backup->second];
            execution.is_live() && execution.is_second) {
          shop_.attempts.kill(backup->second);
        }
      }
    }
    slots_in_check_.clear();
  }
}

// Tasks run in an order unrelated to their ids, so in a large job each step would wait for memory.
void PlanDispatcher::prefetch(std::optional<TaskRef> following) const {
  if (following) {
    const Plan& plan = plans_[following->job];
    plan.active.tasks.prefetch(following->task);
    if (plan.order) {
      plan.order->prefetch(following->task);
    }
    plan.estimate.work.prefetch(following->task);
    plan.estimate.graph.prefetch_children(following->task);
    plan.active.workflow().runtimes.prefetch(following->task);
  }
}

void PlanDispatcher::try_to_start(TaskRef task) {
  Plan& plan = plans_[task.job];
  bool may_start = true;
  launch_slots_.clear();
  plan.for_each_slot(task.task, [&](SlotId slot) {
    append(launch_slots_, slot);
    may_start = may_start && !queues_.is_busy(slot) && queues_.next(slot) == task &&
                shop_.roster.is_up(shop_.platform.host_of_slot[slot]);
  });
  if (!may_start) {
    return;
  }
  __builtin_prefetch(plan.estimate.graph.children(task.task).data());
  plan.for_each_slot(task.task, [&](SlotId slot) {
    queues_.occupy(slot);
    prefetch(queues_.next(slot));
  });
  shop_.attempts.launch({task, launch_slots_, {}, plan.active.tasks[task.task].ready});
  if (plan.order) {
    plan.order->pass_turn(task.task, [&](TaskId follower) {
      if (plan.is_ready(follower)) {
        became_ready(plan, follower);
      }
    });
  }
}

void PlanDispatcher::release(const Execution& execution) {
  const Plan* plan = plans_.find(execution.task.job);
  const bool is_booked = !execution.record.is_backup && plan != nullptr;
  for_each_slot(execution.record.slots, [&](SlotId slot) {
    queues_.release(slot);
    slots_to_check_.push_back(slot);
    if (const auto held = held_.empty() ? decltype(held_)::node_type() : held_.extract(slot)) {
      unbook(slot, held.mapped());
    } else if (is_booked) {
      unbook(slot, plan->work_on(execution.task.task, execution.record.host));
    }
    if (execution.record.is_backup) {
      backups_.erase(slot);
    }
  });
}

// The end of a task is no scheduling event here: the plan says what comes next.
void PlanDispatcher::unbook(SlotId slot, Flops work) {
  const NodeId level = shop_.level_of(shop_.platform.host_of_slot[slot]);
  shop_.agenda.at(shop_.agenda.service().publish(level, Happening::kJob, shop_.world.now()),
                  [this, slot, work, plan = plans_made_] {
                    if (plan == plans_made_) {
                      planner_.slot_done(slot, work);
                    }
                  });
}

void PlanDispatcher::task_done(ActiveJob& job, TaskId task) {
  planner_.count_completion();
  if (job.tasks_done == job.tasks.size()) {
    plans_.erase(job.job.id);
    return;
  }
  Plan& plan = plans_[job.job.id];
  const HostId from = shop_.platform.host_of_slot[job.tasks[task].slot];
  for (const Neighbour& child : plan.estimate.graph.children(task)) {
    if (const TaskState& state = job.tasks[child.task]; state.stage == Stage::kAssigned) {
      const HostId to = shop_.platform.host_of_slot[state.slot];
      if (const auto arrival =
              shop_.world.send(from, to, child.bytes, {{job.job.id, child.task}, state.ticket})) {
        add_input(plan, child.task, *arrival);
      }
    }
  }
  if (index(task) < job.maps() && job.maps_done == job.maps()) {
    for (const TaskId reduce : IdRange(to_id<TaskId>(job.maps()), job.tasks.size() - job.maps())) {
      if (job.tasks[reduce].stage == Stage::kAssigned) {
        add_input(plan, reduce, shop_.world.now());
      }
    }
  }
}

std::vector<SlotId> PlanDispatcher::spare_slots(NodeId level, TaskKind /*kind*/) {
  std::vector<SlotId> spare;
  for (const SlotId slot : shop_.platform.nodes[level].slots) {
    if (!queues_.is_busy(slot) && !is_next_ready(slot) &&
        shop_.roster.is_up(shop_.platform.host_of_slot[slot])) {
      spare.push_back(slot);
    }
  }
  return spare;
}

bool PlanDispatcher::back_up(AttemptId attempt, SlotId slot) {
  if (queues_.is_busy(slot)) {
    return false;
  }
  queues_.borrow(slot);
  const Seconds order_arrives = shop_.agenda.service().dispatch(
      shop_.level_of(shop_.platform.host_of_slot[slot]), shop_.world.now());
  backups_[slot] = shop_.attempts.launch(
      {shop_.attempts[attempt].task, {{slot, 1}}, {}, std::nullopt, order_arrives, attempt});
  return true;
}

DispatchFigures PlanDispatcher::figures() const {
  return {planner_.master_burden(), planner_.planned_finish(), planner_.refusals(), tasks_moved_};
}

}  // namespace echelon
