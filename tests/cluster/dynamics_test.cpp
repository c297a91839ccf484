// Hosts that slow down and fail, recovery, and live summaries.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cluster/host_speeds.hpp"
#include "generate/job_sources.hpp"
#include "generate/misestimated_jobs.hpp"
#include "generate/workflows.hpp"
#include "network/cluster_spec.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/plain_simgrid.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each test runs for a scheduler that plans, and for one that queues.
class Faults : public testing::TestWithParam<std::string> {
 protected:
  Scenario scenario_for(const std::string& platform, const Workflow& workflow,
                        const std::string& dynamics) const {
    write_workflow(workflow, folder.path("w.dax"));
    Scenario scenario = make_scenario(platform, folder.path("w.dax"), "fixed:1");
    scenario.scheduler = GetParam();
    scenario.dynamics = dynamics;
    scenario.recovery = "notice=5";
    return scenario;
  }

  Folder folder;
};

INSTANTIATE_TEST_SUITE_P(Both, Faults, testing::Values("heft", "easy"),
                         [](const auto& test) { return test.param; });

// 4 s at full speed, 8 s at a quarter, which is worth 2, and the last 4 at full speed.
TEST_P(Faults, ASlowdownStretchesWhatRunsThen) {
  EXPECT_THAT(story_of(scenario_for("clusters:hosts=1", make_workflow({10}),
                                    "incident:on=c0,at=4,for=8,speed=0.25")),
              ElementsAre("t0 c0-0 0-16 done"));
}

// t0 and t1 are on the fast host, which dies at 3. That is noticed at 8.
TEST_P(Faults, AFailureIsNoticedLateAndTheWorkMoves) {
  Scenario scenario = scenario_for("clusters:hosts=2,speed=10Gf+1Gf",
                                   make_workflow({40, 10}, {{0, 1}}), "incident:on=c0-0,at=3");
  for (const std::string& mode : all_modes()) {
    scenario.mode = mode;
    EXPECT_THAT(story_of(scenario),
                ElementsAre("t0 c0-0 0-3 failed", "t0 c0-1 8-48 done", "t1 c0-1 48-58 done"))
        << mode;
  }
  const Metrics metrics = run(scenario).metrics;
  EXPECT_EQ(metrics.host_failures, 1U);
  EXPECT_EQ(metrics.attempts_failed, 1U);
  EXPECT_EQ(metrics.wasted_core_seconds, 3);
}

// t0 is done at 4, before its host dies. t1 fetches t0's output at 10, which takes 1.
TEST_P(Faults, OutputsOutliveTheirHost) {
  EXPECT_THAT(story_of(scenario_for("clusters:hosts=2,speed=10Gf+1Gf",
                                    make_workflow({40, 20}, {{0, 1}}), "incident:on=c0-0,at=5")),
              ElementsAre("t0 c0-0 0-4 done", "t1 c0-0 4-5 failed", "t1 c0-1 11-31 done"));
}

// t1 is sent to a host that died at that very instant, so it never starts there.
TEST_P(Faults, AnEndComesBeforeAFailureAndAStartAfterIt) {
  const Scenario scenario =
      scenario_for("clusters:hosts=2,speed=10Gf+1Gf", make_workflow({40, 20}, {{0, 1}}),
                   "incident:on=c0-0,at=4");
  EXPECT_THAT(story_of(scenario), ElementsAre("t0 c0-0 0-4 done", "t1 c0-1 10-30 done"));
  EXPECT_EQ(run(scenario).metrics.refusals, 1U);
}

TEST_P(Faults, ARepairedHostIsUsedAgain) {
  EXPECT_THAT(
      story_of(scenario_for("clusters:hosts=1", make_workflow({10}), "incident:on=c0,at=3,for=20")),
      ElementsAre("t0 c0-0 0-3 failed", "t0 c0-0 23-33 done"));
  // Repaired before it is missed: the attempt is lost all the same.
  EXPECT_THAT(
      story_of(scenario_for("clusters:hosts=1", make_workflow({10}), "incident:on=c0,at=3,for=1")),
      ElementsAre("t0 c0-0 0-3 failed", "t0 c0-0 8-18 done"));
}

