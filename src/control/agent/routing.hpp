#pragma once

#include "control/agent/local_queue.hpp"
#include "control/agent/policies.hpp"
#include "policy/routing/router.hpp"

namespace echelon {

/// Takes a ready task one step towards a queue: to the submaster that the agent's Router or its
/// RoutingPolicy chooses, or into the agent's own queue.
class Routing {
 public:
  /// `queue` is null for an agent over submasters, and `planner` unless a plan has come first.
  Routing(const AgentContext& context, LocalQueue* queue, Planner* planner);

  /// At the master, a task that no cluster can hold waits for a summary to change.
  void route(const WaitingTask& task) { route({task, {}, {}, summaries_read_}); }
  void decide();

  void hear(TaskRouted routed);
  void hear(const Rebalance& rebalance);
  void hear(const JobNotice& notice);
  // `from` is the position of a submaster. It has no meaning at a flat master.
  void hear(std::size_t from, TaskRefused refused);
  void hear(std::size_t from, const TaskStarted& started);
  void hear(std::size_t from, const TaskLeft& left);
  void hear(std::size_t from, PolicyReport report);
  void summary_changed(std::size_t from);

  std::size_t state_bytes() const { return queue_ != nullptr ? queue_->bytes() : router_.bytes(); }
  std::uint64_t examined() const { return router_.examined(); }

 private:
  void route(TaskRouted routed);
  /// Returns false if the refusal came at once.
  bool offer(TaskRouted& routed, TargetId target);
  void follow_policy(TaskRouted routed, TargetId target);
  void describe(std::size_t position);
  std::optional<TargetId> choose(const TaskRouted& routed);
  void tell_choice(const WaitingTask& task, TargetId chosen) const;
  void rebalance(Flops to_keep);

  const AgentContext& context_;
  LocalQueue* queue_;
  Planner* planner_;
  Router router_;
  std::unique_ptr<RoutingPolicy> policy_;  ///< Null where the router chooses.
  FileBeliefs<TargetId> files_;
  std::vector<WaitingTask> unroutable_;
  std::uint64_t summaries_read_ = 0;
  bool is_offering_ = false;
  bool is_unbalanced_ = false;
};

}  // namespace echelon
