// Trees as a variable, the map of a sweep, and the best tree.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "network/cluster_spec.hpp"
#include "study/sweep/contest.hpp"
#include "study/sweep/study.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// One host of 3 Gflop/s, or n of 1. Tasks of a minute take 20 s each on the first, and
/// ceil(tasks ÷ n) minutes on the others.
constexpr const char* kFastOrMany =
    "--mode flat --workflow 'random:tasks={tasks},width={tasks},min_cost=60,max_cost=60' "
    "--vary tasks=1,3,4 --vary 'platform=clusters:hosts=1,speed=3Gf;clusters:hosts={n}' "
    "--vary n=2,4 --map tasks --rivals platform --replications 2 ";
constexpr const char* kFastHost = "clusters:hosts=1,speed=3Gf";
constexpr const char* kManyHosts = "clusters:hosts={n}";

/// 64 tasks of a second on 64 slaves. A flat master that takes a second to decide starts the last
/// after 64 s.
constexpr const char* kSlowMaster =
    "--platform clusters:slaves=64,latency=0,uplink_latency=0 "
    "--workflow random:tasks=64,width=64,min_cost=1,max_cost=1 --replications 2 ";

class Maps : public testing::Test {
 protected:
  Output echelon(const std::string& words) const {
    return shell(fmt::format("cd {} && echelon {}", folder.path(), words));
  }
  nlohmann::json printed(const std::string& words) const {
    const Output output = echelon(words + " --json");
    EXPECT_EQ(output.status, 0) << output.err;
    return nlohmann::json::parse(output.out);
  }
  nlohmann::json cells(const std::string& flags, const std::string& out = "out") const {
    return printed(fmt::format("sweep --out {} {}", out, flags))["map"]["cells"];
  }

  Folder folder;
};

std::string setting_at(const Study& study, std::size_t point, std::string_view key) {
  return with_key(study.settings(to_id<PointId>(point)), key).at(0).text;
}

/// Whether the best beats the second, when that is behind by `gaps` and the others by far more.
bool second_is_beaten(const std::vector<double>& gaps, std::size_t points, double tie_percent,
                      bool is_random = true) {
  const Figure& makespan = figure("makespan");
  RunRecords records;
  for (std::size_t point = 0; point < points; ++point) {
    for (std::uint32_t run = 0; run < gaps.size(); ++run) {
      RunRecord& record = records[{to_id<PointId>(point), run}];
      record.values.resize(figures().size());
      // Seeds differ far more than points do, which pairing removes.
      record.values[static_cast<std::size_t>(&makespan - figures().data())] =
          60 + (20.0 * run) + (point == 1 ? gaps[run] : 500.0 * static_cast<double>(point));
    }
  }
  std::vector<Sample> samples(points);
  Contestants contestants;
  for (std::size_t point = 0; point < points; ++point) {
    samples[point] = Sample(records, to_id<PointId>(point), gaps.size());
    contestants[to_id<PointId>(point)] = &samples[point];
  }
  return standings_of(contestants, {&makespan, tie_percent, is_random})[1].is_beaten;
}

// The gaps 1 to 5 have t = 3 ÷ 0.707 = 4.24. With 4 degrees of freedom, tables give 3.747 for a
// one-sided 1% and 4.604 for 0.5%. The best has a mean of 100.
TEST(Contests, ALeadMustExceedTheNoiseAndTheTie) {
  EXPECT_TRUE(second_is_beaten({1, 2, 3, 4, 5}, 2, 1));
  EXPECT_TRUE(second_is_beaten({1, 2, 3, 4, 5}, 5, 1));
  EXPECT_FALSE(second_is_beaten({1, 2, 3, 4, 5}, 10, 1));
  EXPECT_TRUE(second_is_beaten({1, 2, 3, 4, 5}, 2, 2.9));
  EXPECT_FALSE(second_is_beaten({1, 2, 3, 4, 5}, 2, 3.1));
  EXPECT_FALSE(second_is_beaten({-10, 30, -10, 30, 10}, 2, 1));
  EXPECT_FALSE(second_is_beaten({1e-12, 1e-12}, 2, 0));
  EXPECT_FALSE(second_is_beaten({50}, 2, 1));
  EXPECT_TRUE(second_is_beaten({50}, 2, 1, false));
}

