#pragma once

#include "policy/plugged/plugged.hpp"
#include "policy/queue/queue_policy.hpp"

namespace echelon {

/// Asks a plugin for the priorities of one queue's tasks.
class PluggedPriority {
 public:
  /// The references must outlive it.
  PluggedPriority(const Plugged<plugin::Priority>& plugged, const Descriptions& descriptions)
      : plugged_(plugged), descriptions_(descriptions) {}

  // These throw PluginError.
  double of(const WaitingTask& task, Seconds now, Seconds since) {
    return ask(task, now, since, std::nullopt);
  }
  /// In place of the priority that Slurm gives the task.
  std::uint32_t under_slurm(const WaitingTask& task, Seconds now, Seconds since,
                            std::uint32_t standard) {
    return static_cast<std::uint32_t>(ask(task, now, since, standard));
  }

 private:
  double ask(const WaitingTask& task, Seconds now, Seconds since,
             std::optional<std::uint32_t> standard);

  const Plugged<plugin::Priority>& plugged_;
  const Descriptions& descriptions_;
  std::shared_ptr<plugin::Priority> priority_;
};

/// The same policy, with its queue in the order of `priority`.
std::unique_ptr<QueuePolicy> ordered_by(const PluggedPriority& priority,
                                        std::unique_ptr<QueuePolicy> policy);

}  // namespace echelon
