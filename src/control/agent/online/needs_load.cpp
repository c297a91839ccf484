#include "control/agent/online/needs_load.hpp"

namespace echelon {
namespace {

// Shares are fractions, whose sums are rounded.
constexpr double kAllOfIt = 1 + 1e-9;

/// How many such tasks one idle cluster holds. The threads of a task count as one core.
std::uint32_t most_at_once(const Needs& needs, std::uint32_t width, const HostKinds& kinds) {
  const std::uint32_t parts = needs.is_on_one_host ? 1 : width;
  const auto holds = [&](std::uint32_t count) {
    return kinds.can_hold({needs.memory * count, needs.gpus * count, false}, parts * count);
  };
  std::uint32_t held = 1;
  while (holds(2 * held)) {
    held *= 2;
  }
  for (std::uint32_t step = held / 2; step > 0; step /= 2) {
    held += holds(held + step) ? step : 0;
  }
  return held;
}

}  // namespace

NeedsLoad::NeedsLoad(const Needs& needs, std::uint32_t width, Seconds runtime,
                     const HostKinds& kinds, double clusters) {
  const auto use_of = [&](const Needs& part) {
    const double share = 1 / (clusters * most_at_once(part, width, kinds));
    return Use{share, runtime * share};
  };
  if (needs.gpus > 0) {
    uses_.front() = use_of({Bytes(), needs.gpus, needs.is_on_one_host});
  }
  if (needs.memory > Bytes()) {
    uses_.back() = use_of({needs.memory, 0, needs.is_on_one_host});
  }
}

NeedsLoad& NeedsLoad::add(const NeedsLoad& other, double times) {
  for (std::size_t kind = 0; kind < uses_.size(); ++kind) {
    uses_.at(kind).share += other.uses_.at(kind).share * times;
    uses_.at(kind).time += other.uses_.at(kind).time * times;
  }
  return *this;
}

Seconds NeedsLoad::wait_of(const NeedsLoad& task) const {
  Seconds wait;
  for (std::size_t kind = 0; kind < uses_.size(); ++kind) {
    if (const double asked = task.uses_.at(kind).share;
        asked > 0 && uses_.at(kind).share + asked > kAllOfIt) {
      wait = std::max(wait, uses_.at(kind).time);
    }
  }
  return wait;
}

}  // namespace echelon
