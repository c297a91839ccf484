// An operator's questions, and how sure the answers are.
#include "study/capacity/search.hpp"
#include "support/centre.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Advice : public Centre {
 protected:
  /// In week 0 to 3, that user of four has a job of an hour on the first day. As logged, no two
  /// meet. User 5 marks the log's ends.
  void write_users_who_take_turns() const {
    std::vector<Logged> jobs{{0, 1, 1, 5}, {(28 * kADay) - 1, 1, 1, 5}};
    for (int week = 0; week < 4; ++week) {
      jobs.push_back({(week * 7 * kADay) + kAnHour, kAnHour, 1, week + 1});
    }
    write_log(jobs);
  }

  std::string answer_to(const std::string& words) const {
    return json_of("capacity " + words)["summary"];
  }

  static constexpr const char* kHostsForLog =
      "capacity --platform 'clusters:hosts={n}' --workload log.swf ";
  static constexpr const char* kBag =
      "--workflow random:tasks=100,width=100,min_cost=60,max_cost=60 ";
};

// A sample takes 30 hours at best, among 50 jobs a day of a minute each.
TEST_F(Advice, ShortJobsDoNotHideLateSamples) {
  std::vector<Logged> jobs;
  for (int job = 0; job <= 100; ++job) {
    jobs.push_back({job * kADay / 50, 60});
  }
  write_log(jobs);
  const std::string study =
      "--platform clusters:hosts=64 --workload log.swf --workflow "
      "random:tasks=1,min_cost=108000,max_cost=108000 "
      "--arrivals 'every:rate={n}/d' --vary n=9,10 ";
  const auto blended = json_of("capacity " + study + "--goal 'mean_turnaround<=24h'");
  EXPECT_THAT(
      blended["summary"].get<std::string>(),
      HasSubstr("but the workflows alone miss that: the mean turnaround of workflows is 30 h"));
  EXPECT_THAT(blended["warnings"].dump(), HasSubstr("write 'mean_turnaround[kind=workflow]<=24h'"));
  EXPECT_EQ(blended["curve"][0]["figures"]["mean_turnaround[kind=rigid]"]["mean"], 60);

  const auto own = json_of("capacity " + study + "--goal 'done_within_24h[kind=workflow]>=95%'");
  EXPECT_EQ(own["answer"], nullptr);
  EXPECT_EQ(own["best"]["bounds"][0], 0);
  EXPECT_THAT(own["warnings"].dump(), Not(HasSubstr("names no class")));
}

// The log keeps one of four cores busy. The other three do 72 samples of an hour a day, and at 80
// a day the last sample of a week is still done within a day.
TEST_F(Advice, SamplesADayStopWhereTheBacklogGrows) {
  std::vector<Logged> jobs;
  for (int hour = 0; hour <= 6 * 24; ++hour) {
    jobs.push_back({hour * kAnHour, kAnHour});
  }
  write_log(jobs);
  const auto result = json_of(
      "capacity --platform clusters:hosts=4 --workload log.swf --workflow "
      "random:tasks=1,min_cost=3600,max_cost=3600 "
      "--arrivals 'every:rate={n}/d' --vary n=60..80:10 --goal "
      "'p95_turnaround[kind=workflow]<=24h'");
  EXPECT_EQ(result["summary"],
            "Answer: 70 workflows a day (n=70), the most with which 95% of workflows finish within "
            "24 hours.");
  EXPECT_EQ(result["curve"].back()["flaw"], "backlog grows");
  EXPECT_GT(result["curve"].back()["margin"], 0);
  EXPECT_THAT(result["remarks"].dump(),
              AllOf(HasSubstr("n jumps from 70 to 80 (--vary n=70..80:1 tries the values between)"),
                    HasSubstr("the log spans 6 days"), HasSubstr("The log gives no waits")));
}

