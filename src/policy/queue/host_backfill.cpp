#include <algorithm>
#include <deque>

#include "policy/queue/host_reservations.hpp"

namespace echelon {
namespace {

/// Backfilling under node limits. The first tasks that do not fit get reservations on particular
/// hosts, and later ones may start if they leave those room. Each pass makes them anew.
class HostBackfill final : public QueuePolicy {
 public:
  HostBackfill(std::size_t reservations, std::size_t tried, Seconds overrun_grace)
      : most_reserved_(reservations), most_tried_(tried), overrun_grace_(overrun_grace) {}

  void push(const WaitingTask& task, const Cores& /*cores*/) override {
    rest_.emplace_hint(rest_.end(), task.order, task);
  }

  Seconds schedule(Seconds now, Cores& cores) override {
    // A task that is tried again may come before those in front.
    while (!front_.empty() && !rest_.empty() && rest_.begin()->first < front_.back().order) {
      rest_.emplace(front_.back().order, front_.back());
      front_.pop_back();
    }
    for (fill_front(); !front_.empty() && cores.try_to_start(front_.front()); fill_front()) {
      front_.pop_front();
    }
    if (front_.size() > 1 && has_free_core(cores)) {
      backfill(now, cores);
    }
    return kNever;
  }

  bool reserves() const override { return true; }
  std::vector<WaitingTask> drain() override {
    std::vector<WaitingTask> first(front_.begin(), front_.end());
    front_.clear();
    return take_all(rest_, std::move(first));
  }
  std::optional<WaitingTask> take_newest() override {
    if (front_.empty() || (!rest_.empty() && rest_.rbegin()->first > front_.back().order)) {
      return take_last(rest_);
    }
    const WaitingTask newest = front_.back();
    front_.pop_back();
    return newest;
  }
  bool has_waiting(TaskKind /*kind*/) const override { return !front_.empty() || !rest_.empty(); }

 private:
  static bool has_free_core(const Cores& cores) {
    return best_free_partition(cores.partitions(), 1).has_value();
  }

  void fill_front() {
    for (; front_.size() < most_tried_ && !rest_.empty(); rest_.erase(rest_.begin())) {
      front_.push_back(rest_.begin()->second);
    }
  }

  HostReservations& begin_pass(Seconds now, const Cores& cores) {
    if (!reservations_) {
      reservations_.emplace(cores.books(), overrun_grace_);
    }
    const auto end =
        front_.begin() + static_cast<std::ptrdiff_t>(std::min(most_reserved_, front_.size()));
    reservations_->begin_pass(
        now, std::ranges::min_element(front_.begin(), end, {}, &WaitingTask::work)->work);
    return *reservations_;
  }

  // A reservation is made only once a later task could start without it, which spares most of them.
  void backfill(Seconds now, Cores& cores) {
    HostReservations& reservations = begin_pass(now, cores);
    std::size_t reserved = 0;
    for (auto task = std::next(front_.begin()); task != front_.end();) {
      bool may_start = reservations.let_start(*task);
      while (may_start && reserved < most_reserved_ && &front_[reserved] != &*task) {
        reservations.reserve(front_[reserved++]);
        may_start = reservations.let_start(*task);
      }
      if (!may_start) {
        ++task;
        continue;
      }
      const HostShares shares = reservations.choose(*task, cores.hosts_with_inputs(*task));
      cores.start_on(*task, shares);
      reservations.started(*task, shares);
      task = front_.erase(task);
      if (!has_free_core(cores)) {
        return;
      }
    }
  }

  std::size_t most_reserved_;  ///< One, or as many as are tried.
  std::size_t most_tried_;
  Seconds overrun_grace_;
  std::deque<WaitingTask> front_;  ///< Those that a pass tries.
  TaskLine rest_;
  std::optional<HostReservations> reservations_;
};

}  // namespace

std::unique_ptr<QueuePolicy> make_easy_by_host() {
  return std::make_unique<HostBackfill>(1, kMostTasksTried, Seconds());
}

std::unique_ptr<QueuePolicy> make_conservative_by_host(std::size_t depth, Seconds overrun_grace) {
  return std::make_unique<HostBackfill>(depth, depth, overrun_grace);
}

}  // namespace echelon
