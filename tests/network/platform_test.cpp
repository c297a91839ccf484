#include <fmt/core.h>
#include <gmock/gmock.h>

#include "network/cluster_spec.hpp"
#include "study/inspect/inspection.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class PlatformFile : public testing::Test {
 protected:
  std::string write(const std::string& body) const {
    return folder_.write("p.xml", platform_xml(body));
  }

  /// Each submaster as "depth name hosts cores Gflop/s".
  static std::vector<std::string> tree(const std::string& path) {
    std::vector<std::string> rows;
    const Inspection inspection = inspect(path, 1);
    for (const auto& [name, node] : std::get<PlatformFacts>(inspection.facts).submasters) {
      rows.push_back(fmt::format("{} {} {} {} {:g}", node.depth, name, node.hosts, node.cores,
                                 node.total_speed / kGigaflops));
    }
    return rows;
  }

  std::string fault(const std::string& body, const std::string& transfer = "routes") const {
    return refusal([&] { run(make_scenario(write(body), "epigenomics:tasks=8", transfer)); });
  }

  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

TEST_F(PlatformFile, ZonesBecomeATree) {
  const std::string path = write(R"(<zone id="world" routing="Full">
      <zone id="gateway" routing="Full"><router id="r"/></zone>
      <zone id="wrapper" routing="Full"><AS id="lone" routing="Full"><host id="a" speed="1Gf,9Gf" core="4"/></AS></zone>
      <zone id="site" routing="Full">
        <cluster id="x" prefix="x" suffix="" radical="1-3,7" speed="2Gf" bw="1Gbps" lat="0s"/>
        <zone id="y" routing="Full"><host id="b" speed="1Gf"/><host id="c" speed="3Gf" core="2"/></zone>
      </zone></zone>)");
  EXPECT_THAT(tree(path), ElementsAre("1 lone 1 4 4", "1 site 6 7 15", "2 x 4 4 8", "2 y 2 3 7"));

  Scenario scenario = make_scenario(path, "epigenomics:tasks=8", "fixed:0");
  EXPECT_EQ(run(scenario).metrics.master_targets, 2U);
  scenario.max_depth = 1;
  EXPECT_EQ(run(scenario).metrics.master_targets, 3U);
}

TEST_F(PlatformFile, MastersAndHostsWithoutSpeedDoNotCompute) {
  const std::string path = write(R"(<zone id="z" routing="Full">
      <host id="m" speed="9Gf"><prop id="role" value="master"/></host>
      <host id="s" speed="9Gf"><prop id="role" value="Submaster"/></host>
      <host id="off" speed="0f"/>
      <host id="master" speed="1Gf"/></zone>)");
  EXPECT_THAT(tree(path), ElementsAre("1 z 1 1 1"));
  EXPECT_THAT(inspect(path, 1).warnings,
              ElementsAre(path + ":7: a host of speed zero is left out"));
}

TEST_F(PlatformFile, AnAggregatedHostIsAClusterBesideOrdinaryOnes) {
  EXPECT_THAT(tree(write(R"(<zone id="z" routing="Full">
      <host id="big" speed="12Gf" core="2"><prop id="slaves" value="4"/></host>
      <host id="plain" speed="1Gf"/></zone>)")),
              ElementsAre("1 z 1 1 1", "1 big 4 8 24"));
}

TEST_F(PlatformFile, TheAggregatedFormSchedulesLikeTheFullOne) {
  Scenario scenario =
      make_scenario("platforms/reference-304.xml", "epigenomics:tasks=1000", "fixed:0.1");
  scenario.modes = all_modes();
  const Comparison full = compare(scenario);
  scenario.platform = "platforms/aggregated.xml";
  const Comparison aggregated = compare(scenario);
  for (std::size_t mode = 0; mode < full.modes.size(); ++mode) {
    EXPECT_EQ(aggregated.modes[mode].makespan.mean, full.modes[mode].makespan.mean);
  }
}

// The master believes the submasters' own speeds, 1 and 4, and gives all four tasks of cost 4 to
// the second: 1, 2, 3 and then 4 against 4, where the faster wins. Its one slave needs 16.
TEST_F(PlatformFile, NoSlaveInfoUsesDeclaredSubmasters) {
  const auto platform = [&](const std::string& first_role) {
    return write(fmt::format(R"(<zone id="w" routing="Full">
      <zone id="a" routing="Full"><host id="sa" speed="1Gf"><prop id="role" value="{}"/></host><host id="a1" speed="1Gf"/></zone>
      <zone id="b" routing="Full"><host id="sb" speed="4Gf"><prop id="role" value="submaster"/></host><host id="b1" speed="1Gf"/></zone>
      </zone>)",
                             first_role));
  };
  Scenario scenario = make_scenario(platform("submaster"),
                                    "random:tasks=4,width=4,min_cost=4,max_cost=4", "fixed:0");
  scenario.mode = "no-slave-info";
  EXPECT_EQ(run(scenario).metrics.makespan, 16);

  scenario.platform = platform("master");
  const RunResult partly_declared = run(scenario);
  EXPECT_EQ(partly_declared.metrics.makespan, 8);
  EXPECT_THAT(partly_declared.warnings, ElementsAre(HasSubstr("only some clusters")));
}

