#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon {

/// What a Page shows of a search. `command` is the line that makes the same page again, and
/// `templates` is the scenario with `{name}` still in it.
std::string capacity_report(const CapacityResult& result, const std::vector<Setting>& templates,
                            const std::string& command);

}  // namespace echelon
