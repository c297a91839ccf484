// Tasks end in an order unrelated to their ids, so in a large run each step of an end would wait
// for memory. This takes one step for many ends at a time, so that their waits overlap.

#include "cluster/reservations.hpp"

namespace echelon {

void Reservations::prefetch_task(TaskRef task) const {
  if (const Plan* plan = plans_.find(task.job)) {
    plan->active.tasks.prefetch(task.task);
    plan->active.workflow().runtimes.prefetch(task.task);
    plan->active.workflow().graph.prefetch_children(task.task);
    if (plan->order) {
      plan->order->prefetch(task.task);
    }
  }
}

void Reservations::prefetch_next(SlotId slot) const {
  if (const TaskRef* next = queues_.next(slot)) {
    prefetch_task(*next);
  }
}

void Reservations::prefetch_follower(TaskRef task) const {
  const Plan* plan = plans_.find(task.job);
  if (const auto follower = plan != nullptr ? plan->order->follower(task.task) : std::nullopt) {
    plan->active.tasks.prefetch(*follower);
    plan->order->prefetch(*follower);
  }
}

void Reservations::prefetch_place(const Plan& plan, const Pending& place) const {
  if (plan.order) {
    plan.order->prefetch(place.task);
  } else {
    queues_.prefetch(place.slot);
  }
}

void Reservations::prefetch_host(HostId host) const {
  platform_.hosts.prefetch(host);
  stager_.prefetch(host);
}

void Reservations::prefetch_slot(SlotId slot) const {
  queues_.prefetch(slot);
  executor_.allocator().prefetch(slot);
  platform_.host_of_slot.prefetch(slot);
  if (!has_times_) {
    last_placed_.prefetch(slot);
  }
}

void Reservations::prefetch(std::span<const DueEvent> events) const {
  constexpr std::size_t kMostChildren = 4;
  constexpr std::size_t kManySlots = 8192;
  SmallVector<const Execution*, 32> ends;
  for (const DueEvent& event : events) {
    if (event.kind() == EventKind::kAttemptDue) {
      prefetch_whole(*ends.emplace_back(&executor_[AttemptId{event.subject.front()}]));
    }
  }
  ends.erase(std::remove_if(ends.begin(), ends.end(),
                            [](const Execution* end) { return !end->is_live(); }),
             ends.end());
  const auto graph_of = [&](const Execution* end) -> const TaskGraph& {
    return plans_[end->task.job].active.workflow().graph;
  };
  const bool are_slots_many = platform_.slot_count() > kManySlots;
  for (const Execution* end : ends) {
    plans_[end->task.job].active.tasks.prefetch(end->task.task);
    graph_of(end).prefetch_children(end->task.task);
    if (are_slots_many) {
      prefetch_slot(first_of(end->record.slots));
      prefetch_host(end->record.host);
    }
  }
  for (const Execution* end : ends) {
    prefetch_memory(graph_of(end).children(end->task.task).data());
    queues_.prefetch_next(first_of(end->record.slots));
  }
  // These may start next: the ends' children, and those that wait for the ends' cores.
  SmallVector<TaskRef, 32 * (kMostChildren + 1)> starts;
  SmallVector<const TaskState*, 32 * kMostChildren> waiting;
  for (const Execution* end : ends) {
    const std::span<const Neighbour> children = graph_of(end).children(end->task.task);
    for (const Neighbour& child : children.first(std::min(children.size(), kMostChildren))) {
      prefetch_task(starts.emplace_back(TaskRef{end->task.job, child.task}));
      if (are_slots_many) {
        waiting.push_back(&plans_[end->task.job].active.tasks[child.task]);
      }
    }
    if (const TaskRef* next = queues_.next(first_of(end->record.slots))) {
      prefetch_task(starts.emplace_back(*next));
    }
  }
  for (const TaskRef task :
       has_times_ ? std::span<TaskRef>() : std::span(starts.data(), starts.size())) {
    prefetch_follower(task);
  }
  for (const TaskState* child : waiting) {
    prefetch_slot(child->slot);
  }
  for (const TaskState* child : waiting) {
    queues_.prefetch_next(child->slot);
    prefetch_host(platform_.host_of_slot[child->slot]);
  }
  for (const TaskState* child : waiting) {
    prefetch_next(child->slot);
  }
}

}  // namespace echelon
