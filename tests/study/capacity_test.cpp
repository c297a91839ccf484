#include "study/capacity/capacity.hpp"

#include <cmath>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "stats/random.hpp"
#include "study/capacity/search.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// 100 tasks of a minute each, with nothing between them.
constexpr const char* kBagOfMinutes = "random:tasks=100,width=100,min_cost=60,max_cost=60";

/// Texts are scenario values, variables or options, by their keys in a file.
CapacityResult plan_capacity(const std::multimap<std::string, std::string>& texts) {
  StudyRequest request;
  request.settings.push_back({"mode", "flat", {}});
  for (const auto& [key, text] : texts) {
    if (key == "vary") {
      request.vary.push_back(text);
    } else if (std::ranges::count(scenario_keys(), key, &ScenarioKey::name) > 0) {
      request.settings.push_back({key, text, {}});
    } else {
      request.options.push_back({key, text, {}});
    }
  }
  return capacity(Study(request, Study::Kind::kSearch), {}, false);
}

std::string answer_of(const CapacityResult& result) {
  return result.answer ? result.grid.label(*result.answer) : "none";
}

CapacityResult plan_for_bag(const std::string& platform, const std::string& vary,
                            const std::string& goal) {
  return plan_capacity(
      {{"platform", platform}, {"workflow", kBagOfMinutes}, {"vary", vary}, {"goals", goal}});
}

std::optional<std::size_t> first_place(std::size_t count, const std::function<double(double)>& gap,
                                       std::set<std::size_t>& asked) {
  asked.clear();
  return find_first(count, [&](const std::vector<std::size_t>& places) {
    std::vector<Verdict> verdicts;
    for (const std::size_t place : places) {
      EXPECT_TRUE(place < count && asked.insert(place).second) << place;
      verdicts.push_back({gap(static_cast<double>(place)) <= 0, gap(static_cast<double>(place))});
    }
    return verdicts;
  });
}

TEST(CapacitySearch, FindsEveryThresholdAndEveryWindow) {
  std::set<std::size_t> asked;
  for (const std::size_t count : {1, 2, 7, 200}) {
    for (std::size_t first = 0; first < count; ++first) {
      const auto edge = static_cast<double>(first);
      EXPECT_EQ(first_place(count, [&](double place) { return edge - place; }, asked), first);
      EXPECT_LE(asked.size(), 1 + 8 + (2 * kNeighbours));
      EXPECT_EQ(
          first_place(count, [&](double place) { return std::abs(edge - place); }, asked), first);
    }
    EXPECT_EQ(
        first_place(count, [](double place) { return 1 / (1 + place); }, asked), std::nullopt);
  }
}

TEST(CapacitySearch, FollowsNeighboursPastTheBisectionsAnswer) {
  std::set<std::size_t> asked;
  const auto gap = [](double place) { return place >= 50 || place == 47 || place == 44 ? -1 : 1; };
  EXPECT_EQ(first_place(100, gap, asked), 44U);
}

TEST(Goals, TakeTheUnitsOfTheirFigures) {
  EXPECT_EQ(Goal::parse("p95_wait<=10m").limit, 600);
  EXPECT_EQ(Goal::parse(" jobs.mean_wait < 1.5h ").limit, 5400);
  EXPECT_EQ(Goal::parse("utilization>=70%").limit, 0.7);
  EXPECT_EQ(Goal::parse("master_state_bytes<=4kB").limit, 4000);
  for (const char* bad : {"cost<=10m", "makespan<=5%", "tasks<=1h", "makespan=5", "makespan<="}) {
    EXPECT_NE(refusal([&] { Goal::parse(bad); }), "accepted") << bad;
  }
  for (const Figure& figure : figures()) {
    EXPECT_EQ(Goal::parse(fmt::format("{}>=1", figure.name)).figure, &figure);
  }
}

TEST(Goals, HoldAtTheWorseEndOfTheInterval) {
  EXPECT_TRUE(Goal::parse("makespan<=10").is_met_by({9, 1}));
  EXPECT_FALSE(Goal::parse("makespan<10").is_met_by({9, 1}));
  EXPECT_FALSE(Goal::parse("makespan<=10").is_met_by({9, 1.1}));
  EXPECT_FALSE(Goal::parse("makespan>=8").is_met_by({9, 1.1}));
  EXPECT_TRUE(Goal::parse("makespan<=0.3").is_met_by({0.1 + 0.2, {}}));
}

