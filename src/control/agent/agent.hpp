#pragma once

#include "control/agent/delegation/delegation.hpp"
#include "control/agent/job_manager.hpp"
#include "control/agent/monitor.hpp"
#include "control/agent/speculation.hpp"

namespace echelon {

/// The master or a submaster. It gets messages, and answers with actions to its Outbox. Which parts
/// it has follows from the rules and from its place in the tree.
class Agent {
 public:
  /// All but `beliefs` must outlive it; `decisions` may be null.
  Agent(Beliefs beliefs, const Rules& rules, const SiteRoutes& routes, Outbox& out,
        AgentSink& events, DecisionSink* decisions);
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;

  /// `sender` is the agent itself for what comes from a slave or a user.
  void receive(NodeId sender, Message&& message);
  /// Its scheduler has learnt what the information service shows. Throws SchedulerError, and so
  /// may receive().
  void decide();

  // The agent's clocks.
  void heartbeat() { queue_->heartbeat(); }
  void refresh();

  /// What it reports before the run; null where summaries have no windows.
  std::shared_ptr<const FreeWindows> windows() const;
  /// The memory that it holds, without its inbox.
  std::size_t bytes() const;
  AgentFigures figures() const;

 private:
  void take(const AttemptEnded& ended);
  void take(const HostState& state) { monitor_->hear(state); }
  void take(const HostSpeed& speed) { monitor_->hear(speed); }
  void take(Heartbeat& heartbeat) { speculation_->hear(heartbeat); }
  void take(const JobOver& over) { speculation_->forget(over.job); }
  void take(const Holdings& holdings);

  void take(JobSubmitted& submitted);
  void take(const JobNotice& notice);
  void take(TaskRouted& routed) { routing_->hear(std::move(routed)); }
  void take(const Rebalance& rebalance) { routing_->hear(rebalance); }
  void take(PlacementRequest& request) { planner_->consider(std::move(request)); }
  void take(const Award& /*award*/) { planner_->award(); }
  void take(const Recall& /*recall*/) { planner_->recall(); }
  void take(const CallForBids& call) { planner_->hear(call); }
  void take(const Quote& quote);
  void take(const Placed& placed);
  void take(Groups& groups) { delegation_->hear(std::move(groups)); }
  void take(ParentsDone& news) { delegation_->hear(std::move(news)); }
  void take(Yield& request) { delegation_->hear(std::move(request)); }
  // These also go by who sent them.
  void take(NodeId sender, TasksLost& lost);
  void take(NodeId sender, GroupsReturned& returned) {
    delegation_->hear(sender, std::move(returned));
  }
  void take(NodeId sender, LoadReport& report) { delegation_->hear(sender, std::move(report)); }
  // These come from the submaster at this position, or from the agent itself.
  void take(std::size_t from, const TaskLeft& left);
  void take(std::size_t from, const SummaryChanged& changed);
  void take(std::size_t from, const TaskStarted& started) { routing_->hear(from, started); }
  void take(std::size_t from, TaskRefused& refused) { routing_->hear(from, std::move(refused)); }
  void take(std::size_t from, PolicyReport& report) { routing_->hear(from, std::move(report)); }
  void take(std::size_t from, Status& status);
  void take(std::size_t from, const Bids& bids);

  void roster_changed(Roster::ClusterIndex cluster);
  void resume_planning();
  std::size_t record_bytes() const;

  Beliefs beliefs_;
  AgentFigures figures_;
  AgentContext context_;
  std::optional<Planner> planner_;
  std::unique_ptr<Delegation> delegation_;
  std::optional<LocalQueue> queue_;
  std::optional<Routing> routing_;
  std::optional<Monitor> monitor_;
  std::optional<Speculation> speculation_;
  std::optional<JobManager> jobs_;
};

}  // namespace echelon
