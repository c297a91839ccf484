#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

/// The best that a task can hope for in some clusters.
struct FinishBound {
  Speed speed{};            ///< Of a core.
  Seconds wait = kNever;    ///< Where the task finds no room.
  std::size_t room = 0;     ///< Cores that no task has asked for.
  Speed speed_with_room{};  ///< Of such a core.

  bool operator==(const FinishBound&) const = default;
  Seconds least_time(Flops work, std::uint32_t width) const {
    const Seconds queued = wait == kNever ? kNever : wait + work / speed;
    return room >= width ? std::min(queued, work / speed_with_room) : queued;
  }
};

/// A tree over the bounds of many clusters. It finds the one that a scan would, without asking
/// those that cannot win.
class FinishBounds {
 public:
  explicit FinishBounds(std::size_t count) : nodes_(2 * std::bit_ceil(count)) {}

  const FinishBound& of_all() const { return nodes_[1]; }

  void set(std::size_t position, const FinishBound& bound) {
    FinishBound fresh = bound;
    for (std::size_t node = leaves() + position; node > 0 && nodes_[node] != fresh; node /= 2) {
      nodes_[node] = fresh;
      const FinishBound& other = nodes_[node ^ 1U];
      fresh = {std::max(fresh.speed, other.speed), std::min(fresh.wait, other.wait),
               std::max(fresh.room, other.room),
               std::max(fresh.speed_with_room, other.speed_with_room)};
    }
  }

  /// The first position of the least `time_at`, which is never below its bound. Nothing if all are
  /// kNever.
  template <class TimeAt>
  std::optional<std::size_t> soonest(Flops work, std::uint32_t width, const TimeAt& time_at) const {
    Search search{work, width};
    visit(1, leaves(), of_all().least_time(work, width), search, time_at);
    return search.time == kNever ? std::nullopt : std::optional(search.position);
  }

 private:
  struct Search {
    Flops work;
    std::uint32_t width = 1;
    Seconds time = kNever;
    std::size_t position = 0;

    bool is_beaten_by(Seconds other, std::size_t at) const {
      return other < time || (other == time && at < position);
    }
  };

  std::size_t leaves() const { return nodes_.size() / 2; }

  /// The node has `count` leaves.
  template <class TimeAt>
  void visit(std::size_t node, std::size_t count, Seconds bound, Search& search,
             const TimeAt& time_at) const {
    const std::size_t first = (node * count) - leaves();
    if (!search.is_beaten_by(bound, first)) {
      return;
    }
    if (count == 1) {
      if (const Seconds time = time_at(first); search.is_beaten_by(time, first)) {
        search.time = time;
        search.position = first;
      }
      return;
    }
    const Seconds left = nodes_[2 * node].least_time(search.work, search.width);
    const Seconds right = nodes_[(2 * node) + 1].least_time(search.work, search.width);
    const std::size_t better = (2 * node) + (right < left ? 1U : 0U);
    visit(better, count / 2, std::min(left, right), search, time_at);
    visit(better ^ 1U, count / 2, std::max(left, right), search, time_at);
  }

  std::vector<FinishBound> nodes_;  ///< A heap from index 1.
};

}  // namespace echelon
