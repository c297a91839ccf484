#pragma once

#include <functional>

#include "kernel/event_order.hpp"
#include "model/recycler.hpp"

namespace echelon {

/// The clock, and all that is due later.
class EventQueue {
 public:
  Seconds now() const { return now_; }
  /// kNever if nothing is due.
  Seconds next_time() const { return events_.empty() ? kNever : events_.next().time; }
  bool is_pending(EventKind kind) const { return pending_.at(index(kind)) > 0; }

  /// An event for kNever is dropped.
  void push(Seconds time, EventKind kind, EventSubject subject = {}) {
    if (time != kNever) {
      ++pending_.at(index(kind));
      events_.push(time, kind, subject);
    }
  }
  void set_alarm(Seconds time, std::function<void()> ring);

  /// See EventOrder::preview().
  std::span<const DueEvent> preview() { return events_.preview(); }

  /// Moves the clock to next_time(), rings the alarms that are due, and calls
  /// `handle(kind, subject)` for the other events, those that come up meanwhile included.
  template <class Handle>
  void run_instant(const Handle& handle) {
    now_ = events_.next().time;
    while (!events_.empty() && events_.next().time == now_) {
      const EventKind kind = events_.next().kind();
      const EventSubject subject = events_.next().subject;
      events_.pop();
      --pending_.at(index(kind));
      if (kind == EventKind::kAlarm) {
        ring(AlarmId{subject.front()});
      } else {
        handle(kind, subject);
      }
    }
  }

 private:
  enum class AlarmId : std::uint32_t {};

  void ring(AlarmId alarm);

  EventOrder events_;
  std::array<std::size_t, index(EventKind::kJobDue) + 1> pending_{};
  Recycler<AlarmId, std::function<void()>> alarms_;
  Seconds now_;
};

}  // namespace echelon