// Sixteen tasks of 10 on four hosts. Half of the tree is lost at 15, when it has done two of them,
// and that is noticed at 20. The other half does the other fourteen without a pause.
TEST_P(Faults, TheMasterReassignsTheWorkOfALostSubmaster) {
  Scenario scenario =
      scenario_for("clusters:count=2x2,hosts=1", make_workflow(std::vector<double>(16, 10)),
                   "incident:on=c0,at=15");
  scenario.modes = all_modes();
  for (const ModeResult& mode : compare(scenario, {"", true, {}}).modes) {
    EXPECT_EQ(mode.makespan.mean, 70) << mode.mode;
  }
}

// 800 jobs of 60 s on two clusters of eight. With nine hosts left they need 5,334 s, and with c0
// back after a minute 3,030 s. Queues may be 5% uneven, and the last job may start late.
TEST_P(Faults, WaitingWorkFollowsTheHostsThatAreUp) {
  std::string seven_hosts;
  for (int host = 0; host < 7; ++host) {
    seven_hosts += fmt::format("incident:on=c0-{},at=10;", host);
  }
  for (const auto& [dynamics, least] :
       {std::pair(seven_hosts, 5334),
        std::pair(std::string("incident:on=c0,at=10,for=60"), 3030)}) {
    Scenario scenario = scenario_for("clusters:count=2,hosts=8",
                                     make_workflow(std::vector<double>(800, 60)), dynamics);
    scenario.modes = {"flat", "hierarchical", "hierarchical-eft", "sum-only"};
    for (const ModeResult& mode : compare(scenario, {"", true, {}}).modes) {
      EXPECT_LT(mode.makespan.mean, (1.05 * least) + 60) << mode.mode << " " << dynamics;
    }
  }
}

TEST_P(Faults, ARunWaitsForARepairHoweverLate) {
  EXPECT_GE(run(scenario_for("clusters:hosts=2", make_workflow({10}),
                             "incident:on=c0,for=1e5;slowdowns:every=5,for=5"))
                .metrics.makespan,
            100'010);
}

TEST_P(Faults, ARunThatCannotFinishSaysWhatIsStuck) {
  const auto complaint = [&](const std::string& flags) {
    const Output output = shell(fmt::format(
        "echelon run --platform clusters:hosts=2 --scheduler {} {}", GetParam(), flags));
    EXPECT_EQ(output.status, 1);
    return output.err;
  };
  const std::string workflow =
      "--workflow " + scenario_for("", make_workflow({100, 5}, {{0, 1}}), "").workflow;
  EXPECT_THAT(complaint(workflow + " --dynamics incident:on=c0,at=3"),
              AllOf(HasSubstr("task 't0' of job 1: no host is up"), testing::Not(HasSubstr("t1"))));
  // The other host goes on changing for ever.
  EXPECT_THAT(complaint("--workload mix:counts=1,cores=2 --speculation late --refresh period=10 "
                        "--dynamics 'incident:on=c0-1,at=3;slowdowns:'"),
              HasSubstr("it needs 2 cores in one cluster, and at most 1 is up"));
  EXPECT_THAT(
      complaint(workflow + " --dynamics failures:mtbf=2,mttr=1 --recovery notice=1,failures=20"),
      HasSubstr("task 't0' of job 1: its hosts failed under it 20 times"));
}

TEST_P(Faults, AJobThatFailsTooOftenIsGivenUpAndTheOthersGoOn) {
  Scenario scenario = make_scenario("clusters:hosts=1", "", "routes");
  scenario.scheduler = GetParam();
  scenario.workload = "mix:counts=2,runtimes=100";
  scenario.dynamics = "incident:on=c0,at=3,for=1";
  scenario.recovery = "notice=5,failures=1";
  const RunResult result = run(scenario, {"", true, {}});
  EXPECT_EQ(result.metrics.jobs.failed, 1U);
  EXPECT_EQ(result.metrics.jobs.completed, 1U);
  EXPECT_EQ(result.metrics.makespan, 108);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("1 job is given up")));
}

// Ten tasks of 10 on two clusters of one host, of which c0 has a quarter of its speed. Unaware, the
// master gives it five: 200. Told at once, it gives it two, and c1 eight: 80 on both. Told at 45,
// it leaves c0 the second, which began at 40. A change of three quarters is no change of 0.8.
TEST_P(Faults, SpeedsAreLearntOnlyByRefreshing) {
  Scenario scenario =
      scenario_for("clusters:count=2,hosts=1", make_workflow(std::vector<double>(10, 10)),
                   "incident:on=c0,speed=0.25");
  scenario.mode = "hierarchical-eft";
  for (const auto& [refresh, makespan] :
       {std::pair("", 200), std::pair("change=0.5", 80), std::pair("period=45", 80),
        std::pair("change=0.8", 200)}) {
    scenario.refresh = refresh;
    EXPECT_EQ(run(scenario, {"", true, {}}).metrics.makespan, makespan) << refresh;
  }
}

