// Slurm's rules, against worked cases. Most use `easy`, which starts a job the moment it can.

#include <nlohmann/json.hpp>

#include "study/inspect/inspection.hpp"
#include "study/waits/log_backtest.hpp"
#include "support/dax.hpp"
#include "support/slurm_rules.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(SlurmRules, AJobGoesWhereItsMemoryGpusAndFeaturesAre) {
  const Scenario scenario = site(
      "NodeName=small CPUs=32 RealMemory=8000 Features=intel\n"
      "NodeName=fat CPUs=32 RealMemory=1000000 Features=amd,ib Weight=2\n"
      "NodeName=v CPUs=32 RealMemory=8000 Gres=gpu:v100:2 Features=intel,ib Weight=3\n"
      "NodeName=a CPUs=32 RealMemory=8000 Gres=gpu:a100:2 Weight=4",
      {{0, 60, 1, 1},
       {0, 60, 1, 8, {{"ReqMem", "900Gn"}}},
       {0, 60, 1, 1, {{"ReqTRES", "gres/gpu=1"}}},
       {0, 60, 1, 1, {{"ReqTRES", "gres/gpu:a100=1,gres/gpu=1"}}},
       {0, 60, 1, 1, {{"Constraints", "intel&ib"}}},
       {0, 60, 1, 1, {{"Constraints", "(arm|amd)&ib"}}},
       {0, 60, 1, 8, {{"ReqMem", "2000Mc"}}}});
  EXPECT_THAT(hosts(scenario), ElementsAre("small", "fat", "v", "a", "v", "fat", "fat"));
}

TEST_F(SlurmRules, MemoryLimitsJobsOnlyWhereItIsAResource) {
  const std::vector<LoggedJob> jobs(3, {0, 60, 1, 1, {{"ReqMem", "4G"}}});
  const std::string node = "NodeName=n CPUs=4 RealMemory=8192\nSelectTypeParameters=";
  EXPECT_THAT(starts(site(node + "CR_Core_Memory", jobs)), ElementsAre(0, 0, 60));
  EXPECT_THAT(starts(site(node + "CR_Core", jobs)), ElementsAre(0, 0, 0));
  EXPECT_THAT(starts(site(node + "CR_Core_Memory\nDefMemPerCPU=5000", {{}, {}})),
              ElementsAre(0, 60));
}

TEST_F(SlurmRules, ExclusiveJobsShareNoNode) {
  const std::string node = "NodeName=n CPUs=8\n";
  EXPECT_THAT(starts(site(node + "PartitionName=p Nodes=n OverSubscribe=EXCLUSIVE", {{}, {}})),
              ElementsAre(0, 60));
  EXPECT_THAT(starts(site(node + "SelectType=select/linear", {{}, {}})), ElementsAre(0, 60));
  EXPECT_THAT(
      starts(site(node, {{0, 60, 1, 1, {{"SubmitLine", "sbatch --exclusive job.sh"}}}, {}})),
      ElementsAre(0, 60));
  EXPECT_THAT(
      starts(site(node, {{0, 60, 1, 1, {{"SubmitLine", "sbatch job.sh --exclusive"}}}, {}})),
      ElementsAre(0, 0));
}

TEST_F(SlurmRules, OnlyAJobThatGotWholeNodesIsTakenForExclusive) {
  const LoggedJob with_gpu{0, 60, 1, 3, {{"ReqTRES", "cpu=1"}}};
  EXPECT_THAT(starts(site("NodeName=n CPUs=6", {with_gpu, with_gpu})), ElementsAre(0, 0));
  EXPECT_THAT(
      starts(site("NodeName=a CPUs=3 Weight=9\nNodeName=b CPUs=6", {with_gpu, with_gpu, with_gpu})),
      ElementsAre(0, 0, 60));
}

