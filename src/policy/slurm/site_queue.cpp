#include "policy/slurm/site_queue.hpp"

#include <cmath>
#include <limits>

#include "policy/priority/multifactor.hpp"
#include "policy/slurm/site_queues.hpp"

namespace echelon::slurm {

SiteQueue::SiteQueue(const SlurmSite& site, const SchedulerSettings& settings, bool is_prompt)
    : site_(site),
      settings_(settings),
      is_prompt_(is_prompt),
      cycles_(settings, site.phases, is_prompt),
      fair_share_(site),
      nodes_(site),
      reserved_(site),
      up_(site.nodes.size()),
      promised_(site.nodes.size()) {
  rank_preemptors();
}

bool SiteQueue::goes_before(const Pending& a, const Pending& b) {
  if (!a.lifted && !b.lifted) {
    return a.rank() < b.rank();
  }
  const auto place = [](const Pending& job) {
    const auto [rank, level] = job.lifted.value_or(std::pair(job.rank(), 0U));
    return std::tuple(rank, -std::int64_t{level}, job.rank());
  };
  return place(a) < place(b);
}

void SiteQueue::push(const WaitingTask& task, const Cores& /*cores*/) {
  arrived_.push_back(task);
}

std::vector<WaitingTask> SiteQueue::drain() {
  std::vector<WaitingTask> tasks = std::exchange(arrived_, {});
  for (std::deque<Pending>* jobs : {&line_, &held_}) {
    for (const Pending& job : std::exchange(*jobs, {})) {
      tasks.push_back(job.task);
      returning_[job.task.order] = job.since;
    }
  }
  watched_ = 0;
  return tasks;
}

// Backups and urgent tasks take cores without asking the policy.
void SiteQueue::read_roster(const Cores& cores) {
  nodes_.restore(std::exchange(taken_by_others_, {}));
  const HostBooks& books = cores.books();
  for (const HostId host : books.hosts()) {
    const HostBooks::Entry& entry = books[host];
    up_.set(host, entry.speed > Speed());
    Resources surplus = nodes_.free(host);
    if (!entry.free.covers(surplus)) {
      const Resources left = least_of(surplus, entry.free);
      surplus = {surplus.cores - left.cores, surplus.gpus - left.gpus,
                 left.memory < surplus.memory ? surplus.memory - left.memory : Bytes()};
      taken_by_others_.push_back({host, surplus});
    }
    // A time limit does not depend on the node, so it must allow for the slowest.
    if (entry.speed > Speed() && (pace_ == Speed() || entry.speed < pace_)) {
      pace_ = entry.speed;
    }
  }
  nodes_.withhold(taken_by_others_);
}

void SiteQueue::set_priority(Pending& job) {
  const PrioritySettings& weights = site_.priority;
  double points = job.terms().fixed_priority + age_points(weights, ordered_at_ - job.since);
  if (weights.fair_share_weight > 0) {
    points += weights.fair_share_weight * fair_share_.factor(job.terms().association);
  }
  job.priority = static_cast<std::uint32_t>(
      std::clamp<double>(points, 1, std::numeric_limits<std::uint32_t>::max()));
  if (plugged_priority_) {
    job.priority = plugged_priority_->under_slurm(job.task, now_, job.since, job.priority);
  }
}

void SiteQueue::advance(Seconds now) {
  now_ = now;
  fair_share_.advance(now);
  bool has_changed = reserved_.advance(now);
  if (has_changed) {
    islands_.clear();
  }
  if (std::exchange(ordered_at_, fair_share_.last_calculation()) !=
      fair_share_.last_calculation()) {
    has_changed = has_changed || has_run_minutes_ || settings_.bf_min_age_reserve > 0 ||
                  site_.preemption.by != PreemptSettings::By::kNothing;
    if (site_.priority.age_weight + site_.priority.fair_share_weight > 0 || plugged_priority_) {
      for (Pending& job : line_) {
        set_priority(job);
      }
      if (!std::ranges::is_sorted(line_, goes_before)) {
        std::ranges::sort(line_, goes_before);
        has_changed = true;
      }
    }
  }
  if (has_changed) {
    cycles_.changed(now);
  }
}

void SiteQueue::enqueue_arrivals(Cores& cores) {
  const auto enqueue = [&](Pending job) {
    set_priority(job);
    watched_ += job.is_watched ? 1U : 0U;
    line_.insert(std::ranges::upper_bound(line_, job, goes_before), job);
  };
  for (const WaitingTask& task : arrived_) {
    const auto known =
        returning_.empty() ? decltype(returning_)::node_type() : returning_.extract(task.order);
    Pending job{
        standing_of(*task.ticket), 0, known ? known.mapped() : now_ - task.ticket->age, task,
        task.work / pace_,         {}};
    job.is_watched = cores.is_watched(task);
    has_run_minutes_ =
        has_run_minutes_ || std::ranges::any_of(task.ticket->bounds, &Bound::is_on_run_minutes);
    if (job.since <= now_) {
      enqueue(job);
      cycles_.job_submitted(now_);
      continue;
    }
    held_.insert(std::ranges::upper_bound(held_, job.since, std::less(), &Pending::since), job);
    if (job.is_watched) {
      cores.tell_reason(task, told_[task.order] = "BeginTime");
    }
  }
  arrived_.clear();
  for (; !held_.empty() && held_.front().since <= now_; held_.pop_front()) {
    enqueue(held_.front());
    cycles_.changed(now_);
  }
}

Seconds SiteQueue::schedule(Seconds now, Cores& cores) {
  advance(now);
  if (std::exchange(is_disturbed_, false)) {
    read_roster(cores);
    islands_.clear();
    cycles_.changed(now);
  }
  if (up_.empty()) {
    return kNever;
  }
  if (polled_at_ != ordered_at_) {
    tell_waiting(ordered_at_ - std::exchange(polled_at_, ordered_at_), cores);
  }
  enqueue_arrivals(cores);
  const Cycles::Due due = cycles_.take_due(now);
  if (site_.preemption.by == PreemptSettings::By::kQos &&
      (due.is_full || due.is_quick || due.is_backfill)) {
    lift_preemptors();
  }
  if (due.is_full || due.is_quick) {
    run_main_loop(
        due.is_full ? line_.size() : static_cast<std::size_t>(settings_.default_queue_depth) + 1,
        cores);
  }
  if (due.is_backfill && !line_.empty()) {
    backfill(cores);
  }
  evict_due(cores);
  if (watched_ > 0) {
    tell_reasons(cores);
  }
  return next_look();
}

Seconds SiteQueue::next_look() const {
  Seconds next = std::min(held_.empty() ? kNever : held_.front().since,
                          evictions_.empty() ? kNever : evictions_.begin()->first);
  if (line_.empty()) {
    return next;
  }
  next = std::min({next, cycles_.next(), reserved_.next_change()});
  // Once no job runs, new priorities start nothing, and looking on could go on for ever.
  return now_ < nodes_.latest_end() ? std::min(next, ordered_at_ + site_.priority.period) : next;
}

Seconds SiteQueue::allow(const Pending& job, const HostSet& nodes, Seconds start) {
  (allowed_ = nodes) &= *job.terms().eligible;
  return reserved_.narrow(allowed_, job.terms().reservation, start, start + job.time_limit);
}

bool SiteQueue::may_reserve(const Pending& job) const {
  return job.priority >= settings_.bf_min_prio_reserve &&
         now_ - job.since >= Seconds(settings_.bf_min_age_reserve);
}

void SiteQueue::start(Pending& job, NodeTable::Placement placement, std::string_view by,
                      Cores& cores) {
  // While files keep the agent busy it shows no free core, and it disturbs the policy afterwards.
  if (!best_free_partition(cores.partitions(), 1)) {
    return;
  }
  if (job.is_watched) {
    tell_priority(job, cores);
    cores.tell_figure(job.task, by, 1);
    cores.tell_reason(job.task, told_[job.task.order] = "");
    --watched_;
  }
  job.has_started = true;
  const Terms& terms = job.terms();
  const Seconds end = now_ + job.time_limit;
  nodes_.take(placement.held, end);
  limits_.count(terms, placement.held, end, 1);
  fair_share_.change_rate(terms.association,
                          terms.tres[Tres::kBilling] * site_.qos[terms.qos].usage_factor, now_);
  const StartId id = cores.start_on(job.task, placement.used);
  running_.resize(std::max(running_.size(), index(id) + 1));
  running_[index(id)] = {&terms, job.task.order, now_, end, std::move(placement.held)};
  if (!is_prompt_) {
    cycles_.changed(now_);
  }
}

// They are among the first `count`.
void SiteQueue::remove_started(std::size_t count) {
  const auto end = line_.begin() + static_cast<std::ptrdiff_t>(count);
  const auto kept = std::remove_if(std::reverse_iterator(end), line_.rend(),
                                   [](const Pending& job) { return job.has_started; });
  line_.erase(line_.begin(), kept.base());
}

void SiteQueue::stopped(const Stopped& attempt) {
  const StartId id = attempt.id;
  const Seconds now = attempt.time;
  if (index(id) >= running_.size() || running_[index(id)].terms == nullptr) {
    disturbed();
    return;
  }
  advance(now);
  Running& run = running_[index(id)];
  const Terms& terms = *std::exchange(run.terms, nullptr);
  nodes_.give_back(run.held, run.end);
  limits_.count(terms, run.held, run.end, -1);
  // Slurm charges a job at its end only if it enforces limits. Else it forgets what the job has
  // used since the last calculation.
  fair_share_.change_rate(
      terms.association, -terms.tres[Tres::kBilling] * site_.qos[terms.qos].usage_factor,
      site_.enforces_limits ? now : std::max(run.start, fair_share_.last_calculation()));
  if (run.is_preempted) {
    std::erase_if(evictions_, [&](const auto& eviction) { return eviction.second == id; });
  }
  is_disturbed_ = is_disturbed_ || !taken_by_others_.empty();
  cycles_.job_ended(now);
}

}  // namespace echelon::slurm

