#pragma once

#include <vector>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

/// The tasks that wait for each slot, in the planned order. That order is one and the same for all
/// slots and puts parents first, so keeping to it cannot deadlock, however late transfers are.
class SlotQueues {
 public:
  explicit SlotQueues(std::size_t slots) : slots_(slots) {}

  void push(SlotId slot, TaskRef task, Seconds start, Seconds finish);

  void clear(SlotId slot);
  void prefetch(SlotId slot) const { slots_.prefetch(slot); }
  void prefetch_next(SlotId slot) const {
    prefetch_memory(slots_[slot].line.data() + slots_[slot].served);
  }

  /// The task whose turn comes next, or null.
  const TaskRef* next(SlotId slot) const {
    const Turn* turn = slots_[slot].first();
    return turn == nullptr ? nullptr : &turn->task;
  }
  bool is_next(SlotId slot, TaskRef task) const {
    const TaskRef* first = next(slot);
    return first != nullptr && *first == task;
  }
  /// When that task is planned to start. There must be one.
  Seconds next_start(SlotId slot) const { return slots_[slot].first()->start; }
  void pop(SlotId slot);

 private:
  struct Turn {
    Seconds start;
    Seconds finish;
    std::uint64_t sequence;
    TaskRef task;

    bool operator>(const Turn& other) const;
  };

  /// Most tasks join at the end, and wait in `line`. Those planned into a gap wait in `heap`.
  struct Slot {
    std::vector<Turn> line;
    std::vector<Turn> heap;
    std::uint32_t served = 0;  ///< Of `line`.

    /// Null if no task waits.
    const Turn* first() const;
  };

  IdVector<SlotId, Slot> slots_;
  std::uint64_t pushed_ = 0;
};

}  // namespace echelon