TEST_F(PlatformFile, LoadsWithAByteOrderMarkWithoutADoctypeAndWithAnyNames) {
  EXPECT_THAT(tree(folder().write(
                  "p.xml",
                  "\xEF\xBB\xBF<platform version='4'>\r\n<AS id='größe &amp; co' routing='Full'>"
                  "<host id='節点' speed='1Gf'/></AS></platform>")),
              ElementsAre("1 größe & co 1 1 1"));
}

TEST_F(PlatformFile, WhatIsIgnoredIsSaid) {
  const std::string path = write(R"(<config><prop id="network/model" value="SMPI"/></config>
      <zone id="z" routing="Full"><host id="a" speed="1e9"/></zone>)");
  EXPECT_THAT(inspect(path, 1).warnings,
              ElementsAre(HasSubstr(":4: the SimGrid setting 'network/model' is ignored"),
                          HasSubstr(":5: a number without a unit")));
}

TEST_F(PlatformFile, FaultsNameFileLineAndCauseAndNeverCrash) {
  const auto in_zone = [&](const std::string& element) {
    return fault(
        "<zone id='z' routing='Full'><host id='a' speed='1Gf'/><link id='l' bandwidth='1MBps'/>\n" +
        element + "\n</zone>");
  };
  const auto at_line_5 = [](const std::string& cause) {
    return AllOf(HasSubstr("p.xml:5: "), HasSubstr(cause), Not(HasSubstr("Backtrace")),
                 Not(HasSubstr("/dev/fd")));
  };
  EXPECT_THAT(in_zone("<host id='a' speed='1Gf'/>"), at_line_5("'a'"));
  EXPECT_THAT(in_zone("<host id='b' speed='1Gz'/>"), at_line_5("unit"));
  EXPECT_THAT(in_zone("<host id='b' speed='-1Gf'/>"), at_line_5("not negative"));
  EXPECT_THAT(in_zone("<host id='b' speed='1Gf' core='0'/>"), at_line_5("above zero"));
  EXPECT_THAT(in_zone("<host id='b' speed='1Gf' colour='red'/>"), at_line_5("attribute 'colour'"));
  EXPECT_THAT(in_zone("<host id='b' speed='1Gf'><prop id='slaves' value='many'/></host>"),
              at_line_5("slaves must be"));
  EXPECT_THAT(in_zone("<link id='l' bandwidth='1MBps'/>"), at_line_5("several times"));
  EXPECT_THAT(in_zone("<link id='m' bandwidth='0MBps'/>"), at_line_5("bandwidth"));
  EXPECT_THAT(in_zone("<route src='a' dst='nowhere'><link_ctn id='l'/></route>"),
              at_line_5("nowhere"));
  EXPECT_THAT(fault("\n<zone id='z' routing='Flloyd'/>"), at_line_5("did you mean 'Floyd'"));
  EXPECT_THAT(fault("<zone id='z' routing='Full'/>"), HasSubstr("no host that computes"));
  EXPECT_THAT(fault(""), HasSubstr("no zone"));
  EXPECT_THAT(fault("<zone id='z' routing='Full'><cluster id='a' prefix='n' suffix='' "
                    "radical='0-9' speed='1Gf' bw='1Gbps' lat='0s'/>\n"
                    "<cluster id='b' prefix='n' suffix='' radical='20-29,9' speed='1Gf' bw='1Gbps' "
                    "lat='0s'/></zone>"),
              at_line_5("'n9' is declared twice"));
}

