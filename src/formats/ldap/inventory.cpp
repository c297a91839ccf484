#include "formats/ldap/inventory.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include <fmt/core.h>

#include "formats/ldap/dn.hpp"
#include "formats/ldap/schema.hpp"
#include "formats/ldap/subtree.hpp"
#include "io/numbers.hpp"
#include "io/plural.hpp"
#include "io/spec.hpp"
#include "model/platform.hpp"

namespace echelon::ldap {
namespace {

constexpr std::size_t kDeepestPath = 256;

/// LDAP keeps no order. Items without a position come last, by name.
template <class Item>
void put_in_order(std::vector<Item>& items) {
  std::ranges::stable_sort(items, {}, [](const InventoryItem& item) {
    return std::tuple(!item.order, item.order.value_or(0), std::string_view(item.name));
  });
}

class InventoryReader {
 public:
  InventoryReader(const std::string& url, const Subtree& tree, Warnings& warnings)
      : url_(url), warnings_(warnings) {
    for (const auto& [path, member] : tree.members()) {
      if (path.size() > kDeepestPath) {
        reject(member.entry, fmt::format("the limit is {} levels below the base", kDeepestPath));
      }
      if (member.is_ours && !path.empty()) {
        children_[path.size() == 1 ? &base_ : &tree.find(parent_of(path))->entry].push_back(
            &member.entry);
      }
      stored_hosts_ += member.entry.is_a(classes::kHost) ? 1U : 0U;
    }
  }

  InventoryCluster read(const std::string& base) && {
    base_.dn = base;
    InventoryCluster root = read_cluster(base_);
    if (hosts_.empty()) {
      refuse(url_, kWholeFile,
             "the base holds no cluster with a host, or none that this user may read");
    }
    if (stored_hosts_ > hosts_.size()) {
      warnings_.add(url_, kWholeFile,
                    fmt::format("hosts in no cluster of this base are left out: {}",
                                stored_hosts_ - hosts_.size()));
    }
    return root;
  }

 private:
  std::string place_of(const Entry& entry) const { return url_ + ": " + entry.dn; }

  [[noreturn]] void reject(const Entry& entry, std::string_view cause) const {
    refuse(place_of(entry), kWholeFile, cause);
  }

  std::optional<SpecValue> value(const Entry& entry, std::string_view type) const {
    const std::string* text = entry.find(type);
    return text == nullptr ? std::nullopt : std::optional(SpecValue(place_of(entry), type, *text));
  }

  // The range is that of platform files, which is wider than that of specs.
  std::optional<Speed> speed_of(const Entry& entry) const {
    const std::optional<SpecValue> text = value(entry, types::kSpeed);
    if (!text) {
      return std::nullopt;
    }
    const Speed speed = parse_speed(text->text()).value_or(Speed());
    if (speed < Speed(1e-24) || speed > Speed(1e24)) {
      text->reject("a speed from 1e-24 to 1e24 flop/s, such as 2.5e9 or 2.5Gf");
    }
    return speed;
  }

  InventoryItem read_item(const Entry& entry) const {
    const std::string* exact = entry.find(types::kName);
    InventoryItem item{exact != nullptr ? *exact : parse_dn(entry.dn).front().front().value};
    if (item.name.empty() || item.name.find('\0') != std::string::npos) {
      reject(entry, "a name must not be empty or hold a zero byte");
    }
    if (const auto order = value(entry, types::kOrder)) {
      const std::string_view text = order->text();
      if (std::from_chars(text.begin(), text.end(), item.order.emplace()).ec != std::errc()) {
        order->reject("a whole number of up to 18 digits");
      }
    }
    if (const auto bandwidth = value(entry, types::kBandwidth)) {
      item.bandwidth = bandwidth->bandwidth();
    }
    if (const auto latency = value(entry, types::kLatency)) {
      item.latency = latency->time();
    }
    return item;
  }

