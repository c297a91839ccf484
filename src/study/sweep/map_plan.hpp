#pragma once

#include "study/sweep/contest.hpp"

namespace echelon {

/// What the map of a sweep shows: at each value of one or two variables, which rival is best, when
/// each rival has its best values of all the remaining variables.
struct MapPlan {
  /// Nothing without the option `map`. Throws InputError.
  static std::optional<MapPlan> read(const Grid& grid, const std::vector<Setting>& options);

  std::vector<std::size_t> axes;  ///< The variable across, and the one upwards if there is one.
  std::size_t contested = 0;      ///< The variable whose values make the rivals.
  bool is_by_levels = false;      ///< Its values are trees, and those of one depth are one rival.
  std::vector<std::string> rivals;
  std::vector<std::size_t> rival_of_value;
};

}  // namespace echelon
