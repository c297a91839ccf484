#include "study/waits/log_backtest.hpp"

#include <filesystem>
#include <numbers>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "config/log_view.hpp"
#include "config/site_setup.hpp"
#include "generate/resampling.hpp"
#include "io/input_guard.hpp"
#include "run/window_start.hpp"
#include "stats/descriptive.hpp"
#include "study/capacity/capacity.hpp"
#include "study/inspect/model_replay.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct WaitedJob {
  int submit = 0;
  int wait = 0;
  int runtime = 100;
  int cores = 4;
  int user = 1;
  int limit = -1;
};

/// A machine of four cores, whose clock starts at midnight.
class LoggedMachine : public testing::Test {
 protected:
  static constexpr int kDay = 86'400;

  Scenario machine(const std::vector<WaitedJob>& jobs) const {
    std::string text = "; MaxProcs: 4\n; UnixStartTime: 1704067200\n; TimeZoneString: UTC\n";
    for (const WaitedJob& job : jobs) {
      text += fmt::format("{0} {1} {2} {3} {4} -1 -1 {4} {5} -1 1 {6} {6} -1 -1 -1 -1 -1\n",
                          &job - jobs.data() + 1, job.submit, job.wait, job.runtime, job.cores,
                          job.limit, job.user);
    }
    Scenario scenario;
    scenario.platform = "clusters:count=1,hosts=4";
    scenario.workload = folder.write("log.swf", text);
    return scenario;
  }

  /// In a replay they run one after another, and wait 0, 90 and 180 s.
  Scenario three_in_a_row(int second_wait, int third_wait) const {
    return machine({{0, 0}, {10, second_wait, 100, 4, 2}, {20, third_wait, 100, 1, 2}});
  }

  /// Nothing starts from 1,000 s until 8,200 s.
  Scenario with_a_stall() const { return machine({{0, 0}, {1000, 7200}, {2000, 6300}}); }

  Log log_of(const Scenario& scenario) {
    return {InputFile(scenario.workload), log_view(scenario), warnings};
  }

  /// As start, end and drained.
  std::vector<double> stalls_of(const std::vector<WaitedJob>& jobs, StallRule rule) {
    std::vector<double> times;
    for (const Stall& stall : find_stalls(stays_of(log_of(machine(jobs))), 4, rule)) {
      times.insert(times.end(), {stall.start.value(), stall.end.value(), stall.drained.value()});
    }
    return times;
  }

  /// By the job's number in the log.
  static std::map<std::string, double> starts_by_name(const Scenario& scenario) {
    std::map<std::string, double> starts;
    for (const Row& row : attempts_of(scenario)) {
      starts[row.task] = row.start;
    }
    return starts;
  }

  static std::map<std::string, std::string> causes_of(const Scenario& scenario) {
    std::map<std::string, std::string> causes;
    for (const GapCause& cause : backtest_log(scenario).causes) {
      causes[cause.kind] = cause.text;
    }
    return causes;
  }

  Folder folder;
  Warnings warnings;
};

using StartTimes = std::map<std::string, double>;

TEST_F(LoggedMachine, BothWaitsStandSideBySide) {
  const auto json = nlohmann::json::parse(to_json(backtest_log(three_in_a_row(200, 400))));
  EXPECT_EQ(json["logged"]["mean_wait"], 200);
  EXPECT_EQ(json["logged"]["p95_wait"], 400);
  EXPECT_EQ(json["simulated"]["mean_wait"], 90);
  EXPECT_EQ(json["simulated"]["p95_wait"], 180);
  EXPECT_DOUBLE_EQ(json["error"]["mean_wait"].get<double>(), -0.55);
  EXPECT_EQ(json["by_user"][1]["name"], "2");
  EXPECT_EQ(json["by_user"][1]["logged"]["mean_wait"], 300);
  EXPECT_EQ(json["by_user"][1]["simulated"]["mean_wait"], 135);
  EXPECT_TRUE(json["by_user"][0]["error"]["mean_wait"].is_null());
  EXPECT_EQ(json["by_size"][0]["name"], "1");
  EXPECT_EQ(json["by_size"][0]["logged"]["mean_wait"], 400);
  EXPECT_EQ(json["by_size"][1]["simulated"]["mean_wait"], 45);
  EXPECT_EQ(json["first_submit"].get<std::string>().substr(0, 10), "2024-01-01");
}

