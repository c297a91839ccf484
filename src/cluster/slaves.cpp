#include "cluster/slaves.hpp"

#include <map>
#include <utility>

namespace echelon {

Slaves::Slaves(const Platform& platform, const Rules& rules, const HostSpeeds& speeds,
               EventQueue& events, Stager& stager, ReportSink& reports, TraceSink& trace)
    : platform_(platform),
      rules_(rules),
      speeds_(speeds),
      events_(events),
      stager_(stager),
      reports_(reports),
      trace_(trace),
      executor_(platform, rules, speeds, events, stager, jobs_, trace),
      is_written_off_(platform.hosts.size()),
      last_report_(rules.speculator && rules.control ? platform.hosts.size() : 0, kNever),
      backup_orders_(rules.speculator ? platform.nodes.size() : 0) {
  if (rules.reserves_cores()) {
    reservations_.emplace(platform, rules.mode.plans_times(), !speeds.are_constant(), events,
                          stager, executor_, static_cast<Reservations::Hosts&>(*this));
  }
}

void Slaves::admit(Job&& job) {
  trace_.job_arrived(job);
  const JobId id = job.id;
  ActiveJob& active = jobs_.add(id, std::move(job));
  constexpr std::size_t kTasksInCaches = 16'384;
  outgrows_caches_ = outgrows_caches_ || active.tasks.size() > kTasksInCaches;
  stager_.admit(active);
  if (reservations_) {
    reservations_->admit(active);
  }
}

void Slaves::attempt_due(const EventSubject& subject) {
  if (reservations_ && outgrows_caches_) {
    if (const std::span<const DueEvent> coming = events_.preview(); !coming.empty()) {
      reservations_->prefetch(coming);
    }
  }
  const std::optional<AttemptId> attempt = executor_.due(subject);
  if (!attempt) {
    return;
  }
  const auto [id, task] = executor_[*attempt].task;
  ActiveJob& job = jobs_[id];
  if (!reservations_) {
    prefetch_whole(job);
    prefetch_whole(job.workflow());
  }
  TaskState& state = job.tasks[task];
  // It lost the race, and the order to kill it has not come yet.
  if (state.stage == Stage::kDone) {
    kill(*attempt);
    return;
  }
  state.slot = first_of(executor_[*attempt].record.slots);
  state.stage = Stage::kDone;
  ++job.tasks_done;
  const AttemptEnded::Completion completion = rules_.speculator || executor_[*attempt].rival
                                                  ? completion_of(*attempt)
                                                  : AttemptEnded::Completion();
  if (job.follows_files) {
    stager_.copies().task_done({id, task}, executor_[*attempt].record.host);
  }
  executor_.stop(*attempt, Outcome::kDone);
  release(*attempt, &completion);

  if (job.is_before_barrier(task)) {
    has_new_outputs_ = ++job.done_before_barrier < job.barrier() || has_new_outputs_;
    if (job.done_before_barrier == job.barrier()) {
      executor_.announce_outputs();
    }
  }
  if (job.tasks_done == job.tasks.size()) {
    kill_all(job);
    trace_.job_ended(job.job);
    retire(id);
  } else if (reservations_) {
    reservations_->pass_outputs_on(job, task);
  }
}

AttemptEnded::Completion Slaves::completion_of(AttemptId attempt) {
  const Execution& execution = executor_[attempt];
  const ActiveJob& job = jobs_[execution.task.job];
  if (rules_.speculator) {
    told_of_.emplace(job.job.id, agent_of(execution.record.host));
  }
  AttemptEnded::Completion completion{
      std::nullopt,
      {job.job.id, execution.kind, execution.record.host, executor_.phase_times(attempt),
       execution.weight, execution.task.task, execution.is_second},
      job.is_before_barrier(execution.task.task) ? job.barrier()
                                                 : job.tasks.size() - job.barrier()};
  if (const std::optional<AttemptId> rival = execution.rival;
      rival && executor_[*rival].is_live()) {
    completion.rival = {*rival, executor_[*rival].record.host};
  }
  return completion;
}

void Slaves::kill(AttemptId attempt) {
  executor_.stop(attempt, Outcome::kKilled);
  release(attempt);
}

void Slaves::kill_all(const ActiveJob& job) {
  for (const AttemptId attempt : job.live_attempts > 0 ? executor_.ids() : IdRange<AttemptId>()) {
    if (executor_[attempt].is_live() && executor_[attempt].task.job == job.job.id) {
      kill(attempt);
    }
  }
}

void Slaves::release(AttemptId attempt, const AttemptEnded::Completion* completion) {
  const Execution& execution = executor_[attempt];
  const HostId host = execution.record.host;
  Message message(std::in_place_type<AttemptEnded>, execution.task, host, execution.record.slots,
                  execution.booking);
  auto& ended = std::get<AttemptEnded>(message);
  if (completion != nullptr) {
    ended.completion = *completion;
  }
  if (reservations_) {
    reservations_->cores_freed(ended.slots);
    if (jobs_.find(ended.task.job) != nullptr && !execution.record.is_backup) {
      ended.reserved = execution.estimate;
    }
  }
  executor_.release(attempt);
  reports_.report(agent_of(host), host, std::move(message));
}

void Slaves::retire(JobId job) {
  if (reservations_) {
    reservations_->forget(job);
  }
  executor_.forget_fetches(job);
  stager_.retire(jobs_[job]);
  jobs_.erase(job);
  for (auto told = told_of_.lower_bound({job, kMaster});
       told != told_of_.end() && told->first == job; told = told_of_.erase(told)) {
    reports_.report(told->second, JobOver{job});
  }
}

void Slaves::input_arrived(Delivery delivery) {
  if (!stager_.takes(delivery) && !executor_.input_arrived(delivery) && reservations_) {
    reservations_->input_arrived(delivery);
  }
}

// A host's silence is noticed after a while. A repair is told at once, but never before that.
void Slaves::host_changed(HostId host, Speed before) {
  const Speed speed = speeds_[host];
  trace_.host_changed(host, events_.now(), speed);
  executor_.host_changed(host);
  if (rules_.storage.loses_files && speed == Speed()) {
    std::ranges::copy(stager_.host_failed(host), std::back_inserter(lost_files_[host]));
  } else if (rules_.storage.loses_files) {
    stager_.fetcher().host_returned(host);
  }
  if (speed == Speed()) {
    ++unnoticed_[host];
    events_.set_alarm(events_.now() + rules_.notice, [this, host] {
      --unnoticed_[host];
      report_state(host);
    });
    return;
  }
  if (before == Speed() && unnoticed_[host] == 0) {
    report_state(host);
  }
  if (rules_.refresh.is_on()) {
    reports_.report(agent_of(host), host, HostSpeed{host, speed});
  }
}

void Slaves::report_state(HostId host) {
  reports_.report(agent_of(host), host, HostState{host, speeds_[host] != Speed()});
}

void Slaves::announce_outputs() {
  if (std::exchange(has_new_outputs_, false)) {
    executor_.announce_outputs();
  }
}

void Slaves::start_reserved_tasks() {
  if (reservations_) {
    reservations_->start_tasks();
  }
}

void Slaves::count_sender(HostId host, Heartbeat& heartbeat) {
  if (rules_.control && std::exchange(last_report_[host], events_.now()) != events_.now()) {
    ++heartbeat.hosts;
  }
}

void Slaves::add_idle_cores(NodeId agent, Heartbeat& heartbeat) {
  for (const SlotId slot : platform_.nodes[agent].slots) {
    if (reservations_->is_idle(slot)) {
      heartbeat.idle.push_back(slot);
      count_sender(platform_.host_of_slot[slot], heartbeat);
    }
  }
}

void Slaves::report_progress() {
  const Seconds now = events_.now();
  std::map<NodeId, Heartbeat> heartbeats;
  std::vector<Seconds> true_ends;
  true_ends.reserve(executor_.ids().size());
  for (const AttemptId attempt : executor_.ids()) {
    const Execution& execution = executor_[attempt];
    const Attempt& record = execution.record;
    if (!execution.is_live()) {
      continue;
    }
    Heartbeat& heartbeat = heartbeats[agent_of(record.host)];
    heartbeat.backups += execution.is_second ? 1U : 0U;
    if (execution.state != Execution::State::kRunning || record.start == now) {
      continue;
    }
    if (heartbeat.running.empty()) {
      const std::size_t cores = platform_.nodes[agent_of(record.host)].slots.size();
      heartbeat.running.reserve(std::min(cores, executor_.ids().size()));
    }
    if (record.start >= last_heartbeat_) {
      told_of_.emplace(execution.task.job, agent_of(record.host));
    }
    const auto [phase, fraction] = execution.progress.position(now);
    // A task that waits at a barrier would wait just as long elsewhere.
    const bool may_be_backed_up = execution.has_end && record.cores == 1 && !execution.rival;
    heartbeat.running.push_back(
        {ReportId{progress_reports_++},
         execution.task,
         execution.booking,
         execution.job_start,
         {attempt, execution.kind, record.host, now - record.start, phase, fraction,
          execution.weight, execution.is_second, may_be_backed_up, execution.task.task}});
    true_ends.push_back(execution.has_end ? execution.progress.end() : kNever);
    count_sender(record.host, heartbeat);
  }
  last_heartbeat_ = now;
  trace_.progress_reported(true_ends);
  for (auto& [agent, heartbeat] : heartbeats) {
    if (heartbeat.running.empty()) {
      continue;
    }
    heartbeat.time = now;
    heartbeat.backup_orders = backup_orders_[agent];
    if (reservations_) {
      add_idle_cores(agent, heartbeat);
    }
    reports_.report(agent, std::move(heartbeat));
  }
}

}  // namespace echelon
