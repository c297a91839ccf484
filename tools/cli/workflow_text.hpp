#pragma once

#include "echelon/experiment/results.hpp"

namespace echelon::cli {

/// A table of each workflow in each mode, or under each scheduler. Empty unless there are several
/// workflows, or one beside rigid jobs.
std::string workflows_text(const std::vector<ModeResult>& modes, bool has_rigid_jobs = false);

}  // namespace echelon::cli
