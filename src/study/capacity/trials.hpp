#pragma once

#include "study/sweep/judgement.hpp"
#include "study/sweep/runner.hpp"

namespace echelon {

struct Trial {
  Sample sample;
  Judgement judgement = {};
  std::size_t levels = 0;  ///< Of its tree, where trees vary.
};

/// The points that a search has tried. Its samples point into its records.
struct Tried {
  Tried() = default;
  Tried(Tried&&) = default;
  Tried& operator=(Tried&&) = default;
  Tried(const Tried&) = delete;
  Tried& operator=(const Tried&) = delete;
  ~Tried() = default;

  std::size_t replications = 1;
  RunRecords records;
  std::map<PointId, Trial> curve;

  std::vector<const RunRecord*> runs() const;
};

/// Simulates points of a study, and judges all that it has tried against the goals and each other.
class Trials {
 public:
  /// The references must outlive it. `tried` must have its number of replications.
  Trials(const Study& study, const RunnerOptions& options, Tried& tried);

  const Runner& runner() const { return runner_; }
  /// `stage` starts the line of progress. Throws InputError.
  void add(const std::vector<PointId>& points, std::string_view stage = "");

 private:
  void mark_losers(std::string_view lost, Flaw flaw);

  const Study& study_;
  Runner runner_;
  std::vector<Goal> goals_;
  Tried& tried_;
};

/// Infinite if the sample lacks the figure.
double mean_of(const Sample& sample, const Figure& figure);

}  // namespace echelon
