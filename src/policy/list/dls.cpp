#include "policy/list/finish_ranking.hpp"
#include "policy/list/ranks.hpp"
#include "policy/list/scheduler.hpp"

namespace echelon {
namespace {

// The dynamic level is static level − start + (median run time − run time there). That is static
// level + median − finish, so a task's best target is where it finishes first.
class Dls final : public Scheduler {
 public:
  using Scheduler::Scheduler;

  TaskId pick(const Frontier& frontier) override {
    if (static_levels_.size() == 0) {
      find_static_levels();
    }
    const auto [dynamic_level, task] = ready_.take_best(frontier);
    level().note(task, "static level", static_levels_[task].value());
    level().note(task, "dynamic level", dynamic_level);
    return task;
  }

 private:
  template <class Time>
  Seconds median_over_targets(const Time& time) const {
    std::vector<Seconds> times;
    for (const TargetId target : level().targets().ids()) {
      times.push_back(time(target));
    }
    std::ranges::sort(times, std::less());
    return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  }

  void find_static_levels() {
    const JobEstimate& job = level().job();
    const Seconds per_flop = median_over_targets(
        [&](TargetId target) { return Flops(1) / level().targets().facts(target).speed; });
    for (const TaskId task : job.graph.tasks()) {
      medians_.add(level().has_cost_matrix() ? median_over_targets([&](TargetId target) {
        return level().runtime(task, target);
      })
                                             : per_flop * job.work[task].value());
    }
    static_levels_ =
        longest_paths_to_end(job, Route(), [&](TaskId task) { return medians_[task]; });
  }

  IdVector<TaskId, Seconds> medians_;
  IdVector<TaskId, Seconds> static_levels_;
  FinishRanking ready_{
      level(), {.lead = [this](TaskId task) { return static_levels_[task] + medians_[task]; }}};
};

}  // namespace

std::unique_ptr<Scheduler> make_dls(Level& level) {
  return std::make_unique<Dls>(level);
}

}  // namespace echelon
