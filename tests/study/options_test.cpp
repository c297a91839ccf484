#include <nlohmann/json.hpp>

#include "support/slurm_case.hpp"

namespace echelon::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr int kHourLong = 3600;
constexpr int kWeekLong = 7 * 24 * kHourLong;

class Options : public SlurmCase {
 protected:
  /// Jobs of one core and an hour, which come together.
  static std::vector<LoggedJob> burst(std::size_t count, const std::string& needs = "mem=1G",
                                      int submit = 0) {
    return {
        count,
        LoggedJob{submit,
                  kHourLong,
                  60,
                  1,
                  {{"AllocTRES", "cpu=1,node=1," + needs}, {"User", "ann"}, {"Account", "lab"}}}};
  }

  /// A study of one node, `n1`, and one more like it for 10.
  json study_of(const std::string& node, const std::vector<LoggedJob>& jobs) const {
    site("SelectTypeParameters=CR_Core_Memory\nNodeName=n1 " + node +
             "\nPartitionName=batch Nodes=n1 Default=YES",
         jobs);
    return {
        {"today", {{"platform", "slurm.conf"}, {"workload", "sacct.txt"}, {"scheduler", "easy"}}},
        {"goals", {"mean_wait<=1m"}},
        {"options", {{{"name", "small"}, {"add_nodes", "n1:1"}, {"price", 10}}}}};
  }

  /// Eight jobs on two cores. `small` adds two cores for 10, and `large` four for 15.
  json study_of_eight() const {
    json study = study_of("CPUs=2 RealMemory=65536", burst(8));
    study["options"][0]["most"] = 4;
    study["options"].push_back(
        {{"name", "large"},
         {"price", 15},
         {"new_nodes", {{"name", "big"}, {"count", 1}, {"cpus", 4}, {"memory", "64GB"}}}});
    return study;
  }

  /// Each draw has one of the log's bursts, of 2, 4 or 8 jobs.
  json study_of_weeks() const {
    json study = study_of_eight();
    std::vector<LoggedJob> jobs;
    for (const auto& [week, count] : std::map<int, std::size_t>{{0, 2}, {1, 8}, {2, 4}, {3, 8}}) {
      std::ranges::copy(burst(count, "mem=1G", week * kWeekLong), std::back_inserter(jobs));
    }
    jobs.push_back(burst(1, "mem=1G", (4 * kWeekLong) - (2 * kHourLong)).front());
    log_of(jobs);
    study["today"]["resample"] = "6d";
    study["limits"] = "none";
    study["months"] = 10;
    return study;
  }

  Output attempt(const json& study, const std::string& flags = "") const {
    folder.write("study.json", study.dump(1));
    return shell(fmt::format("cd {} && echelon options study.json {}", folder.path(), flags));
  }
  json weigh(const json& study, const std::string& flags = "") const {
    const Output output = attempt(study, flags + " --json");
    EXPECT_EQ(output.status, 0) << output.err;
    return json::parse(output.out);
  }
  std::string fault_of(const json& study, const std::string& flags = "") const {
    const Output output = attempt(study, flags);
    EXPECT_EQ(output.status, 2) << output.out << output.err;
    return output.err;
  }

  json limit_of(const json& study) const { return weigh(study)["options"][0]["limit"]; }
  static json relief(const json& limit, const std::string& resource) {
    return *std::ranges::find(limit["reliefs"], resource,
                              [](const json& each) { return each["resource"].get<std::string>(); });
  }
  static std::vector<double> mean_waits(const json& result, const std::string& load = "") {
    std::vector<double> waits;
    for (const json& option : result["options"]) {
      waits.push_back((load.empty() ? option : option[load])["figures"]["mean_wait"]["mean"]);
    }
    return waits;
  }
  static std::string summary_of(const json& result) { return result["recommendation"]["summary"]; }
  static std::vector<std::string> findings_of(const json& result) {
    return result["recommendation"]["findings"];
  }
};

// Of four jobs, two run at once and two wait an hour. So the mean wait is 1,800 s, and zero once
// all four fit.

