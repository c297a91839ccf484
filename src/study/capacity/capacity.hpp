#pragma once

#include "study/capacity/point_names.hpp"
#include "study/capacity/quest.hpp"
#include "study/capacity/trials.hpp"
#include "study/sweep/baseline_check.hpp"
#include "study/sweep/contest.hpp"

namespace echelon {

/// The answer, and more generous points, tried on logs that are drawn like the scenario's own.
struct LikeMonths {
  Tried tried;
  std::string length;      ///< As `--resample` takes it.
  bool is_by_user = true;  ///< A log that names no users is drawn by whole weeks.
  /// The first point from the search's answer on that meets the goals in 9 of 10.
  std::optional<PointId> answer = {};
};

/// The mean wait of the rigid jobs at one point, on the scenario as it is given.
struct Crowding {
  Seconds beside_workflows;
  std::optional<Seconds> alone;
};

struct CapacityResult : Tried {
  Grid grid;
  std::vector<Goal> goals;
  std::vector<const Figure*> shown;
  Quest quest = Quest::kSmallest;
  const Figure* objective = nullptr;  ///< What the cheapest, or the best tree, has least of.
  const Figure* traded = nullptr;     ///< The front's other figure.

  std::optional<PointId> answer;  ///< For the scenario as it is given.
  std::optional<PointId> best;    ///< Without an answer, the point that came nearest.
  /// For the cheapest: the points that no other beats on both figures, by rising objective.
  std::vector<PointId> front;
  /// For the best tree: the points that meet the goals, with the answer first.
  std::vector<Standing> ranking;
  double tie_percent = 0;

  std::map<PointId, PointName> names;  ///< Of all points that were tried.
  /// For each variable, whether it counts things, so that no value lies between 4 and 5.
  std::vector<bool> are_counts;
  std::optional<LogCheck> log_check;  ///< If the work has a log.
  std::optional<LikeMonths> like_months;
  std::optional<Crowding> crowding;
  std::string periods = "like months";  ///< What resampled logs are called.
  std::string why_no_months;            ///< If a log could not be resampled.
  std::vector<std::string> warnings;

  /// Null unless the real machine missed a goal that its replay meets.
  const LogCheck::GoalFigure* belied_goal() const {
    return log_check ? log_check->belied_goal() : nullptr;
  }
  /// Whether the log's own waits show that the answer cannot be relied on.
  bool is_belied() const { return log_check && log_check->belies_answer(); }
  /// The answer for like months if there is one, and else the search's.
  std::optional<PointId> last_answer() const {
    return like_months && like_months->answer ? like_months->answer : answer;
  }
  /// That of last_answer(), which must exist.
  const Trial& recommended_trial() const;
  /// Whether the answer is the best value of a range, so that a better one may lie outside.
  bool is_at_end_of_range() const;
  /// The answer, or the one for like months if they were drawn. Nothing if the log belies both.
  std::optional<PointId> recommended() const;
};

/// Finds the point of a study that meets its goals best. `is_exhaustive` tries every value of a
/// single variable in place of a search. Throws InputError.
CapacityResult capacity(const Study& study, const RunnerOptions& options, bool is_exhaustive);

std::string to_json(const CapacityResult& result);

}  // namespace echelon
