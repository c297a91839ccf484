#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/host_shares.hpp"

namespace echelon {

/// What an agent believes of each of its slaves, under node limits.
class HostBooks {
 public:
  using End = std::pair<Seconds, Resources>;

  struct Entry {
    Resources capacity;
    Speed speed;           ///< Zero while it is down.
    Speed slowest_beside;  ///< In its partition.
    Resources free;
    std::vector<End> ends = {};  ///< Of its tasks, as expected, by time.
  };
  /// What a task could take of a host if it started now, which is no more than is free.
  using Room = std::function<Resources(HostId)>;

  /// Its hosts follow those of the last one.
  void add_partition(IdRange<HostId> hosts) { partitions_.push_back(hosts); }
  /// It is down until set_speeds().
  void add_host(const Resources& capacity) { hosts_.push_back({capacity, {}, {}, capacity}); }

  std::span<const IdRange<HostId>> partitions() const { return partitions_; }
  IdRange<HostId> hosts() const { return {partitions_.front().front(), hosts_.size()}; }
  const Entry& operator[](HostId host) const { return hosts_[hosts().offset_of(host)]; }

  void set_speeds(std::size_t partition, const std::function<Speed(HostId)>& speed_of);
  void take(const HostShares& shares, Seconds end);
  void give_back(const HostShares& shares, Seconds end);

  /// Where the task should go; empty if it fits nowhere. It takes the first of `preferred` that has
  /// room, or else the fastest hosts, and of those the ones with least to spare.
  HostShares choose(const Needs& needs, std::uint32_t width, const Room& room,
                    std::span<const HostId> preferred = {}) const;
  /// The same among some hosts of one partition.
  HostShares choose_among(IdRange<HostId> hosts, const Needs& needs, std::uint32_t width,
                          const Room& room) const;
  Speed pace(const HostShares& shares) const;

 private:
  HostShares choose_one(const Resources& wanted, const Room& room) const;
  Entry& entry(HostId host) { return hosts_[hosts().offset_of(host)]; }

  std::vector<IdRange<HostId>> partitions_;
  std::vector<Entry> hosts_;
};

}  // namespace echelon
