#pragma once

#include "policy/host_calendar.hpp"
#include "policy/queue/openings.hpp"
#include "policy/queue/queue_policy.hpp"

namespace echelon {

/// The reservations of one pass over a queue, under node limits.
class HostReservations {
 public:
  HostReservations(const HostBooks& books, Seconds overrun_grace);
  HostReservations(const HostReservations&) = delete;
  HostReservations& operator=(const HostReservations&) = delete;

  /// Drops all reservations. None of the new ones will be for less than `least_work`.
  void begin_pass(Seconds now, Flops least_work);

  /// Whether the task could start now, and leave room for all that are reserved.
  bool let_start(const WaitingTask& task) {
    return (task.needs.memory <= most_memory_ || !takes_one_host(task)) && has_room_for(task);
  }
  HostShares choose(const WaitingTask& task, std::span<const HostId> preferred) const;
  /// The task has started, and is in the books.
  void started(const WaitingTask& task, const HostShares& shares);
  /// Takes the earliest start.
  void reserve(const WaitingTask& task);

 private:
  struct Calendar {
    HostCalendar times;
    bool is_kept = false;  ///< In this pass.
  };
  struct Open {
    Bytes memory;  ///< Negative if it is down, or has no free core.
    HostId host{};
  };
  struct Choice {
    HostShares shares;
    Seconds start = kNever;
  };

  static bool takes_one_host(const WaitingTask& task) {
    return task.width == 1 || task.needs.is_on_one_host;
  }

  void look_again();
  bool has_room_for(const WaitingTask& task);
  Seconds expected(Seconds end) const { return end > now_ ? end : now_ + overrun_grace_; }
  Seconds runtime(const WaitingTask& task, HostId host) const;
  Seconds end_of(const WaitingTask& task, const HostShares& shares, Seconds start) const;
  Resources room(HostId host, const WaitingTask& task) const;
  Resources room_at(Openings::Opening opening) const;
  /// Null for a host that needs none yet.
  const HostCalendar* kept(HostId host) const;
  HostCalendar& calendar(HostId host);
  void book(const HostShare& share, Seconds start, Seconds end);
  void add_ends(HostId host);
  Seconds first_fit(HostId host, const WaitingTask& task, const Resources& wanted,
                    Seconds latest) const;
  Choice scan_hosts(const WaitingTask& task, const Resources& wanted) const;
  Choice find_host(const WaitingTask& task);
  Choice find_hosts(const WaitingTask& task);

  const HostBooks& books_;
  Seconds overrun_grace_;
  Seconds now_;
  Flops least_work_;
  std::vector<Calendar> calendars_;
  std::vector<Open> open_;  ///< By falling memory.
  Bytes most_memory_;
  std::optional<HostId> last_fit_;
  Openings openings_;
  std::size_t searches_ = 0;
};

}  // namespace echelon
