#include "control/ledger.hpp"

#include <utility>

namespace echelon {

Ledger::Ledger(const JobEstimate& job, const Roster& roster, const Hierarchy& hierarchy)
    : job_(job),
      roster_(roster),
      platform_(roster.platform()),
      hierarchy_(hierarchy),
      depths_(hierarchy.plans_times() ? 1 : platform_.depth()),
      places_(job.graph.task_count()),
      finishes_(job.graph.task_count() * depths_) {}

void Ledger::locate(TaskId task, SlotId slot) {
  places_[task] = {slot, hierarchy_.level_of(slot),
                   roster_.network().site_of(platform_.host_of_slot[slot]), true};
  if (job_.barrier && !job_.is_past_barrier(task) &&
      (placed_before_barrier_++ == 0 ||
       finish(task, kMaster) > finish(last_before_barrier_, kMaster))) {
    last_before_barrier_ = task;
  }
}

void Ledger::settle(TaskId task, SlotId slot, Seconds finish) {
  std::fill_n(&finishes_[index(task) * depths_], depths_, finish);
  locate(task, slot);
}

bool Ledger::are_parents_placed(TaskId task) const {
  return (!job_.is_past_barrier(task) || placed_before_barrier_ == index(*job_.barrier)) &&
         std::ranges::all_of(job_.graph.parents(task),
                             [&](const Neighbour& parent) { return is_placed(parent.task); });
}

void Ledger::add_inputs(TaskId task, NodeId level, std::vector<Input>& inputs) const {
  for (const Neighbour& parent : job_.graph.parents(task)) {
    inputs.push_back(input(parent, level));
  }
  if (job_.is_past_barrier(task)) {
    inputs.push_back(input({last_before_barrier_, Bytes()}, level));
  }
}

Input Ledger::input(const Neighbour& parent, NodeId level) const {
  const Place& place = places_[parent.task];
  if (level == place.level) {
    return {finish(parent.task, level), parent.bytes, place.site, hierarchy_.target_of(place.slot)};
  }
  // The two paths fork at `common`, the lowest level to have handled both tasks.
  NodeId branch = place.level;
  NodeId common = platform_.nodes[branch].parent;
  const SlotId here = platform_.nodes[level].slots.front();
  while (platform_.nodes[common].depth > platform_.nodes[level].depth ||
         !platform_.nodes[common].slots.contains(here)) {
    branch = std::exchange(common, platform_.nodes[common].parent);
  }
  const Seconds expected = finish(parent.task, common);
  if (common == level) {
    return {expected, parent.bytes, roster_.site(branch), hierarchy_.target_of(branch)};
  }
  // A submaster is told the address of the data that it has to fetch from outside.
  return {expected, parent.bytes, place.site, std::nullopt};
}

}  // namespace echelon
