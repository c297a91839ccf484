#pragma once

#include "study/options/limiting_resource.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {

/// How one cluster fares under one load.
struct LoadOutcome {
  PointId point{};
  Sample sample;
  Judgement judgement;
  std::optional<LimitingResource> limit = {};
  std::size_t goals_missed = 0;
};

/// A cluster that could be recommended.
struct Contender {
  std::string name;
  Mix mix;
  Costs costs;
  double total_cost = 0;
  bool is_affordable = true;
  std::vector<LoadOutcome> outcomes = {};  ///< By load.

  /// Under every load.
  bool meets() const;
  bool is_flawed() const;
  /// The least of any load; nothing if one has none.
  std::optional<double> margin() const;
};

/// With the first `replications` of each load, as far as `records` have them. Those must outlive
/// it.
Contender contender_of(const OptionsPlan& plan, const PlannedCluster& cluster,
                       const RunRecords& records, std::size_t replications);

/// By what the contenders are held against each other.
struct Yardstick {
  std::optional<std::size_t> goal;  ///< The one that today's cluster misses by most.
  const Figure* time = nullptr;     ///< Behind that goal, or else the usual one. Less is better.
  std::vector<const Figure*> times = {};  ///< That one, and those behind the other goals.
  bool is_random = false;

  /// Whether `a` comes nearer to the goals than `b` under the last load, or without goals has the
  /// shorter time.
  bool is_nearer(const Contender& a, const Contender& b) const;
  /// Whether some time differs under some load by more than 5%, and more than chance explains.
  bool tells_apart(const Contender& a, const Contender& b) const;
};

Yardstick yardstick_of(const OptionsPlan& plan, const Contender& today);

}  // namespace echelon
