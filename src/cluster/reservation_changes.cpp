// How tasks get their reservations, and lose them in a recall.

#include <algorithm>
#include <set>
#include <unordered_set>

#include "cluster/reservations.hpp"

namespace echelon {
namespace {

constexpr std::size_t kPrefetchedAhead = 16;

struct Change {
  std::optional<TaskId> task;
  std::optional<SlotId> slot;  ///< Nothing if the task loses its place.
  Seconds valid_from;
};

}  // namespace

void Reservations::take(NodeId agent, const Reserve& order) {
  Plan* plan = plans_.find(order.task.job);
  if (plan == nullptr) {
    return;
  }
  if (plan->pending.empty()) {
    with_pending_.push_back(order.task.job);
  }
  for_each_slot(order.slots, [&](SlotId slot) {
    plan->pending.push_back({order.task.task, slot, order.start, order.finish, order.valid_from});
  });
  if (to_recall_.size() > 0) {
    note_for_recall(to_recall_[agent], order.task);
  }
}

// Before the list grows, it drops the tasks that have started.
void Reservations::note_for_recall(std::vector<TaskRef>& tasks, TaskRef task) const {
  if (tasks.size() == tasks.capacity()) {
    std::erase_if(tasks, [&](TaskRef noted) {
      const Plan* plan = plans_.find(noted.job);
      return plan == nullptr || plan->active.tasks[noted.task].stage >= Stage::kLaunched;
    });
    tasks.reserve(2 * tasks.size());
  }
  tasks.push_back(task);
}

void Reservations::close(const PlanClosed& order) {
  if (Plan* plan = plans_.find(order.job)) {
    adopt(*plan, order.unplaced);
  }
}

void Reservations::adopt_pending() {
  for (const JobId job : with_pending_) {
    if (Plan* plan = plans_.find(job)) {
      adopt(*plan, {});
    }
  }
  with_pending_.clear();
}

void Reservations::adopt(Plan& plan, std::span<const TaskId> unplaced) {
  // Tasks change by id, which keeps to the order of memory. A large plan is quicker spread over all
  // ids than sorted.
  const bool is_large = 16 * plan.pending.size() > plan.active.tasks.size();
  std::vector<Change, TableAllocator<Change>> changes(is_large ? plan.active.tasks.size() : 0);
  const auto add = [&](const Change& change) {
    (is_large ? changes[index(*change.task)] : changes.emplace_back()) = change;
  };
  for (const TaskId task : unplaced) {
    add({task, std::nullopt, {}});
  }
  std::optional<TaskId> previous;
  for (Places* places : {&plan.kept, &plan.pending}) {
    for (std::size_t next = 0; next < places->size(); ++next) {
      const Pending& place = (*places)[next];
      if (is_large && next + kPrefetchedAhead < places->size()) {
        const Pending& later = (*places)[next + kPrefetchedAhead];
        prefetch_memory(&changes[index(later.task)]);
        prefetch_place(plan, later);
      }
      const bool is_first_core = std::exchange(previous, place.task) != place.task;
      if (is_first_core) {
        add({place.task, place.slot, place.valid_from});
      }
      line_up(plan, place, is_first_core);
    }
    *places = Places();
  }
  if (!is_large) {
    std::ranges::stable_sort(changes, {}, &Change::task);
  }
  for (const auto& [task, slot, valid_from] : changes) {
    if (slot) {
      assign(plan, *task, *slot, valid_from);
    } else if (task && plan.active.tasks[*task].stage == Stage::kRecalled) {
      plan.active.tasks[*task].stage = Stage::kOpen;
      stager_.call_off(Delivery{{plan.id(), *task}, plan.active.tasks[*task].ticket});
    }
  }
}

void Reservations::line_up(Plan& plan, const Pending& place, bool is_first_core) {
  if (plan.active.workflow().width(place.task) > 1) {
    SlotRanges& slots = plan.wide[place.task];
    slots.resize(is_first_core ? 0 : slots.size());
    append(slots, place.slot);
  }
  const TaskRef task{plan.id(), place.task};
  if (!plan.order) {
    queues_.push(place.slot, task, place.start, place.finish);
  } else if (const std::optional<TaskRef> last = std::exchange(last_placed_[place.slot], task);
             last && last->job == task.job) {
    plan.order->add(last->task, task.task);
  }
}

void Reservations::assign(Plan& plan, TaskId task, SlotId slot, Seconds valid_from) {
  ActiveJob& job = plan.active;
  TaskState& state = job.tasks[task];
  const HostId host = platform_.host_of_slot[slot];
  const bool had_host = state.has_host();
  const bool keeps_inputs = had_host && platform_.host_of_slot[state.slot] == host;
  const bool is_new = std::exchange(state.stage, Stage::kReserved) == Stage::kNew;
  state.slot = slot;
  if (keeps_inputs) {
    if (plan.is_ready(task)) {
      became_ready(plan, task);
    }
    return;
  }
  if (had_host) {
    ++tasks_moved_;
    stager_.call_off(Delivery{{job.job.id, task}, state.ticket});
  }
  state.ticket = is_new ? 0 : stager_.new_ticket();
  await_inputs(plan, task, valid_from);
}

void Reservations::await_again(std::span<const TaskRef> parents) {
  std::set<TaskRef> children;
  for (const auto [job, parent] : parents) {
    for (const Neighbour& child : plans_[job].active.workflow().graph.children(parent)) {
      children.insert({job, child.task});
    }
  }
  for (const TaskRef child : children) {
    Plan& plan = plans_[child.job];
    if (TaskState& state = plan.active.tasks[child.task]; state.has_host()) {
      stager_.call_off(Delivery{child, std::exchange(state.ticket, stager_.new_ticket())});
      await_inputs(plan, child.task, Seconds());
    }
  }
}

void Reservations::await_inputs(Plan& plan, TaskId task, Seconds valid_from) {
  ActiveJob& job = plan.active;
  TaskState& state = job.tasks[task];
  const HostId host = platform_.host_of_slot[state.slot];
  state.ready = job.job.arrival;
  // The order counts as an input, and so do a task's block and its barrier.
  state.missing = static_cast<std::uint32_t>(job.workflow().graph.parents(task).size()) +
                  (job.is_before_barrier(task) || job.waits_at_barrier(task) ? 2U : 1U);
  stager_.fetch(job, host, {{job.job.id, task}, state.ticket}, [&](std::optional<Seconds> arrival) {
    if (arrival) {
      add_input(plan, task, *arrival);
    }
  });
  add_input(plan, task, valid_from);
}

// To move such a task would start its transfers over, and frequent plans could do so for ever.
bool Reservations::waits_only_for_data(const Plan& plan, TaskId task) const {
  const ActiveJob& job = plan.active;
  bool is_next = !plan.is_ready(task) && !job.waits_at_barrier(task) &&
                 (!plan.order || plan.order->has_turn(task));
  if (is_next) {
    plan.for_each_slot(task, [&](SlotId slot) {
      is_next = is_next && executor_.allocator().is_free(slot) && !hosts_.is_written_off(slot) &&
                (plan.order || queues_.is_next(slot, {job.job.id, task}));
    });
  }
  return is_next && job.are_parents_done(task);
}

std::vector<Holding> Reservations::recall(NodeId agent) {
  for (const JobId job : with_pending_) {
    if (Plan* plan = plans_.find(job); plan != nullptr && !plan->pending.empty()) {
      adopt(*plan, {});
    }
  }
  const IdRange<SlotId> below = platform_.nodes[agent].slots;
  std::vector<TaskRef>& tasks = to_recall_[agent];
  std::erase_if(tasks, [&](TaskRef task) {
    const Plan* plan = plans_.find(task.job);
    return plan == nullptr || plan->active.tasks[task.task].stage != Stage::kReserved;
  });
  std::vector<TaskRef> waiting;
  std::ranges::copy_if(tasks, std::back_inserter(waiting), [&](TaskRef task) {
    return waits_only_for_data(plans_[task.job], task.task);
  });
  std::ranges::sort(waiting);

  std::vector<Holding> kept;
  std::unordered_set<SlotId> claimed;
  for (const TaskRef task : waiting) {
    Plan& plan = plans_[task.job];
    SlotRanges slots;
    bool is_claimed = false;
    plan.for_each_slot(task.task, [&](SlotId slot) {
      append(slots, slot);
      is_claimed = is_claimed || claimed.contains(slot);
    });
    if (!is_claimed) {
      if (plan.kept.empty()) {
        with_pending_.push_back(task.job);
      }
      for_each_slot(slots, [&](SlotId slot) {
        claimed.insert(slot);
        plan.kept.push_back({task.task, slot, {}, {}, {}});
      });
      const HostId host = platform_.host_of_slot[first_of(slots)];
      kept.push_back(
          {Holding::kNotRunning, task, slots, plan.active.estimate(task.task, host),
           executor_.allocator().has_limits() ? plan.active.workflow().needs(task.task) : Needs()});
    }
  }

  for (const TaskRef task : tasks) {
    Plan& plan = plans_[task.job];
    plan.active.tasks[task.task].stage = Stage::kRecalled;
    if (plan.order) {
      plan.order->remove(task.task);
    }
  }
  tasks.resize(kept.size());
  std::ranges::transform(kept, tasks.begin(), &Holding::task);
  for (const SlotId slot : below) {
    queues_.clear(slot);
    if (!has_times_) {
      last_placed_[slot].reset();
    }
  }
  return kept;
}

}  // namespace echelon
