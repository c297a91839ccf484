#pragma once

#include "control/agent/beliefs.hpp"

// The policies that the rules give one agent, be they built in or a plugin's.

namespace echelon {

class Router;

/// Takes the place of a Router's own choice: it keeps ready tasks until it has chosen for them.
class RoutingPolicy {
 public:
  /// Hands a task to a submaster. A refusal brings it back to hold(), at once or later.
  using Send = std::function<void(TaskRouted routed, TargetId target)>;

  virtual ~RoutingPolicy() = default;

  /// Returns false to leave the task to the Router.
  virtual bool hold(const TaskRouted& routed) = 0;
  /// Gives up the tasks that no submaster can hold by now.
  virtual std::vector<WaitingTask> take_unfit() = 0;
  virtual void decide() = 0;

  virtual void hear(TargetId from, const TaskLeft& left) = 0;
  virtual void hear(TargetId from, const PolicyReport& report) = 0;
  virtual void summary_changed(TargetId from) = 0;
  virtual void given_up(JobId job) = 0;
};

// The context must outlive what these make.

/// Where the rules have a queue policy.
std::unique_ptr<QueuePolicy> queue_policy_of(const AgentContext& context);
/// Null where the router chooses.
std::unique_ptr<RoutingPolicy> routing_policy_of(const AgentContext& context, const Router& router,
                                                 RoutingPolicy::Send send);

/// What the agent tells the one above of its cores. Throws PluginError.
BranchSummary reported_summary(Beliefs& beliefs, const Rules& rules);

}  // namespace echelon