// On n slots of speed s the bag takes ceil(100 ÷ n) ÷ s minutes.
TEST(Capacity, ABagOfEqualTasks) {
  EXPECT_EQ(answer_of(plan_for_bag("clusters:hosts={n}", "n=1..512", "makespan<=10m")), "n=10");
  EXPECT_EQ(answer_of(plan_for_bag("clusters:hosts={n}", "n=1..512", "makespan<10m")), "n=12");
  EXPECT_EQ(answer_of(plan_for_bag("clusters:count={c},hosts=8", "c=9,2,5,4", "makespan<=3m")),
            "c=5");
  EXPECT_EQ(answer_of(plan_for_bag("clusters:hosts=10,speed={s}", "s=0.5Gf..8Gf", "makespan<=4m")),
            "s=2.5Gf");
  EXPECT_EQ(
      answer_of(plan_capacity({{"platform", "clusters:hosts=7"},
                               {"workflow", "random:tasks={t},width=999,min_cost=60,max_cost=60"},
                               {"vary", "t=1..300"},
                               {"goals", "makespan<=10m"}})),
      "t=70");
}

// Only 20 hosts take at most six minutes and are never idle.
TEST(Capacity, GoalsThatPullApartLeaveAWindow) {
  const CapacityResult result = plan_capacity({{"platform", "clusters:hosts={n}"},
                                               {"workflow", kBagOfMinutes},
                                               {"vary", "n=1..22"},
                                               {"goals", "makespan<=6m"},
                                               {"goals", "utilization>=99%"}});
  EXPECT_EQ(answer_of(result), "n=20");
  EXPECT_THAT(result.warnings, Contains(HasSubstr("hold at n=20 but not at n=21")));
}

TEST(Capacity, JudgesTheBoundAndWarnsOfASingleSeed) {
  std::multimap<std::string, std::string> texts{{"platform", "clusters:hosts=1,speed={s}Mf"},
                                                {"workflow", "random:tasks=2"},
                                                {"vary", "s=100..9000:100"},
                                                {"goals", "makespan<=1h"}};
  EXPECT_THAT(plan_capacity(texts).warnings, Contains(HasSubstr("may be a lucky one")));
  texts.emplace("replications", "4");
  const CapacityResult result = plan_capacity(texts);
  EXPECT_THAT(result.warnings, testing::IsEmpty());
  const auto answer = result.curve.find(result.answer.value());
  const Estimate at = answer->second.sample.estimate(figure("makespan")).value();
  const Estimate below = std::prev(answer)->second.sample.estimate(figure("makespan")).value();
  EXPECT_LE(at.mean + *at.ci95, 3600);
  EXPECT_GT(below.mean + *below.ci95, 3600);
  EXPECT_LT(below.mean, 3600);
}

/// Erlang's C: the share of jobs that wait, at a load in erlangs.
double erlang_share_waiting(int servers, double load) {
  double blocked = 1;
  for (int server = 1; server <= servers; ++server) {
    blocked = load * blocked / (server + (load * blocked));
  }
  return blocked / (1 - (load / servers * (1 - blocked)));
}

// Each limit lies halfway, by ratio, between the theory's values at the answer and one step short.
TEST(Capacity, MMcQueues) {
  constexpr double kService = 1000;
  RandomStream random(1, "queue");
  std::string log = "; Version: 2.2\n";
  double now = 0;
  for (int job = 1; job <= 20'000; ++job) {
    now += random.exponential(kService / 4);
    log += fmt::format("{} {:.0f} -1 {:.0f} 1 -1 -1 1 -1 -1 1 1 1 1 1 1 -1 -1\n", job, now,
                       std::ceil(random.exponential(kService)));
  }
  const Folder folder;
  const std::string path = folder.write("queue.swf", log);
  const auto mean_wait = [&](int servers, double load) {
    return erlang_share_waiting(servers, load) * kService / (servers - load);
  };
  const auto p95_wait = [&](int servers, double load) {
    return std::log(erlang_share_waiting(servers, load) / 0.05) * kService / (servers - load);
  };
  const auto answer = [&](const char* platform, const char* vary, const char* name,
                          double product) {
    return answer_of(plan_capacity({{"platform", platform},
                                    {"workload", path},
                                    {"vary", vary},
                                    {"goals", fmt::format("{}<={}", name, std::sqrt(product))}}));
  };
  EXPECT_EQ(answer("clusters:hosts={c}", "c=5..16", "mean_wait", mean_wait(6, 4) * mean_wait(7, 4)),
            "c=7");
  EXPECT_EQ(answer("clusters:hosts={c}", "c=5..8", "p95_wait", p95_wait(5, 4) * p95_wait(6, 4)),
            "c=6");
  EXPECT_EQ(answer("clusters:hosts=10", "speedup=1..2.25:0.25", "mean_wait",
                   mean_wait(10, 6) * mean_wait(10, 7)),
            "speedup=1.5");
}

// The example has two nodes with GPUs, and jobs that need one.
TEST(Capacity, RemovingTheNodesThatJobsNeedIsNoAnswer) {
  const CapacityResult result = plan_capacity({{"platform", "examples/slurm/slurm.conf"},
                                               {"workload", "examples/slurm/sacct.txt"},
                                               {"remove_nodes", "gpu1:{n}"},
                                               {"vary", "n=0..2"},
                                               {"find", "largest"},
                                               {"goals", "mean_wait<=1d"},
                                               {"goals", "backlog_growth<=100%"}});
  EXPECT_EQ(answer_of(result), "n=1");
}

