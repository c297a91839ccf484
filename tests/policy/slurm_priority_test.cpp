// Slurm's priorities and fair share, against worked cases.

#include <array>
#include <cmath>

#include "policy/priority/fair_share.hpp"
#include "support/slurm_rules.hpp"

namespace echelon::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// Age is 1000 × 1200 / 3600, the size 600 × (1/2 + 2/8) / 2, the partition 100 × 1/4, the QOS 50 ×
// 2/10.
TEST_F(SlurmRules, APriorityIsTheSumOfItsWeightedFactors) {
  Scenario scenario = site(
      "NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL Default=YES\nPartitionName=q Nodes=ALL "
      "PriorityJobFactor=4\n"
      "PriorityWeightAge=1000 PriorityMaxAge=60 PriorityWeightJobSize=600 "
      "PriorityWeightPartition=100 PriorityWeightQOS=50",
      {{0, 1300, 30, 8, {{"NNodes", "2"}}}, {0, 60, 1, 2}});
  scenario.qos = folder.write("qos.txt", "Name|Priority\nnormal|2\nhigh|10\n");
  const nlohmann::json notes = explained(scenario, 2)["notes"];
  EXPECT_NEAR(notes["age"], 333.33, 0.01);
  EXPECT_EQ(notes["job size"], 225);
  EXPECT_EQ(notes["partition"], 25);
  EXPECT_EQ(notes["QOS"], 10);
  EXPECT_EQ(notes["priority"], 593);
}

TEST_F(SlurmRules, EveryQueuePolicyGoesByFairShare) {
  const auto of = [](const char* user) {
    return LoggedJob{0, 610, 11, 1, {{"User", user}, {"Account", user}}};
  };
  for (const char* scheduler : {"fcfs", "easy", "conservative", "slurm"}) {
    Scenario scenario = site("NodeName=n CPUs=1\nPriorityWeightFairshare=1000",
                             {of("ann"), of("ann"), of("bo")}, scheduler);
    EXPECT_THAT(starts(scenario), Pointwise(DoubleNear(2), {0, 1220, 610})) << scheduler;
    scenario.usage = folder.write("sshare.txt", "Account|User|RawUsage\nbo||90000\nbo|bo|90000\n");
    EXPECT_THAT(starts(scenario), Pointwise(DoubleNear(2), {0, 610, 1220})) << scheduler;
  }
}

// Ann's first job ends before the first calculation, at 300 s.
TEST_F(SlurmRules, UsageSinceTheLastCalculationCountsOnlyWhereLimitsAreEnforced) {
  const auto of = [](const char* user, int runtime) {
    return LoggedJob{0, runtime, 10, 1, {{"User", user}, {"Account", user}}};
  };
  Scenario scenario = site("NodeName=n CPUs=1\nPriorityWeightFairshare=1000",
                           {of("ann", 100), of("cy", 300), of("ann", 10), of("bo", 10)}, "fcfs");
  scenario.slurm_set = "AccountingStorageEnforce=associations";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 100, 400, 410));
  scenario.slurm_set = "AccountingStorageEnforce=limits";
  EXPECT_THAT(starts(scenario), ElementsAre(0, 100, 410, 400));
}

/// Accounts a and b have 3 and 1 shares, and each has two users.
SlurmSite two_accounts(const std::array<double, 4>& usages) {
  SlurmSite site;
  site.priority.fair_share_weight = 1;
  site.associations.add({"root"});
  const std::array accounts{site.associations.add({.account = "a", .shares = 3}),
                            site.associations.add({"b"})};
  for (std::size_t user = 0; user < usages.size(); ++user) {
    site.associations.add(
        {.account = "", .user = "u", .parent = accounts.at(user / 2), .usage = usages.at(user)});
  }
  return site;
}

std::vector<double> user_factors(slurm::FairShare shares) {
  std::vector<double> factors;
  for (const slurm::AssociationId user : IdRange(slurm::AssociationId{3}, 4)) {
    factors.push_back(shares.factor(user));
  }
  return factors;
}

TEST(FairTree, AllUsersOfTheBetterAccountComeFirst) {
  // The accounts' levels are 0.75 / 0.7 and 0.25 / 0.3.
  EXPECT_THAT(user_factors(slurm::FairShare(two_accounts({60, 10, 0, 30}))),
              ElementsAre(0.75, 1, 0.5, 0.25));
  EXPECT_THAT(user_factors(slurm::FairShare(two_accounts({0, 0, 0, 0}))), ElementsAre(1, 1, 1, 1));
  // The accounts tie, so their users are ranked together: 0.5 / 0.6, 0.5 / 0.4, 0.5 / 0.2, 0.5 /
  // 0.8.
  EXPECT_THAT(user_factors(slurm::FairShare(two_accounts({45, 30, 5, 20}))),
              ElementsAre(0.5, 0.75, 1, 0.25));
}

// For the first user, the effective usage is 0.6 + (0.7 - 0.6) / 2, and the share 0.375.
TEST(ClassicFairShare, FollowsItsFormula) {
  SlurmSite site = two_accounts({60, 10, 0, 30});
  site.priority.fair_share = slurm::PrioritySettings::FairShare::kClassic;
  EXPECT_NEAR(user_factors(slurm::FairShare(site)).front(), std::exp2(-0.65 / 0.375), 1e-12);
}

// The first user's 1000 halve in each period. One core for a period leaves 150 after it, and for
// two periods 225.
TEST(FairTree, UsageDecays) {
  SlurmSite site = two_accounts({1000, 0, 1e6, 1e6});
  site.priority.half_life = site.priority.period;
  slurm::FairShare shares(site);
  shares.change_rate(slurm::AssociationId{4}, 1, Seconds());
  shares.advance(Seconds(899));
  EXPECT_THAT(user_factors(shares), ElementsAre(0.75, 1, 0.5, 0.5));
  shares.advance(Seconds(900));
  EXPECT_THAT(user_factors(shares), ElementsAre(1, 0.75, 0.5, 0.5));
}

}  // namespace
}  // namespace echelon::test
