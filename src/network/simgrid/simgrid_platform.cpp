#include "network/simgrid/simgrid_platform.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Disk.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>

#include "io/numbers.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"
#include "model/platform_builder.hpp"
#include "network/simgrid/power_state.hpp"

namespace echelon {

namespace s4u = simgrid::s4u;

/// Applies the rules of docs/platforms.md to SimGrid's zones and hosts.
class SimGridPlatform::TreeReader {
 public:
  TreeReader(SimGridPlatform& platform, const PlatformXml& xml, Warnings& warnings)
      : platform_(platform), xml_(xml), warnings_(warnings) {
    // Asking each zone for its hosts would scan all hosts every time.
    for (s4u::Host* host : s4u::Engine::get_instance()->get_all_hosts()) {
      hosts_[host->get_englobing_zone()].push_back(host);
    }
  }

  Platform read(const s4u::NetZone& root, std::optional<std::size_t> max_depth) && {
    read_zone(root);
    if (builder_.slot_count() == 0) {
      refuse(xml_.path, kWholeFile, "the platform has no host that computes");
    }
    check_profiled_hosts();
    return std::move(builder_).build(max_depth);
  }

 private:
  static constexpr std::string_view kBatsimMaster = "master_host";

  /// A host of the file, and the SimGrid host that has its speed, properties and routes.
  struct Member {
    const std::string& name;
    s4u::Host& host;
    Line line;
  };

  void check_profiled_hosts() {
    for (const auto& [name, profiles] : xml_.profiles.hosts) {
      if (!names_.contains(name)) {
        std::vector<std::string_view> known(names_.begin(), names_.end());
        std::ranges::sort(known);
        refuse(xml_.path, profiles.line,
               fmt::format("there is no host {}{}", in_quotes(name), did_you_mean(name, known)));
      }
      if (!profiles_used_.contains(name)) {
        warnings_.add(
            xml_.path, profiles.line,
            "a profile is ignored, since its host is not a slave; of a submaster, only the "
            "state counts");
      }
    }
  }

  std::vector<Member> members_of(const s4u::NetZone& zone) {
    std::vector<s4u::Host*>& hosts = hosts_[&zone];
    std::vector<Member> members;
    const auto add = [&](const std::string& name, s4u::Host& host) {
      members.push_back({name, host, xml_.line_of(zone.get_name(), name)});
      if (!names_.insert(name).second) {
        refuse(xml_.path, members.back().line,
               fmt::format("the host {} is declared twice", in_quotes(name)));
      }
    };
    if (const auto abridged = xml_.abridged.find(zone.get_name());
        abridged != xml_.abridged.end()) {
      std::map<std::string_view, s4u::Host*> shown;
      for (s4u::Host* host : hosts) {
        shown.emplace(host->get_name(), host);
      }
      for (const std::string& name : abridged->second.hosts) {
        add(name, *shown.at(shown.contains(name) ? name : abridged->second.stand_in));
      }
      return members;
    }
    // Back from SimGrid's order by name to the order of the file.
    std::ranges::sort(hosts, {}, [](const s4u::Host* host) { return host->get_netpoint()->id(); });
    for (s4u::Host* host : hosts) {
      add(host->get_name(), *host);
    }
    return members;
  }

  void read_zone(const s4u::NetZone& zone) {
    const std::vector<Member> members = members_of(zone);
    if (const auto radical = xml_.radical_sizes.find(zone.get_name());
        radical != xml_.radical_sizes.end() && radical->second > members.size()) {
      warnings_.add(xml_.path, xml_.line_of(zone.get_name(), zone.get_name()),
                    fmt::format("the radical names {} hosts, but the topology has room for {}; the "
                                "rest are left out",
                                radical->second, members.size()));
    }
    builder_.open_zone(zone.get_name());
    const std::size_t first_slave = platform_.hosts_.size();
    const std::size_t first_disk = platform_.disks_.size();
    const SiteId first_site = next_site();
    std::map<std::string, SiteId> sites;
    for (const Member& member : members) {
      if (member.host.get_property("slaves") == nullptr && computes(member)) {
        const std::string likeness = xml_.likeness(zone.get_name(), member.name);
        const SiteId site =
            likeness.empty() ? next_site() : sites.emplace(likeness, next_site()).first->second;
        add_slave(member, member.name, Speed(member.host.get_speed()), site);
      }
    }
    for (const Member& member : members) {
      if (const char* slaves = member.host.get_property("slaves")) {
        read_aggregate(member, slaves);
      }
    }
    add_topology(zone, members, first_site);
    for (const s4u::NetZone* inner : zone.get_children()) {
      read_zone(*inner);
    }
    builder_.close_zone();
    const IdRange slaves(to_id<HostId>(first_slave), platform_.hosts_.size() - first_slave);
    for (const Member& member : members) {
      add_disks(member, slaves);
    }
    for (const DiskId disk :
         IdRange(to_id<DiskId>(first_disk), platform_.disks_.size() - first_disk)) {
      platform_.disks_[disk].zones.push_back(slaves);
    }
    for (const Member& member : members) {
      share_submaster_state(member, slaves);
      if (const std::string role = role_of(member); role == "master" || role == "submaster") {
        platform_.agent_hosts_.push_back({&member.host, role == "master", slaves});
      }
    }
  }

