#pragma once

#include <array>

#include "model/host_kinds.hpp"

namespace echelon {

/// How much of a submaster's GPUs and memory some tasks ask for. A Router counts only cores.
class NeedsLoad {
 public:
  NeedsLoad() = default;
  /// Of one task, below a submaster that has the cores of so many `clusters` like its widest.
  NeedsLoad(const Needs& needs, std::uint32_t width, Seconds runtime, const HostKinds& kinds,
            double clusters);

  NeedsLoad& operator+=(const NeedsLoad& other) { return add(other, 1); }
  NeedsLoad& operator-=(const NeedsLoad& other) { return add(other, -1); }

  /// As a Router has it for cores: none while there is room, and else the time for all this load.
  Seconds wait_of(const NeedsLoad& task) const;

 private:
  struct Use {
    double share = 0;
    Seconds time;  ///< For which it would fill all that there is.
  };

  NeedsLoad& add(const NeedsLoad& other, double times);

  std::array<Use, 2> uses_{};  ///< Of GPUs and of memory.
};

}  // namespace echelon
