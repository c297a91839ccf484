// Holds our reading of profiles against SimGrid's own.

#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "config/platforms.hpp"
#include "study/inspect/inspection.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/plain_simgrid.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Steps through both profiles in order of time.
PlainExec work_through(const HostProfiles& profiles, Speed speed, Flops work, Seconds now) {
  const std::array<const Profile*, 2> both{profiles.speed.get(), profiles.state.get()};
  std::array<std::size_t, 2> taken{};
  std::array<double, 2> values{1, 1};
  const auto next = [&](std::size_t i) {
    const auto step = both.at(i) == nullptr ? std::nullopt : both.at(i)->step(taken.at(i));
    return step.value_or(Profile::Step{kNever});
  };
  while (true) {
    for (const std::size_t i : {0U, 1U}) {
      for (; next(i).time <= now; ++taken.at(i)) {
        values.at(i) = next(i).value;
      }
    }
    const Seconds until = std::min(next(0).time, next(1).time);
    const Seconds end = now + work / (speed * values[0]);
    if (values[1] == 0 || end < until) {
      return {values[1] == 0 ? now : end, values[1] == 0};
    }
    work -= (until - now) * (speed * values[0]);
    now = until;
  }
}

PlainExec exec_by_our_reading(const std::string& path, const std::string& host, Flops work,
                              Seconds start) {
  const std::vector<double> outcome = isolated_numbers([&]() -> std::vector<double> {
    Warnings warnings;
    const Testbed testbed = load_testbed(path, {}, std::nullopt, warnings);
    for (const HostProfiles& profiles : testbed.host_profiles()) {
      if (testbed.platform().host_names[profiles.host] == host) {
        const PlainExec exec =
            work_through(profiles, testbed.platform().hosts[profiles.host].speed, work, start);
        return {exec.end.value(), exec.has_failed ? 1.0 : 0.0};
      }
    }
    return {};
  });
  return {Seconds(outcome.at(0)), outcome.at(1) != 0};
}

/// Returns how many of its four runs failed.
int expect_simgrids_execs(const std::string& path, const std::string& host) {
  int failures = 0;
  for (const auto& [start, work] : {std::pair{0.0, 0.7e9}, {0.3, 31e9}, {8, 1.7e9}, {97.1, 9e9}}) {
    const PlainExec ours = exec_by_our_reading(path, host, Flops(work), Seconds(start));
    const PlainExec theirs = plain_exec(path, host, Flops(work), Seconds(start));
    EXPECT_NEAR(ours.end.value(), theirs.end.value(), 1e-6) << host << " from " << start;
    EXPECT_EQ(ours.has_failed, theirs.has_failed) << host << " from " << start;
    failures += theirs.has_failed ? 1 : 0;
  }
  return failures;
}

class HostProfileFiles : public testing::Test {
 protected:
  /// A platform of one host, on line 5, that names `profile` in `attribute`.
  std::string one_host(const std::string& attribute, const std::string& profile) const {
    folder_.write("h.txt", profile);
    return zone(fmt::format("<host id='h' speed='1Gf' {}='h.txt'/>", attribute));
  }

  std::string zone(const std::string& body, const std::string& routing = "Full") const {
    return folder_.write(
        "p.xml", platform_xml(fmt::format("<zone id='z' routing='{}'>\n{}</zone>", routing, body)));
  }

