#include "cluster/reservations.hpp"

namespace echelon {

Reservations::Reservations(const Platform& platform, bool has_times, bool may_be_recalled,
                           EventQueue& events, Stager& stager, Executor& executor, Hosts& hosts)
    : platform_(platform),
      has_times_(has_times),
      events_(events),
      stager_(stager),
      executor_(executor),
      hosts_(hosts),
      queues_(platform.slot_count()),
      last_placed_(has_times ? 0 : platform.slot_count()),
      to_recall_(may_be_recalled ? platform.nodes.size() : 0) {}

void Reservations::admit(ActiveJob& job) {
  Plan& plan = plans_.add(job.job.id, job);
  plan.pending.reserve(job.tasks.size());
  if (!has_times_) {
    plan.order.emplace(job.tasks.size());
  }
}

void Reservations::add_input(Plan& plan, TaskId task, Seconds arrival) {
  TaskState& state = plan.active.tasks[task];
  state.ready = std::max(state.ready, arrival);
  if (state.missing == 1 && state.ready > events_.now()) {
    // One event stands for all inputs that are still on the way.
    stager_.announce(state.ready, {{plan.id(), task}, state.ticket});
  } else if (--state.missing == 0 && state.stage == Stage::kReserved) {
    became_ready(plan, task);
  }
}

void Reservations::input_arrived(Delivery delivery) {
  if (Plan* plan = plans_.find(delivery.receiver.job)) {
    const TaskState& state = plan->active.tasks[delivery.receiver.task];
    if (state.has_host() && state.ticket == delivery.ticket) {
      add_input(*plan, delivery.receiver.task, events_.now());
    }
  }
}

void Reservations::pass_outputs_on(const ActiveJob& job, TaskId task) {
  Plan& plan = plans_[job.job.id];

  for (const Neighbour& child : job.workflow().graph.children(task)) {
    if (const TaskState& state = job.tasks[child.task]; state.has_host()) {
      if (const auto arrival =
              stager_.send(job, {task, child.bytes}, platform_.host_of_slot[state.slot],
                           {{job.job.id, child.task}, state.ticket})) {
        add_input(plan, child.task, *arrival);
      }
    }
  }
  if (job.is_before_barrier(task) && job.done_before_barrier == job.barrier()) {
    for (const TaskId later :
         IdRange(to_id<TaskId>(job.barrier()), job.tasks.size() - job.barrier())) {
      if (job.tasks[later].has_host()) {
        add_input(plan, later, events_.now());
      }
    }
  }
}

void Reservations::became_ready(Plan& plan, TaskId task) {
  if (plan.order && plan.order->has_turn(task)) {
    // The arrival stands in for the missing times, so that the older job goes first.
    const Seconds arrival = plan.active.job.arrival;
    plan.for_each_slot(
        task, [&](SlotId slot) { queues_.push(slot, {plan.id(), task}, arrival, arrival); });
  }
  plan.for_each_slot(task, [&](SlotId slot) { slots_to_check_.push_back(slot); });
}

void Reservations::cores_freed(const SlotRanges& slots) {
  room_changed(slots);
  for_each_slot(slots, [&](SlotId slot) { slots_to_check_.push_back(slot); });
}

void Reservations::room_changed(const SlotRanges& slots) {
  if (!short_of_room_.empty()) {
    for_each_slot(slots, [&](SlotId slot) {
      if (const auto waiting = short_of_room_.extract(platform_.host_of_slot[slot])) {
        std::ranges::copy(waiting.mapped(), std::back_inserter(slots_to_check_));
      }
    });
  }
}

// A task leaves room for those that are planned to start before it on its hosts. Otherwise it could
// start ahead of its time, and hold them up.
bool Reservations::has_room(TaskRef task, const SlotRanges& slots) {
  const Seconds start = queues_.next_start(first_of(slots));
  for (auto [host, needed] : executor_.shares_for(task, slots)) {
    for (const SlotId slot : has_times_ ? platform_.hosts[host].slots : IdRange<SlotId>()) {
      const TaskRef* other = queues_.next(slot);
      const Plan* plan =
          other != nullptr && queues_.next_start(slot) < start ? plans_.find(other->job) : nullptr;
      if (plan == nullptr) {
        continue;
      }
      const Workflow& workflow = plan->active.workflow();
      const Needs needs = workflow.needs(other->task);
      // Each of its cores counts a part, except that threads count once.
      if (!needs.is_on_one_host) {
        needed += share_of(needs, workflow.width(other->task), 1);
      } else if (plan->active.tasks[other->task].slot == slot) {
        needed += share_of(needs, 1, 1);
      }
    }
    needed.cores = 0;
    if (!executor_.allocator().room(host).covers(needed)) {
      if (std::vector<SlotId>& waiting = short_of_room_[host];
          std::ranges::count(waiting, first_of(slots)) == 0) {
        waiting.push_back(first_of(slots));
      }
      return false;
    }
  }
  return true;
}

// A job that was given up leaves its turns behind, until the recall that follows reaches them.
bool Reservations::is_next_ready(SlotId slot) const {
  const TaskRef* next = queues_.next(slot);
  const Plan* plan = next != nullptr ? plans_.find(next->job) : nullptr;
  return plan != nullptr && plan->is_ready(next->task);
}

bool Reservations::is_idle(SlotId slot) const {
  return executor_.allocator().is_free(slot) && !is_next_ready(slot) &&
         !hosts_.is_written_off(slot);
}

void Reservations::start_tasks() {
  adopt_pending();
  held_up_.reset();
  while (!slots_to_check_.empty()) {
    slots_in_check_.swap(slots_to_check_);
    for (const SlotId slot : slots_in_check_) {
      if (!is_next_ready(slot)) {
        continue;
      }
      // Waiting tasks go before backups, but not before a task's last attempt.
      if (const std::optional<AttemptId> holder = executor_.allocator().holder(slot); !holder) {
        try_to_start(*queues_.next(slot));
      } else if (executor_[*holder].is_second && executor_[*holder].is_live()) {
        hosts_.kill(*holder);
      }
    }
    slots_in_check_.clear();
  }
}

void Reservations::try_to_start(TaskRef task) {
  Plan& plan = plans_[task.job];
  const auto can_take = [&](SlotId slot) {
    return executor_.allocator().is_free(slot) && queues_.is_next(slot, task) &&
           !hosts_.is_written_off(slot);
  };
  // Each free core of a wide task asks for it, and must not walk through all the others.
  if (held_up_ && held_up_->first == task && !can_take(held_up_->second)) {
    return;
  }
  held_up_.reset();
  SlotRanges slots;
  plan.for_each_slot(task.task, [&](SlotId slot) {
    append(slots, slot);
    if (!held_up_ && !can_take(slot)) {
      held_up_.emplace(task, slot);
    }
  });
  if (held_up_ || (executor_.allocator().has_limits() && !has_room(task, slots))) {
    return;
  }
  room_changed(slots);
  prefetch_memory(plan.active.workflow().graph.children(task.task).data());
  for_each_slot(slots, [&](SlotId slot) {
    queues_.pop(slot);
    prefetch_next(slot);
    if (plan.order && last_placed_[slot] == task) {
      last_placed_[slot].reset();
    }
  });
  executor_.launch({task, slots, {}, plan.active.tasks[task.task].ready});
  if (plan.order) {
    plan.order->pass_turn(task.task, [&](TaskId follower) {
      if (plan.is_ready(follower)) {
        became_ready(plan, follower);
      }
    });
  }
}

}  // namespace echelon
