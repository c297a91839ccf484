#pragma once

#include "generate/job_mixes.hpp"
#include "generate/job_sources.hpp"
#include "generate/resampling.hpp"
#include "run/grown_jobs.hpp"
#include "run/window_start.hpp"
#include "run/workflow_loader.hpp"

namespace echelon {

/// The work of a scenario, loaded: workflows with their arrivals, rigid jobs, or both.
class Submissions {
 public:
  /// Warns if the work is more than the platform can do. Throws InputError.
  Submissions(const Settings& settings, const Testbed& testbed, Warnings& warnings);

  void reseed(std::uint64_t seed);
  std::uint64_t seed() const { return seed_; }

  /// By WorkflowId. Their classes have no times alone yet.
  const std::vector<WeightedWorkflow>& workflows() const { return workflows_; }

  /// The jobs, from the first, with `workflows` for those of workflows(). This must outlive the
  /// source.
  std::unique_ptr<JobSource> open(std::vector<WeightedWorkflow> workflows) const;

  std::size_t job_count() const;
  /// Of a log's jobs from before its window. They come first, and job_count() leaves them out.
  std::size_t carried_count() const { return carried_.size(); }
  /// Where weights choose among workflows, this is what to expect.
  std::size_t task_count() const;
  /// Of workflows; zero unless they arrive over time.
  double jobs_per_second() const {
    return settings_.scenario.arrivals.empty() || arrivals_->span() == Seconds()
               ? 0
               : static_cast<double>(arrivals_->jobs()) / arrivals_->span().value();
  }
  /// The share of the platform that random jobs offer on average; zero where no model tells that.
  double long_run_load() const;
  /// Null if there is none.
  const Log* log() const { return log_ ? &*log_ : nullptr; }
  bool has_jobs_outside_log() const { return arrivals_ || generator_ || mix_; }
  /// The records of a log that are no jobs to simulate.
  std::uint64_t skipped() const {
    return log_ ? log_->header().skipped_count() - carried_.size() : 0;
  }

 private:
  void load_workflows(Warnings& warnings);
  void load_rigid_jobs();
  void settle_arrivals(Warnings& warnings);
  void grow_pace(Grower& grower);
  void settle_growth(bool checks_classes);
  std::unique_ptr<JobSource> open_ungrown(std::vector<WeightedWorkflow> workflows) const;
  /// The time over which rigid jobs arrive, if they are a stream.
  std::optional<Seconds> rigid_span() const;
  std::size_t rigid_count() const;
  /// As a share of the platform; zero if that cannot be told before the run.
  double offered_load() const;
  void warn_of_overload() const;
  Seconds service_time(Seconds core_seconds) const;
  Seconds workflow_service_time(bool counts_rejected) const;
  Seconds admitted_core_seconds(const Log& log) const;
  Seconds rigid_service_time() const;

  const Settings& settings_;
  const Platform& platform_;
  Warnings& warnings_;
  std::uint64_t seed_;
  WorkflowLoader loader_;
  std::vector<WeightedWorkflow> workflows_;
  std::shared_ptr<const ArrivalModel> arrivals_;
  std::optional<ArrivalSpec> generator_;
  std::optional<Log> log_;
  CarriedJobs carried_;
  std::optional<Resampler> resampler_;
  std::optional<JobMix> mix_;
  std::optional<Grower> grower_;
  Grower::Change grown_;
  bool has_grown_pace_ = false;  ///< And the weights with it.
};

}  // namespace echelon
