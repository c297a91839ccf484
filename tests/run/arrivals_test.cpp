#include <cmath>
#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "observe/figures.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::Contains;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

std::string one_task_of(int seconds) {
  return fmt::format("random:tasks=1,min_cost={0},max_cost={0}", seconds);
}

std::string one_task_file(int seconds) {
  return fmt::format("digraph {{ t [size={}e9] }}", seconds);
}

/// A single server that takes jobs in their order.
Scenario one_server(std::string workflow, std::string arrivals) {
  Scenario scenario = make_scenario("clusters:count=1,hosts=1", std::move(workflow), "routes");
  scenario.arrivals = std::move(arrivals);
  scenario.scheduler = "fcfs";
  scenario.mode = "flat";
  scenario.modes = {"flat"};
  return scenario;
}

std::vector<double> starts_in(const Scenario& scenario) {
  std::vector<double> starts;
  for (const Row& row : attempts_of(scenario)) {
    starts.push_back(row.start);
  }
  return starts;
}

/// Twice the 95% interval of ten replications is 4.5 standard errors.
void expect_mean_wait(Scenario scenario, double expected) {
  scenario.replications = 10;
  scenario.warmup = "5%";
  const Estimate wait = estimate(compare(scenario).modes.front().runs, figure("mean_wait")).value();
  EXPECT_NEAR(wait.mean, expected, 2 * wait.ci95.value());
  EXPECT_LT(wait.ci95, 0.05 * expected);
}

// Pollaczek and Khinchine: the mean wait is rate × E[S²] / (2 (1 − utilization)).
TEST(PoissonArrivals, MakeAnMD1Queue) {
  expect_mean_wait(one_server(one_task_of(10), "poisson:jobs=20000,rate=3/min"),
                   0.05 * 100 / (2 * 0.5));
}

TEST(PoissonArrivals, OfWeightedWorkflowsMakeAnMG1Queue) {
  // E[S] = 0.75 × 4 + 0.25 × 28 = 10, and E[S²] = 0.75 × 16 + 0.25 × 784 = 208.
  expect_mean_wait(one_server(one_task_of(4) + ",weight=3;" + one_task_of(28),
                              "poisson:jobs=20000,utilization=0.5"),
                   0.05 * 208 / (2 * 0.5));
}

TEST(PoissonArrivals, InBatchesWaitForTheBatchAndWithinIt) {
  // A batch is one job of 40 s at a rate of 1/80, and in it 0, 1, 2 or 3 jobs go first.
  expect_mean_wait(one_server(one_task_of(10), "poisson:jobs=40000,rate=3/min,batch=4"),
                   (1600.0 / 80 / (2 * 0.5)) + 15);
}

TEST(RegularArrivals, ComeInBatchesFromTimeZeroHoweverTheirRateIsGiven) {
  for (const std::string rate :
       {"gap=1m", "rate=2/min", "rate=120/hour", "rate=960/8h", "rate=2880/d", "rate=20160/week"}) {
    EXPECT_THAT(starts_in(one_server(one_task_of(10), "every:jobs=5,batch=2," + rate)),
                ElementsAre(0, 10, 60, 70, 120))
        << rate;
  }
  EXPECT_THAT(starts_in(one_server(one_task_of(10), "every:jobs=3,batch=2,utilization=0.25")),
              ElementsAre(0, 10, 80));
}

TEST(RegularArrivals, WarnOfOverloadButNotOfABatchThatWaitsForItself) {
  EXPECT_THAT(run(one_server(one_task_of(10), "every:jobs=8,batch=4,gap=20")).warnings,
              ElementsAre(HasSubstr("2 times the platform's capacity, so waits grow with every "
                                    "job; gap=40 would just fill it")));
  EXPECT_THAT(run(one_server(one_task_of(864), "poisson:jobs=8,rate=400/d")).warnings,
              ElementsAre(HasSubstr("rate=100/d would just fill it")));
  EXPECT_THAT(run(one_server(one_task_of(10), "every:jobs=192,batch=96,gap=1000")).warnings,
              IsEmpty());
}

TEST(ArrivalSpecs, AreRefusedWithTheirCause) {
  for (const auto& [arrivals, message] : std::vector<std::pair<std::string, std::string>>{
           {"poisson:jobs=5", "give one of rate, gap and utilization"},
           {"every:gap=1,rate=1/d", "give one of rate, gap and utilization"},
           {"poisson:rate=0/d", "rate must be a number of jobs above zero"},
           {"poisson:rate=10/", "rate must be"},
           {"poisson:rate=10/fortnight", "rate must be"},
           {"every:gap=1e20", "3,000 years"},
           {"poison:rate=1/d", "did you mean 'poisson'"},
           {"poison", "did you mean 'poisson'"}}) {
    const Scenario scenario = one_server(one_task_of(1), arrivals);
    EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr(message));
  }
}

