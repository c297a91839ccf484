#pragma once

#include "observe/logged_waits.hpp"
#include "study/sweep/judgement.hpp"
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
    /// The same in time: the figure itself, or for a deadline its percentile.
    std::optional<WaitGap> times = {};
  };

  /// Logged less simulated, where that is more than an answer has to spare.
  struct Unexplained {
    const Figure* figure = nullptr;
    double amount = 0;
    double spare = 0;
    bool is_far = false;  ///< The replay is more than a quarter too short.
  };

  std::optional<WaitGap> mean_wait = {};  ///< Nothing if the log gives no waits, or for a fault.
  std::uint64_t cores = 0;  ///< Of the logged machine, where they stand for a platform that varies.
  std::vector<GoalFigure> goals = {};  ///< Those on waits, turnarounds and bounded slowdowns.
  std::string fault = {};              ///< Why there was no replay.
  std::optional<Unexplained> unexplained = {};  ///< After weigh().

  /// Holds the replay's error against what an answer, with this sample, has to spare.
  void weigh(const std::vector<Goal>& all_goals, const Sample& sample, const Judgement& judgement);
  /// Whether no answer should be given.
  bool belies_answer() const {
    return belied_goal() != nullptr || (unexplained && unexplained->is_far);
  }
  /// The first goal that shows the simulation to be blind to what made the real machine miss it.
  const GoalFigure* belied_goal() const;
};

/// "the replay of the log leaves 22 h of the real mean wait unexplained, and the answer has only 3
/// h to spare".
std::string words_of(const LogCheck::Unexplained& gap, const std::vector<Goal>& goals);

/// Without all that is varied or added.
Scenario unvaried_scenario(const Study& study, PointId point);

/// Replays the unvaried scenario. Nothing unless the study has one log at all
/// points. `point` must have run.
std::optional<LogCheck> check_against_log(const Study& study, PointId point,
                                          const std::vector<Goal>& goals);

}  // namespace echelon
