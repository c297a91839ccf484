#include "control/local_queue.hpp"

#include <algorithm>
#include <utility>

namespace echelon {

LocalQueue::LocalQueue(const Workshop& workshop, NodeId level, std::unique_ptr<QueuePolicy> policy,
                       Routing& routing)
    : shop_(workshop), level_(level), routing_(routing), policy_(std::move(policy)) {
  for (const NodeId node : level == kMaster ? shop_.platform.nodes.ids() : IdRange(level, 1)) {
    if (shop_.platform.nodes[node].is_cluster()) {
      pools_.emplace_back(shop_.roster, node);
      partitions_.emplace_back();
      describe(pools_.size() - 1);
    }
  }
  early_reduces_.resize(pools_.size());
}

void LocalQueue::describe(std::size_t partition) {
  const CorePool& pool = pools_[partition];
  partitions_[partition].cores = shop_.roster.cores(pool.cluster());
  partitions_[partition].free = pool.free_count();
  partitions_[partition].slowest = pool.slowest();
}

std::size_t LocalQueue::partition_of(NodeId cluster) const {
  return static_cast<std::size_t>(
      std::ranges::lower_bound(pools_, cluster, {}, &CorePool::cluster) - pools_.begin());
}

void LocalQueue::push(const WaitingTask& task) {
  const ActiveJob* job = shop_.jobs.find(task.job);
  widest_waiting_ = std::max(widest_waiting_, task.width);
  ++waiting_;
  (job != nullptr && job->workflow().is_urgent ? urgent_ : policy_)->push(task, *this);
}

void LocalQueue::decide() {
  const Seconds now = shop_.world.now();
  examined_ += partitions_.size();
  longest_ = std::max(longest_, waiting_);
  if (urgent_->has_waiting(TaskKind::kOrdinary)) {
    urgent_->schedule(now, *this);
    policy_->disturbed();
  }
  const bool is_heartbeat = std::exchange(has_heartbeat_, false);
  is_changed_ = !is_heartbeat;
  if (urgent_->has_waiting(TaskKind::kOrdinary)) {
    return;
  }
  if (const Seconds again = policy_->schedule(now, *this);
      again != kNever && (again < alarm_ || alarm_ <= now)) {
    alarm_ = again;
    shop_.world.set_alarm(again,
                          [this] { shop_.agenda.post(level_, Happening::kOwnTimer, [] {}); });
  }
  if (is_heartbeat) {
    policy_->heartbeat(*this);
  }
}

Seconds LocalQueue::start(const WaitingTask& task, std::size_t partition) {
  const BookingId id = bookings_.take();
  Booking& booking = bookings_[id];
  booking.task = task;
  booking.partition = partition;
  booking.slots.clear();
  return launch(id, pools_[partition].take(task.width, booking.slots), std::nullopt);
}

BookingId LocalQueue::book(const WaitingTask& task, SlotId slot) {
  const BookingId id = bookings_.take();
  Booking& booking = bookings_[id];
  booking.task = task;
  booking.partition = partition_of(shop_.platform.hosts[shop_.platform.host_of_slot[slot]].cluster);
  booking.slots.assign(1, {slot, 1});
  pools_[booking.partition].take(slot);
  return id;
}

void LocalQueue::start_on(const WaitingTask& task, HostId host) {
  const Host& slave = shop_.platform.hosts[host];
  const CorePool& pool = pools_[partition_of(slave.cluster)];
  for (const SlotId slot : slave.slots) {
    if (pool.is_free(slot)) {
      launch(book(task, slot), shop_.roster.speed(host), std::nullopt);
      return;
    }
  }
  throw std::logic_error("a queue policy chose a host without a free core");
}

Seconds LocalQueue::launch(BookingId id, Speed pace, std::optional<AttemptId> backs_up) {
  Booking& booking = bookings_[id];
  const WaitingTask& task = booking.task;
  const Seconds order_arrives = shop_.agenda.service().dispatch(level_, shop_.world.now());
  const Seconds end = order_arrives + task.work / pace;
  const SlotId first = booking.slots.front().front();
  partitions_[booking.partition].free -= task.width;
  booking.end = partitions_[booking.partition].ends.emplace(end, task.width);
  booking.start = backs_up ? std::nullopt : std::optional(shop_.world.now());
  if (task.kind != TaskKind::kOrdinary) {
    ++running_[shop_.platform.host_of_slot[first]].at(index(task.kind));
  }
  if (!backs_up) {
    --waiting_;
    routing_.started(level_, task);
  }

  const ActiveJob* job = shop_.jobs.find(task.job);
  if (job == nullptr) {
    // It was given up while the task waited.
    report_end(id);
    shop_.agenda.post(level_, Happening::kJob, [this, id] { release(id); });
    return end;
  }
  if (shop_.decisions != nullptr && !backs_up) {
    shop_.decisions->decided({task.job,
                              task.task,
                              level_,
                              {},
                              first,
                              end,
                              kNever,
                              Decision::Rule::kQueue,
                              shop_.world.now()});
  }
  if (job->waits_for_maps(task.task)) {
    early_reduces_[booking.partition].push_back(id);
  }
  booking.attempt = shop_.attempts.launch(
      {{task.job, task.task}, booking.slots, id, std::nullopt, order_arrives, backs_up});
  return end;
}

void LocalQueue::release(BookingId id) {
  const Booking& booking = bookings_[id];
  const WaitingTask& task = booking.task;
  Partition& partition = partitions_[booking.partition];
  pools_[booking.partition].give_back(booking.slots);
  partition.free = pools_[booking.partition].free_count();
  policy_->ended(booking.partition, task.width, booking.end->first, shop_.world.now());
  partition.ends.erase(booking.end);
  if (task.kind != TaskKind::kOrdinary) {
    --running_[shop_.platform.host_of_slot[booking.slots.front().front()]].at(index(task.kind));
  }
  if (task.kind == TaskKind::kReduce) {
    std::erase(early_reduces_[booking.partition], id);
  }
  bookings_.give_back(id);
}

void LocalQueue::report_end(BookingId id) {
  if (const Booking& booking = bookings_[id]; booking.start) {
    routing_.left(level_, booking.task, booking.start);
  }
}

void LocalQueue::roster_changed(NodeId cluster) {
  const std::size_t partition = partition_of(cluster);
  pools_[partition].refresh();
  describe(partition);
  policy_->disturbed();
  routing_.roster_changed(level_);

  if (widest_waiting_ > shop_.roster.widest(level_)) {
    hand_back(Flops());
  }
}

void LocalQueue::hand_back(Flops work) {
  widest_waiting_ = 0;
  waiting_ = 0;
  std::vector<WaitingTask> tasks = policy_->drain();
  std::ranges::copy(urgent_->drain(), std::back_inserter(tasks));
  std::ranges::sort(tasks, {}, &WaitingTask::order);
  std::size_t kept = tasks.size();
  for (; kept > 0; --kept) {
    const Flops last = tasks[kept - 1].work * tasks[kept - 1].width;
    if (work <= last / 2) {
      break;
    }
    work -= last;
  }
  for (std::size_t position = 0; position < tasks.size(); ++position) {
    if (position >= kept || tasks[position].width > shop_.roster.widest(level_)) {
      routing_.recall(level_, tasks[position]);
      ++handed_back_;
    } else {
      push(tasks[position]);
    }
  }
}

HostLoad LocalQueue::load_of(HostId host) const {
  const Host& slave = shop_.platform.hosts[host];
  const CorePool& pool = pools_[partition_of(slave.cluster)];
  HostLoad load{host, slave.slots.size()};
  for (const SlotId slot : slave.slots) {
    load.free += pool.is_free(slot) ? 1U : 0U;
  }
  if (const auto running = running_.find(host); running != running_.end()) {
    load.running = running->second;
  }
  return load;
}

std::vector<HostLoad> LocalQueue::hosts_with_free_cores() const {
  std::vector<HostLoad> hosts;
  for (const CorePool& pool : pools_) {
    for (const SlotId slot : pool.free_slots()) {
      if (const HostId host = shop_.platform.host_of_slot[slot];
          hosts.empty() || hosts.back().host != host) {
        hosts.push_back(load_of(host));
      }
    }
  }
  return hosts;
}

std::vector<HostId> LocalQueue::holders(const WaitingTask& map) const {
  const ActiveJob* job = shop_.jobs.find(map.job);
  if (job == nullptr) {
    return {};
  }
  std::vector<HostId> hosts =
      job->workflow().map_reduce->holders(map.job, map.task, shop_.platform.hosts.size());
  std::erase_if(hosts,
                [&](HostId host) { return !shop_.platform.nodes[level_].hosts.contains(host); });
  return hosts;
}

bool LocalQueue::waits_for_maps(const WaitingTask& reduce) const {
  const ActiveJob* job = shop_.jobs.find(reduce.job);
  return job != nullptr && job->waits_for_maps(reduce.task);
}

std::size_t LocalQueue::count_early_reduces(std::size_t partition) const {
  std::erase_if(early_reduces_[partition],
                [&](BookingId id) { return !waits_for_maps(bookings_[id].task); });
  return early_reduces_[partition].size();
}

bool LocalQueue::may_start(const WaitingTask& reduce, HostId host) const {
  const std::size_t partition = partition_of(shop_.platform.hosts[host].cluster);
  const std::size_t most = partitions_[partition].cores / 2;
  return !waits_for_maps(reduce) || early_reduces_[partition].size() < most ||
         count_early_reduces(partition) < most;
}

std::vector<TaskRef> LocalQueue::make_room_for_maps(NodeId cluster) {
  const std::size_t partition = partition_of(cluster);
  std::vector<TaskRef> killed;
  count_early_reduces(partition);
  std::size_t room = partitions_[partition].cores / 2;
  for (const BookingId id : early_reduces_[partition]) {
    const Booking& booking = bookings_[id];
    const TaskRef task{booking.task.job, booking.task.task};
    const Execution& execution = shop_.attempts[booking.attempt];
    if (!execution.is_live() || execution.task != task || execution.booking != id) {
      continue;
    }
    if (room > 0) {
      --room;
    } else {
      shop_.attempts.kill(booking.attempt);
      killed.push_back(task);
    }
  }
  return killed;
}

std::vector<SlotId> LocalQueue::spare_slots(TaskKind kind) const {
  std::vector<SlotId> spare;
  if (policy_->has_waiting(kind) || urgent_->has_waiting(kind)) {
    return spare;
  }
  for (const CorePool& pool : pools_) {
    std::ranges::copy(pool.free_slots(), std::back_inserter(spare));
  }
  return spare;
}

bool LocalQueue::back_up(AttemptId attempt, SlotId slot) {
  const HostId host = shop_.platform.host_of_slot[slot];
  const WaitingTask task = bookings_[shop_.attempts[attempt].booking].task;
  if (!pools_[partition_of(shop_.platform.hosts[host].cluster)].is_free(slot) ||
      !policy_->has_room(load_of(host), task.kind)) {
    return false;
  }
  launch(book(task, slot), shop_.roster.speed(host), attempt);
  policy_->disturbed();
  return true;
}

std::size_t LocalQueue::bytes() const {
  std::size_t total = partitions_.size() * sizeof(Partition);
  for (const CorePool& pool : pools_) {
    total += pool.bytes();
  }
  return total;
}

}  // namespace echelon