  static std::string fault(const std::string& path) {
    return refusal([&] { inspect(path, 1); });
  }

  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

// From 1 s: 1 Gflop by 2 s, 1 more by 4 s at half speed, and the last 2 at double speed.
TEST_F(HostProfileFiles, ThePlainExecGivesAWorkedCase) {
  const PlainExec slowed =
      plain_exec(one_host("speed_file", "2 0.5\n4 2\n"), "h", Flops(4e9), Seconds(1));
  EXPECT_NEAR(slowed.end.value(), 5, 1e-9);
  EXPECT_FALSE(slowed.has_failed);
  const PlainExec killed = plain_exec(one_host("state_file", "3 0\n"), "h", Flops(4e9), Seconds(1));
  EXPECT_NEAR(killed.end.value(), 3, 1e-9);
  EXPECT_TRUE(killed.has_failed);
}

TEST_F(HostProfileFiles, SpeedsAndTheirRepeatsAreSimGrids) {
  for (const std::string profile : {
           "# load\r\n2 0.5\r\n\r\n% again\r\n5\t2\r\n5 0.25\r\n7 0.25 # still\r\n",
           "PERIODICITY 8\n1 0.5\n3 2\n",
           "1 0.5\n3 2\nLOOPAFTER 2.5",
           "0 0.5\n1 3\n4 0.1\nPERIODICITY 4\n",
           "1 0.5\n3 2\nLOOPAFTER 0\n",
           "1 0.5\n3 2\nPERIODICITY 0\n",
       }) {
    SCOPED_TRACE(profile);
    EXPECT_EQ(expect_simgrids_execs(one_host("speed_file", profile), "h"), 0);
  }
  expect_simgrids_execs(one_host("availability_file", "1 0.5\n"), "h");
}

TEST_F(HostProfileFiles, StatesAndTheirRepeatsAreSimGrids) {
  for (const std::string profile :
       {"0 0\n0.2 1\n9 0\n", "6 0\n8 0.5\nPERIODICITY 11\n", "4 0\n5 1\nLOOPAFTER 1\n"}) {
    SCOPED_TRACE(profile);
    EXPECT_GE(expect_simgrids_execs(one_host("state_file", profile), "h"), 2);
  }
}

TEST_F(HostProfileFiles, TracesAndPeersAreSimGrids) {
  folder().write("off.txt", "20 0\n21 1\n");
  const std::string traces = zone(R"(
      <cluster id="c" prefix="c" suffix="" radical="0-9" speed="2Gf" core="2" bw="1Gbps" lat="0s"/>
      <trace id="file" file="off.txt" periodicity="30"/>
      <trace id="repeats" periodicity="3">
        1 0.5
        2 0.75
      </trace>
      <trace id="once" periodicity="-1">1 0.25</trace>
      <trace_connect trace="file" element="c7"/>
      <trace_connect trace="repeats" kind="SPEED" element="c7"/>
      <trace_connect trace="once" kind="SPEED" element="c9"/>)");
  EXPECT_EQ(expect_simgrids_execs(traces, "c7"), 1);
  EXPECT_EQ(expect_simgrids_execs(traces, "c9"), 0);
  EXPECT_THAT(inspect(traces, 1).warnings, ElementsAre(HasSubstr(":7: the periodicity of a")));

  const std::string peer = zone(
      "<peer id='p' coordinates='0 0 0' speed='1Gf' bw_in='1Gbps' bw_out='1Gbps' "
      "state_file='off.txt'/>",
      "Vivaldi");
  EXPECT_EQ(expect_simgrids_execs(peer, "p"), 1);
}

TEST_F(HostProfileFiles, SimGridsOwnExampleOfFailuresIsReadAlike) {
  const std::string path = "../shared/corpus/platforms/small_platform_failures.xml";
  if (!std::filesystem::exists(path)) {
    GTEST_SKIP() << "the corpus is absent";
  }
  for (const char* host : {"Jupiter", "Fafard", "Ginette"}) {
    EXPECT_GT(expect_simgrids_execs(path, host), 0);
  }
}

TEST_F(HostProfileFiles, EverySlaveOfAHostGetsItsProfileAndOtherHostsAWarning) {
  folder().write("h.txt", "1 0.5\n");
  const std::string path = zone(R"(<host id="a" speed="1Gf"/>
      <host id="m" speed="1Gf" speed_file="h.txt"><prop id="role" value="master"/></host>
      <host id="big" speed="2Gf" speed_file="h.txt"><prop id="slaves" value="2"/></host>
      <host id="b" speed="1Gf" speed_file="h.txt"/>)");
  const std::vector<double> hosts = isolated_numbers([&] {
    Warnings warnings;
    const Testbed testbed = load_testbed(path, {}, std::nullopt, warnings);
    std::vector<double> ids;
    for (const HostProfiles& profiles : testbed.host_profiles()) {
      ids.push_back(static_cast<double>(index(profiles.host)));
    }
    return ids;
  });
  EXPECT_THAT(hosts, ElementsAre(1, 2, 3));
  EXPECT_THAT(inspect(path, 1).warnings,
              ElementsAre(path + ":6: a profile is ignored, since its host is not a slave; of a "
                                 "submaster, only the state counts"));
  EXPECT_THAT(inspect(one_host("speed_file", "# none\n"), 1).warnings,
              ElementsAre(HasSubstr(":5: a profile without steps")));
}

TEST_F(HostProfileFiles, ABadLineIsRefusedWithItsFileAndRange) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"3 0", "a speed in a profile must be a factor from 1e-24 to 1e24"},
           {"3 nan", "not 'nan'"},
           {"3s 1", "a time in a profile must be from 0 to 1e24 seconds"},
           {"1 1", "must not fall, but 1 follows 2"},
           {"3", "must be TIME VALUE"},
           {"3 1 1", "must be TIME VALUE"},
           {"PERIODICITY 1", "at least the profile's last time, 2"},
           {"LOOPAFTER -1", "LOOPAFTER in a profile must be from 0"},
           {"STOCHASTIC LOOP", "stochastic profiles are not supported"},
           {"DET 3 UNIF 1 2", "stochastic profiles are not supported"},
       }) {
    EXPECT_THAT(fault(one_host("speed_file", "2 0.5\r\n" + line)),
                AllOf(HasSubstr("h.txt:2: "), HasSubstr(cause)));
  }
  EXPECT_THAT(fault(one_host("state_file", "1 -1")), HasSubstr("h.txt:1: a state in a profile"));
  EXPECT_THAT(fault(one_host("state_file", "0 1\nLOOPAFTER 0")), HasSubstr("more than 0 seconds"));
  EXPECT_THAT(fault(one_host("state_file", "0 1\nLOOPAFTER 1\nPERIODICITY 1")),
              HasSubstr("not both"));
}

