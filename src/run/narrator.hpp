#pragma once

#include <chrono>
#include <memory>

#include <spdlog/fwd.h>

#include "control/decision.hpp"
#include "echelon/experiment/experiment.hpp"
#include "model/job_table.hpp"
#include "model/platform.hpp"
#include "model/trace.hpp"

namespace echelon {

/// A time that is left, to as few digits as a guess deserves.
std::string rough_time(Seconds time);
/// `spent` counts from the end of the first task, or until then from the start of planning.
std::string run_progress_text(std::size_t tasks, std::size_t placed, std::size_t done,
                              Seconds spent);

/// Tells of a step in the log, at level info, and as progress.
void announce(const RunOptions& options, std::string_view step);

/// Tells how one run goes: progress, and in the log each decision (debug) and attempt (trace).
class Narrator final : public TraceSink, public DecisionSink {
 public:
  Narrator(const Platform& platform, const RunOptions& options, std::string label,
           std::size_t tasks);

  /// Whether anyone listens. If not, a run is quicker without this.
  bool is_wanted() const { return log_ != nullptr || options_.progress; }

  void job_arrived(const Job& job) override;
  void decided(const Decision& decision) override;
  void attempt_ended(const Job& job, const Attempt& attempt) override;

  void job_ended(const Job& job) override;
  void job_failed(const Job& job, TaskId /*task*/) override { job_ended(job); }
  void host_changed(HostId host, Seconds time, Speed speed) override;

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress();

  const Platform& platform_;
  const RunOptions& options_;
  std::shared_ptr<spdlog::logger> log_;
  std::string label_;
  JobTable<Job> jobs_;  ///< Only while there is a log.
  std::size_t tasks_;
  std::size_t placed_ = 0;
  std::size_t done_ = 0;
  Clock::time_point since_ = Clock::now();  ///< When planning began, or else the first task ended.
  Clock::time_point next_update_;
};

}  // namespace echelon