TEST_P(Faults, ProfilesGiveTheTimesOfPlainSimGrid) {
  folder.write("speed.txt", "0 1\n3 0.25\n7 1.5\nLOOPAFTER 4\n");
  folder.write("state.txt", "50 0\n60 1\n");
  const std::string platform =
      folder.write("p.xml", platform_xml("<zone id='z' routing='Full'><host id='h' speed='2Gf' "
                                         "speed_file='speed.txt' state_file='state.txt'/></zone>"));
  const std::vector<Row> rows =
      attempts_of(scenario_for(platform, make_workflow({37, 37, 37, 37}), ""));
  ASSERT_EQ(rows.size(), 5U);
  for (const Row& row : rows) {
    const PlainExec plain = plain_exec(platform, "h", Flops(37e9), Seconds(row.start));
    EXPECT_NEAR(row.end, plain.end.value(), 1e-6);
    EXPECT_EQ(row.outcome == "failed", plain.has_failed);
  }
}

TEST_P(Faults, ASubmasterThatIsOffTakesItsSlavesWithIt) {
  folder.write("state.txt", "3 0\n20 1\n");
  const std::string platform = folder.write(
      "p.xml",
      platform_xml(
          "<zone id='z' routing='Full'><host id='h' speed='1Gf'/><host id='head' speed='1Gf' "
          "state_file='state.txt'><prop id='role' value='submaster'/></host></zone>"));
  EXPECT_THAT(story_of(scenario_for(platform, make_workflow({10}), "")),
              ElementsAre("t0 h 0-3 failed", "t0 h 20-30 done"));
}

// Two equal children, of which one must go to the other host, behind a link that is off for good.
TEST_P(Faults, AnInputThatNeverArrivesIsNamed) {
  folder.write("state.txt", "1 0\n");
  const std::string platform = folder.write(
      "p.xml",
      platform_xml("<zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' "
                   "speed='1Gf'/><link id='l' bandwidth='1MBps' state_file='state.txt'/><route "
                   "src='a' dst='b'><link_ctn id='l'/></route></zone>"));
  const Scenario scenario =
      scenario_for(platform, make_workflow({5, 50, 50}, {{0, 1, 1e6}, {0, 2, 1e6}}), "");
  for (const char* transfer : {"routes", "contention"}) {
    const Output output =
        shell(fmt::format("echelon run --platform {} --workflow {} --scheduler {} --transfer {}",
                          platform, scenario.workflow, GetParam(), transfer));
    EXPECT_EQ(output.status, 1);
    EXPECT_THAT(output.err, HasSubstr("' of job 1: its input does not get through the network"));
  }
}

// A plan that knew could do no better than the work divided by the speed that there is at each
// time.
TEST(LiveSummaries, RecoverMostOfWhatAStaticPlanLoses) {
  Scenario scenario = load_scenario("examples/slow-cluster.json");
  ASSERT_EQ(scenario.dynamics, "incident:on=c0,at=20000,speed=0.25");
  scenario.replications = 3;
  const Comparison live = compare(scenario, {"", true, {}});
  scenario.refresh = "";
  const Comparison fixed = compare(scenario);
  for (std::size_t mode = 0; mode < live.modes.size(); ++mode) {
    for (std::size_t seed = 0; seed < scenario.replications; ++seed) {
      const Metrics& unaware = fixed.modes[mode].runs[seed];
      const double knew = 20000 + ((unaware.lower_bound.value() - 20000) / (1 - (0.75 / 4)));
      EXPECT_GT(unaware.makespan, 2 * knew);
      EXPECT_GE(
          (unaware.makespan - live.modes[mode].runs[seed].makespan) / (unaware.makespan - knew),
          0.8)
          << live.modes[mode].mode;
    }
  }
}

