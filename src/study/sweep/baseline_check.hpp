#pragma once

#include "observe/logged_waits.hpp"
#include "study/sweep/goal.hpp"
#include "study/sweep/study.hpp"

namespace echelon {

/// A study's log, replayed as it was, beside the log's own waits.
struct LogCheck {
  /// A goal's figure, over the jobs of its class that have a logged wait.
  struct GoalFigure {
    std::size_t goal = 0;  ///< Its place among the goals.
    double logged = 0;
    double simulated = 0;
    /// The real machine missed the goal, and the replay meets it and is more than a quarter off.
    bool belies_replay = false;
  };

  std::optional<WaitGap> mean_wait = {};  ///< Nothing if the log gives no waits, or for a fault.
  std::uint64_t cores = 0;  ///< Of the logged machine, where they stand for a platform that varies.
  std::vector<GoalFigure> goals = {};  ///< Those on waits and turnarounds.
  std::string fault = {};              ///< Why there was no replay.

  /// The first goal that shows the simulation to be blind to what made the real machine miss it.
  const GoalFigure* belied_goal() const;
};

/// Without all that is varied or added.
Scenario unvaried_scenario(const Study& study, PointId point);

/// Replays the unvaried scenario. Nothing unless the study has one log at all
/// points. `point` must have run.
std::optional<LogCheck> check_against_log(const Study& study, PointId point,
                                          const std::vector<Goal>& goals);

}  // namespace echelon
