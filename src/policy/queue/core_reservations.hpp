#pragma once

#include <deque>

#include "policy/queue/free_cores.hpp"
#include "policy/queue/queue_policy.hpp"

namespace echelon {

/// Reservations of cores. Each task in turn takes the place where it ends first.
///
/// A surprise voids them all, so most are never used. Those of tasks that cannot start yet are
/// therefore deferred: they are worked out once they matter, with the result that they would have
/// had in their turn.
class CoreReservations {
 public:
  struct Reservation {
    WaitingTask task;
    std::size_t partition = 0;
    Seconds start = kNever;
    Seconds end = kNever;
    bool is_deferred = true;
  };

  std::size_t size() const { return all_.size(); }
  /// Empties it.
  std::vector<WaitingTask> take_tasks();

  /// Cancels all, to make them anew by the tasks' order. Those that a task of `line` comes before
  /// go there. Overdue tasks hold their cores until `grace_end`.
  void start_afresh(Seconds now, std::span<const Partition> partitions, Seconds grace_end,
                    TaskLine& line);
  /// Cores will be free that were not expected to be. It counts from the next advance().
  void gain(std::size_t partition, std::uint32_t width, Seconds from, Seconds until) {
    gains_.push_back({partition, width, from, until});
  }
  void advance(Seconds now);
  /// Makes each anew, in the order of their starts.
  void move_forward();
  void append(const WaitingTask& task);

  /// Works out all that begin now.
  void settle_present();
  /// Offers those that have begun, in their turn, and drops each that `take` says yes to. Returns
  /// whether there was one.
  bool take_due(const std::function<bool(const Reservation&)>& take);
  /// The first of those that are worked out; null if there is none.
  const Reservation* earliest() const;
  void settle_all();

 private:
  struct Gain {
    std::size_t partition = 0;
    std::uint32_t width = 0;
    Seconds from;
    Seconds until;
  };
  struct Cluster {
    FreeCores free;
    std::size_t cores = 0;
    Speed slowest;
  };
  /// Room for a task from now until `end`.
  struct Opening {
    std::size_t partition = 0;
    Seconds end = kNever;
  };
  class Misfits;

  void place(Reservation& reservation);
  const Reservation& settle_next();
  Opening opening_for(const WaitingTask& task) const;
  std::size_t next_with_opening(std::size_t from, Misfits& misfits) const;
  bool may_start_before(const WaitingTask& task, Seconds time);
  std::size_t next_to_start_before(Seconds time, std::size_t from, std::size_t to,
                                   Misfits& misfits);
  bool settle_in(std::size_t position, Opening opening);
  void apply_gains(std::int64_t sign);

  std::deque<Reservation> all_;
  std::size_t settled_ = 0;  ///< None before this one is deferred.
  std::size_t reached_ = 0;  ///< All from this one on are.
  bool is_in_order_ = true;
  std::vector<Cluster> clusters_;  ///< By partition.
  std::vector<Gain> gains_;
  Seconds now_;
};

}  // namespace echelon
