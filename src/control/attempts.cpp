#include "control/attempts.hpp"

#include <algorithm>
#include <utility>

namespace echelon {

Attempts::Attempts(const Platform& platform, World& world, ActiveJobs& jobs, TraceSink& trace,
                   Owner& owner)
    : platform_(platform),
      world_(world),
      jobs_(jobs),
      trace_(trace),
      owner_(owner),
      occupants_(world.is_dynamic() ? platform.slot_count() : 0) {}

template <class Visit>
void Attempts::for_each_host(const Execution& execution, const Visit& visit) const {
  for (const IdRange<SlotId> slots : execution.record.slots) {
    const HostId first = platform_.host_of_slot[slots.front()];
    const HostId last = platform_.host_of_slot[slots[slots.size() - 1]];
    for (const HostId host : IdRange(first, index(last) - index(first) + 1)) {
      visit(host);
    }
  }
}

Speed Attempts::pace(const Execution& execution) const {
  Speed slowest = Speed::infinite();
  for_each_host(execution, [&](HostId host) { slowest = std::min(slowest, world_.speed(host)); });
  return slowest;
}

AttemptId Attempts::launch(const Launch& launch) {
  ActiveJob& job = jobs_[launch.task.job];
  job.tasks[launch.task.task].stage = Stage::kLaunched;
  const AttemptId id = all_.take();
  Execution& execution = all_[id];
  execution.task = launch.task;
  execution.state = Execution::State::kStaging;
  execution.kind = job.workflow().kind(launch.task.task);
  execution.is_second = launch.backs_up.has_value();
  execution.booking = launch.booking;
  execution.twin = launch.backs_up;
  execution.ticket = 0;
  execution.progress = {};
  Attempt& record = execution.record;
  record.task = launch.task.task;
  record.host = platform_.host_of_slot[launch.slots.front().front()];
  record.cores = job.workflow().width(record.task);
  record.ready = launch.ready.value_or(job.job.arrival);
  record.is_backup = launch.backs_up.has_value();
  record.slots = launch.slots;
  if (launch.backs_up) {
    all_[*launch.backs_up].twin = id;
  }

  if (occupants_.size() > 0) {
    for_each_slot(launch.slots, [&](SlotId slot) { occupants_[slot] = id; });
    for_each_host(execution, [&](HostId host) {
      if (execution.is_live() && world_.speed(host) == Speed()) {
        ++refusals_;
        lose(id, host, Execution::State::kRefused);
      }
    });
  }
  if (!execution.is_live()) {
    return id;
  }
  if (launch.ready) {
    start(id);
  } else if (launch.order_arrives > world_.now()) {
    execution.missing = 0;
    await(id, launch.order_arrives);
  } else {
    fetch_inputs(id);
  }
  return id;
}

void Attempts::await(AttemptId id, Seconds time) {
  Execution& execution = all_[id];
  if (execution.ticket == 0) {
    execution.ticket = jobs_.new_ticket();
    staging_.emplace(execution.ticket, id);
  }
  world_.announce_input(time, {execution.task, execution.ticket});
}

void Attempts::fetch_inputs(AttemptId id) {
  Execution& execution = all_[id];
  execution.missing = 0;
  const HostId host = execution.record.host;
  Seconds last_certain;
  jobs_[execution.task.job].for_each_input(
      execution.task.task, host, platform_, [&](HostId from, Bytes size) {
        await(id, kNever);
        const std::optional<Seconds> arrival =
            world_.send(from, host, size, {execution.task, execution.ticket});
        last_certain = std::max(last_certain, arrival.value_or(Seconds()));
        execution.missing += arrival ? 0U : 1U;
      });
  execution.record.ready = std::max(execution.record.ready, last_certain);
  if (last_certain > world_.now()) {
    ++execution.missing;
    await(id, last_certain);
  }
  if (execution.missing == 0) {
    start(id);
  }
}

bool Attempts::input_arrived(Delivery delivery) {
  const auto entry = delivery.ticket == 0 ? staging_.end() : staging_.find(delivery.ticket);
  if (entry == staging_.end()) {
    return false;
  }
  const AttemptId id = entry->second;
  Execution& execution = all_[id];
  // With no input asked for yet, this is the order itself.
  if (execution.missing == 0) {
    fetch_inputs(id);
  } else if (--execution.missing == 0) {
    execution.record.ready = world_.now();
    start(id);
  }
  return true;
}

void Attempts::start(AttemptId id) {
  Execution& execution = all_[id];
  Attempt& record = execution.record;
  ActiveJob& job = jobs_[execution.task.job];
  if (execution.ticket != 0) {
    staging_.erase(execution.ticket);
  }
  execution.state = Execution::State::kRunning;
  record.start = world_.now();
  record.number = ++job.tasks[record.task].attempts;
  job.first_start = job.first_start.value_or(record.start);

  const MapReduce* phased = job.workflow().map_reduce.get();
  execution.progress = {
      job.job.work(record.task, record.host), execution.kind,
      phased == nullptr ? PhaseShares() : phased->shares_on(record.host, execution.kind),
      record.start};
  if (job.waits_for_maps(record.task)) {
    execution.progress.limit_first_phase(
        static_cast<double>(job.maps_done) / static_cast<double>(job.maps()), record.start);
    early_reduces_.push_back(id);
  }
  execution.progress.set_pace(pace(execution), record.start);
  announce_end(id);
}

void Attempts::announce_end(AttemptId id) {
  Execution& execution = all_[id];
  if (const Seconds end = execution.progress.end(); end != kNever) {
    progressing_ += std::exchange(execution.has_end, true) ? 0U : 1U;
    world_.announce_end(end, id, ++execution.version);
  }
}

void Attempts::announce_map_outputs() {
  std::erase_if(early_reduces_, [&](AttemptId id) {
    const ActiveJob& job = jobs_[all_[id].task.job];
    all_[id].progress.limit_first_phase(
        static_cast<double>(job.maps_done) / static_cast<double>(job.maps()), world_.now());
    announce_end(id);
    return job.maps_done == job.maps();
  });
}

void Attempts::stop(AttemptId id, Outcome outcome) {
  Execution& execution = all_[id];
  ++execution.version;
  if (execution.state == Execution::State::kStaging) {
    staging_.erase(execution.ticket);
    if (execution.ticket != 0) {
      world_.call_off(Delivery{execution.task, execution.ticket});
    }
    return;
  }
  if (std::exchange(execution.has_end, false)) {
    --progressing_;
  } else {
    std::erase(early_reduces_, id);
  }
  execution.record.end = world_.now();
  execution.record.outcome = outcome;
  trace_.attempt_ended(jobs_[execution.task.job].job, execution.record);
}

void Attempts::release(AttemptId id) {
  Execution& execution = all_[id];
  if (execution.twin) {
    all_[*execution.twin].twin.reset();
    all_[*execution.twin].is_second = false;
  }
  for (const IdRange<SlotId> slots : execution.record.slots) {
    for (const SlotId slot : occupants_.size() > 0 ? slots : IdRange<SlotId>()) {
      occupants_[slot].reset();
    }
  }
  owner_.release(execution);
  execution.state = Execution::State::kUnused;
  all_.give_back(id);
}

void Attempts::finish(AttemptId id) {
  const std::optional<AttemptId> twin = all_[id].twin;
  stop(id, Outcome::kDone);
  release(id);
  if (twin && all_[*twin].is_live()) {
    kill(*twin);
  }
}

void Attempts::kill(AttemptId id) {
  stop(id, Outcome::kKilled);
  release(id);
}

void Attempts::lose(AttemptId id, HostId host, Execution::State state) {
  stop(id, Outcome::kFailed);
  all_[id].progress.set_pace(Speed(), world_.now());
  all_[id].state = state;
  lost_[host].push_back(id);
}

void Attempts::host_changed(HostId host) {
  std::optional<AttemptId> previous;
  for (const SlotId slot : platform_.hosts[host].slots) {
    const std::optional<AttemptId> id = occupants_[slot];
    if (!id || std::exchange(previous, id) == id || !all_[*id].is_live()) {
      continue;
    }
    Execution& execution = all_[*id];
    if (world_.speed(host) == Speed()) {
      lose(*id, host, Execution::State::kLost);
    } else if (execution.state == Execution::State::kRunning) {
      // If another of its hosts failed at this instant, that host's turn is still to come.
      execution.progress.set_pace(pace(execution), world_.now());
      announce_end(*id);
    }
  }
}

std::vector<Attempts::Loss> Attempts::write_off(HostId host) {
  std::vector<Loss> losses;
  if (const auto entry = lost_.extract(host)) {
    for (const AttemptId id : entry.mapped()) {
      const Execution& execution = all_[id];
      const ActiveJob* job = jobs_.find(execution.task.job);
      if (!execution.twin && job != nullptr &&
          job->tasks[execution.task.task].stage != Stage::kDone) {
        losses.push_back({execution.task, execution.state == Execution::State::kRefused});
      }
      release(id);
    }
  }
  return losses;
}

}  // namespace echelon
