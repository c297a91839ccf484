#include "study/backtest/backtest.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "io/timestamps.hpp"
#include "study/backtest/calibration.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kForkRun = "tests/samples/runs/wfformat-1.5.json";
constexpr const char* kWrittenSystem = "tests/samples/systems/written.json";
constexpr const char* kCalibratedSystem = "tests/samples/systems/calibrated.json";

/// A recorded run of equal tasks, each of which reads a file of its own.
struct EqualTasks {
  int tasks = 1;
  double runtime = 10;
  double bytes = 1e6;
  double makespan = 1000;
  bool is_chain = true;
  std::vector<int> cores{1};
  std::string date = {};  ///< By default, one that no other run has.

  nlohmann::json json(int number = 0) const {
    nlohmann::json specification;
    nlohmann::json execution{
        {"makespanInSeconds", makespan},
        {"executedAt", date.empty() ? fmt::format("{}-01-01T00:00:00Z", 2000 + number) : date}};
    for (int i = 0; i < tasks; ++i) {
      const std::string id = fmt::format("t{}", i);
      std::vector<std::string> parents;
      if (is_chain && i > 0) {
        parents.push_back(fmt::format("t{}", i - 1));
      }
      specification["tasks"].push_back(
          {{"id", id}, {"name", id}, {"parents", parents}, {"inputFiles", {id + ".in"}}});
      specification["files"].push_back({{"id", id + ".in"}, {"sizeInBytes", bytes}});
      execution["tasks"].push_back({{"id", id}, {"runtimeInSeconds", runtime}});
    }
    for (std::size_t i = 0; i < cores.size(); ++i) {
      execution["machines"].push_back(
          {{"nodeName", fmt::format("m{}", i)}, {"cpu", {{"coreCount", cores[i]}}}});
    }
    return {{"schemaVersion", "1.5"},
            {"workflow", {{"specification", specification}, {"execution", execution}}}};
  }
};

/// Nothing overlaps in a chain: with 100 s, 2 s and 1 MB/s, it takes the sum of all its parts.
EqualTasks true_chain(int tasks, double runtime, double megabytes, double scatter = 1) {
  return {tasks, runtime, megabytes * 1e6, scatter * (100 + (tasks * (2 + megabytes + runtime)))};
}

class RecordedRuns : public testing::Test {
 protected:
  RecordedRunsRequest written(const std::vector<EqualTasks>& runs) const {
    RecordedRunsRequest request;
    for (const EqualTasks& run : runs) {
      const auto number = static_cast<int>(request.paths.size());
      request.paths.push_back(
          folder.write(fmt::format("run{}.json", number), run.json(number).dump(1)));
    }
    return request;
  }
  Calibration calibrated(const std::vector<EqualTasks>& runs) const {
    return calibrate(written(runs), folder.path("system.json"));
  }
  /// A run of one task, with `value` at a place below "/workflow".
  RecordedRunsRequest edited(const std::string& place, const nlohmann::json& value) const {
    nlohmann::json json = EqualTasks().json();
    json[nlohmann::json::json_pointer("/workflow" + place)] = value;
    return {{folder.write("edited.json", json.dump(1))}, {}};
  }

  Folder folder;
};

RecordedRunsRequest fork_with(const std::string& system) {
  RecordedRunsRequest request{{kForkRun}, {}};
  request.scenario.system = system;
  return request;
}

std::vector<std::string_view> doubts_of(const RecordedRunsRequest& request, std::size_t run = 0) {
  const WorkflowBacktest backtest = backtest_workflows(request);
  std::vector<std::string_view> kinds;
  for (const Doubt& doubt : backtest.runs.at(run).facts.doubts) {
    kinds.push_back(doubt.kind);
  }
  return kinds;
}

TEST(Backtest, WithoutASystemLeavesTheOverheadsOutAndSaysSo) {
  for (const std::string& path : files_in("tests/samples/runs", {".json"})) {
    const Output output = shell("echelon backtest --json " + path);
    const auto json = nlohmann::json::parse(output.out);
    EXPECT_EQ(json["logged"]["makespan"], 200) << path;
    EXPECT_EQ(json["simulated"]["makespan"], 10 + 30) << path;
    EXPECT_EQ(json["runs"][0]["scenario"]["platform"],
              "clusters:hosts=2,cores=1,memory=8000000000");
    EXPECT_THAT(output.err, HasSubstr("overheads of the real installation are left out"));
  }
}