TEST_F(Options, CoresAreTheLimit) {
  const json limit = limit_of(study_of("CPUs=2 RealMemory=65536", burst(4)));
  EXPECT_EQ(limit["resource"], "cores");
  EXPECT_THAT(limit["also"], IsEmpty());
  EXPECT_EQ(relief(limit, "cores")["before"], 1800);
  EXPECT_EQ(relief(limit, "cores")["after"], 0);
  EXPECT_EQ(relief(limit, "memory")["after"], 1800);
}

TEST_F(Options, MemoryIsTheLimit) {
  const json limit = limit_of(study_of("CPUs=8 RealMemory=3072 MemSpecLimit=1024", burst(4)));
  EXPECT_EQ(limit["resource"], "memory");
  EXPECT_EQ(relief(limit, "memory")["after"], 0);
  EXPECT_EQ(relief(limit, "cores")["after"], 1800);
}

TEST_F(Options, GpusAreTheLimit) {
  const json limit = limit_of(study_of("CPUs=8 RealMemory=65536 Gres=gpu:a100:2",
                                       burst(4, "mem=1G,gres/gpu:a100=1,gres/gpu=1")));
  EXPECT_EQ(limit["resource"], "gpus");
  EXPECT_EQ(relief(limit, "gpus")["after"], 0);
}

TEST_F(Options, AQuotaIsTheLimitAndRaisingItIsFree) {
  json study = study_of("CPUs=8 RealMemory=65536", burst(4));
  study["today"]["associations"] =
      folder.write("assoc.txt", "Account|User|Share|GrpTRES\nlab||1|cpu=2\nlab|ann|1|\n");
  study["options"].push_back(
      {{"name", "higher limit"}, {"account_set", "account=lab GrpTRES=cpu=4"}, {"price", 0}});
  const json result = weigh(study);
  EXPECT_EQ(result["options"][0]["limit"]["resource"], "quota");
  EXPECT_THAT(mean_waits(result), ElementsAre(1800, 1800, 0));
  EXPECT_THAT(summary_of(result), StartsWith("Choose “higher limit”, with nothing to buy"));
}

TEST_F(Options, WholeNodesAreTheLimitWhereCoresAndMemoryRunOutTogether) {
  const json limit = limit_of(study_of("CPUs=2 RealMemory=2048", burst(4)));
  EXPECT_EQ(limit["resource"], "nodes");
  EXPECT_EQ(relief(limit, "cores")["gain"], 0);
  EXPECT_EQ(relief(limit, "memory")["gain"], 0);
}

TEST_F(Options, StorageIsTheLimit) {
  // The task reads 1 GB and then computes for 10 s: 110 s in all, 60 s at twice the rate, and 20 s
  // at ten times.
  folder.write("read.dax", R"(<adag><job id="a" runtime="10">)"
                           R"(<uses file="in" link="input" size="1000000000"/></job></adag>)");
  const json result =
      weigh({{"today",
              {{"platform", "clusters:count=1,hosts=2"},
               {"mode", "flat"},
               {"workflow", "read.dax"},
               {"storage", "shared:bandwidth=10MBps"}}},
             {"goals", {"makespan<=30s"}},
             {"options",
              {{{"name", "more hosts"}, {"platform", "clusters:count=1,hosts=8"}, {"price", 5}},
               {{"name", "disks"}, {"storage", "shared:bandwidth=100MBps"}, {"price", 9}}}}});
  const json limit = result["options"][0]["limit"];
  EXPECT_EQ(limit["resource"], "storage");
  EXPECT_NEAR(relief(limit, "storage")["before"], 110, 0.01);
  EXPECT_NEAR(relief(limit, "storage")["after"], 60, 0.01);
  EXPECT_NEAR(result["options"][2]["figures"]["makespan"]["mean"], 20, 0.01);
  EXPECT_EQ(result["recommendation"]["name"], "disks");
}

TEST_F(Options, WhatRejectsJobsIsTheLimitAndMeetsNoGoal) {
  std::vector<LoggedJob> jobs = burst(1);
  jobs.push_back(burst(1, "mem=3G").front());
  json study = study_of("CPUs=8 RealMemory=2048", jobs);
  study["options"].push_back(
      {{"name", "large"},
       {"price", 99},
       {"new_nodes", {{"name", "big"}, {"count", 1}, {"cpus", 2}, {"memory", "4GB"}}}});
  const json result = weigh(study);
  EXPECT_EQ(result["options"][0]["limit"]["resource"], "memory");
  EXPECT_THAT(mean_waits(result), ElementsAre(0, 0, 0));
  EXPECT_EQ(result["recommendation"]["name"], "large");
  EXPECT_THAT(findings_of(weigh(study, "--budget 10")),
              Contains(StartsWith("Even today's cluster rejects 50% of the jobs")));
}

