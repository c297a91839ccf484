// What a sweep runs, and the statistics that it gives.

#include <cmath>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "generate/workload_model.hpp"
#include "study/sweep/runner.hpp"
#include "study/sweep/summary.hpp"
#include "support/cases.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Sweep : public testing::Test {
 protected:
  Output sweep(const std::string& flags) const {
    return shell(fmt::format("cd {} && echelon sweep --out out {}", folder.path(), flags));
  }
  std::vector<CsvRow> table(const std::string& name) const {
    return read_csv(folder.path("out/" + name + ".csv"));
  }

  Folder folder;
};

TEST(SweepValues, ListsAndRanges) {
  EXPECT_THAT(expand_list("16, 32,1..3"), ElementsAre("16", "32", "1", "2", "3"));
  EXPECT_THAT(expand_list("0.1..0.4"), ElementsAre("0.1", "0.2", "0.3", "0.4"));
  EXPECT_THAT(expand_list("1..2:0.4"), ElementsAre("1", "1.4", "1.8"));
  EXPECT_THAT(expand_list("1e-3..3e-3"), ElementsAre("0.001", "0.002", "0.003"));
  EXPECT_THAT(expand_list("1e3..1e6:x10"), ElementsAre("1000", "10000", "100000", "1000000"));
  EXPECT_THAT(expand_list("1Gf..5Gf:x2"), ElementsAre("1Gf", "2Gf", "4Gf"));
  EXPECT_THAT(expand_list("../a1.xml,1/../2"), ElementsAre("../a1.xml", "1/../2"));
  EXPECT_THAT(expand_list("a:b=1,c=2;7d..14d;"), ElementsAre("a:b=1,c=2", "7d..14d"));
  for (const auto& [list, cause] : std::map<std::string, std::string>{{"5..1", "must rise"},
                                                                      {"1..5:0", "step above 0"},
                                                                      {"0..8:x2", "start above 0"},
                                                                      {"1Mf..1Gf", "same unit"},
                                                                      {"1..1e9", "more than"},
                                                                      {"1,,2", "empty value"}}) {
    EXPECT_THAT(refusal([&text = list] { expand_list(text); }), HasSubstr(cause));
  }
}

TEST(SweepProgress, TellsTheTimeLeftFromThePaceSoFar) {
  EXPECT_EQ(progress_text(0, 8, 0, Seconds(1)), "0 of 8 runs");
  EXPECT_EQ(progress_text(10, 100, 2, Seconds(20)), "10 of 100 runs, 2 failed, about 3 min left");
}

TEST_F(Sweep, EachRowIsTheRunOfItsValuesAndSeed) {
  ASSERT_EQ(sweep("--platform 'clusters:count=2,hosts={n}' --workflow montage:tasks=40 --seed 7 "
                  "--vary n=2,3 --vary mode=sum-only,flat --replications 2")
                .status,
            0);
  const std::vector<CsvRow> runs = table("runs");
  EXPECT_THAT(csv_column(runs, "n"), ElementsAre("2", "2", "2", "2", "3", "3", "3", "3"));
  EXPECT_THAT(csv_column(runs, "seed"), ElementsAre("7", "8", "7", "8", "7", "8", "7", "8"));
  for (const CsvRow& row : runs) {
    Scenario scenario =
        make_scenario("clusters:count=2,hosts=" + row.at("n"), "montage:tasks=40", "routes");
    scenario.mode = row.at("mode");
    scenario.seed = std::stoul(row.at("seed"));
    const Metrics alone = run(scenario).metrics;
    for (const Figure& figure : figures()) {
      if (const std::optional<double> value = figure.read(alone)) {
        EXPECT_EQ(std::stod(row.at(std::string(figure.name))), *value) << figure.name;
      }
    }
  }
}

