#pragma once

#include <deque>

#include "control/agent/local_queue.hpp"

namespace echelon {

/// Gives an agent's speculator the progress reports of its slaves, and orders the backups that it
/// proposes, on spare cores.
class Speculation {
 public:
  /// `queue` is null where cores are reserved by a plan.
  Speculation(const AgentContext& context, LocalQueue* queue)
      : context_(context),
        queue_(queue),
        speculator_(
            context.rules.speculator(context.rules.descriptions, context.beliefs.slaves.hosts())) {}

  void hear(Heartbeat& heartbeat);
  void hear(const AttemptEnded::Completion& completion);
  void forget(JobId job) { speculator_->forget(job); }

 private:
  void speculate(Heartbeat& heartbeat);
  /// Takes the cores that it tries out of `spare`. Returns whether it got one.
  bool back_up(const Heartbeat::Running& straggler, const Proposal& proposal,
               std::vector<SlotId>& spare);
  bool start_backup(const Heartbeat::Running& straggler, SlotId slot);

  const AgentContext& context_;
  LocalQueue* queue_;
  std::unique_ptr<Speculator> speculator_;
  std::deque<TaskRef> unconfirmed_;  ///< Backups that no heartbeat could show yet.
  std::uint64_t confirmed_ = 0;
  // One for each attempt in the latest heartbeat.
  std::vector<ProgressReport> reports_;
  std::vector<Forecast> forecasts_;
};

}  // namespace echelon
