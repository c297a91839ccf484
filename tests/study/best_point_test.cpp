// Which point of a sweep is best, and the order in which values are shown.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "study/sweep/amounts.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Three jobs of one core and 100 s, and later one of four cores and 1,000 s. Three cores reject
/// that one, for a mean turnaround of 100 s. Four or more give (300 + 1,000) ÷ 4 = 325 s.
constexpr const char* kOneWideJob =
    "--workload wide.swf --platform 'clusters:hosts={n}' --vary n=3,4,8 ";
/// A task of 100 s at 1 Gflop/s.
constexpr const char* kOneTask =
    "--workflow one.dax --platform 'clusters:hosts=1,speed={s}' --vary s=2Gf,500Mf,1.99Gf,1.9Gf ";

class BestOfSweep : public testing::Test {
 protected:
  void SetUp() override {
    const std::string narrow = "1 0 0 100 1\n2 0 0 100 1\n3 0 0 100 1\n";
    folder.write("narrow.swf", narrow);
    folder.write("wide.swf", narrow + "4 500 0 1000 4\n");
    folder.write("one.dax", "<adag><job id='a' runtime='100'/></adag>");
  }
  std::string text(const std::string& words) const {
    const Output output = shell(fmt::format("cd {} && echelon {}", folder.path(), words));
    EXPECT_EQ(output.status, 0) << output.err;
    return output.out;
  }
  std::string swept(const std::string& flags, const std::string& more = "") const {
    return text("sweep --out out " + flags + more);
  }
  nlohmann::json json(const std::string& flags, const std::string& more = "") const {
    return nlohmann::json::parse(swept(flags, more + " --json"));
  }

  Folder folder;
};

TEST_F(BestOfSweep, NeverWinsByRejectingJobs) {
  nlohmann::json result = json(kOneWideJob);
  EXPECT_EQ(result["points"][0]["figures"]["mean_turnaround"]["mean"], 100);
  EXPECT_EQ(result["points"][0]["left_out"], true);
  EXPECT_EQ(result["best"]["values"]["n"], 4);
  EXPECT_EQ(result["best"]["figure"]["mean"], 325);
  const std::string printed = swept(kOneWideJob);
  EXPECT_THAT(printed, ContainsRegex("\n3 [^\n]* rejects 25% of the jobs\n"));
  EXPECT_THAT(printed, HasSubstr("Least mean_turnaround: n=4.\nTied with it, within 1%: n=8.\n"));
}

TEST_F(BestOfSweep, MeetsNoGoalByRejectingJobsUnlessAGoalAllowsIt) {
  const std::string goal = "--goal 'mean_turnaround<=200' ";
  EXPECT_EQ(json(kOneWideJob, goal)["best"], nullptr);
  EXPECT_THAT(csv_column(read_csv(folder.path("out/summary.csv")), "meets_goals"),
              ElementsAre("false", "false", "false"));
  EXPECT_THAT(swept(kOneWideJob, goal), HasSubstr("missed  rejects 25% of the jobs"));
  EXPECT_THAT(swept(kOneWideJob, goal + "--goal 'rejected<=1'"),
              HasSubstr("that meets the goals: n=3, which rejects 25% of the jobs."));
}

TEST_F(BestOfSweep, AMapHasNoWinnerByRejectingJobsEither) {
  nlohmann::json result =
      json(kOneWideJob, "--vary seed=1 --map seed --goal 'mean_turnaround<=200'");
  EXPECT_EQ(result["map"]["cells"][0]["left_out"], 3);
}

TEST_F(BestOfSweep, OtherWorkIsNoExcuseForRejecting) {
  nlohmann::json result = json("--platform clusters:hosts=3 --vary workload=wide.swf,narrow.swf");
  EXPECT_EQ(result["best"]["values"]["workload"], "narrow.swf");
  EXPECT_THAT(result["best"]["tied"], testing::IsEmpty());
}

// 1.99 Gflop/s takes 0.5% longer than 2, and 1.9 takes 5.3% longer.
TEST_F(BestOfSweep, ShowsNearTies) {
  nlohmann::json best = json(kOneTask)["best"];
  EXPECT_EQ(best["values"]["s"], "2Gf");
  ASSERT_EQ(best["tied"].size(), 1U);
  EXPECT_NEAR(best["tied"][0]["behind_percent"]["mean"].get<double>(), 100 * 0.01 / 1.99, 1e-9);
  EXPECT_THAT(swept(kOneTask, "--tie 6%"), HasSubstr("within 6%: s=1.99Gf; s=1.9Gf.\n"));
  EXPECT_THAT(swept(kOneTask, "--tie 0"), Not(HasSubstr("Tied")));
}

TEST_F(BestOfSweep, IsNeverThatOfLeastUtilization) {
  EXPECT_EQ(json(kOneWideJob, "--show utilization")["best"], nullptr);
  EXPECT_EQ(json(kOneWideJob, "--show utilization,makespan")["best"]["minimize"], "makespan");
  EXPECT_EQ(json(kOneWideJob, "--minimize max_wait")["best"]["minimize"], "max_wait");
}

TEST_F(BestOfSweep, OfOneRandomRunMayBeChance) {
  EXPECT_THAT(swept("--workflow montage:tasks=20 --platform 'clusters:hosts={n}' --vary n=1,2"),
              HasSubstr("that may be chance"));
}

TEST_F(BestOfSweep, AMergeKnowsTheScenarioAndTheTies) {
  swept(kOneTask, "--shard 1/2");
  swept(kOneTask, "--shard 2/2");
  nlohmann::json merged = nlohmann::json::parse(text("merge out --json"));
  EXPECT_EQ(merged["template"]["platform"], "clusters:hosts=1,speed={s}");
  EXPECT_EQ(merged["best"]["may_be_chance"], false);
  EXPECT_THAT(text("merge out"), HasSubstr("workflow one.dax"));
}

TEST_F(BestOfSweep, TablesAndMapsGoBySize) {
  EXPECT_THAT(swept(kOneTask), ContainsRegex("\n500Mf .*\n1.9Gf .*\n1.99Gf .*\n2Gf "));
  const std::string map =
      text(fmt::format("sweep --out map {} --modes flat,sum-only --map s", kOneTask));
  EXPECT_THAT(map, ContainsRegex("s=500Mf +s=1.9Gf +s=1.99Gf +s=2Gf\n"));
}

TEST(Amounts, SortAcrossUnitsOfOneKind) {
  const auto sorted = [](std::vector<std::string> values) {
    sort_if_amounts(values);
    return values;
  };
  EXPECT_THAT(sorted({"1h", "90s", "10m", "0"}), ElementsAre("0", "90s", "10m", "1h"));
  EXPECT_THAT(sorted({"1GiB", "1GB", "20MB"}), ElementsAre("20MB", "1GB", "1GiB"));
  EXPECT_THAT(sorted({"200MBps", "1Gbps"}), ElementsAre("1Gbps", "200MBps"));
  EXPECT_THAT(sorted({"10%", "0.07", "5%", "-1"}), ElementsAre("-1", "5%", "0.07", "10%"));
  EXPECT_THAT(sorted({"2Gf", "1h"}), ElementsAre("2Gf", "1h"));
}

}  // namespace
}  // namespace echelon::test
