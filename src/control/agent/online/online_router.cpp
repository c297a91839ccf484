#include "control/agent/online/online_router.hpp"

#include <set>

#include <fmt/core.h>

#include "control/agent/open_job.hpp"

namespace echelon {
namespace {

constexpr std::string_view kHasNoHosts =
    "this agent's targets are submasters, and it sees no host; use assign(), or derive from "
    "QueuePolicy";

}  // namespace

bool OnlineRouter::hold(const TaskRouted& routed) {
  unload({index(routed.task.job), index(routed.task.task)});
  Held* held = meet(routed.task);
  if (held == nullptr || held->is_waiting) {
    return false;
  }
  held->task = routed.task;
  if (!routed.refused_by.empty() && routed.summaries_read == summaries_read_) {
    refused_by_[held->key()] = routed.refused_by;
  }
  // It has come back from its target.
  if (held->state == State::kAssigned && held->turn == 0) {
    lose(*held);
  }
  arrive(*held);
  return true;
}

void OnlineRouter::decide() {
  if (const Rules& rules = context().rules; rules.priority) {
    order_by(priority_ ? *priority_ : priority_.emplace(rules.priority, *rules.descriptions));
  }
  run_policy();
}

NeedsLoad OnlineRouter::load_of(TaskKey task, Target target) const {
  const JobDescription& job = description(task);
  const auto id = to_id<TaskId>(task.task);
  if (!job.needs(id).is_any() || !context().rules.mode.has_counts()) {
    return {};
  }
  const BranchSummary& below = context().beliefs.submasters[target].summary;
  return {job.needs(id), job.estimated().width(id), Seconds(runtime(task, target)), below.kinds,
          static_cast<double>(below.cores) / static_cast<double>(below.widest)};
}

void OnlineRouter::unload(TaskKey task) {
  if (const auto entry = loaded_.extract(task)) {
    loads_[entry.mapped().first] -= entry.mapped().second;
  }
}

void OnlineRouter::place(Held& held) {
  if (const Target target = held.target.value(); held.task.needs.is_any()) {
    const NeedsLoad load = load_of(held.key(), target);
    loaded_[held.key()] = {target, load};
    loads_[target] += load;
  }
  const auto refusals = refused_by_.extract(held.key());
  note_sent(held);
  held.turn = 0;
  send_({held.task, {}, refusals ? refusals.mapped() : std::vector<TargetId>(), summaries_read_},
        to_id<TargetId>(held.target.value()));
}

std::vector<WaitingTask> OnlineRouter::take_unfit() {
  std::vector<WaitingTask> unfit;
  for (Held* held : ready_tasks()) {
    if (!context().beliefs.can_hold(held->task.needs, held->task.width)) {
      unfit.push_back(held->task);
      lose(*held);
    }
  }
  return unfit;
}

void OnlineRouter::hear(TargetId from, const TaskLeft& left) {
  const TaskKey task{index(left.task.job), index(left.task.task)};
  if (const auto load = loaded_.find(task);
      load != loaded_.end() && (left.outputs || load->second.first == index(from))) {
    unload(task);
  }
  Held* held = find(left.task);
  if (held != nullptr && left.outputs) {
    finish(*held, index(from));
  } else if (held != nullptr && held->state == State::kAssigned && held->turn == 0 &&
             held->target == index(from)) {
    lose(*held);
  }
}

void OnlineRouter::hear(TargetId from, const PolicyReport& report) {
  reports_[index(from)] = report.figures;
  tell({.kind = EventKind::kSummaryChanged, .target = index(from)});
}

void OnlineRouter::summary_changed(TargetId from) {
  ++summaries_read_;
  refused_by_.clear();
  target_changed(index(from));
  if (!is_up(index(from))) {
    forget_plans_for_lost_targets();
  }
}

TargetFacts OnlineRouter::facts(Target target) const {
  check(target);
  return router_.facts(to_id<TargetId>(target));
}

std::string_view OnlineRouter::target_name(Target target) const {
  check(target);
  return context().rules.descriptions->agent_name(context().beliefs.submasters[target].id);
}

std::size_t OnlineRouter::free_cores(Target target) const {
  const std::size_t all = is_up(target) ? cores(target) : 0;
  return all - std::min(all, router_.cores_asked(to_id<TargetId>(target)));
}

std::vector<double> OnlineRouter::summary(Target target) const {
  check(target);
  return reports_[target];
}

bool OnlineRouter::fits(TaskKey task, Target target) const {
  const JobEstimate& job = description(task).estimated();
  const auto id = to_id<TaskId>(task.task);
  const auto refusals = refused_by_.find(task);
  return is_up(target) &&
         (refusals == refused_by_.end() ||
          std::ranges::count(refusals->second, to_id<TargetId>(target)) == 0) &&
         (!context().rules.mode.has_counts() ||
          (cores(target) >= job.width(id) &&
           context().beliefs.submasters[target].summary.can_hold(job.needs(id), job.width(id))));
}

double OnlineRouter::runtime(TaskKey task, Target target) const {
  return is_up(target) ? description(task).work(task.task) / speed(target) : kNever.value();
}

plugin::Offer OnlineRouter::offer(TaskKey task, Target target) {
  if (!fits(task, target)) {
    return {target, kNever.value(), kNever.value()};
  }
  const JobEstimate& job = description(task).estimated();
  const auto id = to_id<TaskId>(task.task);
  const Seconds time(now());
  const Seconds run(runtime(task, target));
  Seconds finish = router_.expected_finish(to_id<TargetId>(target),
                                           waiting_task(job, id, job.work[id], 0), time);
  if (const Seconds wait = loads_[target].wait_of(load_of(task, target)); wait > Seconds()) {
    finish = std::max(finish, time + wait + run);
  }
  return {target, std::max(time, finish - run).value(),
          finish.value() + transfer_time(task, target)};
}

void OnlineRouter::delegate(const std::vector<TaskKey>& tasks, Target submaster) {
  check(submaster);
  std::set<TaskKey> seen;
  for (const TaskKey task : tasks) {
    check_assignable(named(task), submaster);
    if (!seen.insert(task).second) {
      refuse("delegate", named(task), "the task is listed twice");
    }
  }
  act([&] {
    if (!tasks.empty()) {
      pay_for_assignment();
    }
    for (const TaskKey task : tasks) {
      bind(named(task), submaster);
    }
  });
}

void OnlineRouter::cancel(TaskKey task) {
  Held& held = named(task);
  if (held.state != State::kAssigned) {
    refuse("cancel", held, state_text(held));
  }
  if (held.turn == 0) {
    refuse("cancel", held, "a submaster has the task by now, and only that one can cancel it");
  }
  held.state = State::kAway;
  held.target.reset();
}

void OnlineRouter::start(TaskKey task, const plugin::Where& /*where*/) {
  refuse("start", named(task), kHasNoHosts);
}

void OnlineRouter::back_up(TaskKey task, Target /*host*/) {
  refuse("back up", named(task), kHasNoHosts);
}

void OnlineRouter::lacks_hosts(std::string_view function) {
  throw std::invalid_argument(fmt::format("it cannot call {}(): {}", function, kHasNoHosts));
}

}  // namespace echelon
