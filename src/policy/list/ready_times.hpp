#pragma once

#include <vector>

#include "policy/list/level.hpp"

namespace echelon {

/// Whether a task's offers follow from its work and its inputs alone, so that a task with more work
/// and later inputs gets none better.
bool are_tasks_plain(const Level& level);

/// Bounds on when a task can start at each site of a level's targets, as a Request takes them.
class ReadyTimes {
 public:
  explicit ReadyTimes(Level& level);

  /// The times for one task. Where the sites are many, one time holds for all.
  std::size_t width() const { return is_by_site_ ? sites_.size() : 1; }
  /// The task starts nowhere before these, now or later. Returns whether they may yet rise.
  bool find_earliest(TaskId task, std::span<Seconds> times) const;
  /// Its inputs are everywhere by these.
  void find_latest(TaskId task, std::span<Seconds> times) const;

 private:
  Seconds first_start_beside(TaskId task, TargetId holder) const;

  Level& level_;
  std::vector<SiteId> sites_;
  bool is_by_site_;
};

}  // namespace echelon
