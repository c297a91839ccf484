#include "control/agent/delegation/local_groups.hpp"

#include <utility>

#include "control/agent/delegation/core_planner.hpp"
#include "control/agent/delegation/spare_tasks.hpp"
#include "control/agent/open_job.hpp"
#include "control/agent/policies.hpp"

namespace echelon {
namespace {

// To look through its queue in vain costs time, so one part in so many of it must change first.
constexpr std::size_t kQueuedPerChange = 8;

}  // namespace

LocalGroups::LocalGroups(const AgentContext& context) : context_(context), reporter_(context) {
  const SchedulerChoice& scheduler = context.rules.scheduler;
  if (scheduler.plans && !scheduler.goes_by_rank) {
    plan_.emplace(context);
  }
}

std::unique_ptr<QueuePolicy> LocalGroups::make_policy() {
  const auto find_held = [this](JobId id) {
    Job* job = find(id);
    return job == nullptr ? nullptr : &job->held;
  };
  std::unique_ptr<QueuePolicy> policy = context_.rules.scheduler.plans
                                            ? std::make_unique<CorePlanner>(context_, find_held)
                                            : queue_policy_of(context_);
  slow_start_ = policy->slow_start();
  return policy;
}

LocalGroups::Job* LocalGroups::find(JobId job) {
  if (last_found_.second == nullptr || last_found_.first != job) {
    const auto found = jobs_.find(job);
    last_found_ = {job, found == jobs_.end() ? nullptr : &found->second};
  }
  return last_found_.second;
}

void LocalGroups::take(const Groups& groups) {
  reporter_.received(groups, backlog_.cores == 0);
  const JobEstimate& estimate = *groups.job;
  if (given_up_.contains(estimate.id)) {
    return;
  }
  Job& job = open(estimate.id);
  if (!job.held.estimate() && estimate.files) {
    queue_->hear({estimate.id, JobNotice::Kind::kHasFiles, {}, groups.job});
  }
  const Place first = job.held.add(groups, ready_);
  if (groups.is_new && job.held.before_barrier() > 0) {
    job.head_start = head_start(job.held.before_barrier(), slow_start_);
  }
  if (plan_ && groups.is_new) {
    for (const GroupPlan::Step& step : plan_->plan(groups)) {
      job.held[first + step.position].order = step.order;
      if (step.slot) {
        job.held.extras(first + step.position).chosen_slot = step.slot;
      }
    }
  }
  follow_up(estimate.id, job);
}

void LocalGroups::take(const ParentsDone& news) {
  if (!given_up_.empty() && given_up_.contains(news.job)) {
    return;
  }
  Job* known = find(news.job);
  Job& job = known != nullptr ? *known : open(news.job);
  for (const TaskOutput& parent : news.tasks) {
    job.held.hear(parent, ready_);
  }
  if (job.held.estimate()) {
    follow_up(news.job, job);
  }
}

// The service shows news in the order in which it came.
void LocalGroups::ended(const WaitingTask& task, std::optional<Address> outputs) {
  if (outputs) {
    completions_.push_back({task.job, task.place, *outputs});
    context_.out.post(Happening::kJob, [this] {
      complete(completions_.front());
      completions_.pop_front();
    });
  } else if (Job* job = find(task.job)) {
    job->broken_off[task.task] = task;
  }
}

void LocalGroups::complete(const Completion& completion) {
  Job* job = find(completion.job);
  if (job == nullptr) {
    return;
  }
  const HeldJob::Task& task = job->held[completion.place];
  ++job->done.tasks;
  job->done.before_barrier += job->held.estimate()->kind(task.id) == TaskKind::kMap ? 1U : 0U;
  if (task.is_redone) {
    job->done.redone.push_back(task.id);
  }
  job->held.complete(completion.place, completion.outputs, ready_);
  changes_awaited_ -= changes_awaited_ > 0 ? 1U : 0U;
  follow_up(completion.job, *job);
}

// A task keeps its first place in the order when it is tried again. Where hosts lose files, one
// that the slaves refuse may lack a parent that is to run again. Only the master knows when it has.
void LocalGroups::take(const TasksLost& lost) {
  for (const auto& [task, has_failed, has_rival] : lost.losses) {
    Job* job = find(task.job);
    if (job == nullptr || has_rival) {
      continue;
    }
    const WaitingTask again = job->broken_off.at(task.task);
    if (context_.rules.storage.loses_files && !has_failed) {
      give_back(task.job, {again.place}, GroupsReturned::Cause::kInputsLost);
    } else {
      job->held.extras(again.place).fetched_to.reset();
      enqueue(again);
    }
  }
}

void LocalGroups::enqueue(const WaitingTask& task) {
  if (context_.beliefs.can_hold(task.needs, task.width)) {
    queue_->push(task);
  } else {
    unfit(task);
  }
}

void LocalGroups::follow_up(JobId id, Job& job) {
  HeldJob& held = job.held;
  for (const Place place : ready_) {
    const HeldJob::Task& task = held[place];
    const std::uint64_t order =
        context_.rules.scheduler.plans ? (index(id) << 32U) | task.order : ++queued_;
    WaitingTask waiting = waiting_task(*held.estimate(), task.id, task.work, order);
    waiting.place = place;
    enqueue(waiting);
  }
  changes_awaited_ -= std::min(changes_awaited_, ready_.size());
  ready_.clear();
  held.take_due_news([&](NodeId agent, const std::vector<TaskOutput>& tasks) {
    news_.push_back({agent, {id, {tasks.begin(), tasks.end()}}});
  });

  count(job, held.backlog(), held.bytes());
  LoadReport::Done& done = job.done;
  const bool may_open_barrier =
      done.before_barrier > 0 &&
      (held.before_barrier() == 0 || (job.head_start > 0 && done.before_barrier >= job.head_start));
  if (done.tasks > 0 && (held.is_empty() || may_open_barrier || !done.redone.empty())) {
    done.job = id;
    job.head_start = 0;
    reporter_.add(std::exchange(done, {}));
  }
  if (held.is_empty()) {
    close(id, job);
  }
}

void LocalGroups::count(Job& job, const Backlog& backlog, std::size_t bytes) {
  backlog_ += backlog;
  backlog_ -= std::exchange(job.backlog, backlog);
  bytes_ = bytes_ + bytes - std::exchange(job.bytes, bytes);
}

void LocalGroups::close(JobId id, Job& job) {
  if (job.held.estimate() && job.held.estimate()->files) {
    queue_->hear({id, JobNotice::Kind::kOver});
  }
  count(job, {}, 0);
  last_found_ = {};
  jobs_.erase(id);
}

void LocalGroups::give_up(JobId job) {
  given_up_.insert(job);
  if (Job* held = find(job)) {
    close(job, *held);
  }
}

void LocalGroups::roster_changed() {
  if (plan_) {
    plan_->roster_changed();
  }
}

void LocalGroups::give_back(JobId id, std::vector<Place> tasks, GroupsReturned::Cause cause,
                            NodeId asked_by) {
  Job& job = jobs_.at(id);
  context_.figures.handed_back += cause != GroupsReturned::Cause::kInputsLost ? tasks.size() : 0;
  context_.out.send(context_.beliefs.parent,
                    GroupsReturned{job.held.give_away(std::move(tasks)), cause, asked_by});
  follow_up(id, job);
}

void LocalGroups::take(const Yield& request) {
  reporter_.yielded();
  SpareTasks spare(context_, request, queue_->expected_ends());
  std::map<JobId, std::vector<Place>> given;
  for (const WaitingTask& task : queue_->take_waiting()) {
    Job* job = find(task.job);
    if (const auto chain = job != nullptr ? spare.take(task, job->held) : std::span<const Place>();
        chain.empty()) {
      queue_->push(task);
    } else {
      std::ranges::copy(chain, std::back_inserter(given[task.job]));
    }
  }
  for (auto& [job, tasks] : given) {
    give_back(job, std::move(tasks), GroupsReturned::Cause::kSpare, request.asked_by);
  }
  changes_awaited_ = given.empty() ? 1 + (queue_->waiting_cores() / kQueuedPerChange) : 0;
}

// All word of one job for one agent goes as one message.
void LocalGroups::send_news() {
  for (; !unfit_.empty(); unfit_.erase(unfit_.begin())) {
    const auto& [id, heads] = *unfit_.begin();
    if (const Job* job = find(id)) {
      std::vector<Place> tasks;
      for (const Place head : heads) {
        job->held.add_chain(head, tasks);
      }
      give_back(id, std::move(tasks), GroupsReturned::Cause::kUnfit);
    }
  }
  const auto address = [](const auto& news) { return std::pair(news.first, news.second.job); };
  if (!std::ranges::is_sorted(news_, {}, address)) {
    std::ranges::stable_sort(news_, {}, address);
  }
  for (auto news = news_.begin(); news != news_.end();) {
    auto& [agent, joined] = *news;
    const auto own = address(*news);
    for (++news; news != news_.end() && address(*news) == own; ++news) {
      joined.tasks.insert(joined.tasks.end(), news->second.tasks.begin(), news->second.tasks.end());
    }
    context_.out.send(agent, std::move(joined));
  }
  news_.clear();
}

void LocalGroups::report() {
  const bool do_tasks_wait = queue_->waiting_cores() > 0;
  const bool has_spare = do_tasks_wait && changes_awaited_ == 0;
  const std::size_t idle = do_tasks_wait ? 0 : queue_->idle_count();
  if (reporter_.is_due(idle, has_spare)) {
    LoadReport report{backlog_, idle > 0 ? queue_->idle_cores() : IdleCores(), has_spare};
    report.backlog.work -= std::min(backlog_.work, queue_->progress());
    reporter_.send(std::move(report));
  }
}

}  // namespace echelon
