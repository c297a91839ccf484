#pragma once

#include "config/job_class.hpp"

namespace echelon {

/// One item of `--grow`: "account=genomics:1.5", or "1.5" for all jobs.
struct Growth {
  JobClass jobs;
  double factor = 1;
};

/// The items stand between semicolons. Throws InputError.
std::vector<Growth> parse_growth(std::string_view list);

}  // namespace echelon
