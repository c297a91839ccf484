// Against what a real Slurm did. tools/record-slurm made the files.

#include <filesystem>

#include <nlohmann/json.hpp>

#include "config/site_setup.hpp"
#include "policy/priority/fair_share.hpp"
#include "study/compare/explanation.hpp"
#include "study/waits/log_backtest.hpp"
#include "support/slurm_case.hpp"

namespace echelon::test {
namespace {

constexpr const char* kSiteWithLimits = "examples/slurm/";

slurm::Table recorded_table(const std::string& path, std::string_view column) {
  Warnings warnings;
  return slurm::read_table(read_text_file(path), {column}, "a table", warnings);
}

/// By account, and for all jobs under "".
std::map<std::string, double> logged_mean_waits(const std::string& path) {
  Warnings warnings;
  const Log log(InputFile(path), {}, warnings);
  std::map<std::string, double> waits;
  std::map<std::string, double> jobs;
  const std::unique_ptr<RecordSource> records = log.open();
  while (const std::optional<LogRecord> record = records->next()) {
    for (const std::string& name : {std::string(), record->request->owner.account}) {
      waits[name] += record->wait;
      ++jobs[name];
    }
  }
  for (auto& [name, wait] : waits) {
    wait /= jobs[name];
  }
  return waits;
}

/// Whether the mean wait is within 5%, and each account's within 20%.
bool matches_logged_waits(const Scenario& scenario) {
  const std::map<std::string, double> logged = logged_mean_waits(scenario.workload);
  const RunResult result = run(scenario, {"", true, {}});
  EXPECT_EQ(result.metrics.jobs.rejected, 0);
  EXPECT_EQ(result.breakdown->accounts.size(), logged.size() - 1);
  return std::abs((result.metrics.jobs.mean_wait / logged.at("")) - 1) <= 0.05 &&
         std::ranges::all_of(result.breakdown->accounts, [&](const GroupMetrics& account) {
           return std::abs((account.jobs.mean_wait / logged.at(account.name)) - 1) <= 0.2;
         });
}

TEST(SlurmRecordings, FairTreeGivesTheFactorsThatSshareShowed) {
  const Folder folder;
  for (const std::string site : {kSiteWithLimits, "tests/samples/slurm/tiers/",
                                 "tests/samples/slurm/standby/", "tests/samples/slurm/defaults/"}) {
    // RawUsage has moved on since the factors were calculated, and NormUsage has not.
    std::string table = read_file(site + "sshare.txt");
    table.replace(table.find("RawUsage|NormUsage"), 18, "Later|RawUsage");
    table.replace(table.find("||1.000000"), 1, "|1");
    Scenario scenario = load_scenario(site + "scenario.json");
    scenario.reservations = "";
    scenario.usage = folder.write("usage.txt", table);
    Warnings warnings;
    const SlurmSite loaded = SiteSetup(scenario, warnings).finish(nullptr, false);
    slurm::FairShare shares(loaded);
    std::size_t users = 0;
    for (const slurm::Record& row : recorded_table(site + "sshare.txt", "rawusage").rows) {
      for (const slurm::AssociationId id : loaded.associations.ids()) {
        if (const slurm::Association& own = loaded.associations[id];
            own.is_user() && own.user == row.text({"user"})) {
          EXPECT_NEAR(shares.factor(id), row.find({"fairshare"})->number(), 1e-6)
              << site << own.user;
          ++users;
        }
      }
    }
    EXPECT_EQ(users, 6);
  }
}

TEST(SlurmRecordings, TheFixedPartsOfPrioritiesAreThoseThatSprioShowed) {
  const std::string site = kSiteWithLimits;
  const std::vector<slurm::Record> rows = recorded_table(site + "sprio.txt", "jobsize").rows;
  std::set<std::string> seen;
  for (const slurm::Record& row : rows) {
    if (!seen.insert(row.text({"jobsize"}) + row.text({"partition"}) + row.text({"qos"})).second) {
      continue;
    }
    const auto render = [](const Explanation& explanation) { return to_json(explanation); };
    const nlohmann::json notes = nlohmann::json::parse(
        explain(load_scenario(site + "scenario.json"), {{}, row.text({"jobid"})}, {}, render)
            .text)["tasks"][0]["notes"];
    SCOPED_TRACE(row.text({"jobid"}));
    EXPECT_NEAR(notes["job size"], row.find({"jobsize"})->number(), 1);
    EXPECT_NEAR(notes["partition"], row.find({"partition"})->number(), 1);
    EXPECT_NEAR(notes["QOS"], row.find({"qos"})->number(), 1);
  }
  EXPECT_EQ(seen.size(), 3);
}

TEST(SlurmRecordings, ScontrolShowsTheNodesOfSlurmConf) {
  const auto nodes_in = [](const std::string& name) {
    Scenario scenario;
    scenario.platform = kSiteWithLimits + name;
    Warnings warnings;
    const std::string xml = SiteSetup(scenario, warnings).platform_file().text;
    return xml.substr(xml.find("<host "));
  };
  EXPECT_EQ(nodes_in("nodes.txt"), nodes_in("slurm.conf"));
}

TEST(SlurmRecordings, ARunFromAnotherRecorderMatchesItsWaits) {
  const std::string site = "../shared/corpus/recorded/slurm-site/";
  if (!std::filesystem::exists(site)) {
    GTEST_SKIP() << site << " is absent";
  }
  Scenario scenario;
  scenario.platform = site + "slurm.conf";
  scenario.workload = site + "sacct.txt";
  scenario.associations = site + "assoc.txt";
  scenario.qos = site + "qos.txt";
  EXPECT_TRUE(matches_logged_waits(scenario));
}

Scenario recording(const std::string& name) {
  return load_scenario("tests/samples/slurm/" + name + "/scenario.json");
}

TEST(SlurmRecordings, ThreeRecordingsMatchTheirWaits) {
  EXPECT_TRUE(matches_logged_waits(load_scenario(std::string(kSiteWithLimits) + "scenario.json")));
  EXPECT_TRUE(matches_logged_waits(recording("long/limits")));
  EXPECT_TRUE(matches_logged_waits(recording("long/fifo")));
}

// docs/trust.md has the figures.
TEST(PublishedMisses, SevenRecordingsOfSlurmDifferInTheirWaits) {
  for (const char* site :
       {"fifo", "tiers", "standby", "defaults", "long/tiers", "long/standby", "long/defaults"}) {
    EXPECT_FALSE(matches_logged_waits(recording(site))) << site;
  }
}

TEST(SlurmRecordings, OverThePhasesEachLongRecordingIsWithinFivePercent) {
  for (const std::string site : {"limits", "fifo", "tiers", "standby", "defaults"}) {
    const LogBacktest backtest = backtest_log(recording("long/" + site));
    EXPECT_NEAR(backtest.chance.value().mean / backtest.all.logged.mean, 1, 0.05) << site;
    EXPECT_TRUE(backtest.is_within_chance()) << site;
  }
}

// Later, a second's difference has changed which jobs meet. A start may be one loop off.
TEST(SlurmRecordings, TheJobsOfTheFirstMinuteStartWhenAndWhereTheyDid) {
  std::vector<std::string> elsewhere;
  for (const std::string site :
       {kSiteWithLimits, "tests/samples/slurm/fifo/", "tests/samples/slurm/tiers/",
        "tests/samples/slurm/standby/", "tests/samples/slurm/defaults/"}) {
    std::map<std::string, Row> first_attempts;
    for (const Row& row : attempts_of(load_scenario(site + "scenario.json"))) {
      first_attempts.try_emplace(row.task, row);
    }
    const std::vector<slurm::Record> jobs = recorded_table(site + "sacct.txt", "jobid").rows;
    const WallTime zero = parse_date(jobs.front().text({"submit"})).value();
    for (const slurm::Record& job : jobs) {
      if (const auto start = static_cast<double>(parse_date(job.text({"start"})).value() - zero);
          start < 60) {
        const Row& row = first_attempts.at(job.text({"jobid"}));
        EXPECT_NEAR(row.start, start, 4) << site << row.task;
        if (const auto logged = job.find({"nodelist"})->hosts();
            std::ranges::count(logged, row.host) == 0) {
          elsewhere.push_back(site + row.task);
        }
      }
    }
  }
  // These two, which are alike and start together, have each other's node.
  EXPECT_THAT(elsewhere, testing::ElementsAre("tests/samples/slurm/defaults/24",
                                              "tests/samples/slurm/defaults/25"));
}

}  // namespace
}  // namespace echelon::test
