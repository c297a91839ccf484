#pragma once

#include "study/sweep/best_point.hpp"

namespace echelon::cli {

/// Sentences on the best point of a sweep, those that tie with it, and those that do not count.
std::string best_point_text(const Summary& summary, const BestPoint& best);

}  // namespace echelon::cli
