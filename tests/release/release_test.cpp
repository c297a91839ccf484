// What release 0.1 stored keeps working. Later releases add keys and figures, so only those that it
// knew are compared.

#include <filesystem>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/cases.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Release : public testing::Test {
 protected:
  Release() {
    std::filesystem::copy("tests/samples/release-0.1", folder.path(),
                          std::filesystem::copy_options::recursive);
  }

  Output succeed(const std::string& command) const {
    Output output = shell(fmt::format("cd {} && {}", folder.path(), command));
    EXPECT_EQ(output.status, 0) << command << '\n' << output.out << output.err;
    return output;
  }

  nlohmann::json json_in(const std::string& name) const {
    return nlohmann::json::parse(read_file(folder.path(name)));
  }

  /// A cell may be empty in `resumed` only if the stored journal lacks its figure.
  void expect_tables_of_a_fresh_sweep(const std::string& resumed,
                                      const std::string& stored_journal) const {
    for (const char* table : {"/runs.csv", "/summary.csv"}) {
      const std::vector<CsvRow> ours = read_csv(folder.path(resumed) + table);
      const std::vector<CsvRow> fresh = read_csv(folder.path("fresh") + table);
      ASSERT_EQ(ours.size(), fresh.size());
      for (std::size_t row = 0; row < fresh.size(); ++row) {
        for (const auto& [heading, cell] : fresh[row]) {
          const std::string figure =
              heading.substr(0, std::min(heading.find("_diff"), heading.find("_ci95")));
          const bool is_newer = stored_journal.find('"' + figure + "\":") == std::string::npos &&
                                !is_no_figure(heading);
          if (heading != "release" && (!is_newer || !ours[row].at(heading).empty())) {
            EXPECT_EQ(ours[row].at(heading), cell) << table << ", row " << row << ", " << heading;
          }
        }
      }
    }
  }

  static bool is_no_figure(const std::string& heading) {
    const std::set<std::string> headings{"load", "mode", "n", "runs", "failed_runs", "meets_goals"};
    return headings.contains(heading);
  }

  Folder folder;
  std::string now{version()};
  /// The sweep of which the stored shard is a part, up to its folder.
  std::string sharded =
      "echelon sweep --platform clusters:hosts=2 --workflow 'epigenomics:tasks={n}' --vary n=4,8 "
      "--replications 2 --out ";
};

TEST_F(Release, ItsFilesAreUntouched) {
  succeed("sha256sum --check --strict SHA256SUMS");
}

TEST_F(Release, ItsScenariosOpenWholeAndRun) {
  for (const std::string name : {"workflow.json", "log.json", "faults.json", "costs.json"}) {
    nlohmann::json stored = json_in(name);
    stored.erase("version");
    for (const char* command : {"run", "compare"}) {
      const nlohmann::json read = nlohmann::json::parse(
          succeed(fmt::format("echelon {} {} --validate --json", command, name)).out)["scenario"];
      for (const auto& [key, value] : stored.items()) {
        EXPECT_EQ(read.at(key), value) << name << ": " << key;
      }
    }
  }
}

TEST_F(Release, ItsModelOpensWhole) {
  succeed("echelon generate genseq:model=model.json -o again.json");
  const nlohmann::json again = json_in("again.json").flatten();
  const nlohmann::json stored = json_in("model.json").flatten();
  for (const auto& [path, value] : stored.items()) {
    if (value.is_number()) {
      // Shares are written with six digits, and scaled to a sum of one when they are read.
      EXPECT_NEAR(again.at(path).get<double>(), value.get<double>(), 1e-5 * value.get<double>())
          << path;
    } else {
      EXPECT_EQ(again.at(path), value) << path;
    }
  }
}

TEST_F(Release, ItsModelGivesTheSameJobs) {
  succeed("echelon generate genseq:jobs=40,model=model.json -o again.swf");
  EXPECT_EQ(succeed("grep -v '^;' again.swf").out, succeed("grep -v '^;' log.swf").out);
}

