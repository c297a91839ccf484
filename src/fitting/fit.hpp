#pragma once

#include "formats/log/calendar.hpp"
#include "formats/log/log.hpp"
#include "generate/workload_model.hpp"
#include "stats/goodness.hpp"

namespace echelon {

/// Which distributions a fitted model may use.
enum class ModelForm : std::uint8_t {
  kAuto,  ///< The paper's, but for tables and bursts where those fit clearly better.
  kPure,  ///< The paper's alone.
};

/// A job as fitting sees it, in whole seconds.
struct ObservedJob {
  std::int64_t submit = 0;
  WallTime wall_time = 0;
  std::int64_t runtime = 0;
  std::int64_t cores = 0;
};

std::vector<ObservedJob> observe(const Log& log);

struct FitQuality {
  std::size_t jobs = 0;
  /// The number of independent draws that chance would put as far from the model.
  double effective_size = 0;
  Distances size;
  Distances runtime;
  Distances gap;
  /// Upper bounds, for the Kolmogorov-Smirnov distances of jobs that the model has not seen. Gaps
  /// have none, since those of one hour depend on each other.
  std::optional<double> size_p_value;
  std::optional<double> runtime_p_value;
};

struct Fit {
  WorkloadModel model;  ///< Fitted on all jobs.
  FitQuality in_sample;
  /// Of the last quarter of the jobs, against a model fitted on the others; nothing for a log that
  /// is too short to split.
  std::optional<FitQuality> held_back;
  WorkloadModel earlier_model = {};  ///< That model, if jobs were held back.
};

/// The calendar gives the holidays. Throws InputError if the log is too short or too long.
Fit fit_model(const Log& log, const Calendar& calendar, ModelForm form, std::uint64_t seed,
              Warnings& warnings);

}  // namespace echelon
