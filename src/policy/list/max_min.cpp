#include "policy/list/finish_ranking.hpp"
#include "policy/list/scheduler.hpp"

namespace echelon {
namespace {

class MaxMin final : public Scheduler {
 public:
  using Scheduler::Scheduler;

  TaskId pick(const Frontier& frontier) override {
    const auto [finish, task] = ready_.take_best(frontier);
    level().note(task, "earliest finish", finish);
    return task;
  }

 private:
  FinishRanking ready_{level(), {.is_later_better = true}};
};

}  // namespace

std::unique_ptr<Scheduler> make_max_min(Level& level) {
  return std::make_unique<MaxMin>(level);
}

}  // namespace echelon
