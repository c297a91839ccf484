#include "support/slurm_case.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class AccountChanges : public SlurmCase {
 protected:
  /// Ann of the lab submits four jobs of one core and a minute at once, to a node of four cores.
  Scenario lab(const std::string& limits, const std::string& change) const {
    const LoggedJob job{0, 60, 1, 1, {{"User", "ann"}, {"Account", "lab"}, {"QOS", "normal"}}};
    Scenario scenario = site("NodeName=n1 CPUs=4", {job, job, job, job});
    scenario.associations =
        folder.write("assoc.txt", "Account|User|Share|GrpTRES|MaxJobs\n" + limits);
    scenario.qos = folder.write("qos.txt", "Name|MaxTRESPU\nnormal|\n");
    scenario.account_set = change;
    return scenario;
  }
};

TEST_F(AccountChanges, SetRaiseAndLiftLimits) {
  const std::string two = "lab||1|cpu=2|\nlab|ann|1||\n";
  EXPECT_THAT(starts(lab(two, "")), ElementsAre(0, 0, 60, 60));
  EXPECT_THAT(starts(lab(two, "account=Lab GrpTRES=cpu=3")), ElementsAre(0, 0, 0, 60));
  EXPECT_THAT(starts(lab(two, "account=lab GrpTRES=cpu=-1")), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(starts(lab(two, "account=lab GrpTRES=mem=1T")), ElementsAre(0, 0, 60, 60));
  EXPECT_THAT(starts(lab(two, "user=ann MaxJobs=1")), ElementsAre(0, 60, 120, 180));
  EXPECT_THAT(starts(lab(two, "account=lab GrpTRES=cpu=-1;qos=normal MaxTRESPU=cpu=3")),
              ElementsAre(0, 0, 0, 60));
}

TEST_F(AccountChanges, ReachTheUsersThatInheritALimit) {
  EXPECT_THAT(starts(lab("lab||1||1\nlab|ann|1||1\n", "account=lab MaxJobs=3")),
              ElementsAre(0, 0, 0, 60));
  EXPECT_THAT(starts(lab("lab||1||1\nlab|ann|1||2\n", "account=lab MaxJobs=3")),
              ElementsAre(0, 0, 60, 60));
}

TEST_F(AccountChanges, SharesDecideWhoGoesFirst) {
  const auto job_of = [](const std::string& account, int submit) {
    return LoggedJob{submit, 600, 10, 1, {{"User", account}, {"Account", account}}};
  };
  // Each account has used the core for ten minutes when their second jobs compete for it.
  Scenario scenario =
      site("NodeName=n1 CPUs=1\nPriorityWeightFairshare=1000",
           {job_of("a", 0), job_of("b", 1), job_of("a", 700), job_of("b", 700)}, "slurm");
  scenario.account_set = "account=a Fairshare=10";
  std::vector<double> times = starts(scenario);
  EXPECT_LT(times.at(2), times.at(3));
  scenario.account_set = "account=b Fairshare=10";
  times = starts(scenario);
  EXPECT_GT(times.at(2), times.at(3));
}

TEST_F(AccountChanges, FaultsAreNamed) {
  const auto fault = [&](const std::string& change) {
    return refusal([&] { run(lab("lab||1||\nlab|ann|1||\n", change)); });
  };
  EXPECT_THAT(fault("account=lap Fairshare=2"), HasSubstr("no account 'lap'; did you mean 'lab'"));
  EXPECT_THAT(fault("user=ann account=root MaxJobs=2"), HasSubstr("no user 'ann' in the account"));
  EXPECT_THAT(fault("qos=high Priority=2"), HasSubstr("no QOS 'high'"));
  EXPECT_THAT(fault("account=lab Fairshar=2"), HasSubstr("did you mean 'Fairshare'"));
  EXPECT_THAT(fault("account=lab GrpTRES=64"), HasSubstr("such as cpu=64"));
  EXPECT_THAT(fault("account=lab"), HasSubstr("and then its new values"));
  EXPECT_THAT(fault("Fairshare=2"), HasSubstr("and then its new values"));
  EXPECT_THAT(fault("account=lab set Fairshare=2"), HasSubstr("'set'"));
}

TEST_F(AccountChanges, ANewNodeJoinsAPartitionThatListsItsNodes) {
  Scenario scenario = site("NodeName=n1 CPUs=1\nPartitionName=batch Nodes=n1", {{}, {}});
  scenario.slurm_set = "NodeName=big1 CPUs=1 Partitions=batch";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 0));
}

}  // namespace
}  // namespace echelon::test
