// Rigid jobs and the queue policies.

#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "generate/workflows.hpp"
#include "io/text.hpp"
#include "oracle/naive_backfilling.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using oracle::RigidJob;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public testing::Test {
 protected:
  Scenario scenario_for(const std::string& platform, const std::vector<RigidJob>& jobs,
                        const std::string& scheduler = "") const {
    std::string log;
    int number = 0;
    for (const RigidJob& job : jobs) {
      log += fmt::format("{} {} -1 {} {} -1 -1 -1 {} -1 1 -1 -1 -1 -1 -1 -1 -1\n", ++number,
                         job.submit, job.runtime, job.cores, job.estimate());
    }
    Scenario scenario = make_scenario(platform, "", "routes");
    scenario.workload = folder.write("log.swf", log);
    scenario.scheduler = scheduler;
    return scenario;
  }

  static std::vector<double> starts(const Scenario& scenario) {
    const std::vector<Row> rows = attempts_of(scenario);
    std::vector<double> times(rows.size());
    for (const Row& row : rows) {
      times.at(row.job - 1) = row.start;
    }
    return times;
  }

  Folder folder;
};

// Four cores. Job 1 has three until 10; job 2 needs two, job 3 all four, and jobs 4 and 5 one each.
// FCFS keeps the order. EASY protects only job 2, so the long job 4 takes the spare core and holds
// job 3 up until 30. Conservative protects job 3 too, and only the short job 5 may go ahead.
TEST_F(Batch, TheThreePoliciesOnAWorkedCase) {
  const std::vector<RigidJob> jobs{{0, 3, 10}, {0, 2, 10}, {0, 4, 10}, {0, 1, 30}, {0, 1, 5}};
  EXPECT_THAT(starts(scenario_for("clusters:hosts=4", jobs, "fcfs")),
              ElementsAre(0, 10, 20, 30, 30));
  EXPECT_THAT(starts(scenario_for("clusters:hosts=4", jobs, "easy")),
              ElementsAre(0, 10, 30, 0, 10));
  EXPECT_THAT(starts(scenario_for("clusters:hosts=4", jobs, "conservative")),
              ElementsAre(0, 10, 20, 30, 0));
  EXPECT_THAT(starts(scenario_for("clusters:hosts=4", jobs, "conservative:depth=1")),
              ElementsAre(0, 10, 20, 30, 30));
}

// Job 1 asks for 100 and ends at 10. Jobs 2 and 3, reserved for 100 and 120, then move up in turn.
TEST_F(Batch, ConservativeMovesReservationsForward) {
  EXPECT_THAT(starts(scenario_for("clusters:hosts=2", {{0, 2, 10, 100}, {1, 2, 20}, {2, 1, 5}},
                                  "conservative")),
              ElementsAre(0, 10, 30));
}

double whole_below(std::size_t limit, RandomStream& random) {
  return static_cast<double>(random.below(limit));
}

/// Jobs for 16 cores, with exact estimates. Their times are whole, so that many events coincide.
std::vector<RigidJob> random_log(std::size_t count, RandomStream& random) {
  std::vector<RigidJob> jobs;
  double time = 0;
  while (jobs.size() < count) {
    jobs.push_back(
        {time, 1 + random.below(random.below(3) == 0 ? 16 : 4), 1 + whole_below(40, random)});
    time += whole_below(12, random);
  }
  return jobs;
}

TEST_F(Batch, PoliciesEqualNaiveOnesOnRandomLogs) {
  for (std::uint64_t seed = 0; seed < 20 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "logs");
    std::vector<RigidJob> jobs = random_log(300, random);
    EXPECT_EQ(starts(scenario_for("clusters:hosts=4,cores=4", jobs, "conservative")),
              oracle::conservative_starts(jobs, 16));
    for (RigidJob& job : jobs) {
      job.requested = job.runtime + whole_below(60, random);
    }
    Scenario scenario = scenario_for("clusters:hosts=4,cores=4", jobs, "easy");
    scenario.mode = all_modes()[seed % all_modes().size()];
    EXPECT_EQ(starts(scenario), oracle::queue_starts(jobs, 16, true));
    scenario.scheduler = "fcfs";
    EXPECT_EQ(starts(scenario), oracle::queue_starts(jobs, 16, false));
  }
}