TEST_F(PlatformFile, AMissingRouteMattersOnlyWhereRoutesAreUsed) {
  for (const std::string routing : {"Full", "Floyd", "Dijkstra", "None"}) {
    const std::string body = "<zone id='z' routing='" + routing +
                             "'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/></zone>";
    EXPECT_THAT(fault(body), HasSubstr("p.xml: there is no route from 'a' to 'b'")) << routing;
    EXPECT_THAT(fault(body, "contention"), HasSubstr("no route")) << routing;
    EXPECT_EQ(fault(body, "fixed:1"), "accepted") << routing;
    const auto bag_of_tasks = make_scenario(write(body), "random:tasks=4,width=4", "routes");
    EXPECT_EQ(refusal([&] { run(bag_of_tasks); }), "accepted") << routing;
  }
}

TEST_F(PlatformFile, WiFiIsRefusedUnlessTransfersAreFixed) {
  const std::string hosts = "<host id='a' speed='1Gf'/><host id='b' speed='1Gf'/>";
  const std::string link = "<link id='l' bandwidth='54Mbps' sharing_policy='WIFI'/>";
  for (const std::string& body :
       {fmt::format("\n<zone id='z' routing='WIFI'>{}{}</zone>", hosts, link),
        fmt::format("<zone id='z' routing='Full'>{}\n{}<route src='a' dst='b'><link_ctn id='l'/>"
                    "</route></zone>",
                    hosts, link)}) {
    EXPECT_THAT(fault(body), HasSubstr("p.xml:5: Wi-Fi is not simulated"));
    EXPECT_THAT(fault(body, "contention"), HasSubstr("p.xml:5: Wi-Fi is not simulated"));
    EXPECT_EQ(fault(body, "fixed:1"), "accepted");
  }
}

TEST_F(PlatformFile, HostsThatATopologyHasNoRoomForAreSaid) {
  for (const std::string topology :
       {"'TORUS' topo_parameters='2,2'", "'FAT_TREE' topo_parameters='2;2,2;1,2;1,1'",
        "'DRAGONFLY' topo_parameters='1,1;1,1;2,1;2'"}) {
    const auto warnings = [&](int last) {
      return inspect(write(fmt::format("<cluster id='c' prefix='c' suffix='' radical='1-{}' "
                                       "speed='1Gf' bw='1Gbps' lat='0s' topology={}/>",
                                       last, topology)),
                     1)
          .warnings;
    };
    EXPECT_THAT(
        warnings(6),
        ElementsAre(HasSubstr(":4: the radical names 6 hosts, but the topology has room for 4")));
    EXPECT_THAT(warnings(4), ElementsAre());
  }
}

TEST_F(PlatformFile, ASecondOutermostClusterIsRefusedWithTheRemedy) {
  const auto cluster = [](char name) {
    return fmt::format(
        "<cluster id='{0}' prefix='{0}' suffix='' radical='0-3' speed='1Gf' bw='1Gbps' "
        "lat='0s'/>\n",
        name);
  };
  EXPECT_THAT(fault(cluster('a') + cluster('b')),
              AllOf(HasSubstr("p.xml:5: a platform has one outermost"), HasSubstr("<zoneRoute>")));
}

TEST_F(PlatformFile, ASpecGivesItsListsToTheClustersInTurn) {
  EXPECT_THAT(tree("clusters:count=2x2,hosts=1/2/3,cores=2,speed=1Gf+2Gf"),
              ElementsAre("1 c0 3 6 8", "2 c0.0 1 2 2", "2 c0.1 2 4 6", "1 c1 4 8 10",
                          "2 c1.0 3 6 8", "2 c1.1 1 2 2"));
  EXPECT_THAT(refusal([] { ClusterSpec("clusters:count=2,hosts=1/2/3"); }),
              HasSubstr("only 2 clusters"));
  EXPECT_THAT(refusal([] { ClusterSpec("clusters:count=1e6,hosts=1e6"); }),
              HasSubstr("the limit is"));
  EXPECT_THAT(refusal([] { ClusterSpec("clusters:speed=0"); }), HasSubstr("speed must be"));
}

TEST_F(PlatformFile, ASpecAndItsXmlGiveOneTree) {
  RandomStream random(1, "trees");
  for (int round = 0; round < 10; ++round) {
    const std::string spec = random_clusters(random);
    EXPECT_EQ(tree(folder().write("p.xml", ClusterSpec(spec).xml())), tree(spec)) << spec;
  }
}

