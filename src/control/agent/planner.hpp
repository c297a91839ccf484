#pragma once

#include <unordered_map>

#include "control/agent/delegation/task_map.hpp"
#include "control/agent/level_view.hpp"

namespace echelon {

/// One agent's part in a plan. It takes one task at a time, and either reserves its own cores or
/// asks its submasters. While it waits for their answers it is busy.
class Planner {
 public:
  explicit Planner(const AgentContext& context);

  bool is_busy() const { return state_ != State::kIdle; }
  LevelView& view() { return view_; }

  // For the master.
  void open(std::shared_ptr<const JobEstimate> job, PlanId plan);
  void close();
  bool has_targets() const { return targets_->widest() > 0; }
  /// Once it is no longer busy, the task is in the ledger, unless no cluster can hold it.
  /// `later` are the tasks that follow, as far as they are known.
  void place(TaskId task, std::span<const TaskId> later);
  /// Once a recall is over: the tasks that stay where they are.
  std::vector<Status::Kept> take_kept() { return std::move(kept_); }

  // From above.
  void consider(PlacementRequest&& request);
  void hear(const CallForBids& call);
  void award();
  /// Drops all commitments but those that stay, and takes the platform as it is now believed to be.
  void recall();

  // From below.
  void hear(const Quote& quote);
  void hear(const Placed& placed);
  void hear(std::size_t from, Status status);
  void hear(std::size_t from, const Bids& bids);
  void hear(const Holdings& holdings);
  void hear(const AttemptEnded& ended);

  // Under greedy execution, a plan's choices wait here until their tasks are ready.
  /// The position of the submaster. It is given only once.
  std::optional<std::size_t> take_choice(TaskRef task);
  std::optional<SlotId> planned_slot(TaskRef task) const;
  /// The platform has changed. Later plans do not know the work that is under way, so from now on
  /// only their order counts.
  void forget_choices() {
    choices_ = decltype(choices_)();
    keeps_choices_ = false;
  }

  std::shared_ptr<const FreeWindows> windows() const { return targets_->windows(); }
  std::size_t held_bytes() const { return targets_->held_bytes(); }
  std::size_t peak_bytes() const {
    return std::max(earlier_peak_, targets_->peak_bytes() + view_.bids().peak_bytes());
  }
  std::uint64_t examined() const { return earlier_examined_ + targets_->examined(); }

 private:
  enum class State : std::uint8_t { kIdle, kBidding, kChoosing, kAsking, kAwarding, kRecalling };

  /// The task in hand.
  struct Inquiry {
    Request request;
    std::optional<TargetId> choice;  ///< In place of the earliest finish.
    std::vector<TargetId> asked;
    std::size_t answers = 0;
    bool is_satisfied = false;
    Offer asking;             ///< This agent's own expectation of the submaster that it asks.
    Offer best;               ///< Likewise of the best so far.
    Seconds finish = kNever;  ///< That the best has quoted.
  };

  struct Choice {
    std::size_t position = 0;
    SlotRanges slots = {};
    Flops work = {};
  };

  // In planner.cpp.
  void begin();
  void make_choice();
  Offer select();
  void choose();
  void ask(const Offer& offer);
  Message request_for(TaskId task) const;
  void send_request(const Submaster& asked, const Offer& offer, bool wants_reply);
  void send_unsent(std::size_t position);
  void conclude();
  void reserve();
  void finish(const PlacedTask& placed);
  const Submaster& submaster(const Offer& offer) const {
    return context_.beliefs.submasters[targets_->position(offer.target)];
  }

  // In bidding.cpp.
  bool lacks_bids();
  void call_for_bids(std::span<const TaskId> later);
  void pass_on(const CallForBids& call);
  Bid bid_for(const Lot& lot);
  /// By when the submaster must finish the task to get it without another word.
  Seconds finish_to_meet(const Offer& offer);

  // In replanning.cpp.
  void rebuild();
  Status::Kept hold(const Holding& holding);
  void commit_kept(SlotId slot, Flops work);
  void end_recall(const BranchSummary& summary);
  void release(SlotId slot, Flops work);

  const AgentContext& context_;
  std::vector<Status> below_;  ///< Filled only while targets are made.
  std::optional<PlanTargets> targets_;
  LevelView view_;
  State state_ = State::kIdle;
  bool is_choosing_ = false;  ///< choose() is on the stack, and will see an answer by itself.
  bool keeps_ledger_;
  /// Planned times must agree across clusters. Otherwise it waits only if a task may be refused.
  bool always_wants_reply_;

  PlacementRequest in_hand_;
  Inquiry inquiry_;
  /// Where messages take no time, nobody can tell when a request that wants no reply was sent. So
  /// each submaster gets its tasks together, and its records stay in the processor's cache. This is
  /// by position, and otherwise empty.
  std::vector<std::vector<TaskId>> unsent_;
  std::vector<std::size_t> with_unsent_;
  tsl::robin_map<TaskRef, Choice, IdHash> choices_;
  bool keeps_choices_;

  std::size_t awaited_ = 0;
  std::vector<Status::Kept> kept_;
  /// What the last recall committed for the first task on a core, in place of its estimate.
  std::unordered_map<SlotId, Flops> held_;
  std::uint64_t recalls_ = 0;
  std::size_t earlier_peak_ = 0;
  std::uint64_t earlier_examined_ = 0;
};

}  // namespace echelon