TEST_F(SlurmRules, TheCoresOfATaskShareANode) {
  const auto result = [&](const char* line) {
    return run(site("NodeName=n[1-2] CPUs=4", {{0, 60, 1, 8, {{"SubmitLine", line}}}, {}}));
  };
  EXPECT_EQ(result("sbatch -n 8 job.sh").metrics.jobs.rejected, 0);
  for (const char* line :
       {"sbatch -n 1 -c 8 job.sh", "sbatch -n1 job.sh", "sbatch --ntasks=1 job.sh"}) {
    EXPECT_EQ(result(line).metrics.jobs.rejected, 1) << line;
  }
  EXPECT_THAT(result("sbatch -n 8 -w n1 job.sh").warnings,
              Contains(HasSubstr("'-w', which is not simulated")));
}

TEST_F(SlurmRules, ASumOfMemoryMayLieUnevenlyOnUnlikeNodes) {
  const auto rejected = [&](int small_cores, const char* memory) {
    const Scenario scenario =
        site(fmt::format("NodeName=a CPUs={} RealMemory=1000\nNodeName=b CPUs=6 RealMemory=3000",
                         small_cores),
             {{0, 60, 1, small_cores + 6, {{"NNodes", "2"}, {"AllocTRES", memory}}}, {}});
    return run(scenario, {"", true, {}}).metrics.jobs.rejected;
  };
  EXPECT_EQ(rejected(2, "mem=4000M"), 0);
  EXPECT_EQ(rejected(6, "mem=4000M"), 0);
  EXPECT_EQ(rejected(6, "mem=4001M"), 1);
}

TEST_F(SlurmRules, ATimeLimitHoldsWhetherOrNotTheJobReachedIt) {
  const Scenario scenario = site("NodeName=n CPUs=4\nPartitionName=p Nodes=n MaxTime=60",
                                 {{0, 7200, 120}, {0, 600, 120}, {0, 3630, 60}});
  EXPECT_EQ(run(scenario).metrics.jobs.rejected, 2);
}

// With the default hour for its limit, the third job would fit before the second.
TEST_F(SlurmRules, AnUnlimitedJobIsPlannedWithTheLongestTime) {
  Scenario scenario = site("NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL DefaultTime=60", {});
  scenario.workload = folder.write("log.txt",
                                   "JobID|Submit|ElapsedRaw|Timelimit|NCPUS|NNodes\n"
                                   "1|1704067200|7200|02:00:00|4|1\n2|1704067210|600|00:10:00|8|"
                                   "2\n3|1704067220|60|UNLIMITED|4|1\n");
  EXPECT_THAT(starts(scenario), ElementsAre(0, 7200, 7800));
}

TEST_F(SlurmRules, AQosGoesAheadOnlyOfThoseThatItMayPreempt) {
  const auto job = [](int submit, const char* qos) {
    return LoggedJob{submit, 60, 1, 1, {{"QOS", qos}}};
  };
  const auto order = [&](const std::vector<LoggedJob>& jobs) {
    Scenario scenario = site(
        "NodeName=n CPUs=1\nPriorityWeightQOS=1000\nPreemptType=preempt/qos\nPreemptMode=REQUEUE",
        jobs, "fcfs");
    scenario.qos = folder.write(
        "qos.txt", "Name|Priority|Preempt\nlow|0|\nurgent|10|normal\nnormal|20|\ntop|30|\n");
    return starts(scenario);
  };
  EXPECT_THAT(order({job(0, "low"), job(1, "low"), job(2, "normal")}), ElementsAre(0, 120, 60));
  EXPECT_THAT(
      order({job(0, "low"), job(1, "low"), job(2, "normal"), job(3, "urgent"), job(4, "top")}),
      ElementsAre(0, 240, 180, 120, 60));
}

TEST_F(SlurmRules, ReservationsMayRepeatOrLackNodesAndOutagesAnEnd) {
  const auto with = [&](const char* rows, const LoggedJob& second) {
    Scenario scenario = site("NodeName=n CPUs=1", {{}, second});
    scenario.reservations =
        folder.write("table.txt", std::string("Name,Start,End,Nodes,Kind\n") + rows);
    return starts(scenario).back();
  };
  const LoggedJob of_class{4000, 60, 1, 1, {{"Reservation", "class"}}};
  EXPECT_EQ(with("class,10m,20m,n,reservation\nclass,1h,2h,n,reservation\n", of_class), 4000);
  EXPECT_EQ(with("class,10m,20m,n,reservation\nclass,2h,3h,n,reservation\n", of_class), 7200);
  EXPECT_EQ(with("class,10m,9h,(null),reservation\n", of_class), 4000);
  EXPECT_EQ(with("disk,10m,Unknown,n,outage\n", {4000}), 4000);
}

