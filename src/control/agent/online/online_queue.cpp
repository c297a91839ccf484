#include "control/agent/online/online_queue.hpp"

#include <utility>

namespace echelon {

OnlineQueue::OnlineQueue(const AgentContext& context)
    : OnlineAgent(context, context.beliefs.slaves.hosts().size()),
      roster_(context.beliefs.slaves),
      lines_(roster_.hosts().size()),
      rehearsals_(roster_.clusters().size()) {
  for (const HostId host : roster_.hosts()) {
    speeds_.push_back(roster_[host].speed);
  }
}

// What the LocalQueue says.

void OnlineQueue::push(const WaitingTask& task, const Cores& cores) {
  Held* held = meet(task);
  const bool is_back = held != nullptr && drained_.erase(held->key()) > 0;
  if (held == nullptr || (held->is_waiting && !is_back)) {
    leftovers_->push(task, cores);
    return;
  }
  held->task = task;
  if (is_back && held->state == State::kReady) {
    make_ready(*held, false);
  } else {
    arrive(*held);
  }
}

std::vector<WaitingTask> OnlineQueue::drain() {
  std::vector<Held*> all = ready_tasks();
  for (const Line& line : in_lines_ > 0 ? std::span(lines_) : std::span<Line>()) {
    for (const auto& entry : line.tasks) {
      all.push_back(entry.second);
    }
  }
  std::vector<WaitingTask> tasks = leftovers_->drain();
  for (Held* held : all) {
    take_from_ready(*held);
    take_from_line(*held);
    drained_.emplace(held->key(), held);
    tasks.push_back(held->task);
  }
  return tasks;
}

bool OnlineQueue::has_waiting(TaskKind kind) const {
  return in_lines_ > 0 || !ready(1).empty() || leftovers_->has_waiting(kind);
}

Seconds OnlineQueue::schedule(Seconds now, Cores& cores) {
  for (const auto& entry : std::exchange(drained_, {})) {
    lose(*entry.second);
  }
  if (std::exchange(is_disturbed_, false)) {
    for (Target host = 0; host < lines_.size() && in_lines_ > 0; ++host) {
      if (!lines_[host].tasks.empty()) {
        to_serve_.insert(host);
      }
    }
  }
  leftovers_->schedule(now, cores);
  cores_ = &cores;
  for (const Target host : std::exchange(to_serve_, {})) {
    serve(host);
  }
  run_policy();
  send_inputs_ahead();
  cores_ = nullptr;
  return kNever;
}

void OnlineQueue::started(const Started& run) {
  Held* held = meet(run.task);
  if (held == nullptr) {
    return;
  }
  const Opening opening{Seconds(now()), shares_of(run.slots, run.task.needs, roster_)};
  const Target host = target_for(opening.shares.front().host);
  const Seconds end = finish_from(opening, held->key(), held->target,
                                  std::exchange(held->inputs_due, std::nullopt));
  Speed pace = Speed::infinite();
  for (const auto& [each, share] : opening.shares) {
    pace = std::min(pace, roster_[each].speed);
    lines_[target_for(each)].holds.push_back({run.id, share, end});
    forget_forecast(target_for(each));
  }
  // The LocalQueue goes by the task's mean cost, where that differs by host.
  const Seconds correction = runtime_on(opening.shares, held->key()) - run.task.work / pace;
  runs_[run.id] = {{held->key(), host, now(), (run.end + correction).value(), run.is_backup},
                   opening.shares};
  runs_by_task_.emplace(held->key(), run.id);
  if (!run.is_backup && !held->is_waiting) {
    held->state = State::kRunning;
    held->target = host;
    note_sent(*held);
  }
}

void OnlineQueue::stopped(const Stopped& stop) {
  const StartId id = stop.id;
  const auto entry = runs_.extract(id);
  if (!entry) {
    is_disturbed_ = true;
    return;
  }
  const Run& run = entry.mapped();
  const TaskKey task = run.attempt.task;
  const auto [first, last] = runs_by_task_.equal_range(task);
  runs_by_task_.erase(
      std::find_if(first, last, [&](const auto& other) { return other.second == id; }));
  for (const HostShare& share : run.shares) {
    const Target host = target_for(share.host);
    std::erase_if(lines_[host].holds, [&](const Hold& hold) { return hold.run == id; });
    forget_forecast(host);
    if (!lines_[host].tasks.empty()) {
      to_serve_.insert(host);
    }
  }
  Held* held = find(TaskRef{to_id<JobId>(task.job), to_id<TaskId>(task.task)});
  if (held != nullptr && stop.is_done) {
    finish(*held, run.attempt.host);
  } else if (held != nullptr && held->state == State::kRunning) {
    if (const std::vector<StartId> others = runs_of(task); others.empty()) {
      lose(*held);
    } else {
      held->target = runs_.at(others.front()).attempt.host;
    }
  }
}

void OnlineQueue::roster_changed() {
  bool has_lost_any = false;
  for (Target host = 0; host < lines_.size(); ++host) {
    const Speed speed_now(is_up(host) ? speed(host) : 0);
    if (std::exchange(speeds_[host], speed_now) != speed_now) {
      target_changed(host);
      forget_forecast(host);
      has_lost_any = has_lost_any || !is_up(host);
    }
  }
  if (!has_lost_any) {
    return;
  }
  forget_plans_for_lost_targets();
  for (Target host = 0; host < lines_.size(); ++host) {
    std::map<std::uint64_t, Held*>& tasks = lines_[host].tasks;
    for (auto entry = tasks.begin(); entry != tasks.end();) {
      if (Held& held = *(entry++)->second; !fits(held.key(), host)) {
        take_from_line(held);
        make_ready(held, true);
      }
    }
  }
}

// The hosts' lines.

void OnlineQueue::place(Held& held) {
  const Target host = held.target.value();
  Line& line = lines_[host];
  line.tasks.emplace(held.turn, &held);
  ++in_lines_;
  if (!held.inputs_due && sends_ahead(held.key())) {
    held.inputs_due = Seconds(now() + transfer_time(held.key(), host));
    to_fetch_.insert({held.task.job, held.task.task});
  }
  Rehearsal& rehearsal = rehearsals_[cluster_of(host)];
  rehearsal.made_at = kNever;
  rehearsal.spreading += spreads(held) ? 1U : 0U;
  if (line.forecast_at == Seconds(now()) && line.tasks.rbegin()->second == &held &&
      !spreads(held)) {
    add_to_forecast(held, line.forecast);
  } else {
    line.forecast_at = kNever;
  }
  if (cores_ != nullptr) {
    serve(host);
  } else {
    to_serve_.insert(host);
  }
}

void OnlineQueue::take_from_line(Held& held) {
  if (held.state == State::kAssigned && lines_[held.target.value()].tasks.erase(held.turn) > 0) {
    --in_lines_;
    rehearsals_[cluster_of(held.target.value())].spreading -= spreads(held) ? 1U : 0U;
    forget_forecast(held.target.value());
  }
}

bool OnlineQueue::spreads(const Held& held) const {
  return !holds_alone(host_of(held.target.value()), {held.task.width, held.task.needs});
}

void OnlineQueue::serve(Target host) {
  for (const Line& line = lines_[host]; !line.tasks.empty();) {
    Held& held = *line.tasks.begin()->second;
    const Request request{held.task.width, held.task.needs};
    if (!finds_room(request, {host})) {
      // A task that spreads waits for the cores of other hosts too.
      if (spreads(held)) {
        to_serve_.insert(host);
      }
      return;
    }
    take_from_line(held);
    held.is_waiting = false;
    launch(held.task, {host});
  }
}

// A task reads a shared file system itself, and an agent that blocks sends files only for a start.
bool OnlineQueue::sends_ahead(TaskKey task) const {
  const StorageModel& storage = context().rules.storage;
  const JobEstimate& job = description(task).estimated();
  const auto id = to_id<TaskId>(task.task);
  return storage.kind != StorageModel::Kind::kShared && !storage.is_blocking &&
         (!job.graph.parents(id).empty() || (job.files && !job.files->inputs(id).empty()));
}

void OnlineQueue::send_inputs_ahead() {
  for (const TaskRef task : std::exchange(to_fetch_, {})) {
    if (const Held* held = find(task); held != nullptr && held->inputs_due) {
      context().out.order(Fetch{task, host_of(held->target.value())});
      note_inputs_sent(*held);
    }
  }
}

}  // namespace echelon
