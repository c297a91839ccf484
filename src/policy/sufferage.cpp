#include "policy/picking.hpp"
#include "policy/scheduler.hpp"

namespace echelon {
namespace {

class Sufferage final : public Scheduler {
 public:
  using Scheduler::Scheduler;

  TaskId pick(const Frontier& frontier) override {
    const auto [sufferage, task] = best_ready(frontier, [&](TaskId ready) {
      const Offer best = level().earliest_finish(ready);
      const Offer second = level().earliest_finish(ready, {&best.target, 1});
      // Without a second target, the task has nothing to lose.
      return second.finish == kNever ? 0 : (second.finish - best.finish).value();
    });
    level().note(task, "sufferage", sufferage);
    return task;
  }
};

}  // namespace

std::unique_ptr<Scheduler> make_sufferage(Level& level) {
  return std::make_unique<Sufferage>(level);
}

}  // namespace echelon
