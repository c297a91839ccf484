// A job that may preempt others takes as few as it can, the least important first. They go back to
// the queue, and start from the beginning.

#include "policy/slurm/site_queue.hpp"

namespace echelon::slurm {
namespace {

// KillWait and MessageTimeout, for which Slurm gives the victims time before it picks more.
constexpr Seconds kTimeToLeave{40};
constexpr std::uint32_t kTopQosLevel = 255;

}  // namespace

void SiteQueue::rank_preemptors() {
  lowest_tier_ = std::ranges::min(site_.partitions, {}, &Partition::tier).tier;
  qos_levels_ = IdVector<QosId, std::uint32_t>(site_.qos.size(), kTopQosLevel);
  for (bool is_settled = site_.preemption.by != PreemptSettings::By::kQos;
       !std::exchange(is_settled, true);) {
    for (const QosId id : site_.qos.ids()) {
      for (const QosId victim : site_.qos[id].preempts) {
        if (qos_levels_[id] > 0 && qos_levels_[victim] >= qos_levels_[id]) {
          qos_levels_[victim] = qos_levels_[id] - 1;
          is_settled = false;
        }
      }
    }
  }
  for (const QosId id : site_.qos.ids()) {
    qos_by_level_.push_back(id);
  }
  std::ranges::stable_sort(qos_by_level_, {}, [&](QosId id) { return qos_levels_[id]; });
}

// Before any priority come a reservation and the partition's tier.
std::uint32_t SiteQueue::standing_of(const Terms& terms) const {
  return (terms.was_running ? 1U << 17U : 0U) | (terms.reservation ? 1U << 16U : 0U) |
         site_.partitions[terms.partition].tier;
}

// Slurm puts a job ahead of those that it may preempt, and orders all other pairs by priority.
void SiteQueue::lift_preemptors() {
  IdVector<QosId, std::optional<Rank>> first(site_.qos.size());
  const auto lower = [](std::optional<Rank>& least, const std::optional<Rank>& rank) {
    least = rank && (!least || *rank < *least) ? rank : least;
  };
  for (const Pending& job : line_) {
    if (!job.terms().was_running) {
      lower(first[job.terms().qos], job.rank());
    }
  }
  IdVector<QosId, std::optional<Rank>> first_victim(site_.qos.size());
  for (const QosId id : qos_by_level_) {
    for (const QosId victim : site_.qos[id].preempts) {
      if (first[victim] && qos_levels_[victim] < qos_levels_[id]) {
        lower(first_victim[id], first[victim]);
        lower(first_victim[id], first_victim[victim]);
      }
    }
  }
  for (Pending& job : line_) {
    const QosId qos = job.terms().qos;
    const std::optional<Rank>& victim = first_victim[qos];
    job.lifted = victim && *victim < job.rank()
                     ? std::optional(std::pair(*victim, qos_levels_[qos]))
                     : std::nullopt;
  }
  if (!std::ranges::is_sorted(line_, goes_before)) {
    std::ranges::sort(line_, goes_before);
  }
}

bool SiteQueue::is_preemptor(const Terms& terms) const {
  switch (site_.preemption.by) {
    case PreemptSettings::By::kPartition:
      return site_.partitions[terms.partition].tier > lowest_tier_;
    case PreemptSettings::By::kQos:
      return !site_.qos[terms.qos].preempts.empty();
    case PreemptSettings::By::kNothing:
      break;
  }
  return false;
}

bool SiteQueue::may_preempt(const Terms& terms, const Running& victim) const {
  const PreemptSettings& settings = site_.preemption;
  const Partition& partition = site_.partitions[victim.terms->partition];
  const Qos& qos = site_.qos[victim.terms->qos];
  if (victim.is_preempted || victim.terms->reservation ||
      now_ - victim.start < qos.exempt_time.value_or(settings.exempt_time)) {
    return false;
  }
  if (settings.by == PreemptSettings::By::kPartition) {
    return partition.tier < site_.partitions[terms.partition].tier &&
           partition.preempt_mode.value_or(settings.mode) != PreemptMode::kOff;
  }
  return std::ranges::count(site_.qos[terms.qos].preempts, victim.terms->qos) > 0 &&
         qos_levels_[victim.terms->qos] < qos_levels_[terms.qos] &&
         qos.preempt_mode.value_or(settings.mode) != PreemptMode::kOff;
}

std::vector<StartId> SiteQueue::victims_for(const Terms& terms) {
  const auto nodes_among = [&](StartId id, const auto& is_among) {
    return std::ranges::count_if(running_[index(id)].held,
                                 [&](const HostShare& share) { return is_among(share.host); });
  };
  std::vector<StartId> candidates;
  for (const StartId id : IdRange(StartId{}, running_.size())) {
    if (const Running& run = running_[index(id)];
        run.terms != nullptr && may_preempt(terms, run) &&
        nodes_among(id, [&](HostId host) { return allowed_.contains(host); }) > 0) {
      candidates.push_back(id);
    }
  }
  std::ranges::sort(candidates, {}, [&](StartId id) {
    const Running& run = running_[index(id)];
    const double rank = site_.preemption.by == PreemptSettings::By::kQos
                            ? site_.qos[run.terms->qos].priority
                            : site_.partitions[run.terms->partition].tier;
    return site_.preemption.youngest_first
               ? std::tuple(-run.start.value(), std::size_t{0}, run.order)
               : std::tuple(rank, run.held.size(), run.order);
  });
  // Slurm takes candidates away until the job fits. It then moves those on the chosen nodes to the
  // front, the last one first, and tries again.
  constexpr int kPasses = 3;
  for (int pass = 1;; ++pass) {
    NodeTable::Placement placement;
    std::size_t taken = 0;
    for (; taken < candidates.size() && !placement; ++taken) {
      nodes_.restore(running_[index(candidates[taken])].held);
      placement = nodes_.place(terms, allowed_);
    }
    for (const StartId id : std::span(candidates).first(taken)) {
      nodes_.withhold(running_[index(id)].held);
    }
    candidates.resize(taken);
    const auto overlap = [&](StartId id) {
      return nodes_among(id, [&](HostId host) {
        return std::ranges::count(placement.held, host, &HostShare::host) > 0;
      });
    };
    std::erase_if(candidates, [&](StartId id) { return overlap(id) == 0; });
    if (pass == kPasses || candidates.size() < 2) {
      return candidates;
    }
    std::ranges::rotate(candidates, candidates.end() - 1);
    std::ranges::stable_sort(std::span(candidates).subspan(1), std::greater(), overlap);
  }
}

bool SiteQueue::make_room(Pending& job) {
  if (now_ < job.preempts_until || !is_preemptor(job.terms())) {
    return now_ < job.preempts_until;
  }
  for (const StartId id : victims_for(job.terms())) {
    Running& victim = running_[index(id)];
    victim.is_preempted = true;
    const Seconds grace = site_.preemption.by == PreemptSettings::By::kQos
                              ? site_.qos[victim.terms->qos].grace_time
                              : site_.partitions[victim.terms->partition].grace_time;
    evictions_.emplace(now_ + grace, id);
    job.preempts_until = std::max(job.preempts_until, now_ + grace + kTimeToLeave);
  }
  return now_ < job.preempts_until;
}

void SiteQueue::evict_due(Cores& cores) {
  while (!evictions_.empty() && evictions_.begin()->first <= now_) {
    const StartId id = evictions_.extract(evictions_.begin()).mapped();
    returning_[running_[index(id)].order] = now_ + site_.preemption.requeue_delay;
    cores.preempt(id);
  }
}

}  // namespace echelon::slurm