TEST_F(Options, WhatCannotBeEasedIsNamed) {
  const json limit = limit_of(
      {{"today",
        {{"platform", std::filesystem::absolute("platforms/campus.xml")},
         {"workflow", "random:tasks=5"}}},
       {"options", {{{"name", "other"}, {"platform", "clusters:hosts=2"}, {"price", 1}}}}});
  EXPECT_EQ(limit["resource"], nullptr);
  EXPECT_THAT(limit["untried"], ElementsAre("cores", "memory", "gpus"));
  EXPECT_THAT(limit["summary"].get<std::string>(), StartsWith("the limit is unknown"));
}

TEST_F(Options, TodayMeetsTheGoal) {
  const json result = weigh(study_of("CPUs=4 RealMemory=65536", burst(4)));
  EXPECT_EQ(result["recommendation"]["verdict"], "keep");
  EXPECT_THAT(summary_of(result), StartsWith("Buy nothing: today's cluster already meets"));
  EXPECT_EQ(result["options"][0]["limit"]["resource"], nullptr);
  EXPECT_THAT(findings_of(result), Contains(HasSubstr("a single replay")));
}

TEST_F(Options, FewerNodesAreChosenIfTheySaveAndSuffice) {
  json study =
      study_of("CPUs=2 RealMemory=65536\nNodeName=n[2-3] CPUs=2 RealMemory=65536", burst(4));
  study["today"]["slurm_set"] = "PartitionName=batch Nodes=n[1-3]";
  study["options"] = {
      {{"name", "one less"}, {"remove_nodes", "n1:1"}, {"price", 0}, {"running_cost", -700}},
      {{"name", "two less"}, {"remove_nodes", "n1:2"}, {"price", 0}, {"running_cost", -1400}}};
  study["currency"] = "$";
  const json result = weigh(study);
  EXPECT_THAT(mean_waits(result), ElementsAre(0, 0, 1800));
  EXPECT_THAT(summary_of(result), StartsWith("Choose “one less”, and save $700 a year"));
}

TEST_F(Options, NoOptionMeetsTheGoal) {
  const json result = weigh(study_of_eight());
  // On 2, 4 and 6 cores, the eight jobs wait 12, 4 and 2 hours in all.
  EXPECT_THAT(mean_waits(result), ElementsAre(5400, 1800, 900));
  EXPECT_EQ(result["recommendation"]["verdict"], "nothing-meets");
  EXPECT_EQ(result["recommendation"]["name"], nullptr);
  EXPECT_EQ(result["recommendation"]["nearest"], "large");
  EXPECT_THAT(summary_of(result), StartsWith("No option meets the goal"));
}

TEST_F(Options, TheChoiceMustLastThroughGrowth) {
  json study = study_of_eight();
  log_of(burst(3));
  study["growth"] = {{"grow", "account=lab:2"}};
  const json result = weigh(study);
  // Three jobs now, and six later.
  EXPECT_THAT(mean_waits(result), ElementsAre(1200, 0, 0));
  EXPECT_THAT(mean_waits(result, "after_growth"), ElementsAre(3600, 1200, 0));
  EXPECT_EQ(result["recommendation"]["name"], "large");
  EXPECT_THAT(findings_of(result), Contains(HasSubstr("“small” would do for today's load alone")));
}

TEST_F(Options, TwoThatDoAlikeAreSaidTo) {
  json study = study_of("CPUs=2 RealMemory=65536", burst(4));
  study["options"].push_back({{"name", "twin"}, {"add_nodes", "n1:1"}, {"price", 10}});
  study["options"].push_back({{"name", "dear"}, {"add_nodes", "n1:5"}, {"price", 50}});
  const json result = weigh(study);
  EXPECT_EQ(result["recommendation"]["name"], "small");
  EXPECT_THAT(result["recommendation"]["tied"], ElementsAre("twin", "dear"));
  EXPECT_THAT(summary_of(result), HasSubstr("cannot be told apart from “twin”"));
  EXPECT_THAT(findings_of(result),
              Contains("“dear” cannot be told apart from “small”, and costs more."));
}

