#include "control/agent/ledger.hpp"

namespace echelon {

void Ledger::record(TaskId task, const PlacedTask& placed) {
  if (all_.size() > 0) {
    all_[task] = {placed, true};
  } else {
    some_[task] = placed;
  }
  ++placed_count_;
  if (job_.barrier && !job_.is_past_barrier(task) &&
      (placed_before_barrier_++ == 0 || placed.expected > find(last_before_barrier_)->expected)) {
    last_before_barrier_ = task;
  }
}

bool Ledger::are_parents_placed(TaskId task) const {
  return all_.size() == 0 ||
         ((!job_.is_past_barrier(task) || placed_before_barrier_ == index(*job_.barrier)) &&
          std::ranges::all_of(job_.graph.parents(task), [&](const Neighbour& parent) {
            return all_[parent.task].is_placed;
          }));
}

void Ledger::prefetch(std::span<const TaskId> tasks) const {
  for (const TaskId task : tasks) {
    job_.work.prefetch(task);
    all_.prefetch(task);
    job_.graph.prefetch_parents(task);
  }
  for (const TaskId task : tasks) {
    prefetch_memory(job_.graph.parents(task).data());
  }
  for (const TaskId task : tasks) {
    for (const Neighbour& parent : job_.graph.parents(task)) {
      all_.prefetch(parent.task);
    }
  }
}

}  // namespace echelon
