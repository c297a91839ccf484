#include <algorithm>
#include <utility>

#include "policy/queue/core_reservations.hpp"

namespace echelon {
namespace {

// How much longer a task that has overrun its estimate is assumed to take.
constexpr Seconds kOverrunGrace{60};

bool is_overrun(Seconds now, std::span<const Partition> partitions) {
  return std::ranges::any_of(partitions, [&](const Partition& partition) {
    return !partition.ends.empty() && partition.ends.begin()->first <= now;
  });
}

/// Conservative backfilling (Mu'alem and Feitelson, 2001): every task gets a reservation on
/// arrival, and as long as estimates hold, reservations only ever move forward.
class Conservative final : public QueuePolicy {
 public:
  explicit Conservative(std::size_t depth) : depth_(depth) {}

  void push(const WaitingTask& task, const Cores& /*cores*/) override {
    unreserved_.emplace_hint(unreserved_.end(), task.order, task);
  }

  Seconds schedule(Seconds now, Cores& cores) override {
    const std::span<const Partition> partitions = cores.partitions();
    const bool has_overrun = is_overrun(now, partitions);
    is_void_ = is_void_ || has_overrun;
    do {
      revise(now, partitions);
    } while (reserved_.take_due([&](const Reservation& due) { return start(due, now, cores); }));

    // A deferred reservation can be the first only by beginning when a task ends, or its grace.
    if (has_overrun || (!has_grace_ && alarm(now, partitions) == kNever)) {
      return kNever;
    }
    reserved_.settle_all();
    return alarm(now, partitions);
  }

  std::vector<WaitingTask> drain() override {
    is_void_ = true;
    return take_all(unreserved_, reserved_.take_tasks());
  }

  bool has_waiting(TaskKind /*kind*/) const override {
    return reserved_.size() > 0 || !unreserved_.empty();
  }

  void stopped(const Stopped& run) override {
    if (run.expected > run.time && !is_void_) {
      reserved_.gain(run.partition, run.task.width, run.time, run.expected);
      has_slack_ = true;
    }
    is_void_ = is_void_ || run.expected < run.time;
  }

  void disturbed() override { is_void_ = true; }
  bool reserves() const override { return true; }
  std::unique_ptr<QueuePolicy> by_host() const override {
    return make_conservative_by_host(depth_, kOverrunGrace);
  }

 private:
  using Reservation = CoreReservations::Reservation;

  // A reservation usually begins when a task ends, which is an event anyway.
  Seconds alarm(Seconds now, std::span<const Partition> partitions) const {
    const Reservation* next = reserved_.earliest();
    const bool is_needed = next != nullptr && next->start > now &&
                           !partitions[next->partition].ends.contains(next->start);
    return is_needed ? next->start : kNever;
  }

  void revise(Seconds now, std::span<const Partition> partitions) {
    const bool has_slack = std::exchange(has_slack_, false);
    if (std::exchange(is_void_, false)) {
      has_grace_ = is_overrun(now, partitions);
      reserved_.start_afresh(now, partitions, now + kOverrunGrace, unreserved_);
    } else {
      reserved_.advance(now);
      if (has_slack) {
        reserved_.move_forward();
      }
    }
    while (reserved_.size() < depth_ && !unreserved_.empty()) {
      reserved_.append(unreserved_.begin()->second);
      unreserved_.erase(unreserved_.begin());
    }
    reserved_.settle_present();
  }

  bool start(const Reservation& due, Seconds now, Cores& cores) {
    if (cores.partitions()[due.partition].free < due.task.width) {
      return false;
    }
    // It may get faster cores than the partition's slowest.
    const Seconds end = cores.start(due.task, due.partition);
    if (end < due.end) {
      reserved_.gain(due.partition, due.task.width, end, due.end);
    }
    has_slack_ = has_slack_ || (end < due.end && end > now);
    is_void_ = is_void_ || end > due.end;
    return true;
  }

  std::size_t depth_;
  TaskLine unreserved_;
  CoreReservations reserved_;
  bool is_void_ = true;     ///< The reservations rest on something that did not come true.
  bool has_slack_ = false;  ///< Cores came free sooner than expected.
  bool has_grace_ = false;  ///< They reckon with a task that overran.
};

}  // namespace

std::unique_ptr<QueuePolicy> make_conservative(std::size_t depth) {
  return std::make_unique<Conservative>(depth);
}

}  // namespace echelon