TEST_F(Options, WithoutAGoalTheShortestWaitWins) {
  json study = study_of_eight();
  study.erase("goals");
  EXPECT_THAT(summary_of(weigh(study)), StartsWith("With no goal set, “large” for 15"));
}

TEST_F(Options, TheBudgetFindsTheCheapestMix) {
  // Six more cores cost 25 as small + large, and 30 as three small.
  json study = study_of_eight();
  json result = weigh(study, "--budget 30");
  EXPECT_EQ(result["mixes"], 3);
  EXPECT_EQ(result["recommendation"]["name"], "small + large");
  EXPECT_EQ(result["options"][3]["price"], 25);

  study["options"][1]["running_cost"] = 2;
  result = weigh(study, "--budget 30");
  EXPECT_EQ(result["recommendation"]["name"], "3 × small");
  EXPECT_EQ(result["options"][2]["total_cost"], 25);
  EXPECT_EQ(weigh(study, "--budget 30 --years 2")["recommendation"]["name"], "small + large");
  EXPECT_EQ(weigh(study, "--budget 24")["recommendation"]["verdict"], "nothing-meets");
}

TEST_F(Options, NoMixRetiresANodeTwice) {
  json study = study_of("CPUs=2 RealMemory=65536\nNodeName=n[2-3] CPUs=2", burst(2));
  study["today"]["slurm_set"] = "PartitionName=batch Nodes=ALL";
  study["options"] = {
      {{"name", "one"}, {"remove_nodes", "n3"}, {"price", 0}, {"running_cost", -1}},
      {{"name", "two"}, {"remove_nodes", "n[2-3]"}, {"price", 0}, {"running_cost", -2}}};
  EXPECT_EQ(weigh(study, "--budget 1")["recommendation"]["name"], "two");
}

TEST_F(Options, AMistypedPartitionIsRefused) {
  json study = study_of("CPUs=2 RealMemory=65536", burst(2));
  study["options"][0]["slurm_set"] = "PartitionName=bacth Nodes=n1";
  EXPECT_THAT(fault_of(study), HasSubstr("there is no partition 'bacth'"));
}

// The extra node lets the last two jobs start at once, and shortens no job to a minute.
TEST_F(Options, TheNearestMissesTheFewestGoals) {
  json study = study_of("CPUs=2 RealMemory=65536", burst(4));
  study["goals"] = {"mean_wait<=29m", "p1_turnaround<=1m"};
  EXPECT_EQ(weigh(study)["recommendation"]["nearest"], "small");
}

TEST_F(Options, WhatIsOverTheBudgetIsShownAndNotChosen) {
  json study = study_of("CPUs=2 RealMemory=65536", burst(4));
  const json result = weigh(study, "--budget 7");
  EXPECT_EQ(result["options"][1]["within_budget"], false);
  EXPECT_EQ(result["recommendation"]["verdict"], "nothing-meets");
  EXPECT_THAT(findings_of(result), Contains(HasSubstr("its price is 3 over the budget")));
}

TEST_F(Options, OptionsThatSetTheSameValueAreNotMixed) {
  json study = study_of("CPUs=2 RealMemory=65536", burst(4));
  study["options"].push_back({{"name", "a"}, {"scheduler", "fcfs"}, {"price", 0}});
  study["options"].push_back({{"name", "b"}, {"scheduler", "conservative"}, {"price", 0}});
  EXPECT_EQ(weigh(study, "--budget 10")["mixes"], 2);
}

TEST_F(Options, AllFaceTheSameLikeMonths) {
  const json result = weigh(study_of_weeks());
  // A draw meets the goal if its burst fits the 2, 4 or 6 cores.
  std::vector<int> met(3);
  for (int seed = 1; seed <= 10; ++seed) {
    const int jobs = json::parse(
        shell(fmt::format("echelon run --platform clusters:hosts=9 --workload {} --resample 6d "
                          "--seed {} --json",
                          folder.path("sacct.txt"), seed))
            .out)["jobs"]["completed"];
    for (int option = 0; option < 3; ++option) {
      met.at(option) += jobs <= 2 * (option + 1) ? 1 : 0;
    }
  }
  ASSERT_LT(met[0], met[1]);
  for (std::size_t option = 0; option < 3; ++option) {
    EXPECT_EQ(result["options"][option]["like_months"]["met"], met[option]);
    EXPECT_EQ(result["options"][option]["meets_goals"], met[option] >= 9);
  }
}