// Hosts are down for mttr / (mtbf + mttr) of the time. With 10,000 spells, that has a standard
// error of 1.1%.
TEST(HostSpeeds, SpellsHaveTheirMeansAndSlowHostsTheirShare) {
  const Platform platform = ClusterSpec("clusters:count=4,hosts=25").platform(std::nullopt);
  HostSpeeds speeds(platform, {},
                    Dynamics::parse("slow:share=0.07,speed=0.5; failures:mtbf=80,mttr=20"), 1);
  const auto count_at = [&](Speed speed) {
    return std::count_if(platform.hosts.begin(), platform.hosts.end(),
                         [&, host = std::size_t{0}](const Host&) mutable {
                           return speeds[to_id<HostId>(host++)] == speed;
                         });
  };
  speeds.advance();
  EXPECT_EQ(count_at(kGigaflops / 2), 7);
  double down_time = 0;
  double failures = 0;
  double down = 0;
  for (Seconds now; now < Seconds(10'000);) {
    down_time += down * (speeds.next_change() - now).value();
    now = speeds.next_change();
    for (const HostSpeeds::Change change : speeds.advance()) {
      down += change.before == Speed() ? -1 : 1;
      failures += change.before == Speed() ? 0 : 1;
    }
  }
  EXPECT_NEAR(down_time / 1e6, 0.2, 0.009);
  EXPECT_NEAR(failures, 10'000, 330);
}

TEST(HostSpeeds, DependOnSeedAndHostAlone) {
  const auto first_failures = [](const std::string& platform, const std::string& dynamics,
                                 std::uint64_t seed) {
    const Platform tree = ClusterSpec(platform).platform(std::nullopt);
    HostSpeeds speeds(tree, {}, Dynamics::parse(dynamics), seed);
    std::vector<double> times;
    while (times.size() < 5) {
      const Seconds now = speeds.next_change();
      for (const HostSpeeds::Change change : speeds.advance()) {
        if (change.host == HostId{1} && speeds[change.host] == Speed()) {
          times.push_back(now.value());
        }
      }
    }
    return times;
  };
  const std::vector<double> alone = first_failures("clusters:hosts=2", "failures:", 1);
  EXPECT_EQ(alone,
            first_failures("clusters:count=2,hosts=3", "slowdowns:every=9d;slow:;failures:", 1));
  EXPECT_NE(alone, first_failures("clusters:hosts=2", "failures:", 2));
}

TEST(Estimates, AreOffWithinTheirBoundsAndLeaveTheTruthAlone) {
  const auto workflow =
      std::make_shared<const Workflow>(make_workflow(std::vector<double>(2000, 8)));
  const Job job =
      MisestimatedJobs(std::make_unique<WorkflowSubmissions>(workflow, kGigaflops), 1, 1)
          .next()
          .value();
  EXPECT_EQ(total_runtime(*job.workflow), Seconds(16'000));
  const auto [least, most] =
      std::minmax_element(job.workflow->estimates.begin(), job.workflow->estimates.end());
  EXPECT_NEAR(least->value(), 4.05, 0.05);
  EXPECT_NEAR(most->value(), 15.9, 0.1);
}

TEST(Dynamics, BadValuesAreRefusedWithTheirRange) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--dynamics slow:share=2", "share must be a number from 0 to 1"},
      {"--dynamics slow:speed=0", "speed must be a number from 1e-06 to 1"},
      {"--dynamics failures:mtbf=0", "mtbf must be a time from 0.001"},
      {"--dynamics failures:of=racks", "of must be hosts, clusters, master"},
      {"--dynamics failure:", "did you mean 'failures'"},
      {"--dynamics incident:on=c9", "no slave and no cluster named 'c9'"},
      {"--recovery failures=0", "failures must be a whole number from 1 to 250"},
      {"--refresh change=7", "change must be a number from 0 to 1"},
      {"--speculation late:cap=2", "cap must be a number from 0 to 1"},
      {"--heartbeat 0", "the heartbeat must be a time from 0.001"},
      {"--information polling:poll=-1", "poll must be a time from 0"},
      {"--scheduler pull:map_slots=0", "map_slots must be a whole number from 1"},
      {"--warmup 100%", "must be a number from 0 to 99"},
      {"--speedup 2", "apply to a log"}};
  for (const auto& [flags, message] : cases) {
    const Output output =
        shell("echelon run --platform clusters:hosts=2 --workflow random:tasks=3 " + flags);
    EXPECT_EQ(output.status, 2) << flags;
    EXPECT_THAT(output.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace echelon::test