TEST(SlavesInAll, AreSharedEvenlyAndKeepTheirMixOfSpeeds) {
  const Platform tree = ClusterSpec("clusters:slaves=10,count=2x2,speed=1Gf+3Gf").platform({});
  std::map<std::string, int> sizes;
  std::vector<double> speeds;
  for (std::size_t number = 0; number < tree.hosts.size(); ++number) {
    const std::string name(tree.host_names[to_id<HostId>(number)]);
    ++sizes[name.substr(0, name.find('-'))];
    speeds.push_back(tree.hosts[to_id<HostId>(number)].speed.value() / 1e9);
  }
  EXPECT_EQ(sizes,
            (std::map<std::string, int>{{"c0.0", 2}, {"c0.1", 3}, {"c1.0", 2}, {"c1.1", 3}}));
  EXPECT_EQ(std::ranges::count(speeds, 1), 5);
  EXPECT_EQ(std::ranges::count(speeds, 3), 5);
  EXPECT_EQ(ClusterSpec("clusters:slaves=12,count=3").xml(),
            ClusterSpec("clusters:hosts=4,count=3").xml());
  EXPECT_THAT(refusal([] { ClusterSpec("clusters:slaves=3,count=2x2"); }),
              HasSubstr("4 clusters need as many slaves, not 3"));
  EXPECT_THAT(refusal([] { ClusterSpec("clusters:slaves=3,hosts=3"); }), HasSubstr("not both"));
}

TEST(Placeholders, MultiplyAndKeepTheUnit) {
  const Setting work{"workflow", "random:tasks={0.1*n},min_cost={0.5 * t},max_cost={t*1.5}", {}};
  const Study study({"", {work}, {"n=30,1e7", "t=10ms"}, {}}, Study::Kind::kSweep);
  EXPECT_EQ(setting_at(study, 0, "workflow"), "random:tasks=3,min_cost=5ms,max_cost=15ms");
  EXPECT_THAT(setting_at(study, 1, "workflow"), HasSubstr("tasks=1000000,"));
  EXPECT_THAT(refusal([&] { Study({"", {work}, {"n=many", "t=1"}, {}}, Study::Kind::kSweep); }),
              HasSubstr("{0.1*n} needs a number, and n is 'many'"));
}

TEST(Trees, SetTheClustersAndTheMode) {
  StudyRequest request{"", {{"platform", "clusters:slaves=20", {}}}, {"tree=flat,4,4x5,3x7"}, {}};
  const Study study(request, Study::Kind::kSweep);
  EXPECT_EQ(setting_at(study, 0, "platform"), "clusters:slaves=20");
  EXPECT_EQ(setting_at(study, 0, "mode"), "flat");
  EXPECT_EQ(setting_at(study, 2, "platform"), "clusters:slaves=20,count=4x5");
  EXPECT_EQ(setting_at(study, 2, "mode"), "delegated");
  EXPECT_FALSE(study.has_no_hosts(PointId{2}));
  EXPECT_TRUE(study.has_no_hosts(PointId{3}));

  request.settings.push_back({"mode", "hierarchical", {}});
  EXPECT_EQ(setting_at(Study(request, Study::Kind::kSweep), 0, "mode"), "flat");
  EXPECT_EQ(setting_at(Study(request, Study::Kind::kSweep), 1, "mode"), "hierarchical");
  // A study that fills {tree} itself is left alone.
  request.settings.front().text = "clusters:count={tree}";
  EXPECT_EQ(setting_at(Study(request, Study::Kind::kSweep), 1, "platform"), "clusters:count=4");
}

