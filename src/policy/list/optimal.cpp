#include <map>
#include <tuple>

#include <fmt/core.h>

#include "policy/list/branch_and_bound.hpp"
#include "policy/list/scheduler.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostMachines = 2000;

/// The master's best schedule for what it believes. Submasters place by earliest finish.
class Optimal final : public Scheduler {
 public:
  Optimal(Level& level, std::uint64_t most_steps) : Scheduler(level), most_steps_(most_steps) {}

  std::vector<TaskId> order() override {
    add_tasks();
    add_machines();
    const std::optional<SmallSchedule> schedule =
        shortest_schedule(problem_, level().routes(), most_steps_);
    if (!schedule) {
      fail(
          fmt::format("{} step{} did not prove a schedule the best; allow more with "
                      "optimal:steps=N, or take fewer tasks",
                      most_steps_, most_steps_ == 1 ? "" : "s"));
    }
    std::vector<TaskId> order;
    for (const SmallSchedule::Step& step : schedule->steps) {
      order.push_back(tasks_[step.task]);
      chosen_[order.back()] = lanes_[step.machine][step.lane];
      level().note(order.back(), "start in the best schedule", step.start.value());
    }
    return order;
  }

  std::optional<TargetId> choose(TaskId task) override {
    return level().is_master() ? std::optional(chosen_.at(task)) : std::nullopt;
  }

  Traits traits() const override { return {.weighs_offers = false}; }

 private:
  struct Machine {
    SmallProblem::Machine machine;
    std::vector<TargetId> lanes;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    throw SchedulerError(level().job().id, {}, cause);
  }

  void add_tasks() {
    const JobEstimate& job = level().job();
    if (job.graph.task_count() > SmallProblem::kMostTasks) {
      fail(fmt::format("it has {} tasks; an exact search suits about a dozen, and takes at most {}",
                       job.graph.task_count(), SmallProblem::kMostTasks));
    }
    for (const TaskId task : job.graph.topological_order()) {
      if (level().is_placed(task)) {
        continue;
      }
      std::vector<SmallProblem::Parent>& parents = problem_.parents.emplace_back();
      const std::span<const Neighbour> declared = job.graph.parents(task);
      for (std::size_t earlier = 0; earlier < tasks_.size(); ++earlier) {
        if (const auto edge = std::ranges::find(declared, tasks_[earlier], &Neighbour::task);
            edge != declared.end()) {
          parents.push_back({earlier, edge->bytes});
        } else if (job.is_past_barrier(task) && !job.is_past_barrier(tasks_[earlier])) {
          parents.push_back({earlier, Bytes()});
        }
      }
      tasks_.push_back(task);
    }
  }

  std::vector<Machine> all_machines() const {
    std::vector<Machine> all;
    for (const TargetId target : level().targets().ids()) {
      const TargetFacts facts = level().targets().facts(target);
      if (facts.first_sibling == target) {
        all.push_back({{facts.site, {}, {}}, {}});
        for (const TaskId task : tasks_) {
          all.back().machine.runtimes.push_back(level().runtime(task, target));
        }
      }
      const std::size_t lanes = std::min(facts.cores, tasks_.size());
      all.back().lanes.insert(all.back().lanes.end(), lanes, target);
      std::vector<Seconds>& free = all.back().machine.lanes;
      free.insert(free.end(), lanes, level().free_from(target));
    }
    return all;
  }

  // No schedule uses more equal machines than there are tasks.
  void add_machines() {
    std::vector<Machine> all = all_machines();
    std::ranges::stable_sort(all, [](const Machine& a, const Machine& b) {
      return std::tie(a.machine.site, a.machine.runtimes, a.machine.lanes) <
             std::tie(b.machine.site, b.machine.runtimes, b.machine.lanes);
    });
    for (std::size_t position = 0; position < all.size(); ++position) {
      if (position < tasks_.size() ||
          all[position].machine != all[position - tasks_.size()].machine) {
        problem_.machines.push_back(all[position].machine);
        lanes_.push_back(all[position].lanes);
      }
    }
    if (problem_.machines.size() > kMostMachines) {
      fail("the platform has too many different hosts for an exact search");
    }
  }

  std::uint64_t most_steps_;
  SmallProblem problem_;
  std::vector<TaskId> tasks_;
  std::vector<std::vector<TargetId>> lanes_;
  std::map<TaskId, TargetId> chosen_;
};

}  // namespace

std::unique_ptr<Scheduler> make_optimal(Level& level, std::uint64_t most_steps) {
  return std::make_unique<Optimal>(level, most_steps);
}

}  // namespace echelon
