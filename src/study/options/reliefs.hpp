#pragma once

#include <array>

#include "config/scenario_keys.hpp"
#include "model/ids.hpp"

namespace echelon {

/// What can hold jobs back. Whole nodes stand for cores, memory and GPUs together.
enum class Scarcity : std::uint8_t { kCores, kMemory, kGpus, kStorage, kQuota, kNodes };

/// As JSON has it.
constexpr std::string_view name_of(Scarcity scarcity) {
  return std::to_array<std::string_view>({"cores", "memory", "gpus", "storage", "quota", "nodes"})
      .at(index(scarcity));
}

constexpr std::string_view relief_in_words(Scarcity scarcity) {
  return std::to_array<std::string_view>({"twice the cores in each node",
                                          "twice the memory in each node",
                                          "twice the GPUs in each node", "storage twice as fast",
                                          "all limits lifted", "twice the nodes"})
      .at(index(scarcity));
}

/// An experiment that eases one resource, and leaves all else as it is: twice as much of it, or no
/// limits at all.
struct Relief {
  Scarcity scarcity;
  std::vector<Setting> changes;  ///< Empty if this platform cannot be changed so.
};

/// One for each resource that could hold this scenario's jobs back. Throws InputError.
std::vector<Relief> reliefs_for(const std::vector<Setting>& settings);

}  // namespace echelon
