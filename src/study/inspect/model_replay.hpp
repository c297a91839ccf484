#pragma once

#include "echelon/experiment/results.hpp"
#include "fitting/fit_verdict.hpp"
#include "formats/log/calendar.hpp"
#include "formats/log/log.hpp"
#include "generate/workload_model.hpp"

namespace echelon {

/// The mean waits that a log and two imitations of it give, under EASY on one pool of cores.
struct ModelReplay {
  std::uint64_t cores = 0;
  std::size_t replications = 0;
  Seconds log;
  Estimate model;
  std::optional<Estimate> resampled;  ///< Nothing for a log of a week or less.
  FitGrade model_grade = FitGrade::kClose;
};

/// Warns if the model's waits are far from the log's. Nothing for a log that is too large.
std::optional<ModelReplay> replay_model(const Log& log, const WorkloadModel& model,
                                        Calendar calendar, std::uint64_t seed, Warnings& warnings);

}  // namespace echelon
