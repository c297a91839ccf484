#pragma once

#include <map>
#include <set>
#include <string>

#include "formats/platform/abridged_cluster.hpp"
#include "formats/platform/platform_census.hpp"
#include "formats/platform/platform_profiles.hpp"
#include "formats/platform/topology.hpp"
#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// A platform file, prepared for SimGrid, and what its text tells beyond SimGrid's interface.
struct PlatformXml {
  std::string path;
  Detail detail{};
  /// The same elements on the same lines, in the one spelling that SimGrid's parser accepts, and
  /// without the profiles, which it must not apply, and the settings that would change the model.
  std::string text;
  PlatformProfiles profiles;
  /// If set, `text` has no <zoneRoute>.
  std::optional<ManyZones> many_zones;
  /// Of the first Wi-Fi zone or link.
  std::optional<Line> wifi;

  /// Of each host, cluster, cabinet and peer.
  std::map<std::string, Line, std::less<>> lines;
  /// By zone.
  std::map<std::string, AbridgedCluster, std::less<>> abridged;
  /// By zone, for clusters that are not flat: the hosts in the radical.
  std::map<std::string, std::size_t, std::less<>> radical_sizes;
  /// By zone. Empty if a profile may make the links of one unequal.
  std::map<std::string, Topology, std::less<>> topologies;
  /// Zones in which every host has the same link to one switch.
  std::set<std::string, std::less<>> uniform_zones;
  /// For hosts that have a switch port of their own, a text that is equal where the ports are.
  std::map<std::string, std::string, std::less<>> ports;
  /// Hosts that some route treats specially: gateways, ends of bypasses, sharers of a link, and
  /// those whose link has a profile.
  std::set<std::string, std::less<>> singled_out;

  /// A text that two hosts of a zone share only if all their routes are alike; empty if unknown.
  std::string likeness(const std::string& zone, const std::string& host) const;
  Line line_of(const std::string& zone, const std::string& host) const;
};

/// Refuses what is no XML before it has read it all. Throws InputError.
TextFile read_platform_file(InputFile input);

/// SimGrid is to see `shown_hosts` themselves, whatever the detail. Throws InputError.
PlatformXml prepare_platform(const TextFile& file, Detail detail, Warnings& warnings,
                             const std::vector<std::string>& shown_hosts = {});

}  // namespace echelon
