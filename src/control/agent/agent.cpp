#include "control/agent/agent.hpp"

namespace echelon {
namespace {

template <class Part>
Part* if_any(std::optional<Part>& part) {
  return part ? &*part : nullptr;
}

}  // namespace

Agent::Agent(Beliefs beliefs, const Rules& rules, const SiteRoutes& routes, Outbox& out,
             AgentSink& events, DecisionSink* decisions)
    : beliefs_(std::move(beliefs)),
      context_{rules, routes, beliefs_, out, figures_, events, decisions} {
  figures_.targets = beliefs_.slaves.slots().size() + beliefs_.submasters.size();
  figures_.reports = beliefs_.slaves.hosts().size() + beliefs_.submasters.size();
  figures_.messages_in = figures_.reports;
  if (rules.mode.delegates()) {
    delegation_ = std::make_unique<Delegation>(context_);
    if (LocalGroups* local = delegation_->local()) {
      local->connect(queue_.emplace(context_, local->make_policy(), nullptr));
    }
  } else if (rules.scheduler.plans) {
    planner_.emplace(context_);
  }
  if (!rules.reserves_cores() && !delegation_) {
    if (beliefs_.manages_slaves()) {
      queue_.emplace(context_, planner_ ? make_fcfs() : queue_policy_of(context_),
                     if_any(planner_));
    }
    routing_.emplace(context_, if_any(queue_), if_any(planner_));
  }
  if (beliefs_.manages_slaves()) {
    monitor_.emplace(context_, [this](Roster::ClusterIndex cluster) { roster_changed(cluster); });
    if (rules.speculator) {
      speculation_.emplace(context_, if_any(queue_));
    }
  }
  if (beliefs_.is_master() && !delegation_) {
    jobs_.emplace(context_, if_any(planner_), if_any(routing_));
  }
  figures_.state_bytes = (planner_ ? planner_->held_bytes() : 0) + record_bytes();
}

void Agent::receive(NodeId sender, Message&& message) {
  std::visit(
      [&](auto& content) {
        if constexpr (requires { this->take(content); }) {
          this->take(content);
        } else if constexpr (requires { this->take(sender, content); }) {
          this->take(sender, content);
        } else {
          this->take(beliefs_.position_of(sender), content);
        }
      },
      message);
}

void Agent::decide() {
  if (monitor_) {
    monitor_->update_roster();
  }
  if (delegation_) {
    delegation_->decide(if_any(queue_));
    return;
  }
  if (jobs_) {
    jobs_->decide();
  }
  if (routing_) {
    routing_->decide();
  }
  if (queue_) {
    queue_->decide();
  }
}

void Agent::refresh() {
  if (monitor_) {
    monitor_->refresh();
  }
}

void Agent::take(const AttemptEnded& ended) {
  TaskLeft left =
      queue_ ? queue_->end(ended.booking, ended.completion.has_value()) : TaskLeft{ended.task};
  if (planner_) {
    planner_->hear(ended);
  }
  if (ended.completion) {
    left.outputs = {first_of(ended.slots), beliefs_.slaves[ended.host].site};
    if (speculation_) {
      speculation_->hear(*ended.completion);
    }
    if (const auto rival = ended.completion->rival) {
      context_.out.order(Kill{ended.task, rival->second, rival->first});
    }
  }
  if (delegation_) {
    delegation_->local()->ended(queue_->task_of(ended.booking), left.outputs);
  } else if (left.routed || left.outputs) {
    context_.out.send(beliefs_.parent, left);
  }
}

void Agent::take(std::size_t from, const TaskLeft& left) {
  if (delegation_) {
    if (left.is_returned) {
      delegation_->local()->unfit(left.routed.value());
    }
    return;
  }
  if (routing_) {
    routing_->hear(from, left);
  } else {
    ++figures_.messages_in;
  }
  if (!jobs_) {
    context_.out.send(beliefs_.parent, left);
  } else if (left.outputs) {
    jobs_->task_done(left.task, *left.outputs);
  }
}

void Agent::take(JobSubmitted& submitted) {
  if (delegation_) {
    delegation_->admit(std::move(submitted.job));
  } else {
    jobs_->admit(std::move(submitted.job));
  }
}

void Agent::take(NodeId sender, TasksLost& lost) {
  if (delegation_) {
    delegation_->hear(std::move(lost), sender == beliefs_.id);
  } else if (jobs_) {
    jobs_->recover(lost);
  } else {
    context_.out.send(beliefs_.parent, std::move(lost));
  }
}

void Agent::take(const JobNotice& notice) {
  if (delegation_) {
    delegation_->hear(notice);
  } else {
    routing_->hear(notice);
  }
  if (queue_) {
    queue_->hear(notice);
  }
  for (const Submaster& submaster : beliefs_.submasters) {
    context_.out.send(submaster.id, notice);
  }
}

void Agent::roster_changed(Roster::ClusterIndex cluster) {
  if (planner_) {
    planner_->forget_choices();
  }
  if (queue_) {
    queue_->describe_anew(cluster);
  }
  if (delegation_) {
    delegation_->local()->roster_changed();
  }
  // A flat master tells itself, and needs no summary.
  context_.out.send(
      beliefs_.parent,
      SummaryChanged{beliefs_.is_master() ? BranchSummary()
                                          : reported_summary(beliefs_, context_.rules)});
  if (queue_) {
    queue_->shed_what_cannot_run(cluster);
  }
}

void Agent::take(std::size_t from, const SummaryChanged& changed) {
  if (!beliefs_.manages_slaves()) {
    beliefs_.submasters[from].summary = changed.summary;
    beliefs_.widest_below = beliefs_.summary().widest;
  }
  if (planner_) {
    planner_->forget_choices();
  }
  if (routing_) {
    routing_->summary_changed(from);
  }
  if (delegation_) {
    delegation_->summary_changed();
  }
  if (jobs_) {
    jobs_->summary_changed();
  } else if (!beliefs_.is_master()) {
    context_.out.send(beliefs_.parent, SummaryChanged{beliefs_.summary()});
  }
}

void Agent::take(const Quote& quote) {
  planner_->hear(quote);
  resume_planning();
}

void Agent::take(const Placed& placed) {
  planner_->hear(placed);
  resume_planning();
}

void Agent::take(const Holdings& holdings) {
  planner_->hear(holdings);
  resume_planning();
}

void Agent::take(std::size_t from, Status& status) {
  planner_->hear(from, std::move(status));
  resume_planning();
}

void Agent::take(std::size_t from, const Bids& bids) {
  planner_->hear(from, bids);
  resume_planning();
}

void Agent::resume_planning() {
  if (jobs_) {
    jobs_->resume();
  }
}

std::shared_ptr<const FreeWindows> Agent::windows() const {
  return planner_ ? planner_->windows() : nullptr;
}

// Of its targets, beside what a plan keeps.
std::size_t Agent::record_bytes() const {
  if (delegation_) {
    return queue_ ? queue_->bytes() : delegation_->state_bytes();
  }
  return routing_ ? routing_->state_bytes() : 0;
}

std::size_t Agent::bytes() const {
  if (delegation_) {
    return record_bytes() + delegation_->bytes();
  }
  return (planner_ ? planner_->peak_bytes() : 0) + record_bytes() +
         (queue_ ? queue_->tasks() * kBytesPerTask : 0) + (jobs_ ? jobs_->bytes() : 0);
}

AgentFigures Agent::figures() const {
  AgentFigures figures = figures_;
  figures.peak_bytes = (planner_ ? planner_->peak_bytes() : 0) + record_bytes();
  figures.examined += (planner_ ? planner_->examined() : 0) + (routing_ ? routing_->examined() : 0);
  return figures;
}

}  // namespace echelon
