#include "policy/list/picking.hpp"
#include "policy/list/ranks.hpp"
#include "policy/list/scheduler.hpp"

namespace echelon {
namespace {

/// For each task, the longest path from the start of the job to its own start, at mean costs.
IdVector<TaskId, Seconds> downward_ranks(Level& level) {
  const JobEstimate& job = level.job();
  IdVector<TaskId, Seconds> ranks(job.graph.task_count());
  Seconds barrier;
  for (const TaskId task : job.graph.topological_order()) {
    if (job.is_past_barrier(task)) {
      ranks[task] = std::max(ranks[task], barrier);
    }
    const Seconds finish = ranks[task] + level.mean_runtime(task);
    barrier = job.is_past_barrier(task) ? barrier : std::max(barrier, finish);
    for (const Neighbour& child : job.graph.children(task)) {
      ranks[child.task] =
          std::max(ranks[child.task], finish + level.means().route.time_for(child.bytes));
    }
  }
  return ranks;
}

IdVector<TaskId, Seconds> unrounded_upward_ranks(Level& level) {
  return longest_paths_to_end(level.job(), level.means().route,
                              [&](TaskId task) { return level.mean_runtime(task); });
}

class Cpop final : public Scheduler {
 public:
  explicit Cpop(Level& level)
      : Scheduler(level),
        path_(critical_path(unrounded_upward_ranks(level))),
        is_critical_(level.job().graph.task_count()) {
    for (const TaskId task : path_) {
      is_critical_[index(task)] = true;
    }
  }

  TaskId pick(const Frontier& frontier) override {
    // Submasters never pick, and may be too many for each to keep the ranks of all tasks.
    if (upward_.size() == 0) {
      upward_ = unrounded_upward_ranks(level());
      downward_ = downward_ranks(level());
    }
    const auto [priority, task] = ready_.take_best(frontier, [&](TaskId ready) {
      return as_on_paper(upward_[ready] + downward_[ready]).value();
    });
    level().note(task, "upward rank", upward_[task].value());
    level().note(task, "downward rank", downward_[task].value());
    level().note(task, "priority", priority);
    level().note(task, "on the critical path", is_critical_[index(task)] ? 1 : 0);
    return task;
  }

  std::optional<TargetId> choose(TaskId task) override {
    return is_critical_[index(task)] ? std::optional(critical_target()) : std::nullopt;
  }

  Traits traits() const override { return {.picks_ahead = true, .keeps_a_path = true}; }
  Seconds path_time() override { return path_time_on(critical_target()); }

 private:
  Seconds path_time_on(TargetId target) const {
    if (level().has_bids()) {
      return level().path_time(target);
    }
    // Without a matrix, the target that is quickest for the path is the fastest.
    if (!level().has_cost_matrix()) {
      return Flops(1) / level().targets().facts(target).speed;
    }
    Seconds total;
    for (const TaskId task : path_) {
      total += level().runtime(task, target);
    }
    return total;
  }

  // Bids come only after the scheduler is made.
  TargetId critical_target() {
    if (!critical_target_) {
      critical_target_ =
          cheapest_target(level(), [&](TargetId target) { return path_time_on(target); });
    }
    return *critical_target_;
  }

  std::vector<TaskId> critical_path(const IdVector<TaskId, Seconds>& upward) const {
    const TaskGraph& graph = level().job().graph;
    std::optional<Scored> next;
    const auto consider = [&](TaskId task, Seconds on_the_way) {
      const Scored scored{as_on_paper(on_the_way + upward[task]).value(), task};
      next = next ? std::max(*next, scored) : scored;
    };
    for (const TaskId task : graph.tasks()) {
      if (graph.parents(task).empty()) {
        consider(task, Seconds());
      }
    }
    std::vector<TaskId> path;
    while (next) {
      path.push_back(next->task);
      next.reset();
      for (const Neighbour& child : graph.children(path.back())) {
        consider(child.task, level().means().route.time_for(child.bytes));
      }
    }
    return path;
  }

  IdVector<TaskId, Seconds> upward_;
  IdVector<TaskId, Seconds> downward_;
  std::vector<TaskId> path_;
  std::vector<bool> is_critical_;
  std::optional<TargetId> critical_target_;
  FallingScores ready_;
};

}  // namespace

std::unique_ptr<Scheduler> make_cpop(Level& level) {
  return std::make_unique<Cpop>(level);
}

}  // namespace echelon