// After 100 s, `split` takes 2 + 8 + 10 + 8. `one` reads from 130 and `two` from 132, when 2 MB of
// the first file are left. At half the rate those last until 136, and the second file until 138.
TEST(Backtest, WithASystemFollowsAWorkedCase) {
  RunOptions options;
  options.validate = true;
  const WorkflowBacktest backtest = backtest_workflows(fork_with(kWrittenSystem), options);
  EXPECT_NEAR(backtest.runs[0].simulated.value(), 138 + 30, 1e-6);
  EXPECT_NEAR(backtest.runs[0].error(), -0.16, 1e-6);
  EXPECT_THAT(backtest.warnings, IsEmpty());
}

TEST(Backtest, StatedStorageTakesThePlaceOfTheSystems) {
  RecordedRunsRequest request = fork_with(kWrittenSystem);
  request.scenario.storage = "none";
  const WorkflowBacktest backtest = backtest_workflows(request);
  EXPECT_NEAR(backtest.runs[0].simulated.value(), 100 + 2 + 10 + 2 + 2 + 30, 1e-6);
  EXPECT_THAT(backtest.warnings, Contains(HasSubstr("--storage takes the place")));
}

TEST_F(RecordedRuns, MachinesOfSeveralSizesShareOneQueue) {
  // 14 tasks on 7 cores take two rounds.
  const WorkflowBacktest backtest =
      backtest_workflows(written({{.tasks = 14, .is_chain = false, .cores = {4, 1, 2}}}));
  EXPECT_EQ(backtest.runs[0].simulated.value(), 20);
}

TEST_F(RecordedRuns, ErrorsArePooled) {
  // Each takes 10 s, so the errors are -50%, -20%, 0 and +25%.
  const PooledErrors errors =
      backtest_workflows(
          written({{.makespan = 20}, {.makespan = 12.5}, {.makespan = 10}, {.makespan = 8}}))
          .errors;
  EXPECT_NEAR(errors.median, 0.225, 1e-12);
  EXPECT_NEAR(errors.p90, 0.5, 1e-12);
  EXPECT_NEAR(errors.bias, -0.1, 1e-12);
}

TEST_F(RecordedRuns, DoubtsAreNamed) {
  EXPECT_THAT(doubts_of(written({{}})), IsEmpty());
  EXPECT_THAT(doubts_of(written({{.tasks = 3, .makespan = 25}})), ElementsAre("too_short"));
  EXPECT_THAT(doubts_of(written({{.bytes = 0}})), ElementsAre("sizes_missing"));
  EXPECT_THAT(doubts_of(edited("/execution/tasks/0/readBytes", 1e9)),
              ElementsAre("sizes_too_small"));

  // The second starts 900 s into the first, which is a tenth of that but half of its own time.
  const RecordedRunsRequest several = written({{.date = "2024-03-01T08:00:00Z"},
                                               {.makespan = 200, .date = "20240301T091500+0100"},
                                               {.makespan = 300, .date = "yesterday"},
                                               {.date = "2025-03-01T08:00:00Z"},
                                               {.date = "2025-03-01T08:00:00Z"}});
  EXPECT_THAT(doubts_of(several, 0), IsEmpty());
  EXPECT_THAT(doubts_of(several, 1), ElementsAre("overlap"));
  EXPECT_THAT(doubts_of(several, 2), ElementsAre("undated"));
  EXPECT_THAT(doubts_of(several, 3), ElementsAre("duplicate"));
}