// Something that the log does not show held each job for 22 hours, on a machine that was idle.
TEST_F(Advice, AClusterWhoseUsersWaitedIsNotToShrink) {
  std::vector<Logged> jobs;
  jobs.reserve(10);
  for (int job = 0; job < 10; ++job) {
    jobs.push_back({job * kAnHour, 60, 1, 1, 22 * kAnHour});
  }
  write_log(jobs, 16);
  const auto result = json_of(fmt::format("{} --vary n=1..16 --goal 'p95_wait<=1h'", kHostsForLog));
  EXPECT_EQ(result["recommended"], nullptr);
  EXPECT_THAT(result["summary"].get<std::string>(),
              testing::StartsWith(
                  "No reliable answer: on the real machine the 95th-percentile wait was 22 h, "
                  "and its replay has 0 h"));
  EXPECT_EQ(result["backtest"]["logged"]["p95_wait"], 22 * kAnHour);
  EXPECT_EQ(result["backtest"]["error"], -1);

  // The real machine met this goal, so the gap is a doubt and no contradiction.
  const auto lax =
      json_of(fmt::format("{} --vary n=1..16 --goal 'done_within_24h>=95%'", kHostsForLog));
  EXPECT_EQ(lax["recommended"]["n"], 1);
  EXPECT_THAT(lax["remarks"].dump(),
              HasSubstr("a mean wait of 0 h where the log has 22 h (-100%)"));
}

// The log's jobs run for an hour, all four at once after 22 hours. One host starts the last after 3
// hours and two hosts after 1, so only the second leaves room for the 22.
TEST_F(Advice, UnexplainedWaitsMustFitIntoTheSpareTime) {
  write_log(std::vector<Logged>(4, {0, kAnHour, 1, 1, 22 * kAnHour}), 16);
  const auto advice = [&](const std::string& words) { return json_of(kHostsForLog + words); };
  const auto tight = advice("--vary n=1..4 --goal 'p95_wait<=24h'");
  EXPECT_EQ(tight["summary"],
            "No reliable answer: the replay of the log leaves 22 h of the real 95th-percentile "
            "wait unexplained, and the answer has only 21 h to spare.");
  EXPECT_EQ(tight["backtest"]["belies_answer"], true);
  EXPECT_EQ(advice("--vary n=2..4 --goal 'p95_wait<=24h'")["recommended"]["n"], 2);
  const std::string samples =
      " --workflow random:tasks=1,min_cost=36000,max_cost=36000 --arrivals every:jobs=1,gap=1d";
  for (const std::string& goal : std::vector<std::string>{
           "'started_within_24h>=95%'", "'mean_bounded_slowdown<=2'", "'mean_bounded_slowdown<=24'",
           "'mean_queue_length<=2'", "'makespan<=24h'",
           "'done_within_24h[kind=workflow]>=95%'" + samples}) {
    const auto result = advice("--vary n=1..4 --goal " + goal);
    EXPECT_NE(result["answer"], nullptr) << goal;
    EXPECT_EQ(result["recommended"], nullptr) << goal;
  }
}

// The replay's waits are 0 and 60 minutes, and the log's 0 and 66.
TEST_F(Advice, ASmallErrorBeyondTheSpareTimeIsToldOf) {
  write_log({{0, kAnHour, 1, 1, 0}, {0, kAnHour, 1, 1, 66 * 60}}, 1);
  const auto result = json_of(fmt::format("{} --vary n=1..2 --goal 'max_wait<=62m'", kHostsForLog));
  EXPECT_EQ(result["recommended"]["n"], 1);
  EXPECT_THAT(result["remarks"].dump(),
              HasSubstr("may still be missed: the replay of the log leaves 6 min of the real "
                        "longest wait unexplained, and the answer has only 2 min to spare"));
}

