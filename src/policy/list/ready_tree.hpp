#pragma once

#include <functional>

#include "policy/list/picking.hpp"
#include "policy/list/ready_times.hpp"

namespace echelon {

/// How a ready task's score follows from its earliest finish.
struct FinishScore {
  bool is_later_better = false;
  /// If set, sooner is better, and the score is this less the finish. It is at least the task's
  /// shortest run time.
  std::function<Seconds(TaskId)> lead = {};

  Seconds lead_of(TaskId task) const { return lead ? lead(task) : Seconds(); }
  double of(Seconds own_lead, Seconds finish) const {
    return (is_later_better ? finish : own_lead - finish).value();
  }
  double of(Level& level, TaskId task) const {
    return of(lead_of(task), level.earliest_finish(task).finish);
  }
};

/// Finds the ready task of the best score by branch and bound, with the result of a scan of them
/// all. The leaves are the job's tasks by work. A node is bounded by the offer for a made-up task,
/// which has the most favourable work and ready times of all below it.
///
/// The tasks must be plain. Where sooner is better, offers must never improve.
class ReadyTree {
 public:
  ReadyTree(Level& level, FinishScore score);

  /// The task must be ready.
  void add(TaskId task);
  /// Takes it out. There must be one.
  Scored take_best();

 private:
  struct Node {
    std::uint32_t tasks = 0;
    bool may_start_later = false;  ///< For a leaf: its ready times may yet rise.
    TaskId lowest{};
    Flops work;
    Seconds lead;
    Seconds spare_lead;  ///< What is left of a lead after a run at the top speed.
    /// Where later is better, it holds only for the present step.
    Scored bound;
  };

  bool is_leaf(std::size_t node) const { return node >= first_leaf_; }
  std::span<Seconds> ready_of(std::size_t node) {
    return std::span(ready_).subspan(node * times_.width(), times_.width());
  }
  /// The first node at or below this one that is a leaf or has tasks on both sides.
  std::size_t fork_below(std::size_t node) const;
  bool may_win(std::size_t node) const;
  void score_leaf(std::size_t leaf);
  void probe(std::size_t node);
  void search(std::size_t fork);
  void gather(std::size_t node);
  void gather_up(std::size_t node, std::size_t top);

  Level& level_;
  FinishScore score_;
  ReadyTimes times_;
  Speed top_speed_;
  std::size_t first_leaf_;
  std::vector<Node> nodes_;  ///< The root is 1, and the children of n are 2n and 2n + 1.
  std::vector<Seconds> ready_;
  IdVector<TaskId, std::uint32_t> leaves_;
  std::optional<Scored> best_;  ///< In the present step.
};

}  // namespace echelon