TEST(Trees, TheUsualOnesArePowersOfTwo) {
  EXPECT_THAT(usual_trees(3), ElementsAre("flat"));
  EXPECT_THAT(usual_trees(40),
              ElementsAre("flat", "2", "4", "8", "16", "2x2", "2x4", "4x4", "2x2x2", "2x2x4"));
}

TEST_F(Maps, GiveEachRivalItsBestValuesAndCallEqualsATie) {
  const nlohmann::json map = cells(kFastOrMany);
  ASSERT_EQ(map.size(), 3U);
  EXPECT_EQ(map[0]["winner"], kFastHost);
  EXPECT_NEAR(map[0]["ranking"][1]["behind_percent"]["mean"], 200, 1e-6);
  EXPECT_EQ(map[1]["winner"], nullptr);
  EXPECT_EQ(map[1]["ranking"][1]["beaten"], false);
  EXPECT_EQ(map[2]["values"], nlohmann::json({{"tasks", 4}}));
  EXPECT_EQ(map[2]["winner"], kManyHosts);
  EXPECT_EQ(map[2]["ranking"][0]["values"]["n"], 4);
  EXPECT_NEAR(map[2]["ranking"][1]["behind_percent"]["mean"], 100.0 / 3, 1e-6);
}

TEST_F(Maps, AreRedrawnFromTheSameFolderAndByAMerge) {
  const std::string sweep = fmt::format("sweep --out out {}", kFastOrMany);
  const Output whole = echelon(sweep);
  EXPECT_THAT(whole.out, HasSubstr("clusters:hosts={n} 3.0 times"));
  EXPECT_THAT(whole.out, HasSubstr("clusters:hosts=1,speed=3Gf +33%"));
  EXPECT_EQ(echelon("merge out").out, whole.out);
  EXPECT_EQ(cells(kFastOrMany + std::string("--tie 40%"))[2]["winner"], nullptr);
  // At one price for each host, one host for 80 s costs less than two for 120 s or four for 60 s.
  EXPECT_EQ(cells(kFastOrMany + std::string("--price 1 --minimize cost"), "priced")[2]["winner"],
            kFastHost);
}

TEST_F(Maps, ShowNoWinnerWithoutARivalOrWithoutAnInterval) {
  const nlohmann::json alone = cells(kFastOrMany + std::string("--goal 'makespan<=30'"))[0];
  EXPECT_EQ(alone["winner"], nullptr);
  EXPECT_EQ(alone["ranking"].size(), 1U);
  EXPECT_EQ(alone["left_out"], 2);

  const nlohmann::json once = printed(
      "sweep --out once --platform 'clusters:hosts={n}' --workflow 'random:tasks={t},width={t}' "
      "--vary n=1,8 --vary t=16 --map t");
  EXPECT_EQ(once["map"]["cells"][0]["winner"], nullptr);
  EXPECT_THAT(once["warnings"].dump(), HasSubstr("one replication shows no winner"));
}

// On one core the wide job is rejected, and the other's 10 s would beat the mean of both: 55 s on
// four cores, and more on two, where one waits. A log is not random, so one run shows a winner.
TEST_F(Maps, LeaveOutPointsThatRejectJobs) {
  folder.write("two.swf",
               "1 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1\n"
               "2 0 0 100 2 -1 -1 2 100 -1 1 1 1 1 1 1 -1 -1\n");
  const nlohmann::json cell = cells(
      "--workload two.swf --platform 'clusters:hosts={n}' --vary n=1,2,4 --vary seed=1 --map seed "
      "--warmup 0")[0];
  EXPECT_EQ(cell["left_out"], 1);
  EXPECT_EQ(cell["winner"], "4");
  EXPECT_NEAR(cell["ranking"][0]["figure"]["mean"], 55, 1e-6);
  EXPECT_EQ(printed("merge out")["map"]["cells"][0], cell);
}