// The hosts run at half their speed, unknown to the scheduler. So jobs end early, on time or late.
TEST_F(Batch, ConservativeEqualsANaiveOneWhenEstimatesAreWrong) {
  for (std::uint64_t seed = 0; seed < 20 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "logs");
    std::vector<RigidJob> jobs = random_log(150, random);
    for (RigidJob& job : jobs) {
      job.requested = job.runtime * (random.below(4) <= seed % 4 ? 1 + whole_below(3, random) : 2);
    }
    const std::size_t depth = seed % 3 == 0 ? 500 : 12;
    Scenario scenario =
        scenario_for("clusters:hosts=4,cores=4", jobs, fmt::format("conservative:depth={}", depth));
    scenario.dynamics = "incident:on=c0,at=0,for=1e6,speed=0.5";
    EXPECT_EQ(starts(scenario), oracle::NaiveConservative(jobs, 16, 2, depth).starts());
  }
}

// Erlang's formula for c = 4 and an offered load of 3: the weights of 0 to 3 jobs are 1, 3, 4.5 and
// 4.5, and that of a full system is (81 / 24) / (1 - 3 / 4) = 13.5. So 13.5 / 26.5 of the jobs
// wait, for 1 / (4 - 3) service times on average. The mean of 200,000 has a standard error of about
// 2%.
TEST_F(Batch, PoissonArrivalsMatchErlangsFormula) {
  RandomStream random(1, "mmc");
  std::vector<RigidJob> jobs;
  double time = 0;
  while (jobs.size() < 200'000) {
    jobs.push_back({time, 1, random.exponential(100)});
    time += random.exponential(100.0 / 3);
  }
  const Metrics metrics = run(scenario_for("clusters:hosts=4", jobs, "fcfs")).metrics;
  EXPECT_NEAR(metrics.jobs.mean_wait / (100 * 13.5 / 26.5), 1, 0.08);
  EXPECT_NEAR(metrics.utilization, 0.75, 0.01);
  // Little's law, and the tail of the wait: 5% = (13.5 / 26.5) × exp(-t / 100).
  EXPECT_NEAR(metrics.jobs.mean_queue_length / (0.03 * metrics.jobs.mean_wait), 1, 0.01);
  EXPECT_NEAR(metrics.jobs.p95_wait / 232.1, 1, 0.08);
}

// Two cores of speed 4 and two of speed 1.
TEST_F(Batch, AJobGetsTheFastestCoresAndRunsAtThePaceOfTheSlowest) {
  for (const char* scheduler : {"easy", "heft"}) {
    for (const auto& [cores, makespan] : {std::pair(2U, 10), std::pair(3U, 40)}) {
      Scenario scenario =
          scenario_for("clusters:hosts=4,speed=1Gf+4Gf", {{0, cores, 40}}, scheduler);
      scenario.modes = all_modes();
      for (const ModeResult& mode : compare(scenario, {"", true, {}}).modes) {
        EXPECT_EQ(mode.makespan.mean, makespan) << scheduler << " " << mode.mode;
      }
    }
  }
}

// c0 has the larger sum, but only two cores. A master that knows no counts asks it first.
TEST_F(Batch, ANarrowSubmasterRefusesAndTheNextIsTried) {
  for (const char* scheduler : {"easy", "heft"}) {
    Scenario scenario = scenario_for("clusters:hosts=2/4,speed=10Gf/1Gf", {{0, 3, 10}}, scheduler);
    scenario.modes = all_modes();
    for (const ModeResult& mode : compare(scenario, {"", true, {}}).modes) {
      EXPECT_EQ(mode.makespan.mean, 10);
      EXPECT_EQ(mode.runs[0].refusals,
                mode.mode == "sum-only" || mode.mode == "no-slave-info" ? 1U : 0U)
          << scheduler << " " << mode.mode;
    }
  }
}

