#pragma once

#include "policy/queue/queue_policy.hpp"
#include "policy/routing/finish_bounds.hpp"
#include "policy/targets.hpp"

namespace echelon {

/// Chooses the submaster in whose queue a task should finish first. It knows each one's summary and
/// the work that it has sent there, and no slave.
class Router {
 public:
  explicit Router(std::size_t targets);

  /// A speed of zero marks a target that is lost. Without a count of cores, a target is taken for
  /// one processor.
  void describe(TargetId target, Speed speed, std::optional<std::size_t> cores);

  /// Nothing if every target is lost, known to be too narrow, or among `passed_over`.
  /// `saved` has, if anything, the time for each target that the task's inputs need not travel.
  std::optional<TargetId> choose(const WaitingTask& task, Seconds now,
                                 std::span<const TargetId> passed_over,
                                 std::span<const Seconds> saved = {});

  /// What choose() goes by.
  Seconds expected_finish(TargetId target, const WaitingTask& task, Seconds now) const {
    return now + targets_[target].time_to_finish(task, now);
  }
  TargetFacts facts(TargetId target) const {
    const std::size_t cores = targets_[target].cores.value_or(1);
    return {cores == 0 ? Speed() : targets_[target].speed / static_cast<double>(cores),
            cores,
            {},
            target};
  }

  void sent(TargetId target, const WaitingTask& task);
  /// Where submasters tell of starts, the work done since no longer counts as waiting.
  void started(TargetId target, const WaitingTask& task, Seconds time);
  /// The task ended or came back. `start` is what started() was told, if anything.
  void left(TargetId target, const WaitingTask& task, std::optional<Seconds> start);

  std::size_t cores_asked(TargetId target) const { return targets_[target].cores_asked; }
  Flops work(TargetId target) const { return targets_[target].work; }
  /// What each target would hold if `total` were spread by speed.
  IdVector<TargetId, Flops> fair_shares(Flops total) const;
  Flops total_work() const;

  // The modelled agent looks at every target. The bounds only spare the simulator that.
  std::uint64_t examined() const { return examined_; }
  std::size_t bytes() const {
    return sizeof(targets_) + sizeof(examined_) + (targets_.size() * sizeof(Destination));
  }

 private:
  struct Destination {
    Speed speed;
    std::optional<std::size_t> cores;
    Flops work;  ///< Of all its tasks, on all their cores.
    std::size_t cores_asked = 0;
    std::size_t cores_started = 0;
    Seconds summed_starts;  ///< Over the started cores.

    Seconds time_to_finish(const WaitingTask& task, Seconds now) const;
    FinishBound finish_bound() const;
  };

  void changed(TargetId target);

  IdVector<TargetId, Destination> targets_;
  std::uint64_t examined_ = 0;
  std::optional<FinishBounds> bounds_;  ///< Over many targets whose cores are counted.
  bool hears_of_starts_ = false;
};

}  // namespace echelon
