#include "control/agent/online/online_queue.hpp"

#include <limits>
#include <utility>

#include <fmt/core.h>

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

void OnlineQueue::stopped(StartId id, bool is_done) {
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
  if (held != nullptr && is_done) {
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

// Room.

HostId OnlineQueue::host_of(Target target) const {
  check(target);
  return roster_.hosts()[target];
}

OnlineQueue::Request OnlineQueue::request_of(TaskKey task) const {
  const JobDescription& job = description(task);
  const auto id = to_id<TaskId>(task.task);
  return {job.estimated().width(id), job.needs(id)};
}

bool OnlineQueue::holds_alone(HostId host, const Request& request) const {
  return request.needs.is_any() ? roster_.capacity(host).covers(request.whole())
                                : roster_[host].slots.size() >= request.width;
}

HostShares OnlineQueue::shares_in(std::size_t cluster, const Request& request) const {
  const HostBooks& books = cores_->books();
  return books.choose_among(books.partitions()[cluster], request.needs, request.width,
                            [&](HostId host) { return books[host].free; });
}

bool OnlineQueue::fits(TaskKey task, Target target) const {
  const Request request = request_of(task);
  const HostId host = host_of(target);
  if (!roster_.is_up(host) || holds_alone(host, request)) {
    return roster_.is_up(host);
  }
  const Roster::Cluster& cluster = roster_.clusters()[roster_[host].cluster];
  if (!request.needs.is_any()) {
    return cluster.cores_up >= request.width;
  }
  if (request.width == 1 || request.needs.is_on_one_host) {
    return false;
  }
  std::size_t possible = 0;
  for (const HostId other : cluster.hosts) {
    possible += roster_.is_up(other)
                    ? cores_within(roster_.capacity(other), request.needs, request.width)
                    : 0;
  }
  return possible >= request.width;
}

bool OnlineQueue::finds_room(const Request& request, const plugin::Where& where) const {
  const std::span<const Partition> partitions = cores_->partitions();
  const auto has_room_in = [&](std::size_t cluster) {
    return partitions[cluster].free >= request.width &&
           (!request.needs.is_any() || !shares_in(cluster, request).empty());
  };
  if (where.host && where.cluster) {
    throw std::invalid_argument("a task starts on a host or in a cluster; name only one");
  }
  if (where.host) {
    const HostId host = host_of(*where.host);
    if (!holds_alone(host, request)) {
      return request.width > 1 && !request.needs.is_on_one_host && roster_.is_up(host) &&
             has_room_in(roster_[host].cluster);
    }
    return free_cores(*where.host) >= request.width &&
           (!request.needs.is_any() || cores_->books()[host].free.covers(request.whole()));
  }
  if (where.cluster >= partitions.size()) {
    throw std::invalid_argument(fmt::format("there is no cluster {}; this agent's are 0 to {}",
                                            where.cluster.value(), partitions.size() - 1));
  }
  for (std::size_t cluster = 0; cluster < partitions.size() && !where.cluster; ++cluster) {
    if (has_room_in(cluster)) {
      return true;
    }
  }
  return where.cluster && has_room_in(*where.cluster);
}

void OnlineQueue::launch(const WaitingTask& task, const plugin::Where& where) {
  const Request request{task.width, task.needs};
  std::optional<std::size_t> cluster = where.cluster;
  if (where.host) {
    const HostId host = host_of(*where.host);
    if (holds_alone(host, request)) {
      cores_->start_on(task, HostShares{{host, request.whole()}});
      return;
    }
    cluster = roster_[host].cluster;
  }
  if (!task.needs.is_any()) {
    cores_->start(
        task, cluster ? *cluster : best_free_partition(cores_->partitions(), task.width).value());
  } else if (cluster) {
    cores_->start_on(task, shares_in(*cluster, request));
  } else {
    cores_->try_to_start(task);
  }
}

// What the policy asks.

std::string_view OnlineQueue::target_name(Target target) const {
  return context().rules.descriptions->host_name(host_of(target));
}

std::size_t OnlineQueue::free_cores(Target target) const {
  return cores_->free_cores(host_of(target));
}

std::vector<double> OnlineQueue::summary(Target target) const {
  check(target);
  return {};
}

double OnlineQueue::runtime(TaskKey task, Target target) const {
  const JobEstimate& job = description(task).estimated();
  const auto id = to_id<TaskId>(task.task);
  const HostId host = host_of(target);
  return ((job.work_on_host ? job.work_on_host(id, host) : job.work[id]) / roster_[host].speed)
      .value();
}

std::vector<plugin::Cluster> OnlineQueue::clusters() const {
  std::vector<plugin::Cluster> all;
  for (const Partition& partition : cores_->partitions()) {
    all.push_back({partition.cores, partition.free, partition.slowest.value()});
  }
  return all;
}

double OnlineQueue::free_memory(Target host) const {
  const HostId id = host_of(host);
  return roster_.has_limits() ? cores_->books()[id].free.memory.value()
                              : std::numeric_limits<double>::infinity();
}

std::size_t OnlineQueue::free_gpus(Target host) const {
  const HostId id = host_of(host);
  return roster_.has_limits() ? cores_->books()[id].free.gpus : 0;
}

std::vector<plugin::Attempt> OnlineQueue::running() const {
  std::vector<plugin::Attempt> attempts;
  for (const auto& entry : runs_by_task_) {
    attempts.push_back(runs_.at(entry.second).attempt);
  }
  std::ranges::stable_sort(attempts, {}, &plugin::Attempt::expected_end);
  return attempts;
}

std::vector<StartId> OnlineQueue::runs_of(TaskKey task) const {
  std::vector<StartId> ids;
  for (auto [entry, last] = runs_by_task_.equal_range(task); entry != last; ++entry) {
    ids.push_back(entry->second);
  }
  return ids;
}

bool OnlineQueue::can_start(TaskKey task, const plugin::Where& where) const {
  return finds_room(request_of(task), where);
}

// What the policy does.

void OnlineQueue::check_room(std::string_view action, const Held& held,
                             const plugin::Where& where) const {
  try {
    if (can_start(held.key(), where)) {
      return;
    }
  } catch (const std::invalid_argument& error) {
    refuse(action, held, error.what());
  }
  if (where.host && !is_up(*where.host)) {
    refuse(action, held, fmt::format("'{}' is down", target_name(*where.host)));
  }
  if (context().out.is_sending_files()) {
    refuse(action, held, "the agent is busy sending files; ask can_start() first");
  }
  std::string place = "no cluster has";
  if (where.host || where.cluster) {
    place = where.host ? fmt::format("'{}' has no", target_name(*where.host))
                       : fmt::format("cluster {} has no", where.cluster.value());
  }
  const Request request = request_of(held.key());
  refuse(action, held,
         fmt::format("{} room now for its {} core{}{}; ask can_start() first", place, request.width,
                     request.width == 1 ? "" : "s",
                     request.needs.is_any() ? ", memory and GPUs" : ""));
}

void OnlineQueue::start(TaskKey task, const plugin::Where& where) {
  Held& held = named(task);
  if (held.state != State::kReady) {
    refuse("start", held, state_text(held));
  }
  check_room("start", held, where);
  take_from_ready(held);
  held.is_waiting = false;
  act([&] { launch(held.task, where); });
}

void OnlineQueue::back_up(TaskKey task, Target host) {
  const Held& held = named(task);
  if (held.state != State::kRunning) {
    refuse("back up", held, state_text(held));
  }
  const std::vector<StartId> ids = runs_of(task);
  if (ids.size() > 1 || runs_.at(ids.front()).is_cancelled) {
    refuse("back up", held, ids.size() > 1 ? "it has a backup already" : "it is cancelled");
  }
  if (request_of(task).width > 1) {
    refuse("back up", held, "only a task of one core can have a backup");
  }
  if (held.target == host) {
    refuse("back up", held, "a backup needs another host");
  }
  check_room("back up", held, {host});
  act([&] { cores_->back_up(ids.front(), host_of(host)); });
}

void OnlineQueue::delegate(const std::vector<TaskKey>& tasks, Target /*submaster*/) {
  if (!tasks.empty()) {
    refuse("delegate", named(tasks.front()),
           "this agent's targets are hosts, and it has no submaster; use assign() or start()");
  }
}

void OnlineQueue::expect_end_now(StartId run) {
  for (const HostShare& share : runs_.at(run).shares) {
    const Target host = target_for(share.host);
    std::ranges::find(lines_[host].holds, run, &Hold::run)->end = Seconds(now());
    forget_forecast(host);
  }
}

void OnlineQueue::cancel(TaskKey task) {
  Held& held = named(task);
  if (held.state == State::kRunning) {
    for (const StartId id : runs_of(task)) {
      if (!std::exchange(runs_.at(id).is_cancelled, true)) {
        expect_end_now(id);
        note_killed(held);
        act([&] { cores_->preempt(id); });
      }
    }
    return;
  }
  if (held.state != State::kAssigned) {
    refuse("cancel", held, state_text(held));
  }
  const Target host = held.target.value();
  take_from_line(held);
  if (held.is_waiting) {
    make_ready(held, false);
    act([&] { serve(host); });
  } else {
    held.state = State::kAway;
    held.target.reset();
  }
}

}  // namespace echelon