TEST_F(Options, TheSearchAgreesWithTryingEveryMix) {
  json study = study_of_weeks();
  const json searched = weigh(study, "--budget 45");
  const json large = study["options"][1];
  study["options"] = json::array();
  for (int small = 0; small <= 4; ++small) {
    for (int big = small == 0 ? 1 : 0; big <= 1 && (10 * small) + (15 * big) <= 45; ++big) {
      study["options"].push_back({{"name", fmt::format("{} and {}", small, big)},
                                  {"add_nodes", fmt::format("n1:{}", small + (2 * big))},
                                  {"price", (10 * small) + (15 * big)}});
    }
  }
  const auto price_of_choice = [](const json& result) {
    return (*std::ranges::find(result["options"], result["recommendation"]["name"],
                               [](const json& each) { return each["name"]; }))["price"];
  };
  ASSERT_EQ(searched["options"].size(), 4);
  EXPECT_EQ(price_of_choice(searched), price_of_choice(weigh(study)));
}

TEST_F(Options, ShardsAndResumingGiveTheSameBytes) {
  json study = study_of_weeks();
  study["budget"] = 30;
  const std::string whole = attempt(study, "--json -j 1").out;
  EXPECT_THAT(attempt(study, "--out a --shard 1/2").out, StartsWith("Shard 1/2 is done"));
  const std::string merge = fmt::format("cd {} && echelon merge a ", folder.path());
  EXPECT_THAT(shell(merge).err, HasSubstr("shard 2/2 is missing"));
  attempt(study, "--out b --shard 2/2");
  EXPECT_THAT(shell(merge + "b").out, StartsWith("All shards are merged"));
  EXPECT_EQ(attempt(study, "--out a --json -j 4").out, whole);

  // Other running costs need no new runs. One that is made up shows that the folder's are used.
  std::string journal = read_file(folder.path("a/journal.jsonl"));
  const std::string wait = R"("mean_wait":)";
  const std::size_t place = journal.find(wait) + wait.size();
  journal.replace(place, journal.find(',', place) - place, "1e9");
  folder.write("a/journal.jsonl", journal);
  study["years"] = 3;
  EXPECT_GE(mean_waits(weigh(study, "--out a")).front(), 1e8);
  study["options"][0]["add_nodes"] = "n1:2";
  EXPECT_THAT(fault_of(study, "--out a"), HasSubstr("a different experiment"));
}

TEST_F(Options, AFailedBacktestIsInTheRecommendation) {
  json study = study_of("CPUs=2 RealMemory=65536", {});
  // The replay's jobs wait 0, 0, 1 and 1 hour, and the log's four times as long.
  std::vector<LoggedJob> jobs = burst(4);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    jobs[job].more["Start"] = std::to_string(1'704'067'200 + (job < 2 ? 0 : 4 * kHourLong));
  }
  log_of(jobs);
  // This leaves room for the 1.5 hours that the replay lacks.
  study["goals"] = {"mean_wait<=3h"};
  const json result = weigh(study);
  EXPECT_EQ(result["backtest"]["error"], -0.75);
  EXPECT_THAT(summary_of(result), HasSubstr("the model fails its backtest"));
}

