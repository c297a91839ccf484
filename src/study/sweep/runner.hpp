#pragma once

#include <chrono>
#include <functional>

#include "io/process_pool.hpp"
#include "study/sweep/run_record.hpp"
#include "study/sweep/study.hpp"

namespace echelon {

/// How runs are carried out. None of it changes the figures of a run that succeeds.
struct RunnerOptions {
  std::size_t processes = usable_cores();
  ProcessLimits limits;
  bool validate = false;
  std::function<void(std::string_view)> progress;  ///< May be empty.
  /// Gets what is worth knowing before the runs start. May be empty.
  std::function<void(const std::string&)> warn;
};

/// "120 of 1,000 runs, 2 failed, about 3 min left", from the pace so far.
std::string progress_text(std::size_t done, std::size_t total, std::size_t failed, Seconds elapsed);

/// Simulates the points of a study, each run in a process of its own.
class Runner {
 public:
  /// Both must outlive it. Runs give the figures that the study's options name. Throws InputError.
  Runner(const Study& study, const RunnerOptions& options);

  /// Loads each point's platform and work, and simulates nothing. Returns the warnings. Throws
  /// InputError for the first point at fault, as one without any job of a figure's class is.
  std::vector<std::string> check(std::span<const PointId> points) const;

  /// Gives each run's record to `take` as soon as the run ends. `stage` starts the progress line.
  void run(std::span<const RunId> runs, std::string_view stage,
           const std::function<void(RunRecord)>& take) const;

 private:
  std::string simulate(RunId id) const;
  RunRecord blank_record(RunId id, RunStatus status) const;
  RunRecord record_of(RunId id, const Ending& ending) const;

  const Study& study_;
  const RunnerOptions& options_;
  std::vector<const Figure*> asked_;
  std::vector<const Figure*> by_kind_;
};

/// Does `step`, and makes an InputError from it name the point.
template <class Step>
auto at_point(const Grid& grid, PointId point, const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    const std::string label = grid.label(point);
    throw InputError(error.what() + (label.empty() ? "" : " (at " + label + ")"));
  }
}

}  // namespace echelon