// Four jobs of 10 s, on one core and on three. The uninformed master deals them out evenly.
TEST_F(Batch, TheMasterRoutesByWhatItKnows) {
  Scenario scenario = scenario_for("clusters:hosts=1/3", std::vector<RigidJob>(4, {0, 1, 10}));
  scenario.modes = all_modes();
  for (const ModeResult& mode : compare(scenario).modes) {
    EXPECT_EQ(mode.runs[0].jobs.mean_wait, mode.mode == "no-slave-info" ? 2.5 : 0) << mode.mode;
  }
}

TEST_F(Batch, JobsWiderThanEveryClusterAreRejected) {
  const RunResult some =
      run(scenario_for("clusters:count=2,hosts=4", {{0, 5, 1}, {100, 4, 1}}), {"", true, {}});
  EXPECT_EQ(some.metrics.jobs.rejected, 1U);
  EXPECT_EQ(some.metrics.jobs.completed, 1U);
  EXPECT_THAT(some.warnings, Contains(HasSubstr("1 job is rejected")));

  const Scenario scenario = scenario_for("clusters:count=2,hosts=4", {{0, 5, 1}, {100, 8, 1}});
  for (const std::string command : {"run", "compare", "run --scheduler heft", "run --json"}) {
    const Output output = shell(fmt::format("echelon {} --platform {} --workload {}", command,
                                            scenario.platform, scenario.workload));
    EXPECT_EQ(output.status, 0);
    EXPECT_THAT(output.err, HasSubstr("2 jobs are rejected"));
    EXPECT_THAT(output.out, testing::Not(HasSubstr("nan")));
  }
}

// Two cores. Job 1 has both from 0 to 10; jobs 2 and 3 arrive at 4 and 6, and run from 10 to 20.
std::vector<RigidJob> three_jobs() {
  return {{0, 2, 10, 15}, {4, 1, 10}, {6, 1, 10}};
}

TEST_F(Batch, FiguresByGroupAndOverTime) {
  const RunResult result = run(scenario_for("clusters:hosts=2", three_jobs()));
  EXPECT_EQ(result.metrics.jobs.p50_wait, 4);
  EXPECT_EQ(result.metrics.jobs.max_wait, 6);
  EXPECT_EQ(result.metrics.jobs.mean_queue_length, 0.5);
  const Breakdown& breakdown = result.breakdown.value();
  EXPECT_EQ(breakdown.step, 1);
  EXPECT_THAT(breakdown.all.queue_length_over_time,
              ElementsAre(0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(breakdown.sizes[0].jobs.mean_wait, 5);
  EXPECT_EQ(breakdown.sizes[0].utilization, 0.5);
  EXPECT_EQ(breakdown.sizes[1].jobs.measured, 1U);
  EXPECT_EQ(breakdown.clusters[0].utilization, 1);
}

// The steps are 4 s long. Job 2 waits from 2 to 100, and runs on one of two cores until 202.
TEST_F(Batch, ALongRunHasLongerSteps) {
  const Breakdown breakdown =
      run(scenario_for("clusters:hosts=2", {{0, 2, 100}, {2, 1, 102}})).breakdown.value();
  EXPECT_EQ(breakdown.step, 4);
  std::vector<double> queue(51);
  std::fill_n(queue.begin(), 25, 1);
  queue[0] = 0.5;
  EXPECT_EQ(breakdown.all.queue_length_over_time, queue);
  EXPECT_EQ(breakdown.all.utilization_over_time[24], 1);
  EXPECT_EQ(breakdown.all.utilization_over_time[50], 0.5);
}

TEST_F(Batch, TheWarmUpIsLeftOut) {
  Scenario scenario = scenario_for("clusters:hosts=4", three_jobs());
  for (const char* warmup : {"5", "70%"}) {
    scenario.warmup = warmup;
    const Metrics metrics = run(scenario).metrics;
    EXPECT_EQ(metrics.jobs.completed, 3U);
    EXPECT_EQ(metrics.jobs.measured, 1U);
    // From 6 to 16: job 1 has 2 × 4 core-seconds left, job 2 has 8, and job 3 has 10.
    EXPECT_EQ(metrics.utilization, 26.0 / 40);
  }
  scenario.warmup = "1h";
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("the warm-up takes all the jobs")));
}