TEST_F(Options, TodayIsNotTrustedWithAGoalThatTheRealClusterMissed) {
  json study = study_of("CPUs=2 RealMemory=65536", {});
  std::vector<LoggedJob> jobs = burst(2);
  for (LoggedJob& job : jobs) {
    job.more["Start"] = std::to_string(1'704'067'200 + (22 * kHourLong));
  }
  log_of(jobs);
  const json result = weigh(study);
  EXPECT_EQ(result["recommendation"]["verdict"], "unreliable");
  EXPECT_EQ(result["recommendation"]["name"], nullptr);
  EXPECT_THAT(summary_of(result), StartsWith("No reliable answer"));
  EXPECT_THAT(attempt(study).out, Not(HasSubstr("recommended")));
}

// Eight jobs of an hour on two cores wait 1.5 hours on average, and the log's 1.5 more.
TEST_F(Options, NothingIsRecommendedWithLessToSpareThanTheLogLeavesUnexplained) {
  json study = study_of("CPUs=2 RealMemory=65536", {});
  std::vector<LoggedJob> jobs = burst(8);
  for (LoggedJob& job : jobs) {
    job.more["Start"] = std::to_string(1'704'067'200 + (3 * kHourLong));
  }
  log_of(jobs);
  study["goals"] = {"makespan<=5h"};
  const json result = weigh(study);
  EXPECT_EQ(result["recommendation"]["verdict"], "unreliable");
  EXPECT_THAT(summary_of(result), HasSubstr("leaves 1.5 h of the real mean wait unexplained, and "
                                            "the answer has only 1 h to spare"));
  study["goals"] = {"makespan<=6h"};
  EXPECT_NE(weigh(study)["recommendation"]["verdict"], "unreliable");
}

TEST_F(Options, TheTextHasTheSentenceAndTheTable) {
  json study = study_of_eight();
  study["options"][1]["price"] = 15'000;
  const std::string text = attempt(study, "--limits all").out;
  EXPECT_THAT(text, StartsWith("No option meets the goal that jobs start within a minute"));
  EXPECT_THAT(text, testing::ContainsRegex("large +misses +15,000 +0 +15,000 +15 min"));
  EXPECT_THAT(text, HasSubstr("With “small”, the limit is cores"));
  EXPECT_THAT(attempt(study, "--limits none").out, Not(HasSubstr("the limit is")));
}

TEST_F(Options, FaultsHaveTheirLineAndCause) {
  const json good = study_of_eight();
  const auto fault_with = [&](const std::string& path, const json& value) {
    json study = good;
    study[json::json_pointer(path)] = value;
    const std::string error = fault_of(study);
    EXPECT_THAT(error, testing::ContainsRegex("^error: study.json:[0-9]+: ")) << path;
    return error;
  };
  for (const auto& [path, value, cause] : std::vector<std::tuple<std::string, json, std::string>>{
           {"/format_version", 2, "reads format_version 1"},
           {"/budjet", 5, "did you mean 'budget'"},
           {"/platform", "slurm.conf", "under 'today'"},
           {"/today", "missing.json", "missing.json"},
           {"/options", json::array(), "from 1 to 50 options"},
           {"/goals/0", "mean_wiat<=1m", "did you mean 'mean_wait'"},
           {"/limits", "some", "today, all or none"},
           {"/growth", json::object(), "growth needs one of"},
           {"/growth/add_nodes", "n1:1", "unknown key"},
           {"/options/0/price", nullptr, "'price' is missing"},
           {"/options/0/price", -1, "from 0 up"},
           {"/options/0/price", "90.000", "mark between thousands"},
           {"/options/0/price", "90,000", "mark between thousands"},
           {"/options/0/name", "Large", "two options are named"},
           {"/options/0/name", "today", "every study has"},
           {"/options/0/add_nodes", nullptr, "changes nothing"},
           {"/options/0/add_nodes", "n2:1", "no node 'n2'"},
           {"/options/0/scheduler", "fcfs", "cannot be had twice"},
           {"/options/1/speedup", 2, "the same load"},
           {"/options/1/storage", "shared:bandwidth=1GBps", "says nothing of its jobs' files"},
           {"/options/1/new_nodes/memory", 512, "with its unit"},
           {"/options/1/new_nodes/name", "n", "named after 'n' already"},
           {"/options/1/new_nodes/name", "a b", "a name for Slurm"},
           {"/options/1/new_nodes/partitions", {"bigmem"}, "no partition 'bigmem'"},
           {"/today/workload", "genseq:jobs=10,utilization=0.5", "a load of its own"}}) {
    EXPECT_THAT(fault_with(path, value), HasSubstr(cause));
  }
  json many = good;
  many["options"][0]["most"] = 1000;
  EXPECT_THAT(fault_of(many, "--budget 1e6"), HasSubstr("more than 1000 mixes"));
  EXPECT_THAT(fault_of(good, "--shard 1/2"), HasSubstr("give --out"));
  EXPECT_THAT(fault_of(good, "--out a --shard 1/2 --html a.html"), HasSubstr("needs all shards"));
}

}  // namespace
}  // namespace echelon::test
