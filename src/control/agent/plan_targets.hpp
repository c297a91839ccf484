#pragma once

#include "control/agent/beliefs.hpp"
#include "control/agent/memory_meter.hpp"
#include "control/agent/window_digest.hpp"
#include "policy/list/host_targets.hpp"
#include "policy/list/slot_targets.hpp"
#include "policy/list/window_targets.hpp"

namespace echelon {

/// What one agent's list scheduler chooses among, and what the agent has promised them: its cores,
/// or its submasters as far as the mode shows them. It leaves out what is down when it is made.
class PlanTargets {
 public:
  /// `below` has the latest status of each submaster.
  PlanTargets(const AgentContext& context, std::span<const Status> below);
  PlanTargets(const PlanTargets&) = delete;
  PlanTargets& operator=(const PlanTargets&) = delete;

  /// The widest task that they can hold. If that is zero, there are no targets.
  std::size_t widest() const { return widest_; }
  bool can_hold(const Needs* needs, std::uint32_t width) const {
    return needs == nullptr ? widest_ >= width : kinds_.can_hold(*needs, width);
  }
  /// Adds the submasters whose summaries show that they cannot.
  void add_unfit(const Needs& needs, std::uint32_t width, std::vector<TargetId>& unfit) const;
  Targets& targets() const { return *targets_; }
  MeanCosts mean_costs() const;

  /// The core itself, or the submaster that it lies below; nothing if that is down or elsewhere.
  std::optional<TargetId> target_of(SlotId slot) const;
  SlotId slot(TargetId target) const {
    return live_slots_.empty() ? beliefs_.slaves.slots()[index(target)]
                               : live_slots_[index(target)];
  }
  /// Among all of the agent's submasters.
  std::size_t position(TargetId target) const { return positions_[index(target)]; }
  TargetId target_at(std::size_t position) const { return targets_by_position_[position].value(); }
  /// For cores, the targets by cluster.
  std::span<const IdRange<TargetId>> clusters() const { return clusters_; }

  /// Adds a parent's result, as this agent's scheduler may see it.
  void add_input(const Dependency& dependency, std::vector<Input>& inputs) const;

  /// By the placement rule, if that differs from the earliest finish among targets().
  std::optional<TargetId> rule_choice(const Request& request) const;
  void commit(const Request& request, const Offer& offer);
  /// Books the memory and GPUs of a task that stays on these cores.
  void hold(const Holding& holding, Seconds now, Seconds finish);
  /// A core is rid of work that was committed to it.
  void complete(SlotId slot, Flops work);

  /// What the agent reports; null where summaries have no windows.
  std::shared_ptr<const FreeWindows> windows() const;
  void receive(TargetId submaster, const FreeWindows& windows);

  std::size_t held_bytes() const { return object_bytes_ + memory_.held(); }
  std::size_t peak_bytes() const { return object_bytes_ + memory_.peak(); }
  std::uint64_t examined() const { return targets_ ? targets_->examined() : 0; }

 private:
  template <class Kind, class Reports>
  Kind* install(std::unique_ptr<Targets>& place, const Reports& reports);
  void build_over_slaves();
  void add_node_limits();
  void build_over_submasters(std::span<const Status> below);
  void build_over_windows(std::span<const Status> below);
  std::optional<std::size_t> position_below(SlotId slot) const;

  const Beliefs& beliefs_;
  const Mode& mode_;
  const SiteRoutes& routes_;
  std::size_t widest_ = 0;
  MemoryMeter memory_;
  std::size_t object_bytes_ = 0;
  std::unique_ptr<Targets> targets_;
  /// The cores' loads, where the rule goes by them and targets_ holds timelines for the windows.
  std::unique_ptr<Targets> loads_;

  // Under node limits.
  HostKinds kinds_;
  std::vector<HostKinds> kinds_by_target_;
  std::vector<HostTargets*> limited_;
  std::vector<SlotId> live_slots_;  ///< Empty if all are.
  std::vector<IdRange<TargetId>> clusters_;
  std::vector<std::size_t> positions_;
  std::vector<std::optional<TargetId>> targets_by_position_;
  std::vector<IdRange<SlotId>> slots_by_position_;

  // Where summaries have windows: targets_ by its own type, and what the agent makes of it.
  SlotTargets* timelines_ = nullptr;
  WindowTargets* reported_ = nullptr;
  std::optional<WindowDigest> digest_;
  mutable std::shared_ptr<FreeWindows> last_windows_;
};

}  // namespace echelon
