#include "control/agent/local_queue.hpp"

#include <algorithm>
#include <utility>

namespace echelon {

void hand_back(const AgentContext& context, const WaitingTask& task) {
  context.out.send(context.keeper(),
                   TaskLeft{.task = {task.job, task.task}, .routed = task, .is_returned = true});
}

LocalQueue::LocalQueue(const AgentContext& context, std::unique_ptr<QueuePolicy> policy,
                       const Planner* planner)
    : context_(context),
      roster_(context.beliefs.slaves),
      planner_(planner),
      policy_(std::move(policy)),
      partitions_(roster_.clusters().size()),
      at_barrier_(partitions_.size()) {
  if (roster_.has_limits()) {
    open_books();
  }
  for (Roster::ClusterIndex cluster = 0; cluster < partitions_.size(); ++cluster) {
    bytes_ += sizeof(Partition) + pools_.emplace_back(roster_, cluster).bytes();
    describe(pools_.back());
  }
}

void LocalQueue::describe(const CorePool& pool) {
  Partition& partition = partitions_[pool.cluster()];
  partition.cores = roster_.clusters()[pool.cluster()].cores_up;
  partition.free = is_sending_ ? 0 : pool.free_count();
  partition.slowest = pool.slowest();
  if (books_) {
    update_books(pool.cluster());
  }
}

void LocalQueue::set_sending(bool is_sending) {
  is_sending_ = is_sending;
  for (const CorePool& pool : pools_) {
    partitions_[pool.cluster()].free = is_sending ? 0 : pool.free_count();
  }
}

void LocalQueue::push(const WaitingTask& task) {
  if (task.needs.is_any() && !std::exchange(has_had_needs_, true)) {
    if (std::unique_ptr<QueuePolicy> successor = policy_->by_host()) {
      for (const WaitingTask& waiting : policy_->drain()) {
        successor->push(waiting, *this);
      }
      policy_ = std::move(successor);
    }
  }
  widest_waiting_ = std::max(widest_waiting_, task.width);
  if (task.needs.is_any()) {
    Bytes& most = most_memory_[{task.width, task.needs.gpus, task.needs.is_on_one_host}];
    most = std::max(most, task.needs.memory);
  }
  ++waiting_;
  waiting_cores_ += task.width;
  (task.is_urgent && !given_up_.contains(task.job) ? urgent_ : policy_)->push(task, *this);
}

void LocalQueue::heartbeat() {
  context_.out.post(Happening::kOwnTimer, [this] { has_heartbeat_ = true; });
}

void LocalQueue::decide() {
  Outbox& out = context_.out;
  const Seconds now = out.now();
  if (is_sending_) {
    set_sending(false);
    policy_->disturbed();
  }
  context_.figures.examined += partitions_.size();
  context_.figures.longest_queue =
      std::max<std::uint64_t>(context_.figures.longest_queue, waiting_);
  if (urgent_->has_waiting(TaskKind::kOrdinary)) {
    urgent_->schedule(now, *this);
    policy_->disturbed();
  }
  const bool is_heartbeat = std::exchange(has_heartbeat_, false);
  if (!urgent_->has_waiting(TaskKind::kOrdinary)) {
    if (const Seconds again = policy_->schedule(now, *this);
        again != kNever && (again < timer_ || timer_ <= now)) {
      timer_ = again;
      out.set_timer(again, [&out] { out.post(Happening::kOwnTimer, [] {}); });
    }
    if (is_heartbeat) {
      policy_->heartbeat(*this);
    }
  }
  // Right after a heartbeat, the next one could start nothing more.
  if (!is_heartbeat && policy_->waits_for_heartbeat()) {
    out.await_heartbeat();
  }
}

Seconds LocalQueue::start(const WaitingTask& task, std::size_t partition) {
  if (planner_ != nullptr && task.width == 1) {
    if (const auto slot = planner_->planned_slot({task.job, task.task}); slot && is_free(*slot)) {
      return start_on(task, *slot, std::nullopt);
    }
  }
  if (const auto slot = task.width == 1 ? slot_near_inputs(task, partition) : std::nullopt) {
    return start_on(task, *slot, std::nullopt);
  }
  const BookingId id = bookings_.take();
  Booking& booking = bookings_[id];
  booking.task = task;
  booking.partition = partition;
  booking.slots.clear();
  return launch(id, pools_[partition].take(task.width, booking.slots), std::nullopt);
}

Seconds LocalQueue::start_on(const WaitingTask& task, SlotId slot,
                             std::optional<Straggler> backs_up) {
  const Roster::Slave& slave = roster_[roster_.host_of(slot)];
  const BookingId id = bookings_.take();
  bookings_[id] = {task, slave.cluster, {{slot, 1}}, {}, {}};
  pools_[slave.cluster].take(slot);
  return launch(id, slave.speed, backs_up);
}

void LocalQueue::start_on(const WaitingTask& task, HostId host) {
  start_on(task, free_slot_of(host).value(), std::nullopt);
}

void LocalQueue::back_up(StartId run, HostId host) {
  const auto id = to_id<BookingId>(index(run));
  const Booking original = bookings_[id];
  start_on(original.task, free_slot_of(host).value(), std::pair(first_of(original.slots), id));
}

Seconds LocalQueue::launch(BookingId id, Speed pace, std::optional<Straggler> backs_up) {
  Outbox& out = context_.out;
  Booking& booking = bookings_[id];
  const WaitingTask& task = booking.task;
  const bool is_given_up = !given_up_.empty() && given_up_.contains(task.job);
  const bool is_as_planned =
      planner_ != nullptr && !backs_up &&
      planner_->planned_slot({task.job, task.task}) == first_of(booking.slots);
  if (!is_given_up && !is_as_planned) {
    out.pay_for_decision();
  }
  const Seconds now = out.now();
  const Seconds valid_from = out.dispatch();
  const Seconds finish = valid_from + task.work / pace;
  const HostId host = roster_.host_of(first_of(booking.slots));
  partitions_[booking.partition].free -= is_sending_ ? 0 : task.width;
  if (books_) {
    books_->take(shares_of(booking), finish);
  }
  files_.sent(task, host);
  booking.end = partitions_[booking.partition].ends.emplace(finish, task.width);
  booking.start = backs_up ? std::nullopt : std::optional(now);
  ++booked_;
  if (!backs_up) {
    --waiting_;
    waiting_cores_ -= task.width;
  }
  running_work_ += task.work * task.width;
  policy_->started({task, to_id<StartId>(index(id)), booking.slots, finish, backs_up.has_value()});
  if (task.kind != TaskKind::kOrdinary) {
    ++running_[host].at(index(task.kind));
  }
  if (!backs_up && context_.rules.mode.has_windows()) {
    out.send(context_.beliefs.parent, TaskStarted{task, now});
  }

  if (is_given_up) {
    out.send(context_.keeper(), end(id, false));
    return finish;
  }
  if (context_.decisions != nullptr && !backs_up) {
    context_.decisions->decided({.job = task.job,
                                 .task = task.task,
                                 .level = context_.beliefs.id,
                                 .slot = first_of(booking.slots),
                                 .finish = finish,
                                 .time = now});
  }
  if (waits_at_barrier(task)) {
    at_barrier_[booking.partition].push_back(id);
  }
  out.order(Start{{task.job, task.task}, host, booking.slots, id, valid_from, backs_up});
  // It picks the next host only when it is free again, and knows more by then.
  if (context_.rules.storage.is_blocking && !is_sending_ && out.is_sending_files()) {
    set_sending(true);
    out.post(Happening::kOwnTimer, [] {});
  }
  return finish;
}

TaskLeft LocalQueue::end(BookingId id, bool is_done) {
  context_.out.post(Happening::kJob, [this, id, is_done] { release(id, is_done); });
  const Booking& booking = bookings_[id];
  return {{booking.task.job, booking.task.task},
          booking.start ? std::optional(booking.task) : std::nullopt,
          context_.rules.mode.has_windows() ? booking.start : std::nullopt};
}

void LocalQueue::release(BookingId id, bool is_done) {
  Booking& booking = bookings_[id];
  const WaitingTask& task = booking.task;
  Partition& partition = partitions_[booking.partition];
  pools_[booking.partition].give_back(booking.slots);
  partition.free = pools_[booking.partition].free_count();
  if (books_) {
    books_->give_back(shares_of(booking), booking.end->first);
  }
  policy_->stopped({task, to_id<StartId>(index(id)), booking.partition, booking.slots,
                    booking.end->first, context_.out.now(), is_done});
  partition.ends.erase(booking.end);
  running_work_ -= task.work * task.width;
  if (task.kind != TaskKind::kOrdinary) {
    --running_[roster_.host_of(first_of(booking.slots))].at(index(task.kind));
    std::erase(at_barrier_[booking.partition], id);
  }
  --booked_;
  booking.slots.clear();
  bookings_.give_back(id);
}

void LocalQueue::hear(const JobNotice& notice) {
  if (notice.kind == JobNotice::Kind::kHasFiles || notice.kind == JobNotice::Kind::kOver) {
    files_.hear(notice);
    return;
  }
  has_job_news_ = true;
  if (notice.kind == JobNotice::Kind::kHasBarrier) {
    before_barrier_.emplace(notice.job, notice.replicas);
    return;
  }
  before_barrier_.erase(notice.job);
  if (notice.kind == JobNotice::Kind::kGivenUp) {
    given_up_.insert(notice.job);
    policy_->given_up(notice.job);
  } else if (policy_->waits_for_heartbeat()) {
    // Tasks that found no room while they would have waited may start now.
    context_.out.await_heartbeat();
  }
}

void LocalQueue::describe_anew(Roster::ClusterIndex cluster) {
  pools_[cluster].refresh();
  describe(pools_[cluster]);
  policy_->roster_changed();
  policy_->disturbed();
}

HostLoad LocalQueue::load_of(HostId host) const {
  const Roster::Slave& slave = roster_[host];
  HostLoad load{host, slave.slots.size()};
  for (const SlotId slot : slave.slots) {
    load.free += pools_[slave.cluster].is_free(slot) ? 1U : 0U;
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
      if (const HostId host = roster_.host_of(slot); hosts.empty() || hosts.back().host != host) {
        hosts.push_back(load_of(host));
      }
    }
  }
  return hosts;
}

