#include "control/agent/speculation.hpp"

#include <algorithm>
#include <set>

namespace echelon {

void Speculation::hear(const AttemptEnded::Completion& completion) {
  speculator_->finished(completion.report, static_cast<double>(completion.tasks_of_kind) *
                                               context_.beliefs.share_of_cores);
}

void Speculation::hear(Heartbeat& heartbeat) {
  std::vector<Heartbeat::Running>& all = heartbeat.running;
  const auto job_of = [](const Heartbeat::Running& running) { return running.task.job; };
  if (!std::ranges::is_sorted(all, {}, job_of)) {
    std::ranges::stable_sort(all, {}, job_of);
  }
  for (; confirmed_ < heartbeat.backup_orders; ++confirmed_) {
    unconfirmed_.pop_front();
  }
  heartbeat.backups += unconfirmed_.size();
  const std::set<TaskRef> backed_up(unconfirmed_.begin(), unconfirmed_.end());
  forecasts_.clear();
  reports_.clear();
  for (const Heartbeat::Running& running : all) {
    reports_.push_back(running.progress);
    if (backed_up.contains(running.task)) {
      reports_.back().may_be_backed_up = false;
    }
    forecasts_.push_back({running.id, heartbeat.time + speculator_->time_to_end(running.progress)});
  }
  context_.events.ends_forecast(forecasts_);
  speculate(heartbeat);
}

void Speculation::speculate(Heartbeat& heartbeat) {
  const Roster& roster = context_.beliefs.slaves;
  const std::size_t cap = speculator_->cap(roster.cores_up());
  std::array<std::optional<std::vector<SlotId>>, kTaskKinds> spare_by_kind;
  const auto spare_for = [&](TaskKind kind) -> std::vector<SlotId>& {
    if (queue_ == nullptr) {
      return heartbeat.idle;
    }
    std::optional<std::vector<SlotId>>& spare = spare_by_kind.at(index(kind));
    return spare ? *spare : spare.emplace(queue_->spare_slots(kind));
  };
  const auto could_go = [&](const ProgressReport& report) {
    return report.may_be_backed_up && !spare_for(report.kind).empty();
  };
  const std::vector<Heartbeat::Running>& all = heartbeat.running;
  for (std::size_t first = 0, last = 0; first < all.size(); first = last) {
    const JobId job = all[first].task.job;
    while (last < all.size() && all[last].task.job == job) {
      ++last;
    }
    const auto reports = std::span(reports_).subspan(first, last - first);
    if (heartbeat.backups >= cap || std::ranges::none_of(reports, could_go)) {
      continue;
    }
    const Proposal proposal = speculator_->propose(
        {job, heartbeat.time - all[first].job_start, reports, roster.hosts().size(),
         roster.cores_up(), heartbeat.backups, heartbeat.time});
    for (const ProgressReport* report : proposal.stragglers) {
      const Heartbeat::Running& straggler = all[static_cast<std::size_t>(report - reports_.data())];
      heartbeat.backups +=
          heartbeat.backups < cap && back_up(straggler, proposal, spare_for(report->kind)) ? 1U
                                                                                           : 0U;
    }
  }
}

bool Speculation::back_up(const Heartbeat::Running& straggler, const Proposal& proposal,
                          std::vector<SlotId>& spare) {
  const ProgressReport& report = straggler.progress;
  for (auto slot = spare.begin(); slot != spare.end();) {
    const HostId host = context_.beliefs.slaves.host_of(*slot);
    if (host == report.host ||
        std::ranges::binary_search(proposal.slow_hosts.at(index(report.kind)), host) ||
        (proposal.proven_hosts && !std::ranges::binary_search(*proposal.proven_hosts, host))) {
      ++slot;
      continue;
    }
    const bool is_started = start_backup(straggler, *slot);
    slot = spare.erase(slot);
    if (is_started) {
      unconfirmed_.push_back(straggler.task);
      return true;
    }
  }
  return false;
}

bool Speculation::start_backup(const Heartbeat::Running& straggler, SlotId slot) {
  if (queue_ != nullptr) {
    return queue_->back_up(straggler, slot);
  }
  Outbox& out = context_.out;
  out.pay_for_decision();
  const Seconds valid_from = out.dispatch();
  out.order(Start{straggler.task,
                  context_.beliefs.slaves.host_of(slot),
                  {{slot, 1}},
                  {},
                  valid_from,
                  straggler.progress.attempt});
  return true;
}

}  // namespace echelon
