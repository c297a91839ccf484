// How an OnlineAgent checks and answers the calls of its policy.

#include <cmath>

#include <fmt/core.h>

#include "control/agent/online/online_agent.hpp"
#include "policy/list/mean_costs.hpp"
#include "policy/list/ranks.hpp"

namespace echelon {

// Checks.

const OnlineAgent::KnownJob& OnlineAgent::known(std::size_t job) const {
  const auto found = jobs_.find(to_id<JobId>(job));
  if (found == jobs_.end() || index(found->first) != job) {
    throw std::invalid_argument(
        fmt::format("job {} is long over, or this agent has never had a task of it", job + 1));
  }
  return found->second;
}

const JobDescription& OnlineAgent::description(TaskKey task) const {
  const JobDescription& job = *known(task.job).description;
  job.checked(task.task);
  return job;
}

OnlineAgent::Held& OnlineAgent::named(TaskKey task) {
  description(task);
  return held_in(jobs_.at(to_id<JobId>(task.job)), to_id<TaskId>(task.task));
}

const OnlineAgent::Held* OnlineAgent::find(TaskKey task) const {
  const KnownJob& job = known(task.job);
  const auto held = job.tasks.find(job.description->checked(task.task));
  return held == job.tasks.end() ? nullptr : &held->second;
}

void OnlineAgent::check(Target target) const {
  if (target >= target_count()) {
    throw std::invalid_argument(fmt::format("there is no target {}; this agent's {} are 0 to {}",
                                            target, manages_hosts() ? "hosts" : "submasters",
                                            target_count() - 1));
  }
}

void OnlineAgent::refuse(std::string_view action, const Held& held, std::string_view cause) {
  throw std::invalid_argument(fmt::format("it cannot {} {}: {}", action,
                                          held.job->description->label(held.task.task), cause));
}

std::string_view OnlineAgent::state_text(const Held& held) {
  constexpr auto kTexts = std::to_array<std::string_view>(
      {"the task is not ready, or is with another agent", "the task still waits for a decision",
       "the task is assigned already", "the task runs already", "the task is done"});
  return kTexts.at(index(held.state));
}

void OnlineAgent::check_assignable(const Held& held, Target target) const {
  if (held.state != State::kReady && (held.state != State::kAway || !is_master())) {
    refuse("assign", held, state_text(held));
  }
  try {
    check(target);
  } catch (const std::invalid_argument& error) {
    refuse("assign", held, error.what());
  }
  if (!fits(held.key(), target)) {
    refuse("assign", held,
           fmt::format("'{}' {}", target_name(target),
                       is_up(target) ? "lacks the cores, memory or GPUs for it" : "is down"));
  }
}

// What the policy asks.

std::string_view OnlineAgent::name() const {
  return is_master() ? "master" : context_.rules.descriptions->agent_name(context_.beliefs.id);
}

std::size_t OnlineAgent::random_below(std::size_t count) {
  if (count == 0) {
    throw std::invalid_argument("random_below() needs a count of at least 1");
  }
  if (!random_) {
    random_.emplace(context_.rules.seed, fmt::format("scheduler {}", index(context_.beliefs.id)));
  }
  return random_->below(count);
}

std::shared_ptr<const plugin::Job> OnlineAgent::job(std::size_t id) const {
  return known(id).description;
}

std::vector<plugin::TaskKey> OnlineAgent::ready(std::size_t most) const {
  std::vector<TaskKey> tasks;
  tasks.reserve(std::min(most, ready_.size()));
  for (auto entry = ready_.begin(); entry != ready_.end() && tasks.size() < most; ++entry) {
    tasks.push_back(entry->second->key());
  }
  return tasks;
}

// Only a job that is over is forgotten.
plugin::State OnlineAgent::state(TaskKey task) const {
  if (!jobs_.contains(to_id<JobId>(task.job))) {
    return State::kDone;
  }
  const Held* held = find(task);
  return held == nullptr ? State::kAway : held->state;
}

std::optional<plugin::Target> OnlineAgent::target_of(TaskKey task) const {
  const Held* held = jobs_.contains(to_id<JobId>(task.job)) ? find(task) : nullptr;
  return held == nullptr ? std::nullopt : held->target;
}

MeanCosts OnlineAgent::mean_costs() const {
  MeanCostsBuilder means;
  bool is_any_up = false;
  for (Target target = 0; target < target_count(); ++target) {
    if (is_up(target)) {
      is_any_up = true;
      means.add_cores(Speed(speed(target)), cores(target));
      means.add_hosts(site_of(target), manages_hosts() ? 1 : cores(target));
    }
  }
  return is_any_up ? means.build(context_.routes) : MeanCosts{context_.rules.nominal_speed, {}};
}

double OnlineAgent::upward_rank(TaskKey task) {
  const JobEstimate& estimate = description(task).estimated();
  IdVector<TaskId, Seconds>& ranks = jobs_.at(estimate.id).ranks;
  if (ranks.size() == 0) {
    const MeanCosts& means = means_ ? *means_ : means_.emplace(mean_costs());
    ranks = longest_paths_to_end(estimate, means.route,
                                 [&](TaskId each) { return estimate.work[each] / means.speed; });
  }
  return ranks[to_id<TaskId>(task.task)].value();
}

// What the policy does.

void OnlineAgent::assign(TaskKey task, Target target) {
  Held& held = named(task);
  check_assignable(held, target);
  act([&] {
    pay_for_assignment();
    bind(held, target);
  });
}

void OnlineAgent::bind(Held& held, Target target) {
  take_from_ready(held);
  held.state = State::kAssigned;
  held.target = target;
  held.turn = ++turns_;
  if (held.is_waiting) {
    place(held);
  }
}

void OnlineAgent::set_timer(double time, std::size_t tag) {
  if (!std::isfinite(time) || time < last_round_.value()) {
    throw std::invalid_argument(fmt::format(
        "it cannot set a timer for {} s: a time must be finite, and not before now", time));
  }
  // The agent's clock moves on as it pays, so a time that the policy has just read may be past.
  context_.out.set_timer(Seconds(std::max(time, now())), [this, tag] {
    context_.out.post(Happening::kOwnTimer,
                      [this, tag] { tell({.kind = EventKind::kTimer, .tag = tag}); });
  });
}

void OnlineAgent::report(const std::vector<double>& summary) {
  if (context_.rules.scheduler.seat != Seat::kAllAgents) {
    throw std::invalid_argument(
        "no policy would read its report; derive from Policy, which runs at every agent");
  }
  if (!is_master()) {
    act([&] { context_.out.send(context_.beliefs.parent, PolicyReport{summary}); });
  }
}

}  // namespace echelon
