#pragma once

#include "fitting/fit.hpp"

namespace echelon {

/// From each submission to the next, of at least two jobs.
Histogram gaps_of(std::span<const ObservedJob> jobs);

/// Fits the cycle and the bursts of a model. Jobs must be in order of submission, and not all at
/// one time.
class ArrivalFitter {
 public:
  ArrivalFitter(Calendar calendar, ModelForm form, std::uint64_t seed)
      : calendar_(std::move(calendar)), form_(form), seed_(seed) {}

  /// A model without size classes.
  WorkloadModel fit(std::span<const ObservedJob> jobs, Warnings& warnings) const;

  /// The gaps of a model follow no formula, so this holds the jobs' gaps against generated ones.
  Distances judge(const WorkloadModel& model, std::span<const ObservedJob> jobs) const;
  Cdf fitted_gaps(const WorkloadModel& model, std::span<const ObservedJob> jobs) const;

 private:
  /// Of up to `most` gaps, from the date of the first of `jobs` on.
  Cdf generated_gaps(const WorkloadModel& model, std::span<const ObservedJob> jobs,
                     std::size_t most) const;

  /// A job starts a burst if it comes more than `longest_in_burst` after the one before.
  WeeklyCycle fit_cycle(std::span<const ObservedJob> jobs, std::int64_t longest_in_burst,
                        Warnings& warnings) const;

  Calendar calendar_;
  ModelForm form_;
  std::uint64_t seed_;
};

}  // namespace echelon