// Job 2 ends first, so job 4 gets cores 1 and 2, and 4.
TEST_F(Batch, TheJobsFileHasEvalysColumns) {
  RunOptions options;
  options.jobs_csv_path = folder.path("jobs.csv");
  run(scenario_for("clusters:hosts=5", {{0, 1, 20}, {0, 2, 5, 8}, {0, 1, 30}, {1, 3, 2}}), options);
  const std::string text = read_file(options.jobs_csv_path);
  EXPECT_THAT(
      split(trimmed(text), '\n'),
      ElementsAre("job_id,workload_name,submission_time,requested_number_of_resources,requested_"
                  "time,success,starting_time,execution_time,finish_time,waiting_time,turnaround_"
                  "time,stretch,allocated_resources",
                  "2,workload,0,2,8,1,0,5,5,0,5,1,1-2", "4,workload,1,3,2,1,5,2,7,4,6,3,1-2 4",
                  "1,workload,0,1,20,1,0,20,20,0,20,1,0", "3,workload,0,1,30,1,0,30,30,0,30,1,3"));
}

// One core. t1 and t2 could both start at 10, and t2 waits for t1.
TEST_F(Batch, ATaskInTheJobsFileWaitsFromItsLastParentsEnd) {
  write_workflow(make_workflow({10, 5, 5}, {{0, 1}, {0, 2}}), folder.path("w.dax"));
  Scenario scenario = make_scenario("clusters:hosts=1", folder.path("w.dax"), "routes");
  scenario.scheduler = "fcfs";
  RunOptions options;
  options.jobs_csv_path = folder.path("jobs.csv");
  run(scenario, options);
  EXPECT_THAT(read_file(options.jobs_csv_path),
              HasSubstr("1/t2,workflow,10,1,5,1,15,5,20,5,10,2,0"));
}

TEST_F(Batch, JoinedLogsEachCountFromTheirOwnStart) {
  const auto part = [](long start) {
    return fmt::format("; UnixStartTime: {}\n1 5 -1 1 1 -1 -1 -1 -1 -1 1 -1 -1 -1 -1 -1 -1 -1\n",
                       start);
  };
  Scenario scenario = make_scenario("clusters:hosts=1", "", "routes");
  scenario.workload = folder.write("joined.swf", part(1'700'000'000) + part(1'700'000'100));
  EXPECT_THAT(starts(scenario), ElementsAre(0, 100));
  scenario.workload = folder.write("joined.swf", part(1'700'000'100) + part(1'700'000'000));
  EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr("joined.swf:3: a second log starts here"));
}

TEST_F(Batch, OverloadIsJudgedOnTheJobsThatRun) {
  EXPECT_THAT(
      run(scenario_for("clusters:hosts=2", {{0, 1, 10}, {50, 9, 1000}, {100, 1, 10}})).warnings,
      ElementsAre(HasSubstr("job 2 is rejected"), HasSubstr("1 job is rejected")));

  // These ask for 4 of 12 cores twice over, but fit only one cluster. Job 100 starts at 990, and
  // the last arrives at 995.
  Scenario scenario = make_scenario("clusters:hosts=4/2/2/2/2", "", "routes");
  scenario.workload = "mix:counts=200,runtimes=10,cores=4,gap=5";
  scenario.scheduler = "conservative:depth=50";
  const RunResult result = run(scenario);
  EXPECT_EQ(result.metrics.jobs.final_backlog, 100U);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("does not keep up"),
                                           HasSubstr("only the first 50 may backfill")));
}

TEST_F(Batch, AnOutputMayNotReplaceAnInput) {
  const Scenario scenario = scenario_for("clusters:hosts=2", three_jobs());
  EXPECT_THAT(refusal([&] { run(scenario, {scenario.workload, false, {}}); }), HasSubstr("input"));
  EXPECT_THAT(refusal([&] { compare(scenario, {"/dev/null", false, {}}); }),
              HasSubstr("ordinary file"));
}

