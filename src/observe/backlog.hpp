#pragma once

#include <cstdint>
#include <vector>

#include "model/units.hpp"

namespace echelon {

/// The time over which a run's measured jobs arrive.
struct ArrivalPeriod {
  Seconds first;
  Seconds last;
  std::uint64_t instants = 0;  ///< At which some job comes.
};

/// Tells whether the work that waits keeps growing. docs/goals.md has the rule.
class BacklogTrend {
 public:
  // `work` is the time for which a job would keep the whole platform busy.
  /// For each measured job.
  void offer(Seconds work) {
    ++jobs_;
    offered_ += work;
  }
  /// For each job, with the time over which it was behind.
  void hold(Seconds from, Seconds to, Seconds work);

  /// The share of the arriving work that piles up; zero unless the backlog keeps growing.
  double growth(const ArrivalPeriod& period) const;

 private:
  struct Step {
    Seconds time;
    Seconds change;
  };

  double overload(const ArrivalPeriod& period) const;
  double rise(const ArrivalPeriod& period) const;

  std::uint64_t jobs_ = 0;
  Seconds offered_;
  std::vector<Step> steps_;
};

}  // namespace echelon
