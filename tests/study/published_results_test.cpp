// Our figures against those of the four papers. One rule judges all figures of a study. A test in
// PublishedMisses states a figure that fails its rule, as docs/studies.md does; when such a test
// fails, the miss may be gone, and both must change.

#include <array>
#include <cmath>
#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/text.hpp"
#include "stats/descriptive.hpp"
#include "study/inspect/log_tools.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;

// Tanaka (2014): percent over flat.
constexpr std::array kThesisTasks{1000, 5000, 10'000};
constexpr std::array kWithSumAndCount{53.0, 11.0, 3.0};
constexpr std::array kWithoutSlaveInformation{177.0, 235.0, 246.0};
constexpr std::size_t kThesisRuns = 10;

/// The thesis gives single runs. One is met if it lies in the 95% prediction interval of our runs.
std::string verdict_on(const Estimate& ours, double published) {
  if (std::abs(ours.mean - published) <= ours.ci95.value() * std::sqrt(kThesisRuns + 1)) {
    return "met";
  }
  return ours.mean < published ? "too low" : "too high";
}

std::vector<Estimate> thesis_overheads(const std::string& mode) {
  Scenario scenario = load_scenario("examples/thesis.json");
  EXPECT_EQ(scenario.replications, kThesisRuns);
  scenario.modes = {"flat", mode};
  std::vector<Estimate> overheads;
  for (const int tasks : kThesisTasks) {
    scenario.workflow = fmt::format("epigenomics:tasks={}", tasks);
    overheads.push_back(compare(scenario).modes.back().overhead_percent.value());
  }
  return overheads;
}

TEST(PublishedHierarchy, WithoutSlaveInformationTheOverheadsAreMetAndRise) {
  const std::vector<Estimate> ours = thesis_overheads("no-slave-info");
  for (std::size_t size = 0; size < ours.size(); ++size) {
    EXPECT_EQ(verdict_on(ours[size], kWithoutSlaveInformation.at(size)), "met") << ours[size].mean;
  }
  EXPECT_TRUE(std::ranges::is_sorted(ours, {}, &Estimate::mean));
}

TEST(PublishedHierarchy, WithSumAndCountThereIsAnOverheadThatFalls) {
  const std::vector<Estimate> ours = thesis_overheads("hierarchical");
  EXPECT_TRUE(std::ranges::is_sorted(ours, std::greater(), &Estimate::mean));
  EXPECT_GT(ours.back().mean, ours.back().ci95.value());
}

TEST(PublishedMisses, WithSumAndCountAllThreeOverheadsAreTooLow) {
  const std::vector<Estimate> ours = thesis_overheads("hierarchical");
  const std::vector<Estimate> without_count = thesis_overheads("sum-only");
  for (std::size_t size = 0; size < ours.size(); ++size) {
    EXPECT_EQ(verdict_on(ours[size], kWithSumAndCount.at(size)), "too low") << ours[size].mean;
    EXPECT_GT(without_count[size].mean, kWithSumAndCount.at(size));
  }
}

TEST(Examples, TheThesisProgramJudgesWhatItComputes) {
  const Output output = shell("'" ECHELON_THESIS_PROGRAM "'");
  ASSERT_EQ(output.status, 0) << output.err;
  std::vector<std::string> judged;
  for (const std::string_view line : split(output.out, '\n')) {
    std::istringstream words{std::string(line)};
    int tasks = 0;
    double mean = 0;
    double ci95 = 0;
    double published = 0;
    std::string mode;
    std::string sign;
    std::string said;
    if (words >> tasks >> mode >> mean >> sign >> sign >> ci95 >> published >> sign >> said) {
      const std::string verdict = verdict_on({mean, ci95}, published);
      EXPECT_EQ(said, verdict == "met" ? "met" : "missed") << line;
      judged.push_back(fmt::format("{} {} {} {}", tasks, mode, published, verdict));
    }
  }
  EXPECT_THAT(judged, ElementsAre("1000 hierarchical 53 too low", "1000 no-slave-info 177 met",
                                  "5000 hierarchical 11 too low", "5000 no-slave-info 235 met",
                                  "10000 hierarchical 3 too low", "10000 no-slave-info 246 met"));
}

// Zeng (2008): elapsed seconds. The default costs are calibrated on groups 1, 3 and 5.
struct ZengGroup {
  int number;
  const char* counts;
  double polling;
  double directory;
};

constexpr auto kZengGroups = std::to_array<ZengGroup>({{1, "20/10", 1789, 1818},
                                                       {2, "60/20", 2241, 2263},
                                                       {3, "140/40", 3230, 3277},
                                                       {4, "400/80", 6751, 6742},
                                                       {5, "680/100", 9017, 8975},
                                                       {6, "830/150", 11668, 11534}});

/// A time is met within 8%, and the quicker service must be the paper's.
std::vector<std::string> misses_of(const ZengGroup& group) {
  Scenario scenario = make_scenario("clusters:hosts=4,cores=2", "", "routes");
  scenario.mode = "flat";
  scenario.scheduler = "fcfs";
  scenario.workload = fmt::format("mix:counts={}/10/10,runtimes=52/104/263/528", group.counts);
  std::vector<std::string> misses;
  const auto elapsed = [&](const std::string& service, double published) {
    scenario.information = service;
    const double ours = run(scenario).metrics.makespan;
    if (std::abs((ours / published) - 1) > 0.08) {
      misses.push_back(service + (ours < published ? " is too quick" : " is too slow"));
    }
    return ours;
  };
  const double polling = elapsed("polling", group.polling);
  if ((elapsed("directory", group.directory) < polling) != (group.directory < group.polling)) {
    misses.emplace_back("the wrong service wins");
  }
  return misses;
}

TEST(PublishedDirectory, FiveOfSixGroupsAreMet) {
  for (const ZengGroup& group : kZengGroups) {
    if (group.number != 4) {
      EXPECT_THAT(misses_of(group), testing::IsEmpty()) << "group " << group.number;
    }
  }
}

TEST(PublishedMisses, InTheDirectorysGroup4PollingIsTooQuickAndWins) {
  EXPECT_THAT(misses_of(kZengGroups[3]),
              ElementsAre("polling is too quick", "the wrong service wins"));
}

/// Li (2012) finds learned LATE quicker than LATE, and that quicker than Hadoop; the figures are
/// lost. A step of this order is met if the 95% interval of the paired differences shows it.
std::vector<std::string> steps_of_lis_order(const std::string& share_of_slow_nodes) {
  // As in examples/studies/speculation.json.
  Scenario scenario = make_scenario("clusters:hosts=16,cores=4,speed=1.2Gf+1Gf+1Gf+0.8Gf",
                                    "mapreduce:maps=160,reduces=24", "routes");
  scenario.scheduler = "pull:map_slots=2,reduce_slots=2";
  scenario.dynamics = "slow:speed=0.25,share=" + share_of_slow_nodes;
  scenario.modes = {scenario.mode};
  scenario.replications = 30;
  std::vector<std::vector<Metrics>> runs;
  for (const char* policy : {"late-learned", "late", "hadoop"}) {
    scenario.speculation = policy;
    runs.push_back(compare(scenario).modes.front().runs);
  }
  std::vector<std::string> steps;
  for (std::size_t better = 0; better + 1 < runs.size(); ++better) {
    std::vector<double> gains(scenario.replications);
    for (std::size_t seed = 0; seed < gains.size(); ++seed) {
      gains[seed] = runs[better + 1][seed].makespan - runs[better][seed].makespan;
    }
    if (std::abs(mean(gains)) <= half_width_95(gains).value()) {
      steps.emplace_back("tie");
    } else {
      steps.emplace_back(mean(gains) > 0 ? "met" : "reversed");
    }
  }
  return steps;
}

TEST(PublishedSpeculation, WithASlowNodeTheOrderIsMet) {
  EXPECT_THAT(steps_of_lis_order("0.0625"), ElementsAre("met", "met"));
}

TEST(PublishedMisses, WithoutASlowNodeTheSpeculatorsTie) {
  EXPECT_THAT(steps_of_lis_order("0"), ElementsAre("tie", "tie"));
}

/// Cao and others (2014) give Kolmogorov–Smirnov distances to their own log, which is not public.
/// One is met if ours to a public log is no larger, at the paper's three decimals.
std::vector<std::string> distances_missed(const std::string& form) {
  const Folder folder;
  std::vector<std::string> misses;
  for (const std::string log : {"KTH-SP2-1996-2.1", "LLNL-Atlas-2006-2.1", "NASA-iPSC-1993-3.1"}) {
    const std::string path = fmt::format("../shared/corpus/logs/{}-cln.swf", log);
    const FitQuality ours = fit_log({path, folder.path("m.json"), {}, form, "", 1}).fit.in_sample;
    for (const auto& [part, distances, thousandths] :
         {std::tuple("size", ours.size, 47), std::tuple("run time", ours.runtime, 70),
          std::tuple("gap", ours.gap, 60)}) {
      if (std::lround(1000 * distances.kolmogorov_smirnov) > thousandths) {
        misses.push_back(fmt::format("{} {}", split(log, '-').front(), part));
      }
    }
  }
  return misses;
}

TEST(PublishedWorkload, WithTablesAndBurstsAllDistancesAreMet) {
  if (files_in("../shared/corpus/logs", {".swf"}).empty()) {
    GTEST_SKIP() << "the real logs are absent";
  }
  EXPECT_THAT(distances_missed("auto"), testing::IsEmpty());
}

TEST(PublishedMisses, ThePapersOwnFormFitsGapsAndSizesOfPublicLogsWorse) {
  if (files_in("../shared/corpus/logs", {".swf"}).empty()) {
    GTEST_SKIP() << "the real logs are absent";
  }
  EXPECT_THAT(distances_missed("pure"),
              ElementsAre("KTH gap", "LLNL size", "LLNL gap", "NASA size", "NASA gap"));
}

}  // namespace
}  // namespace echelon::test
