// Slurm's main loop starts jobs in order of priority. The first job of a partition that lacks
// resources keeps all later ones off that partition's nodes.

#include "policy/priority/multifactor.hpp"
#include "policy/slurm/site_queue.hpp"

namespace echelon::slurm {

bool SiteQueue::take_turn(Pending& job, Cores& cores) {
  const Terms& terms = job.terms();
  const Bound* limit = limit_on(job);
  if (limit == nullptr) {
    allow(job, open_, now_);
    NodeTable::Placement placement = nodes_.place(terms, allowed_);
    limit = placement ? limit_on(job, placement.held) : nullptr;
    if (placement && limit == nullptr) {
      start(job, std::move(placement), "started by the main loop", cores);
      return !job.has_started;
    }
  }
  job.limit = limit;
  if (limit != nullptr) {
    job.reason = limit->reason;
    return false;
  }
  if (allowed_.includes(*terms.eligible) || nodes_.could_hold(terms, allowed_)) {
    job.reason = "Resources";
    return make_room(job) || (may_reserve(job) && !terms.reservation);
  }
  allow(job, up_, now_);
  if (nodes_.could_hold(terms, allowed_)) {
    job.reason = "Priority";
    return !open_.meets(site_.partitions[terms.partition].nodes);
  }
  job.reason = terms.reservation ? "Reservation" : "ReqNodeNotAvail";
  return false;
}

void SiteQueue::run_main_loop(std::size_t depth, Cores& cores) {
  for (auto job = line_.begin(); watched_ > 0 && job != line_.end(); ++job) {
    job->reason = "Priority";
  }
  open_ = up_;
  // How many jobs each partition may still try.
  by_partition_.assign(site_.partitions.size(), settings_.partition_job_depth > 0
                                                    ? settings_.partition_job_depth
                                                    : kNever.value());
  double started = 0;
  std::size_t last_started = 0;
  std::size_t place = 0;
  for (auto job = line_.begin(); job != line_.end() && place < depth; ++job) {
    ++place;
    double& tries = by_partition_[index(job->terms().partition)];
    if (tries-- <= 0) {
      continue;
    }
    if (take_turn(*job, cores)) {
      tries = 0;
      open_ -= site_.partitions[job->terms().partition].nodes;
      if (open_.empty()) {
        break;
      }
    } else if (job->has_started) {
      last_started = place;
      if (++started == settings_.sched_max_job_start) {
        break;
      }
    }
  }
  remove_started(last_started);
}

void SiteQueue::tell_reasons(Cores& cores) {
  for (const Pending& job : line_) {
    if (job.is_watched) {
      const Bound* limit = limit_on(job);
      const std::string_view reason = limit != nullptr ? limit->reason : job.reason;
      if (std::exchange(told_[job.task.order], reason) != reason) {
        cores.tell_reason(job.task, reason);
      }
    }
  }
}

// A look in each period of the priorities stands for that period. To follow every job's reason
// would cost a pass over the queue at each event.
void SiteQueue::tell_waiting(Seconds time, Cores& cores) const {
  double unlimited = 0;
  for (const Pending& job : line_) {
    // Only a try at placing the job shows a limit on nodes.
    const bool is_of_nodes = job.limit != nullptr && job.limit->tres == Tres::kNodes;
    if (const Bound* limit = is_of_nodes ? job.limit : limit_on(job)) {
      cores.tell_waiting(limit->reason, time);
    } else {
      ++unlimited;
    }
  }
  cores.tell_waiting({}, time * unlimited);
}

void SiteQueue::tell_priority(const Pending& job, Cores& cores) {
  const PrioritySettings& weights = site_.priority;
  const auto tell = [&](const PriorityPart& part) {
    if (part.points > 0) {
      cores.tell_figure(job.task, part.name, part.points);
    }
  };
  tell({"priority", static_cast<double>(job.priority)});
  tell({"age", age_points(weights, ordered_at_ - job.since)});
  tell({"fair share", weights.fair_share_weight * fair_share_.factor(job.terms().association)});
  std::ranges::for_each(FixedPriority(site_).parts(job.terms()), tell);
}

}  // namespace echelon::slurm
