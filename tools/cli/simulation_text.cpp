#include "cli/simulation_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "cli/agent_text.hpp"
#include "cli/table.hpp"
#include "cli/workflow_text.hpp"
#include "config/scenario_keys.hpp"
#include "io/diagnostics.hpp"
#include "observe/figures.hpp"

namespace echelon::cli {
namespace {

std::string with_interval(const Estimate& estimate) {
  if (!estimate.ci95) {
    return seconds(estimate.mean);
  }
  // It would be printed with an exponent, and lies below the last digit of the mean.
  const bool is_negligible = *estimate.ci95 < 1e-4 && *estimate.ci95 < 1e-4 * estimate.mean;
  return seconds(estimate.mean) + " ± " + seconds(is_negligible ? 0 : *estimate.ci95);
}

std::string excess(const std::optional<Estimate>& estimate) {
  if (!estimate) {
    return "-";
  }
  // Adding zero turns -0.0 into 0.0.
  const double rounded = (std::round(estimate->mean * 10) / 10) + 0.0;
  return fmt::format("{:+.1f}%", rounded) +
         (estimate->ci95 ? fmt::format(" ± {:.1f}", *estimate->ci95) : "");
}

std::string overhead(const std::optional<Estimate>& estimate, const ModeResult& mode) {
  return mode.mode == "flat" ? "-" : excess(estimate);
}

Estimate estimate_of(const ModeResult& mode, std::string_view name) {
  return estimate(mode.runs, figure(name)).value_or(Estimate());
}

bool has_many_jobs(const Scenario& scenario) {
  return !scenario.arrivals.empty() || !scenario.workload.empty();
}

std::string heading(const Scenario& scenario, const Metrics& metrics) {
  const std::string& workflows = scenario.workflow.empty() ? scenario.arrivals : scenario.workflow;
  const bool is_mixed = !workflows.empty() && !scenario.workload.empty();
  std::string text =
      fmt::format("{} of {}{}{} on {}\n", count(metrics.tasks, workflows.empty() ? "job" : "task"),
                  printable(workflows), is_mixed ? " and " : "", printable(scenario.workload),
                  printable(scenario.platform));
  const Scenario defaults;
  for (const ScenarioKey& key : scenario_keys()) {
    const bool is_shown = key.text != nullptr && (!key.may_be_path || key.name == "system") &&
                          key.name != "mode" &&
                          (scenario.*key.text != defaults.*key.text || key.name == "transfer");
    if (is_shown) {
      text += fmt::format("{} {}, ", key.name, printable(scenario.*key.text));
    }
  }
  return text;
}

std::string seeds_text(const Scenario& scenario) {
  return scenario.replications == 1
             ? fmt::format("seed {}\n", scenario.seed)
             : fmt::format("seeds {} to {}: means with 95% intervals\n", scenario.seed,
                           scenario.seed + scenario.replications - 1);
}

/// A figure that shows only in runs that have something to say of it.
struct Extra {
  std::string_view figure;
  std::string_view label;
  std::string (*format)(double);
  bool needs_storage = false;
};

std::string hundredths(double value) {
  return grouped(value, 2);
}
std::string bytes_text(double bytes) {
  return scaled(bytes, "B");
}
// A mean over replications need not be whole.
std::string mean_count(double value) {
  return grouped(value, value == std::floor(value) ? 0 : 1);
}

constexpr auto kExtras = std::to_array<Extra>({
    {"rejected", "jobs rejected", mean_count},
    {"failed", "jobs given up", mean_count},
    {"skipped", "records skipped", mean_count},
    {"cost", "cost", hundredths},
    {"energy_kwh", "energy (kWh)", seconds},
    {"master_groups", "groups that the master assigned", mean_count},
    {"agent_failures", "agent failures", mean_count},
    {"agent_down_time", "agents' time down (s)", seconds},
    {"host_failures", "host failures", mean_count},
    {"attempts_failed", "attempts failed", mean_count},
    {"tasks_moved", "tasks moved", mean_count},
    {"backups_started", "backups started", mean_count},
    {"backups_won", "backups that won", mean_count},
    {"wasted_core_seconds", "wasted core-seconds", seconds},
    {"time_to_end_error", "error of time to end (s)", seconds},
    {"local_map_share", "maps with local input", percent},
    {"bytes_moved", "data moved", bytes_text, true},
    {"io_time", "task-seconds in I/O", seconds},
    {"staging_time", "task-seconds on cores before the start", seconds, true},
    {"peak_storage_bytes", "peak storage", bytes_text},
    {"peak_host_storage_bytes", "peak storage on one host", bytes_text},
    {"files_evicted", "files evicted", mean_count},
    {"tasks_redone", "tasks redone for lost files", mean_count},
    {"refusals", "refusals", mean_count},
    {"master_busy", "master busy", percent},
    {"submaster_busy", "busiest submaster", percent},
    {"master_longest_inbox", "master's longest inbox", mean_count},
    {"agent_peak_bytes", "most memory of an agent", bytes_text},
    {"information_messages", "information messages", mean_count},
    {"collection_time", "time collecting (s)", seconds},
    {"collection_path_time", "of it on one path (s)", seconds},
    {"mean_information_age", "age of information (s)", seconds},
});

/// Adds a row for each extra figure that is not zero in all the modes. Returns whether there is
/// any.
bool add_extras(Table& table, const std::vector<ModeResult>& modes) {
  bool has_any = false;
  for (const Extra& extra : kExtras) {
    if ((!extra.needs_storage || modes.front().runs.front().peak_storage_bytes) &&
        std::ranges::any_of(modes, [&](const ModeResult& mode) {
          return estimate_of(mode, extra.figure).mean != 0;
        })) {
      std::vector<std::string> row{std::string(extra.label)};
      for (const ModeResult& mode : modes) {
        row.push_back(extra.format(estimate_of(mode, extra.figure).mean));
      }
      table.add(std::move(row));
      has_any = true;
    }
  }
  return has_any;
}

std::string extras_table(const Comparison& comparison) {
  Table table;
  std::vector<std::string> names{""};
  for (const ModeResult& mode : comparison.modes) {
    names.push_back(mode.mode);
  }
  table.add(std::move(names));
  return add_extras(table, comparison.modes) ? '\n' + table.text() : "";
}

std::string makespan_table(const Comparison& comparison) {
  Table table;
  table.add({"mode", "makespan (s)", "over flat", "planned (s)", "utilization"});
  for (const ModeResult& mode : comparison.modes) {
    const std::optional<Estimate> planned = estimate(mode.runs, figure("planned_makespan"));
    table.add({mode.mode, with_interval(mode.makespan), overhead(mode.overhead_percent, mode),
               planned ? seconds(planned->mean) : "-",
               percent(estimate_of(mode, "utilization").mean)});
  }
  if (const std::optional<Estimate> bound =
          estimate(comparison.modes.front().runs, figure("lower_bound"))) {
    table.add({"(lower bound)", seconds(bound->mean)});
  }
  return table.text();
}

/// The slowdown that a table of jobs shows. Rigid jobs have only the bounded one.
struct ShownSlowdown {
  std::string heading;
  std::string_view figure;
};

ShownSlowdown shown_slowdown(const Scenario& scenario, const std::vector<Metrics>& runs) {
  if (scenario.workload.empty() && estimate(runs, figure("mean_slowdown_over_flat"))) {
    return {"slowdown over flat", "mean_slowdown_over_flat"};
  }
  return {"bounded slowdown", "mean_bounded_slowdown"};
}

std::string jobs_table(const Comparison& comparison) {
  Table table;
  const ShownSlowdown slowdown = shown_slowdown(comparison.scenario, comparison.modes.front().runs);
  table.add({"per job", "mean wait (s)", "95% wait (s)", slowdown.heading, "turnaround (s)",
             "over flat"});
  for (const ModeResult& mode : comparison.modes) {
    table.add({mode.mode, with_interval(estimate_of(mode, "mean_wait")),
               seconds(estimate_of(mode, "p95_wait").mean),
               hundredths(estimate_of(mode, slowdown.figure).mean),
               with_interval(estimate_of(mode, "mean_turnaround")),
               overhead(overhead_percent(comparison, mode, figure("mean_turnaround")), mode)});
  }
  return table.text();
}

std::string split_table(const Comparison& comparison) {
  Table table;
  bool has_any = false;
  for (const ModeResult& mode : comparison.modes) {
    if (const std::optional<OverheadSplit>& split = mode.split) {
      if (!std::exchange(has_any, true)) {
        table.add({split->figure == "makespan" ? "makespan over flat" : "turnaround over flat",
                   "knowledge", "placement", "control"});
      }
      table.add(
          {mode.mode, excess(split->knowledge), excess(split->placement), excess(split->control)});
    }
  }
  return has_any ? '\n' + table.text() : "";
}

/// Nothing if all jobs are in one group.
std::string groups_table(const std::string& title, const std::vector<GroupMetrics>& groups,
                         bool has_rigid_jobs) {
  constexpr std::size_t kMostGroups = 40;
  const auto is_used = [](const GroupMetrics& group) {
    return group.jobs.measured > 0 || group.utilization > 0;
  };
  if (std::ranges::count_if(groups, is_used) < 2) {
    return "";
  }
  Table table;
  const bool is_bounded =
      has_rigid_jobs || std::ranges::any_of(groups, [](const GroupMetrics& group) {
        return group.jobs.measured > 0 && !group.jobs.mean_slowdown;
      });
  table.add({title, "jobs", "mean wait (s)", "95% wait (s)",
             is_bounded ? "bounded slowdown" : "slowdown", "jobs queued", "utilization"});
  for (const GroupMetrics& group : std::span(groups).first(std::min(groups.size(), kMostGroups))) {
    const auto of_jobs = [&](const std::string& text) {
      return group.jobs.measured > 0 ? text : "-";
    };
    table.add({printable(group.name), count(group.jobs.measured),
               of_jobs(seconds(group.jobs.mean_wait)), of_jobs(seconds(group.jobs.p95_wait)),
               of_jobs(hundredths(is_bounded ? group.jobs.mean_bounded_slowdown
                                             : group.jobs.mean_slowdown.value_or(0))),
               hundredths(group.jobs.mean_queue_length), percent(group.utilization)});
  }
  return '\n' + table.text() +
         (groups.size() > kMostGroups
              ? fmt::format("and {} more, which --json lists\n", count(groups.size() - kMostGroups))
              : "");
}

std::string queue_sparkline(const Breakdown& breakdown) {
  constexpr auto kBars = std::to_array<std::string_view>({"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  const std::vector<double>& lengths = breakdown.all.queue_length_over_time;
  const double peak = lengths.empty() ? 0 : std::ranges::max(lengths);
  if (peak == 0) {
    return "";
  }
  std::string text = fmt::format("\nmean queue length in steps of {} s, up to {} jobs\n",
                                 count(breakdown.step), hundredths(peak));
  for (const double length : lengths) {
    text += kBars.at(static_cast<std::size_t>(std::lround(length / peak * (kBars.size() - 1))));
  }
  return text + '\n';
}

std::string master_table(const Comparison& comparison) {
  Table table;
  table.add(
      {"the master's burden", "targets", "state", "messages in", "messages out", "candidates"});
  for (const ModeResult& mode : comparison.modes) {
    const auto mean = [&](std::string_view name) { return estimate_of(mode, name).mean; };
    table.add({mode.mode, count(mean("master_targets")), scaled(mean("master_state_bytes"), "B"),
               count(mean("messages_to_master")), count(mean("messages_from_master")),
               count(mean("candidates_examined"))});
  }
  return table.text();
}

}  // namespace

std::string run_text(const RunResult& result) {
  const Metrics& metrics = result.metrics;
  Table table(2);
  const auto add_time = [&](std::string name, std::optional<double> value) {
    if (value) {
      table.add({std::move(name), seconds(*value) + " s"});
    }
  };
  add_time("makespan", metrics.makespan);
  add_time("planned makespan", metrics.planned_makespan);
  add_time("lower bound", metrics.lower_bound);
  table.add({"utilization", percent(metrics.utilization)});
  if (result.breakdown) {
    table.add({"jobs completed", count(metrics.jobs.completed)});
    add_time("mean wait", metrics.jobs.mean_wait);
    add_time("95th-percentile wait", metrics.jobs.p95_wait);
    add_time("mean turnaround", metrics.jobs.mean_turnaround);
    if (const std::optional<double> slowdown = metrics.jobs.mean_slowdown) {
      table.add({"workflows' mean slowdown", hundredths(*slowdown)});
    }
    table.add({"mean bounded slowdown", hundredths(metrics.jobs.mean_bounded_slowdown)});
    table.add({"mean queue length", hundredths(metrics.jobs.mean_queue_length) + " jobs"});
  }
  add_extras(table, {{result.scenario.mode, {metrics}, {}, {}}});
  table.add({"master's state",
             fmt::format("{} for {}", scaled(static_cast<double>(metrics.master_state_bytes), "B"),
                         count(metrics.master_targets, "target"))});
  table.add({"master's messages", fmt::format("{} in, {} out", count(metrics.messages_to_master),
                                              count(metrics.messages_from_master))});
  table.add({"candidates examined", count(metrics.candidates_examined)});
  std::string text = fmt::format("{}mode {}, seed {}\n\n{}", heading(result.scenario, metrics),
                                 result.scenario.mode, result.scenario.seed, table.text());
  if (const std::optional<Breakdown>& breakdown = result.breakdown) {
    const bool has_rigid_jobs = !result.scenario.workload.empty();
    text += workflows_text({{.mode = "",
                             .runs = {},
                             .makespan = {},
                             .overhead_percent = {},
                             .workflows = {breakdown->workflows}}}) +
            groups_table("cores", breakdown->sizes, has_rigid_jobs) +
            groups_table("cluster", breakdown->clusters, has_rigid_jobs) +
            groups_table("kind", breakdown->kinds, has_rigid_jobs) +
            groups_table("partition", breakdown->partitions, has_rigid_jobs) +
            groups_table("QOS", breakdown->qos, has_rigid_jobs) +
            groups_table("account", breakdown->accounts, has_rigid_jobs) +
            queue_sparkline(*breakdown);
  }
  return text + agents_text(result.agents);
}

std::string comparison_text(const Comparison& comparison) {
  const Scenario& scenario = comparison.scenario;
  std::string text = heading(scenario, comparison.modes.front().runs.front());
  text += seeds_text(scenario);
  text += '\n' + makespan_table(comparison);
  if (has_many_jobs(scenario)) {
    text += '\n' + jobs_table(comparison);
  }
  return text + workflows_text(comparison.modes, !scenario.workload.empty()) +
         split_table(comparison) + extras_table(comparison) + '\n' + master_table(comparison);
}

std::string ranking_text(const Ranking& ranking) {
  const Scenario& scenario = ranking.scenario;
  const std::vector<Metrics>& best = ranking.entries.front().runs;
  const bool is_by_makespan = ranking.ranked_by == "makespan";
  const auto mean = [](const Ranking::Entry& entry, std::string_view name) {
    return estimate(entry.runs, figure(name)).value_or(Estimate()).mean;
  };
  const ShownSlowdown slowdown = shown_slowdown(scenario, best);
  std::vector<ModeResult> schedulers;
  Table table(2);
  if (is_by_makespan) {
    table.add({"rank", "scheduler", "makespan (s)", "over the best", "speed-up", "over the bound",
               "utilization"});
  } else {
    table.add({"rank", "scheduler", "turnaround (s)", "over the best", "mean wait (s)",
               slowdown.heading, "utilization"});
  }
  for (const Ranking::Entry& entry : ranking.entries) {
    std::vector<std::string> row{count(entry.rank), printable(entry.scheduler),
                                 with_interval(entry.figure),
                                 entry.rank == 1 ? "-" : excess(entry.over_best_percent)};
    if (is_by_makespan) {
      row.insert(row.end(), {entry.speedup ? hundredths(entry.speedup->mean) : "-",
                             excess(entry.over_lower_bound_percent)});
    } else {
      row.insert(row.end(),
                 {seconds(mean(entry, "mean_wait")), hundredths(mean(entry, slowdown.figure))});
    }
    schedulers.push_back({entry.scheduler, {}, {}, {}, {}, {}, entry.workflows});
    row.push_back(percent(mean(entry, "utilization")));
    table.add(std::move(row));
  }
  if (const std::optional<Estimate> bound = estimate(best, figure("lower_bound"));
      bound && is_by_makespan) {
    table.add({"", "(lower bound)", seconds(bound->mean)});
  }
  return fmt::format("{}mode {}, {}\n{}", heading(scenario, best.front()), scenario.mode,
                     seeds_text(scenario),
                     table.text() + workflows_text(schedulers, !scenario.workload.empty()));
}

}  // namespace echelon::cli