// In the order of the log, the two narrow jobs would share a node and leave no room for the last.
TEST_F(SlurmRules, JobsThatRanAtTheWindowAllGoOn) {
  const auto job = [](int submit, int start, int cores, const char* partition) {
    return LoggedJob{submit,
                     1000,
                     20,
                     cores,
                     {{"Start", std::to_string(1'704'067'200 + start)}, {"Partition", partition}}};
  };
  Scenario scenario = site(
      "NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL\nPartitionName=high Nodes=ALL "
      "PriorityTier=9",
      {job(0, 0, 1, "p"), job(0, 0, 1, "p"), job(0, 0, 3, "p"), job(0, 0, 3, "p"),
       job(10, 1000, 4, "high"), job(600, 1000, 1, "p")});
  scenario.window = "10m..";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 0, 0, 400, 400));
}

TEST_F(SlurmRules, AChangeToANodeCountsOrIsRefused) {
  Scenario scenario = site("", {{}, {}});
  scenario.platform = folder.write("nodes.txt", "NodeName=n CPUEfctv=1 CPUTot=1 Partitions=p\n");
  scenario.slurm_set = "NodeName=n CPUs=2 Cores=2";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0));
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("not simulated: Cores")));
  scenario.slurm_set = "NodeName=m CPUs=2";
  EXPECT_THAT([&] { run(scenario); },
              testing::ThrowsMessage<InputError>(HasSubstr("'m' is in no partition")));
}

TEST_F(SlurmRules, WithoutTheDatabaseAgeAndFairShareDoNotCount) {
  const Scenario scenario = site(
      "NodeName=n "
      "CPUs=1\nPriorityWeightFairshare=1000\nAccountingStorageType=accounting_storage/none",
      {{0, 900, 15, 1, {{"User", "ann"}}},
       {1, 60, 1, 1, {{"User", "ann"}}},
       {2, 60, 1, 1, {{"User", "bo"}}}});
  EXPECT_THAT(starts(scenario), ElementsAre(0, 900, 960));
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("Slurm ignores PriorityWeightAge")));
}

TEST_F(SlurmRules, NodesAreFilledByBestFitOrByLeastLoad) {
  const std::vector<LoggedJob> jobs{{0, 60, 1, 3}, {0, 60, 1, 6}, {0, 60, 1, 2}};
  EXPECT_THAT(hosts(site("NodeName=n[1-3] CPUs=8", jobs)), ElementsAre("n1", "n2", "n2"));
  EXPECT_THAT(hosts(site("NodeName=n[1-3] CPUs=8\nSelectTypeParameters=CR_Core,CR_LLN", jobs)),
              ElementsAre("n1", "n2", "n3"));
}

// The first job leaves 2, 4 and 4 cores free.
TEST_F(SlurmRules, TheCoresOfAJobLieOnItsNodesAsItAsked) {
  const auto start_of = [&](int cores, const std::string& nodes, const std::string& line) {
    return starts(
               site("NodeName=n[1-3] CPUs=4",
                    {{0, 60, 1, 2}, {0, 60, 1, cores, {{"NNodes", nodes}, {"SubmitLine", line}}}}))
        .back();
  };
  EXPECT_EQ(start_of(9, "3", ""), 60);
  EXPECT_EQ(start_of(9, "3", "sbatch -N 3 -n 9 x"), 0);
  EXPECT_EQ(start_of(8, "2", "sbatch -N2 -n8 x"), 0);
  EXPECT_EQ(start_of(10, "1", "sbatch --ntasks=10 x"), 0);
}

