#include "sim/cluster_spec.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "model/platform_builder.hpp"

namespace echelon {
namespace {

constexpr auto kParameters = std::to_array<SpecParameter>({
    {"count", "",
     "clusters; 4x10 is four submasters over ten clusters each (default: as many as the longest "
     "list)"},
    {"hosts", "64",
     "slaves in a cluster; the clusters take a list such as 16/32/64 in turn, and 0 leaves one "
     "out"},
    {"speed", "1Gf", "of one core; a list as for hosts, and 1Gf+2Gf mixes speeds within a cluster"},
    {"cores", "1", "cores in a slave; a list as for hosts"},
    {"bandwidth", "125MBps", "of each slave's link"},
    {"latency", "50us", "of each slave's link"},
    {"uplink_bandwidth", "1.25GBps",
     "of the link from a cluster, or a group of them, to the level above"},
    {"uplink_latency", "500us", "of that link"},
});

constexpr auto kSchemas =
    std::to_array<SpecSchema>({{"clusters", "a regular tree of clusters", kParameters}});

std::string with_unit(Speed speed) {
  return fmt::format("{:.15g}Gf", speed.value() / 1e9);
}

std::string with_unit(Bandwidth bandwidth) {
  return fmt::format("{:.15g}MBps", bandwidth.value() / 1e6);
}

std::string with_unit(Seconds latency) {
  return fmt::format("{:.15g}us", latency.value() * 1e6);
}

std::string host_name(const std::string& cluster, std::size_t number) {
  return fmt::format("{}-{}", cluster, number);
}

Spec parse_clusters(std::string_view text) {
  return {text, find_named(kSchemas, "platform generator", text.substr(0, text.find(':')))};
}

std::vector<std::size_t> host_counts(const Spec& spec) {
  const std::vector<SpecValue> list = spec["hosts"].split('/');
  std::vector<std::size_t> counts;
  counts.reserve(list.size());
  for (const SpecValue& hosts : list) {
    counts.push_back(hosts.count(list.size() == 1 ? 1 : 0, kMaxSlots));
  }
  return counts;
}

}  // namespace

class ClusterSpec::Routes final : public Network {
 public:
  explicit Routes(const ClusterSpec& spec) : numbers_(spec.cluster_numbers()) {
    for (const std::uint32_t number : numbers_) {
      const std::size_t hosts = spec.hosts_[number % spec.hosts_.size()];
      sites_.insert(sites_.end(), hosts, to_id<SiteId>(is_single_host_.size()));
      is_single_host_.push_back(hosts == 1);
    }
    within_ = {spec.host_link_.latency * 2, spec.host_link_.bandwidth};
    Route route{within_.latency, std::min(within_.bandwidth, spec.uplink_.bandwidth)};
    std::uint32_t clusters = 1;
    for (auto fan_out = spec.fan_outs_.rbegin(); fan_out != spec.fan_outs_.rend(); ++fan_out) {
      clusters *= static_cast<std::uint32_t>(*fan_out);
      route.latency += spec.uplink_.latency * 2;
      if (*fan_out > 1 || spec.cluster_count_ == 1) {
        groups_.push_back({clusters, route});
      }
    }
  }

  Route route(SiteId from, SiteId to) const override {
    if (from == to) {
      return is_single_host_[index(from)] ? Route() : within_;
    }
    const auto joins = [&](const Group& group) {
      return numbers_[index(from)] / group.clusters == numbers_[index(to)] / group.clusters;
    };
    return std::find_if(groups_.begin(), groups_.end() - 1, joins)->route;
  }

  Route best_route_out_of(SiteId /*from*/) const override { return groups_.front().route; }
  SiteId site_of(HostId host) const override { return sites_[index(host)]; }

 private:
  struct Group {
    std::uint32_t clusters;
    Route route;  ///< Between clusters that no smaller group joins.
  };

  std::vector<std::uint32_t> numbers_;  ///< Of each site's cluster.
  std::vector<SiteId> sites_;
  std::vector<bool> is_single_host_;
  Route within_;
  std::vector<Group> groups_;
};

class ClusterSpec::TreeWriter {
 public:
  void open_group(const std::string& name) { builder_.open_zone(name); }
  void close_group(const std::string& /*name*/, const std::vector<std::string>& /*members*/) {
    builder_.close_zone();
  }

  void add_cluster(const std::string& name, const Cluster& cluster) {
    builder_.open_zone(name);
    for (std::size_t host = 0; host < cluster.hosts; ++host) {
      builder_.add_host(host_name(name, host), cluster.speed_of(host), cluster.cores);
    }
    builder_.close_zone();
  }

  Platform build(std::optional<std::size_t> max_depth) && {
    return std::move(builder_).build(max_depth);
  }

