#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "model/network.hpp"
#include "model/resources.hpp"

namespace echelon {

/// One of the things that a level can give a task to: a slot, or the submaster of a cluster.
enum class TargetId : std::uint32_t {};

/// A parent's result, as far as this level knows of it.
struct Input {
  Seconds finish;
  Bytes bytes;
  SiteId site{};
  std::optional<TargetId> holder;  ///< Nothing if the parent runs outside this level's targets.
};

/// What a submaster has said of a task ahead of its turn. Timelines only fill up, so it can do no
/// better later.
struct Bid {
  Seconds finish = kNever;   ///< The earliest, with the inputs that were known.
  Seconds runtime = kNever;  ///< The least on any of its cores, busy or not.
  bool is_firm = false;      ///< All inputs were known, and it has taken no task since.
};

/// A task to be placed.
struct Request {
  Seconds now;
  Flops work;
  std::span<const Input> inputs;
  /// Where a cost matrix gives the task's time on each slot, that row; it overrides work ÷ speed.
  std::span<const Seconds> durations;
  std::uint32_t width = 1;  ///< It does `work` on each of so many cores.
  /// For a wide task on slots: the clusters, within one of which it must stay.
  std::span<const IdRange<TargetId>> clusters = {};
  /// When asking again: the submasters already asked, and the finish to beat.
  std::span<const TargetId> asked = {};
  Seconds to_beat = kNever;

  const Needs* needs = nullptr;    ///< Null unless it needs more than cores.
  std::span<const Bid> bids = {};  ///< By submaster, if they have bid for the task.
  /// In place of inputs: when it can start at each site of the targets, or one time for all.
  std::span<const Seconds> ready = {};

  bool was_asked(TargetId target) const { return std::ranges::find(asked, target) != asked.end(); }
};

/// When a level expects a target to run a task.
struct Offer {
  TargetId target{};
  Seconds start;
  Seconds finish = kNever;
  Seconds idle_since;  ///< When the target's work before `start` ends.
};

/// Costs averaged over a level's targets, from which tasks are ranked.
struct MeanCosts {
  Speed speed;  ///< Work ÷ this speed is the mean run time.
  Route route;  ///< Between two different hosts.
};

/// What a level believes of one target.
struct TargetFacts {
  Speed speed;            ///< At which it runs one task.
  std::size_t cores = 1;  ///< Tasks that it runs at once.
  SiteId site{};
  TargetId first_sibling{};  ///< Of the consecutive targets among which data passes for free.
};

/// What one level of the tree believes about its targets, and what it has promised them. The
/// implementations differ in what they were told; a Scheduler works on any of them.
class Targets {
 public:
  virtual ~Targets() = default;

  virtual IdRange<TargetId> ids() const = 0;
  virtual TargetFacts facts(TargetId target) const = 0;
  virtual MeanCosts mean_costs() const = 0;

  /// The offer that this level believes to finish first. If there is none before `to_beat`, its
  /// finish is no earlier than that.
  virtual Offer earliest_finish(const Request& request) = 0;
  /// The earliest finish on any target but `best`.
  virtual Offer best_without(TargetId best, Request request) {
    request.asked = {&best, 1};
    return earliest_finish(request);
  }
  /// One target's offer for a task of one core.
  virtual Offer offer_on(TargetId target, const Request& request) = 0;

  /// If the latest answer was for a wide task on slots, the offers of them all.
  virtual std::span<const Offer> wide_offers() const { return {}; }

  /// `offer` must be the latest answer to `request`, or one of its wide offers.
  virtual void commit(const Request& request, const Offer& offer) = 0;

  /// A task that was committed to `target` is reported done.
  virtual void complete(TargetId /*target*/, Flops /*work*/) {}

  /// How many records all calls of earliest_finish() have looked at.
  virtual std::uint64_t examined() const = 0;
};

}  // namespace echelon