TEST(Timestamps, AreReadInTheFormsOfRecords) {
  // From `date -u -d '2020-12-19 21:31:53' +%s`.
  for (const char* text :
       {"2020-12-19T21:31:53Z", "2020-12-19T11:31:53-10:00", "12-19-20T21:31:53Z",
        "20201219T223153+0100", "2020-12-19 21:31:53.25"}) {
    EXPECT_EQ(parse_timestamp(text).value_or(Seconds()).value(), 1'608'413'513) << text;
  }
  EXPECT_FALSE(parse_timestamp("19-12-20T21:31:53Z"));
}

TEST_F(RecordedRuns, BadRecordsAreRefusedWithFileAndCause) {
  const std::vector<std::tuple<std::string, nlohmann::json, std::string>> cases{
      {"/execution/makespanInSeconds", 0, "records no run"},
      {"/execution/makespanInSeconds", nullptr, "lacks 'makespanInSeconds'"},
      {"/execution/makespanInSeconds", -5, "the makespan must be from"},
      {"/execution/machines", nullptr, "names no machine; give --cores"},
      {"/execution/machines/0/cpu", nullptr, "'m0' has no count of cores"},
      {"/execution/machines/0/cpu/coreCount", 1.5, "must be a whole number"},
      {"/execution/machines/1", {{"nodeName", "m0"}}, "'m0' is listed twice"},
      {"/execution/tasks/0/machines", {"other"}, "'other' ran a task, but is not among"},
      {"/execution/tasks/0/coreCount", 2, "asks for more cores"},
      {"/execution/tasks/0/runtimeInSeconds", nullptr, "has no run time"}};
  for (const auto& entry : cases) {
    const RecordedRunsRequest request = edited(std::get<0>(entry), std::get<1>(entry));
    for (const std::string& message : {refusal([&] { backtest_workflows(request); }), refusal([&] {
                                         calibrate(request, folder.path("system.json"));
                                       })}) {
      EXPECT_THAT(message, testing::StartsWith(folder.path("edited.json:")));
      EXPECT_THAT(message, HasSubstr(std::get<2>(entry)));
    }
  }
  EXPECT_THAT(folder.names(), ElementsAre("edited.json"));
  EXPECT_THAT(refusal([] { backtest_workflows({{kForkRun, std::string("./") + kForkRun}, {}}); }),
              HasSubstr("given twice"));
  EXPECT_THAT(refusal([] { backtest_workflows(fork_with(kForkRun)); }),
              HasSubstr("not a system file"));
}

TEST_F(RecordedRuns, CoresMayBeGivenWhereARecordHasNone) {
  RecordedRunsRequest request = edited("/execution/machines/0/cpu", nullptr);
  request.cores = 6;
  EXPECT_EQ(backtest_workflows(request).runs[0].facts.outline.cores, 6);
}

TEST_F(RecordedRuns, CalibrationRecoversKnownParameters) {
  const Calibration calibration =
      calibrated({true_chain(1, 5, 1), true_chain(3, 50, 1), true_chain(4, 5, 100),
                  true_chain(10, 20, 30), true_chain(60, 1, 0.1), true_chain(100, 2, 1)});
  EXPECT_NEAR(calibration.system.overheads.start_up.value(), 100, 0.1);
  EXPECT_NEAR(calibration.system.overheads.dispatch.value(), 2, 0.002);
  EXPECT_NEAR(calibration.system.bandwidth.value(), 1e6, 1e3);
  EXPECT_LT(calibration.left_out_errors->worst, 0.002);
  // The regression knows no run times.
  EXPECT_GT(calibration.regression_errors->worst, 0.3);
  EXPECT_THAT(calibration.warnings, IsEmpty());
  const UnitTimes truth{{Seconds(100), Seconds(2), Seconds(1e-6)}};
  for (const Parameter which : kSystemParameters) {
    const PlausibleRange& range = calibration.ranges[which];
    EXPECT_THAT(range.low / truth[which], testing::AllOf(testing::Gt(0.8), testing::Lt(1)));
    EXPECT_THAT(range.high / truth[which], testing::AllOf(testing::Gt(1), testing::Lt(1.2)));
  }

  // On other machines: the last of 20 tasks on 20 cores is dispatched after 40 s.
  RecordedRunsRequest wide =
      written({{.tasks = 20, .bytes = 1e6, .is_chain = false, .cores = {10, 10}}});
  wide.scenario.system = folder.path("system.json");
  const WorkflowBacktest backtest = backtest_workflows(wide);
  EXPECT_NEAR(backtest.runs[0].simulated.value(), 100 + 40 + 1 + 10, 0.2);
  EXPECT_THAT(backtest.warnings, Contains(HasSubstr("runs with 1 core, and may not hold for 20")));
}

// With a core for each task, the dispatcher sets the pace where files are small: 100 + 2n + the
// last task's read and run. Where they are large the file system is never idle from the first
// dispatch on: 100 + 2 + all reads + the run.
TEST_F(RecordedRuns, CalibrationFindsWhicheverSetsThePace) {
  std::vector<EqualTasks> runs;
  for (const int tasks : {5, 40, 120}) {
    runs.push_back({tasks, 10, 1e5, 100 + (2.0 * tasks) + 0.1 + 10, false, {tasks}});
    runs.push_back({tasks + 1, 10, 2e7, 100 + 2 + (20.0 * (tasks + 1)) + 10, false, {tasks + 1}});
  }
  const System system = calibrated(runs).system;
  EXPECT_NEAR(system.overheads.start_up.value(), 100, 1);
  EXPECT_NEAR(system.overheads.dispatch.value(), 2, 0.02);
  EXPECT_NEAR(system.bandwidth.value(), 1e6, 1e4);
}

TEST_F(RecordedRuns, ParametersThatTheRunsCannotTellApartAreNamed) {
  // Each task has 3 MB, so only the sum of 2 s and 3 s shows.
  const Calibration calibration =
      calibrated({true_chain(2, 5, 3), true_chain(5, 5, 3), true_chain(20, 5, 3),
                  true_chain(50, 5, 3), true_chain(100, 5, 3)});
  EXPECT_NEAR(calibration.system.overheads.dispatch.value(), 5, 0.01);
  EXPECT_EQ(calibration.system.bandwidth, Bandwidth::infinite());
  EXPECT_TRUE(calibration.ranges[Parameter::kStartUp].is_determined());
  EXPECT_THAT(calibration.system.basis->undetermined, ElementsAre("dispatch", "bandwidth"));
  EXPECT_THAT(calibration.warnings, Contains(HasSubstr("cannot tell dispatch from bandwidth:")));
  EXPECT_THAT(calibration.warnings, Contains(HasSubstr("cannot tell bandwidth from dispatch:")));
}

TEST_F(RecordedRuns, RunsWithoutBytesSayNothingOfTheBandwidth) {
  const Calibration calibration = calibrated(
      {true_chain(2, 5, 0), true_chain(20, 5, 0), true_chain(50, 1, 0), true_chain(90, 1, 0)});
  EXPECT_NEAR(calibration.system.overheads.dispatch.value(), 2, 0.01);
  EXPECT_EQ(calibration.ranges[Parameter::kByte].high, kNever);
  EXPECT_THAT(calibration.warnings, Contains(HasSubstr("do not determine bandwidth")));
}

TEST_F(RecordedRuns, AnOddRunIsKeptAndNamedAndItsRepeatDoesNotGiveItAway) {
  const Calibration calibration =
      calibrated({true_chain(1, 5, 1), true_chain(3, 50, 1), true_chain(4, 5, 100),
                  true_chain(10, 20, 30), true_chain(60, 1, 0.1), true_chain(100, 2, 1),
                  true_chain(7, 5, 10, 4), true_chain(7, 5, 10, 4)});
  ASSERT_EQ(calibration.runs.size(), 8);
  // The other six are exact, and give 100 + 7 x 17.
  EXPECT_NEAR(calibration.runs[6].left_out->simulated.value(), 219, 0.3);
  EXPECT_THAT(calibration.warnings, Contains(HasSubstr("run6.json: the calibration does not")));
}

// These are real runs. The project's target for the median error is 20%.
TEST_F(RecordedRuns, SnakemakeOnTwoCoresPredictsOtherNumbersOfCores) {
  RecordedRunsRequest seen;
  RecordedRunsRequest unseen;
  for (const std::string& path : files_in("tests/samples/snakemake", {".json"})) {
    (path.find("cores-2-") == std::string::npos ? unseen : seen).paths.push_back(path);
  }
  unseen.scenario.system = calibrate(seen, folder.path("system.json")).path;
  EXPECT_LT(backtest_workflows(unseen).errors.worst, 0.2);
}

TEST_F(RecordedRuns, ASingleRunTestsNothing) {
  const Calibration calibration = calibrated({true_chain(5, 5, 3)});
  EXPECT_FALSE(calibration.left_out_errors);
  EXPECT_THAT(calibration.system.basis->undetermined, testing::SizeIs(3));
}

TEST_F(RecordedRuns, BacktestRunAndCalibrateAgreeInAnyOrder) {
  const std::string system = folder.path("system.json");
  RecordedRunsRequest request{files_in("examples/runs", {".json"}), {}};
  const Calibration calibration = calibrate(request, system);
  const std::string file = read_file(system);
  request.scenario.system = system;
  const WorkflowBacktest backtest = backtest_workflows(request);
  for (std::size_t i = 0; i < request.paths.size(); ++i) {
    EXPECT_EQ(backtest.runs[i].simulated.value(), calibration.runs[i].fitted.value());
    EXPECT_EQ(run(backtest.runs[i].scenario).metrics.makespan, calibration.runs[i].fitted.value());
  }
  EXPECT_THAT(backtest.warnings, ElementsAre(HasSubstr("calibrated on 6 of these 6 runs")));

  std::ranges::reverse(request.paths);
  EXPECT_EQ(to_json(calibrate({request.paths, {}}, system)), to_json(calibration));
  EXPECT_EQ(read_file(system), file);
}

TEST_F(RecordedRuns, ASystemFarFromItsCalibrationGetsWarnings) {
  EXPECT_THAT(backtest_workflows(fork_with(kCalibratedSystem)).warnings, IsEmpty());

  nlohmann::json json = EqualTasks{.tasks = 13, .bytes = 1e9}.json();
  json["runtimeSystem"] = {{"name", "Other"}};
  RecordedRunsRequest request{{folder.write("far.json", json.dump())}, {}};
  request.scenario.system = kCalibratedSystem;
  request.scenario.scheduler = "heft";
  const std::vector<std::string> warnings = backtest_workflows(request).warnings;
  for (const char* text : {"may not hold for 'Other'", "other machines ('left', 'right')",
                           "2 to 6 tasks, and may not hold for 13", "did not determine dispatch",
                           "may not hold under 'heft'"}) {
    EXPECT_THAT(warnings, Contains(HasSubstr(text)));
  }
  EXPECT_THAT(warnings, Not(Contains(HasSubstr("cores"))));
}

TEST_F(RecordedRuns, NoOutputOverwritesARunOrASystem) {
  const std::string run_text = read_file(kForkRun);
  const std::string system_text = read_file(kWrittenSystem);
  folder.write("a", run_text);
  folder.write("b.json", run_text);
  folder.write("system", system_text);
  for (const char* command :
       {"calibrate a -o ./a", "calibrate -o b.json a", "calibrate a -o new.json --html a",
        "backtest b.json a --html a", "backtest a --trace a",
        "backtest a --system system --html system",
        "run --platform clusters: --workflow a --system system --trace system",
        "sweep --platform clusters: --workflow a --system system --out sweep --html system"}) {
    const Output output = shell(fmt::format("cd {} && echelon {}", folder.path(), command));
    EXPECT_EQ(output.status, 2) << command;
    EXPECT_THAT(output.err, HasSubstr("would overwrite")) << command;
  }
  EXPECT_EQ(read_file(folder.path("a")), run_text);
  EXPECT_EQ(read_file(folder.path("system")), system_text);
}

TEST_F(RecordedRuns, ASweepNoticesAChangedSystem) {
  const auto sweep_with = [&](int start_up) {
    folder.write(
        "system.json",
        fmt::format(R"({{"format_version": 1, "start_up": {}, "dispatch": 0}})", start_up));
    return shell(
        fmt::format("echelon sweep --platform clusters:hosts=2 --workflow {} --transfer "
                    "fixed:0 --vary mode=flat --system {} --out {} --json",
                    kForkRun, folder.path("system.json"), folder.path("sweep")));
  };
  EXPECT_EQ(nlohmann::json::parse(sweep_with(5).out)["points"][0]["figures"]["makespan"]["mean"],
            45);
  const Output again = sweep_with(7);
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("its input files differ"));
}

}  // namespace
}  // namespace echelon::test
