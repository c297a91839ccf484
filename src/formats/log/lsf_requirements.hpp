#pragma once

#include "formats/log/log_reader.hpp"

namespace echelon {

/// Adds to `request`, which has its nodes, what a string such as "span[ptile=8] rusage[mem=2000]"
/// asks for. What it assumes and leaves out goes to `log`.
void read_lsf_requirements(std::string_view text, double cores, JobRequest& request,
                           LogReader& log);

}  // namespace echelon
