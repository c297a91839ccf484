#include "control/agent/delegation/delegated_jobs.hpp"

#include <utility>

#include "control/agent/delegation/group_split.hpp"
#include "control/agent/open_job.hpp"
#include "policy/list/mean_costs.hpp"
#include "policy/list/ranks.hpp"

namespace echelon {
namespace {

// While a job runs as long as expected, a submaster tells of its load about so often at most.
constexpr double kReportsPerJob = 200;

}  // namespace

DelegatedJobs::DelegatedJobs(const AgentContext& context) : context_(context) {
  if (context.rules.scheduler.queues) {
    slow_start_ = context.rules.scheduler.queues()->slow_start();
  } else if (!context.beliefs.manages_slaves()) {
    context.figures.planned_finish = Seconds();
  }
}

const MeanCosts& DelegatedJobs::means() {
  if (means_) {
    return *means_;
  }
  const Beliefs& beliefs = context_.beliefs;
  MeanCostsBuilder means;
  for (const Submaster& submaster : beliefs.submasters) {
    if (submaster.summary.cores > 0) {
      means.add_cores(submaster.summary.harmonic_mean_speed(), submaster.summary.cores);
      means.add_hosts(submaster.site, submaster.summary.cores);
    }
  }
  for (const HostId host : beliefs.slaves.hosts()) {
    means.add_cores(beliefs.slaves[host].speed, beliefs.slaves[host].slots.size());
    means.add_hosts(beliefs.slaves[host].site, 1);
  }
  return means_.emplace(beliefs.widest() == 0 ? MeanCosts{context_.rules.nominal_speed, {}}
                                              : means.build(context_.routes));
}

void DelegatedJobs::admit(std::shared_ptr<const JobEstimate> estimate) {
  const JobId id = estimate->id;
  bytes_ += bytes_of(*estimate);
  if (estimate->barrier) {
    context_.out.send(kMaster, JobNotice{id, JobNotice::Kind::kHasBarrier, estimate->replicas});
  }
  const std::size_t tasks = estimate->graph.task_count();
  jobs_.add(id, Job{{std::move(estimate)}, tasks});
  hand_out(id);
}

void DelegatedJobs::hand_out(JobId id) {
  Job& job = jobs_[id];
  const JobEstimate& estimate = *job.terms.job;
  const auto runtime = [&, speed = means().speed](TaskId task) {
    return estimate.work[task] / speed;
  };
  const IdVector<TaskId, Seconds> ranks = longest_paths_to_end(estimate, means().route, runtime);
  std::vector<TaskId> ranked = by_falling_rank(estimate.graph, ranks);
  if (ranked.size() > 1) {
    Seconds work;
    for (const TaskId task : estimate.graph.tasks()) {
      work += runtime(task) * estimate.width(task);
    }
    const std::size_t cores = std::max<std::size_t>(1, context_.beliefs.summary().cores);
    job.terms.report_gap =
        std::max(ranks[ranked.front()], work / static_cast<double>(cores)) / kReportsPerJob;
  }
  std::span<TaskId> first = ranked;
  if (estimate.barrier && head_start(index(*estimate.barrier), slow_start_) > 0) {
    const auto later = std::ranges::stable_partition(
        ranked, [&](TaskId task) { return !estimate.is_past_barrier(task); });
    first = first.first(ranked.size() - later.size());
    job.past_barrier =
        subgraph_of(estimate, later, ranks, static_cast<std::uint32_t>(first.size()));
  }
  if (context_.rules.storage.loses_files) {
    job.orders = PerTask<std::uint32_t>(ranked.size());
    for (std::uint32_t order = 0; order < ranked.size(); ++order) {
      job.orders[ranked[order]] = order;
    }
  }
  Groups groups = job.terms;
  groups.graph = subgraph_of(estimate, first, ranks, 0);
  context_.out.send(kMaster, std::move(groups));
}

void DelegatedJobs::open_barrier(Job& job) {
  const JobEstimate& estimate = *job.terms.job;
  const std::size_t before = index(*estimate.barrier);
  if (job.done_before_barrier >= head_start(before, slow_start_) && job.past_barrier.size() > 0) {
    Groups groups = job.terms;
    groups.graph = std::exchange(job.past_barrier, {});
    context_.out.send(kMaster, std::move(groups));
  }
  if (job.done_before_barrier == before) {
    context_.out.send(kMaster, JobNotice{estimate.id, JobNotice::Kind::kPastBarrier});
  }
}

void DelegatedJobs::hear(const LoadReport::Done& done) {
  Job* job = jobs_.find(done.job);
  if (job == nullptr) {
    return;
  }
  job->left -= done.tasks;
  job->done_before_barrier += done.before_barrier;
  if (done.before_barrier > 0) {
    open_barrier(*job);
  }
  for (const TaskId task : done.redone) {
    if (--job->to_redo.at(task) == 0) {
      job->to_redo.erase(task);
    } else {
      block_to_redo(*job, task);
    }
  }
  unblock(*job);
  if (job->left == 0) {
    close(done.job);
  }
}

void DelegatedJobs::close(JobId job) {
  bytes_ -= bytes_of(*jobs_[job].terms.job);
  jobs_.erase(job);
}

void DelegatedJobs::block_to_redo(Job& job, TaskId task) {
  Groups& groups = job.blocked.emplace_back(job.terms);
  groups.is_new = false;
  groups.graph.add(
      {.id = task, .order = job.orders[task], .work = groups.job->work[task], .is_redone = true});
}

void DelegatedJobs::unblock(Job& job) {
  for (Groups& groups : std::exchange(job.blocked, {})) {
    const auto is_missing = [&](const Neighbour& parent) {
      return job.to_redo.contains(parent.task);
    };
    if (std::ranges::any_of(groups.job->graph.parents(groups.graph.tasks.front().id), is_missing)) {
      job.blocked.push_back(std::move(groups));
    } else {
      context_.out.send(kMaster, std::move(groups));
    }
  }
}

void DelegatedJobs::hear(GroupsReturned returned) {
  Job* job = jobs_.find(returned.groups.job->id);
  if (job != nullptr && returned.cause == GroupsReturned::Cause::kInputsLost) {
    job->blocked.push_back(std::move(returned.groups));
    unblock(*job);
  } else if (job != nullptr) {
    unfit_.push_back(std::move(returned.groups));
  }
}

void DelegatedJobs::hear(const TasksLost& lost) {
  std::set<JobId> with_reopened;
  for (const auto [id, task] : lost.reopened) {
    if (Job* job = jobs_.find(id)) {
      ++job->left;
      with_reopened.insert(id);
      if (++job->to_redo[task] == 1) {
        block_to_redo(*job, task);
      }
    }
  }
  for (const JobId id : with_reopened) {
    unblock(jobs_[id]);
  }
  for (const TasksLost::Loss& loss : lost.losses) {
    if (Job* job = jobs_.find(loss.task.job);
        job != nullptr && loss.has_failed &&
        ++job->failures[loss.task.task] >= context_.rules.most_failures) {
      close(loss.task.job);
      context_.out.order(Abandon{loss.task});
      context_.out.send(kMaster, JobNotice{loss.task.job, JobNotice::Kind::kGivenUp});
    }
  }
}

void DelegatedJobs::summary_changed() {
  means_.reset();
  for (const Groups& groups : std::exchange(unfit_, {})) {
    auto [fit, unfit] = split_by_fit(groups, context_.beliefs);
    if (unfit.job) {
      unfit_.push_back(std::move(unfit));
    }
    if (fit.job) {
      context_.out.send(kMaster, std::move(fit));
    }
  }
}

}  // namespace echelon