  InventoryHost read_host(const Entry& entry) {
    const std::optional<Speed> speed = speed_of(entry);
    if (!speed) {
      reject(entry, fmt::format("{} is missing, or this user may not read it", types::kSpeed));
    }
    InventoryHost host{read_item(entry), *speed};
    if (const auto cores = value(entry, types::kCores)) {
      host.cores = cores->count(1, kMaxSlots);
    } else {
      warnings_.add(url_, kWholeFile,
                    fmt::format("a host counts as one core, since its {} is missing or this user "
                                "may not read it",
                                types::kCores));
    }
    cores_ += host.cores;
    if (cores_ > kMaxSlots) {
      reject(entry, fmt::format("the limit is {} cores", kMaxSlots));
    }
    if (const auto [other, is_new] = hosts_.emplace(host.name, &entry); !is_new) {
      reject(entry, fmt::format("the host {} is also at {}; 'publish --prune' removes stale hosts",
                                in_quotes(host.name), in_quotes(other->second->dn)));
    }
    for (const std::string& property : entry.values(types::kProperty)) {
      down_hosts_ += property == kDown ? 1 : 0;
      const std::size_t equals = property.find('=');
      const std::string name = property.substr(0, equals);
      // The two names would change the tree.
      if (equals == std::string::npos || name.empty() || name == "role" || name == "slaves" ||
          property.find('\0') != std::string::npos ||
          !host.properties.emplace(name, property.substr(equals + 1)).second) {
        SpecValue(place_of(entry), types::kProperty, property)
            .reject("NAME=VALUE, with a name that is not repeated, 'role' or 'slaves'");
      }
    }
    return host;
  }

  void read_members(const Entry& parent, InventoryCluster& cluster, const Entry*& resource) {
    for (const Entry* entry : children_[&parent]) {
      if (entry->is_a(classes::kHost)) {
        cluster.hosts.push_back(read_host(*entry));
      } else if (entry->is_a(classes::kCluster)) {
        InventoryCluster inner = read_cluster(*entry);
        if (inner.hosts.empty() && inner.clusters.empty()) {
          warnings_.add(url_, kWholeFile, "a cluster without hosts is left out");
        } else {
          cluster.clusters.push_back(std::move(inner));
        }
      } else if (entry->is_a(classes::kContainer)) {
        read_members(*entry, cluster, resource);
      } else if (entry->is_a(classes::kScheduler)) {
        cluster.own_speed = speed_of(*entry);
      } else if (entry->is_a(classes::kResource)) {
        resource = entry;
      }
    }
  }

  InventoryCluster read_cluster(const Entry& entry) {
    for (const Entry* child : children_[&entry]) {
      if (const std::string* state = child->find(types::kState);
          state != nullptr && *state == kIncomplete) {
        throw std::runtime_error(fmt::format(
            "{}: partial result: a publication is under way or was cut short; publish again",
            printable(url_)));
      }
    }
    InventoryCluster cluster{read_item(entry)};
    const Entry* resource = nullptr;
    read_members(entry, cluster, resource);
    put_in_order(cluster.hosts);
    put_in_order(cluster.clusters);
    if (&entry == &base_ && resource != nullptr) {
      compare_totals(*resource, hosts_.size() - down_hosts_);
    }
    return cluster;
  }

  // A server does not tell of entries that its access rules hide.
  void compare_totals(const Entry& resource, std::size_t hosts) {
    const std::string* published = resource.find(types::kHostCount);
    if (published != nullptr && parse_count(*published) != hosts) {
      warnings_.add(url_, kWholeFile,
                    fmt::format("{} read, but the last publication had {}: some were added or "
                                "removed since, are stale, or are hidden from this user",
                                counted(hosts, "host was", "hosts were"), printable(*published)));
    }
  }

  const std::string& url_;
  Warnings& warnings_;
  Entry base_;
  std::map<const Entry*, std::vector<const Entry*>> children_;
  std::map<std::string, const Entry*> hosts_;
  std::size_t stored_hosts_ = 0;
  std::size_t down_hosts_ = 0;  ///< The published totals leave them out.
  std::size_t cores_ = 0;
};

}  // namespace

InventoryCluster read_inventory(Connection& connection, Warnings& warnings) {
  const Access& access = connection.access();
  std::optional<std::vector<Entry>> entries = connection.search(
      fmt::format("(&(objectClass={})(!(objectClass={})))", classes::kEntry, classes::kJob));
  if (!entries) {
    refuse(access.url, kWholeFile,
           "the server has no such base, or hides it from this user (see ECHELON_LDAP_BIND_DN)");
  }
  return read_inventory(access.url, access.base, std::move(*entries), warnings);
}

InventoryCluster read_inventory(const std::string& url, const std::string& base,
                                std::vector<Entry> entries, Warnings& warnings) {
  const Subtree tree(url, base, std::move(entries));
  return InventoryReader(url, tree, warnings).read(base);
}

}  // namespace echelon::ldap