// t0 takes 10 on one core. Its children t1 and t2 need two and three of the four, so they take
// turns.
TEST_F(Batch, WideTasksOfAWorkflow) {
  Scenario scenario =
      make_scenario("clusters:hosts=4",
                    folder.write("w.dax",
                                 "<adag><job id='t0' runtime='10'/><job id='t1' runtime='5' "
                                 "cores='2'/><job id='t2' runtime='7' cores='3'/>"
                                 "<child ref='t1'><parent ref='t0'/></child><child "
                                 "ref='t2'><parent ref='t0'/></child></adag>"),
                    "fixed:0");
  scenario.modes = all_modes();
  for (const char* scheduler : {"heft", "fcfs", "easy", "conservative", "pull"}) {
    scenario.scheduler = scheduler;
    for (const ModeResult& mode : compare(scenario, {"", true, {}}).modes) {
      EXPECT_EQ(mode.makespan.mean, 22) << scheduler << " " << mode.mode;
      EXPECT_EQ(mode.runs[0].utilization, 41.0 / 88);
    }
  }
}

TEST(Utilization, SetsTheLoadFromThePlatform) {
  for (const bool is_rigid : {true, false}) {
    Scenario scenario = make_scenario("clusters:count=2,hosts=32,speed=2Gf",
                                      is_rigid ? "" : "random:tasks=2", "routes");
    (is_rigid ? scenario.workload : scenario.arrivals) = "genseq:jobs=60000,utilization=0.5";
    // A generated job's core-seconds deviate by seven times their mean: 3% over so many jobs.
    EXPECT_NEAR(run(scenario).metrics.utilization, 0.5, 0.06);
    (is_rigid ? scenario.workload : scenario.arrivals) = "genseq:jobs=10,utilization=1.5";
    EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("1.5 times the platform's capacity")));
  }
}

// On 1,024 cores the types take 32, 64, 512, 256, 512, 64, 128, 162, 32, 64, 98, 128, 256 and
// 1,024. With the table's counts and run times, that is 11,267,030 core-seconds.
TEST(Esp, HasThePublishedMixAndNothingStartsWhileAZJobWaits) {
  Scenario scenario = make_scenario("clusters:hosts=128,cores=8", "", "routes");
  scenario.workload = "esp:";
  const std::vector<Row> rows = attempts_of(scenario);
  ASSERT_EQ(rows.size(), 230U);
  double core_seconds = 0;
  std::vector<double> urgent_arrivals;
  for (const Row& row : rows) {
    core_seconds += (row.end - row.start) * row.cores;
    if (row.task.starts_with('Z')) {
      urgent_arrivals.push_back(row.ready);
      EXPECT_EQ(std::ranges::count_if(rows,
                                      [&](const Row& other) {
                                        return other.start >= row.ready && other.start < row.start;
                                      }),
                0);
    }
  }
  EXPECT_EQ(core_seconds, 11'267'030);
  EXPECT_THAT(urgent_arrivals, ElementsAre(2400, 7200));
}

TEST(RealLogs, GiveTheIndependentWaits) {
  if (!std::filesystem::exists("../shared/corpus/logs")) {
    GTEST_SKIP() << "the corpus is absent";
  }
  const auto mean_wait = [](const char* log, int cores, const char* scheduler) {
    Scenario scenario = make_scenario(fmt::format("clusters:hosts={}", cores), "", "routes");
    scenario.workload = fmt::format("../shared/corpus/logs/{}-cln.swf", log);
    scenario.scheduler = scheduler;
    return run(scenario, {"", true, {}}).metrics.jobs.mean_wait;
  };
  EXPECT_NEAR(mean_wait("KTH-SP2-1996-2.1", 100, "fcfs"), 212488.51, 0.005);
  EXPECT_NEAR(mean_wait("KTH-SP2-1996-2.1", 100, "easy"), 9382.42, 0.005);
  EXPECT_EQ(mean_wait("NASA-iPSC-1993-3.1", 128, "fcfs"), 0);
  EXPECT_EQ(mean_wait("NASA-iPSC-1993-3.1", 128, "easy"), 0);
}

}  // namespace
}  // namespace echelon::test
