#pragma once

#include "study/sweep/slurm.hpp"

namespace echelon::cli {

std::string sweep_text(const SweepResult& result);
std::string submission_text(const Submission& submission);

}  // namespace echelon::cli
