#include <gmock/gmock.h>
#include <malloc.h>

#include "generate/workflows.hpp"
#include "network/cluster_spec.hpp"
#include "run/agent_setup.hpp"
#include "support/cases.hpp"
#include "support/planning.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;

/// A planner on a "clusters:" spec that records its master's decisions.
class Rig final : public DecisionSink {
 public:
  Rig(const std::string& spec, std::string_view mode, double delay = 0)
      : platform_(ClusterSpec(spec).platform(std::nullopt)),
        network_(Seconds(delay)),
        planner_(platform_, network_, mode, make_heft, this) {}

  /// The slots, in the order of placement.
  std::vector<std::size_t> plan(const Workflow& workflow, double now = 0) {
    std::vector<std::size_t> slots;
    for (const Placement& placement : planner_.plan(estimate_of(workflow), Seconds(now))) {
      slots.push_back(index(placement.slot));
    }
    return slots;
  }

  PlanningAgents& planner() { return planner_; }
  const std::vector<std::string>& clusters() const { return clusters_; }
  const std::vector<double>& finishes() const { return finishes_; }

  void decided(const Decision& decision) override {
    if (decision.level == kMaster && decision.submaster) {
      clusters_.push_back(platform_.nodes[*decision.submaster].name);
      finishes_.push_back(decision.finish->value());
    }
  }

 private:
  Platform platform_;
  FixedNetwork network_;
  PlanningAgents planner_;
  std::vector<std::string> clusters_;
  std::vector<double> finishes_;
};

// Unless somebody listens, each submaster gets its tasks together. A wide task needs a reply.
TEST(Modes, RequestsThatAreSentTogetherGiveTheSamePlan) {
  const Platform platform =
      ClusterSpec("clusters:hosts=4/2/7,speed=1Gf/3Gf/2Gf").platform(std::nullopt);
  const FixedNetwork network(Seconds(1));
  JobEstimate job = estimate_of(generate_workflow("random:tasks=400", 1));
  for (const TaskId task : job.graph.tasks()) {
    job.widths.add(index(task) % 37 == 5 ? 3 : 1);
  }
  for (const char* mode : {"hierarchical", "sum-only", "no-slave-info"}) {
    const auto tasks_by_slot = [&](DecisionSink* listener) {
      std::map<SlotId, std::vector<TaskId>> tasks;
      for (const Placement& each :
           PlanningAgents(platform, network, mode, make_heft, listener).plan(job)) {
        tasks[each.slot].push_back(each.task);
      }
      return tasks;
    };
    Rig listener("clusters:hosts=4/2/7", mode);
    EXPECT_EQ(tasks_by_slot(nullptr), tasks_by_slot(&listener)) << mode;
    EXPECT_GE(listener.clusters().size(), 400U);
  }
}

// c0 is four slaves of speed 1, and c1 one of speed 3. Four tasks cost 12 each.
constexpr const char* kUneven = "clusters:hosts=4/1,speed=1Gf/3Gf";

// c1 offers 4, then 8, then 12, which ties with c0; the first cluster wins. c0's backlog is then
// 12 / 4 = 3, so it offers 15 against c1's 12.
TEST(Modes, HierarchicalUsesMeanSpeedAndBacklog) {
  Rig rig(kUneven, "hierarchical");
  rig.plan(make_workflow({12, 12, 12, 12}));
  EXPECT_THAT(rig.clusters(), ElementsAre("c1", "c1", "c0", "c1"));
  EXPECT_THAT(rig.finishes(), ElementsAre(4, 8, 12, 12));
}

// c0 looks like one processor of speed 4, which takes 3 per task, and c1 takes 4.
TEST(Modes, SumOnlyTakesAClusterForOneFastProcessor) {
  Rig rig(kUneven, "sum-only");
  rig.plan(make_workflow({12, 12, 12, 12}));
  EXPECT_THAT(rig.clusters(), ElementsAre("c0", "c1", "c0", "c1"));
  EXPECT_THAT(rig.finishes(), ElementsAre(3, 4, 6, 8));
}

TEST(Modes, NoSlaveInfoTakesTheClustersAsEqual) {
  Rig rig(kUneven, "no-slave-info");
  rig.plan(make_workflow({12, 12, 12, 12}));
  EXPECT_THAT(rig.clusters(), ElementsAre("c0", "c1", "c0", "c1"));
  EXPECT_THAT(rig.finishes(), ElementsAre(12, 12, 24, 24));
}