TEST_F(SlurmRules, AJobThatNoNodeOrLimitAllowsIsRejectedAndNamed) {
  Scenario scenario =
      site("NodeName=n[1-16] CPUs=4 RealMemory=16000\nPartitionName=p Nodes=ALL MaxTime=60",
           {{0, 60, 1, 32, {{"ReqMem", "900G"}}}, {0, 60, 61}, {0, 60, 1, 4}, {}});
  scenario.qos = folder.write("qos.txt", "Name|MaxTRESPU\nnormal|cpu=3\n");
  const RunResult result = run(scenario, {"", true, {}});
  EXPECT_EQ(result.metrics.jobs.rejected, 3);
  EXPECT_THAT(
      result.warnings,
      AllOf(Contains("job 1 is rejected: it needs 32 cores, 900G of memory on 1 node, which the "
                     "partition p does not have"),
            Contains(
                "job 2 is rejected: it asks for 3660 s, and its partition's MaxTime allows 3600 s"),
            Contains(
                "job 3 is rejected: it needs 4 cores, and QOSMaxCpuPerUserLimit allows 3 cores")));
}

TEST_F(SlurmRules, OtherPlatformsHoldALogToItsNodesOnlyUnderNodeLimits) {
  Scenario scenario = site("", {{0, 60, 1, 32, {{"ReqMem", "900G"}}}, {}});
  scenario.platform = "clusters:count=1,hosts=16,cores=4";
  EXPECT_EQ(run(scenario).metrics.jobs.rejected, 0);
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("only their cores count")));
  scenario.node_limits = "strict";
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("job 1 is rejected")));
  scenario.node_limits = "";
  scenario.scheduler = "slurm";
  EXPECT_THAT(run(scenario).warnings, Contains(HasSubstr("job 1 is rejected")));
}

// Half a second after a submission or an end, but three seconds after the last loop.
TEST_F(SlurmRules, TheMainLoopWaitsForTheControllersNextLook) {
  const std::vector<LoggedJob> jobs{{0, 20}, {1, 20}, {5, 20}};
  EXPECT_THAT(starts(site("NodeName=n CPUs=2", jobs, "slurm")), ElementsAre(0.5, 3.5, 21));
  EXPECT_THAT(starts(site("NodeName=n CPUs=2\nEpilog=/bin/true", jobs, "slurm")),
              ElementsAre(0.5, 3.5, 20.5));
  EXPECT_THAT(
      starts(site("NodeName=n CPUs=2\nSchedulerParameters=batch_sched_delay=10", jobs, "slurm")),
      ElementsAre(0.5, 10.5, 21));
}

// Two jobs are tried at each event, and all of them each minute.
TEST_F(SlurmRules, TheQuickLoopStopsAtItsDepth) {
  EXPECT_THAT(
      starts(site("NodeName=n "
                  "CPUs=4\nSchedulerType=sched/builtin\nSchedulerParameters=default_queue_depth=1",
                  std::vector<LoggedJob>(3, {0, 600, 10}), "slurm")),
      ElementsAre(0.5, 0.5, 60));
}

