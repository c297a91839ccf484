#pragma once

#include "study/sweep/sweep.hpp"

namespace echelon {

// What a Page shows of a study. `command` is the line that makes the same page again, and
// `templates` is the scenario with `{name}` still in it.

/// The result must have a summary.
std::string sweep_report(const SweepResult& result, const std::string& command);

}  // namespace echelon
