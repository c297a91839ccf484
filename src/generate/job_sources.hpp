#pragma once

#include "formats/log/log_record.hpp"
#include "generate/arrival_models.hpp"
#include "generate/arrivals.hpp"
#include "model/job.hpp"

namespace echelon {

/// Draws rigid jobs from a model. Their times are whole seconds, and they request none.
class GeneratedRecords final : public RecordSource {
 public:
  GeneratedRecords(const ArrivalSpec& spec, std::uint64_t seed);

  std::optional<LogRecord> next() override;

 private:
  std::shared_ptr<const WorkloadModel> model_;
  ArrivalProcess arrivals_;
  RandomStream sizes_;
  RandomStream runtimes_;
  WeightedChoice classes_;
  std::vector<WeightedChoice> bands_;
  std::size_t jobs_;
  std::size_t made_ = 0;
};

/// Makes each record a job of one wide task, which has the record's id for a name.
class RigidJobs final : public JobSource {
 public:
  /// `zero` is the time on the records' clock that becomes simulated time zero.
  RigidJobs(std::unique_ptr<RecordSource> records, Speed reference_speed, Seconds zero)
      : records_(std::move(records)), reference_speed_(reference_speed), zero_(zero) {}

  std::optional<Job> next() override;

 private:
  std::unique_ptr<RecordSource> records_;
  Speed reference_speed_;
  Seconds zero_;
  TaskGraph single_task_{1, {}};
  std::size_t made_ = 0;
};

struct WeightedWorkflow {
  std::shared_ptr<const Workflow> workflow;
  std::shared_ptr<const WorkflowClass> workflow_class = {};
  double weight = 1;  ///< Its share of the jobs, against the others' weights.
};

/// Submits workflows as `arrivals` says. Where that names none, each job draws one by the weights.
class WorkflowSubmissions final : public JobSource {
 public:
  /// `workflows` is by WorkflowId.
  WorkflowSubmissions(std::vector<WeightedWorkflow> workflows, Speed reference_speed,
                      std::shared_ptr<const ArrivalModel> arrivals, std::uint64_t seed);
  /// Submits one, at time zero.
  WorkflowSubmissions(std::shared_ptr<const Workflow> workflow, Speed reference_speed)
      : WorkflowSubmissions({{std::move(workflow)}}, reference_speed, each_once(1), 0) {}

  std::optional<Job> next() override;

 private:
  std::vector<WeightedWorkflow> workflows_;
  Speed reference_speed_;
  std::shared_ptr<const ArrivalModel> arrivals_;
  ArrivalModel::Stream stream_;
  WeightedChoice choice_;
  RandomStream choices_;
  std::size_t chosen_ = 0;  ///< For the last job.
  std::size_t submitted_ = 0;
};

/// The jobs of several sources, numbered anew. At equal times, the source added first goes first.
class MergedJobs final : public JobSource {
 public:
  void add(std::unique_ptr<JobSource> source);
  std::optional<Job> next() override;

 private:
  struct Feed {
    std::unique_ptr<JobSource> source;
    std::optional<Job> next;
  };

  std::vector<Feed> feeds_;
  std::size_t given_ = 0;
};

/// A MergedJobs, unless there is only one source.
std::unique_ptr<JobSource> merged(std::vector<std::unique_ptr<JobSource>> sources);

}  // namespace echelon