  void add_topology(const s4u::NetZone& zone, const std::vector<Member>& members, SiteId first) {
    const auto found = xml_.topologies.find(zone.get_name());
    if (found == xml_.topologies.end() || found->second.host_count() != members.size() ||
        index(next_site()) - index(first) != members.size()) {
      return;
    }
    std::vector<std::size_t> gateways;
    for (std::size_t host = 0; host < members.size(); ++host) {
      if (xml_.singled_out.contains(members[host].name)) {
        gateways.push_back(host);
      }
    }
    platform_.add_topology(found->second, first, std::move(gateways));
  }

  void add_disks(const Member& member, IdRange<HostId> zone) {
    for (const s4u::Disk* disk : member.host.get_disks()) {
      const Bandwidth read(disk->get_read_bandwidth());
      const Bandwidth write(disk->get_write_bandwidth());
      // As in SimGrid, reads and writes together get no more than the higher rate.
      Disk added{disk->get_name(),
                 member.name,
                 xml_.path,
                 member.line,
                 {std::max(read, write), read, write}};
      if (const char* size = disk->get_property("size")) {
        added.has_bad_size = !parse_size(size);
        added.size = parse_size(size).value_or(added.size);
      }
      for (const HostId slave : zone) {
        if (platform_.hosts_[slave].endpoint == &member.host) {
          added.owners = {added.owners.empty() ? slave : added.owners.front(),
                          added.owners.size() + 1};
        }
      }
      platform_.disks_.add(std::move(added));
      platform_.disk_hosts_.add(&member.host);
    }
  }

  // WRENCH's platforms call the memory "ram", and ran without limits before there were any.
  void equip(const Member& member) {
    const char* memory = member.host.get_property("memory");
    const char* gpus = member.host.get_property("gpus");
    const char* ram = member.host.get_property("ram");
    const char* stated = memory != nullptr ? memory : ram;
    const auto size = parse_size(stated != nullptr ? stated : "");
    const auto count = parse_count(gpus != nullptr ? gpus : "");
    const bool has_memory = size && *size >= Bytes(1);
    const bool has_gpus = count && *count <= kMostGpus;
    if (stated != nullptr && !has_memory) {
      warnings_.add(xml_.path, member.line,
                    "a host's memory is not a size such as 64GB, and is ignored");
    }
    if (gpus != nullptr && !has_gpus) {
      warnings_.add(xml_.path, member.line, "a host's gpus are no whole number, and are ignored");
    }
    if (has_memory || has_gpus) {
      builder_.equip({has_memory ? *size : Bytes::infinite(),
                      static_cast<std::uint32_t>(has_gpus ? *count : 0)},
                     has_gpus || memory != nullptr);
    }
  }

  // While a submaster is off, its slaves are out of reach.
  void share_submaster_state(const Member& member, IdRange<HostId> slaves) {
    const auto found = xml_.profiles.hosts.find(member.name);
    if (found == xml_.profiles.hosts.end() || role_of(member) != "submaster") {
      return;
    }
    if (!found->second[ProfileKind::kSpeed]) {
      profiles_used_.insert(found->first);
    }
    for (const HostId slave : found->second[ProfileKind::kState] ? slaves : IdRange<HostId>()) {
      platform_.host_profiles_.push_back({slave, nullptr, found->second[ProfileKind::kState]});
    }
  }

  static std::string role_of(const Member& member) {
    const char* property = member.host.get_property("role");
    if (property == nullptr) {
      return member.name == kBatsimMaster ? "master" : "";
    }
    // Batsim takes a list of roles.
    const std::string roles = lower_case(property);
    for (const std::string_view role : {"master", "submaster", "storage"}) {
      if (std::ranges::count(split(roles, ','), role) > 0) {
        return std::string(role);
      }
    }
    return {};
  }

  bool computes(const Member& member) {
    const std::string role = role_of(member);
    if (role == "submaster" && member.host.get_speed() > 0) {
      builder_.set_submaster_speed(Speed(member.host.get_speed()));
    }
    if (role == "master" && member.host.get_property("role") == nullptr) {
      warnings_.add(xml_.path, member.line,
                    "as in Batsim, the host master_host is the master, and does not compute; give "
                    "it the property role=compute if it should");
    }
    return role.empty() && has_speed(member);
  }

