// Sweeps and searches must not pass off lost jobs, or a changed directory, as a result.
#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/csv.hpp"
#include "support/slapd.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Both jobs arrive at once, so any warm-up time takes them both.
constexpr const char* kTwoJobsOnOneHost =
    "--platform clusters:hosts=1 --workload mix:counts=2,runtimes=100 ";
/// At 50 s this costs the first job; at 1000 s all is over.
constexpr const char* kFatalIncident =
    "--dynamics 'incident:on=c0,at={t},for=1' --recovery failures=1 --vary t=50,1000 ";

class StudySoundness : public testing::Test {
 protected:
  Output in_folder(const std::string& command) const {
    return shell(fmt::format("cd {} && {}", folder.path(), command));
  }
  std::vector<std::string> column(const std::string& heading) const {
    return csv_column(read_csv(folder.path("out/summary.csv")), heading);
  }
  bool has_written() const { return std::filesystem::exists(folder.path("out")); }

  Folder folder;
};

TEST_F(StudySoundness, APointThatIsAllWarmUpMeetsNoGoal) {
  const std::string study =
      std::string(kTwoJobsOnOneHost) + "--vary warmup=0,1h --goal 'mean_wait<=60' ";
  ASSERT_EQ(in_folder("echelon sweep --out out " + study).status, 0);
  EXPECT_THAT(column("mean_wait"), ElementsAre("50", "0"));
  EXPECT_THAT(column("meets_goals"), ElementsAre("true", "false"));

  const Output search = in_folder("echelon capacity --find largest " + study);
  EXPECT_THAT(search.out, AllOf(HasSubstr("Answer: warmup=0,"), HasSubstr("measures no job")));
  EXPECT_THAT(search.err, HasSubstr("1 of the points tried measures no job"));
}

// On 16 cores, jobs of 8 run in pairs and take 500 s. Wider ones take 1000 s, or are rejected.
TEST_F(StudySoundness, APointThatCompletesNoJobMeetsNoGoal) {
  const std::string study =
      "--platform clusters:hosts=4,cores=4 --workload 'mix:counts=10,runtimes=100,cores={c}' "
      "--goal 'makespan<=600' ";
  EXPECT_THAT(in_folder("echelon capacity --vary c=1..64 " + study).out, HasSubstr("Answer: c=8,"));
  ASSERT_EQ(in_folder("echelon sweep --out out --vary c=8,64 " + study).status, 0);
  EXPECT_THAT(column("meets_goals"), ElementsAre("true", "false"));
}

TEST_F(StudySoundness, APointThatGivesUpJobsIsNoAnswer) {
  const std::string command = fmt::format("echelon capacity {}{} --goal 'makespan<=1h' ",
                                          kTwoJobsOnOneHost, kFatalIncident);
  const Output strict = in_folder(command);
  EXPECT_THAT(strict.out, AllOf(HasSubstr("Answer: t=1000,"), HasSubstr("gives up jobs")));
  EXPECT_THAT(strict.err, HasSubstr("only because the runs give up jobs"));

  const Output lenient = in_folder(command + "--goal 'failed<=1'");
  EXPECT_THAT(lenient.out, HasSubstr("Answer: t=50,"));
  EXPECT_THAT(lenient.err, HasSubstr("at t=50, 1 job is given up"));
}

TEST_F(StudySoundness, SweepsWarnOfLostJobsAlsoWhenResumedOrMerged) {
  const std::string two_jobs = kTwoJobsOnOneHost;
  for (const auto& [study, warning] : std::map<std::string, std::string>{
           {"--platform clusters:hosts=1 --workload 'mix:counts=3,runtimes=1,cores={c}' --vary "
            "c=2,1",
            "at c=2: up to 3 jobs are rejected"},
           {two_jobs + kFatalIncident, "at t=50: 1 job is given up"},
           {two_jobs + "--vary warmup=1h,0", "at warmup=1h: the warm-up takes all the jobs"}}) {
    std::filesystem::remove_all(folder.path("out"));
    const std::string sweep = "echelon sweep --out out " + study;
    EXPECT_THAT(in_folder(sweep + " --shard 1/2").err, HasSubstr(warning));
    EXPECT_EQ(in_folder(sweep + " --shard 2/2").err, "");
    EXPECT_THAT(in_folder("echelon merge out").err, HasSubstr(warning));
    EXPECT_THAT(in_folder(sweep).err, HasSubstr(warning));
  }
}

TEST_F(StudySoundness, TheCheckFindsAnIncidentOnNoHost) {
  const Output output = in_folder(fmt::format(
      "echelon sweep --out out {} --dynamics 'incident:on={{h}},at=5' --vary h=c0,nosuch",
      kTwoJobsOnOneHost));
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.err,
              AllOf(HasSubstr("no cluster named 'nosuch'"), HasSubstr("(at h=nosuch)")));
  EXPECT_FALSE(has_written());
}