// The third job needs the full loop, which comes within a minute, so the mean wait is at most 61/3.
TEST_F(SlurmRules, ABacktestPutsAGapWithinTheCyclesDownToChance) {
  const auto backtest = [&](int third_start) {
    std::vector<LoggedJob> jobs(3, {0, 600, 10, 1, {{"Start", "1704067200"}}});
    jobs.back().more["Start"] = std::to_string(1'704'067'200 + third_start);
    return backtest_log(site(
        "NodeName=n CPUs=4\nSchedulerType=sched/builtin\nSchedulerParameters=default_queue_depth=1",
        jobs, "slurm"));
  };
  const auto is_chance = Contains(testing::Field(&GapCause::kind, "chance"));
  const LogBacktest early = backtest(20);
  EXPECT_DOUBLE_EQ(early.chance.value().most.value(), 61.0 / 3);
  // Twenty phases that are spread evenly leave no gap of a tenth of the minute.
  EXPECT_LT(early.chance.value().least.value(), 7.0 / 3);
  EXPECT_NEAR(early.chance.value().mean.value(), 31.0 / 3, 1);
  EXPECT_THAT(early.causes, is_chance);
  EXPECT_THAT(early.summary, HasSubstr("too short to say"));
  const LogBacktest late = backtest(200);
  EXPECT_THAT(late.causes, testing::Not(is_chance));
  EXPECT_THAT(late.summary, HasSubstr("predicts to be too short"));
}

TEST_F(SlurmRules, InspectSumsPartitionsAndKindsOfNodes) {
  const Scenario scenario = site(
      "NodeName=c[1-3] CPUs=8 RealMemory=1024\nNodeName=g CPUs=4 RealMemory=2048 Gres=gpu:2\n"
      "PartitionName=all Nodes=ALL\nPartitionName=short Nodes=c[2-3] MaxTime=30 Default=YES",
      {});
  const nlohmann::json json = nlohmann::json::parse(to_json(inspect(scenario.platform, 1)));
  EXPECT_EQ(json["partitions"], nlohmann::json::parse(R"([
    {"name": "all", "is_default": false, "max_time": null, "hosts": 4, "cores": 28,
     "memory": 5368709120, "gpus": 2},
    {"name": "short", "is_default": true, "max_time": 1800, "hosts": 2, "cores": 16,
     "memory": 2147483648, "gpus": 0}])"));
  std::map<std::string, int> kinds;
  for (const nlohmann::json& kind : json["node_kinds"]) {
    kinds[kind["name"]] = kind["hosts"];
  }
  EXPECT_EQ(kinds, (std::map<std::string, int>{{"c1", 1}, {"c2", 2}, {"g", 1}}));
}

// Backfill runs at 15 s, 45 s and so on. The first job ends just after the full loop of 600 s, so
// the next loop comes at 603 s.
TEST_F(SlurmRules, BackfillStartsOnlyJobsThatEndInTime) {
  const std::vector<LoggedJob> later{{20, 100, 20, 4}, {20, 100, 2, 4}};
  EXPECT_THAT(starts(with_a_gap("", later)), ElementsAre(0.5, 603, 663.5, 45));
  for (const char* settings :
       {"SchedulerType=sched/builtin", "SchedulerParameters=bf_max_job_test=2",
        "SchedulerParameters=bf_max_job_user=2"}) {
    EXPECT_THAT(starts(with_a_gap(settings, later)), ElementsAre(0.5, 603, 663.5, 663.5))
        << settings;
  }
  // The wide job's start lies beyond the window, so nothing is kept free for it.
  EXPECT_EQ(starts(with_a_gap("SchedulerParameters=bf_window=5", later))[2], 45);
}

TEST_F(SlurmRules, ExplainGivesSlurmsReasons) {
  const Scenario scenario = with_a_gap("", {{20, 100, 2, 4}});
  EXPECT_THAT(reasons(scenario, 2), ElementsAre("None 10-10.5", "Resources 10.5-603"));
  EXPECT_THAT(reasons(scenario, 3), ElementsAre("None 20-20.5", "Priority 20.5-45"));
  EXPECT_THAT(
      shell(fmt::format("echelon explain --platform {} --workload {} --job 3", scenario.platform,
                        scenario.workload))
          .out,
      AllOf(HasSubstr("a job ahead of it waited"), HasSubstr("It was started by backfill")));
}

TEST_F(SlurmRules, AWaitingJobHoldsUpOnlyTheNodesOfItsPartition) {
  const std::string lines =
      "NodeName=n[1-3] CPUs=1\nPartitionName=a Nodes=n[1-2] Default=YES\nPartitionName=b "
      "Nodes=n[2-3]";
  const LoggedJob in_b{0, 60, 1, 1, {{"Partition", "b"}}};
  EXPECT_THAT(starts(site(lines, {{}, {0, 60, 1, 2, {{"NNodes", "2"}}}, in_b, in_b}, "fcfs")),
              ElementsAre(0, 60, 0, 60));
}

TEST_F(SlurmRules, ASettingToTryThatChangesNothingIsNamed) {
  Scenario scenario = site("NodeName=n CPUs=1\nPartitionName=p Nodes=n", {{}});
  scenario.slurm_set = "bf_interval=300;PriorityWeightFairshar=0;PartitionName=p MinNodes=2";
  EXPECT_THAT(run(scenario).warnings,
              Contains(AllOf(HasSubstr("bf_interval"), HasSubstr("PriorityWeightFairshar"),
                             HasSubstr("MinNodes"))));
  scenario.slurm_set = "PartitionName=q MaxTime=5";
  EXPECT_THAT([&] { run(scenario); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("no partition 'q'")));
}

// The victim is eligible again 121 s after it was killed.
TEST_F(SlurmRules, PreemptionRequeuesAsFewJobsAsItMust) {
  const std::vector<LoggedJob> jobs{
      {0, 600, 10, 2}, {0, 600, 10, 2}, {100, 60, 1, 2, {{"Partition", "own"}, {"QOS", "rush"}}}};
  const std::string lines =
      "NodeName=n CPUs=4\nPartitionName=all Nodes=n Default=YES\nPartitionName=own "
      "Nodes=n\nPreemptMode=REQUEUE\n";
  Scenario scenario = site(lines + "PreemptType=preempt/partition_prio", jobs);
  scenario.slurm_set = "PartitionName=own PriorityTier=2";
  EXPECT_THAT(story_of(scenario), ElementsAre("1 n 0-100 killed", "3 n 100-160 done",
                                              "2 n 0-600 done", "1 n 221-821 done"));
  EXPECT_THAT(reasons(scenario, 1), ElementsAre("BeginTime 100-221"));
  scenario.slurm_set += ";PartitionName=all GraceTime=30";
  EXPECT_THAT(starts(scenario), ElementsAre(251, 0, 130));
  scenario.slurm_set += " PreemptMode=OFF";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 600));

  scenario = site(lines + "PreemptType=preempt/qos", jobs);
  scenario.qos = folder.write("qos.txt", "Name|Preempt\nnormal|\nrush|normal\n");
  EXPECT_THAT(starts(scenario), ElementsAre(221, 0, 100));
}