TEST_F(LoggedMachine, JobsAreGroupedBySubmitTimeAndTimeLimit) {
  // Ten hours make 11 periods of an hour, or 21 of half an hour.
  const LogBacktest backtest = backtest_log(machine(
      {{0, 10, 100, 1, 1, 900}, {1799, 30, 100, 1, 1, 901}, {36'000, 50, 100, 1, 1, 90'000}}));
  EXPECT_EQ(backtest.period, Seconds(1800));
  ASSERT_EQ(backtest.periods.size(), 2U);
  EXPECT_EQ(backtest.periods[0].waits.logged.mean, Seconds(20));
  EXPECT_EQ(backtest.periods[1].start, Seconds(36'000));
  std::vector<std::string> limits;
  std::ranges::transform(backtest.tables.at(1).rows, std::back_inserter(limits), &WaitClass::name);
  EXPECT_THAT(limits, ElementsAre("up to 15 min", "15 min to 1 h", "over 24 h"));
}

TEST_F(LoggedMachine, TheVerdictFollowsTheGap) {
  const LogBacktest close = backtest_log(three_in_a_row(95, 190));
  EXPECT_EQ(close.summary,
            "The replay is close to the log: its mean wait is 90 s where the log has 95 s (-5%).");
  EXPECT_THAT(close.causes, IsEmpty());
  EXPECT_EQ(backtest_log(three_in_a_row(110, 220)).verdict, Closeness::kRough);
  EXPECT_THAT(backtest_log(three_in_a_row(200, 400)).summary, HasSubstr("too short"));
  EXPECT_THAT(backtest_log(three_in_a_row(0, 0)).summary, HasSubstr("too long"));
  // A second of waiting says nothing about jobs that run for hours.
  EXPECT_EQ(backtest_log(machine({{0, 1, 36'000}})).verdict, Closeness::kClose);
}

TEST_F(LoggedMachine, ErrorsThatCancelAreNotClose) {
  // Each hour two accounts submit at once. In the log it is the second that goes first.
  std::vector<WaitedJob> jobs;
  for (int hour = 0; hour < 30; ++hour) {
    jobs.insert(jobs.end(), {{3600 * hour, 100, 100, 4, 1}, {3600 * hour, 0, 100, 4, 2}});
  }
  const LogBacktest backtest = backtest_log(machine(jobs));
  EXPECT_EQ(backtest.all.simulated.mean, backtest.all.logged.mean);
  EXPECT_EQ(backtest.verdict, Closeness::kRough);
  EXPECT_THAT(backtest.summary, HasSubstr("the account '1' it is 0 s where the log has 100 s"));
}

TEST_F(LoggedMachine, RejectedJobsAreLeftOutOnBothSides) {
  Scenario scenario = machine({{0, 0, 100, 1}, {10, 90, 100, 4}});
  scenario.platform = "clusters:count=1,hosts=2";
  const LogBacktest backtest = backtest_log(scenario);
  EXPECT_EQ(backtest.all.logged.mean, Seconds());
  EXPECT_EQ(backtest.verdict, Closeness::kRough);
  EXPECT_THAT(causes_of(scenario)["rejected"], HasSubstr("rejects 1 of"));
  EXPECT_THAT(causes_of(scenario)["cores"], HasSubstr("has 2 cores, and the log states 4"));
}

TEST_F(LoggedMachine, AStallNeedsAnHourOfIdleCores) {
  const StallRule every = StallRule::kEveryJob;
  EXPECT_THAT(stalls_of({{0, 0}, {1000, 3600}}, every), ElementsAre(1000, 4600, 1000));
  EXPECT_THAT(stalls_of({{0, 0}, {1000, 3599}}, every), IsEmpty());
  EXPECT_THAT(stalls_of({{0, 0, 9000}, {1000, 8000}}, every), IsEmpty());
  // The cores come free only after the log's last job, when others may have taken them.
  EXPECT_THAT(stalls_of({{0, 0}, {50, 9000}}, every), IsEmpty());
  // Another job starts in between.
  EXPECT_THAT(stalls_of({{0, 7000}, {3500, 0, 0, 1}}, every), IsEmpty());
  // The machine is drained only once the first job's time limit is over.
  EXPECT_THAT(stalls_of({{0, 0, 5000, 2, 1, 6000}, {1000, 7200, 100, 2}}, every),
              ElementsAre(1000, 8200, 6000));
  // The second job fits and the third does not, so a priority could explain it.
  const std::vector<WaitedJob> overtaken{{0, 0, 9000, 2}, {10, 9090, 100, 1}, {20, 8980}};
  EXPECT_THAT(stalls_of(overtaken, every), IsEmpty());
  EXPECT_THAT(stalls_of(overtaken, StallRule::kOldestJob), ElementsAre(10, 9000, 9000));
}

TEST_F(LoggedMachine, OutagesFromTheLogCloseTheGap) {
  Scenario scenario = with_a_stall();
  EXPECT_THAT(causes_of(scenario)["stalls"],
              testing::AllOf(HasSubstr("For 2.0 h"), HasSubstr("75 min where the log has 75 min")));
  scenario.outages = "log";
  const StartTimes as_logged{{"1", 0}, {"2", 8200}, {"3", 8300}};
  EXPECT_EQ(starts_by_name(scenario), as_logged);
  // They follow the jobs' clock, and are the same on any platform.
  scenario.speedup = "2";
  scenario.platform = "clusters:count=1,hosts=8";
  EXPECT_EQ(starts_by_name(scenario), (StartTimes{{"1", 0}, {"2", 4100}, {"3", 4100}}));
}

TEST_F(LoggedMachine, ADrainedStallKeepsLongJobsOffBeforehand) {
  // The second job would have run into the stall, which begins when the first ends.
  Scenario scenario = machine({{0, 0, 1000, 1}, {500, 7700, 2000}, {600, 0, 100, 1}, {9000, 1200}});
  scenario.platform = "clusters:count=1,hosts=8";
  scenario.outages = "log";
  EXPECT_EQ(starts_by_name(scenario), (StartTimes{{"1", 0}, {"2", 8200}, {"3", 600}, {"4", 9000}}));
}

TEST_F(LoggedMachine, ARuleByTimeOfDayIsNamed) {
  std::vector<WaitedJob> jobs;
  for (int day = 0; day < 10; ++day) {
    jobs.insert(jobs.end(), 3, {(day * kDay) + (9 * 3600), 8 * 3600, 100, 1});
  }
  EXPECT_THAT(causes_of(machine(jobs))["time_of_day"],
              HasSubstr("100% started in the hour from 17:00, and in the replay 0%"));
}

TEST_F(LoggedMachine, AHeldJobIsNamed) {
  std::vector<WaitedJob> jobs{{0, 50'000, 100, 1, 2}};
  for (int job = 1; job < 100; ++job) {
    jobs.push_back({job * 1000, 0, 100, 1});
  }
  auto causes = causes_of(machine(jobs));
  EXPECT_THAT(causes["few_jobs"], HasSubstr("has 100% of the waiting"));
  EXPECT_THAT(causes["one_class"], HasSubstr("the user '2' are 1% of all"));
  EXPECT_FALSE(causes.contains("stalls"));
}

TEST_F(LoggedMachine, WhatCannotBeComparedIsRefused) {
  const InputGuard as_the_command_has;
  Scenario scenario = machine({{0, -1}});
  const auto backtest = [&] { backtest_log(scenario); };
  EXPECT_THAT(refusal(backtest), HasSubstr("log.swf: no job gives its wait"));
  scenario.outages = "log";
  EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr("--outages cannot find any"));
  scenario.outages = "yes";
  EXPECT_THAT(refusal(backtest), HasSubstr("unknown rule for outages"));
  scenario = with_a_stall();
  scenario.speedup = "2";
  EXPECT_THAT(refusal(backtest), HasSubstr("takes no speedup"));
  scenario = with_a_stall();
  scenario.warmup = "1d";
  EXPECT_THAT(refusal(backtest), HasSubstr("after the warm-up"));
  scenario.workload = "genseq:jobs=10";
  EXPECT_THAT(refusal(backtest), HasSubstr("needs the log of a real machine"));
  scenario = with_a_stall();
  RunOptions options;
  options.trace_path = scenario.workload;
  EXPECT_NE(refusal([&] { backtest_log(scenario, options); }), "accepted");
}

TEST_F(LoggedMachine, RunWarnsOfAGap) {
  const auto warns = Contains(HasSubstr("90 s where the log has 200 s (-55%)"));
  Scenario scenario = three_in_a_row(200, 400);
  EXPECT_THAT(run(scenario).warnings, warns);
  scenario.speedup = "2";
  EXPECT_THAT(run(scenario).warnings, Not(Contains(HasSubstr("backtest"))));
  EXPECT_THAT(run(three_in_a_row(110, 220)).warnings, Not(Contains(HasSubstr("backtest"))));
}

TEST_F(LoggedMachine, CapacityWarnsOfItsBaseline) {
  const auto warnings_of_search = [](const Scenario& scenario) {
    const StudyRequest request{"",
                               {{"platform", "clusters:count=1,hosts={n}", {}},
                                {"workload", scenario.workload, {}},
                                {"speedup", "10", {}}},
                               {"n=8..12"},
                               {{"goals", "mean_wait<=1", {}}}};
    return capacity(Study(request, Study::Kind::kSearch), {}, false).warnings;
  };
  EXPECT_THAT(warnings_of_search(three_in_a_row(200, 400)),
              Contains(HasSubstr("4 cores that it shows has a mean wait of 90 s where the log has "
                                 "200 s")));
  EXPECT_THAT(warnings_of_search(three_in_a_row(90, 180)), Not(Contains(HasSubstr("log"))));
}

TEST_F(LoggedMachine, AWindowStartsWithTheJobsThatWereThere) {
  // At 600 s the first job is over, the second has 400 s left, and the third waits.
  Scenario scenario = machine({{0, 0}, {0, 100, 900}, {200, 800, 500}, {600, 900}});
  scenario.window = "10m..";
  EXPECT_EQ(starts_by_name(scenario), (StartTimes{{"2", 0}, {"3", 400}, {"4", 900}}));
  const JobMetrics jobs = run(scenario).metrics.jobs;
  EXPECT_EQ(jobs.mean_wait, 900);
  EXPECT_THAT((std::array{jobs.measured, jobs.completed, jobs.skipped}), ElementsAre(1, 3, 1));
  const LogBacktest backtest = backtest_log(scenario);
  EXPECT_EQ(backtest.all.jobs, 1U);
  EXPECT_THAT(backtest.warnings, Contains(HasSubstr("1 running and 1 waiting")));

  scenario.workload = machine({{0, -1, 900}, {600, -1}}).workload;
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("the window starts without them")));
}

TEST_F(LoggedMachine, AJobThatRanAtTheWindowKeepsItsCoresWhateverItsPriority) {
  Scenario scenario = machine({{0, 0, 1000, 1}, {200, 800, 500}, {600, 900}});
  scenario.window = "10m..";
  scenario.slurm_set = "PriorityWeightJobSize=1000";
  EXPECT_EQ(starts_by_name(scenario), (StartTimes{{"1", 0}, {"2", 400}, {"3", 900}}));
}

// The 400 s that the narrow job has waited are worth 111 points, and the other's width 75.
TEST_F(LoggedMachine, AJobThatWaitedAtTheWindowKeepsItsAge) {
  Scenario scenario = machine({{0, 0, 1000}, {200, 800, 500, 1}, {600, 900}});
  scenario.window = "10m..";
  scenario.slurm_set = "PriorityWeightJobSize=100;PriorityWeightAge=1000;PriorityMaxAge=60";
  EXPECT_EQ(starts_by_name(scenario), (StartTimes{{"1", 0}, {"2", 400}, {"3", 900}}));
}

TEST_F(LoggedMachine, AWindowStartsWithTheUsageThatWasThere) {
  Scenario scenario =
      machine({{0, 0, 600}, {1200, 0, 100, 4, 3}, {1210, 190, 100, 4, 1}, {1220, 80, 100, 4, 2}});
  scenario.window = "15m..";
  scenario.slurm_set = "PriorityWeightFairshare=1000;PriorityDecayHalfLife=10";
  EXPECT_EQ(starts_by_name(scenario), (StartTimes{{"2", 0}, {"4", 100}, {"3", 200}}));

  // Four cores from two half-lives ago until one.
  scenario.platform =
      folder.write("slurm.conf", "NodeName=n[1-4] CPUs=1\nPartitionName=all Nodes=ALL\n");
  const Log log = log_of(scenario);
  const auto usage = [&] {
    SlurmSite site = SiteSetup(scenario, warnings).finish(&log, false);
    add_earlier_usage(log, site);
    return site.associations[site.enrolments.at({"1", "1"}).association].usage;
  };
  EXPECT_NEAR(usage(), 4 * (0.5 - 0.25) * 600 / std::numbers::ln2, 1e-9);
  // The last calculation that saw the job was 14 minutes ago.
  scenario.slurm_set += ";PriorityCalcPeriod=7";
  EXPECT_NEAR(usage(), 4 * (std::exp2(-1.4) - 0.25) * 600 / std::numbers::ln2, 1e-9);
}

/// For 24 days, two users submit a job each midnight. Its run time is its day, from 1.
std::vector<WaitedJob> daily_jobs() {
  std::vector<WaitedJob> jobs;
  for (int day = 0; day < 24; ++day) {
    for (const int user : {1, 2}) {
      jobs.push_back({day * 86'400, 5, day + 1, user, user});
    }
  }
  return jobs;
}

TEST_F(LoggedMachine, ResamplingKeepsEachUsersWeeks) {
  const Log log = log_of(machine(daily_jobs()));
  const Resampler resampler(log, Seconds(7000.0 * kDay), warnings);
  std::array<std::vector<int>, 2> drawn;
  const std::unique_ptr<RecordSource> records = resampler.open(1);
  while (const std::optional<LogRecord> record = records->next()) {
    ASSERT_EQ(record->request->owner.user, std::to_string(record->cores));
    ASSERT_LT(record->wait, 0);
    std::vector<int>& days = drawn.at(record->cores - 1);
    ASSERT_EQ(record->submit.value(), static_cast<double>(days.size()) * kDay);
    const int day = static_cast<int>(record->runtime.value()) - 1;
    ASSERT_EQ(day % 7, static_cast<int>(days.size() % 7));
    // Within a week one day follows another, except after the log's last.
    ASSERT_TRUE(day % 7 == 0 || days.back() == 23 || day == days.back() + 1);
    days.push_back(day);
  }
  ASSERT_EQ(drawn[0].size(), 7000U);
  EXPECT_NE(drawn[0], drawn[1]);
  // Of 1,000 weeks, each of four Mondays has a quarter, and each of three Sundays a third. The
  // standard deviations are 14 and 15.
  for (const int monday : {0, 7, 14, 21}) {
    EXPECT_NEAR(static_cast<double>(std::ranges::count(drawn[0], monday)), 250, 55);
  }
  for (const int sunday : {6, 13, 20}) {
    EXPECT_NEAR(static_cast<double>(std::ranges::count(drawn[0], sunday)), 333, 60);
  }
}

TEST_F(LoggedMachine, ResamplingIsAWorkload) {
  Scenario scenario = machine(daily_jobs());
  scenario.resample = "same";
  EXPECT_EQ(run(scenario).metrics.jobs.completed, 48U);
  EXPECT_EQ(story_of(scenario), story_of(scenario));
  Scenario other = scenario;
  other.seed = 2;
  EXPECT_NE(story_of(scenario), story_of(other));
  // Days 0 to 9, squeezed to half.
  scenario.resample = "10d";
  scenario.speedup = "2";
  EXPECT_EQ(starts_by_name(scenario).at("20"), 4.5 * kDay);
  scenario.warmup = "50%";
  EXPECT_EQ(run(scenario).metrics.jobs.measured, 10U);

  scenario.window = "..5d";
  EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr("more than 7 days of jobs, not 4"));
  scenario.resample = "4";
  EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr("such as 30d"));
}

TEST_F(LoggedMachine, AResampledLogEndsBeforeItsLength) {
  // Two users each submit a job at the start of every day.
  Scenario scenario = machine(daily_jobs());
  for (const auto& [length, jobs] : {std::pair("7d", 14U), {"604801s", 16U}, {"9d", 18U}}) {
    scenario.resample = length;
    EXPECT_EQ(run(scenario).metrics.jobs.completed, jobs) << length;
  }
}

TEST_F(LoggedMachine, FitSaysWhenItsModelIsFarOffInWaits) {
  // Two jobs of an hour come each midnight, so every second job waits an hour in any week.
  std::vector<WaitedJob> jobs;
  for (int day = 0; day < 28; ++day) {
    jobs.insert(jobs.end(), 2, {day * kDay, -1, 3600});
  }
  const Output output = shell(fmt::format("echelon fit {} --form pure -o {} --json",
                                          machine(jobs).workload, folder.path("model.json")));
  const auto replay = nlohmann::json::parse(output.out)["replay"];
  EXPECT_EQ(replay["cores"], 4);
  EXPECT_EQ(replay["log"]["mean_wait"], 1800);
  EXPECT_EQ(replay["resampled"]["mean_wait"], 1800);

  // These jobs never meet, and the published model's thousands a day swamp four cores.
  WorkloadModel slow = gene_sequencing_model();
  slow.classes = {slow.classes.front()};
  slow.classes.front().share = 1;
  jobs.clear();
  for (int job = 0; job < 500; ++job) {
    jobs.push_back({job * 1000, -1});
  }
  const Log many = log_of(machine(jobs));
  EXPECT_EQ(replay_model(many, slow, {}, 1, warnings)->log, Seconds());
  EXPECT_THAT(warnings.messages(), Contains(HasSubstr("the model is far off in waits")));
}

TEST_F(LoggedMachine, AWarningOfTheModelsWaitsAgreesWithTheVerdict) {
  const Output output =
      shell(fmt::format("echelon fit examples/logs/sample.swf -o {}", folder.path("model.json")));
  ASSERT_THAT(output.out, HasSubstr("chance can explain")) << output.err;
  EXPECT_THAT(output.err, testing::Not(HasSubstr("the model is far off")));
}

TEST_F(LoggedMachine, TheCommandTellsALogFromARecordedRun) {
  const std::string log = with_a_stall().workload;
  const std::string flags = " --platform clusters:count=1,hosts=4 --workload " + log;
  EXPECT_THAT(shell("echelon backtest" + flags).out, HasSubstr("The replay is far from the log"));
  const std::string file = folder.write(
      "site.json", R"({"platform": "clusters:count=1,hosts=4", "workload": "log.swf"})");
  EXPECT_THAT(shell("echelon backtest --outages log " + file).out, HasSubstr("is close to"));
  for (const auto& [words, message] : std::map<std::string, std::string>{
           {"", "give --platform and a log"},
           {"examples/runs/align-24.json --window 1d..", "--window is for a log"},
           {flags + " --cores 4", "--cores is for recorded runs"}}) {
    const Output output = shell("echelon backtest " + words);
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.err, HasSubstr(message));
  }
}

TEST(KthLog, ResampledWaitsAreLikeThoseOfItsReplay) {
  Scenario scenario;
  scenario.workload = "../shared/corpus/logs/KTH-SP2-1996-2.1-cln.swf";
  if (!std::filesystem::exists(scenario.workload)) {
    GTEST_SKIP() << "the corpus is absent";
  }
  scenario.platform = "clusters:count=1,hosts=100";
  const double replayed = run(scenario).metrics.jobs.mean_wait;
  scenario.resample = "same";
  scenario.modes = {"flat"};
  scenario.replications = 20;
  std::vector<double> waits;
  const Comparison comparison = compare(scenario);
  for (const Metrics& each : comparison.modes.front().runs) {
    waits.push_back(each.jobs.mean_wait);
  }
  EXPECT_NEAR(mean(waits), replayed, std::max(0.25 * replayed, half_width_95(waits).value()));
}

}  // namespace
}  // namespace echelon::test
