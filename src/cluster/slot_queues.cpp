#include "cluster/slot_queues.hpp"

#include <algorithm>
#include <utility>

namespace echelon {

bool SlotQueues::Turn::operator>(const Turn& other) const {
  if (start != other.start) {
    return start > other.start;
  }
  return finish != other.finish ? finish > other.finish : sequence > other.sequence;
}

const SlotQueues::Turn* SlotQueues::Slot::first() const {
  const Turn* in_line = served < line.size() ? &line[served] : nullptr;
  return heap.empty() || (in_line != nullptr && heap.front() > *in_line) ? in_line : heap.data();
}

void SlotQueues::push(SlotId slot, TaskRef task, Seconds start, Seconds finish) {
  Slot& queue = slots_[slot];
  const Turn turn{start, finish, pushed_++, task};
  if (queue.line.empty() || turn > queue.line.back()) {
    queue.line.push_back(turn);
  } else {
    queue.heap.push_back(turn);
    std::push_heap(queue.heap.begin(), queue.heap.end(), std::greater());
  }
}

void SlotQueues::clear(SlotId slot) {
  slots_[slot].line.clear();
  slots_[slot].heap.clear();
  slots_[slot].served = 0;
}

void SlotQueues::pop(SlotId slot) {
  Slot& queue = slots_[slot];
  if (!queue.heap.empty() && queue.first() == queue.heap.data()) {
    std::pop_heap(queue.heap.begin(), queue.heap.end(), std::greater());
    queue.heap.pop_back();
  } else if (++queue.served > queue.line.size() / 2) {
    queue.line.erase(queue.line.begin(), queue.line.begin() + std::exchange(queue.served, 0));
  }
}

}  // namespace echelon