// On one host twice the speed is half the time, seed by seed, however much the seeds differ.
TEST_F(Sweep, DifferencesArePaired) {
  ASSERT_EQ(sweep("--platform 'clusters:hosts=1,speed={s}' --workflow 'random:tasks={tasks}' "
                  "--vary tasks=3,6 --vary s=2Gf,1Gf --baseline s=1Gf --replications 3 "
                  "--goal 'tasks<=3'")
                .status,
            0);
  const std::vector<CsvRow> runs = table("runs");
  const std::vector<CsvRow> summary = table("summary");
  EXPECT_THAT(csv_column(summary, "vary.tasks"), ElementsAre("3", "3", "6", "6"));
  EXPECT_THAT(csv_column(summary, "meets_goals"), ElementsAre("true", "true", "false", "false"));
  for (const CsvRow& row : summary) {
    EXPECT_NEAR(std::stod(row.at("makespan_diff_percent")), row.at("s") == "2Gf" ? -50 : 0, 1e-9);
    EXPECT_NEAR(std::stod(row.at("makespan_diff_percent_ci95")), 0, 1e-9);
  }

  const double a = std::stod(runs[0].at("makespan"));
  const double b = std::stod(runs[1].at("makespan"));
  const double c = std::stod(runs[2].at("makespan"));
  const double variance = (((a - b) * (a - b)) + ((b - c) * (b - c)) + ((a - c) * (a - c))) / 6;
  const double half_width = 4.302653 * std::sqrt(variance / 3);  // Student's t, 2 degrees.
  EXPECT_NEAR(std::stod(summary[0].at("makespan")), (a + b + c) / 3, 1e-6);
  EXPECT_NEAR(std::stod(summary[0].at("makespan_ci95")), half_width, 0.01);
  EXPECT_NEAR(std::stod(summary[0].at("makespan_diff")), -(a + b + c) / 3, 1e-6);
  EXPECT_NEAR(std::stod(summary[0].at("makespan_diff_ci95")), half_width, 0.01);
}

// Ten tasks of 0 to 200 s on one host take 1,000 s on average. The bounds are three standard
// deviations of 300 trials; with the normal quantile in place of Student's, 81% would be covered.
TEST_F(Sweep, IntervalsCoverAKnownMean) {
  ASSERT_EQ(sweep("--platform clusters:hosts=1 --workflow random:tasks=10,min_cost=0,max_cost=200 "
                  "--vary seed=1..900:3 --replications 3")
                .status,
            0);
  const std::vector<CsvRow> summary = table("summary");
  ASSERT_EQ(summary.size(), 300U);
  const auto covering = std::ranges::count_if(summary, [](const CsvRow& row) {
    return std::abs(std::stod(row.at("makespan")) - 1000) <= std::stod(row.at("makespan_ci95"));
  });
  EXPECT_NEAR(static_cast<double>(covering) / 300, 0.95, 0.038);
}

// Stopping as soon as an interval looks narrow favours samples that happen to agree.
TEST(SweepPrecision, IntervalsStillCoverAKnownMean) {
  const Design design(Grid({{"trial", expand_list("1..1000")}}), 1,
                      {{"precision", "makespan=10%", {}}});
  RandomStream random(1, "makespans");
  RunRecords records;
  for (std::vector<RunId> runs; !(runs = design.missing(records)).empty();) {
    for (const RunId id : runs) {
      records[id] = {id, 0, RunStatus::kOk, {random.gamma(9, 1.0 / 9)}, {}, {}};
    }
  }
  double covering = 0;
  for (const PointId point : design.grid().points()) {
    const Estimate estimate =
        *Sample(records, point, design.wanted(records, point)).estimate(figures().front());
    ASSERT_LE(*estimate.ci95, 0.1 * estimate.mean);
    covering += std::abs(estimate.mean - 1) <= *estimate.ci95 ? 1 : 0;
  }
  EXPECT_NEAR(covering / 1000, 0.95, 0.03);
  // A deviation of a third of the mean needs (2 × 0.333 ÷ 0.1)² = 45 runs.
  EXPECT_NEAR(static_cast<double>(records.size()) / 1000, 45, 8);
}

TEST_F(Sweep, ReplicatesEachPointUntilItsIntervalIsNarrow) {
  const Output output = sweep(
      "--platform clusters:hosts=1 --workflow 'random:tasks=4,min_cost={c},max_cost=100' "
      "--vary c=100,50,0 --precision makespan=4% --max-replications 60");
  const std::vector<CsvRow> summary = table("summary");
  ASSERT_EQ(summary.size(), 3U);
  EXPECT_EQ(summary[0].at("runs"), "10");
  EXPECT_LE(std::stod(summary[1].at("makespan_ci95")), 0.04 * std::stod(summary[1].at("makespan")));
  EXPECT_EQ(summary[2].at("runs"), "60");  // It would need about 200.
  EXPECT_THAT(output.err, HasSubstr("1 of 3 points did not reach the precision"));
}

TEST_F(Sweep, AFileHoldsTheGridAndFlagsOverrideIt) {
  shell(
      fmt::format("mkdir {0}d && echelon generate montage:tasks=20 -o {0}d/a.dax && "
                  "echelon generate montage:tasks=30 -o {0}d/b.dax",
                  folder.path()));
  folder.write("d/study.json", R"({"platform": "clusters:hosts={n}", "modes": ["sum-only", "flat"],
      "vary": {"workflow": ["a.dax", "b.dax"], "n": "1..9"}})");
  const Output output = sweep("d/study.json --vary n=4");
  EXPECT_THAT(output.out, HasSubstr("from mode=flat"));
  EXPECT_THAT(csv_column(table("runs"), "tasks"), ElementsAre("20", "20", "30", "30"));

  ASSERT_EQ(shell("rm -r " + folder.path("out")).status, 0);
  ASSERT_EQ(sweep("d/study.json --vary n=4 --mode flat --workflow d/b.dax").status, 0);
  EXPECT_THAT(csv_column(table("runs"), "tasks"), ElementsAre("30"));

  for (const std::string command : {"run", "compare"}) {
    const Output refused =
        shell(fmt::format("echelon {} {}", command, folder.path("d/study.json")));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("study.json:2: 'vary' makes this file a study"));
  }
}