// The long one runs from 0 to 100, and the short one then to 110.
TEST(Slowdown, IsTheTurnaroundOverTheTimeAlone) {
  const RunResult result =
      run(one_server(one_task_of(100) + ",name=long;" + one_task_of(10) + ",name=short", ""));
  const std::vector<GroupMetrics>& workflows = result.breakdown.value().workflows;
  ASSERT_EQ(workflows.size(), 2U);
  EXPECT_EQ(workflows[1].name, "short");
  EXPECT_THAT(workflows[1].time_alone, Optional(10));
  EXPECT_THAT(workflows[0].jobs.mean_slowdown, Optional(1));
  EXPECT_THAT(workflows[1].jobs.mean_slowdown, Optional(11));
  EXPECT_DOUBLE_EQ(workflows[1].utilization, 10.0 / 110);
  EXPECT_THAT(result.metrics.jobs.mean_slowdown, Optional(6));
  EXPECT_THAT(result.metrics.jobs.max_slowdown, Optional(11));
}

// Each has three tasks of 10 s in a row, and they take turns: the ends are at 50 s and 60 s.
TEST(Slowdown, CountsTheWaitsAfterTheFirstStart) {
  const JobMetrics jobs =
      run(one_server("random:tasks=3,width=1,min_cost=10,max_cost=10", "every:jobs=2,gap=0"))
          .metrics.jobs;
  EXPECT_THAT(jobs.mean_slowdown, Optional(DoubleEq(55.0 / 30)));
}

TEST(Slowdown, OfALoneWorkflowIsOneInEveryModeAndOverFlatKeepsTheModesLoss) {
  for (const std::string transfer : {"routes", "contention"}) {
    Scenario scenario = make_scenario("clusters:count=2,hosts=3,speed=1Gf/3Gf",
                                      "montage:tasks=40,max_cost=2000,bytes=20GB", transfer);
    scenario.modes = all_modes();
    const Comparison once = compare(scenario);
    scenario.arrivals = "every:jobs=1,gap=1";
    const Comparison stream = compare(scenario);
    for (std::size_t mode = 0; mode < once.modes.size(); ++mode) {
      const JobMetrics& jobs = stream.modes[mode].runs.front().jobs;
      EXPECT_THAT(once.modes[mode].runs.front().jobs.mean_slowdown, Optional(1));
      EXPECT_THAT(jobs.mean_slowdown, Optional(1));
      EXPECT_DOUBLE_EQ(jobs.mean_slowdown_over_flat.value(),
                       once.modes[mode].makespan.mean / once.modes.front().makespan.mean);
    }
  }
}

TEST(Slowdown, IsAgainstAHealthyPlatformAndLeavesOutTheWarmup) {
  Scenario scenario = one_server(one_task_of(10), "every:jobs=2,gap=0");
  scenario.dynamics = "slow:share=1,speed=0.5";
  scenario.warmup = "50%";
  EXPECT_THAT(run(scenario).metrics.jobs.mean_slowdown, Optional(4));
}

TEST(Slowdown, IsLeftOutWithAWarningForAWorkflowOfNoLength) {
  const RunResult result = run(one_server(one_task_of(10) + ";" + one_task_of(0), ""));
  EXPECT_FALSE(result.metrics.jobs.mean_slowdown);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("takes no time")));
}

TEST(SeveralWorkflows, AreDrawnByTheirWeights) {
  const std::vector<GroupMetrics> workflows =
      run(one_server(
              fmt::format("{0},name=a,weight=3;{0},name=none,weight=0;{0},name=b", one_task_of(1)),
              "every:jobs=10000,gap=2"))
          .breakdown.value()
          .workflows;
  ASSERT_EQ(workflows.size(), 3U);
  EXPECT_NEAR(static_cast<double>(workflows[0].jobs.measured), 7500,
              4 * std::sqrt(10000 * 0.75 * 0.25));
  EXPECT_EQ(workflows[1].jobs.measured, 0U);
  EXPECT_EQ(workflows[0].jobs.measured + workflows[2].jobs.measured, 10'000U);
}

TEST(SeveralWorkflows, AreRefusedWithTheirCause) {
  for (const auto& [workflow, message] : std::vector<std::pair<std::string, std::string>>{
           {"gaussian:;gaussian:", "two workflows are called 'gaussian:'"},
           {"gaussian:weight=-1", "weight must be a number from 0"},
           {"gaussian:weight=0", "every workflow has the weight 0"},
           {"workflows/rna-seq.json,wieght=2", "did you mean 'weight'"},
           {"gaussian:;absent.dax,weight=2", "absent.dax: "}}) {
    const Scenario scenario = one_server(workflow, "every:gap=1e6");
    EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr(message));
  }
}

TEST(SeveralWorkflows, LeaveAFileOfAnyNameOneFile) {
  const Folder folder;
  std::filesystem::create_directory(folder.path("x;y"));
  const std::string odd = folder.write("x;y/a;b,weight=2.dot", one_task_file(7));
  folder.write("x;y/c.dot", one_task_file(5));
  EXPECT_EQ(run(one_server(odd, "")).metrics.makespan, 7);
  const Scenario listed = load_scenario(folder.write("x;y/s.json", R"({
      "platform": "clusters:count=1,hosts=1",
      "workflow": ["a;b,weight=2.dot", {"workflow": "c.dot", "name": "last"}]})"));
  const RunResult result = run(listed);
  EXPECT_EQ(result.metrics.makespan, 12);
  EXPECT_EQ(result.breakdown.value().workflows.back().name, "last");
}

