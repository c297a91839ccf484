// How a LocalQueue gives up waiting tasks: those that no longer fit, and its surplus.

#include <algorithm>
#include <ranges>

#include "control/agent/local_queue.hpp"

namespace echelon {
namespace {

/// Takes the task's work off the surplus, if that brings it nearer to zero.
bool take_off(const WaitingTask& task, Flops& surplus) {
  const Flops work = task.work * task.width;
  if (surplus <= work / 2) {
    return false;
  }
  surplus -= work;
  return true;
}

}  // namespace

void LocalQueue::shed_what_cannot_run(Roster::ClusterIndex cluster) {
  if (widest_waiting_ > roster_.widest() || has_had_needs_) {
    shed(Flops());
  }
  Evict evict{{}, partitions_[cluster].cores / 2};
  if (count_at_barrier(cluster) > evict.keep) {
    for (const BookingId id : at_barrier_[cluster]) {
      evict.attempts.emplace_back(first_of(bookings_[id].slots), id);
    }
    context_.out.order(std::move(evict));
  }
}

std::vector<WaitingTask> LocalQueue::take_waiting() {
  widest_waiting_ = 0;
  most_memory_.clear();
  has_job_news_ = false;
  waiting_ = 0;
  waiting_cores_ = 0;
  std::vector<WaitingTask> tasks = policy_->drain();
  std::ranges::copy(urgent_->drain(), std::back_inserter(tasks));
  std::ranges::sort(tasks, {}, &WaitingTask::order);
  return tasks;
}

bool LocalQueue::do_all_fit() const {
  return widest_waiting_ <= roster_.widest() &&
         std::ranges::all_of(most_memory_, [&](const auto& entry) {
           const auto [width, gpus, is_on_one_host] = entry.first;
           return context_.beliefs.can_hold({entry.second, gpus, is_on_one_host}, width);
         });
}

void LocalQueue::give_up(const WaitingTask& task) {
  hand_back(context_, task);
  context_.figures.handed_back += context_.rules.mode.delegates() ? 0U : 1U;
}

bool LocalQueue::shed_newest(Flops work) {
  std::optional<WaitingTask> newest = policy_->take_newest();
  if (!newest) {
    return false;
  }
  std::vector<WaitingTask> surplus;
  for (; newest && take_off(*newest, work); newest = policy_->take_newest()) {
    --waiting_;
    waiting_cores_ -= newest->width;
    surplus.push_back(*newest);
  }
  if (newest) {
    policy_->push(*newest, *this);
  }
  for (const WaitingTask& task : std::views::reverse(surplus)) {
    give_up(task);
  }
  return true;
}

void LocalQueue::shed(Flops work) {
  if (!has_job_news_ && !urgent_->has_waiting(TaskKind::kOrdinary) && do_all_fit() &&
      shed_newest(work)) {
    return;
  }
  const std::vector<WaitingTask> tasks = take_waiting();
  std::size_t kept = tasks.size();
  while (kept > 0 && take_off(tasks[kept - 1], work)) {
    --kept;
  }
  for (std::size_t position = 0; position < tasks.size(); ++position) {
    if (position >= kept ||
        !context_.beliefs.can_hold(tasks[position].needs, tasks[position].width)) {
      give_up(tasks[position]);
    } else {
      push(tasks[position]);
    }
  }
}

}  // namespace echelon
