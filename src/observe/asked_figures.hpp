#pragma once

#include "config/job_class.hpp"
#include "observe/figures.hpp"

namespace echelon {

class Meter;

/// What a figure measures that a run gives only when it is asked to: any figure of a class, as
/// "p95_wait[account=genomics]", and "p90_turnaround", "done_within_24h" or "backlog_growth".
/// figure() finds these too, and gives one and the same Figure for one name.
struct FigureParts {
  enum class Form : std::uint8_t {
    kUsual,  ///< One of figures().
    kPercentile,
    kShareWithin,
    kBacklogGrowth
  };

  std::string stem;  ///< The name without the class.
  JobClass jobs = {};
  Form form = Form::kUsual;
  bool is_of_waits = false;  ///< A percentile or a share is of waits, or else of turnarounds.
  unsigned percent = 0;
  Seconds deadline = {};
};

/// For a name that is not among figures(). Throws InputError.
const Figure& asked_figure(std::string_view name);

/// Of any figure. The usual percentiles and maxima have the form of a percentile.
FigureParts parts_of(const Figure& figure);
bool can_have_class(const Figure& figure);
/// The same figure for other jobs. Throws InputError if it can have no class.
const Figure& figure_for(const Figure& figure, const JobClass& jobs);

/// The classes of the figures, each once.
std::vector<JobClass> classes_of(std::span<const Figure* const> figures);

/// Figures that a run is asked for, and their values after it.
struct AskedValues {
  std::vector<const Figure*> figures;
  /// In the same order. A class that measures no job has only its counts and its utilization.
  std::vector<std::optional<double>> values = {};

  /// The meter must have watched classes_of(figures). For the load, see BacklogTrend::growth().
  void read(const Meter& meter, std::size_t cores, double long_run_load);
};

}  // namespace echelon
