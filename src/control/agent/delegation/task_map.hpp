#pragma once

#include <tsl/robin_map.h>

#include "model/ids.hpp"

namespace echelon {

/// An agent often holds every n-th task, so the ids' low bits alone would collide.
struct IdHash {
  template <class Id>
  std::size_t operator()(Id id) const {
    const std::uint64_t mixed = index(id) * 0x9E37'79B9'7F4A'7C15U;
    return mixed ^ (mixed >> 32U);
  }
  std::size_t operator()(TaskRef task) const {
    return (*this)((*this)(task.job) + index(task.task));
  }
};

/// For some of a job's tasks. Values move when it changes, and its order means nothing.
template <class Value>
using TaskMap = tsl::robin_map<TaskId, Value, IdHash>;

}  // namespace echelon
