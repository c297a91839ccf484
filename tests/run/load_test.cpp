// Growth, and samples on top of a log.
#include <set>

#include "stats/random.hpp"
#include "support/centre.hpp"
#include "support/csv.hpp"

namespace echelon::test {
namespace {

class AddedLoad : public Centre {
 protected:
  /// For four weeks, user 1 has a job at 0:00 each day, and user 2 at 6:00 on the first Monday.
  void write_month() const {
    std::vector<Logged> jobs{{6 * kAnHour, 600, 2, 2}};
    for (int day = 0; day <= 28; ++day) {
      jobs.push_back({day * kADay, kAnHour});
    }
    write_log(jobs);
  }

  std::map<std::string, int> jobs_by(const std::string& key, const std::string& words) const {
    std::map<std::string, int> jobs;
    const nlohmann::json result = json_of(kRun + words);
    for (const auto& group : result.at(key)) {
      jobs[group["name"]] = group["measured"];
    }
    return jobs;
  }

  static constexpr const char* kRun =
      "run --platform clusters:hosts=64 --workload log.swf --validate ";
  using Counts = std::map<std::string, int>;
};

TEST_F(AddedLoad, GrowsOneClassOrAll) {
  write_month();
  EXPECT_EQ(jobs_by("by_user", "--grow user=1:2"), (Counts{{"1", 58}, {"2", 1}}));
  EXPECT_EQ(jobs_by("by_user", "--grow 3"), (Counts{{"1", 87}, {"2", 3}}));
  EXPECT_EQ(jobs_by("by_user", "--grow all:2 --grow user=2:2"), (Counts{{"1", 58}, {"2", 4}}));
  EXPECT_EQ(jobs_by("by_user", "--grow user=1:1.25"), (Counts{{"1", 36}, {"2", 1}}));
  EXPECT_EQ(jobs_by("by_user", "--grow user=1:0.25"), (Counts{{"1", 7}, {"2", 1}}));
  EXPECT_EQ(jobs_by("by_user", "--grow user=2:0"), (Counts{{"1", 29}}));
  EXPECT_EQ(json_of(kRun + std::string("--grow 2 --warmup 50%"))["jobs"]["measured"], 30);
}

TEST_F(AddedLoad, CopiesComeInOtherWeeksAtTheSameHour) {
  write_month();
  ASSERT_EQ(echelon(kRun + std::string("--grow user=2:4 --jobs-csv jobs.csv")).status, 0);
  std::multiset<double> days;
  for (const std::string& arrival :
       csv_column(read_csv(folder.path("jobs.csv")), "submission_time")) {
    if (std::stoi(arrival) % kADay != 0) {
      days.insert(std::stod(arrival) / kADay);
    }
  }
  EXPECT_THAT(days, testing::ElementsAre(0.25, 7.25, 14.25, 21.25));
}

// Each power of two in size is off by half a job at most, which sums to less than twice the
// largest.
TEST_F(AddedLoad, BothWorkAndCountFollowTheFactor) {
  RandomStream random(1, "sizes");
  std::vector<Logged> jobs;
  double work = 0;
  for (int job = 0; job < 2000; ++job) {
    jobs.push_back({job * 1000, static_cast<int>(std::exp(random.uniform(1, 10)))});
    work += jobs.back().runtime;
  }
  write_log(jobs);
  const auto grown = json_of(kRun + std::string("--grow 1.3"));
  EXPECT_NEAR(grown["utilization"].get<double>() * grown["makespan"].get<double>() * 64, 1.3 * work,
              2 * std::exp(10));
  EXPECT_NEAR(grown["jobs"]["completed"], 2600, 26);
}

TEST_F(AddedLoad, GrowthSaysWhatIsWrong) {
  write_month();
  for (const auto& [growth, cause] :
       std::map<std::string, std::string>{{"user=3:2", "--grow: no job has user=3"},
                                          {"user=1", "a factor from 0 to 100"},
                                          {"50%", "1.5"},
                                          {"genomics:2", "a class is KEY=NAME"},
                                          {"0", "leaves no job"},
                                          {"2 --grow 3", "all jobs is given twice"}}) {
    expect_refusal(fmt::format("{} --grow {}", kRun, growth), cause);
  }
  expect_refusal("run --platform clusters: --workflow montage: --grow 2",
                 "needs --workload or --arrivals");
  // 29 hours and 20 minutes in 28 days, a hundredfold.
  EXPECT_THAT(echelon("run --platform clusters:hosts=2 --workload log.swf --grow 100").err,
              testing::HasSubstr("offer 2.18 times"));
}

TEST_F(AddedLoad, SamplesComeForAsLongAsTheLogLasts) {
  write_month();
  const std::string samples = "--workflow random:tasks=1 --arrivals ";
  const auto count = [&](const std::string& words) {
    return jobs_by("by_kind", samples + words).at("workflow");
  };
  EXPECT_EQ(count("every:rate=10/d"), 280);
  EXPECT_EQ(count("every:rate=10/d --resample 14d"), 140);
  EXPECT_EQ(count("every:gap=7d,batch=96"), 4 * 96);
  EXPECT_EQ(count("every:rate=10/d,for=3d"), 30);
  EXPECT_EQ(count("every:rate=10/d --submit-as account=lab --grow account=lab:1.5"), 420);
  // A Poisson count of mean 2,800 has a standard deviation of 53.
  EXPECT_NEAR(count("poisson:rate=100/d"), 2800, 4 * 53);
  EXPECT_THAT(echelon(kRun + samples + "every:rate=10/d,jobs=20").err,
              testing::HasSubstr("the workflows arrive for 48 h and the log's jobs for 28 days"));
  expect_refusal(kRun + samples + "every:rate=10/d,jobs=20,for=1d", "either jobs or for");
  expect_refusal(kRun + samples + "every:gap=0,for=1d", "more than the limit");
}

TEST_F(AddedLoad, GrowthGivesASequencerMoreRunsAndNotLargerOnes) {
  const auto runs = [&](const std::string& words) {
    EXPECT_EQ(echelon("run --platform clusters:hosts=64 --jobs-csv jobs.csv --workflow "
                      "random:tasks=1,name=a " +
                      words)
                  .status,
              0);
    std::map<std::string, int> by_time;
    for (const std::string& time :
         csv_column(read_csv(folder.path("jobs.csv")), "submission_time")) {
      ++by_time[time];
    }
    EXPECT_THAT(by_time, testing::Each(testing::Pair(testing::_, 96))) << words;
    return by_time.size();
  };
  const std::string weekly = "--arrivals every:gap=7d,batch=96,for=28d ";
  EXPECT_EQ(runs(weekly + "--grow 1.5"), 6U);
  EXPECT_EQ(runs(weekly + "--grow 0.5"), 2U);
  EXPECT_EQ(runs("--arrivals poisson:gap=7d,batch=96,jobs=384 --grow 1.5"), 6U);
  // Of 384 samples, each pipeline has 192 on average. The one that is threefold gets 576 of 768,
  // with a standard deviation of 12.
  const std::string mixed = weekly + "--workflow random:tasks=1,name=b --grow workflow=b:3";
  EXPECT_EQ(runs(mixed), 8U);
  EXPECT_NEAR(json_of("run --platform clusters:hosts=64 --workflow random:tasks=1,name=a " +
                      mixed)["by_workflow"][1]["measured"],
              576, 4 * 12);
}

TEST_F(AddedLoad, AComparisonShowsALoneWorkflowApartFromTheLog) {
  write_month();
  EXPECT_THAT(
      echelon("compare --platform clusters:hosts=4 --workload log.swf --modes flat --workflow "
              "random:tasks=1,name=exome --arrivals every:rate=1/d")
          .out,
      testing::ContainsRegex("\nexome +28 "));
}

TEST_F(AddedLoad, ARunOfASequencerMayHaveOnePipeline) {
  write_month();
  const Counts jobs = jobs_by("by_workflow",
                              "--workflow random:tasks=1,name=a --workflow random:tasks=1,name=b "
                              "--arrivals every:gap=1d,batch=7,draw=batch");
  EXPECT_EQ(jobs.at("a") + jobs.at("b"), 28 * 7);
  EXPECT_EQ(jobs.at("a") % 7, 0);
  EXPECT_GT(jobs.at("a") * jobs.at("b"), 0);
}

}  // namespace
}  // namespace echelon::test
