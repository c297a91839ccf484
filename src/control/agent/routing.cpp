#include "control/agent/routing.hpp"

#include <utility>

namespace echelon {
namespace {

// A cluster keeps its queue unless it holds this many times its share of the work.
constexpr double kTolerableShare = 1.05;

}  // namespace

Routing::Routing(const AgentContext& context, LocalQueue* queue, Planner* planner)
    : context_(context),
      queue_(queue),
      planner_(planner),
      router_(context.beliefs.submasters.size()),
      policy_(routing_policy_of(context, router_, std::bind_front(&Routing::follow_policy, this))) {
  for (std::size_t position = 0; position < context.beliefs.submasters.size(); ++position) {
    describe(position);
  }
}

void Routing::describe(std::size_t position) {
  const Submaster& submaster = context_.beliefs.submasters[position];
  const BranchSummary& summary = submaster.summary;
  const Mode& mode = context_.rules.mode;
  const bool is_informed = mode.summary != SummaryKind::kNothing || summary.cores == 0;
  router_.describe(to_id<TargetId>(position),
                   is_informed ? summary.total_speed : submaster.own_speed,
                   mode.has_counts() ? std::optional(summary.cores) : std::nullopt);
}

void Routing::tell_choice(const WaitingTask& task, TargetId chosen) const {
  const Seconds now = context_.out.now();
  const std::vector<Submaster>& submasters = context_.beliefs.submasters;
  const bool wants_reasons = context_.decisions->wants_reasons(task.job, task.task);
  std::vector<Candidate> candidates;
  for (const TargetId target : IdRange(TargetId{}, wants_reasons ? submasters.size() : 0)) {
    const TargetFacts facts = router_.facts(target);
    candidates.push_back({{submasters[index(target)].id, {}},
                          facts.speed,
                          facts.cores,
                          now,
                          router_.expected_finish(target, task, now)});
  }
  context_.decisions->decided({.job = task.job,
                               .task = task.task,
                               .level = context_.beliefs.id,
                               .submaster = submasters[index(chosen)].id,
                               .finish = router_.expected_finish(chosen, task, now),
                               .time = now,
                               .candidates = candidates});
}

bool Routing::offer(TaskRouted& routed, TargetId target) {
  ++context_.figures.messages_out;
  routed.valid_from = context_.out.dispatch();
  is_offering_ = true;
  context_.out.send(context_.beliefs.submasters[index(target)].id, routed);
  if (!std::exchange(is_offering_, false)) {
    routed.refused_by.push_back(target);
    return false;
  }
  router_.sent(target, routed.task);
  files_.sent(routed.task, target);
  return true;
}

void Routing::follow_policy(TaskRouted routed, TargetId target) {
  if (context_.decisions != nullptr) {
    tell_choice(routed.task, target);
  }
  if (!offer(routed, target)) {
    route(std::move(routed));
  }
}

std::optional<TargetId> Routing::choose(const TaskRouted& routed) {
  const WaitingTask& task = routed.task;
  const std::vector<Submaster>& submasters = context_.beliefs.submasters;
  std::vector<Seconds> saved;
  files_.for_each_holder(task, [&](TargetId target, Seconds time) {
    saved.resize(submasters.size());
    saved[index(target)] = time;
  });
  if (!task.needs.is_any() || !context_.rules.mode.has_counts()) {
    return router_.choose(task, context_.out.now(), routed.refused_by, saved);
  }
  std::vector<TargetId> passed_over = routed.refused_by;
  for (std::size_t position = 0; position < submasters.size(); ++position) {
    if (!submasters[position].summary.kinds.can_hold(task.needs, task.width)) {
      passed_over.push_back(to_id<TargetId>(position));
    }
  }
  return router_.choose(task, context_.out.now(), passed_over, saved);
}

void Routing::hear(const JobNotice& notice) {
  if (queue_ == nullptr) {
    files_.hear(notice);
  }
  if (policy_ && notice.kind == JobNotice::Kind::kGivenUp) {
    policy_->given_up(notice.job);
  }
}

void Routing::route(TaskRouted routed) {
  const WaitingTask& task = routed.task;
  const bool fits = context_.beliefs.can_hold(task.needs, task.width);
  if (fits && queue_ != nullptr) {
    ++context_.figures.messages_out;
    queue_->push(task);
    return;
  }
  if (fits && policy_ && policy_->hold(routed)) {
    return;
  }
  // To follow a plan is no new decision.
  const auto planned =
      fits && planner_ != nullptr ? planner_->take_choice({task.job, task.task}) : std::nullopt;
  if (planned && offer(routed, to_id<TargetId>(*planned))) {
    return;
  }
  if (fits) {
    context_.out.pay_for_decision();
    while (const auto target = choose(routed)) {
      if (context_.decisions != nullptr) {
        tell_choice(task, *target);
      }
      if (offer(routed, *target)) {
        return;
      }
    }
  }
  if (context_.beliefs.is_master()) {
    unroutable_.push_back(task);
  } else {
    // Its cores went while the task was on the way.
    ++context_.figures.refusals;
    hand_back(context_, task);
  }
}

void Routing::hear(TaskRouted routed) {
  if (!context_.beliefs.can_hold(routed.task.needs, routed.task.width)) {
    context_.out.send(context_.beliefs.parent, TaskRefused{std::move(routed)});
    return;
  }
  context_.out.at(routed.valid_from, [this, task = routed.task] {
    context_.out.post(Happening::kJob, [this, task] { route(task); });
  });
}

void Routing::hear(std::size_t from, TaskRefused refused) {
  ++context_.figures.refusals;
  ++context_.figures.messages_in;
  if (std::exchange(is_offering_, false)) {
    return;
  }
  TaskRouted& routed = refused.routed;
  router_.left(to_id<TargetId>(from), routed.task, std::nullopt);
  // Those that refused earlier may have cores again, and would not say so a second time.
  if (std::exchange(routed.summaries_read, summaries_read_) != summaries_read_) {
    routed.refused_by.clear();
  }
  routed.refused_by.push_back(to_id<TargetId>(from));
  if (policy_) {
    context_.out.post(Happening::kOwnTimer, [this, routed] { route(routed); });
  } else {
    route(std::move(routed));
  }
}

void Routing::hear(std::size_t from, const TaskStarted& started) {
  ++context_.figures.messages_in;
  context_.out.note(Happening::kJob, [this, target = to_id<TargetId>(from), started] {
    router_.started(target, started.task, started.time);
  });
  if (!context_.beliefs.is_master()) {
    context_.out.send(context_.beliefs.parent, started);
  }
}

void Routing::hear(std::size_t from, const TaskLeft& left) {
  // A policy may act on any end, and hears of those of backups too.
  if (policy_) {
    context_.out.post(Happening::kJob, [this, target = to_id<TargetId>(from), left] {
      if (left.routed) {
        router_.left(target, *left.routed, left.start);
      }
      policy_->hear(target, left);
    });
  }
  if (!left.routed) {
    return;
  }
  ++context_.figures.messages_in;
  if (queue_ == nullptr && !policy_) {
    context_.out.note(Happening::kJob, [this, target = to_id<TargetId>(from), task = *left.routed,
                                        start = left.start] { router_.left(target, task, start); });
  }
  if (left.is_returned && context_.beliefs.is_master()) {
    context_.out.post(Happening::kJob, [this, task = *left.routed] { route(task); });
  }
}

void Routing::hear(std::size_t from, PolicyReport report) {
  ++context_.figures.messages_in;
  context_.out.post(Happening::kJob, [this, from, report = std::move(report)] {
    policy_->hear(to_id<TargetId>(from), report);
  });
}

void Routing::summary_changed(std::size_t from) {
  ++context_.figures.messages_in;
  if (queue_ == nullptr) {
    context_.out.post(Happening::kMembership, [this, from] {
      ++summaries_read_;
      describe(from);
      if (policy_) {
        policy_->summary_changed(to_id<TargetId>(from));
        for (const WaitingTask& task : policy_->take_unfit()) {
          route(task);
        }
      }
    });
  }
  if (context_.beliefs.is_master()) {
    context_.out.post(Happening::kMembership, [this] {
      is_unbalanced_ = queue_ == nullptr;
      for (const WaitingTask& task : std::exchange(unroutable_, {})) {
        route(task);
      }
    });
  }
}

void Routing::decide() {
  // Where a policy chooses, only that moves work.
  if (policy_) {
    policy_->decide();
  } else if (std::exchange(is_unbalanced_, false)) {
    rebalance(router_.total_work());
  }
}

void Routing::hear(const Rebalance& rebalance) {
  if (queue_ == nullptr) {
    this->rebalance(rebalance.work);
  } else {
    context_.out.post(Happening::kJob, [this, work = rebalance.work] { queue_->shed(work); });
  }
}

void Routing::rebalance(Flops to_keep) {
  const IdVector<TargetId, Flops> shares = router_.fair_shares(to_keep);
  for (const TargetId target : shares.ids()) {
    const Submaster& submaster = context_.beliefs.submasters[index(target)];
    const Flops work = router_.work(target);
    if (!submaster.manages_slaves) {
      context_.out.send(submaster.id, Rebalance{shares[target]});
    } else if (work > shares[target] * kTolerableShare) {
      context_.out.send(submaster.id, Rebalance{work - shares[target]});
    }
  }
}

}  // namespace echelon
