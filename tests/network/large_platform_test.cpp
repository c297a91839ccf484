// Platforms of many zones, tori and fat trees, whose routes we find without asking SimGrid for
// each.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

#include "config/platforms.hpp"
#include "oracle/textbook_heft.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/plain_simgrid.hpp"
#include "support/planning.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Writes zones of zones, joined as random trees. Hosts are h0, h1 and so on.
class RandomZones {
 public:
  explicit RandomZones(std::uint64_t seed) : random_(seed, "zones") {}

  struct Zone {
    std::string id;
    std::string text;
    std::vector<std::string> gateways;
  };

  Zone cluster() {
    const std::string id = fmt::format("z{}", zones_++);
    const std::size_t first = std::exchange(hosts_, hosts_ + 3);
    return {id,
            fmt::format("<cluster id='{0}' prefix='h' suffix='' radical='{1}-{2}' speed='1Gf' "
                        "bw='{3}MBps' lat='{4}us' router_id='{0}r'/>\n",
                        id, first, first + 2, 1 + random_.below(99), random_.uniform(1, 99)),
            {id + "r", fmt::format("h{}", first)}};
  }

  /// Under Full, all members are joined. With a ring, the last is joined twice.
  Zone around(const std::vector<Zone>& members, const std::string& routing, bool has_ring = false) {
    Zone zone{fmt::format("z{}", zones_++), "", members.front().gateways};
    std::string links;
    std::string routes;
    for (std::size_t to = 0; to < members.size(); ++to) {
      zone.text += members[to].text;
      const std::size_t parent = random_.below(std::max<std::size_t>(1, to / 8));
      for (std::size_t from = 0; from < to; ++from) {
        if (from == parent || routing == "Full" ||
            (has_ring && to + 1 == members.size() && from + 1 == to)) {
          // Under Dijkstra, SimGrid crashes where a route leaves a zone by another gateway.
          join(members[from], members[to], routing == "Dijkstra" ? 1 : 2, links, routes);
        }
      }
    }
    zone.text = fmt::format("<zone id='{}' routing='{}'>\n{}{}{}</zone>\n", zone.id, routing,
                            zone.text, links, routes);
    return zone;
  }

  Zone clusters(std::size_t count, const std::string& routing, bool has_ring = false) {
    std::vector<Zone> members(count);
    std::ranges::generate(members, [&] { return cluster(); });
    return around(members, routing, has_ring);
  }

 private:
  void join(const Zone& from, const Zone& to, std::size_t gateways, std::string& links,
            std::string& routes) {
    const std::string id = from.id + to.id;
    links += fmt::format(
        "<link id='{0}a' bandwidth='{1}MBps' latency='{2}ms' sharing_policy='SPLITDUPLEX'/>"
        "<link id='{0}b' bandwidth='50MBps' latency='{3}ms'/>\n",
        id, 1 + random_.below(99), random_.uniform(1, 9), random_.uniform(1, 9));
    const auto route = [&](const Zone& a, const Zone& b, const char* symmetrical) {
      routes += fmt::format(
          "<zoneRoute src='{0}' dst='{1}' gw_src='{2}' gw_dst='{3}' symmetrical='{4}'>"
          "<link_ctn id='{5}a' direction='UP'/><link_ctn id='{5}b'/></zoneRoute>\n",
          a.id, b.id, a.gateways[random_.below(gateways)], b.gateways[random_.below(gateways)],
          symmetrical, id);
    };
    if (random_.below(2) == 0) {
      route(from, to, "YES");
    } else {
      route(from, to, "NO");
      route(to, from, "NO");
    }
  }

  RandomStream random_;
  std::size_t zones_ = 0;
  std::size_t hosts_ = 0;
};

class LargePlatform : public testing::Test {
 protected:
  void write(const std::string& body) const { folder_.write("p.xml", platform_xml(body)); }

  std::vector<double> with_testbed(
      const std::string& transfer,
      const std::function<std::vector<double>(const Testbed&)>& work) const {
    return isolated_numbers([&] {
      Warnings warnings;
      return work(load_testbed(folder_.path("p.xml"), TransferModel::parse(transfer), std::nullopt,
                               warnings));
    });
  }

