#pragma once

#include <functional>

#include "config/growth.hpp"

namespace echelon {

/// Makes more or less of some work, with no random draw. Growth adds copies of jobs at other times,
/// and a factor below 1 leaves jobs out. docs/load.md has the rules.
class Grower {
 public:
  /// Gives the same jobs at each call.
  using Opener = std::function<std::unique_ptr<JobSource>()>;

  struct Change {
    std::int64_t jobs = 0;
    std::int64_t tasks = 0;
    Seconds core_seconds;  ///< Of the jobs that are not too wide.
  };

  /// `unnamed` owns the jobs that name no owner. `day` is the length of one on the jobs' clock.
  Grower(std::vector<Growth> growth, Owner unnamed, Seconds day)
      : growth_(std::move(growth)), unnamed_(std::move(unnamed)), day_(day) {}

  double factor_of(const Job& job) const;
  /// From now on it copies no workflow, as those grow by the pace of their arrivals.
  void leave_workflows() { leaves_workflows_ = true; }

  /// For the classes that grow.
  ClassCensus census() const;
  /// What open() adds to these jobs. Throws InputError if that is too much, or leaves no job.
  Change change_to(JobSource& jobs, std::size_t widest_cluster) const;
  /// This must outlive the source.
  std::unique_ptr<JobSource> open(const Opener& jobs) const;

 private:
  class Portions;
  class Kept;

  std::vector<Growth> growth_;
  Owner unnamed_;
  Seconds day_;
  bool leaves_workflows_ = false;
};

}  // namespace echelon