  void read_aggregate(const Member& member, std::string_view slaves) {
    const std::size_t count = parse_count(slaves).value_or(0);
    if (count == 0) {
      refuse(xml_.path, member.line,
             fmt::format("slaves must be a whole number above zero, not {}", in_quotes(slaves)));
    }
    if (!has_speed(member)) {
      return;
    }
    builder_.open_zone(member.name);
    const SiteId site = next_site();
    const Speed speed = Speed(member.host.get_speed()) / static_cast<double>(count);
    for (std::size_t slave = 0; slave < count; ++slave) {
      add_slave(member, fmt::format("{}/{}", member.name, slave), speed, site);
    }
    builder_.close_zone();
  }

  bool has_speed(const Member& member) {
    const double speed = member.host.get_speed();
    if (speed == 0) {
      if (member.host.get_disks().empty()) {
        warnings_.add(xml_.path, member.line, "a host of speed zero is left out");
      }
    } else if (speed < 1e-24 || speed > 1e24) {
      refuse(xml_.path, member.line,
             fmt::format("a speed must be zero or from 1e-24 to 1e24 flop/s, not {:g}", speed));
    }
    return speed > 0;
  }

  void add_slave(const Member& member, std::string_view name, Speed speed, SiteId site) {
    const auto cores = static_cast<std::size_t>(member.host.get_core_count());
    const HostId id = builder_.add_host(name, speed, cores);
    platform_.hosts_.add({&member.host, site});
    equip(member);
    if (const auto found = xml_.profiles.hosts.find(member.name);
        found != xml_.profiles.hosts.end()) {
      profiles_used_.insert(found->first);
      platform_.host_profiles_.push_back(
          {id, found->second[ProfileKind::kSpeed], found->second[ProfileKind::kState]});
    }
    if (site == next_site()) {
      platform_.sites_.add({id, site});
    } else if (!platform_.sites_[site].second) {
      platform_.sites_[site].second = id;
    }
  }

  SiteId next_site() const { return to_id<SiteId>(platform_.sites_.size()); }

  SimGridPlatform& platform_;
  const PlatformXml& xml_;
  Warnings& warnings_;
  PlatformBuilder builder_;
  std::unordered_set<std::string_view> names_;
  std::unordered_set<std::string_view> profiles_used_;
  std::unordered_map<const s4u::NetZone*, std::vector<s4u::Host*>> hosts_;
};

SimGridPlatform::SimGridPlatform(const TextFile& file, Detail detail,
                                 std::optional<std::size_t> max_depth, Warnings& warnings)
    : SimGridPlatform(prepare_platform(file, detail, warnings), max_depth, warnings) {}

SimGridPlatform::SimGridPlatform(const PlatformXml& xml, std::optional<std::size_t> max_depth,
                                 Warnings& warnings)
    : path_(xml.path), detail_(xml.detail) {
  const s4u::NetZone& root = engine::start(xml, warnings);
  tree_ = TreeReader(*this, xml, warnings).read(root, max_depth);
  find_changing_links(xml);
}

void SimGridPlatform::find_changing_links(const PlatformXml& xml) {
  for (const auto& [name, profiles] : xml.profiles.links) {
    std::vector<s4u::Link*> links{engine::find_link(name)};
    if (links.front() == nullptr) {
      links = {engine::find_link(name + "_UP"), engine::find_link(name + "_DOWN")};
    }
    for (s4u::Link* link : links) {
      if (link == nullptr) {
        refuse(path_, profiles.line, engine::unknown_link(name));
      }
      ChangingLink& changing = changing_links_[link];
      changing.link = link;
      changing.stated = {Seconds(link->get_latency()), Bandwidth(link->get_bandwidth())};
      for (const ProfileKind kind :
           {ProfileKind::kState, ProfileKind::kBandwidth, ProfileKind::kLatency}) {
        if (profiles[kind]) {
          changing.profiles.add(kind, profiles[kind], link->get_name(), path_, profiles.line);
        }
      }
    }
  }
}

std::vector<const ChangingLink*> SimGridPlatform::changing_links() const {
  std::vector<const ChangingLink*> links;
  links.reserve(changing_links_.size());
  for (const auto& [link, changing] : changing_links_) {
    links.push_back(&changing);
  }
  return links;
}

std::optional<std::string> SimGridPlatform::property(HostId host, const std::string& name) const {
  const char* value = endpoint(host).get_property(name);
  if (const char* older = endpoint(host).get_property("watt_per_state");
      value == nullptr && older != nullptr && name == "wattage_per_state") {
    return wattage_of_older_form(older, endpoint(host).get_core_count());
  }
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace echelon