TEST_F(Sweep, AFaultAnywhereInTheGridStopsItBeforeAnythingIsWritten) {
  const std::map<std::string, std::string> causes{
      {"--vary n=1,2,0", "not '0' (at n=0)"},
      {"--vary n=1 --vary mode=flat,flta", "did you mean 'flat'"},
      {"--vary n=1 --vary 'arrivals=genseq:jobs=2;genseq:model=absent.json'", "absent.json"},
      {"--vary n=1 --vary price=1,cheap", "a price must be"},
      {"", "nothing gives a value to {n}"},
      {"--vary n=1 --vary m=1", "m changes nothing"},
      {"--vary n=1 --vary n=2", "given twice"},
      {"--vary n=1,1", "the value '1' twice"},
      {"--vary n", "expected NAME=VALUES"},
      {"--vary n=1 --vary mode=flat --mode flat", "both varied and set"},
      {"--vary n=1,2 --baseline n=3", "'3' is not a value of n"},
      {"--vary n=1 --goal 'makespn<=1'", "did you mean 'makespan'"},
      {"--vary n=1 --precision makespan=0%", "above zero"},
      {"--vary n=1 --max-replications 5", "needs --precision"},
      {"--vary n=1..2000 --replications 1000", "from 1 to 1000000 runs"},
      {"--vary n=1 --shard 0/2", "I from 1 to N"},
      {"--vary n=1 --workload /dev/null", "must be a regular file"},
      {"--vary n=1 --shards 2", "need --slurm"}};
  for (const auto& [flags, cause] : causes) {
    const Output output =
        sweep("--platform 'clusters:hosts={n}' --workflow random:tasks=5 " + flags);
    EXPECT_EQ(output.status, 2) << flags;
    EXPECT_THAT(output.err, HasSubstr(cause));
    EXPECT_THAT(folder.names(), testing::IsEmpty()) << flags;
  }
}

TEST_F(Sweep, NamesThatLookLikeFormulasStayText) {
  const Output output = shell(fmt::format(
      "cd {} && echelon generate random:tasks=3 -o ./=1+1 && cp ./=1+1 '@a,\"b' && cp ./=1+1 ./-1 "
      "&&"
      "echelon sweep --platform clusters:hosts=1 --vary 'workflow==1+1;@a,\"b;-1' --out out",
      folder.path()));
  ASSERT_EQ(output.status, 0) << output.err;
  for (const std::string name : {"runs", "summary"}) {
    EXPECT_THAT(csv_column(table(name), "workflow"), ElementsAre("'=1+1", "'@a,\"b", "-1"));
  }
}

TEST_F(Sweep, TheManifestHasSeedsAndTheHashOfEveryInput) {
  folder.write("d/load.txt", "0 1\n");
  folder.write("d/p.xml", platform_xml(R"(<zone id="z" routing="Full">
      <host id="h" speed="1Gf" speed_file="load.txt"/></zone>)"));
  folder.write("d/model.json", to_json(gene_sequencing_model()));
  const Output hashes = shell(fmt::format(
      "cd {} && echelon generate random:tasks=3 -o d/w.dax && sha256sum d/* | cut -c 1-64",
      folder.path()));
  ASSERT_EQ(hashes.out.size(), 4 * 65U) << hashes.err;
  ASSERT_EQ(
      sweep("--platform d/p.xml --workflow d/w.dax --arrivals genseq:jobs=2,model=d/model.json "
            "--seed 5 --replications 3")
          .status,
      0);
  const TextFile file = read_text_file(folder.path("out/manifest.json"));
  const JsonValue manifest = read_json(file);
  std::string listed;
  for (const JsonValue& input : manifest.at("inputs").items()) {
    listed += input.at("sha256").text() + '\n';
  }
  EXPECT_EQ(listed, hashes.out);
  EXPECT_EQ(manifest.at("format_version").number(), 1);
  ASSERT_FALSE(manifest.at("seeds").items().empty());
  EXPECT_EQ(manifest.at("seeds").items().front().at("first").number(), 5);
  EXPECT_EQ(manifest.at("seeds").items().front().at("last").number(), 7);
}

}  // namespace
}  // namespace echelon::test
