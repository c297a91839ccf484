#include "policy/list/finish_ranking.hpp"
#include "policy/list/scheduler.hpp"

namespace echelon {
namespace {

class MinMin final : public Scheduler {
 public:
  using Scheduler::Scheduler;

  TaskId pick(const Frontier& frontier) override {
    const auto [score, task] = ready_.take_best(frontier);
    level().note(task, "earliest finish", 0 - score);
    return task;
  }

 private:
  FinishRanking ready_{level(), {}};
};

}  // namespace

std::unique_ptr<Scheduler> make_min_min(Level& level) {
  return std::make_unique<MinMin>(level);
}

}  // namespace echelon
