// With hundreds of ready tasks, schedulers pick by bounds. That must give what a scan gives.

#include <gmock/gmock.h>

#include "config/schedulers.hpp"
#include "network/cluster_spec.hpp"
#include "support/cases.hpp"
#include "support/planning.hpp"

namespace echelon::test {
namespace {

/// Asks every target about every ready task, at every step.
class Scan final : public Scheduler {
 public:
  Scan(Level& level, std::string rule) : Scheduler(level), rule_(std::move(rule)) {
    const JobEstimate& job = level.job();
    std::vector<double> per_flop;
    for (const TargetId target : level.targets().ids()) {
      per_flop.push_back(1 / level.targets().facts(target).speed.value());
    }
    std::ranges::sort(per_flop);
    median_per_flop_ = (per_flop[(per_flop.size() - 1) / 2] + per_flop[per_flop.size() / 2]) / 2;
    // Children have higher ids.
    static_levels_.resize(job.graph.task_count());
    for (std::size_t task = static_levels_.size(); task-- > 0;) {
      for (const Neighbour& child : job.graph.children(to_id<TaskId>(task))) {
        static_levels_[task] = std::max(static_levels_[task], static_levels_[index(child.task)]);
      }
      static_levels_[task] += median(to_id<TaskId>(task));
    }
  }

  TaskId pick(const Frontier& frontier) override {
    std::vector<std::pair<double, TaskId>> ranked;
    for (const TaskId task : frontier.ready()) {
      ranked.emplace_back(-score(task), task);
    }
    return std::ranges::min(ranked).second;
  }

 private:
  double median(TaskId task) const { return median_per_flop_ * level().job().work[task].value(); }

  double score(TaskId task) const {
    double best = kNever.value();
    double second = best;
    for (const TargetId target : level().targets().ids()) {
      const double finish = level().offer(task, target).finish.value();
      second = std::min(second, std::max(best, finish));
      best = std::min(best, finish);
    }
    if (rule_ == "dls") {
      return static_levels_[index(task)] + median(task) - best;
    }
    if (rule_ == "sufferage") {
      return second - best;
    }
    return rule_ == "max-min" ? best : -best;
  }

  std::string rule_;
  double median_per_flop_ = 0;
  std::vector<double> static_levels_;
};

/// Three layers of unequal width. A coarse one has few run times and sizes, zero among them.
Workflow wide_workflow(RandomStream& random, bool is_coarse, std::size_t width) {
  const auto draw = [&](double most) {
    return is_coarse ? static_cast<double>(random.below(5)) * most / 4 : random.uniform(0, most);
  };
  const double most_bytes = random.below(2) == 0 ? 5e8 : 5e9;
  const std::size_t roots = 1 + random.below(6);
  std::vector<double> runtimes;
  std::vector<Link> links;
  while (runtimes.size() < roots + width + (width / 3)) {
    const std::size_t task = runtimes.size();
    runtimes.push_back(draw(8));
    if (task >= roots + width) {
      links.push_back({roots + random.below(width), task, draw(most_bytes)});
    }
    if (task >= roots && random.below(4) > 0) {
      links.push_back({random.below(roots), task, draw(most_bytes)});
    }
  }
  return make_workflow(runtimes, links);
}

void expect_the_scans_plans(const std::string& rule, const std::string& mode, std::uint64_t seed) {
  RandomStream random(seed, "ready tasks");
  const ClusterSpec spec(seed % 10 == 9 ? "clusters:count=70,hosts=1,speed=1Gf/2Gf"
                                        : random_clusters(random));
  const Platform platform = spec.platform(std::nullopt);
  const std::unique_ptr<Network> network =
      seed % 5 == 3 ? std::make_unique<FixedNetwork>(Seconds(2)) : spec.network();
  PlanningAgents ours(platform, *network, mode, scheduler_named(rule, {}).plans);
  PlanningAgents scan(platform, *network, mode,
                      [&](Level& level) { return std::make_unique<Scan>(level, rule); });
  for (const Seconds now : {Seconds(), Seconds(20)}) {
    const JobEstimate job = estimate_of(wide_workflow(random, seed % 2 == 0, 200));
    const std::vector<Placement> expected = scan.plan(job, now);
    const std::vector<Placement> placements = ours.plan(job, now);
    ASSERT_EQ(placements.size(), job.graph.task_count());
    for (std::size_t step = 0; step < expected.size(); ++step) {
      ASSERT_EQ(std::pair(placements[step].task, placements[step].slot),
                std::pair(expected[step].task, expected[step].slot))
          << rule << ", " << mode << ", seed " << seed << ", step " << step;
    }
  }
}

TEST(ManyReadyTasks, ArePickedAsByAScan) {
  for (std::uint64_t seed = 0; seed < 10 && !HasFailure(); ++seed) {
    for (const std::string rule : {"dls", "min-min", "max-min", "sufferage"}) {
      expect_the_scans_plans(rule, std::array{"hierarchical", "flat", "sum-only"}.at(seed % 3),
                             seed);
    }
    expect_the_scans_plans("max-min", "hierarchical-eft", seed);
  }
}

TEST(ManyReadyTasks, TakeLittleMoreThanLinearEffort) {
  const ClusterSpec spec("clusters:count=2,hosts=4");
  const Platform platform = spec.platform(std::nullopt);
  const std::unique_ptr<Network> network = spec.network();
  for (const std::string rule : {"dls", "min-min", "max-min"}) {
    const auto examined = [&](std::size_t tasks) {
      RandomStream random(1, "effort");
      std::vector<double> runtimes(tasks);
      std::ranges::generate(runtimes, [&] { return random.uniform(1, 8); });
      PlanningAgents agents(platform, *network, "flat", scheduler_named(rule, {}).plans);
      agents.plan(estimate_of(make_workflow(runtimes)));
      return agents.master().examined;
    };
    EXPECT_LT(examined(10'000), 15 * examined(1000)) << rule;
  }
}

}  // namespace
}  // namespace echelon::test
