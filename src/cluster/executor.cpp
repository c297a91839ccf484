#include "cluster/executor.hpp"

#include <algorithm>
#include <utility>

namespace echelon {

Executor::Executor(const Platform& platform, const Rules& rules, const HostSpeeds& speeds,
                   EventQueue& events, Stager& stager, ActiveJobs& jobs, TraceSink& trace)
    : platform_(platform),
      dispatch_(rules.overheads.dispatch),
      speeds_(speeds),
      events_(events),
      stager_(stager),
      jobs_(jobs),
      trace_(trace),
      allocator_(platform, rules.has_node_limits) {}

template <class Visit>
void Executor::for_each_host(const Execution& execution, const Visit& visit) const {
  for (const IdRange<SlotId> slots : execution.record.slots) {
    const HostId first = platform_.host_of_slot[slots.front()];
    const HostId last = platform_.host_of_slot[slots[slots.size() - 1]];
    for (const HostId host : IdRange(first, index(last) - index(first) + 1)) {
      visit(host);
    }
  }
}

Speed Executor::pace(const Execution& execution) const {
  Speed slowest = Speed::infinite();
  for_each_host(execution, [&](HostId host) { slowest = std::min(slowest, speeds_[host]); });
  return slowest;
}

HostShares Executor::shares_for(TaskRef task, const SlotRanges& slots) const {
  const Needs needs =
      allocator_.has_limits() ? jobs_[task.job].workflow().needs(task.task) : Needs();
  return needs.is_any() ? platform_.shares(slots, needs) : HostShares();
}

void Executor::launch(const Launch& launch) {
  ActiveJob& job = jobs_[launch.task.job];
  if (!launch.ready) {
    // Tasks from a queue come in no order of ids. This lets the waits for memory overlap.
    prefetch_whole(job);
    prefetch_whole(job.workflow());
    job.tasks.prefetch(launch.task.task);
    job.workflow().runtimes.prefetch(launch.task.task);
    prefetch_memory(job.workflow().graph.parents(launch.task.task).data());
  }
  job.tasks[launch.task.task].stage = Stage::kLaunched;
  ++job.live_attempts;
  const AttemptId id = all_.take();
  allocator_.allocate(launch.slots, id);
  Execution& execution = all_[id];
  execution.task = launch.task;
  execution.state = Execution::State::kStaging;
  execution.kind = job.workflow().kind(launch.task.task);
  execution.is_second = launch.backs_up.has_value();
  execution.booking = launch.booking;
  execution.rival = launch.backs_up;
  execution.ticket = 0;
  execution.missing = 0;
  execution.progress = {};
  execution.was_fetched = launch.ready.has_value();
  execution.is_obsolete = false;
  execution.launched = events_.now();
  if (allocator_.has_limits()) {
    execution.needs = job.workflow().needs(launch.task.task);
    allocator_.take(shares_for(launch.task, launch.slots));
  }
  Attempt& record = execution.record;
  record.task = launch.task.task;
  record.host = platform_.host_of_slot[first_of(launch.slots)];
  record.cores = job.workflow().width(record.task);
  record.ready = launch.ready.value_or(job.job.arrival);
  record.is_backup = launch.backs_up.has_value();
  record.slots = launch.slots;
  record.reading = record.writing = {};
  execution.estimate = job.estimate(record.task, record.host);
  execution.weight =
      execution.kind == TaskKind::kOrdinary ? job.job.estimate(record.task).value() : 1;
  if (launch.backs_up) {
    all_[*launch.backs_up].rival = id;
  }

  if (!speeds_.are_constant()) {
    for_each_host(execution, [&](HostId host) {
      if (execution.is_live() && speeds_[host] == Speed()) {
        ++refusals_;
        lose(id, host, Execution::State::kRefused);
      }
    });
  }
  if (!execution.is_live()) {
    return;
  }
  Seconds valid_from = launch.valid_from;
  if (dispatch_ > Seconds()) {
    valid_from = dispatcher_free_ =
        std::max({valid_from, dispatcher_free_, events_.now()}) + dispatch_;
  }
  if (valid_from > events_.now()) {
    stager_.announce(valid_from, delivery_for(id));
  } else {
    fetch_inputs(id);
  }
}

Delivery Executor::delivery_for(AttemptId id) {
  Execution& execution = all_[id];
  if (execution.ticket == 0) {
    execution.ticket = stager_.new_ticket();
    staging_.emplace(execution.ticket, id);
  }
  return {execution.task, execution.ticket};
}

void Executor::fetch_inputs(AttemptId id) {
  Execution& execution = all_[id];
  const ActiveJob& job = jobs_[execution.task.job];
  if (!take_over_fetch(id) && (!execution.was_fetched || job.follows_files) &&
      job.has_inputs(execution.task.task)) {
    Seconds last_certain;
    const auto sent = [&](std::optional<Seconds> arrival) {
      // Files that are there already did not arrive now.
      if (!job.follows_files || !execution.was_fetched || arrival > events_.now()) {
        last_certain = std::max(last_certain, arrival.value_or(Seconds()));
      }
      execution.missing += arrival ? 0U : 1U;
    };
    if (job.follows_files) {
      execution.holds_files = true;
      stager_.gather(job, execution.record.host, delivery_for(id), execution.was_fetched, sent);
    } else {
      stager_.fetch(job, execution.record.host, delivery_for(id), sent);
    }
    execution.record.ready = std::max(execution.record.ready, last_certain);
    if (last_certain > events_.now()) {
      ++execution.missing;
      stager_.announce(last_certain, delivery_for(id));
    }
  }
  if (execution.missing == 0) {
    start(id);
  }
}

bool Executor::input_arrived(Delivery delivery) {
  const auto entry = delivery.ticket == 0 ? staging_.end() : staging_.find(delivery.ticket);
  if (entry == staging_.end()) {
    const auto ahead = fetched_.find(delivery.receiver);
    if (ahead == fetched_.end() || ahead->second.ticket != delivery.ticket) {
      return false;
    }
    --ahead->second.missing;
    ahead->second.ready = std::max(ahead->second.ready, events_.now());
    return true;
  }
  const AttemptId id = entry->second;
  Execution& execution = all_[id];
  if (execution.state == Execution::State::kRunning) {
    end_io(execution);
    if (execution.step == Execution::Step::kReading) {
      compute(id);
    } else {
      execution.step = Execution::Step::kWritten;
      events_.push(events_.now(), EventKind::kAttemptDue,
                   {static_cast<std::uint32_t>(id), ++execution.version});
    }
  } else if (execution.missing == 0) {
    // With no input asked for yet, this is the order itself.
    fetch_inputs(id);
  } else if (--execution.missing == 0) {
    execution.record.ready = events_.now();
    start(id);
  }
  return true;
}

void Executor::start(AttemptId id) {
  Execution& execution = all_[id];
  Attempt& record = execution.record;
  ActiveJob& job = jobs_[execution.task.job];
  end_delivery(execution);
  execution.state = Execution::State::kRunning;
  record.start = events_.now();
  record.number = ++job.tasks[record.task].attempts;
  if (record.cores > 1 && job.workflow().needs(record.task).is_on_one_host) {
    spread_ += platform_.shares(record.slots, {}).size() > 1 ? 1U : 0U;
  }
  job.first_start = execution.job_start = job.first_start.value_or(record.start);

  record.staging = record.start - execution.launched;
  staging_time_ += record.staging;
  if (!job.follows_files || !begin_io(id, Access::kRead)) {
    compute(id);
  }
}

void Executor::end_delivery(Execution& execution) {
  if (execution.ticket != 0) {
    staging_.erase(std::exchange(execution.ticket, 0));
  }
}

// Until it ends, the record holds the time at which it began.
bool Executor::begin_io(AttemptId id, Access access) {
  Execution& execution = all_[id];
  if (!stager_.access(jobs_[execution.task.job], execution.record.host, access, delivery_for(id))) {
    end_delivery(execution);
    return false;
  }
  ++in_io_;
  execution.step = access == Access::kRead ? Execution::Step::kReading : Execution::Step::kWriting;
  (access == Access::kRead ? execution.record.reading : execution.record.writing) = events_.now();
  return true;
}

void Executor::end_io(Execution& execution) {
  Seconds& time = execution.step == Execution::Step::kReading ? execution.record.reading
                                                              : execution.record.writing;
  time = events_.now() - time;
  io_time_ += time;
  --in_io_;
  end_delivery(execution);
}

void Executor::compute(AttemptId id) {
  Execution& execution = all_[id];
  const Attempt& record = execution.record;
  const ActiveJob& job = jobs_[execution.task.job];
  execution.step = Execution::Step::kComputing;
  const MapReduce* phased = job.workflow().map_reduce.get();
  execution.progress = {
      job.job.work(record.task, record.host), execution.kind,
      phased == nullptr ? PhaseShares() : phased->shares_on(record.host, execution.kind),
      events_.now()};
  if (job.waits_at_barrier(record.task)) {
    limit_to_outputs(execution);
    at_barrier_.push_back(id);
  }
  execution.progress.set_pace(pace(execution), events_.now());
  announce_end(id);
}

void Executor::limit_to_outputs(Execution& execution) const {
  const ActiveJob& job = jobs_[execution.task.job];
  execution.progress.limit_first_phase(
      static_cast<double>(job.done_before_barrier) / static_cast<double>(job.barrier()),
      events_.now());
}

void Executor::announce_end(AttemptId id) {
  Execution& execution = all_[id];
  if (const Seconds end = execution.progress.end(); end != kNever) {
    progressing_ += std::exchange(execution.has_end, true) ? 0U : 1U;
    events_.push(end, EventKind::kAttemptDue,
                 {static_cast<std::uint32_t>(id), ++execution.version});
  }
}

std::optional<AttemptId> Executor::due(const EventSubject& subject) {
  const AttemptId id{subject[0]};
  Execution& execution = all_[id];
  if (execution.state != Execution::State::kRunning || execution.version != subject[1]) {
    return std::nullopt;
  }
  if (execution.step == Execution::Step::kComputing && jobs_[execution.task.job].follows_files &&
      begin_io(id, Access::kWrite)) {
    execution.has_end = false;
    --progressing_;
    return std::nullopt;
  }
  return id;
}

void Executor::announce_outputs() {
  std::erase_if(at_barrier_, [&](AttemptId id) {
    limit_to_outputs(all_[id]);
    announce_end(id);
    return !jobs_[all_[id].task.job].waits_at_barrier(all_[id].task.task);
  });
}

void Executor::stop(AttemptId id, Outcome outcome) {
  Execution& execution = all_[id];
  ActiveJob& job = jobs_[execution.task.job];
  --job.live_attempts;
  ++execution.version;
  if (execution.ticket != 0) {
    stager_.call_off(Delivery{execution.task, execution.ticket});
  }
  if (std::exchange(execution.holds_files, false)) {
    stager_.release(execution.task, execution.record.host);
  }
  if (execution.state == Execution::State::kStaging) {
    end_delivery(execution);
    return;
  }
  if (execution.ticket != 0) {
    end_io(execution);
  }
  if (std::exchange(execution.has_end, false)) {
    --progressing_;
  } else {
    std::erase(at_barrier_, id);
  }
  execution.record.end = events_.now();
  execution.record.outcome = outcome;
  trace_.attempt_ended(job.job, execution.record);
}

void Executor::release(AttemptId id) {
  Execution& execution = all_[id];
  if (execution.rival) {
    all_[*execution.rival].rival.reset();
    all_[*execution.rival].is_second = false;
  }
  allocator_.release(execution.record.slots);
  if (execution.needs.is_any()) {
    allocator_.give_back(platform_.shares(execution.record.slots, execution.needs));
  }
  execution.state = Execution::State::kUnused;
  all_.give_back(id);
}

void Executor::lose(AttemptId id, HostId host, Execution::State state) {
  stop(id, Outcome::kFailed);
  all_[id].progress.set_pace(Speed(), events_.now());
  all_[id].state = state;
  lost_[host].push_back(id);
}

void Executor::host_changed(HostId host) {
  for (auto ahead = fetched_.begin(); speeds_[host] == Speed() && ahead != fetched_.end();) {
    if (const auto each = ahead++; each->second.host == host) {
      call_off(each);
    }
  }
  std::optional<AttemptId> previous;
  for (const SlotId slot : platform_.hosts[host].slots) {
    const std::optional<AttemptId> id = allocator_.holder(slot);
    if (!id || std::exchange(previous, id) == id || !all_[*id].is_live()) {
      continue;
    }
    Execution& execution = all_[*id];
    if (speeds_[host] == Speed()) {
      lose(*id, host, Execution::State::kLost);
    } else if (execution.state == Execution::State::kRunning &&
               execution.step == Execution::Step::kComputing) {
      // If another of its hosts failed at this instant, that host's turn is still to come.
      execution.progress.set_pace(pace(execution), events_.now());
      announce_end(*id);
    }
  }
}

std::vector<AttemptId> Executor::take_lost(HostId host) {
  auto entry = lost_.extract(host);
  return entry ? std::move(entry.mapped()) : std::vector<AttemptId>();
}

}  // namespace echelon