TEST_F(Release, ItsHalfFinishedSweepEndsEqualToAFreshOne) {
  const std::string journal = read_file(folder.path("sweep/journal.jsonl"));
  const Output resumed = succeed("echelon sweep study.json --out sweep");
  EXPECT_THAT(resumed.err, Not(HasSubstr("damaged")));
  succeed("echelon sweep study.json --out fresh");
  EXPECT_EQ(read_csv(folder.path("sweep/runs.csv")).size(), 8U);
  expect_tables_of_a_fresh_sweep("sweep", journal);
}

TEST_F(Release, ItsFinishedRunsAreNotDoneAgain) {
  // No run gives this, so it stays only where the record is kept.
  succeed(R"(sed -i 's/"refusals":0/"refusals":77/' sweep/journal.jsonl)");
  succeed("echelon sweep study.json --out sweep");
  const auto refusals = csv_column(read_csv(folder.path("sweep/runs.csv")), "refusals");
  EXPECT_EQ(std::ranges::count(refusals, "77"), 3);
  EXPECT_EQ(std::ranges::count(refusals, "0"), 5);
}

TEST_F(Release, AFigureThatOldRunsLackIsEmptyAndNotZero) {
  succeed(R"(sed -i 's/"refusals":0,//' sweep/journal.jsonl)");
  const std::string journal = read_file(folder.path("sweep/journal.jsonl"));
  succeed("echelon sweep study.json --out sweep");
  succeed("echelon sweep study.json --out fresh");
  expect_tables_of_a_fresh_sweep("sweep", journal);
  EXPECT_THAT(csv_column(read_csv(folder.path("sweep/runs.csv")), "refusals"),
              ElementsAre("", "", "", "0", "0", "0", "0", "0"));
  EXPECT_THAT(csv_column(read_csv(folder.path("sweep/summary.csv")), "refusals"),
              ElementsAre("", "", "0", "0"));
}

TEST_F(Release, ItsRunsAreDoneAgainToBeJudgedByAFigureThatItDidNotMeasure) {
  // It measured energy, which this platform does not give.
  EXPECT_THAT(succeed("echelon sweep study.json --out sweep --show energy_kwh").err,
              HasSubstr("release 0.1.0 made 3 runs"));
  for (const std::string flags : {"--goal 'p95_turnaround<=100d'", "--minimize p95_turnaround"}) {
    EXPECT_THAT(
        succeed("rm -rf a b && cp -r sweep a && echelon sweep study.json --out a " + flags).err,
        HasSubstr("3 runs are done again"));
    succeed("echelon sweep study.json --out b " + flags);
    EXPECT_EQ(read_file(folder.path("a/summary.csv")), read_file(folder.path("b/summary.csv")));
  }
}

TEST_F(Release, ItsShardMergesWithANewOne) {
  const std::string journal = read_file(folder.path("shard/journal.1-of-2.jsonl"));
  EXPECT_THAT(succeed(sharded + "shard --shard 2/2").err, Not(HasSubstr("release")));
  EXPECT_THAT(succeed(sharded + "shard --shard 1/2").err, HasSubstr("release 0.1.0 made 2 runs;"));
  EXPECT_THAT(succeed("echelon merge shard").err,
              HasSubstr("release 0.1.0 made 2 runs, and release " + now + " made 2 runs;"));
  succeed(sharded + "fresh");
  expect_tables_of_a_fresh_sweep("shard", journal);
}

TEST_F(Release, EachRunNamesItsReleaseAndAMixIsWarnedOf) {
  // The second time, the manifest and the journal are this release's.
  for (int time = 0; time < 2; ++time) {
    const Output output = succeed("echelon sweep study.json --out sweep --json");
    EXPECT_THAT(output.err,
                HasSubstr("release 0.1.0 made 3 runs, and release " + now + " made 5 runs;"));
    EXPECT_THAT(output.err, HasSubstr("--rerun-old"));
    EXPECT_EQ(nlohmann::json::parse(output.out)["releases"],
              nlohmann::json({{"0.1.0", 3}, {now, 5}}));
    EXPECT_THAT(csv_column(read_csv(folder.path("sweep/runs.csv")), "release"),
                ElementsAre("0.1.0", "0.1.0", "0.1.0", now, now, now, now, now));
  }
}

