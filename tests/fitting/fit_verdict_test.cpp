#include "fitting/fit_verdict.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::HasSubstr;

/// At the 5% level, chance explains a distance of up to 1.36 ÷ √size.
FitQuality quality_of(double size, double of_sizes, double of_runtimes, double of_gaps) {
  return {0, size, {of_sizes, 0}, {of_runtimes, 0}, {of_gaps, 0}, {}, {}};
}

FitVerdict verdict_on(std::optional<FitQuality> held_back, const FitEffects& effects = {}) {
  return judge_fit({{}, quality_of(10'000, 0.01, 0.02, 0.03), held_back}, effects);
}

TEST(VerdictOnAFit, FollowsTheWorstPartAndNamesEachThatIsOff) {
  EXPECT_EQ(verdict_on(quality_of(10'000, 0.01, 0.05, 0.01)).grade, FitGrade::kClose);
  EXPECT_EQ(verdict_on(quality_of(10'000, 0.01, 0.01, 0.06)).summary,
            "The model is only a rough match for the log: for jobs that it has not seen, gaps are "
            "off by 6.0 percentage points.");
  EXPECT_EQ(verdict_on(quality_of(10'000, 0.11, 0.01, 0.06)).summary,
            "The model is far from the log: for jobs that it has not seen, sizes and gaps are off "
            "by 11 and 6.0 percentage points.");
  const FitQuality close = quality_of(10'000, 0, 0, 0);
  EXPECT_EQ(judge_fit({{}, quality_of(10'000, 0, 0.2, 0), close}, {}).summary,
            "The model is far from the log: its run times are off by 20 percentage points.");
}

TEST(VerdictOnAFit, IsUnsureOfWhatChanceExplainsOrNothingTests) {
  EXPECT_EQ(verdict_on(quality_of(100, 0.13, 0, 0)).grade, FitGrade::kUnsure);
  EXPECT_EQ(verdict_on(quality_of(100, 0.14, 0, 0)).grade, FitGrade::kFar);
  EXPECT_EQ(verdict_on(std::nullopt).summary,
            "The log is too short to judge the model: no jobs can be held back to test it.");
}

TEST(VerdictOnAFit, TellsOfASmallDifferenceThatIsReal) {
  FitQuality unseen = quality_of(10'000, 0.03, 0, 0);
  unseen.size_p_value = 1e-7;
  EXPECT_EQ(verdict_on(unseen).grade, FitGrade::kClose);
  EXPECT_THAT(verdict_on(unseen).advice, HasSubstr("sizes is small, but more than chance"));
}

TEST(VerdictOnAFit, IsFarIfLoadOrWaitsAreThoughDistributionsMatch) {
  const FitQuality close = quality_of(10'000, 0, 0, 0);
  EXPECT_EQ(verdict_on(close, {1.2, FitGrade::kClose, true}).grade, FitGrade::kClose);
  EXPECT_EQ(
      verdict_on(close, {0.5, FitGrade::kFar, false}).summary,
      "The model is far from the log: it keeps 50% fewer cores busy; the model's waits are shorter "
      "than the log's.");
  EXPECT_THAT(verdict_on(close, {1, FitGrade::kUnsure, true}).summary,
              HasSubstr("the model's waits are longer than the log's, which chance can explain"));
}

// No job of the last quarter is as short as any before it, so the distance is 1.
TEST(VerdictOnAFit, OfALogThatDriftsIsPrinted) {
  const Folder folder;
  std::string log;
  for (int job = 0; job < 400; ++job) {
    log += fmt::format("1 {} 0 {} 1\n", job * 600, job < 300 ? 10 : 500);
  }
  const std::string command =
      fmt::format("echelon fit {} -o {}", folder.write("log.swf", log), folder.path("model.json"));
  nlohmann::json result = nlohmann::json::parse(shell(command + " --json").out);
  EXPECT_EQ(result["verdict"], "far");
  EXPECT_EQ(result["grades"]["in_sample"]["runtime"], "close");
  EXPECT_EQ(result["grades"]["held_back"]["runtime"], "far");
  EXPECT_EQ(result["grades"]["held_back"]["size"], "close");
  EXPECT_THAT(shell(command).out,
              testing::ContainsRegex("far from the log: .*run times[a-z ]* off by 100.*\n"
                                     "The log's jobs change over time"));
}

}  // namespace
}  // namespace echelon::test
