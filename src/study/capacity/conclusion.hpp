#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon {

// A result in plain sentences, which the terminal, JSON and the page share.

/// "55 hosts (n=55)", or the label alone.
std::string point_in_words(const CapacityResult& result, PointId point);

/// One sentence with the answer, or why there is none.
std::string headline_of(const CapacityResult& result);

/// How sure that is: the margin, like months, the backtest, the step, ties and failed runs.
std::vector<std::string> remarks_on(const CapacityResult& result);

/// The doubts that should not be missed by one who reads only the answer.
std::vector<std::string> warnings_of_doubt(const CapacityResult& result);

}  // namespace echelon