TEST_F(SlurmRules, AReservationIsSeenComingAndAnOutageIsNot) {
  Scenario scenario =
      site("NodeName=n CPUs=4",
           {{0, 60, 20}, {0, 60, 5}, {0, 60, 1, 1, {{"Reservation", "class"}}}, {700}});
  scenario.reservations =
      folder.write("r.csv", "Name,Start,End,Nodes\nclass,2024-01-01T00:10:00,15m,n\n");
  EXPECT_THAT(starts(scenario), ElementsAre(900, 0, 600, 900));
  EXPECT_THAT(reasons(scenario, 1), ElementsAre("ReqNodeNotAvail 0-900"));
  scenario.reservations = folder.write("events.txt",
                                       "Cluster|NodeName|TimeStart|TimeEnd|State|Reason\nc||2024-"
                                       "01-01T00:00:00|Unknown||Cluster Registered TRES\n"
                                       "c|n|2024-01-01T00:10:00|2024-01-01T00:15:00|DRAIN|disk\n");
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 0, 900));
}

TEST_F(SlurmRules, TheComponentsOfAJobStartTogetherEachInItsPartition) {
  Scenario scenario = site(
      "NodeName=c CPUs=4\nNodeName=g CPUs=4\nPartitionName=cpu Nodes=c\nPartitionName=gpu Nodes=g",
      {}, "fcfs");
  scenario.workload =
      folder.write("het.txt",
                   "JobID|Submit|ElapsedRaw|AllocCPUS|NNodes|Partition\n1|1704067200|100|3|1|gpu\n"
                   "2+0|1704067201|50|1|1|cpu\n2+1|1704067201|60|2|1|gpu\n");
  EXPECT_THAT(story_of(scenario), ElementsAre("1 g 0-100 done", "2 c 100-160 done"));
}

TEST_F(SlurmRules, NodesCanBeAddedAndRemoved) {
  Scenario scenario = site(
      "NodeName=n[1-2] CPUs=1\nNodeName=other CPUs=1\nPartitionName=p Nodes=n[1-2] "
      "Default=YES\nPartitionName=q Nodes=other",
      std::vector<LoggedJob>(4));
  scenario.add_nodes = "n1:1;other:5";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 0, 60));
  scenario.add_nodes = "n1:0";
  scenario.remove_nodes = "n1:1";
  EXPECT_THAT(hosts(scenario), ElementsAre("n1", "n1", "n1", "n1"));
  scenario.remove_nodes = "n[1]";
  EXPECT_THAT(hosts(scenario), ElementsAre("n2", "n2", "n2", "n2"));
  scenario.remove_nodes = "n1:3";
  EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr("the cluster has only 2"));
  scenario.remove_nodes = "othre";
  EXPECT_THAT(refusal([&] { run(scenario); }), HasSubstr("did you mean 'other'"));
}