// Unlike a backlog, a window shows that c0 still has an idle slave after its first task.
TEST(Modes, HierarchicalEftSeesWhenAClusterIsFree) {
  Rig rig(kUneven, "hierarchical-eft");
  rig.plan(make_workflow({12, 12, 12, 12}));
  EXPECT_THAT(rig.clusters(), ElementsAre("c1", "c1", "c0", "c0"));
  EXPECT_THAT(rig.finishes(), ElementsAre(4, 8, 12, 12));
}

// t0 and then t1 run on slot 0 in c0 (speed 2), until 5 and 15. For t2 the master hopes for c0's
// idle slave and local data: 5 + 1 = 6. But the data is on the busy slave, and moving it gives
// 5 + 4 + 1 = 10; that still beats c1's 5 + 4 + 2 = 11, so it is no mistake.
// With c0's other slave slow instead, c0 can do no better than 13, and declines.
TEST(Modes, HierarchicalEftDeclinesAHopeThatCannotBeKept) {
  const Workflow workflow = make_workflow({10, 20, 2}, {{0, 1}, {0, 2}});
  Rig kept("clusters:hosts=2/1,speed=2Gf/1Gf", "hierarchical-eft", 4);
  EXPECT_THAT(kept.plan(workflow), ElementsAre(0, 0, 1));
  EXPECT_EQ(kept.planner().master().messages_out, 3U);

  Rig declined("clusters:hosts=2/1,speed=2Gf+0.5Gf/1Gf", "hierarchical-eft", 4);
  EXPECT_THAT(declined.plan(workflow), ElementsAre(0, 0, 2));
  EXPECT_THAT(declined.clusters(), ElementsAre("c0", "c0", "c0", "c1"));
  EXPECT_THAT(declined.finishes(), ElementsAre(5, 15, 9, 11));
  EXPECT_EQ(declined.planner().master().messages_out, 4U);
}

// Slots of speed 1 and 2. Cost ÷ speed would be: 8 or 4; 6 or 7; 10 or 6; 8 or 7.
TEST(Submaster, BalancesByCostOverSpeed) {
  Rig rig("clusters:hosts=2,speed=1Gf+2Gf", "hierarchical");
  EXPECT_THAT(rig.plan(make_workflow({8, 6, 4, 2})), ElementsAre(1, 0, 1, 1));
}

TEST(Submaster, CountsOnlyUnfinishedWork) {
  Rig rig("clusters:hosts=2", "hierarchical");
  EXPECT_THAT(rig.plan(make_workflow({9, 5})), ElementsAre(0, 1));
  rig.planner().complete(SlotId{0}, Seconds(9) * kGigaflops);
  EXPECT_THAT(rig.plan(make_workflow({1}), 9), ElementsAre(0));
}

// The master sees two groups of summed speed 4 and gives them tasks in turn. Each group's submaster
// sees speeds 1 and 3, and gives both of its tasks to the faster: 2 and 4 against 6.
TEST(Submaster, OverSubmastersSchedulesOnSummariesToo) {
  Rig rig("clusters:count=2x2,hosts=1,speed=1Gf/3Gf", "hierarchical");
  EXPECT_THAT(rig.plan(make_workflow({6, 6, 6, 6})), ElementsAre(1, 3, 1, 3));
  EXPECT_THAT(rig.clusters(), ElementsAre("c0", "c1", "c0", "c1"));
}

TEST(Master, DecidesTheSameWhileSumAndCountHold) {
  const Workflow workflow = generate_workflow("montage:tasks=300", 1);
  for (const std::string count : {"count=2,", "count=2x2,"}) {
    for (const char* mode : {"hierarchical", "sum-only", "no-slave-info"}) {
      Rig even("clusters:" + count + "hosts=4/8,speed=2Gf/3Gf", mode, 50);
      Rig uneven("clusters:" + count + "hosts=4/4,cores=1/2,speed=0.5Gf+3.5Gf/1Gf+5Gf", mode, 50);
      for (const double now : {0.0, 20000.0}) {
        EXPECT_NE(even.plan(workflow, now), uneven.plan(workflow, now));
      }
      EXPECT_EQ(even.clusters(), uneven.clusters());
      EXPECT_EQ(even.finishes(), uneven.finishes());
    }
  }
}