  /// For every `step`th pair of the hosts h0, h1 and so on: the latency, the bandwidth and the
  /// links in their order, to the last bit.
  void expect_simgrids_routes(std::size_t hosts, std::size_t step) const {
    const auto figures = [&](const auto& route_of) {
      std::vector<double> all;
      for (std::size_t pair = 0; pair < hosts * hosts; pair += step) {
        if (pair / hosts != pair % hosts) {
          const auto [route, links] = route_of(pair / hosts, pair % hosts);
          all.insert(all.end(), {route.latency.value(), route.bandwidth.value()});
          for (const simgrid::s4u::Link* link : links) {
            all.push_back(static_cast<double>(std::hash<std::string>()(link->get_name()) >> 16U));
          }
        }
      }
      return all;
    };
    const std::vector<double> ours = with_testbed("contention", [&](const Testbed& testbed) {
      return figures([&](std::size_t from, std::size_t to) {
        const Way way = testbed.contended()->way(to_id<HostId>(from), to_id<HostId>(to));
        return std::pair(way.route, testbed.contended()->links_of(way));
      });
    });
    const auto plain = [&](simgrid::s4u::Engine& engine) {
      return figures([&](std::size_t from, std::size_t to) {
        Links links;
        double latency = 0;
        engine.host_by_name(fmt::format("h{}", from))
            ->route_to(engine.host_by_name(fmt::format("h{}", to)), links, &latency);
        Route route{Seconds(latency)};
        for (simgrid::s4u::Link* link : links) {
          const auto crossings = static_cast<double>(std::ranges::count(links, link));
          route.bandwidth = std::min(route.bandwidth, Bandwidth(link->get_bandwidth() / crossings));
        }
        return std::pair(route, links);
      });
    };
    ASSERT_GT(ours.size(), hosts);
    EXPECT_TRUE(ours == with_plain_simgrid(folder_.path("p.xml"), plain));
  }

  std::string fault() const {
    return refusal([&] {
      with_testbed("routes", [](const Testbed& testbed) {
        return std::vector{testbed.network().transfer_time(HostId{}, HostId{629}, {}).value()};
      });
    });
  }

 private:
  Folder folder_;
};

TEST_F(LargePlatform, RoutesOverTreesOfZonesAreSimGrids) {
  for (const std::string outer : {"Floyd", "Dijkstra", "Full"}) {
    SCOPED_TRACE(outer);
    RandomZones zones(outer.size());
    write(zones
              .around({zones.clusters(100, "Floyd"), zones.clusters(100, "Dijkstra"),
                       zones.clusters(9, "Full"), zones.cluster()},
                      outer)
              .text);
    expect_simgrids_routes(630, 97);
  }
}

TEST_F(LargePlatform, RingsOfZonesAreLeftToSimGrid) {
  for (const bool is_outer_a_ring : {false, true}) {
    RandomZones zones(1);
    write(zones
              .around({zones.clusters(100, "Floyd", true), zones.clusters(60, "Dijkstra", true),
                       zones.clusters(50, "Floyd")},
                      "Floyd", is_outer_a_ring)
              .text);
    expect_simgrids_routes(630, 97);
  }
}

TEST_F(LargePlatform, FaultsInZoneRoutesAreNamed) {
  const std::string good = RandomZones(1).clusters(210, "Floyd").text;
  const auto fault_with = [&](const std::string& more) {
    write(good.substr(0, good.rfind("</zone>")) + more + "</zone>");
    return fault();
  };
  const auto route = [](const char* to, const char* gateway, const char* link) {
    return fmt::format(
        "<zoneRoute src='z0' dst='{}' gw_src='z0r' gw_dst='{}'><link_ctn id='{}'/></zoneRoute>", to,
        gateway, link);
  };
  const std::string line = fmt::format("p.xml:{}: ", 3 + std::ranges::count(good, '\n'));
  EXPECT_EQ(fault_with(""), "accepted");
  EXPECT_THAT(fault_with(route("z1", "z1r", "z0z1b")),
              HasSubstr(line + "there is a route from 'z0' to 'z1' already"));
  EXPECT_THAT(fault_with(route("y", "z1r", "z0z1b")), AllOf(HasSubstr(line), HasSubstr("'y'")));
  EXPECT_THAT(fault_with(route("z1", "z2r", "z0z1b")),
              HasSubstr(line + "the gateway 'z2r' is not a host or router of 'z1'"));
  EXPECT_THAT(fault_with(route("z1", "z1r", "wire")), HasSubstr(line + "there is no link 'wire'"));
  EXPECT_THAT(fault_with("<link id='z0_link_0_UP' bandwidth='1Bps'/>"),
              HasSubstr("the link 'z0_link_0_UP' is declared twice"));
  EXPECT_THAT(fault_with("<zone id='y' routing='None'><host id='h1' speed='1f'/></zone>"),
              HasSubstr("the host 'h1' is declared twice"));
  write(good.substr(0, good.find("<zoneRoute")) + "</zone>");
  EXPECT_THAT(fault(), HasSubstr("there is no route from 'h0' to 'h627'"));
}