// One core of the quota does 24 samples of an hour a day, and three runs come while the log lasts.
TEST_F(Advice, SamplesADayStopAtAQuota) {
  folder.write("slurm.conf",
               "ClusterName=c\nSelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n"
               "AccountingStorageEnforce=limits\nNodeName=n[1-2] CPUs=16\n"
               "PartitionName=all Nodes=n[1-2] Default=YES\n");
  folder.write("assoc.txt",
               "Cluster|Account|User|Share|GrpTRES\nc|root||1|\nc| lab||1|cpu=1\nc|  lab|seq|1|\n"
               "c| rest||1|\nc|  rest|1|1|\n");
  std::vector<Logged> jobs;
  for (int hour = 0; hour <= 5 * 24; hour += 4) {
    jobs.push_back({hour * kAnHour, kAnHour, hour < 24 ? 16 : 1});
  }
  write_log(jobs);
  for (const char* goal : {"done_within_7d[kind=workflow]>=95%", "done_within_7d>=95%"}) {
    const auto result = json_of(fmt::format(
        "capacity --platform slurm.conf --associations assoc.txt --workload log.swf --submit-as "
        "user=seq,account=lab --workflow random:tasks=1,min_cost=3600,max_cost=3600 --arrivals "
        "'every:rate={{n}}/d,batch=48' --vary n=21..29:2 --goal '{}'",
        goal));
    EXPECT_EQ(result["answer"]["n"], 23) << goal;
  }
}

TEST_F(Advice, OnePipelineDoesNotHideAnother) {
  const std::string study =
      "--platform 'clusters:hosts={n}' --vary n=16 --workflow "
      "random:tasks=1,min_cost=14400,max_cost=14400,name=wgs --workflow "
      "random:tasks=1,min_cost=3600,max_cost=3600,name=exome,weight=40 --arrivals "
      "every:rate=48/d,jobs=800 --goal 'done_within_3h[kind=workflow]>=95%'";
  const auto names_it = HasSubstr(
      "but the wgs workflows alone miss that: the share of wgs workflows that finish within 3 "
      "hours is 0%");
  EXPECT_THAT(answer_to(study), AllOf(names_it, Not(HasSubstr("exome"))));
  EXPECT_THAT(echelon("sweep --out out " + study).err, names_it);
}

// On the one host, each of the log's jobs comes an hour into a sample of three hours.
TEST_F(Advice, SamplesADayTellWhatTheLoggedUsersPay) {
  write_log({{0, 1, 1, 2}, {25 * kAnHour, 60}, {49 * kAnHour, 60}, {73 * kAnHour, 60}});
  const auto result = json_of(
      "capacity --platform clusters:hosts=1 --workload log.swf --warmup 1h --workflow "
      "random:tasks=1,min_cost=10800,max_cost=10800 --arrivals 'every:rate={n}/d' --vary n=1 "
      "--goal 'done_within_12h[kind=workflow]>=95%'");
  EXPECT_THAT(result["remarks"].dump(),
              HasSubstr("the rigid jobs wait 2 h on average, and 0 h without the workflows. No "
                        "goal covers them"));
  // Three hours of twelve.
  EXPECT_THAT(result["remarks"].dump(),
              HasSubstr("the 95th-percentile turnaround of workflows is 3 h, a margin of 75%"));
}

TEST_F(Advice, FewLikeMonthsAreNotNineOfTen) {
  write_users_who_take_turns();
  for (const auto& [flag, words] : {std::pair("--months 0", "in a single draw of the like months"),
                                    std::pair("--replications 2", "in all 2 like months drawn")}) {
    const Output output = echelon(
        fmt::format("{} --vary n=5 --goal 'max_wait<=1m' --resample 30d {}", kHostsForLog, flag));
    EXPECT_THAT(output.out,
                AllOf(HasSubstr(words), Not(HasSubstr("9 of 10")), Not(HasSubstr("tenth"))));
    EXPECT_THAT(output.err, HasSubstr("cannot show what holds in 9 of 10"));
  }
}

// Three jobs at once need three of the eight nodes.
TEST_F(Advice, NodesToRemoveAreAsManyAsCanGo) {
  folder.write("slurm.conf",
               "NodeName=n[1-8] CPUs=1\nPartitionName=all Nodes=n[1-8] Default=YES\n");
  write_log(std::vector<Logged>(3, {0, kAnHour}));
  const auto result = json_of(
      "capacity --platform slurm.conf --workload log.swf --remove-nodes 'n1:{n}' --vary n=1..7 "
      "--goal 'max_wait<=10m'");
  EXPECT_EQ(result["find"], "largest");
  EXPECT_EQ(result["answer"]["n"], 5);
}