// Below four hosts nothing waits, because the one wide job is turned away.
TEST(Capacity, APlatformThatRejectsJobsIsNoAnswer) {
  const Folder folder;
  std::multimap<std::string, std::string> texts{
      {"platform", "clusters:hosts={n}"},
      {"workload", folder.write("wide.swf",
                                "1 0 -1 10 1 -1 -1 1 -1 -1 1 1 1 1 1 1 -1 -1\n"
                                "2 20 -1 10 4 -1 -1 4 -1 -1 1 1 1 1 1 1 -1 -1\n")},
      {"vary", "n=1..8"},
      {"goals", "mean_wait<=1"}};
  const CapacityResult result = plan_capacity(texts);
  EXPECT_EQ(answer_of(result), "n=4");
  EXPECT_THAT(result.warnings, Contains(HasSubstr("only because the runs reject jobs")));
  texts.emplace("goals", "rejected<=1");
  EXPECT_EQ(answer_of(plan_capacity(texts)), "n=1");
}

// In ten minutes a slow host does 10 tasks for 1.00 and a fast one 20 for 3.00. With at most six
// slow hosts, two fast ones must do the other 40 tasks: 12.00 in all. Six slow hosts alone take 17
// minutes for 10.20, and five take 20 minutes for 10.00.
TEST(Capacity, TheCheapestMixAndItsFront) {
  const CapacityResult result = plan_capacity({{"platform", "clusters:hosts={a}/{b},speed=1Gf/2Gf"},
                                               {"price", "6/18"},
                                               {"workflow", kBagOfMinutes},
                                               {"vary", "a=0,5,6"},
                                               {"vary", "b=0,2,5"},
                                               {"goals", "makespan<=10m"}});
  EXPECT_EQ(answer_of(result), "a=6, b=2");
  EXPECT_EQ(result.curve.size(), 8U);
  std::vector<std::string> front;
  for (const PointId point : result.front) {
    const Sample& sample = result.curve.at(point).sample;
    front.push_back(fmt::format("{}: {:.2f} {}", result.grid.label(point),
                                sample.estimate(figure("cost"))->mean,
                                sample.estimate(figure("makespan"))->mean / 60));
  }
  // Five of each do 95 tasks in 6.5 minutes, and six and five 101.
  EXPECT_THAT(front, ElementsAre("a=5, b=0: 10.00 20", "a=6, b=0: 10.20 17", "a=6, b=2: 12.00 10",
                                 "a=6, b=5: 13.65 6.5"));
}

TEST(Capacity, TheCommandGivesTheAnswerOrTheNearest) {
  const std::string command = fmt::format(
      "echelon capacity --platform 'clusters:hosts={{n}}' --workflow {} ", kBagOfMinutes);
  const std::string met = command + "--vary n=1..40 --goal 'makespan<=10m'";
  EXPECT_THAT(shell(met + " --json").out, HasSubstr("\"answer\": {\n    \"n\": 10\n  }"));
  EXPECT_EQ(shell(met + " --json -j 1").out, shell(met + " --json -j 3").out);
  EXPECT_THAT(shell(met).out,
              testing::ContainsRegex("\n9 +12.0 .* missed\n10 +10.0 .* met  <- answer"));
  EXPECT_THAT(shell(met + " --find largest").err, HasSubstr("even at n=40, the end of the range"));
  EXPECT_THAT(shell(met + " --exhaustive").out, HasSubstr("\n39 "));

  const std::string unmet = command + "--vary n=1..5 --goal 'makespan<=10m'";
  const Output output = shell(unmet);
  EXPECT_EQ(output.status, 0);
  EXPECT_THAT(output.out, HasSubstr("cannot be met"));
  EXPECT_THAT(output.out, HasSubstr("the nearest is 5 hosts (n=5).\nWith 5 hosts (n=5), the "
                                    "makespan is 20 min, which misses by 100%."));
  EXPECT_THAT(shell(unmet + " --json").out, HasSubstr("\"answer\": null,\n  \"best\": {"));

  const std::map<std::string, std::string> causes{
      {"--vary n=1..5", "no goal is given"},
      {"--vary n=0..5 --goal 'makespan<=1'", "(at n=0)"},
      {"--vary n=1..5:0.5 --goal 'makespan<=1h'", "a whole number"},
      {"--vary n=1..5 --goal 'cost<=1'", "have no cost; give --price"},
      {"--vary n=1..5 --vary transfer=routes --find smallest", "needs a single variable"}};
  for (const auto& [flags, cause] : causes) {
    const Output refused = shell(command + flags);
    EXPECT_EQ(refused.status, 2) << flags;
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace echelon::test
