#include "policy/routing/router.hpp"

#include <algorithm>

namespace echelon {
namespace {

// A full cluster never ties with one that has room, however overdue its tasks are.
constexpr Seconds kLeastWait{1e-3};
constexpr std::size_t kMostScanned = 32;

}  // namespace

Router::Router(std::size_t targets) : targets_(targets) {
  if (targets > kMostScanned) {
    bounds_.emplace(targets);
  }
}

Seconds Router::Destination::time_to_finish(const WaitingTask& task, Seconds now) const {
  if (speed == Speed() || cores.value_or(task.width) < task.width) {
    return kNever;
  }
  if (!cores) {
    return (work + task.work * task.width) / speed;
  }
  const auto count = static_cast<double>(*cores);
  const Seconds run = task.work / (speed / count);
  if (cores_asked + task.width <= *cores) {
    return run;
  }
  const Seconds done = (now * static_cast<double>(cores_started) - summed_starts) / count;
  return std::max(work / speed - done, kLeastWait) + run;
}

FinishBound Router::Destination::finish_bound() const {
  if (speed == Speed() || cores.value_or(0) == 0) {
    return {};
  }
  const Speed of_core = speed / static_cast<double>(*cores);
  const std::size_t room = *cores - std::min(*cores, cores_asked);
  const bool shrinks = cores_started > 0 || summed_starts != Seconds();
  return {of_core, shrinks ? kLeastWait : std::max(work / speed, kLeastWait), room,
          room > 0 ? of_core : Speed()};
}

void Router::changed(TargetId target) {
  if (bounds_) {
    bounds_->set(index(target), targets_[target].finish_bound());
  }
}

void Router::describe(TargetId target, Speed speed, std::optional<std::size_t> cores) {
  targets_[target].speed = speed;
  targets_[target].cores = cores;
  if (!cores) {
    bounds_.reset();
  }
  changed(target);
}

std::optional<TargetId> Router::choose(const WaitingTask& task, Seconds now,
                                       std::span<const TargetId> passed_over,
                                       std::span<const Seconds> saved) {
  examined_ += targets_.size();
  // Waits that shrink with time have no useful bound.
  if (bounds_ && saved.empty() && passed_over.empty() &&
      (!hears_of_starts_ || bounds_->of_all().room >= task.width)) {
    const auto position = bounds_->soonest(task.work, task.width, [&](std::size_t at) {
      return targets_[to_id<TargetId>(at)].time_to_finish(task, now);
    });
    return position ? std::optional(to_id<TargetId>(*position)) : std::nullopt;
  }
  std::optional<TargetId> best;
  Seconds soonest = kNever;
  for (const TargetId target : targets_.ids()) {
    const Seconds time = targets_[target].time_to_finish(task, now) -
                         (saved.empty() ? Seconds() : saved[index(target)]);
    if (time < soonest && std::ranges::find(passed_over, target) == passed_over.end()) {
      best = target;
      soonest = time;
    }
  }
  return best;
}

Flops Router::total_work() const {
  Flops total;
  for (const Destination& destination : targets_) {
    total += destination.work;
  }
  return total;
}

IdVector<TargetId, Flops> Router::fair_shares(Flops total) const {
  Speed sum;
  for (const Destination& destination : targets_) {
    sum += destination.speed;
  }
  IdVector<TargetId, Flops> shares;
  for (const Destination& destination : targets_) {
    shares.add(sum == Speed() ? Flops() : total * (destination.speed / sum));
  }
  return shares;
}

void Router::sent(TargetId target, const WaitingTask& task) {
  targets_[target].work += task.work * task.width;
  targets_[target].cores_asked += task.width;
  changed(target);
}

void Router::started(TargetId target, const WaitingTask& task, Seconds time) {
  targets_[target].cores_started += task.width;
  targets_[target].summed_starts += time * task.width;
  hears_of_starts_ = true;
  changed(target);
}

void Router::left(TargetId target, const WaitingTask& task, std::optional<Seconds> start) {
  Destination& destination = targets_[target];
  destination.work -= task.work * task.width;
  destination.cores_asked -= task.width;
  if (start) {
    destination.cores_started -= task.width;
    destination.summed_starts -= *start * task.width;
  }
  // An idle target holds exactly nothing, whatever the rounding of the sums.
  if (destination.cores_asked == 0) {
    destination.work = Flops();
    destination.summed_starts = Seconds();
  }
  changed(target);
}

}  // namespace echelon