// A drawn week has each of the four jobs with a chance of 1/4. It has at most one of them with a
// chance of 189/256, at most two with 243/256, and at most three with 255/256. So one host serves
// 30% of the months, two 81% and three 98%. Over 200 months, three standard deviations are 10%.
TEST_F(Advice, OneReplayIsHeldAgainstLikeMonths) {
  write_users_who_take_turns();
  const auto result =
      json_of(fmt::format("{} --vary n=1..3 --goal 'max_wait<=1m' --months 200", kHostsForLog));
  EXPECT_EQ(result["answer"]["n"], 1);
  EXPECT_EQ(result["recommended"]["n"], 3);
  EXPECT_EQ(result["summary"],
            "Answer: 3 hosts (n=3), so that all jobs start within a minute in 9 of 10 like months; "
            "the log "
            "as it was needs only 1 host (n=1).");
  const auto& curve = result["like_months"]["curve"];
  EXPECT_NEAR(curve[0]["like_months"]["share"], std::pow(189.0 / 256, 4), 0.1);
  EXPECT_NEAR(curve[1]["like_months"]["share"], std::pow(243.0 / 256, 4), 0.1);
  EXPECT_EQ(curve[2]["margin"], 1);
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("9 of 10 need n=3"));
}

TEST_F(Advice, LikeMonthsCanBeLeftOutOrBeTheWholeSearch) {
  write_users_who_take_turns();
  const std::string study = fmt::format("{} --goal 'max_wait<=1m' ", kHostsForLog);
  const auto replay = json_of(study + "--vary n=1 --months 0");
  EXPECT_EQ(replay["like_months"], nullptr);
  EXPECT_EQ(replay["recommended"]["n"], 1);
  EXPECT_THAT(json_of(study + "--vary n=1")["summary"].get<std::string>(),
              HasSubstr("No safe answer"));
  expect_refusal(study + "--vary n=1 --months 3", "at least 10");

  // Whole weeks keep the users apart.
  const auto weeks = json_of(study + "--vary n=1 --resample 14d,by=week");
  EXPECT_EQ(weeks["curve"][0]["like_months"]["met"], 20);
  EXPECT_THAT(weeks["summary"].get<std::string>(), HasSubstr("in 9 of 10 like periods of 14 days"));
}

TEST_F(Advice, MonthsFromAShortLogSayThatTheyAreTooAlike) {
  write_log({{0, 10}, {10 * kADay, 10}});
  EXPECT_THAT(echelon(fmt::format("{} --vary n=2 --goal 'max_wait<=1h'", kHostsForLog)).err,
              HasSubstr("log.swf: with less than 3 weeks to draw from"));
}

TEST_F(Advice, APlatformThatAlwaysRejectsAJobIsNoAnswerUntilThatIsAllowed) {
  write_log({{0, 10}, {20, 10, 8}});
  const std::string study = fmt::format("{} --vary n=1..2 --goal 'mean_wait<=1' ", kHostsForLog);
  const Output output = echelon(study);
  EXPECT_THAT(output.out, AllOf(HasSubstr("cannot be met"), HasSubstr("(rejects jobs)")));
  EXPECT_THAT(output.err,
              AllOf(HasSubstr("'rejected<=1' allows that"), HasSubstr("needs 8 cores")));
  EXPECT_EQ(json_of(study + "--goal 'rejected<=1'")["answer"]["n"], 1);
}

TEST_F(Advice, PlacesAreInPlainWordsWithTotals) {
  const std::string goal = fmt::format("{} --goal 'makespan<=10m' ", kBag);
  const std::string per_cluster =
      goal + "--platform 'clusters:count=2,hosts={n}' --mode flat --vary n=4..5";
  EXPECT_EQ(answer_to(per_cluster),
            "Answer: 10 hosts in 2 clusters (n=5), the least with which all work is done within 10 "
            "minutes.");
  EXPECT_THAT(echelon("capacity " + per_cluster + " --replications 2").out,
              testing::ContainsRegex(
                  "hosts in all +makespan \\(min\\) +judged \\(min\\).*\n4 +8 +13.0 ± 0.0 +13.0 "));
  EXPECT_THAT(answer_to(goal + "--platform 'clusters:hosts=5,speed={s}' --vary s=1Gf,2Gf"),
              HasSubstr("cores of 2Gf (s=2Gf)"));
  write_log({{0, 10}, {100, 10}});
  EXPECT_THAT(answer_to("--platform clusters: --workload log.swf --grow 'user=1:{g}' --vary g=2 "
                        "--goal 'max_wait<=1'"),
              HasSubstr("2 times the work of the jobs of user 1 (g=2), the most"));
}

