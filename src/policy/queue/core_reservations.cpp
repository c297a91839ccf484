#include "policy/queue/core_reservations.hpp"

#include <algorithm>
#include <utility>

#include "model/instants.hpp"

namespace echelon {
namespace {

// To ask whether a reservation matters takes about as long as to make it, so several are made.
constexpr std::size_t kMadeAtOnce = 8;

template <class Values>
auto iterator_at(Values& values, std::size_t position) {
  return values.begin() + static_cast<std::ptrdiff_t>(position);
}

}  // namespace

/// Tasks that have found no room. Neither will one that is as wide and as long.
class CoreReservations::Misfits {
 public:
  bool rule_out(const WaitingTask& task) const {
    return std::ranges::any_of(least_, [&](const Size& size) {
      return task.width >= size.width && task.work >= size.work;
    });
  }

  void add(std::uint32_t width, Flops work) {
    least_.erase(
        std::remove_if(least_.begin(), least_.end(),
                       [&](const Size& size) { return size.width >= width && size.work >= work; }),
        least_.end());
    least_.insert(std::ranges::lower_bound(least_, width, {}, &Size::width), {width, work});
  }

 private:
  struct Size {
    std::uint32_t width = 0;
    Flops work;
  };

  SmallVector<Size, 16> least_;
};

std::vector<WaitingTask> CoreReservations::take_tasks() {
  std::vector<WaitingTask> tasks;
  std::ranges::transform(all_, std::back_inserter(tasks), &Reservation::task);
  all_.clear();
  settled_ = reached_ = 0;
  return tasks;
}

void CoreReservations::start_afresh(Seconds now, std::span<const Partition> partitions,
                                    Seconds grace_end, TaskLine& line) {
  std::for_each_n(all_.begin(), reached_, [](Reservation& each) { each.is_deferred = true; });
  settled_ = reached_ = 0;
  if (!std::exchange(is_in_order_, true)) {
    std::ranges::sort(all_, {}, [](const Reservation& each) { return each.task.order; });
  }
  while (!all_.empty() && !line.empty() && line.begin()->first < all_.back().task.order) {
    line.emplace(all_.back().task.order, all_.back().task);
    all_.pop_back();
  }
  now_ = now;
  gains_.clear();
  clusters_.resize(partitions.size());
  for (std::size_t at = 0; at < partitions.size(); ++at) {
    clusters_[at].cores = partitions[at].cores;
    clusters_[at].slowest = partitions[at].slowest;
    clusters_[at].free.reset(now, partitions[at].cores, partitions[at].ends, grace_end);
  }
}

void CoreReservations::apply_gains(std::int64_t sign) {
  for (const Gain& gain : gains_) {
    clusters_[gain.partition].free.add(gain.from, gain.until, sign * gain.width);
  }
}

// Deferred reservations rest on what was expected in their turn.
void CoreReservations::advance(Seconds now) {
  bool do_deferred_matter =
      std::ranges::any_of(clusters_,
                          [&](const Cluster& each) { return each.free.changes_before(now); }) ||
      std::ranges::any_of(gains_,
                          [&](const Gain& each) { return each.until > next_instant(now_); });
  // A task of no length gives back only this instant.
  if (!do_deferred_matter && !gains_.empty()) {
    Misfits misfits;
    apply_gains(1);
    do_deferred_matter = next_with_opening(settled_, misfits) < all_.size();
    apply_gains(-1);
  }
  if (do_deferred_matter) {
    settle_all();
  }
  apply_gains(1);
  gains_.clear();
  now_ = now;
  for (Cluster& cluster : clusters_) {
    cluster.free.forget_before(now);
  }
}

void CoreReservations::move_forward() {
  settle_all();
  is_in_order_ = all_.empty();
  std::ranges::stable_sort(all_, std::less(), &Reservation::start);
  for (Reservation& each : all_) {
    clusters_[each.partition].free.add(each.start, each.end, each.task.width);
    place(each);
  }
}

void CoreReservations::append(const WaitingTask& task) {
  is_in_order_ = is_in_order_ && (all_.empty() || all_.back().task.order < task.order);
  all_.push_back({task});
}

void CoreReservations::place(Reservation& reservation) {
  const WaitingTask& task = reservation.task;
  FreeCores::Fit best;
  reservation.partition = 0;
  for (std::size_t at = 0; at < clusters_.size(); ++at) {
    if (Cluster& cluster = clusters_[at]; cluster.cores >= task.width) {
      const FreeCores::Fit fit =
          cluster.free.first_fit(task.width, task.work / cluster.slowest, best.end);
      if (fit.end < best.end) {
        best = fit;
        reservation.partition = at;
      }
    }
  }
  clusters_[reservation.partition].free.take(best, task.width);
  reservation.start = best.start;
  reservation.end = best.end;
  reservation.is_deferred = false;
}

const CoreReservations::Reservation& CoreReservations::settle_next() {
  Reservation& next = all_[settled_++];
  reached_ = std::max(reached_, settled_);
  if (next.is_deferred) {
    place(next);
  }
  return next;
}

void CoreReservations::settle_all() {
  while (settled_ < all_.size()) {
    settle_next();
  }
}

// The one that ends first, as far as the reservations are worked out.
CoreReservations::Opening CoreReservations::opening_for(const WaitingTask& task) const {
  Opening best;
  for (std::size_t at = 0; at < clusters_.size(); ++at) {
    if (const Cluster& cluster = clusters_[at]; cluster.free.at_present() >= task.width) {
      const Seconds end = FreeCores::end_of(now_, task.work / cluster.slowest);
      if (end < best.end && cluster.free.is_free_until(task.width, end)) {
        best = {at, end};
      }
    }
  }
  return best;
}

std::size_t CoreReservations::next_with_opening(std::size_t from, Misfits& misfits) const {
  if (std::ranges::none_of(clusters_,
                           [](const Cluster& each) { return each.free.at_present() > 0; })) {
    return all_.size();
  }
  const auto end = all_.end();
  for (auto next = iterator_at(all_, from); next != end; ++next) {
    if (next->is_deferred && !misfits.rule_out(next->task)) {
      if (opening_for(next->task).end != kNever) {
        return static_cast<std::size_t>(next - all_.begin());
      }
      misfits.add(next->task.width, next->task.work);
    }
  }
  return all_.size();
}

// For a task that cannot start now.
bool CoreReservations::may_start_before(const WaitingTask& task, Seconds time) {
  return std::ranges::any_of(clusters_, [&](Cluster& cluster) {
    if (cluster.cores < task.width || !cluster.free.changes_before(time)) {
      return false;
    }
    const Seconds duration = task.work / cluster.slowest;
    const Seconds bound = next_instant(FreeCores::end_of(time, duration));
    return cluster.free.first_fit(task.width, duration, bound).start < time;
  });
}

std::size_t CoreReservations::next_to_start_before(Seconds time, std::size_t from, std::size_t to,
                                                   Misfits& misfits) {
  if (std::ranges::none_of(clusters_,
                           [&](const Cluster& each) { return each.free.changes_before(time); })) {
    return to;
  }
  for (auto next = iterator_at(all_, from); from < to; ++next, ++from) {
    if (next->is_deferred && !misfits.rule_out(next->task)) {
      if (may_start_before(next->task, time)) {
        break;
      }
      misfits.add(next->task.width, next->task.work);
    }
  }
  return from;
}

// Earlier tasks that cannot start before the opening ends neither touch this one nor are touched by
// it, and stay deferred. Returns false if one of the others may have closed the opening.
bool CoreReservations::settle_in(std::size_t position, Opening opening) {
  Misfits misfits;
  while (true) {
    const std::size_t rival = next_to_start_before(opening.end, settled_, position, misfits);
    if (rival == position) {
      place(all_[position]);
      reached_ = std::max(reached_, position + 1);
      return true;
    }
    while (settled_ < std::min(position, rival + kMadeAtOnce)) {
      const Reservation& made = settle_next();
      if (made.partition == opening.partition && made.start < opening.end &&
          !clusters_[made.partition].free.is_free_until(all_[position].task.width, opening.end)) {
        return false;
      }
    }
  }
}

void CoreReservations::settle_present() {
  Misfits misfits;
  for (std::size_t position = next_with_opening(settled_, misfits); position < all_.size();
       position = next_with_opening(position, misfits)) {
    if (settle_in(position, opening_for(all_[position].task)) && settled_ == position) {
      ++settled_;
    }
  }
}

bool CoreReservations::take_due(const std::function<bool(const Reservation&)>& take) {
  const auto settled = iterator_at(all_, settled_);
  const auto reached = iterator_at(all_, reached_);
  const auto is_taken = [&](const Reservation& each) {
    return !each.is_deferred && each.start <= now_ && take(each);
  };
  const auto settled_kept = std::remove_if(all_.begin(), settled, is_taken);
  const auto reached_kept = std::remove_if(settled, reached, is_taken);
  const auto early = static_cast<std::size_t>(settled - settled_kept);
  const auto late = static_cast<std::size_t>(reached - reached_kept);
  all_.erase(reached_kept, reached);
  all_.erase(iterator_at(all_, settled_ - early), iterator_at(all_, settled_));
  settled_ -= early;
  reached_ -= early + late;
  return early + late > 0;
}

const CoreReservations::Reservation* CoreReservations::earliest() const {
  const Reservation* first = nullptr;
  Seconds start = kNever;
  std::for_each_n(all_.begin(), reached_, [&](const Reservation& each) {
    if (each.start < start && !each.is_deferred) {
      first = &each;
      start = each.start;
    }
  });
  return first;
}

}  // namespace echelon
