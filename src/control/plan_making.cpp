#include <ranges>
#include <set>
#include <utility>

#include "control/plan_dispatcher.hpp"

namespace echelon {

void PlanDispatcher::retry(ActiveJob& /*job*/, TaskId /*task*/) {
  ask_for_new_plan();
}

void PlanDispatcher::roster_changed(NodeId /*cluster*/) {
  is_planner_stale_ = true;
  ask_for_new_plan();
}

void PlanDispatcher::abandon(JobId job) {
  plans_.erase(job);
  plan_anew();
}

void PlanDispatcher::ask_for_new_plan() {
  shop_.agenda.post(kMaster, Happening::kMembership, [this] { needs_new_plan_ = true; });
}

void PlanDispatcher::decide(NodeId level) {
  if (level != kMaster) {
    return;
  }
  // The planner must not work from a roster other than the one that it was built on.
  if (needs_new_plan_ || (!arrived_.empty() && is_planner_stale_)) {
    plan_anew();
  }
  for (const JobId job : std::exchange(arrived_, {})) {
    Plan& plan = plans_[job];
    adopt(plan, make_plan(plan, {}));
  }
}

std::vector<Placement> PlanDispatcher::make_plan(const Plan& plan,
                                                 std::span<const Settled> settled) {
  WorkOnHost work_on_host;
  if (plan.active.workflow().costs) {
    work_on_host = std::bind_front(&Plan::work_on, &plan);
  }
  return planner_.plan(plan.estimate, shop_.world.now(), shop_.decisions, settled, work_on_host);
}

Seconds PlanDispatcher::hold(const SlotRanges& slots, Flops work) {
  Speed pace = Speed::infinite();
  for_each_slot(slots, [&](SlotId slot) {
    pace = std::min(pace, shop_.roster.speed(shop_.platform.host_of_slot[slot]));
  });
  for_each_slot(slots, [&](SlotId slot) {
    const Flops share = work * (shop_.roster.speed(shop_.platform.host_of_slot[slot]) / pace);
    planner_.hold(slot, share, shop_.world.now());
    held_[slot] = share;
  });
  return shop_.world.now() + work / pace;
}

// To move such a task would start its transfers over, and frequent plans could do so for ever.
bool PlanDispatcher::waits_only_for_data(const Plan& plan, TaskId task) const {
  const ActiveJob& job = plan.active;
  bool is_next = job.tasks[task].stage == Stage::kAssigned && !plan.is_ready(task) &&
                 !job.waits_for_maps(task) && (!plan.order || plan.order->has_turn(task));
  if (is_next) {
    plan.for_each_slot(task, [&](SlotId slot) {
      is_next = is_next && !queues_.is_busy(slot) && !held_.contains(slot) &&
                shop_.roster.is_up(shop_.platform.host_of_slot[slot]) &&
                (plan.order || queues_.next(slot) == TaskRef{job.job.id, task});
    });
  }
  return is_next &&
         std::ranges::all_of(plan.estimate.graph.parents(task), [&](const Neighbour& parent) {
           return job.tasks[parent.task].stage == Stage::kDone;
         });
}

void PlanDispatcher::plan_anew() {
  needs_new_plan_ = is_planner_stale_ = false;
  ++plans_made_;
  planner_.start_over();
  held_.clear();
  const Seconds now = shop_.world.now();

  std::unordered_map<JobId, Kept> kept;
  for (const AttemptId id : shop_.attempts.ids()) {
    const Execution& execution = shop_.attempts[id];
    const Plan* plan =
        execution.state == Execution::State::kUnused ? nullptr : plans_.find(execution.task.job);
    const TaskId task = execution.task.task;
    if (plan != nullptr && plan->active.tasks[task].stage == Stage::kLaunched &&
        !execution.is_second) {
      const Flops left =
          plan->work_on(task, execution.record.host) * (1 - execution.progress.share_done(now));
      kept[execution.task.job].settled.push_back(
          {task, execution.record.slots.front().front(), hold(execution.record.slots, left)});
    }
  }
  plans_.for_each([&](const Plan& plan) {
    for (const TaskId task : plan.active.tasks.ids()) {
      const TaskState& state = plan.active.tasks[task];
      if (state.stage == Stage::kDone) {
        kept[plan.estimate.id].settled.push_back({task, state.slot, now});
      } else if (waits_only_for_data(plan, task)) {
        Kept& of_job = kept[plan.estimate.id];
        SlotRanges slots;
        plan.for_each_slot(task, [&](SlotId slot) {
          append(slots, slot);
          of_job.placements.push_back({task, slot, {}, {}});
        });
        of_job.settled.push_back(
            {task, state.slot,
             hold(slots, plan.work_on(task, shop_.platform.host_of_slot[state.slot]))});
      }
    }
  });

  queues_.clear();
  last_placed_ = JobOrder::LastPlaced(last_placed_.size());
  plans_.for_each([&](Plan& plan) {
    if (plan.is_made) {
      auto& [settled, placements] = kept[plan.estimate.id];
      const std::vector<Placement> fresh = make_plan(plan, settled);
      placements.insert(placements.end(), fresh.begin(), fresh.end());
      adopt(plan, placements);
    }
  });
}

void PlanDispatcher::adopt(Plan& plan, const std::vector<Placement>& placements) {
  plan.crews.clear();
  for (const Placement& placement : placements) {
    if (plan.estimate.width(placement.task) > 1) {
      append(plan.crews[placement.task], placement.slot);
    }
    if (planner_.plans_times()) {
      queues_.push(plan.estimate.id, placement);
    }
  }
  if (!planner_.plans_times()) {
    plan.order.emplace(plan.estimate, placements, last_placed_);
  }

  // Going by id keeps to the order of memory.
  IdVector<TaskId, std::optional<SlotId>> first_slots(plan.active.tasks.size());
  for (const Placement& placement : std::views::reverse(placements)) {
    first_slots[placement.task] = placement.slot;
  }
  const IdVector<TaskId, Seconds> order_times = send_orders(plan, placements);
  for (const TaskId task : first_slots.ids()) {
    if (const std::optional<SlotId> slot = first_slots[task]) {
      assign(plan, task, *slot, order_times.size() == 0 ? Seconds() : order_times[task]);
    } else if (TaskState& state = plan.active.tasks[task]; state.stage == Stage::kAssigned) {
      state.stage = Stage::kOpen;
      shop_.world.call_off(Delivery{{plan.estimate.id, task}, state.ticket});
    }
  }
  plan.is_made = true;
}

bool PlanDispatcher::stays(const Plan& plan, TaskId task, SlotId slot) const {
  const TaskState& state = plan.active.tasks[task];
  return state.stage == Stage::kAssigned &&
         shop_.platform.host_of_slot[state.slot] == shop_.platform.host_of_slot[slot];
}

// Each submaster on a task's way collects once for the job, and then hands tasks on one by one.
IdVector<TaskId, Seconds> PlanDispatcher::send_orders(const Plan& plan,
                                                      const std::vector<Placement>& placements) {
  InformationService& service = shop_.agenda.service();
  if (service.is_perfect()) {
    return {};
  }
  IdVector<TaskId, Seconds> times(plan.active.tasks.size());
  std::set<NodeId> have_collected{kMaster};
  std::optional<TaskId> previous;
  for (const Placement& placement : placements) {
    if (std::exchange(previous, placement.task) == placement.task ||
        stays(plan, placement.task, placement.slot)) {
      continue;
    }
    std::vector<NodeId> path{shop_.level_of(shop_.platform.host_of_slot[placement.slot])};
    while (path.back() != kMaster) {
      path.push_back(shop_.platform.nodes[path.back()].parent);
    }
    Seconds time = shop_.world.now();
    for (const NodeId level : std::views::reverse(path)) {
      if (have_collected.insert(level).second) {
        time = service.collect(level, service.publish(level, Happening::kJob, time));
      }
      time = service.dispatch(level, time);
    }
    times[placement.task] = time > shop_.world.now() ? time : Seconds();
  }
  return times;
}

void PlanDispatcher::assign(Plan& plan, TaskId task, SlotId slot, Seconds order_arrives) {
  ActiveJob& job = plan.active;
  TaskState& state = job.tasks[task];
  const bool keeps_inputs = stays(plan, task, slot);
  state.slot = slot;
  if (keeps_inputs) {
    if (plan.is_ready(task)) {
      became_ready(plan, task);
    }
    return;
  }
  if (state.stage == Stage::kAssigned) {
    ++tasks_moved_;
    shop_.world.call_off(Delivery{{job.job.id, task}, state.ticket});
  }
  state.stage = Stage::kAssigned;
  state.ticket = plan.is_made ? shop_.jobs.new_ticket() : 0;
  state.ready = job.job.arrival;
  // The order counts as an input, and so do a map's block and the end of all maps.
  const bool has_block = job.workflow().kind(task) == TaskKind::kMap;
  state.missing = static_cast<std::uint32_t>(plan.estimate.graph.parents(task).size()) +
                  (has_block || job.waits_for_maps(task) ? 2U : 1U);
  const HostId host = shop_.platform.host_of_slot[slot];
  job.for_each_input(task, host, shop_.platform, [&](HostId from, Bytes size) {
    if (const auto arrival =
            shop_.world.send(from, host, size, {{job.job.id, task}, state.ticket})) {
      add_input(plan, task, *arrival);
    }
  });
  add_input(plan, task, order_arrives);
}

}  // namespace echelon