TEST_F(Advice, OnlyAStepThatSkipsValuesIsCoarse) {
  const auto steps = [&](const std::string& words) {
    return json_of(
               fmt::format("capacity {} --goal 'makespan<=10m' {}", kBag, words))["coarse_steps"]
        .dump();
  };
  EXPECT_EQ(steps("--platform 'clusters:hosts={n}' --vary n=9..10"), "[]");
  EXPECT_EQ(steps("--platform 'clusters:hosts={n}' --vary n=8,16"),
            R"([{"from":"8","to":"16","variable":"n"}])");
  EXPECT_EQ(steps("--platform 'clusters:hosts=10,speed={s}Gf' --vary s=0.99,1"), "[]");
  EXPECT_NE(steps("--platform 'clusters:hosts=5,speed={s}Gf' --vary s=1..2"), "[]");
}

TEST_F(Advice, TheDefaultModeSaysThatItSplitsOneQueue) {
  write_log({{0, 10}, {100, 10}});
  const auto warnings = [&](const std::string& words) {
    return json_of(words + " --workload log.swf")["warnings"].get<std::vector<std::string>>();
  };
  const auto splits = Contains(HasSubstr("2 clusters, each with a queue of its own"));
  EXPECT_THAT(warnings("run --platform clusters:count=2"), splits);
  EXPECT_THAT(
      warnings("capacity --platform 'clusters:count=2,hosts={n}' --vary n=1 --goal 'max_wait<=1'"),
      splits);
  for (const char* words :
       {"run --platform clusters:count=2 --mode hierarchical", "run --platform clusters:count=1",
        "compare --platform clusters:count=2"}) {
    EXPECT_THAT(warnings(words), Not(splits)) << words;
  }
}

// Five tasks of a minute. Two hosts at 6 an hour take three minutes, and three hosts take two.
TEST_F(Advice, AnAnswerGivesItsCostAndOwnsUpToTheEndOfItsRange) {
  const std::string study =
      "--platform 'clusters:hosts={n}' --workflow random:tasks=5,width=5,min_cost=60,max_cost=60 "
      "--price 6 --vary n=2,3 ";
  EXPECT_THAT(answer_to(study + "--goal 'makespan<=1h'"),
              HasSubstr("the least in the range given with"));
  EXPECT_EQ(json_of("capacity " + study + "--goal 'makespan<=2m' --find cheapest")["remarks"][0],
            "With 3 hosts (n=3), the cost is 0.6.");
}

TEST(Galloping, PassesOverALuckyPlaceUnlessItIsTheOnlyOne) {
  const auto answer = [](std::string places) {
    return first_steady_place(places.size(), [&](std::size_t place) {
      EXPECT_NE(places.at(place), '?') << "asked twice";
      return std::exchange(places.at(place), '?') == '+';
    });
  };
  EXPECT_EQ(answer("---++-++++"), 6U);
  EXPECT_EQ(answer("+++-"), 0U);
  EXPECT_EQ(answer("--+"), 2U);
  EXPECT_EQ(answer("-+------"), 1U);
  EXPECT_EQ(answer("----"), std::nullopt);
}

TEST(Galloping, FindsEveryThresholdInFewSteps) {
  for (std::size_t first = 0; first <= 100; ++first) {
    std::size_t asked = 0;
    const auto meets_at = [&](std::size_t place) { return ++asked > 0 && place >= first; };
    EXPECT_EQ(gallop_from_start(100, meets_at), first < 100 ? std::optional(first) : std::nullopt);
    EXPECT_LE(asked, 2 * std::bit_width(first) + 1);
  }
}

}  // namespace
}  // namespace echelon::test