TEST_F(LargePlatform, AStarMayHaveMoreMembersThanSimGridsFloydTakes) {
  write(RandomZones(1).clusters(5001, "Floyd").text);
  EXPECT_EQ(fault(), "accepted");
  write(RandomZones(1).clusters(5001, "Floyd", true).text);
  EXPECT_THAT(fault(), HasSubstr("the limit is 5000 members"));
}

/// 60 hosts from `first` on.
std::string topology(const std::string& id, int first, const std::string& kind) {
  return fmt::format(
      "<cluster id='{}' prefix='h' suffix='' radical='{}-{}' speed='1Gf' bw='125MBps' lat='0.3s' "
      "{}/>",
      id, first, first + 59, kind);
}

std::vector<std::string> platforms_of_topologies() {
  const std::string torus = "topology='TORUS' topo_parameters='5,1,4,3' limiter_link='90MBps'";
  const std::string tree = "topology='FAT_TREE' topo_parameters='3;3,4,5;1,2,2;1,2,1'";
  return {"<zone id='w' routing='Full'>" + topology("a", 0, torus) + "</zone>",
          "<zone id='w' routing='Full'>" + topology("a", 0, tree) + "</zone>",
          "<zone id='w' routing='Full'>" + topology("a", 0, torus) + topology("b", 60, tree) +
              "<link id='l' bandwidth='99MBps' latency='0.1s'/>"
              "<zoneRoute src='a' dst='b' gw_src='h7' gw_dst='h80' symmetrical='NO'>"
              "<link_ctn id='l'/></zoneRoute>"
              "<zoneRoute src='b' dst='a' gw_src='h119' gw_dst='h33' symmetrical='NO'>"
              "<link_ctn id='l'/></zoneRoute></zone>"};
}

TEST_F(LargePlatform, RoutesOfToriAndFatTreesAreSimGrids) {
  for (const std::string& body : platforms_of_topologies()) {
    write(body);
    expect_simgrids_routes(body.find("zoneRoute") == std::string::npos ? 60 : 120, 1);
  }
}

TEST_F(LargePlatform, HeftOnToriAndFatTreesEqualsTheTextbook) {
  for (const std::string& body : platforms_of_topologies()) {
    write(body);
    const std::vector<double> slots = with_testbed("routes", [](const Testbed& testbed) {
      RandomStream random(1, "topologies");
      PlanningAgents planner(testbed.platform(), testbed.network(), "flat", make_heft);
      oracle::TextbookHeft textbook(testbed.platform(), testbed.network(), kGigaflops);
      std::vector<double> pairs;
      for (int job = 0; job < 40; ++job) {
        const Workflow workflow = random_workflow(random, job % 2 == 0);
        const Seconds now(4.0 * job);
        const std::vector<Placement> placements = planner.plan(estimate_of(workflow), now);
        std::vector<TaskId> order(placements.size());
        std::ranges::transform(placements, order.begin(), &Placement::task);
        const auto expected = textbook.book(workflow, order, now);
        for (const Placement& placement : placements) {
          pairs.push_back(static_cast<double>(index(placement.slot)));
          pairs.push_back(static_cast<double>(index(expected[placement.task].slot)));
        }
      }
      return pairs;
    });
    ASSERT_GT(slots.size(), 1000U);
    for (std::size_t pair = 0; pair < slots.size(); pair += 2) {
      ASSERT_EQ(slots[pair], slots[pair + 1]) << "placement " << pair / 2 << " on " << body;
    }
  }
}

TEST(Topology, FindsTheNearestHostOfEveryRange) {
  for (const Topology& topology :
       {*Topology::parse("TORUS", "3,2,7"), *Topology::parse("TORUS", "6,1,8"),
        *Topology::parse("FAT_TREE", "3;2,5,4;1,1,1;1,1,1")}) {
    const std::size_t hosts = topology.host_count();
    for (std::size_t pair = 0; pair < hosts * hosts; ++pair) {
      const std::size_t from = pair / hosts;
      const std::size_t first = pair % hosts;
      std::size_t fewest = hosts;
      for (std::size_t last = first; last < hosts; ++last) {
        fewest = std::min(fewest, topology.hops(from, last));
        const std::size_t nearest = topology.nearest(from, first, last);
        ASSERT_TRUE(first <= nearest && nearest <= last && topology.hops(from, nearest) == fewest)
            << from << " to " << first << "-" << last;
      }
    }
  }
}

}  // namespace
}  // namespace echelon::test
