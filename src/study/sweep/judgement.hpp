#pragma once

#include "stats/proportion.hpp"
#include "study/sweep/goal.hpp"
#include "study/sweep/run_record.hpp"

namespace echelon {

/// Why a point meets no goal, whatever its figures are.
enum class Flaw : std::uint8_t {
  kNone,
  kRunsFailed,
  kRejectsJobs,   ///< Unless a goal is on `rejected`.
  kGivesUpJobs,   ///< More than another point; so judge() never finds this.
  kNoJob,         ///< A run measures none, or no run measures one of a goal's class.
  kBacklogGrows,  ///< In half of the runs, or in the like months that decide.
};

/// For a table: "rejects jobs", "backlog grows". Empty for none.
std::string_view text_of(Flaw flaw);

/// How many like months a study draws unless it is told.
constexpr std::size_t kUsualLikeMonths = 20;
/// Fewer cannot show what holds in 9 of 10.
constexpr std::size_t kFewestLikeMonths = 10;

/// How the runs on a resampled log fare, each on its own.
struct MonthsMet {
  std::size_t met = 0;
  std::size_t months = 0;
  std::size_t growing = 0;  ///< Those that are missed only because their backlog keeps growing.

  double share() const { return static_cast<double>(met) / static_cast<double>(months); }
  ShareInterval interval() const { return wilson_95(met, months); }
  /// Nine in ten, rounded up.
  std::size_t needed() const { return ((9 * months) + 9) / 10; }
};

/// Whether a point meets some goals, and how nearly.
struct Judgement {
  bool meets = false;
  Flaw flaw = Flaw::kNone;
  /// For each goal, what is held against its limit: the worse end of the mean's interval, or the
  /// value that 9 of 10 like months reach.
  std::vector<std::optional<double>> bounds;
  /// For each goal on a deadline, the same bound of its as_percentile().
  std::vector<std::optional<double>> times;
  /// What the tightest goal has to spare, as a share of its limit; negative if it is missed. A
  /// deadline that is met has time to spare, so its margin is a share of the deadline.
  /// Nothing without goals, or if a bound is missing.
  std::optional<double> margin;
  /// If the runs are like months, there are goals, and some month counts.
  std::optional<MonthsMet> months;
};

/// Without goals, only failed and empty runs are flaws.
Judgement judge(const Sample& sample, const std::vector<Goal>& goals);

inline bool meets(const Sample& sample, const std::vector<Goal>& goals) {
  return judge(sample, goals).meets;
}

/// Whether the backlog of all jobs, of the workflows or of a goal's class keeps growing in half the
/// runs or more.
bool backlog_grows(const Sample& sample, const std::vector<Goal>& goals);

bool has_goal_on(const std::vector<Goal>& goals, std::string_view figure_name);

}  // namespace echelon
