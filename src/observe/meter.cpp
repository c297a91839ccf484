#include "observe/meter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "observe/least_effort.hpp"
#include "observe/task_name.hpp"

namespace echelon {
namespace {

// The customary bound, which keeps very short jobs from ruling the mean slowdown.
constexpr Seconds kShortestCountedRun{10};

}  // namespace

double bounded_slowdown(Seconds turnaround, Seconds runtime) {
  return std::max(1.0, turnaround / std::max(runtime, kShortestCountedRun));
}

std::array<std::string, kSizeClassBounds.size() + 1> size_class_names() {
  const auto [serial, small] = kSizeClassBounds;
  return {fmt::format("{}", serial), fmt::format("{}-{}", serial + 1, small),
          fmt::format("{}+", small + 1)};
}

void Slowdowns::add(Seconds turnaround, std::optional<Seconds> alone) {
  is_incomplete = is_incomplete || !alone;
  if (alone) {
    ++jobs;
    sum += turnaround / *alone;
    most = std::max(most, turnaround / *alone);
  }
}

Meter::Meter(const Platform& platform, Warmup warmup, bool breaks_down,
             std::span<const JobClass> watched)
    : platform_(platform),
      warmup_(warmup),
      breaks_down_(breaks_down),
      has_one_cluster_(platform.cluster_count() == 1),
      total_speed_(platform.total_speed()) {
  for (const Host& host : platform.hosts) {
    top_speed_ = std::max(top_speed_, host.speed);
  }
  for (const JobClass& jobs : watched) {
    watched_.push_back({jobs});
  }
}

template <class Visit>
void Meter::for_each_group(NodeId cluster, const OpenJob& open, const Visit& visit) {
  visit(all_);
  for (JobGroup* group : open.classes) {
    visit(*group);
  }
  if (!by_kind_.empty()) {
    visit(by_kind_[open.is_rigid ? 1 : 0]);
  }
  if (breaks_down_) {
    if (!has_one_cluster_) {
      visit(by_cluster_[cluster]);
    }
    visit(by_size_.at(open.size_class));
  }
}

void Meter::classify(const Job& job, OpenJob& open) {
  if (job.workflow_class) {
    WorkflowGroup& group = by_workflow_[job.workflow_class->id];
    group.workflow_class = job.workflow_class;
    open.classes.push_back(&group.jobs);
  }
  for (WatchedGroup& group : watched_) {
    if (group.jobs.holds(job)) {
      open.classes.push_back(&group.measured);
    }
  }
  if (!breaks_down_) {
    return;
  }
  open.is_rigid = job.is_rigid;
  is_first_rigid_ = is_first_rigid_.value_or(job.is_rigid);
  if (is_first_rigid_ != job.is_rigid && by_kind_.empty()) {
    by_kind_.resize(2);
    by_kind_[job.is_rigid ? 0 : 1] = all_;
  }
  for (std::size_t place = 0; job.request && place < kOwnerNames.size(); ++place) {
    if (const std::string& name = job.request->owner.*kOwnerNames.at(place); !name.empty()) {
      open.classes.push_back(&by_owner_.at(place)[name]);
    }
  }
}

const JobGroup* Meter::of_cluster(NodeId cluster) const {
  if (has_one_cluster_) {
    return &all_;
  }
  const auto group = by_cluster_.find(cluster);
  return group == by_cluster_.end() ? nullptr : &group->second;
}

const JobGroup* Meter::of_kind(bool is_rigid) const {
  if (by_kind_.empty()) {
    return is_first_rigid_ == is_rigid ? &all_ : nullptr;
  }
  return &by_kind_[is_rigid ? 1 : 0];
}

void Meter::job_rejected(const Job& job) {
  ++tally_.jobs_rejected;
  const bool is_measured =
      warmup_.is_over(jobs_seen_++, first_arrival_.value_or(job.arrival), job.arrival);
  for (WatchedGroup& group : watched_) {
    if (group.jobs.holds(job)) {
      ++group.rejected;
      group.lost_after_warmup += is_measured ? 1U : 0U;
    }
  }
}

void Meter::job_arrived(const Job& job) {
  if (!first_arrival_) {
    first_arrival_ = last_finish_ = job.arrival;
  }
  const bool is_later = std::exchange(last_arrival_, job.arrival) < job.arrival;
  tally_.final_backlog = 0;
  if (warmup_.is_over(jobs_seen_++, *first_arrival_, job.arrival)) {
    measured_instants_ += is_later || warm_from_ == kNever ? 1U : 0U;
    warm_from_ = std::min(warm_from_, job.arrival);
  }
  const auto size_class = std::ranges::lower_bound(kSizeClassBounds, widest_task(*job.workflow)) -
                          kSizeClassBounds.begin();
  OpenJob& open = open_.add(job.id);
  open.size_class = static_cast<std::size_t>(size_class);
  open.is_measured = warm_from_ != kNever;
  classify(job, open);
  const Effort effort = least_effort(job, platform_, top_speed_);
  open.work = effort.work / total_speed_;
  chain_bound_ = std::max(chain_bound_, job.arrival + effort.chain);
  work_bound_ = std::max(work_bound_, job.arrival) + effort.work / total_speed_;
  serial_time_ += effort.serial;
}

void Meter::count(const Job& job, const Attempt& attempt) {
  tally_.backups_started += attempt.is_backup ? 1U : 0U;
  tally_.attempts_failed += attempt.outcome == Outcome::kFailed ? 1U : 0U;
  if (attempt.outcome != Outcome::kDone) {
    tally_.wasted += (attempt.end - attempt.start) * attempt.cores;
    return;
  }
  ++tally_.tasks;
  tally_.backups_won += attempt.is_backup ? 1U : 0U;
  if (job.workflow->kind(attempt.task) == TaskKind::kMap) {
    ++tally_.maps;
    const std::vector<HostId> holders = job.workflow->map_reduce->replicas().holders(
        {job.id, attempt.task}, platform_.hosts.size());
    tally_.local_maps += static_cast<std::uint64_t>(std::ranges::count(holders, attempt.host));
  }
}

void Meter::attempt_ended(const Job& job, const Attempt& attempt) {
  count(job, attempt);
  last_finish_ = attempt.end;
  OpenJob& open = open_[job.id];
  const NodeId cluster = platform_.hosts[attempt.host].cluster;
  if (attempt.start < open.first_start) {
    open.first_start = attempt.start;
    open.cluster = cluster;
  }
  for_each_group(cluster, open, [&](JobGroup& group) {
    group.busy +=
        std::max(Seconds(), attempt.end - std::max(attempt.start, warm_from_)) * attempt.cores;
    if (breaks_down_) {
      group.busy_cores.add(attempt.start - first_arrival(), attempt.end - first_arrival(),
                           attempt.cores);
    }
  });
}

// A workflow may start at once and wait later, so it is behind once it would have ended alone.
void Meter::close_watched(const Job& job, const OpenJob& open) {
  const Seconds alone =
      job.workflow_class ? job.workflow_class->time_alone.value_or(Seconds()) : Seconds();
  for (WatchedGroup& group : watched_) {
    if (group.jobs.holds(job)) {
      ++group.completed;
      group.backlog.hold(job.arrival + alone, alone > Seconds() ? last_finish_ : open.first_start,
                         open.work);
      group.backlog.serve(open.first_start, last_finish_, open.work);
      if (open.is_measured) {
        group.backlog.offer(job.arrival, open.work, job.is_rigid);
      }
    }
  }
}

void Meter::job_ended(const Job& job) {
  ++tally_.jobs_completed;
  const OpenJob& open = open_[job.id];
  tally_.final_backlog +=
      open.first_start > last_arrival_ && last_arrival_ > first_arrival() ? 1U : 0U;
  close_watched(job, open);
  const Seconds wait = open.first_start - job.arrival;
  const Seconds turnaround = last_finish_ - job.arrival;
  for_each_group(open.cluster, open, [&](JobGroup& group) {
    group.queued += std::max(Seconds(), open.first_start - std::max(job.arrival, warm_from_));
    if (breaks_down_) {
      group.queue_length.add(job.arrival - first_arrival(), open.first_start - first_arrival(), 1);
    }
    if (open.is_measured) {
      ++group.jobs;
      group.wait += wait;
      group.longest_wait = std::max(group.longest_wait, wait);
      group.waits.add(wait.value());
      group.turnaround += turnaround;
      group.longest_turnaround = std::max(group.longest_turnaround, turnaround);
      group.turnarounds.add(turnaround.value());
      group.bounded_slowdown += bounded_slowdown(turnaround, last_finish_ - open.first_start);
      if (job.workflow_class) {
        group.slowdowns.add(turnaround, job.workflow_class->time_alone);
        group.slowdowns_over_flat.add(turnaround, job.workflow_class->time_alone_flat);
      }
    }
  });
  open_.erase(job.id);
}

void Meter::job_failed(const Job& job, TaskId task) {
  const OpenJob* open = open_.find(job.id);
  const bool is_measured = open != nullptr && open->is_measured;
  if (open != nullptr) {
    open_.erase(job.id);
  }
  for (WatchedGroup& group : watched_) {
    if (group.jobs.holds(job)) {
      ++group.failed;
      group.lost_after_warmup += is_measured ? 1U : 0U;
    }
  }
  if (tally_.jobs_failed++ == 0) {
    first_failure_ = task_name(job, task);
  }
}

void Meter::host_changed(HostId host, Seconds /*time*/, Speed speed) {
  tally_.host_failures += speed == Speed() ? 1U : 0U;
  was_any_host_faster_ = was_any_host_faster_ || speed > platform_.hosts[host].speed;
}

std::optional<Seconds> Meter::lone_critical_path() const {
  if (jobs_seen_ != 1 || tally_.jobs_completed != 1 || by_workflow_.empty()) {
    return std::nullopt;
  }
  return chain_bound_ - first_arrival();
}

std::optional<Seconds> Meter::lower_bound() const {
  if (was_any_host_faster_ || tally_.jobs_failed > 0) {
    return std::nullopt;
  }
  return std::max(chain_bound_, work_bound_) - first_arrival();
}

}  // namespace echelon
