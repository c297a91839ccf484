#pragma once

#include "model/small_vector.hpp"

namespace echelon {

/// The cores of one task.
using SlotRanges = SmallVector<IdRange<SlotId>>;

inline SlotId first_of(const SlotRanges& ranges) {
  return ranges.front().front();
}

template <class Visit>
void for_each_slot(const SlotRanges& ranges, const Visit& visit) {
  for (const IdRange<SlotId> range : ranges) {
    for (const SlotId slot : range) {
      visit(slot);
    }
  }
}

/// Appends so many slots from `slot` on, to the last range if they follow on.
inline void append(SlotRanges& ranges, SlotId slot, std::size_t count = 1) {
  if (!ranges.empty() && ranges.back().offset_of(slot) == ranges.back().size()) {
    ranges.back() = {ranges.back().front(), ranges.back().size() + count};
  } else {
    ranges.emplace_back(slot, count);
  }
}

}  // namespace echelon