TEST_F(Maps, GroupTreesByTheirLevels) {
  const nlohmann::json map =
      printed(fmt::format("sweep --out out {} --control 'costs:decide={{d}}' --vary d=0,1 --map d "
                          "--vary tree=flat,2,8,128,4x4",
                          kSlowMaster))["map"];
  EXPECT_EQ(map["rivals"], nlohmann::json({"flat", "2 levels", "3 levels"}));
  EXPECT_EQ(map["cells"][0]["winner"], nullptr);
  EXPECT_EQ(map["cells"][0]["left_out"], 0);
  const nlohmann::json last = map["cells"][1]["ranking"][2];
  EXPECT_EQ(last["rival"], "flat");
  EXPECT_EQ(last["beaten"], true);
  EXPECT_NEAR(last["figure"]["mean"], 65, 1e-6);
}

TEST_F(Maps, RefuseWhatTheyCannotShow) {
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"--vary tree=flat,4 --map tre", "unknown variable 'tre'"},
           {"--vary tree=flat,4 --map tree", "another variable to compare"},
           {"--vary tree=2,4 --vary seed=1 --map seed", "--rivals tree"},
           {"--vary tree=flat,4 --vary seed=1 --map seed,seed", "two different ones"},
           {"--vary tree=flat,4 --vary seed=1 --map seed --tie 0.05", "such as 1%"},
           {"--vary tree=flat,4 --rivals tree", "needs --map"},
           {"--vary tree=flat,1x4", "fan-outs of 2 or more"},
           {"--vary tree=flat,4 --mode flat", "flat is one of them"},
           {"--vary tree=flat,4 --max-depth 1", "its own depth"},
           {"--vary tree=2,4 --price 1/2", "the same slaves"}}) {
    const Output output = echelon(fmt::format("sweep --out out {} {}", kSlowMaster, flags));
    EXPECT_EQ(output.status, 2) << flags;
    EXPECT_THAT(output.err, HasSubstr(cause));
  }
}

// A submaster of k slaves decides for k seconds, so its last task ends after k + 1 s at best.
TEST_F(Maps, TheBestTreeRelievesASlowMaster) {
  const nlohmann::json result =
      printed(fmt::format("capacity --find tree {} --control costs:decide=1", kSlowMaster));
  const nlohmann::json& ranking = result["ranking"];
  ASSERT_EQ(ranking.size(), 1U + 5 + 4 + 3);
  EXPECT_EQ(result["answer"], ranking[0]["values"]);
  const double best = ranking[0]["figure"]["mean"];
  EXPECT_LT(best, 32 + 1);
  for (const nlohmann::json& tree : ranking) {
    const double makespan = tree["figure"]["mean"];
    EXPECT_NEAR(tree["behind_percent"]["mean"], 100 * (makespan - best) / best, 1e-6);
    if (tree["levels"] == 1) {
      EXPECT_NEAR(makespan, 65, 1e-6);
      EXPECT_EQ(tree["beaten"], true);
    } else if (tree["levels"] == 2) {
      EXPECT_GE(makespan, (64 / tree["values"]["tree"].get<double>()) + 1);
    }
  }
}

TEST_F(Maps, WithFreeControlNoTreeBeatsFlat) {
  const Output output = echelon(fmt::format("capacity {} --vary tree=flat,8,4x4", kSlowMaster));
  EXPECT_THAT(output.out, HasSubstr("Answer: tree=flat, the tree of least makespan.\n"
                                    "It is not a clear winner: 2 others are within 1% of it"));
  EXPECT_THAT(output.err, HasSubstr("a tree cannot relieve it"));
}

TEST_F(Maps, TheBestTreeIsForOnePlatformThatItCanArrange) {
  const std::string ask = "capacity --find tree --workflow random:tasks=8 --platform ";
  EXPECT_THAT(echelon(ask + "clusters:count=2,hosts=4").err, HasSubstr("clusters:slaves=1000"));
  EXPECT_THAT(echelon(ask + "'clusters:slaves={n}' --vary n=4,8").err,
              HasSubstr("give n one value"));
}

}  // namespace
}  // namespace echelon::test
