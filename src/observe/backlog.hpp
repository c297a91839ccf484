#pragma once

#include <array>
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
  void offer(Seconds arrival, Seconds work, bool is_rigid);
  /// For each job, from its first start to its end.
  void serve(Seconds from, Seconds to, Seconds work);
  /// For each job, with the time over which it was behind.
  void hold(Seconds from, Seconds to, Seconds work);

  /// The share of the arriving work that piles up; zero unless the backlog keeps growing.
  /// `long_run_load` is the share of the platform that the jobs' model offers, or zero.
  double growth(const ArrivalPeriod& period, double long_run_load = 0) const;

 private:
  struct Step {
    Seconds time;
    Seconds change;
  };

  /// The measured jobs of one kind. A sequencer's runs have a pace of their own beside a log's.
  struct Stream {
    std::vector<Seconds> arrivals;
    Seconds work;
  };
  struct Service {
    Seconds from;
    Seconds to;
    Seconds work;
  };
  struct Load {
    double rate = 0;  ///< Work per time.
    Seconds end;      ///< When the next jobs would be due.
  };

  Seconds offered() const { return streams_[0].work + streams_[1].work; }
  Load load(const ArrivalPeriod& period) const;
  double best_rate(Seconds window) const;
  double excess(const Load& load, const ArrivalPeriod& period) const;
  double rise(const ArrivalPeriod& period) const;

  std::array<Stream, 2> streams_;
  std::vector<Service> services_;
  std::vector<Step> steps_;
};

}  // namespace echelon
