#include "control/agent/online/online_agent.hpp"

#include <utility>

#include <fmt/core.h>

namespace echelon {
namespace {

// A policy that decides so often, while no time passes and no task ends, goes round in a circle.
constexpr std::size_t kMostRoundsAtOnce = 100'000;
// So does one that kills so often while no task ends, unless its victims are ever new ones.
constexpr std::size_t kMostKillsInVain = 10'000;
constexpr std::size_t kKillsOfOneVictim = 100;
constexpr std::size_t kJobsAlwaysKept = 64;

}  // namespace

// Events.

void OnlineAgent::run_policy() {
  const Seconds time = context_.out.now();
  rounds_ = std::exchange(last_round_, time) == time ? rounds_ + 1 : 0;
  if (rounds_ > kMostRoundsAtOnce) {
    circle_ = fmt::format("it has decided {} times while no time passed and no task ended",
                          kMostRoundsAtOnce);
  }
  if (!policy_) {
    deliver({EventKind::kBegin});
  }
  do {
    for (; !events_.empty(); events_.pop_front()) {
      if (!is_stale(events_.front())) {
        deliver(events_.front());
      }
    }
    deliver({EventKind::kDecide});
  } while (!events_.empty());
  forget_old_jobs();
}

// A lost attempt is no news if its backup has won.
bool OnlineAgent::is_stale(const plugin::Event& event) const {
  return (event.kind == EventKind::kTaskReady && state(event.task) != State::kReady) ||
         (event.kind == EventKind::kTaskLost && state(event.task) == State::kDone);
}

void OnlineAgent::deliver(const plugin::Event& event) {
  const Plugged<plugin::Policy>& plugged = context_.rules.scheduler.online;
  try {
    guarding(
        plugged.title, [&] { return place_of(event); },
        [&] {
          if (!circle_.empty()) {
            throw std::invalid_argument(circle_);
          }
          if (!policy_) {
            policy_ = plugged.make();
          }
          policy_->receive(*this, event);
        });
  } catch (const PluginError&) {
    if (!fault_) {
      throw;
    }
  }
  if (fault_) {
    std::rethrow_exception(fault_);
  }
}

std::string OnlineAgent::place_of(const plugin::Event& event) const {
  std::string place =
      fmt::format("at {:.6g} s, at {}", now(),
                  is_master() ? "the master" : fmt::format("the submaster '{}'", name()));
  if (event.kind == EventKind::kTaskReady || event.kind == EventKind::kTaskEnded ||
      event.kind == EventKind::kTaskLost) {
    place += ", on hearing of " + description(event.task).label(to_id<TaskId>(event.task.task));
  }
  return place;
}

// The states of tasks.

OnlineAgent::Held& OnlineAgent::held_in(KnownJob& job, TaskId task) {
  Held& held = job.tasks[task];
  held.job = &job;
  held.task.job = job.description->estimated().id;
  held.task.task = task;
  return held;
}

OnlineAgent::Held* OnlineAgent::meet(const WaitingTask& task) {
  auto job = jobs_.find(task.job);
  if (job == jobs_.end()) {
    std::shared_ptr<const JobDescription> description = context_.rules.descriptions->job(task.job);
    if (!description) {
      return nullptr;
    }
    job = jobs_.emplace(task.job, KnownJob{std::move(description)}).first;
    tell({EventKind::kJobArrived, {index(task.job), 0}});
  }
  return &held_in(job->second, task.task);
}

OnlineAgent::Held* OnlineAgent::find(TaskRef task) {
  const auto job = jobs_.find(task.job);
  if (job == jobs_.end()) {
    return nullptr;
  }
  const auto held = job->second.tasks.find(task.task);
  return held == job->second.tasks.end() ? nullptr : &held->second;
}

void OnlineAgent::arrive(Held& held) {
  // It runs again because its outputs are lost.
  held.job->done -= held.state == State::kDone ? 1U : 0U;
  if (held.state == State::kAssigned && fits(held.key(), held.target.value())) {
    held.is_waiting = true;
    place(held);
  } else {
    make_ready(held, true);
  }
}

void OnlineAgent::make_ready(Held& held, bool is_news) {
  held.state = State::kReady;
  held.is_waiting = true;
  held.target.reset();
  held.inputs_due.reset();
  ready_.emplace(held.place(), &held);
  if (is_news) {
    held.ready_since = Seconds(now());
    tell({EventKind::kTaskReady, held.key()});
  }
}

void OnlineAgent::order_by(PluggedPriority& priority) {
  for (Held* held : ready_tasks()) {
    const double value = priority.of(held->task, Seconds(now()), held->ready_since);
    take_from_ready(*held);
    held->priority = value;
    ready_.emplace(held->place(), held);
  }
  const auto news = std::ranges::stable_partition(
      events_, [](const plugin::Event& event) { return event.kind != EventKind::kTaskReady; });
  std::ranges::stable_sort(news, {},
                           [&](const plugin::Event& event) { return named(event.task).place(); });
}

void OnlineAgent::note_sent(Held& held) {
  held.is_waiting = false;
  note_inputs_sent(held);
}

void OnlineAgent::note_killed(Held& held) {
  ++held.kills;
  if (++kills_ >= kMostKillsInVain && held.kills >= kKillsOfOneVictim) {
    circle_ = fmt::format(
        "it has cancelled {} {} times, and no task has ended during its last {} cancellations; a "
        "cancelled task loses its work, and starts from the beginning",
        held.job->description->label(held.task.task), held.kills, kills_);
  }
}

void OnlineAgent::finish(Held& held, Target where) {
  if (held.is_waiting || std::exchange(held.state, State::kDone) == State::kDone) {
    return;
  }
  rounds_ = 0;
  kills_ = 0;
  held.target = where;
  tell({EventKind::kTaskEnded, held.key()});
  if (++held.job->done == held.job->description->task_count()) {
    end_job(*held.job);
  }
}

void OnlineAgent::lose(Held& held) {
  take_from_ready(held);
  held.state = State::kAway;
  held.is_waiting = false;
  held.target.reset();
  held.inputs_due.reset();
  tell({EventKind::kTaskLost, held.key()});
}

void OnlineAgent::end_job(KnownJob& job) {
  if (is_master() && !std::exchange(job.is_over, true)) {
    tell({EventKind::kJobEnded, {job.description->id(), 0}});
  }
}

void OnlineAgent::give_up(JobId job) {
  if (is_master()) {
    context_.out.post(Happening::kOwnTimer, [this, job] {
      if (const auto found = jobs_.find(job); found != jobs_.end()) {
        end_job(found->second);
      }
    });
  }
}

void OnlineAgent::forget_old_jobs() {
  if (jobs_.size() < (2 * jobs_kept_) + kJobsAlwaysKept) {
    return;
  }
  const auto is_in_hand = [](const auto& entry) {
    const Held& held = entry.second;
    return held.is_waiting || held.state == State::kRunning ||
           (held.state == State::kAssigned && !held.job->is_over);
  };
  std::erase_if(jobs_, [&](const auto& entry) {
    return (entry.second.is_over || !is_master()) &&
           !context_.rules.descriptions->job(entry.first) &&
           std::ranges::none_of(entry.second.tasks, is_in_hand);
  });
  jobs_kept_ = jobs_.size();
}

void OnlineAgent::target_changed(Target target) {
  means_.reset();
  const bool is_up_now = is_up(target);
  EventKind kind = EventKind::kSummaryChanged;
  if (was_up_[target] != is_up_now) {
    kind = is_up_now ? EventKind::kTargetReturned : EventKind::kTargetFailed;
  }
  was_up_[target] = is_up_now;
  tell({.kind = kind, .target = target});
}

void OnlineAgent::forget_plans_for_lost_targets() {
  for (auto& [id, job] : jobs_) {
    for (auto& [task, held] : job.tasks) {
      if (held.state == State::kAssigned && held.turn > 0 && !held.is_waiting &&
          !is_up(held.target.value())) {
        held.state = State::kAway;
        held.target.reset();
      }
    }
  }
}

std::vector<OnlineAgent::Held*> OnlineAgent::ready_tasks() const {
  std::vector<Held*> tasks;
  tasks.reserve(ready_.size());
  for (const auto& entry : ready_) {
    tasks.push_back(entry.second);
  }
  return tasks;
}

}  // namespace echelon
