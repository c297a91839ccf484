#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "echelon/experiment/scenario.hpp"

namespace echelon {

// Times are seconds. docs/output.md defines each figure, under the same name. Later releases add
// members, so use them by name.

struct JobMetrics {
  std::uint64_t completed = 0;
  std::uint64_t failed = 0;
  std::uint64_t rejected = 0;
  std::uint64_t skipped = 0;
  double mean_wait = 0;
  double p95_wait = 0;
  double mean_turnaround = 0;
  double mean_bounded_slowdown = 0;
  std::uint64_t measured = 0;
  double p50_wait = 0;
  double p99_wait = 0;
  double max_wait = 0;
  double mean_queue_length = 0;
  std::uint64_t final_backlog = 0;
  // Of workflows, against their times alone.
  std::optional<double> mean_slowdown = {};
  std::optional<double> max_slowdown = {};
  std::optional<double> mean_slowdown_over_flat = {};
  double p95_turnaround = 0;
  double p50_turnaround = 0;
  double p99_turnaround = 0;
  double max_turnaround = 0;
};

/// The figures of one simulation.
struct Metrics {
  double makespan = 0;
  std::optional<double> planned_makespan;
  std::optional<double> lower_bound;
  std::uint64_t tasks = 0;
  double utilization = 0;
  std::optional<double> cost;
  std::optional<double> energy_kwh;
  std::uint64_t master_targets = 0;
  std::uint64_t master_state_bytes = 0;
  std::uint64_t master_peak_bytes = 0;
  std::uint64_t master_reports = 0;
  std::uint64_t messages_to_master = 0;
  std::uint64_t messages_from_master = 0;
  std::uint64_t candidates_examined = 0;
  std::uint64_t host_failures = 0;
  std::uint64_t attempts_failed = 0;
  std::uint64_t tasks_moved = 0;
  std::uint64_t backups_started = 0;
  std::uint64_t backups_won = 0;
  double wasted_core_seconds = 0;
  std::optional<double> time_to_end_error;
  std::optional<double> local_map_share;
  std::uint64_t refusals = 0;
  std::uint64_t information_messages = 0;
  double collection_time = 0;
  double mean_information_age = 0;
  std::uint64_t longest_queue = 0;
  JobMetrics jobs;
  double serial_time = 0;
  double master_busy = 0;
  double submaster_busy = 0;
  std::uint64_t master_longest_inbox = 0;
  double collection_path_time = 0;
  std::uint64_t agent_peak_bytes = 0;
  std::optional<double> slr = {};
  std::optional<double> schedule_speedup = {};

  double bytes_moved = 0;
  double bytes_read = 0;
  double bytes_written = 0;
  double io_time = 0;
  double staging_time = 0;
  std::optional<double> peak_storage_bytes = {};
  std::optional<double> peak_host_storage_bytes = {};
  double storage_overflow_bytes = 0;
  std::uint64_t files_evicted = 0;
  std::uint64_t tasks_redone = 0;
  std::uint64_t attempts_spread = 0;

  std::uint64_t master_groups = 0;
  std::uint64_t agent_failures = 0;
  double agent_down_time = 0;

  std::optional<double> limit_wait_share = {};
};

struct AgentLoad {
  double busy = 0;
  double busy_time = 0;
  double deciding = 0;
  double receiving = 0;
  double sending = 0;
  double collecting = 0;
  double dispatching = 0;
  std::uint64_t decisions = 0;
  std::uint64_t messages_received = 0;
  std::uint64_t messages_sent = 0;
  double mean_inbox = 0;
  std::uint64_t longest_inbox = 0;
  std::uint64_t peak_bytes = 0;
  std::uint64_t failures = 0;
  double down_time = 0;
};

/// The master or a submaster.
struct AgentMetrics {
  std::string name;
  AgentLoad load = {};
};

/// The jobs of one cluster, one size class, one workflow, or one user or the like.
struct GroupMetrics {
  std::string name;
  JobMetrics jobs;
  double utilization = 0;
  // Means over each step of time, from the first arrival on.
  std::vector<double> queue_length_over_time;
  std::vector<double> utilization_over_time;
  // Of a workflow.
  std::optional<double> time_alone = {};
  std::optional<double> time_alone_flat = {};
};

struct Breakdown {
  double step = 0;
  GroupMetrics all;
  std::vector<GroupMetrics> clusters;
  std::vector<GroupMetrics> sizes;
  std::vector<GroupMetrics> workflows = {};
  // By name. A job whose log gives no such name is in none of the groups.
  std::vector<GroupMetrics> users = {};
  std::vector<GroupMetrics> accounts = {};
  std::vector<GroupMetrics> partitions = {};
  std::vector<GroupMetrics> qos = {};
  std::vector<GroupMetrics> kinds = {};  ///< "rigid" and "workflow", where there are such jobs.
};

struct RunResult {
  Scenario scenario;  ///< With its defaults filled in.
  Metrics metrics;
  std::vector<std::string> warnings;
  std::optional<Breakdown> breakdown = {};  ///< With more than one job.
  std::vector<AgentMetrics> agents = {};    ///< Where control or information has costs.
};

/// A mean over replications.
struct Estimate {
  double mean = 0;
  std::optional<double> ci95;  ///< Half the 95% interval; nothing for one replication.
};

/// Percentage points that add up to a mode's overhead over `flat`.
struct OverheadSplit {
  std::string figure;  ///< "makespan", or with many jobs "mean_turnaround".
  Estimate knowledge;
  Estimate placement;
  Estimate control;
};

struct ModeResult {
  std::string mode;
  std::vector<Metrics> runs;  ///< One per replication.
  Estimate makespan;
  /// Over `flat` on the same instance; nothing if `flat` was not run or took no time.
  std::optional<Estimate> overhead_percent;
  std::vector<AgentMetrics> agents = {};  ///< As in RunResult, for the first replication.
  std::optional<OverheadSplit> split = {};
  /// For each replication, the figures by workflow. Empty where there is only one job.
  std::vector<std::vector<GroupMetrics>> workflows = {};
};

struct Comparison {
  Scenario scenario;  ///< With its defaults filled in.
  std::vector<ModeResult> modes;
  std::vector<std::string> warnings;
};

/// What `--json` prints.
std::string to_json(const RunResult& result);
std::string to_json(const Comparison& comparison);

}  // namespace echelon
