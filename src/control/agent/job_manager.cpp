#include "control/agent/job_manager.hpp"

namespace echelon {

JobManager::JobManager(const AgentContext& context, Planner* planner, Routing* routing)
    : context_(context), routing_(routing) {
  if (planner == nullptr) {
    slow_start_ = context.rules.scheduler.queues()->slow_start();
    return;
  }
  planning_.emplace(
      context, *planner, jobs_,
      routing == nullptr ? JobPlanner::Planned() : std::bind_front(&JobManager::release, this));
  // A flat master that goes by loads expects no times.
  if (context.rules.mode.has_submasters() || context.rules.mode.plans_times()) {
    context.figures.planned_finish = Seconds();
  }
}

void JobManager::admit(std::shared_ptr<const JobEstimate> estimate) {
  const JobId id = estimate->id;
  bytes_ += bytes_of(*estimate);
  OpenJob& job = jobs_.add(id, std::move(estimate));
  if (routing_ != nullptr && job.estimate->barrier) {
    context_.out.send(kMaster, JobNotice{id, JobNotice::Kind::kHasBarrier, job.estimate->replicas});
  }
  if (routing_ != nullptr && job.estimate->files) {
    context_.out.send(kMaster, JobNotice{id, JobNotice::Kind::kHasFiles, {}, job.estimate});
  }
  if (context_.rules.storage.loses_files) {
    job.states = PerTask<OpenJob::State>(job.estimate->graph.task_count());
  }
  if (routing_ == nullptr) {
    job.outputs.reserve(job.estimate->graph.task_count());
  }
  if (planning_) {
    planning_->admit(id);
  } else {
    release(job, {});
  }
}

void JobManager::release(OpenJob& job, std::span<const TaskId> order) {
  const JobEstimate& estimate = *job.estimate;
  job.waiting = PerTask<OpenJob::Waiting>(estimate.graph.task_count());
  for (const TaskId task : order) {
    job.waiting[task].order = ++opened_;
  }
  const bool is_barrier_closed = head_start(estimate) > 0;
  SmallVector<WaitingTask> ready;
  for (const TaskId task : estimate.graph.tasks()) {
    job.waiting[task].parents = static_cast<std::uint32_t>(estimate.graph.parents(task).size());
    if (job.waiting[task].parents == 0 && !(is_barrier_closed && estimate.is_past_barrier(task))) {
      ready.push_back(open(job, task));
    }
  }
  submit(std::move(ready));
}

// A task keeps its first place in the order, also when it is tried again.
WaitingTask JobManager::open(OpenJob& job, TaskId task) {
  const JobEstimate& estimate = *job.estimate;
  std::uint32_t& order = job.waiting[task].order;
  order = order == 0 ? ++opened_ : order;
  if (job.states.size() > 0) {
    job.states[task] = OpenJob::State::kOut;
  }
  return waiting_task(estimate, task, estimate.work[task], order);
}

void JobManager::submit(SmallVector<WaitingTask>&& tasks) {
  if (tasks.empty()) {
    return;
  }
  if (planning_) {
    std::ranges::sort(tasks, {}, &WaitingTask::order);
  }
  context_.out.post(Happening::kJob, [this, tasks = std::move(tasks)] {
    for (const WaitingTask& task : tasks) {
      routing_->route(task);
    }
  });
}

std::size_t JobManager::head_start(const JobEstimate& job) const {
  return echelon::head_start(index(job.barrier.value_or(TaskId{})), slow_start_);
}

void JobManager::task_done(TaskRef task, Address outputs) {
  OpenJob* job = jobs_.find(task.job);
  if (job == nullptr) {
    return;
  }
  // A job from a long queue has left the caches by its end.
  prefetch_whole(*job);
  prefetch_whole(*job->estimate);
  if (job->states.size() > 0) {
    if (reopened_early_.erase(task) > 0) {
      run_again(*job, task.task);
      return;
    }
    job->states[task.task] = OpenJob::State::kDone;
  }
  const JobEstimate& estimate = *job->estimate;
  const std::size_t tasks = estimate.graph.task_count();
  if (routing_ == nullptr) {
    job->outputs.push_back({task.task, outputs});
  } else {
    SmallVector<WaitingTask> ready;
    for (const Neighbour& child : estimate.graph.children(task.task)) {
      if (--job->waiting[child.task].parents == 0 &&
          (job->states.size() == 0 || job->states[child.task] == OpenJob::State::kOpen)) {
        ready.push_back(open(*job, child.task));
      }
    }
    const bool is_before_barrier = estimate.barrier && task.task < *estimate.barrier;
    if (is_before_barrier && ++job->done_before_barrier == head_start(estimate)) {
      for (const TaskId later : IdRange(*estimate.barrier, tasks - index(*estimate.barrier))) {
        ready.push_back(open(*job, later));
      }
    }
    submit(std::move(ready));
    if (is_before_barrier && job->done_before_barrier == index(*estimate.barrier)) {
      context_.out.send(kMaster, JobNotice{task.job, JobNotice::Kind::kPastBarrier});
    }
  }
  if (++job->done == tasks) {
    close(task.job);
  }
}

void JobManager::close(JobId job) {
  if (routing_ != nullptr && jobs_[job].estimate->files) {
    context_.out.send(kMaster, JobNotice{job, JobNotice::Kind::kOver});
  }
  bytes_ -= bytes_of(*jobs_[job].estimate);
  jobs_.erase(job);
  failures_.erase(failures_.lower_bound({job, TaskId{}}),
                  failures_.upper_bound({job, TaskId{~0U}}));
}

void JobManager::run_again(OpenJob& job, TaskId task) {
  if (job.states.size() > 0) {
    job.states[task] = OpenJob::State::kOpen;
  }
  if (routing_ == nullptr) {
    planning_->task_lost({job.estimate->id, task});
  } else if (job.waiting[task].parents == 0) {
    submit({open(job, task)});
  }
}

// Each task's children wait for it again before any is routed.
void JobManager::reopen(std::span<const TaskRef> tasks) {
  std::vector<TaskRef> known;
  for (const TaskRef task : tasks) {
    OpenJob* job = jobs_.find(task.job);
    if (job == nullptr) {
      continue;
    }
    if (job->states[task.task] != OpenJob::State::kDone) {
      reopened_early_.insert(task);
      continue;
    }
    known.push_back(task);
    --job->done;
    for (const Neighbour& child : routing_ != nullptr ? job->estimate->graph.children(task.task)
                                                      : std::span<const Neighbour>()) {
      ++job->waiting[child.task].parents;
    }
  }
  for (const TaskRef task : known) {
    run_again(jobs_[task.job], task.task);
  }
  // A plan under way may keep a task in its place that now waits for one of these.
  if (routing_ == nullptr) {
    planning_->ask_for_new_plans();
  }
}

void JobManager::recover(const TasksLost& lost) {
  if (!lost.reopened.empty()) {
    reopen(lost.reopened);
  }
  for (const auto& [task, has_failed, has_rival] : lost.losses) {
    OpenJob* job = jobs_.find(task.job);
    if (job == nullptr) {
      continue;
    }
    if (has_failed && ++failures_[task] >= context_.rules.most_failures) {
      give_up(task);
    } else if (!has_rival) {
      run_again(*job, task.task);
    }
  }
}

void JobManager::give_up(TaskRef task) {
  close(task.job);
  context_.out.order(Abandon{task});
  if (routing_ != nullptr) {
    context_.out.send(kMaster, JobNotice{task.job, JobNotice::Kind::kGivenUp});
  } else {
    planning_->plan_anew();
  }
}

void JobManager::summary_changed() {
  if (planning_) {
    planning_->summary_changed();
  }
}

void JobManager::decide() {
  if (planning_) {
    planning_->decide();
  }
}

}  // namespace echelon