TEST_F(Release, RerunOldRepeatsItsRunsAndNoOthers) {
  succeed("echelon sweep study.json --out sweep");
  succeed(R"(sed -i 's/"refusals":0/"refusals":77/' sweep/journal.jsonl)");
  EXPECT_THAT(succeed("echelon sweep study.json --out sweep --rerun-old").err,
              Not(HasSubstr("release")));
  const std::vector<CsvRow> runs = read_csv(folder.path("sweep/runs.csv"));
  EXPECT_THAT(csv_column(runs, "release"), Each(now));
  EXPECT_THAT(csv_column(runs, "refusals"),
              ElementsAre("0", "0", "0", "77", "77", "77", "77", "77"));
}

TEST_F(Release, ARepeatedRunReplacesItsOwnInAnyOrderOfFolders) {
  succeed("cp -r shard old && " + sharded + "fresh");
  succeed(sharded + "shard --shard 1/2 --rerun-old && " + sharded + "shard --shard 2/2");
  for (const std::string folders : {"old shard", "shard old"}) {
    EXPECT_THAT(succeed("rm -rf whole && echelon merge --out whole " + folders).err,
                Not(HasSubstr("release")));
    EXPECT_EQ(read_file(folder.path("whole/runs.csv")), read_file(folder.path("fresh/runs.csv")));
  }
}

TEST_F(Release, OptionsWarnOfRunsFromAnotherRelease) {
  folder.write("options.json",
               R"({"today": {"platform": "clusters:hosts=1", "workflow": "random:tasks=4"},
      "options": [{"name": "two", "platform": "clusters:hosts=2", "price": 1}]})");
  const std::string options = "echelon options options.json --months 2 --limits none --out runs ";
  EXPECT_THAT(succeed(options).err, Not(HasSubstr("release")));
  succeed(R"(sed -i '2s/"release":"[0-9.]*"/"release":"0.1.9"/' runs/journal.jsonl)");
  for (const std::string& command :
       {options, options + "--shard 1/2", std::string("echelon merge runs")}) {
    EXPECT_THAT(succeed(command).err, HasSubstr("release 0.1.9 made 1 run,")) << command;
  }
  // Today's cluster and one option, twice each.
  EXPECT_EQ(nlohmann::json::parse(succeed(options + "--rerun-old --json").out)["releases"],
            nlohmann::json({{now, 4}}));
}

TEST(ReleasedPlugin, LoadsAndSchedulesTheHeftPapersExample) {
  for (const char* library : {"/old_plugin.so", "/old_plugin_rebuilt.so"}) {
    SCOPED_TRACE(library);
    Scenario scenario = load_scenario("examples/heft-paper.json");
    scenario.plugin = std::string(ECHELON_OLD_PLUGIN_DIR) + library;
    for (const char* heft : {"examiner", "untouched"}) {
      scenario.scheduler = heft;
      EXPECT_EQ(run(scenario).metrics.makespan, 80);
    }
    const auto order_under = [&](const char* scheduler) {
      scenario.scheduler = scheduler;
      std::vector<Row> rows = attempts_of(scenario);
      std::ranges::sort(rows, {}, &Row::start);
      EXPECT_THAT(rows, Each(testing::Field(&Row::host, "P2")));
      // The sum of the paper's times on P2.
      EXPECT_EQ(rows.back().end, 130);
      std::string order;
      for (const Row& row : rows) {
        order += row.task + " ";
      }
      return order;
    };
    EXPECT_EQ(order_under("by-priority"), "n1 n2 n3 n4 n5 n6 n7 n8 n9 n10 ");
    EXPECT_EQ(order_under("by-next"), "n1 n6 n5 n4 n3 n7 n2 n9 n8 n10 ");
    EXPECT_THAT(shell("echelon explain examples/heft-paper.json --plugin " + scenario.plugin).out,
                HasSubstr("placed before it"));
  }
}

}  // namespace
}  // namespace echelon::test
