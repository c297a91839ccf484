// The limits of Slurm's QOS and associations, against worked cases.

#include "support/slurm_rules.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(SlurmRules, EachLimitHoldsBackItsOwnJobsAndIsNamed) {
  struct Case {
    std::string qos;
    std::string account;
    std::string user;
    std::string reason;
  };
  const LoggedJob ann{
      0, 60, 1, 2, {{"User", "ann"}, {"Account", "lab"}, {"ReqTRES", "mem=2G,gres/gpu=1"}}};
  for (const auto& [qos, account, user, reason] :
       {Case{"cpu=3|||", "||", "||", "QOSMaxCpuPerUserLimit"},
        Case{"|1||", "||", "||", "QOSMaxJobsPerUserLimit"},
        Case{"||gres/gpu=1|", "||", "||", "MaxGRESPerAccount"},
        Case{"|||mem=3G", "||", "||", "QOSGrpMemLimit"},
        Case{"|||", "cpu=2||", "||", "AssocGrpCpuLimit"},
        Case{"|||", "|1|", "||", "AssocMaxJobsLimit"},
        Case{"|||", "||", "||cpu=3", "AssocGrpCPURunMinutesLimit"}}) {
    Scenario scenario = site(
        "NodeName=n CPUs=8 RealMemory=64000 Gres=gpu:4",
        {ann, ann, {0, 60, 1, 1, {{"User", "bo"}, {"Account", "other"}, {"QOS", "free"}}}}, "fcfs");
    scenario.qos =
        folder.write("qos.txt", "Name|MaxTRESPU|MaxJobsPU|MaxTRESPA|GrpTRES\nfree\nnormal|" + qos);
    scenario.associations = folder.write(
        "assoc.txt",
        fmt::format("Account|User|GrpTRES|MaxJobs|GrpTRESRunMins\nlab||{}\nlab|ann|{}\n", account,
                    user));
    EXPECT_THAT(starts(scenario), ElementsAre(0, 60, 0)) << reason;
    EXPECT_THAT(reasons(scenario, 2), ElementsAre(reason + " 0-60"));
    scenario.slurm_set = "AccountingStorageEnforce=associations";
    EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 0)) << reason;
  }
}

// The second job waits 1,850 s for its user's limit, and the third 2,450 s for both cores.
TEST_F(SlurmRules, WaitingForALimitIsToldFromWaitingForNodes) {
  std::vector<LoggedJob> jobs{{0, 1850, 40, 1, {{"User", "ann"}}},
                              {0, 600, 10, 1, {{"User", "ann"}}},
                              {0, 60, 1, 2, {{"User", "bo"}}}};
  const auto result = [&] {
    Scenario scenario = site("NodeName=n CPUs=2", jobs, "fcfs");
    scenario.qos = folder.write("qos.txt", "Name|MaxJobsPU\nnormal|1\n");
    return run(scenario);
  };
  const auto names_limit = Contains(HasSubstr("held by limits, above all QOSMaxJobsPerUserLimit"));
  EXPECT_NEAR(result().metrics.limit_wait_share.value(), 1850.0 / (1850 + 2450), 0.01);
  EXPECT_THAT(result().warnings, testing::Not(names_limit));
  jobs.pop_back();
  for (int place = 1; place < 200; ++place) {
    jobs.push_back({400 * place, 600, 10, 1, {{"User", "ann"}}});
  }
  EXPECT_EQ(result().metrics.limit_wait_share, 1);
  EXPECT_THAT(result().warnings,
              AllOf(names_limit, Contains(HasSubstr("the limits let too few of them run"))));
  jobs.resize(1);
  EXPECT_EQ(result().metrics.limit_wait_share, std::nullopt);
}

TEST_F(SlurmRules, ALimitOfAQosOverridesThatOfAnAssociation) {
  Scenario scenario =
      site("NodeName=n CPUs=8",
           std::vector<LoggedJob>(3, {0, 60, 1, 1, {{"User", "ann"}, {"Account", "lab"}}}));
  scenario.associations = folder.write("assoc.txt", "Account|User|MaxJobs\nlab|ann|1\n");
  scenario.qos = folder.write("qos.txt", "Name|MaxJobsPU\nnormal|2\nsmall|1\n");
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 60));
  scenario.slurm_set = "PartitionName=p Nodes=n QOS=small";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 60, 120));
}

TEST_F(SlurmRules, JobsThatShareANodeCountItOnce) {
  Scenario scenario = site("NodeName=n[1-2] CPUs=2", std::vector<LoggedJob>(3));
  scenario.qos = folder.write("qos.txt", "Name|MaxTRESPU\nnormal|node=1\n");
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0, 60));
}

TEST_F(SlurmRules, ALimitOnNodesCountsAsALimit) {
  Scenario scenario = site("NodeName=n[1-4] CPUs=1", {{0, 900, 15}, {0, 900, 15}});
  scenario.qos = folder.write("qos.txt", "Name|MaxTRESPU\nnormal|node=1\n");
  EXPECT_EQ(run(scenario).metrics.limit_wait_share, 1);
}

}  // namespace
}  // namespace echelon::test