TEST_F(StudySoundness, APasswordInAUrlIsNeverRepeated) {
  const HeldPort port;
  port.listen();
  const std::string server = "u:hunter2@" + port.address();
  const std::string url = "ldap://" + server + "/ou=g,dc=test";
  folder.write("study.json", fmt::format(R"({{"vary": {{"platform": ["{0}", "{0}"]}}}})", url));
  for (const std::string& flags :
       {fmt::format("--vary 'platform={};'", url), fmt::format("--vary 'platform={}'", url),
        fmt::format("--vary 'platform=clusters:;{0};{0}'", url), std::string("study.json"),
        fmt::format("--platform '{}{{unknown}}'", url),
        fmt::format("--platform 'ldap://{{s}}/dc=test' --vary s={}", server)}) {
    for (const char* verb : {"sweep --out out", "capacity --goal 'makespan<=1'"}) {
      const Output output =
          in_folder(fmt::format("echelon {} --workflow montage:tasks=100 {}", verb, flags));
      EXPECT_EQ(output.status, 2) << flags;
      EXPECT_THAT(output.out + output.err,
                  AllOf(HasSubstr("takes no user, password"), Not(HasSubstr("hunter2"))));
    }
  }
  EXPECT_FALSE(has_written());
  EXPECT_FALSE(port.has_caller());
}

TEST_F(StudySoundness, ShardsOfTwoInventoriesDoNotMix) {
  const Slapd server;
  const std::string sweep = fmt::format(
      "echelon sweep --platform {} --workload mix:counts=4,runtimes=100 --vary seed=1,2 ",
      server.url());
  ASSERT_EQ(server.publish("--platform clusters:hosts=2").status, 0);
  const Output first = in_folder(sweep + "--out out --shard 1/2");
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(read_file(folder.path("out/manifest.json")),
              HasSubstr(fmt::format(R"("path": "{}")", server.url())));

  ASSERT_EQ(server.publish("--platform clusters:hosts=4").status, 0);
  ASSERT_EQ(in_folder(sweep + "--out other --shard 2/2").status, 0);
  for (const std::string& command : {sweep + "--out out", std::string("echelon merge out other")}) {
    const Output refused = in_folder(command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("LDAP inventory"));
  }

  ASSERT_EQ(server.publish("--platform clusters:hosts=2 --prune").status, 0);
  ASSERT_EQ(in_folder(sweep + "--out out").status, 0);
  EXPECT_THAT(column("makespan"), ElementsAre("200", "200"));
}

TEST_F(StudySoundness, AllRunsShareOneReadingOfTheDirectory) {
  const Slapd server("database monitor\n");
  ASSERT_EQ(server.publish("--platform clusters:hosts=2").status, 0);
  const auto connections = [&] {
    const std::string ldif = server.search("monitorCounter", "cn=Total,cn=Connections,cn=Monitor");
    return std::stoi(ldif.substr(ldif.rfind(':') + 1));
  };
  for (const char* verb : {"sweep --out out", "capacity --goal 'makespan<=200'"}) {
    const int before = connections();
    const Output output = in_folder(fmt::format(
        "echelon {} --platform {} --workload 'mix:counts={{n}},runtimes=100' --vary n=1..8", verb,
        server.url()));
    EXPECT_EQ(output.status, 0) << output.err;
    // One is that of the count itself.
    EXPECT_EQ(connections() - before, 2) << verb;
  }
}

TEST_F(StudySoundness, AnUnreachableDirectoryStopsASweepBeforeItWrites) {
  const HeldPort port;
  const Output output = in_folder(fmt::format(
      "echelon sweep --out out --workflow montage:tasks=100 --platform ldap://{}/dc=test",
      port.address()));
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.err, HasSubstr(port.address()));
  EXPECT_FALSE(has_written());
}

TEST_F(StudySoundness, APublishedStateWithHostsDownReadsBackWhole) {
  const Slapd server;
  const Output published = server.publish(
      "--platform clusters:count=2,hosts=2 --workload mix:counts=4,runtimes=100 "
      "--dynamics incident:on=c1,at=50,for=1000 --at 75");
  ASSERT_EQ(published.status, 0) << published.err;
  EXPECT_THAT(server.search("'(cn=c1-1)'"), HasSubstr("echelonProperty: state=down\n"));
  const Output read = shell("echelon directory export --platform " + server.url());
  EXPECT_THAT(read.out, HasSubstr("HostCount: 4\n"));
  EXPECT_EQ(read.err, "");
}

}  // namespace
}  // namespace echelon::test
