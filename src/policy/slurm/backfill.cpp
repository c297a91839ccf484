// A cycle of backfill goes down the queue. It starts a job that disturbs none of the promises made
// so far, and promises nodes to one that cannot start. The next cycle begins afresh.

#include <cmath>

#include "policy/slurm/site_queue.hpp"

namespace echelon::slurm {

Seconds SiteQueue::rounded(Seconds time) const {
  const Seconds step(settings_.bf_resolution);
  return is_prompt_ ? time
                    : step * std::floor((time + site_.clock_at_zero) / step) - site_.clock_at_zero;
}

// To Slurm, a job that ends just as a promise begins is in its way.
Seconds SiteQueue::planned_end(const Pending& job, Seconds start) const {
  const Seconds end = start + job.time_limit;
  return is_prompt_ ? Seconds(std::nextafter(end.value(), 0)) : end;
}

void SiteQueue::list_jobs_to_test() {
  const std::array most{settings_.bf_max_job_user, settings_.bf_max_job_part,
                        settings_.bf_max_job_assoc};
  std::array<std::vector<double>, most.size()> counts;
  tested_.clear();
  double tried = 0;
  std::size_t place = 0;
  for (auto job = line_.begin(); job != line_.end() && tried < settings_.bf_max_job_test;
       ++job, ++place) {
    const Bound* limit = limit_on(*job);
    if (limit != nullptr && limit->tres == Tres::kJobs) {
      continue;
    }
    const Terms& terms = job->terms();
    const std::array keys{index(terms.user), index(terms.partition), index(terms.association)};
    SmallVector<double*, most.size()> own;
    bool is_over = false;
    for (std::size_t kind = 0; kind < most.size(); ++kind) {
      if (most.at(kind) > 0) {
        counts.at(kind).resize(std::max(counts.at(kind).size(), keys.at(kind) + 1));
        own.push_back(&counts.at(kind)[keys.at(kind)]);
        is_over = is_over || *own.back() >= most.at(kind);
      }
    }
    if (is_over) {
      continue;
    }
    std::ranges::for_each(own, [](double* count) { ++*count; });
    ++tried;
    if (limit == nullptr) {
      tested_.push_back(place);
    }
  }
}

SiteQueue::Finding& SiteQueue::finding_for(const Terms& terms, Finding& unshared) {
  if (terms.shapes.size() > 1 || terms.reservation) {
    return unshared;
  }
  const std::size_t shape = index(terms.shapes.front()->id);
  findings_.resize(std::max(findings_.size(), shape + 1));
  if (findings_[shape].cycle != cycle_) {
    findings_[shape] = {cycle_};
  }
  return findings_[shape];
}

// If so, `allowed_` has the nodes on which it could.
bool SiteQueue::could_start(const Pending& job) {
  const Terms& terms = job.terms();
  const bool can_preempt = is_preemptor(terms);
  Finding unshared;
  Finding& finding = can_preempt ? unshared : finding_for(terms, unshared);
  if (job.time_limit >= finding.too_long) {
    return false;
  }
  if (!can_preempt && !nodes_.may_place(terms, up_)) {
    finding.too_long = Seconds();
    return false;
  }
  allow(job, up_, now_);
  if (!can_preempt && terms.shapes.size() == 1) {
    allowed_ &= nodes_.open_to(*terms.shapes.front());
  }
  plan_.narrow_now(allowed_, planned_end(job, now_));
  const bool could = can_preempt || nodes_.may_place(terms, allowed_);
  finding.too_long = could ? finding.too_long : job.time_limit;
  return could;
}

// Returns whether the job needs no promise.
bool SiteQueue::start_in_gap(Pending& job, Cores& cores) {
  if (limit_on(job) != nullptr) {
    return true;
  }
  if (!could_start(job)) {
    return false;
  }
  NodeTable::Placement placement = nodes_.place(job.terms(), allowed_);
  if (!placement) {
    make_room(job);
    return false;
  }
  if (const Bound* limit = limit_on(job, placement.held)) {
    job.limit = limit;
    job.reason = limit->reason;
  } else {
    start(job, std::move(placement), "started by backfill", cores);
  }
  return true;
}

// Among `allowed_`. The components of a heterogeneous job start when the last one can.
std::optional<NodeTable::Forecast> SiteQueue::forecast(const Pending& job, Seconds latest) {
  const Terms& terms = job.terms();
  if (terms.shapes.size() == 1) {
    return nodes_.forecast(*terms.shapes.front(), allowed_, now_, latest, !is_prompt_);
  }
  NodeTable::Forecast all{now_, {}};
  for (const Shape* shape : terms.shapes) {
    (component_ = allowed_) &= *shape->eligible;
    for (const HostShare& node : all.nodes) {
      component_.set(node.host, false);
    }
    const auto own = nodes_.forecast(*shape, component_, now_, latest, !is_prompt_);
    if (!own) {
      return std::nullopt;
    }
    all.start = std::max(all.start, own->start);
    all.nodes.insert(all.nodes.end(), own->nodes.begin(), own->nodes.end());
  }
  return all;
}

// Tries the nodes that are not promised from some time on, and a later time if that frees others.
bool SiteQueue::plan_start(const Pending& job) {
  const Terms& terms = job.terms();
  const Shape& shape = *terms.shapes.front();
  const Seconds horizon = now_ + Seconds(60 * settings_.bf_window);
  Finding unshared;
  Finding& finding = finding_for(terms, unshared);
  if (job.time_limit < finding.time_limit) {
    const Seconds soonest = nodes_.soonest(shape, up_, now_, horizon);
    finding.no_start_before =
        soonest == kNever ? kNever : std::max(now_, plan_.last_change(soonest));
  }
  for (Seconds& from = finding.no_start_before; from <= horizon && from != kNever;) {
    finding.time_limit = job.time_limit;
    Seconds later = allow(job, up_, from);
    later = std::min(later, plan_.narrow(allowed_, from, planned_end(job, from)));
    const std::optional<NodeTable::Forecast> found = forecast(job, std::min(later, horizon));
    if (!found) {
      from = later;
      continue;
    }
    const Seconds start = std::max(found->start, from);
    const Seconds end = rounded(start + job.time_limit);
    promised_.clear();
    for (const HostShare& node : found->nodes) {
      promised_.set(node.host);
    }
    if (start > from) {
      allow(job, up_, start);
      if (!allowed_.includes(promised_) || plan_.is_promised(promised_, rounded(start), end)) {
        from = start;
        continue;
      }
    }
    plan_.promise(promised_, rounded(start),
                  std::max(end, rounded(start) + Seconds(std::max(settings_.bf_resolution, 1e-3))));
    return true;
  }
  return false;
}

// An island is passed over if its nodes and its jobs are as they were when nothing could start
// there.
void SiteQueue::share_out_jobs() {
  const bool is_all_one = std::ranges::any_of(
      tested_, [&](std::size_t place) { return line_[place].terms().shapes.size() > 1; });
  const bool does_time_tell = is_all_one || settings_.bf_min_age_reserve > 0 ||
                              settings_.bf_max_job_start > 0 || settings_.bf_min_prio_reserve > 0 ||
                              site_.preemption.by != PreemptSettings::By::kNothing;
  islands_.resize(nodes_.island_count());
  for (IslandJobs& island : islands_) {
    island.places.clear();
    island.orders.swap(island.last_orders);
    island.orders.clear();
    island.has_less_room = true;
  }
  tested_islands_.clear();
  for (const std::size_t place : tested_) {
    const Pending& job = line_[place];
    tested_islands_.push_back(is_all_one ? IslandId{} : nodes_.island_of(job.terms().partition));
    IslandJobs& island = islands_[index(tested_islands_.back())];
    island.places.push_back(place);
    island.orders.push_back(job.task.order);
  }
  for (const IslandId id : IdRange(IslandId{}, islands_.size())) {
    IslandJobs& island = islands_[index(id)];
    if (std::exchange(island.version, nodes_.version(id)) == nodes_.version(id) &&
        !does_time_tell && island.orders == island.last_orders) {
      island.places.clear();
    }
  }
}

// Promises matter only to later jobs that could start, and most cycles soon have none left.
bool SiteQueue::is_worth_testing(std::size_t place, IslandJobs& island) {
  std::vector<std::size_t>& places = island.places;
  const auto is_ahead = [&] { return !places.empty() && places.back() >= place; };
  while (island.has_less_room && is_ahead() && !could_start(line_[places.back()])) {
    places.pop_back();
  }
  island.has_less_room = false;
  return is_ahead();
}

void SiteQueue::backfill(Cores& cores) {
  ++cycle_;
  list_jobs_to_test();
  share_out_jobs();
  plan_.reset(rounded(now_), up_);
  by_partition_.assign(site_.partitions.size(), settings_.bf_job_part_count_reserve > 0
                                                    ? settings_.bf_job_part_count_reserve
                                                    : kNever.value());
  const double most_slices =
      settings_.bf_node_space_size > 0 ? settings_.bf_node_space_size : settings_.bf_max_job_test;
  double started = 0;
  std::size_t last_started = 0;
  for (std::size_t at = 0; at < tested_.size(); ++at) {
    IslandJobs& island = islands_[index(tested_islands_[at])];
    if (!is_worth_testing(tested_[at], island)) {
      continue;
    }
    Pending& job = line_[tested_[at]];
    double& promises = by_partition_[index(job.terms().partition)];
    if (start_in_gap(job, cores)) {
      island.has_less_room = job.has_started;
      last_started = job.has_started ? tested_[at] + 1 : last_started;
      if (job.has_started && ++started == settings_.bf_max_job_start) {
        break;
      }
    } else if (promises > 0 && may_reserve(job) && !site_.qos[job.terms().qos].never_reserves) {
      const bool is_table_full = static_cast<double>(plan_.size()) >= most_slices;
      island.has_less_room = plan_start(job);
      promises -= island.has_less_room ? 1 : 0;
      if (island.has_less_room && is_table_full) {
        break;
      }
    }
  }
  remove_started(last_started);
}

}  // namespace echelon::slurm