TEST(Master, DecidesOtherwiseWhenTheCountChanges) {
  const Workflow workflow = generate_workflow("montage:tasks=300", 1);
  Rig few("clusters:hosts=4/8,speed=2Gf/3Gf", "hierarchical");
  Rig many("clusters:hosts=4/24,speed=2Gf/1Gf", "hierarchical");
  few.plan(workflow);
  many.plan(workflow);
  EXPECT_NE(few.clusters(), many.clusters());
}

AgentFigures burden(const std::string& spec, std::string_view mode) {
  Rig rig(spec, mode);
  rig.plan(generate_workflow("epigenomics:tasks=400", 1));
  return rig.planner().master();
}

TEST(Master, GrowsWithSlavesOnlyWhenFlat) {
  for (const Mode& mode : kModes) {
    SCOPED_TRACE(mode.name);
    const AgentFigures base = burden("clusters:count=10,hosts=10", mode.name);
    const AgentFigures more_slaves = burden("clusters:count=10,hosts=1000", mode.name);
    const AgentFigures more_clusters = burden("clusters:count=1000,hosts=10", mode.name);
    const bool is_flat = !mode.has_submasters();
    EXPECT_GT(more_clusters.state_bytes, 30 * base.state_bytes);
    EXPECT_EQ(more_slaves.state_bytes, is_flat ? more_clusters.state_bytes : base.state_bytes);
    EXPECT_EQ(more_slaves.reports, is_flat ? 10'000U : 10U);
    EXPECT_EQ(more_slaves.targets, more_slaves.reports);
    EXPECT_GE(more_slaves.examined, 404U);
  }
}

TEST(Master, StateBytesAreWhatTheAllocatorHandedOut) {
  const Platform platform = ClusterSpec("clusters:count=20,hosts=1000").platform(std::nullopt);
  const FixedNetwork network(Seconds(1));
  const auto allocated = [] {
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  const Rules rules{mode_named("flat"), {make_heft, {}}, kGigaflops};
  EventQueue events;
  AgentSink observer;
  Transport transport(rules, agent_tree(platform, rules, {}), events, observer);
  const double before = allocated();
  add_agents(transport, platform, network, rules, nullptr);
  if (allocated() == before) {
    GTEST_SKIP() << "this build replaces the allocator";
  }
  // The figure leaves out the reports that the master's records are made from.
  const double roster = 20'000.0 * (sizeof(Roster::Slave) + sizeof(HostId));
  EXPECT_NEAR(static_cast<double>(transport.mailbox(kMaster).agent().figures().state_bytes) /
                  (allocated() - before - roster),
              1, 0.02);
}

FreeWindows windows(const std::vector<std::array<double, 3>>& triples) {
  FreeWindows free;
  for (const auto& [from, until, speed] : triples) {
    free.add({Seconds(from), Seconds(until), Speed(speed)});
  }
  return free;
}

TEST(Windows, MergingDropsWhatIsCovered) {
  const double never = kNever.value();
  EXPECT_EQ(
      merged(windows({{10, never, 2}, {4, 8, 2}}), windows({{12, never, 1}, {3, 9, 1}, {0, 2, 1}})),
      windows({{10, never, 2}, {3, 9, 1}, {4, 8, 2}, {0, 2, 1}}));
  EXPECT_EQ(merged(windows({{10, never, 2}, {4, 8, 2}}), windows({{2, never, 3}})),
            windows({{2, never, 3}}));
}

TEST(Windows, AReportStaysBoundedAndKeepsTheFastestAndTheEarliest) {
  std::vector<FreeWindows> parts;
  for (int part = 1; part <= 100; ++part) {
    const double value = part;
    parts.push_back(windows({{1000 + value, kNever.value(), value}, {value, value + 0.5, value}}));
  }
  WindowDigest digest(parts);
  const auto report = digest.report().windows();
  ASSERT_EQ(report.size(), FreeWindows::kMostOpenEnded + FreeWindows::kMostGaps);
  EXPECT_EQ(report.front().speed, Speed(100));
  EXPECT_EQ(report[FreeWindows::kMostOpenEnded - 1].from, Seconds(1001));

  digest.update(37, windows({{0, kNever.value(), 500}}));
  EXPECT_EQ(digest.report(), windows({{0, kNever.value(), 500}}));
}

}  // namespace
}  // namespace echelon::test