TEST_F(HostProfileFiles, ABadUseIsRefusedWithItsLine) {
  folder().write("h.txt", "1 0\n");
  for (const auto& [element, message] : std::vector<std::pair<std::string, std::string>>{
           {"<host id='b' speed='1Gf' state_file='absent'/>", "absent: cannot open"},
           {"<host id='b' speed='1Gf' latency_file='h.txt'/>", "<host> takes no latency_file"},
           {"<cluster id='c' state_file='h.txt'/>", "<cluster> takes no state_file"},
           {"<trace_connect trace='u' element='h'/>", "no <trace> named 'u'"},
           {"<trace_connect trace='t' element='x'/>", "there is no host 'x'"},
           {"<trace_connect trace='t' element='x' kind='LATENCY'/>", "there is no link 'x'"},
           {"<trace_connect trace='t' element='h' kind='POWER'/>", "unknown kind 'POWER'"},
           {"<trace_connect trace='t' element='h'/>", "'h' has a second state profile"},
           {"<trace_connect trace='t'/>", "needs the attribute element"},
           {"<trace id='t' periodicity='0'/>", "declared twice"},
           {"<trace id='u' periodicity='soon'/>", "periodicity must be"},
       }) {
    EXPECT_THAT(fault(zone("<host id='h' speed='1Gf' state_file='h.txt'/>"
                           "<trace id='t' periodicity='0'>1 1</trace>\n" +
                           element)),
                AllOf(HasSubstr("p.xml:6: "), HasSubstr(message)));
  }
  EXPECT_THAT(fault(zone("<link id='l' bandwidth='1MBps'/><trace id='t'\nperiodicity='0'>1 1\n"
                         "<!--\n-->2 0</trace>"
                         "<trace_connect trace='t' element='l' kind='BANDWIDTH'/>")),
              HasSubstr("p.xml:8: a bandwidth in a profile must be from 1e-24"));
}

}  // namespace
}  // namespace echelon::test