TEST_F(SlurmRules, WorkflowsShareTheQueueAndItsLimits) {
  Scenario scenario = site(
      "NodeName=n CPUs=4\nNodeName=g CPUs=4 Gres=gpu:1\nPartitionName=cpu Nodes=n "
      "Default=YES\nPartitionName=gpu Nodes=g",
      {{0, 100, 2, 1, {{"User", "bo"}, {"Account", "other"}}}});
  scenario.workflow = folder.write("w.dax", dax_of({{"a"}, {"b"}, {"c"}}));
  scenario.runtimes = folder.write("needs.csv", "task,runtime,gpus\na,10,0\nb,10,0\nc,10,1\n");
  scenario.associations = folder.write("assoc.txt", "Account|User|MaxJobs\nlab|ann|1\nother|bo\n");
  scenario.submit_as = "user=ann";
  EXPECT_THAT(story_of(scenario),
              ElementsAre("a n 0-10 done", "b n 10-20 done", "c g 20-30 done", "1 n 0-100 done"));
  const Breakdown breakdown = run(scenario).breakdown.value();
  const auto turnarounds = [](const std::vector<GroupMetrics>& groups) {
    std::vector<std::string> all;
    all.reserve(groups.size());
    for (const GroupMetrics& group : groups) {
      all.push_back(fmt::format("{} {}", group.name, group.jobs.p95_turnaround));
    }
    return all;
  };
  EXPECT_THAT(turnarounds(breakdown.kinds), ElementsAre("rigid 100", "workflow 30"));
  EXPECT_THAT(turnarounds(breakdown.accounts), ElementsAre("lab 30", "other 100"));
  EXPECT_THAT(turnarounds(breakdown.users), ElementsAre("ann 30", "bo 100"));
  EXPECT_THAT(turnarounds(breakdown.partitions), ElementsAre("cpu 100"));
}

// The plain policy is held to a naive one elsewhere.
TEST_F(SlurmRules, WithNothingToTellJobsApartFcfsIsThePlainOne) {
  Scenario scenario;
  scenario.platform = "clusters:count=1,hosts=16,cores=8";
  scenario.workload = "examples/logs/sample.swf";
  scenario.scheduler = "fcfs";
  const double plain = run(scenario).metrics.jobs.mean_wait;
  scenario.slurm_set = "PriorityType=priority/basic";
  EXPECT_GT(plain, 0);
  EXPECT_EQ(run(scenario).metrics.jobs.mean_wait, plain);
}

TEST_F(SlurmRules, TheyComposeWithModesFailuresCostsAndBackups) {
  for (const char* scheduler : {"slurm", "fcfs", "easy", "conservative"}) {
    for (const auto& [key, value] : std::vector<std::pair<const char*, const char*>>{
             {"dynamics", "failures:mtbf=20m,mttr=2m"},
             {"dynamics", "estimates:"},
             {"control", "costs:decide=10ms,message=1ms"},
             {"information", "polling"},
             {"storage", "master:blocking=yes"},
             {"speculation", "late"},
             {"platform", "clusters:count=2,hosts=3,cores=32,memory=128GB,speed=1Gf+2Gf"}}) {
      Scenario scenario = load_scenario("tests/samples/slurm/tiers/scenario.json");
      scenario.scheduler = scheduler;
      scenario.window = "..5m";
      scenario.workflow = "montage:tasks=31,min_cost=5,max_cost=60";
      scenario.modes = all_modes();
      set_value(scenario, key, value);
      scenario.reservations = "";
      SCOPED_TRACE(fmt::format("{} {}", scheduler, value));
      for (const ModeResult& mode : compare(scenario, {"", true, {}}).modes) {
        EXPECT_GT(mode.runs.front().jobs.completed, 20) << mode.mode;
        EXPECT_EQ(mode.runs.front().jobs.rejected, 0) << mode.mode;
      }
    }
  }
}

}  // namespace
}  // namespace echelon::test