std::vector<HostId> LocalQueue::holders(const WaitingTask& map) const {
  const auto job = before_barrier_.find(map.job);
  if (job == before_barrier_.end()) {
    return {};
  }
  std::vector<HostId> hosts =
      job->second.holders({map.job, map.task}, context_.beliefs.platform_hosts);
  std::erase_if(hosts, [&](HostId host) { return !roster_.hosts().contains(host); });
  return hosts;
}

bool LocalQueue::waits_at_barrier(const WaitingTask& task) const {
  return task.kind == TaskKind::kReduce && before_barrier_.contains(task.job);
}

std::size_t LocalQueue::count_at_barrier(std::size_t partition) const {
  std::erase_if(at_barrier_[partition],
                [&](BookingId id) { return !waits_at_barrier(bookings_[id].task); });
  return at_barrier_[partition].size();
}

bool LocalQueue::may_start(const WaitingTask& reduce, HostId host) const {
  const std::size_t partition = roster_[host].cluster;
  const std::size_t most = partitions_[partition].cores / 2;
  return !waits_at_barrier(reduce) || at_barrier_[partition].size() < most ||
         count_at_barrier(partition) < most;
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

bool LocalQueue::back_up(const Heartbeat::Running& straggler, SlotId slot) {
  const WaitingTask task = bookings_[straggler.booking].task;
  if (TaskRef{task.job, task.task} != straggler.task || given_up_.contains(task.job) ||
      !is_free(slot) ||
      (books_ && !(*books_)[roster_.host_of(slot)].free.covers(share_of(task.needs, 1, 1))) ||
      !policy_->has_room(load_of(roster_.host_of(slot)), task.kind)) {
    return false;
  }
  start_on(task, slot, straggler.progress.attempt);
  policy_->disturbed();
  return true;
}

}  // namespace echelon