TEST_F(PlatformFile, BatsimsMasterAndStorageDoNotCompute) {
  const auto with_master = [&](const std::string& properties) {
    return write(R"(<zone id="z" routing="Full"><host id="master_host" speed="8Gf">)" + properties +
                 R"(</host><host id="pfs" speed="4Gf"><prop id="role" value="storage"/></host>
                    <host id="w" speed="1Gf"/></zone>)");
  };
  EXPECT_THAT(tree(with_master("")), ElementsAre("1 z 1 1 1"));
  EXPECT_THAT(inspect(with_master(""), 1).warnings, ElementsAre(HasSubstr("as in Batsim")));
  EXPECT_THAT(tree(with_master(R"(<prop id="role" value="compute"/>)")), ElementsAre("1 z 2 2 9"));
}

// One of four cores is busy for an hour. The second of three watts is for just that.
TEST_F(PlatformFile, TheOlderNameOfTheWattsHasItsOlderMeaning) {
  for (const auto& [watts, kilowatt_hours] : {std::pair("100:140:200", 0.14), {"100:200", 0.125}}) {
    const std::string path = write(fmt::format(
        R"(<zone id="z" routing="Full"><host id="a" speed="1Gf" core="4">
           <prop id="watt_per_state" value="{}"/></host></zone>)",
        watts));
    const RunResult result =
        run(make_scenario(path, "random:tasks=1,min_cost=1h,max_cost=1h", "fixed:0"));
    EXPECT_NEAR(result.metrics.energy_kwh.value_or(0), kilowatt_hours, 1e-12);
  }
}

// 100 MB cross a link of 100 MB/s and 1 ms twice. Both tasks need a host each, and take no time.
TEST_F(PlatformFile, ALinkThatIsCrossedTwiceGivesHalfItsBandwidth) {
  folder().write("half.txt", "0 50e6\n");
  const std::string workflow =
      folder().write("w.dot", "digraph { node [size=0] a -> b [size=1e8] }");
  for (const auto& [more, seconds] :
       {std::pair("", 2.002),
        {R"(sharing_policy="FATPIPE")", 1.002},
        {R"(bandwidth_file="half.txt")", 4.002},
        {R"(bandwidth_file="half.txt" sharing_policy="FATPIPE")", 2.002}}) {
    const std::string path = write(fmt::format(
        R"(<zone id="z" routing="Full"><host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>
           <link id="l" bandwidth="100MBps" latency="1ms" {}/>
           <route src="a" dst="b"><link_ctn id="l"/><link_ctn id="l"/></route></zone>)",
        more));
    for (const char* transfer : {"routes", "contention"}) {
      Scenario scenario = make_scenario(path, workflow, transfer);
      scenario.costs = folder().write("c.csv", "task,a,b\na,0,1000\nb,1000,0\n");
      EXPECT_NEAR(run(scenario).metrics.makespan, seconds, 1e-6) << more << transfer;
    }
  }
}

TEST_F(PlatformFile, StorageOfOlderReleasesIsLeftOut) {
  const std::string path = write(R"(<AS id="z" routing="Full">
      <storage_type id="t" size="1TB"><model_prop id="Bread" value="1MBps"/></storage_type>
      <storage id="s" typeId="t" attach="a"/>
      <host id="a" speed="1Gf" core="2"><mount storageId="s" name="/data"/></host></AS>)");
  EXPECT_THAT(tree(path), ElementsAre("1 z 1 2 2"));
  EXPECT_THAT(inspect(path, 1).warnings, ElementsAre(HasSubstr("<mount> are ignored")));
}

TEST_F(PlatformFile, ATorusIsReachedThroughOneOfItsHosts) {
  const auto through = [&](const std::string& gateway) {
    return fault(fmt::format(R"(<zone id="w" routing="Full">
        <cluster id="t" prefix="n" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"
                 topology="TORUS" topo_parameters="2,2"/>
        <zone id="f" routing="Full"><host id="a" speed="1Gf"/></zone><link id="l" bandwidth="1GBps"/>
        <zoneRoute src="f" dst="t" gw_src="a" gw_dst="{}"><link_ctn id="l"/></zoneRoute></zone>)",
                             gateway));
  };
  EXPECT_THAT(through("nt_router"), HasSubstr("has no router, so name one of its hosts"));
  EXPECT_EQ(through("n0"), "accepted");
}

}  // namespace
}  // namespace echelon::test
