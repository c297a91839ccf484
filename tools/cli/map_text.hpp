#pragma once

#include "study/sweep/winner_map.hpp"

namespace echelon::cli {

std::string map_text(const Grid& grid, const WinnerMap& map);

}  // namespace echelon::cli
