#pragma once

#include <vector>

#include "model/resources.hpp"

namespace echelon {

/// When a host should have room, if its tasks start in the order in which they come.
class HostForecast {
 public:
  HostForecast() = default;
  HostForecast(Seconds now, const Resources& capacity) : time_(now), free_(capacity) {}

  const Resources& free() const { return free_; }
  /// kNever if the host is idle.
  Seconds next_end() const { return ends_.empty() ? kNever : ends_.back().first; }
  /// Of a task behind all those so far.
  Seconds start_of(const Resources& share) const;

  /// Goes on to `time`, and frees what has ended by then.
  void advance(Seconds time);
  /// A task starts at the time reached. If `end` is past, it is taken to end at once.
  void take(const Resources& share, Seconds end);

 private:
  using End = std::pair<Seconds, Resources>;

  Seconds time_;
  Resources free_;
  std::vector<End> ends_;  ///< The latest first.
};

}  // namespace echelon
