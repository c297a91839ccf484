#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "model/platform.hpp"
#include "model/slots.hpp"

namespace echelon {

/// Which attempt truly holds each core, and under node limits, what memory and GPUs each host has
/// left. Plans and queues alike get theirs here.
class Allocator {
 public:
  Allocator(const Platform& platform, bool has_limits) : holders_(platform.slot_count(), kNobody) {
    for (const HostId host : has_limits ? platform.hosts.ids() : IdRange<HostId>()) {
      room_.add(platform.capacity(host));
    }
  }

  bool has_limits() const { return room_.size() > 0; }
  // These three count only the tasks that need more than cores.
  Resources room(HostId host) const { return room_[host]; }
  void take(const HostShares& shares) {
    for (const auto& [host, taken] : shares) {
      if (!room_[host].covers(taken)) {
        throw std::logic_error("a host was given more than it can hold");
      }
      room_[host] -= taken;
    }
  }
  void give_back(const HostShares& shares) {
    for (const auto& [host, taken] : shares) {
      room_[host] += taken;
    }
  }

  void prefetch(SlotId slot) const { holders_.prefetch(slot); }
  bool is_free(SlotId slot) const { return holders_[slot] == kNobody; }
  std::optional<AttemptId> holder(SlotId slot) const {
    return is_free(slot) ? std::nullopt : std::optional(holders_[slot]);
  }

  void allocate(const SlotRanges& slots, AttemptId attempt) {
    // Without a branch for each core, the compiler does several at once.
    std::uint32_t held = 0;
    for (const IdRange<SlotId> range : slots) {
      for (AttemptId& holder : holders_of(range)) {
        held += std::exchange(holder, attempt) == kNobody ? 0U : 1U;
      }
    }
    if (held > 0) {
      throw std::logic_error("a core was given to two attempts");
    }
  }

  void release(const SlotRanges& slots) {
    for (const IdRange<SlotId> range : slots) {
      std::ranges::fill(holders_of(range), kNobody);
    }
  }

 private:
  static constexpr AttemptId kNobody{~0U};

  std::span<AttemptId> holders_of(IdRange<SlotId> range) {
    return {&holders_[range.front()], range.size()};
  }

  IdVector<SlotId, AttemptId> holders_;
  IdVector<HostId, Resources> room_;
};

}  // namespace echelon