 private:
  PlatformBuilder builder_;
};

/// Each group is a star: its members' uplinks meet at a router in a zone of its own.
class ClusterSpec::XmlWriter {
 public:
  explicit XmlWriter(const ClusterSpec& spec) : spec_(spec) {
    line(R"(<?xml version="1.0"?>)");
    line(R"(<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">)");
    open(R"(<platform version="4.1">)");
  }

  void open_group(const std::string& name) {
    open(fmt::format(R"(<zone id="{}" routing="Floyd">)", name));
  }

  void close_group(const std::string& name, const std::vector<std::string>& members) {
    line(
        fmt::format(R"(<zone id="{0}-hub" routing="Full"><router id="{0}-router"/></zone>)", name));
    for (const std::string& member : members) {
      line(fmt::format(R"(<link id="{}-uplink" bandwidth="{}" latency="{}"/>)", member,
                       with_unit(spec_.uplink_.bandwidth), with_unit(spec_.uplink_.latency)));
    }
    for (const std::string& member : members) {
      line(fmt::format(
          R"(<zoneRoute src="{0}" dst="{1}-hub" gw_src="{0}-router" gw_dst="{1}-router">)"
          R"(<link_ctn id="{0}-uplink"/></zoneRoute>)",
          member, name));
    }
    close("</zone>");
  }

  void add_cluster(const std::string& name, const Cluster& cluster) {
    const std::string bandwidth = with_unit(spec_.host_link_.bandwidth);
    const std::string latency = with_unit(spec_.host_link_.latency);
    if (cluster.speeds.size() == 1) {
      line(fmt::format(
          R"(<cluster id="{0}" prefix="{0}-" suffix="" radical="0-{1}" speed="{2}" core="{3}" )"
          R"(bw="{4}" lat="{5}" router_id="{0}-router"/>)",
          name, cluster.hosts - 1, with_unit(cluster.speeds.front()), cluster.cores, bandwidth,
          latency));
      return;
    }
    open(fmt::format(R"(<zone id="{}" routing="Cluster">)", name));
    for (std::size_t host = 0; host < cluster.hosts; ++host) {
      const std::string id = host_name(name, host);
      line(fmt::format(R"(<host id="{}" speed="{}" core="{}"/>)", id,
                       with_unit(cluster.speed_of(host)), cluster.cores));
      line(
          fmt::format(R"(<link id="{}" bandwidth="{}" latency="{}" sharing_policy="SPLITDUPLEX"/>)",
                      id, bandwidth, latency));
      line(fmt::format(R"(<host_link id="{0}" up="{0}_UP" down="{0}_DOWN"/>)", id));
    }
    line(fmt::format(R"(<router id="{}-router"/>)", name));
    close("</zone>");
  }

  std::string finish() && {
    close("</platform>");
    return std::move(text_);
  }

 private:
  void line(std::string_view tag) { text_.append(2 * depth_, ' ').append(tag).push_back('\n'); }
  void open(std::string_view tag) {
    line(tag);
    ++depth_;
  }
  void close(std::string_view tag) {
    --depth_;
    line(tag);
  }

