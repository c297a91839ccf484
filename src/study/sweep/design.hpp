#pragma once

#include "study/sweep/goal.hpp"
#include "study/sweep/map_plan.hpp"
#include "study/sweep/run_record.hpp"
#include "study/sweep/study.hpp"

namespace echelon {

/// One of `count` parts of a sweep.
struct Shard {
  /// "I/N". Throws InputError.
  static Shard parse(std::string_view text);

  std::size_t number = 1;  ///< From 1.
  std::size_t count = 1;

  auto operator<=>(const Shard&) const = default;
};

constexpr std::size_t kMostShards = 100'000;

// These read a study's options, and throw InputError.
std::vector<Goal> goals_in(const std::vector<Setting>& options);
std::vector<const Figure*> figures_in(const std::vector<Setting>& options, std::string_view key);
/// For an option that takes one figure; null if it is not given.
const Figure* figure_in(const std::vector<Setting>& options, std::string_view key);

/// Which runs a sweep has, and how they are summed up. A merge knows only this.
class Design {
 public:
  /// Throws InputError.
  Design(Grid grid, std::size_t replications, std::vector<Setting> options, bool is_random = true);

  const Grid& grid() const { return grid_; }
  const std::vector<Setting>& options() const { return options_; }
  const std::vector<Goal>& goals() const { return goals_; }
  const std::vector<const Figure*>& shown() const { return shown_; }
  const std::vector<Precision>& precisions() const { return precisions_; }
  const std::optional<MapPlan>& map() const { return map_; }
  /// What the best point is to have least of; null leaves the choice to the runs.
  const Figure* minimized() const { return minimized_; }
  double tie_percent() const { return tie_percent_; }
  /// False only if it is known that seeds change nothing.
  bool is_random() const { return is_random_; }
  /// The least that a point gets.
  std::size_t replications() const { return replications_; }
  std::size_t max_replications() const { return max_replications_; }
  /// Whether the points are cases, each with a number of replications of its own.
  bool has_cases() const { return !planned_.empty(); }

  /// The point that this one is compared with.
  PointId baseline_of(PointId point) const;
  /// "mode=flat".
  const std::string& baseline_label() const { return baseline_label_; }

  /// How many replications a point needs, as far as its records tell. It grows in rounds that
  /// depend on the figures alone, so the order in which runs end changes nothing.
  std::size_t wanted(const RunRecords& records, PointId point) const;
  /// The widest of a sample's intervals, over the width wanted.
  double excess(const Sample& sample) const;

  /// The runs that are wanted now and have no record. Each replication comes before the next, so
  /// that the first runs tell how long the rest take.
  std::vector<RunId> missing(const RunRecords& records, Shard shard = {}) const;
  /// The most shards that all have something to do.
  std::size_t divisions() const;
  /// Its number among `count` shards.
  std::size_t shard_of(RunId run, std::size_t count) const;

 private:
  void read_precision();
  void read_plan();
  void read_baseline();
  void fix_baseline(std::string_view assignment);

  Grid grid_;
  std::vector<Setting> options_;
  std::vector<Goal> goals_;
  std::vector<const Figure*> shown_;
  std::vector<Precision> precisions_;
  std::optional<MapPlan> map_;
  const Figure* minimized_;
  double tie_percent_;
  bool is_random_;
  std::size_t replications_;
  std::size_t max_replications_;
  std::vector<std::size_t> planned_;             ///< By point.
  std::map<std::size_t, std::size_t> baseline_;  ///< The number of a value, by variable.
  std::string baseline_label_;
};

}  // namespace echelon
