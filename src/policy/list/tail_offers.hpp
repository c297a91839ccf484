#pragma once

#include <set>

#include "policy/list/picking.hpp"

namespace echelon {

/// What a task would lose without its best target. Without a second target, that is nothing.
inline double sufferage_of(Seconds best, Seconds second) {
  return second == kNever ? 0 : (second - best).value();
}

/// The sufferages of the ready tasks that could only go to the end of each target's timeline. For
/// those, the two targets of each pool that are free first decide, and no search is needed.
///
/// The tasks must be plain, and the level must have timelines.
class TailOffers {
 public:
  explicit TailOffers(Level& level);

  bool has_few_pools() const;
  /// Takes a ready task, unless a gap or the host of an input gives it a sooner start somewhere.
  bool add(TaskId task);
  void remove(TaskId task);
  /// Follows a placement. Gives up the tasks that may fit the gap before it, and returns them.
  std::vector<TaskId> note_placed(TaskId task);
  std::optional<Scored> most_suffering();

 private:
  /// Targets of one site and speed, or a single one.
  struct Pool {
    TargetFacts facts;
    std::set<std::pair<Seconds, TargetId>> tails = {};
  };

  /// A task on a pool.
  struct Terms {
    Seconds ready;
    Seconds runtime;
  };

  Terms terms_on(const Pool& pool, const Request& request) const;
  void remove_row(std::size_t row);

  Level& level_;
  std::vector<Pool> pools_;
  IdVector<TargetId, std::size_t> pool_of_;
  IdVector<TargetId, Seconds> tails_;
  std::vector<TaskId> tasks_;
  std::vector<std::vector<Terms>> terms_;  ///< By pool, then as tasks_.
  std::vector<Seconds> best_;              ///< As tasks_; only for most_suffering().
  std::vector<Seconds> second_;
};

}  // namespace echelon