namespace echelon {
namespace {

/// Looks at every event, with no limit that the policy does not have itself.
std::unique_ptr<QueuePolicy> make_prompt(const SlurmSite& site, std::size_t tested,
                                         std::size_t reserved) {
  slurm::SchedulerSettings settings;
  settings.backfills = tested > 0;
  settings.bf_resolution = 0;
  settings.bf_window = settings.bf_node_space_size = kNever.value();
  settings.bf_max_job_test = static_cast<double>(tested);
  settings.bf_job_part_count_reserve = static_cast<double>(reserved);
  return std::make_unique<slurm::SiteQueue>(site, settings, true);
}

}  // namespace

std::unique_ptr<QueuePolicy> make_slurm(const SlurmSite& site) {
  return std::make_unique<slurm::SiteQueue>(site, site.scheduler, false);
}

std::unique_ptr<QueuePolicy> make_site_fcfs(const SlurmSite& site) {
  return make_prompt(site, 0, 0);
}

std::unique_ptr<QueuePolicy> make_site_easy(const SlurmSite& site) {
  return make_prompt(site, kMostTasksTried, 1);
}

std::unique_ptr<QueuePolicy> make_site_conservative(const SlurmSite& site, std::size_t depth) {
  return make_prompt(site, depth, depth);
}

}  // namespace echelon
