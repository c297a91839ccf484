// Figures and goals by class, the verdict on a backlog, and goals over like months.
#include <filesystem>

#include "observe/backlog.hpp"
#include "stats/percentiles.hpp"
#include "study/sweep/goal_words.hpp"
#include "support/centre.hpp"
#include "support/csv.hpp"

namespace echelon::test {
namespace {

class ClassGoals : public Centre {
 protected:
  /// On one core, user 1 waits 0, 100, ... 900 s, and user 2 waits 1000 s and runs for 500.
  void write_queue() const {
    std::vector<Logged> jobs(10, {0, 100});
    jobs.push_back({0, 500, 1, 2});
    write_log(jobs);
  }

  nlohmann::json swept(const std::string& words) const {
    std::filesystem::remove_all(folder.path("out"));
    return json_of("sweep --out out " + words);
  }

  static constexpr const char* kOneCore =
      "--platform clusters:hosts=1 --scheduler fcfs --workload log.swf ";
};

TEST_F(ClassGoals, AnyPercentileAndDeadlineOfAnyClass) {
  write_queue();
  for (const auto& [name, value] :
       std::map<std::string, double>{{"mean_wait[user=1]", 450},
                                     {"p30_wait[user=1]", 200},
                                     {"p91_turnaround", 1500},
                                     {"p90_turnaround", 1000},
                                     {"max_turnaround[user=1,kind=rigid]", 1000},
                                     {"done_within_5m[user=1]", 0.3},
                                     {"started_within_5m", 4.0 / 11},
                                     {"done_within_1499[user=2]", 0},
                                     {"completed[user=2]", 1},
                                     {"utilization[user=2]", 1.0 / 3}}) {
    const auto figures =
        swept(fmt::format("{} --show 'makespan,{}'", kOneCore, name))["points"][0]["figures"];
    EXPECT_DOUBLE_EQ(figures.at(name).at("mean"), value) << name;
    EXPECT_EQ(csv_column(read_csv(folder.path("out/runs.csv")), name).size(), 1U);
  }
  const auto run = json_of(fmt::format("run {}", kOneCore));
  EXPECT_EQ(run["by_user"][0]["p50_turnaround"], 500);
  EXPECT_EQ(run["jobs"]["p99_turnaround"], 1500);
  EXPECT_EQ(run["by_user"][0]["max_turnaround"], 1000);
}

TEST_F(ClassGoals, ARejectedJobMissesItsDeadlineAndEveryGoal) {
  write_log({{0, 100}, {0, 100, 2}, {200, 100}, {400, 100}});
  const std::string study = fmt::format("{} --goal 'done_within_1h>=50%' ", kOneCore);
  const auto point = swept(study)["points"][0];
  EXPECT_EQ(point["figures"]["done_within_1h"]["mean"], 0.75);
  EXPECT_EQ(point["meets_goals"], false);
  EXPECT_EQ(swept(study + "--goal 'rejected<=1'")["points"][0]["meets_goals"], true);
  EXPECT_EQ(swept(study + "--warmup 100")["points"][0]["figures"]["done_within_1h"]["mean"], 1);
}

TEST_F(ClassGoals, AClassWithoutJobsIsAnError) {
  write_queue();
  for (const auto& [goal, cause] : std::map<std::string, std::string>{
           {"p95_wait[user=3]<=1h", "no job has user=3 (they have 1, 2)"},
           {"p95_wait[account=lab]<=1h", "the jobs name no account"},
           {"p95_wait[kind=workflow]<=1h", "no job has kind=workflow"},
           {"p95_wait[acount=lab]<=1h", "did you mean 'account'"},
           {"p95_wait[user=1,user=2]<=1h", "names one user"},
           {"p95_wait[user]<=1h", "a class is KEY=NAME"},
           {"p95_wait[user=1<=1h", "one pair of brackets"},
           {"cost[user=1]<=1", "of the whole run"},
           {"p100_wait<=1h", "from 1 to 99"},
           {"done_within_soon>=95%", "a deadline is a time"},
           {"done_within_1h>=95", "takes 95% or 0.95"}}) {
    for (const char* verb : {"sweep --out out", "capacity"}) {
      expect_refusal(fmt::format("{} {} --vary speedup=1,2 --goal '{}'", verb, kOneCore, goal),
                     cause);
    }
  }
}

TEST_F(ClassGoals, AClassThatIsAllWarmUpMeetsNoGoal) {
  write_log({{0, 10, 1, 2}, {100, 10}});
  EXPECT_EQ(swept(fmt::format("{} --warmup 50 --goal 'p95_wait[user=2]<=1h'",
                              kOneCore))["points"][0]["meets_goals"],
            false);
}

TEST_F(ClassGoals, ASweepRunsAgainForAFigureThatItLacks) {
  write_queue();
  const std::string sweep = fmt::format("sweep --out out {} ", kOneCore);
  ASSERT_EQ(echelon(sweep).status, 0);
  const std::string goal = "--goal 'mean_wait[user=1]<=450' --json";
  const Output again = echelon(sweep + goal);
  EXPECT_THAT(again.err, testing::HasSubstr("1 run is done again"));
  EXPECT_EQ(nlohmann::json::parse(again.out)["points"][0]["meets_goals"], true);
  EXPECT_EQ(echelon(sweep + goal).err, "");
  EXPECT_EQ(echelon("merge out --json").out, again.out);
  expect_refusal(sweep + "--goal 'mean_wait[user=9]<=1'", "no job has user=9");
}

// A job of an hour comes each hour. At 1.05 times that pace, 1/21 of the work piles up.
TEST_F(ClassGoals, ALoadBeyondThePlatformMeetsNoGoal) {
  const std::string study =
      "--platform clusters:hosts=1 --workflow random:tasks=1,min_cost=3600,max_cost=3600 "
      "--arrivals 'every:jobs=40,rate={n}/d' --vary n=24,25.2 --goal 'max_wait<=1d' ";
  const auto points = swept(study)["points"];
  EXPECT_EQ(points[0]["meets_goals"], true);
  EXPECT_EQ(points[1]["meets_goals"], false);
  EXPECT_NEAR(points[1]["figures"]["backlog_growth"]["mean"], 1.0 / 21, 1e-9);
  EXPECT_EQ(swept(study + "--goal 'makespan<=2d'")["points"][1]["meets_goals"], true);
}

// Jobs of an hour at 30 a day leave a fifth of their work over, though some short runs draw fewer.
TEST_F(ClassGoals, ARandomLoadBeyondThePlatformGrowsInEveryDraw) {
  for (int seed = 1; seed <= 12; ++seed) {
    const auto point = swept(
        "--platform clusters:hosts=1 --workflow random:tasks=1,min_cost=3600,max_cost=3600 "
        "--arrivals poisson:jobs=20,rate=30/d --goal 'max_wait<=1d' --seed " +
        std::to_string(seed))["points"][0];
    EXPECT_GT(point["figures"]["backlog_growth"]["mean"], 0) << seed;
  }
  BacklogTrend quiet;
  for (int job = 0; job < 20; ++job) {
    quiet.offer(Seconds(10 * job), Seconds(1), true);
  }
  EXPECT_EQ(quiet.growth({Seconds(), Seconds(190), 20}, 1), 0);
  EXPECT_DOUBLE_EQ(quiet.growth({Seconds(), Seconds(190), 20}, 1.25), 0.2);
}

// The first load is 80% of the platform. In the second, each job takes an hour on the first host
// and 20 hours on the other, so 12 a day fill half of the first.
TEST_F(ClassGoals, ABearableRandomLoadIsNotJudgedByAWrongMean) {
  folder.write("one.dax", R"(<adag><job id="a" runtime="3600"/></adag>)");
  folder.write("costs.csv", "task,c0-0,c0-1\na,3600,72000\n");
  for (const std::string load :
       {"--platform clusters:hosts=64 --workload genseq:jobs=100,utilization=1.6 --grow 0.5",
        "--platform clusters:hosts=2 --mode flat --workflow one.dax --costs costs.csv "
        "--arrivals poisson:jobs=500,rate=12/d"}) {
    EXPECT_EQ(swept(load + " --goal 'max_wait<=1000d'")["points"][0]["meets_goals"], true) << load;
    EXPECT_THAT(echelon("run " + load).err, testing::Not(testing::HasSubstr("the jobs offer")));
  }
}

// Of four cores, jobs of three leave one idle, so they pile up though they offer only 90%.
TEST_F(ClassGoals, ABacklogGrowsBelowFullLoadToo) {
  std::vector<Logged> jobs;
  jobs.reserve(100);
  for (int job = 0; job < 100; ++job) {
    jobs.push_back({job * 1000, 1200, 3});
  }
  write_log(jobs);
  const auto points =
      swept("--platform 'clusters:hosts={n}' --vary n=4,6 --workload log.swf --goal 'max_wait<=1d'")
          ["points"];
  EXPECT_EQ(points[0]["meets_goals"], false);
  // One job in six is left over, and the floors count whole jobs of 2% each.
  EXPECT_NEAR(points[0]["figures"]["backlog_growth"]["mean"], 1.0 / 6, 0.02);
  EXPECT_EQ(points[1]["meets_goals"], true);
}

TEST(Backlogs, ABurstThatIsCaughtUpOrComesLastIsNoGrowth) {
  for (const double burst : {0.0, 400.0, 990.0}) {
    BacklogTrend backlog;
    for (int job = 0; job < 50; ++job) {
      backlog.offer(Seconds(burst), Seconds(10), true);
      backlog.serve(Seconds(burst + (10 * job)), Seconds(burst + (10 * job) + 10), Seconds(10));
      backlog.hold(Seconds(burst), Seconds(burst + (10 * job)), Seconds(10));
    }
    EXPECT_EQ(backlog.growth({Seconds(), Seconds(1000), 100}), 0) << burst;
  }
}

/// Three runs of 96 jobs, of which a quota lets one at a time use a tenth of the platform for 1 s.
double growth_under_a_quota(double gap) {
  BacklogTrend backlog;
  double free = 0;
  for (int run = 0; run < 3; ++run) {
    for (int job = 0; job < 96; ++job) {
      const double start = std::max(free, run * gap);
      free = start + 1;
      backlog.offer(Seconds(run * gap), Seconds(0.1), false);
      backlog.hold(Seconds((run * gap) + 1), Seconds(free), Seconds(0.1));
      backlog.serve(Seconds(start), Seconds(free), Seconds(0.1));
    }
  }
  // A log's jobs come all the time, and end just after the last run has come.
  return backlog.growth({Seconds(), Seconds((2 * gap) + 1), 500});
}

TEST(Backlogs, AFewRunsShowALoadAboveAQuota) {
  EXPECT_EQ(growth_under_a_quota(100), 0);
  EXPECT_EQ(growth_under_a_quota(96), 0);
  EXPECT_NEAR(growth_under_a_quota(95), 1.0 / 96, 1e-9);
  EXPECT_NEAR(growth_under_a_quota(72), 0.25, 1e-9);
}

TEST(Backlogs, ASteadyQueueAndLongJobsAreNoGrowth) {
  for (const auto& [wait, runtime] : {std::pair(200, 10), std::pair(15, 3000)}) {
    BacklogTrend backlog;
    for (int arrival = 0; arrival < 1000; arrival += 10) {
      backlog.offer(Seconds(arrival), Seconds(1), true);
      backlog.hold(Seconds(arrival), Seconds(arrival + wait), Seconds(1));
      backlog.serve(Seconds(arrival + wait), Seconds(arrival + wait + runtime), Seconds(1));
    }
    EXPECT_EQ(backlog.growth({Seconds(), Seconds(990), 100}), 0) << wait;
  }
}

TEST(Deadlines, HaveTheirPercentiles) {
  for (const auto& [goal, name] :
       std::map<std::string, std::string>{{"done_within_1h>=95%", "p95_turnaround"},
                                          {"done_within_1h>=7%", "p7_turnaround"},
                                          {"started_within_1h[user=a]>=97.5%", "p98_wait[user=a]"},
                                          {"done_within_1h>=99.9%", "max_turnaround"}}) {
    const Goal timed = as_percentile(Goal::parse(goal)).value();
    EXPECT_EQ(timed.figure->name, name);
    EXPECT_EQ(timed.limit, 3600);
  }
}

TEST(Deadlines, AreCountedBeyondTheExactPercentiles) {
  Percentiles values;
  for (int value = 1; value <= 100'000; ++value) {
    values.add(value % 1000);
  }
  EXPECT_EQ(values.count_up_to(249), 25'000U);
  EXPECT_EQ(values.count_up_to(0), 100U);
}

TEST(GoalWords, ArePlainEnglish) {
  for (const auto& [goal, words] : std::map<std::string, std::string>{
           {"p95_wait<=1h", "95% of jobs start within an hour"},
           {"p95_turnaround[account=genomics]<=24h",
            "95% of the jobs of account genomics finish within 24 hours"},
           {"max_wait[kind=rigid]<90m", "all rigid jobs start in less than 1.5 hours"},
           {"mean_turnaround[workflow=exome]<=7d",
            "exome workflows finish within 7 days on average"},
           {"done_within_1d[kind=workflow]>=0.99",
            "at least 99% of workflows finish within 24 hours"},
           {"makespan<=601", "all work is done within 601 seconds"},
           {"utilization>=70%", "the utilization is at least 70%"},
           {"rejected<=3", "at most 3 of the jobs are rejected"},
           {"p92_wait[qos=low]>10m",
            "the 92nd-percentile wait of the jobs with QOS low is more than 10 minutes"},
           {"master_state_bytes<=4kB", "the master's state is at most 4 kB"}}) {
    EXPECT_EQ(words_of(Goal::parse(goal)), words);
  }
  const FigureUnit unit = unit_of(figure("p95_wait[user=a]"), {Goal::parse("p95_wait<=1h")}, 5);
  EXPECT_EQ(unit.text(5400), "1.5 h");
  EXPECT_EQ(unit.text(3600 * 12'345.0), "12,345 h");
}

/// Like months whose 95th-percentile waits are 1, 2, ... 20 minutes.
RunRecords twenty_months() {
  RunRecords records;
  for (std::uint32_t month = 0; month < 20; ++month) {
    RunRecord record = RunRecord::parse(
        {"",
         fmt::format(
             R"({{"point":0,"replication":{},"seed":1,"status":"ok","figures":{{"p95_wait":{}}},)"
             R"("error":"","warnings":[],"log":"resampled"}})",
             month, 60 * (((month * 7) % 20) + 1))});
    records.emplace(record.id, std::move(record));
  }
  return records;
}

TEST(LikeMonths, AGoalMustHoldInNineOfTen) {
  RunRecords records = twenty_months();
  const Sample sample(records, PointId{}, 20);
  const Judgement met = judge(sample, {Goal::parse("p95_wait<=18m")});
  EXPECT_TRUE(met.meets);
  EXPECT_EQ(met.margin, 0);

  // The mean is 10.5 ± 2.8 minutes, and would pass.
  const Judgement missed = judge(sample, {Goal::parse("p95_wait<=15m")});
  EXPECT_FALSE(missed.meets);
  EXPECT_EQ(missed.months.value().met, 15U);
  EXPECT_EQ(missed.bounds.front(), 18 * 60);
  EXPECT_DOUBLE_EQ(missed.margin.value(), -0.2);
  EXPECT_EQ(judge(sample, {Goal::parse("p95_wait>=1m")}).bounds.front(), 3 * 60);

  for (const std::uint32_t month : {0, 1, 2}) {
    records.at({PointId{}, month}).asked["backlog_growth"] = 0.1;
  }
  const Judgement growing = judge(sample, {Goal::parse("p95_wait<=1h")});
  EXPECT_FALSE(growing.meets);
  EXPECT_EQ(growing.months.value().met, 17U);
  EXPECT_EQ(growing.months.value().growing, 3U);
  EXPECT_EQ(growing.flaw, Flaw::kBacklogGrows);
}

// The rare user has a job in months 0 to 4, which wait 1, 8, 15, 2 and 9 minutes in all.
TEST(LikeMonths, AMonthWithoutARareClassCountsForTheOtherGoals) {
  RunRecords records = twenty_months();
  for (std::uint32_t month = 0; month < 5; ++month) {
    records.at({PointId{}, month}).asked["max_wait[user=rare]"] = month;
  }
  const Sample sample(records, PointId{}, 20);
  const Judgement both =
      judge(sample, {Goal::parse("p95_wait<=15m"), Goal::parse("max_wait[user=rare]<=7d")});
  EXPECT_FALSE(both.meets);
  EXPECT_EQ(both.months.value().met, 15U);
  EXPECT_EQ(both.months.value().months, 20U);
  // Nor do such months make up for one in five of those that have the class.
  EXPECT_FALSE(meets(sample, {Goal::parse("max_wait[user=rare]<=3")}));
  EXPECT_TRUE(meets(sample, {Goal::parse("max_wait[user=rare]<=4")}));
}

// Newcombe, "Two-sided confidence intervals for the single proportion" (1998), method 3.
TEST(LikeMonths, TheShareHasWilsonsInterval) {
  EXPECT_NEAR(wilson_95(81, 263).low, 0.2553, 5e-5);
  EXPECT_NEAR(wilson_95(81, 263).high, 0.3662, 5e-5);
  EXPECT_NEAR(wilson_95(1, 29).high, 0.1718, 5e-5);
  EXPECT_EQ(words_of(MonthsMet{0, 20}), "0 of 20 like months (95% interval: 0% to 16%)");
}

}  // namespace
}  // namespace echelon::test
