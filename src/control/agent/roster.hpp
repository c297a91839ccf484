#pragma once

#include <algorithm>
#include <span>

#include "model/summary.hpp"

namespace echelon {

/// What an agent believes of the slaves that it manages itself: at first what the platform states,
/// and later what they have reported.
class Roster {
 public:
  /// The agent's clusters count from zero. Only a flat master has several.
  using ClusterIndex = std::uint32_t;

  struct Slave {
    Speed speed;  ///< The last one known, for a host that is down.
    IdRange<SlotId> slots;
    SiteId site{};
    ClusterIndex cluster = 0;
  };

  struct Cluster {
    IdRange<HostId> hosts;
    IdRange<SlotId> slots;
    std::size_t cores_up = 0;
  };

  Roster() = default;
  /// The slaves have consecutive ids from `first` on, and those of a cluster stand together.
  /// `capacities` is empty without node limits.
  Roster(HostId first, std::vector<Slave> slaves, std::vector<Resources> capacities = {});

  IdRange<HostId> hosts() const { return hosts_; }
  IdRange<SlotId> slots() const { return slots_; }
  std::span<const Cluster> clusters() const { return clusters_; }
  const Slave& operator[](HostId host) const { return slaves_[hosts_.offset_of(host)]; }
  HostId host_of(SlotId slot) const { return host_of_slot_[slots_.offset_of(slot)]; }
  IdRange<SlotId> slots_of(HostId host) const { return (*this)[host].slots; }
  Speed speed_of(SlotId slot) const { return (*this)[host_of(slot)].speed; }
  bool is_up(HostId host) const { return !is_down_[hosts_.offset_of(host)]; }

  std::size_t hosts_up() const {
    return static_cast<std::size_t>(std::count(is_down_.begin(), is_down_.end(), false));
  }
  std::size_t cores_up() const { return cores_up_; }
  /// The most cores that are up in one cluster.
  std::size_t widest() const { return widest_; }
  // Under node limits.
  bool has_limits() const { return !capacities_.empty(); }
  const Resources& capacity(HostId host) const { return capacities_[hosts_.offset_of(host)]; }
  /// Of the hosts that are up.
  const HostKinds& kinds() const { return kinds_; }

  /// Of those among `hosts` that are up.
  BranchSummary summary(IdRange<HostId> hosts) const;

  /// Returns whether that is news.
  bool set_up(HostId host, bool is_up);
  void set_speed(HostId host, Speed speed) { slaves_[hosts_.offset_of(host)].speed = speed; }

 private:
  void find_widest();

  IdRange<HostId> hosts_;
  IdRange<SlotId> slots_;
  std::vector<Slave> slaves_;
  std::vector<Resources> capacities_;
  HostKinds kinds_;
  std::vector<bool> is_down_;
  std::vector<HostId> host_of_slot_;
  std::vector<Cluster> clusters_;
  std::size_t cores_up_ = 0;
  std::size_t widest_ = 0;
};

}  // namespace echelon
