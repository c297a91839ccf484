// How a LocalQueue picks hosts: by their memory and GPUs, and by the files that they hold.

#include "control/agent/local_queue.hpp"

namespace echelon {

void LocalQueue::open_books() {
  books_.emplace();
  for (const Roster::Cluster& cluster : roster_.clusters()) {
    books_->add_partition(cluster.hosts);
    for (const HostId host : cluster.hosts) {
      books_->add_host(roster_.capacity(host));
    }
  }
}

void LocalQueue::update_books(Roster::ClusterIndex cluster) {
  books_->set_speeds(
      cluster, [&](HostId host) { return roster_.is_up(host) ? roster_[host].speed : Speed(); });
}

HostShares LocalQueue::shares_of(const Booking& booking) const {
  return echelon::shares_of(booking.slots, booking.task.needs, roster_);
}

std::vector<HostId> LocalQueue::hosts_with_inputs(const WaitingTask& task) const {
  std::vector<HostId> hosts;
  files_.for_each_holder(task, [&](HostId host, Seconds /*saved*/) { hosts.push_back(host); });
  return hosts;
}

std::optional<SlotId> LocalQueue::free_slot_of(HostId host) const {
  for (const SlotId slot : roster_[host].slots) {
    if (is_free(slot)) {
      return slot;
    }
  }
  return std::nullopt;
}

// A slower host is worth it only if it loses less time than the fetch would take.
std::optional<SlotId> LocalQueue::slot_near_inputs(const WaitingTask& task,
                                                   std::size_t partition) const {
  std::optional<SlotId> best;
  std::optional<Seconds> least;
  files_.for_each_holder(task, [&](HostId host, Seconds saved) {
    const Roster::Slave& slave = roster_[host];
    least = least ? least : task.work / pools_[partition].fastest_free();
    // Backfilling has counted on the partition that it named.
    if (const Seconds time = task.work / slave.speed - saved;
        time < *least && (slave.cluster == partition || !policy_->reserves())) {
      if (const std::optional<SlotId> slot = free_slot_of(host)) {
        best = slot;
        least = time;
      }
    }
  });
  return best;
}

bool LocalQueue::try_to_start(const WaitingTask& task) {
  if (is_sending_) {
    return false;
  }
  std::vector<HostId> preferred = hosts_with_inputs(task);
  if (const auto slot =
          planner_ != nullptr ? planner_->planned_slot({task.job, task.task}) : std::nullopt) {
    preferred.insert(preferred.begin(), roster_.host_of(*slot));
  }
  const HostShares shares = books_->choose(
      task.needs, task.width, [&](HostId host) { return (*books_)[host].free; }, preferred);
  if (!shares.empty()) {
    start_on(task, shares);
  }
  return !shares.empty();
}

StartId LocalQueue::start_on(const WaitingTask& task, const HostShares& shares) {
  const BookingId id = bookings_.take();
  Booking& booking = bookings_[id];
  booking = {task, roster_[shares.front().host].cluster, {}, {}, {}};
  Speed pace = Speed::infinite();
  for (const auto& [host, taken] : shares) {
    pace = std::min(pace, roster_[host].speed);
    pools_[booking.partition].take(host, taken.cores, booking.slots);
  }
  launch(id, pace, std::nullopt);
  return to_id<StartId>(index(id));
}

void LocalQueue::preempt(StartId run) {
  const auto id = to_id<BookingId>(index(run));
  context_.out.order(Evict{{{first_of(bookings_[id].slots), id}}});
}

bool LocalQueue::is_watched(const WaitingTask& task) const {
  return context_.decisions != nullptr && context_.decisions->wants_reasons(task.job, task.task);
}

void LocalQueue::tell_reason(const WaitingTask& task, std::string_view reason) {
  context_.decisions->held_up({task.job, task.task}, context_.out.now(), reason);
}

void LocalQueue::tell_figure(const WaitingTask& task, std::string_view label, double value) {
  context_.decisions->noted({task.job, task.task, context_.beliefs.id, std::nullopt, label, value});
}

void LocalQueue::tell_waiting(std::string_view limit, Seconds time) {
  context_.figures.waiting[limit] += time;
}

}  // namespace echelon
