#pragma once

#include <map>
#include <optional>
#include <utility>

#include "model/ids.hpp"

namespace echelon {

/// For plans without times: the order of one job's tasks on each core. Such a plan says nothing
/// about the order between jobs, so a task that waits holds up only the tasks of its own job.
class JobOrder {
 public:
  explicit JobOrder(std::size_t tasks) : tasks_(tasks) {}

  /// On one of its cores, `task` comes right after `before`, which has not started.
  void add(TaskId before, TaskId task) {
    if (std::optional<TaskId>& follower = tasks_[before].follower; follower) {
      more_followers_.emplace(before, task);
    } else {
      follower = task;
    }
    ++tasks_[task].slots_without_turn;
  }

  /// Those before and after it on its cores must go too.
  void remove(TaskId task) {
    tasks_[task] = {};
    more_followers_.erase(task);
  }

  void prefetch(TaskId task) const { tasks_.prefetch(task); }

  /// On the first of its cores that has one.
  std::optional<TaskId> follower(TaskId task) const { return tasks_[task].follower; }

  /// Whether all tasks before it on its cores have started.
  bool has_turn(TaskId task) const { return tasks_[task].slots_without_turn == 0; }

  /// Notes that `task` starts, and calls `got_turn` for each task that now has its turn.
  template <class GotTurn>
  void pass_turn(TaskId task, const GotTurn& got_turn) {
    const auto pass_to = [&](TaskId follower) {
      if (--tasks_[follower].slots_without_turn == 0) {
        got_turn(follower);
      }
    };
    if (const std::optional<TaskId> follower = tasks_[task].follower) {
      pass_to(*follower);
    }
    for (auto [more, last] = more_followers_.equal_range(task); more != last; ++more) {
      pass_to(more->second);
    }
    remove(task);
  }

 private:
  struct Task {
    std::optional<TaskId> follower;
    std::uint32_t slots_without_turn = 0;
  };

  IdVector<TaskId, Task> tasks_;
  std::multimap<TaskId, TaskId> more_followers_;  ///< Of wide tasks.
};

}  // namespace echelon
