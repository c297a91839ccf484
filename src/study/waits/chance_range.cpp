#include "study/waits/chance_range.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/isolation.hpp"
#include "io/parcel.hpp"
#include "study/waits/replayed_waits.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostPhaseReplays = 20;
constexpr std::size_t kFewestPhaseReplays = 5;
constexpr std::size_t kMostJobsInPhaseReplays = 100'000;

// Multiples of irrational numbers cover the phases evenly, and need no seed.
slurm::Phases phases_of(std::size_t replay) {
  const auto turned = [&](double from, double step) {
    return std::fmod(from + (static_cast<double>(replay) * step), 1.0);
  };
  const slurm::Phases usual;
  return {turned(usual.main_loop, std::numbers::phi), turned(usual.backfill, std::numbers::sqrt2),
          turned(usual.priorities, std::numbers::sqrt3)};
}

}  // namespace

std::optional<ChanceRange> chance_range(Laboratory& laboratory, const Mode& mode,
                                        const WaitPair& first) {
  const std::size_t replays = std::min<std::size_t>(
      kMostPhaseReplays, kMostJobsInPhaseReplays / laboratory.log()->totals().jobs);
  if (replays < kFewestPhaseReplays) {
    return std::nullopt;
  }
  Seconds sum = first.simulated.mean;
  ChanceRange range{replays, sum, {}, sum};
  for (std::size_t replay = 1; replay < replays; ++replay) {
    const auto mean = Parcel(run_isolated([&] {
                        laboratory.set_phases(phases_of(replay));
                        Parcel parcel;
                        parcel.put(waits_of(replay_waits(laboratory, mode).jobs).simulated.mean);
                        return std::move(parcel).bytes();
                      })).take<Seconds>();
    range.least = std::min(range.least, mean);
    range.most = std::max(range.most, mean);
    sum += mean;
  }
  range.mean = sum / static_cast<double>(replays);
  return range;
}

}  // namespace echelon
