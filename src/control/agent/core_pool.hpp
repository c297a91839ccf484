#pragma once

#include "control/agent/roster.hpp"
#include "model/slots.hpp"

namespace echelon {

/// Which cores of one cluster its scheduler believes to be free. It gives out the fastest first.
class CorePool {
 public:
  CorePool(const Roster& roster, Roster::ClusterIndex cluster);

  Roster::ClusterIndex cluster() const { return cluster_; }
  std::size_t free_count() const { return free_count_; }
  /// Of the cores that are up.
  Speed slowest() const { return slowest_; }

  /// One must be free.
  SlotId fastest_free_slot() const;
  Speed fastest_free() const { return roster_->speed_of(fastest_free_slot()); }

  /// Takes the roster as it is now.
  void refresh();

  /// Needs that many free. Returns the slowest one's speed.
  Speed take(std::size_t width, SlotRanges& slots);
  /// The first free ones of a host that has so many.
  void take(HostId host, std::size_t count, SlotRanges& slots);
  void take(SlotId slot);
  void give_back(const SlotRanges& slots);

  bool is_free(SlotId slot) const;
  /// The fastest first.
  std::vector<SlotId> free_slots() const;
  std::size_t bytes() const;

 private:
  // For slots of one host that is up, whose ranks follow each other.
  void set_free(IdRange<SlotId> slots);
  void set_taken(IdRange<SlotId> slots, bool is_taken);
  bool is_up(SlotId slot) const { return rank_of_[slots_.offset_of(slot)] != kDown; }

  static constexpr std::uint32_t kDown = ~std::uint32_t{0};

  const Roster* roster_;
  Roster::ClusterIndex cluster_;
  IdRange<SlotId> slots_;
  std::vector<SlotId> by_rank_;
  std::vector<std::uint32_t> rank_of_;
  std::vector<bool> is_taken_;
  std::vector<std::uint64_t> free_ranks_;  ///< One bit each.
  std::size_t first_word_ = 0;             ///< No word before it has a bit set.
  std::size_t free_count_ = 0;
  Speed slowest_;
};

}  // namespace echelon
