#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>

#include "model/network.hpp"
#include "model/platform.hpp"
#include "model/range_routes.hpp"
#include "network/agent_latencies.hpp"
#include "network/changing_route.hpp"
#include "network/disk.hpp"
#include "network/simgrid/engine.hpp"
#include "network/way.hpp"

namespace echelon {

struct SimGridRoute;

/// A platform that SimGrid has loaded: its tree, and its routes, looked up when first needed.
class SimGridPlatform final : public Network, public RangeRoutes {
 public:
  /// Starts the engine. Throws InputError.
  SimGridPlatform(const TextFile& file, Detail detail, std::optional<std::size_t> max_depth,
                  Warnings& warnings);
  SimGridPlatform(const PlatformXml& xml, std::optional<std::size_t> max_depth, Warnings& warnings);

  const std::string& path() const { return path_; }
  const Platform& tree() const { return tree_; }
  /// The slaves of an aggregated host share it, and so may others unless the detail is kFlows.
  simgrid::s4u::Host& endpoint(HostId host) const { return *hosts_[host].endpoint; }

  std::optional<std::string> property(HostId host, const std::string& name) const;

  /// An agent sits on the host that has its role, or else at its zone's switch. Throws InputError.
  AgentLatencies agent_latencies(bool has_submasters) const;

  /// Neither is a file system. Throws InputError.
  Links links_between(Place from, Place to) const;
  /// Of the master host's own link; infinite if the file names no such host, and nothing if the
  /// link has a profile.
  std::optional<Bandwidth> master_bandwidth() const;
  /// Between two slaves. Throws as route() does.
  Way way(HostId from, HostId to) const;
  /// `links` must outlive the way.
  Way way_over(const Links& links, Place from, Place to) const;
  /// Of one of these ways.
  Links links_of(const Way& way) const;
  const IdVector<DiskId, Disk>& disks() const { return disks_; }

  /// By rising host, for the slaves that have any.
  const std::vector<HostProfiles>& host_profiles() const { return host_profiles_; }
  /// In no particular order.
  std::vector<const ChangingLink*> changing_links() const;
  /// Null unless a link between the two hosts has a profile. Throws as route() does.
  const ChangingRoute* changing_route(HostId from, HostId to) const;
  /// With the stated latency and bandwidth, whatever profiles do. Throws InputError if there is
  /// none.
  Route route(SiteId from, SiteId to) const override;
  Route best_route_out_of(SiteId from) const override;
  SiteId site_of(HostId host) const override { return hosts_[host].site; }
  bool has_topologies() const override { return !topologies_.empty(); }
  Route best_route_into(SiteId from, SiteId first, SiteId last) const override;

 private:
  struct Slave {
    simgrid::s4u::Host* endpoint = nullptr;
    SiteId site{};
  };

  struct KnownRoute {
    Route stated;
    const ChangingRoute* changing = nullptr;
    bool has_fat_pipe = false;
    bool is_known = false;
  };

  /// A torus or a fat tree, with a site for each host.
  struct TopologyZone {
    Topology topology;
    IdRange<SiteId> sites;
    std::vector<std::size_t> gateways;
    std::vector<KnownRoute> by_hops = {};
  };

  struct Site {
    HostId first{};
    /// The first site that has the same routes, apart from those within its topology.
    SiteId proxy{};
    std::optional<HostId> second = {};
    TopologyZone* topology = nullptr;
    std::vector<KnownRoute> routes = {};  ///< If the sites are few.
    std::optional<Route> best_route_out = {};
    std::optional<Route> best_route_to_other_zones = {};
  };

  struct AgentHost {
    const simgrid::s4u::Host* host = nullptr;
    bool is_master = false;
    IdRange<HostId> slaves;  ///< Those of its zone.
  };

  class AgentPlaces;
  class TreeReader;

  AgentPlaces& places() const;
  const simgrid::s4u::Link* master_link() const;
  void find_changing_links(const PlatformXml& xml);

  // In site_routes.cpp.
  void add_topology(const Topology& topology, SiteId first, std::vector<std::size_t> gateways);
  KnownRoute& place_for(SiteId from, SiteId to) const;
  const KnownRoute& known_route(SiteId from, SiteId to) const;
  Route best_route_to_other_zones(SiteId from) const;
  static Bandwidth narrowest(const Links& links);
  KnownRoute summarize(const Links& links, Seconds latency) const;
  SimGridRoute look_up(HostId from, HostId to) const;

  std::string path_;
  Detail detail_;
  Platform tree_;
  IdVector<HostId, Slave> hosts_;
  mutable IdVector<SiteId, Site> sites_;
  std::vector<HostProfiles> host_profiles_;
  std::vector<AgentHost> agent_hosts_;
  mutable std::shared_ptr<AgentPlaces> places_;
  IdVector<DiskId, Disk> disks_;
  IdVector<DiskId, const simgrid::s4u::Host*> disk_hosts_;
  std::unordered_map<const simgrid::s4u::Link*, ChangingLink> changing_links_;
  std::deque<TopologyZone> topologies_;
  /// If the sites are many.
  mutable std::unordered_map<std::size_t, KnownRoute> scattered_routes_;
  mutable std::deque<ChangingRoute> changing_routes_;
};

}  // namespace echelon
