#include "policy/list/plugged_in.hpp"

#include <cmath>

#include "policy/list/picking.hpp"
#include "policy/list/plugin_level.hpp"

namespace echelon {
namespace {

class PluggedIn final : public Scheduler {
 public:
  PluggedIn(Level& level, const Plugged<plugin::Scheduler>& plugged)
      : Scheduler(level), view_(level) {
    guarded({}, [&] {
      scheduler_ = plugged.make();
      scheduler_->begin(view_);
    });
  }

  TaskId pick(const Frontier& frontier) override {
    view_.show(&frontier);
    ask_priorities(frontier);
    const auto known_priority = [&](TaskId task) { return priorities_[task]; };
    std::optional<TaskId> task;
    guarded({}, [&] {
      if (const std::optional<plugin::Task> next = scheduler_->next(view_)) {
        task = view_.checked_task(*next);
      }
    });
    view_.show(nullptr);

    if (!task) {
      const Scored best = by_priority_.take_best(frontier, known_priority);
      level().note(best.task, "priority", best.score);
      return best.task;
    }
    if (!frontier.contains(*task)) {
      throw SchedulerError(
          level().job().id, task,
          level().is_placed(*task)
              ? "next() returned it again, but a task is placed only once"
              : "next() returned it, but a task is placed only after all its parents");
    }
    by_priority_.add_fresh(frontier, known_priority);
    return *task;
  }

  std::optional<TargetId> choose(TaskId task) override {
    std::optional<TargetId> target;
    guarded(task, [&] {
      if (const std::optional<plugin::Target> choice = scheduler_->choose(view_, index(task))) {
        target = view_.checked_target(*choice);
      }
    });
    // A plugin that goes for the earliest finish wants the true one, and that takes quotes.
    const bool wants_earliest = view_.take_has_compared(task) && level().offers_are_bounds() &&
                                target == level().earliest_finish(task).target;
    return wants_earliest ? std::nullopt : target;
  }

 private:
  void ask_priorities(const Frontier& frontier) {
    if (priorities_.size() == 0) {
      priorities_ = IdVector<TaskId, double>(view_.task_count());
    }
    for (const TaskId task : frontier.fresh()) {
      guarded(task, [&] {
        priorities_[task] = scheduler_->priority(view_, index(task));
        if (std::isnan(priorities_[task])) {
          throw std::invalid_argument("priority() returned NaN, but a priority must be a number");
        }
      });
    }
  }

  /// Lays whatever goes wrong in the plugin's code at the door of the task in hand.
  template <class Call>
  void guarded(std::optional<TaskId> task, const Call& call) {
    try {
      call();
    } catch (const std::exception& error) {
      throw SchedulerError(level().job().id, task, error.what());
    } catch (...) {
      throw SchedulerError(level().job().id, task, "it threw something that is no std::exception");
    }
  }

  PluginLevel view_;
  std::shared_ptr<plugin::Scheduler> scheduler_;
  IdVector<TaskId, double> priorities_;
  FallingScores by_priority_;
};

}  // namespace

std::unique_ptr<Scheduler> make_plugged_in(Level& level,
                                           const Plugged<plugin::Scheduler>& plugged) {
  return std::make_unique<PluggedIn>(level, plugged);
}

}  // namespace echelon
