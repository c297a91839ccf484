#pragma once

#include <vector>

#include "model/resources.hpp"

namespace echelon {

/// What is promised of one host over time.
class HostCalendar {
 public:
  explicit HostCalendar(const Resources& capacity) : capacity_(capacity) {}

  const Resources& capacity() const { return capacity_; }
  void clear() { steps_.assign(1, Step()); }
  void book(Seconds from, Seconds until, const Resources& taken);
  /// What is free at `from`, and stays so before `until`.
  Resources room(Seconds from, Seconds until) const;
  /// The earliest time from `from` on at which `wanted` is free for so long; kNever if that is
  /// after `latest`. The capacity must cover it.
  Seconds first_fit(const Resources& wanted, Seconds from, Seconds duration, Seconds latest) const;
  /// kNever if nothing changes after `time`.
  Seconds next_change(Seconds time) const;

  /// Drops all but the last `changes`. It then has no room before those.
  void keep_last(std::size_t changes);

 private:
  /// It holds until the next.
  struct Step {
    Seconds from;
    Resources booked;
  };

  /// The position of the step that holds at that time.
  std::size_t find(Seconds time) const;
  std::size_t split_at(Seconds time);

  Resources capacity_;
  std::vector<Step> steps_{Step()};
};

}  // namespace echelon
