#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon {

/// Of a result that has been chosen from: its range, its runs, and the points that do not count.
std::vector<std::string> warnings_of_search(const CapacityResult& result);

}  // namespace echelon
