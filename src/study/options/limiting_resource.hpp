#pragma once

#include "study/options/options_plan.hpp"
#include "study/sweep/run_record.hpp"

namespace echelon {

/// A relief counts if it takes this share off the time.
constexpr double kLeastGain = 0.1;

/// What one relief did, on the same replications as the cluster without it.
struct ReliefEffect {
  Scarcity scarcity;
  double before = 0;  ///< The mean of the time, like the next.
  double after = 0;
  std::size_t runs = 0;
  std::size_t better = 0;  ///< Runs, like the next.
  std::size_t worse = 0;
  double admitted = 0;  ///< Jobs in a run that it saves from rejection, in the mean.

  /// As a share of the time.
  double gain() const { return before > 0 ? (before - after) / before : 0; }
  bool counts() const { return gain() >= kLeastGain && 2 * better >= runs && 5 * worse <= runs; }
};

/// What holds the jobs of one cluster back, under one load.
struct LimitingResource {
  std::vector<ReliefEffect> effects;
  /// Those that are the limit, with the first of them foremost. Empty if no relief counts.
  std::vector<ReliefEffect> limits;
  std::vector<Scarcity> untried;
};

/// `time` is a figure of which less is better.
LimitingResource find_limit(const RunRecords& records, PointId point,
                            std::span<const PlannedRelief> reliefs, const Figure& time);

}  // namespace echelon