  const ClusterSpec& spec_;
  std::string text_;
  std::size_t depth_ = 0;
};

const SpecSchema& clusters_schema() {
  return kSchemas.front();
}

bool ClusterSpec::has_no_hosts(std::string_view text) {
  return std::ranges::max(host_counts(parse_clusters(text))) == 0;
}

ClusterSpec::ClusterSpec(std::string_view text) {
  const Spec spec = parse_clusters(text);
  hosts_ = host_counts(spec);
  if (std::ranges::max(hosts_) == 0) {
    spec["hosts"].reject(fmt::format("a whole number from 1 to {} for some cluster", kMaxSlots));
  }
  for (const SpecValue& cores : spec["cores"].split('/')) {
    cores_.push_back(cores.count(1, kMaxSlots));
  }
  for (const SpecValue& mix : spec["speed"].split('/')) {
    speeds_.emplace_back();
    for (const SpecValue& speed : mix.split('+')) {
      speeds_.back().push_back(speed.speed());
    }
  }
  host_link_ = {spec["latency"].time(), spec["bandwidth"].bandwidth()};
  uplink_ = {spec["uplink_latency"].time(), spec["uplink_bandwidth"].bandwidth()};

  const std::size_t longest_list = std::max({hosts_.size(), cores_.size(), speeds_.size()});
  if (spec.has("count")) {
    for (const SpecValue& count : spec["count"].split('x')) {
      fan_outs_.push_back(count.count(1, limits::kSpecClusters));
    }
  } else {
    fan_outs_.push_back(longest_list);
  }
  for (const std::size_t fan_out : fan_outs_) {
    cluster_count_ *= fan_out;
    if (cluster_count_ > limits::kSpecClusters || fan_outs_.size() > limits::kSpecLevels) {
      spec.reject(fmt::format("the limit is {} clusters in {} levels", limits::kSpecClusters,
                              limits::kSpecLevels));
    }
  }
  if (longest_list > cluster_count_) {
    spec.reject(fmt::format("a list has {} entries, but count gives only {} clusters", longest_list,
                            cluster_count_));
  }
  std::size_t slots = 0;
  for (std::size_t number = 0; number < cluster_count_; ++number) {
    slots += hosts_[number % hosts_.size()] * cores_[number % cores_.size()];
    if (slots > kMaxSlots) {
      spec.reject(fmt::format("the limit is {} cores", kMaxSlots));
    }
    host_count_ += hosts_[number % hosts_.size()];
  }
  if (host_count_ > limits::kHosts) {
    spec.reject(fmt::format("the limit is {} hosts", limits::kHosts));
  }
}

ClusterSpec::Cluster ClusterSpec::cluster(std::size_t number) const {
  return {hosts_[number % hosts_.size()], cores_[number % cores_.size()],
          speeds_[number % speeds_.size()]};
}

std::vector<std::uint32_t> ClusterSpec::cluster_numbers() const {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t number = 0; number < cluster_count_; ++number) {
    if (has_hosts(number, 1)) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

bool ClusterSpec::has_hosts(std::size_t first, std::size_t clusters) const {
  for (std::size_t number = first; number < first + clusters; ++number) {
    if (hosts_[number % hosts_.size()] > 0) {
      return true;
    }
  }
  return false;
}

template <class Writer>
void ClusterSpec::walk(Writer& writer, const std::string& group, std::size_t level,
                       std::size_t& clusters_passed) const {
  writer.open_group(group);
  std::vector<std::string> members;
  std::size_t clusters_each = 1;
  for (std::size_t below = level + 1; below < fan_outs_.size(); ++below) {
    clusters_each *= fan_outs_[below];
  }
  for (std::size_t member = 0; member < fan_outs_[level]; ++member) {
    if (!has_hosts(clusters_passed, clusters_each)) {
      clusters_passed += clusters_each;
      continue;
    }
    members.push_back(level == 0 ? fmt::format("c{}", member)
                                 : fmt::format("{}.{}", group, member));
    if (level + 1 < fan_outs_.size()) {
      walk(writer, members.back(), level + 1, clusters_passed);
    } else {
      writer.add_cluster(members.back(), cluster(clusters_passed++));
    }
  }
  writer.close_group(group, members);
}

Platform ClusterSpec::platform(std::optional<std::size_t> max_depth) const {
  TreeWriter writer;
  std::size_t clusters_passed = 0;
  walk(writer, "grid", 0, clusters_passed);
  return std::move(writer).build(max_depth);
}

std::unique_ptr<Network> ClusterSpec::network() const {
  return std::make_unique<Routes>(*this);
}

// A cluster's name tells its place: "c1.0" is the first in the second group.
std::vector<ListedLink> ClusterSpec::links_above(const Platform& tree, std::string_view host,
                                                 std::string_view direction) const {
  if (!find_slave(tree, host)) {
    refuse_unknown_host({}, tree, host);
  }
  const std::string_view name = host.substr(0, host.find('-'));
  const std::vector<std::string_view> places = split(name.substr(1), '.');
  std::size_t number = 0;
  for (std::size_t level = 0; level < places.size(); ++level) {
    number = (number * fan_outs_[level]) + parse_count(places[level]).value_or(0);
  }
  std::vector<ListedLink> links{
      {cluster(number).speeds.size() == 1
           ? fmt::format("{}_link_{}_{}", name, host.substr(name.size() + 1), direction)
           : fmt::format("{}_{}", host, direction),
       host_link_}};
  for (std::size_t end = name.size(); end != std::string_view::npos;
       end = name.rfind('.', end - 1)) {
    links.push_back({fmt::format("{}-uplink", name.substr(0, end)), uplink_});
  }
  return links;
}

ListedRoute ClusterSpec::list_route(const Platform& tree, std::string_view from,
                                    std::string_view to) const {
  ListedRoute route{links_above(tree, from, "UP"), {}};
  std::vector<ListedLink> down = links_above(tree, to, "DOWN");
  if (from == to) {
    return {};
  }
  while (route.links.back().name == down.back().name) {
    route.links.pop_back();
    down.pop_back();
  }
  route.links.insert(route.links.end(), down.rbegin(), down.rend());
  const Routes routes(*this);
  route.total =
      routes.route(routes.site_of(*find_slave(tree, from)), routes.site_of(*find_slave(tree, to)));
  return route;
}

std::string ClusterSpec::xml() const {
  XmlWriter writer(*this);
  std::size_t clusters_passed = 0;
  walk(writer, "grid", 0, clusters_passed);
  return std::move(writer).finish();
}

}  // namespace echelon
