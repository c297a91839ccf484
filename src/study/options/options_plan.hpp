#pragma once

#include "study/options/changes.hpp"
#include "study/options/reliefs.hpp"
#include "study/sweep/goal.hpp"
#include "study/sweep/study.hpp"

namespace echelon {

/// On how many replications a relief is tried.
constexpr std::size_t kReliefReplications = 5;

/// A relief of one cluster under one load.
struct PlannedRelief {
  Scarcity scarcity;
  std::optional<PointId> point;  ///< Nothing if it cannot be tried.
};

/// Today's cluster, one option, or a mix.
struct PlannedCluster {
  Mix mix;
  // By load: now, and then after growth if the study has that.
  std::vector<PointId> points = {};
  std::vector<std::vector<PlannedRelief>> reliefs = {};  ///< Empty if its limit is not sought.
};

/// A study of options as a sweep of cases, in which all have the same seeds.
class OptionsPlan {
 public:
  /// With `is_shared_out`, the first runs of every mix are planned, so that shards can do them.
  /// Throws InputError.
  OptionsPlan(OptionsStudy study, bool is_shared_out);
  OptionsPlan(const OptionsPlan&) = delete;

  /// Today's values have the defaults of this command.
  const OptionsStudy& study() const { return study_; }
  const Changes& changes() const { return changes_; }
  const Study& sweep() const { return *sweep_; }
  const std::vector<Goal>& goals() const { return goals_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// Today's, and then each option's.
  const std::vector<PlannedCluster>& named() const { return named_; }
  const std::vector<PlannedCluster>& mixes() const { return mixes_; }

  std::size_t replications() const { return replications_; }
  bool is_random() const { return is_random_; }
  bool has_like_months() const { return !value_in(study_.today, "resample").empty(); }
  /// "like months", "like periods of 14 days" or "replications".
  const std::string& draws() const { return draws_; }
  /// The fewest replications after which a mix can be known to miss the goals.
  std::size_t screening() const;

 private:
  std::vector<std::vector<Setting>> loads() const;
  void settle_load();
  void warn_of_idle_changes();
  PlannedCluster add_cases(Mix mix, std::span<const std::size_t> planned, bool seeks_limit,
                           std::vector<Case>& cases) const;

  OptionsStudy study_;
  Changes changes_;
  std::vector<Goal> goals_;
  std::vector<std::string> warnings_;
  std::size_t replications_ = 1;
  bool is_random_ = false;
  std::string draws_;
  std::vector<PlannedCluster> named_;
  std::vector<PlannedCluster> mixes_;
  std::optional<Study> sweep_;
};

/// The time that stands behind a goal, of which less is better: its own figure, or for a share
/// within a deadline the mean of the same jobs. Null for a goal such as one on utilization.
const Figure* time_behind(const Goal& goal);

}  // namespace echelon
