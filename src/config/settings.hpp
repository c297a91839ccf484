#pragma once

#include "cluster/dynamics.hpp"
#include "config/growth.hpp"
#include "config/system.hpp"
#include "config/workflow_plan.hpp"
#include "control/rules.hpp"
#include "echelon/experiment/scenario.hpp"
#include "formats/log/log.hpp"
#include "generate/arrivals.hpp"
#include "model/storage.hpp"
#include "network/transfer_model.hpp"

namespace echelon {

/// One way to schedule a scenario, among those that are compared.
struct Variant {
  std::string label;  ///< Fit for a file's name.
  Mode mode;
  SchedulerChoice scheduler;
  bool is_free = false;  ///< Control and information cost nothing, whatever the scenario says.
};

/// A scenario's texts, checked and parsed, as far as that needs no platform, workflow or log.
struct Settings {
  /// Throws InputError.
  explicit Settings(Scenario given);

  WorkflowPlan plan;
  bool has_slurm_platform;
  Scenario scenario;  ///< With its defaults filled in.
  Mode mode;
  std::vector<Mode> modes;

  TransferModel transfer;
  Speed reference_speed;
  Rules rules;
  Dynamics dynamics;
  StorageModel storage;
  Overheads overheads;
  std::optional<System> system;
  std::optional<bool> has_node_limits;   ///< Nothing if that is up to the platform.
  std::optional<ArrivalSpec> generator;  ///< Of rigid jobs.
  LogView log_view;
  std::optional<Seconds> resampled_length;  ///< Nothing for the log's own.
  bool resamples_whole_weeks = false;
  std::vector<Growth> growth;
  Seconds warmup_time;
  double warmup_share = 0;

  /// Whether jobs keep coming, so that the makespan tells little more than when the last one came.
  bool has_job_stream() const { return !scenario.arrivals.empty() || !scenario.workload.empty(); }
  bool has_many_jobs() const { return has_job_stream() || plan.workflows.size() > 1; }
  bool mixes_kinds() const { return plan.arrivals && !scenario.workload.empty(); }
  bool resamples() const { return !scenario.resample.empty(); }
  /// Whether the seed changes anything.
  bool is_random() const;
};

}  // namespace echelon
