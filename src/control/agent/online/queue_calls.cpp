// How an OnlineQueue answers the calls of its policy.

#include <limits>
#include <utility>

#include <fmt/core.h>

#include "control/agent/online/online_queue.hpp"

namespace echelon {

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
