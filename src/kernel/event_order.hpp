#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

/// The events of one instant come in this order, and otherwise in the order of their causes.
enum class EventKind : std::uint8_t { kAttemptDue, kHostsChange, kInputArrived, kAlarm, kJobDue };

/// What an event is about, in numbers that its kind gives a meaning.
using EventSubject = std::array<std::uint32_t, 3>;

struct DueEvent {
  static constexpr unsigned kSequenceBits = 56;

  Seconds time;
  std::uint64_t rank = 0;  ///< The kind in the top byte, above a sequence number.
  EventSubject subject = {};

  EventKind kind() const { return static_cast<EventKind>(rank >> kSequenceBits); }
  /// Times are not negative, so their bits are in their order. One number compares without the
  /// branches that a sort would mispredict.
  __uint128_t key() const {
    return (__uint128_t{std::bit_cast<std::uint64_t>(time.value())} << 64U) | rank;
  }
  bool operator>(const DueEvent& other) const { return key() > other.key(); }
};

/// A priority queue of events. It sorts only the nearest, and leaves the rest in no order until
/// their turn comes. A heap of a million events would wait for memory at each of its levels, and
/// could not tell which events follow the next.
class EventOrder {
 public:
  bool empty() const { return sorted_.empty(); }
  const DueEvent& next() const { return sorted_.back(); }

  void push(Seconds time, EventKind kind, EventSubject subject) {
    // Adding zero turns -0.0 into 0.0.
    const DueEvent event{time + Seconds(),
                         (std::uint64_t{index(kind)} << DueEvent::kSequenceBits) | pushed_++,
                         subject};
    if (event.key() > horizon_) {
      far_.push_back(event);
    } else if (empty() || next() > event) {
      sorted_.push_back(event);
    } else {
      push_near(event);
    }
  }

  void pop() {
    sorted_.pop_back();
    if (empty() || (!near_.empty() && next() > near_.front())) {
      refill();
    }
  }

  /// A few events that are soon due and that it has not shown before, or mostly none. This lets a
  /// caller load what they will need. The span is valid until the next change.
  std::span<const DueEvent> preview() {
    constexpr std::size_t kAtOnce = 32;
    if (sorted_.size() > unseen_) {
      return {};
    }
    unseen_ = sorted_.size() - std::min(sorted_.size(), kAtOnce);
    return std::span(sorted_).subspan(unseen_);
  }

 private:
  using Events = std::vector<DueEvent, TableAllocator<DueEvent>>;
  static constexpr __uint128_t kNoHorizon = ~__uint128_t{0};

  void push_near(const DueEvent& event);
  /// Puts the next event, if there is one, at the end of `sorted_`.
  void refill();
  /// Sorts so many of the events in `far_`, which must hold all.
  void sort_nearest(std::size_t count);

  Events sorted_;  ///< From the latest to the next.
  Events near_;    ///< A heap of those that have come within the horizon since it was set.
  Events far_;     ///< All that lie beyond the horizon.
  __uint128_t horizon_ = kNoHorizon;
  std::size_t unseen_ = 0;  ///< Of `sorted_`, by preview().
  std::uint64_t pushed_ = 0;
};

}  // namespace echelon
