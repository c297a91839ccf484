#pragma once

#include <map>
#include <optional>

#include "formats/ldap/connection.hpp"
#include "io/diagnostics.hpp"
#include "model/units.hpp"

namespace echelon::ldap {

/// What a host and a cluster both have.
struct InventoryItem {
  std::string name;
  std::optional<std::int64_t> order = {};
  // Of its link to the level above.
  std::optional<Bandwidth> bandwidth = {};
  std::optional<Seconds> latency = {};
};

struct InventoryHost : InventoryItem {
  Speed speed;
  std::size_t cores = 1;
  std::map<std::string, std::string> properties = {};
};

/// Its hosts and clusters are in order, and each of those clusters has a host somewhere below.
struct InventoryCluster : InventoryItem {
  std::optional<Speed> own_speed = {};
  std::vector<InventoryHost> hosts = {};
  std::vector<InventoryCluster> clusters = {};
};

/// The clusters and hosts below the connection's base, which may itself be a cluster. Throws
/// InputError if there are none or an entry is faulty, and what Connection throws.
InventoryCluster read_inventory(Connection& connection, Warnings& warnings);
/// The same, from the entries that the server at `url` gave.
InventoryCluster read_inventory(const std::string& url, const std::string& base,
                                std::vector<Entry> entries, Warnings& warnings);

}  // namespace echelon::ldap