class TableOfArrivals : public testing::Test {
 protected:
  TableOfArrivals() {
    std::filesystem::create_directory(folder_.path("in"));
    folder_.write("in/a.dot", one_task_file(10));
    folder_.write("in/b.dot", one_task_file(20));
    folder_.write("in/t.csv", "time,workflow,jobs\n100,a.dot,2\n0,b.dot,1\n200,./a.dot,1\n");
  }

  Output echelon(const std::string& command, const std::string& rest) const {
    return shell(fmt::format("cd {} && echelon {} --platform clusters:count=1,hosts=1 {}",
                             folder_.path(), command, rest));
  }
  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

TEST_F(TableOfArrivals, FindsFilesBesideItGeneratorsAndListedNames) {
  EXPECT_THAT(starts_in(one_server("", folder().path("in/t.csv"))), ElementsAre(0, 100, 110, 200));
  const std::string table =
      folder().write("in/u.csv", fmt::format("0;Mine\n0;{}\n0;a.dot\n", one_task_of(3)));
  const Scenario scenario = one_server(one_task_of(5) + ",name=mine;gaussian:", table);
  EXPECT_THAT(starts_in(scenario), ElementsAre(0, 5, 8));
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("no row names the workflow 'gaussian'")));
  EXPECT_THAT(
      refusal([&] { run(one_server("gaussian:", folder().write("v.csv", "\n0,gausian\n"))); }),
      HasSubstr("v.csv:2: the workflow 'gausian' is not a file beside the table"));
}

TEST_F(TableOfArrivals, IsFoundFromAScenarioFileWhereAModelsNameStaysOne) {
  const auto arrivals = [&](const std::string& text) {
    return load_scenario(folder().write("s.json", R"({"arrivals": ")" + text + "\"}")).arrivals;
  };
  EXPECT_EQ(std::filesystem::path(arrivals("in/T.csv")), folder().path("in/T.csv"));
  EXPECT_EQ(arrivals("GenSeq"), "genseq");
}

TEST_F(TableOfArrivals, GivesFiguresByWorkflowInEveryOutput) {
  const nlohmann::json one =
      nlohmann::json::parse(echelon("run", "--arrivals in/t.csv --json --jobs-csv j.csv").out);
  EXPECT_EQ(one["by_workflow"][0]["name"], "a");
  EXPECT_DOUBLE_EQ(one["by_workflow"][0]["mean_slowdown"], (1.0 + 2 + 1) / 3);
  EXPECT_THAT(read_file(folder().path("j.csv")), HasSubstr("\n1/t,b,0,"));
  const nlohmann::json all =
      nlohmann::json::parse(echelon("compare", "--arrivals in/t.csv --json").out);
  EXPECT_EQ(all["modes"]["hierarchical"]["by_workflow"][1]["time_alone"], 20);
  EXPECT_EQ(
      echelon("run", "--workflow in/a.dot,name==1+1 --workflow in/b.dot --jobs-csv j.csv").err, "");
  EXPECT_THAT(read_file(folder().path("j.csv")), HasSubstr("/t,'=1+1,"));
}

TEST_F(TableOfArrivals, AndItsWorkflowsAreInputsThatNothingOverwritesAndSweepsHash) {
  for (const std::string output : {"in/t.csv", "in/b.dot"}) {
    EXPECT_EQ(echelon("run", "--arrivals in/t.csv --trace " + output).status, 2);
  }
  EXPECT_EQ(
      echelon("run", "--workflow in/a.dot --workflow in/b.dot,weight=2 --trace in/b.dot").status,
      2);
  const std::string tabled = "--arrivals in/t.csv --vary seed=1,2 --out tabled";
  const std::string listed = "--workflow in/a.dot --workflow in/b.dot --vary seed=1,2 --out listed";
  ASSERT_EQ(echelon("sweep", tabled).status, 0);
  ASSERT_EQ(echelon("sweep", listed).status, 0);
  folder().write("in/a.dot", one_task_file(20));
  folder().write("in/b.dot", one_task_file(10));
  EXPECT_THAT(echelon("sweep", tabled).err, HasSubstr("its scenario differs"));
  EXPECT_THAT(echelon("sweep", listed).err, HasSubstr("its scenario differs"));
}

// Jobs of 10 s wait for none at gaps from 10 s on, which is 6 a minute.
TEST_F(TableOfArrivals, CapacityFindsTheHighestRateAndTheShortestGap) {
  const std::string rest = "--workflow in/a.dot --goal 'mean_slowdown<=1' --vary n=1..30 --json ";
  for (const auto& [arrivals, answer] :
       {std::pair{"every:rate={n}/min", 6}, std::pair{"every:gap={n}", 10}}) {
    const nlohmann::json result =
        nlohmann::json::parse(echelon("capacity", rest + "--arrivals '" + arrivals + "'").out);
    EXPECT_EQ(result["answer"]["n"], answer);
  }
}

}  // namespace
}  // namespace echelon::test
