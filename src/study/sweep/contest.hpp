#pragma once

#include "config/scenario_file.hpp"
#include "study/sweep/run_record.hpp"

namespace echelon {

/// When one point beats another.
struct ContestRules {
  const Figure* figure = nullptr;  ///< Less is better.
  double tie_percent = 1;          ///< A point that is no further behind is tied.
  bool is_random = true;           ///< If so, a single run shows nothing.
};

/// The option `tie`, or its default. Throws InputError.
double tie_percent_in(const std::vector<Setting>& options);

/// How a point stands against the best of those that it is compared with.
struct Standing {
  PointId point{};
  Estimate value;
  /// Seed by seed; nothing if the best is ever zero.
  std::optional<Estimate> behind_percent;
  /// It is behind by more than a tie, and by more than chance explains.
  bool is_beaten = false;
};

using Contestants = std::map<PointId, const Sample*>;

/// By rising mean, and of equal means the earlier point first. Every sample must have the figure,
/// and no failed run.
std::vector<Standing> standings_of(const Contestants& contestants, const ContestRules& rules);

/// How far a point is behind the best: "+4.2%", or from twice as much on, "26 times".
std::string gap_text(const Standing& standing);

}  // namespace echelon
