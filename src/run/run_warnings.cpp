#include "run/run_warnings.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "config/scenario_keys.hpp"
#include "config/schedulers.hpp"
#include "run/rejections.hpp"
#include "run/resource_warnings.hpp"

namespace echelon {

namespace {

// The offered load can be below the capacity and still be too much: wide jobs fit only some
// clusters, run at the pace of their slowest core, and leave cores idle.
// That the jobs of the last batch wait for each other says nothing.
bool has_fallen_behind(const Metrics& run, std::size_t last_batch) {
  return run.jobs.completed >= 100 &&
         10 * run.jobs.final_backlog >= run.jobs.completed + (10 * (last_batch - 1));
}

void warn_of_missing_slowdowns(const Comparison& comparison, std::vector<std::string>& warnings) {
  for (const ModeResult& mode : comparison.modes) {
    for (const GroupMetrics& workflow : mode.workflows | std::views::join) {
      if (workflow.jobs.measured > 0 && !(workflow.time_alone && workflow.time_alone_flat)) {
        warnings.push_back(fmt::format(
            "the workflow {} takes no time or cannot finish when it runs alone{}, so some "
            "slowdowns are left out",
            in_quotes(workflow.name), workflow.time_alone ? " under flat" : ""));
        return;
      }
    }
  }
}

void warn_of_queues(const Comparison& comparison, std::size_t last_batch,
                    std::vector<std::string>& warnings) {
  bool are_all_behind = !comparison.scenario.workload.starts_with("esp:") &&
                        std::ranges::none_of(comparison.warnings, [](const std::string& text) {
                          return text.find(kWaitsGrow) != std::string::npos;
                        });
  std::uint64_t longest = 0;
  for (const ModeResult& mode : comparison.modes) {
    are_all_behind = are_all_behind && std::ranges::all_of(mode.runs, [&](const Metrics& run) {
                       return has_fallen_behind(run, last_batch);
                     });
    longest =
        std::max(longest, std::ranges::max(mode.runs, {}, &Metrics::longest_queue).longest_queue);
  }
  if (are_all_behind) {
    warnings.push_back(
        fmt::format("a tenth of the jobs or more still wait when the last one arrives: {}, {}",
                    comparison.modes.front().runs.front().limit_wait_share > 0.5
                        ? "the limits let too few of them run"
                        : "the platform does not keep up",
                    kWaitsGrow));
  }
  if (const auto depth = reservation_depth(comparison.scenario.scheduler);
      depth && longest > *depth) {
    warnings.push_back(
        fmt::format("a queue reaches {0} tasks, and only the first {1} may backfill; "
                    "conservative:depth={0} lets all of them, but takes longer to simulate",
                    longest, *depth));
  }
}

}  // namespace

void warn_of_submasters(std::span<const Mode> modes, const Platform& platform, Warnings& warnings) {
  if (std::ranges::find(modes, SummaryKind::kNothing, &Mode::summary) == modes.end()) {
    return;
  }
  const auto is_declared = [&](NodeId node) { return platform.nodes[node].own_speed.has_value(); };
  for (const Node& node : platform.nodes) {
    if (std::ranges::any_of(node.children, is_declared) &&
        !std::ranges::all_of(node.children, is_declared)) {
      warnings.add(
          "only some clusters declare a submaster host, so no-slave-info takes them all as equal");
    }
  }
}

void warn_of_split_queue(const Settings& settings, const Platform& platform, Warnings& warnings) {
  const Scenario& scenario = settings.scenario;
  if (!scenario.workload.empty() && !spec_name(scenario.workload) && platform.cluster_count() > 1 &&
      scenario.mode == Scenario().mode && !origin_of(scenario, "mode")) {
    warnings.add(
        fmt::format("the default mode sends each job of the log to one of {} clusters, each with a "
                    "queue of its "
                    "own; if the real machine has one queue, give --mode flat, and otherwise "
                    "--mode hierarchical",
                    platform.cluster_count()));
  }
}

void warn_of_control(const Settings& settings, std::span<const Variant> variants,
                     const Testbed& testbed, Warnings& warnings) {
  const Scenario& scenario = settings.scenario;
  if (std::ranges::any_of(variants,
                          [](const Variant& variant) { return !variant.scheduler.plans; })) {
    if (!scenario.placement.empty()) {
      warnings.add(
          "--placement is ignored under a queue policy, which takes the fastest free cores");
    }
    if (!scenario.execution.empty() && settings.mode.execution == ExecutionOrder::kPlanned) {
      warnings.add("--execution planned is ignored under a queue policy, which makes no plan");
    }
  }
  const auto fails_a_cluster = [&](const Dynamics::Incident& incident) {
    return incident.factor == 0 && !find_slave(testbed.platform(), incident.name);
  };
  if (settings.rules.control &&
      (std::ranges::any_of(settings.dynamics.spells, &Dynamics::Spells::hit_clusters) ||
       std::ranges::any_of(settings.dynamics.incidents, fails_a_cluster))) {
    warnings.add(
        "when a cluster fails, only its slaves do, and its submaster goes on working; to make that "
        "fail too, use failures:of=submasters or incident:agent=");
  }
  const Dynamics& dynamics = settings.dynamics;
  if (std::ranges::any_of(variants,
                          [](const Variant& variant) { return !variant.mode.has_submasters(); }) &&
      (std::ranges::count(dynamics.agent_failures, false, &Dynamics::AgentFailures::hit_master) >
           0 ||
       std::ranges::any_of(dynamics.agent_incidents, [&](const Dynamics::Incident& incident) {
         return incident.name != "master" &&
                incident.name != testbed.platform().nodes[kMaster].name;
       }))) {
    warnings.add("a flat master has no submasters, so their failures have no effect");
  }
  if (settings.rules.control && testbed.has_changing_links()) {
    warnings.add("the links' profiles apply to data only; messages take the stated latencies");
  }
}

std::vector<std::string> warnings_about_jobs(const Comparison& comparison,
                                             const WorkflowPlan& plan) {
  std::uint64_t rejected = 0;
  std::uint64_t failed = 0;
  bool is_all_warmup = false;
  std::uint64_t swamped_inbox = 0;
  for (const ModeResult& mode : comparison.modes) {
    for (const Metrics& run : mode.runs) {
      rejected = std::max(rejected, run.jobs.rejected);
      failed = std::max(failed, run.jobs.failed);
      // That is far more than a message from each target and on each task.
      if (run.master_longest_inbox > 10 * (run.tasks + run.master_reports)) {
        swamped_inbox = std::max(swamped_inbox, run.master_longest_inbox);
      }
      is_all_warmup = is_all_warmup || (run.jobs.completed > 0 && run.jobs.measured == 0);
    }
  }
  const bool are_runs_many = comparison.modes.size() * comparison.modes.front().runs.size() > 1;
  const auto jobs = [&](std::uint64_t count) {
    return count == 1 ? std::string("1 job is")
                      : fmt::format("{}{} jobs are", are_runs_many ? "up to " : "", count);
  };
  std::vector<std::string> warnings;
  if (rejected > 0) {
    const bool has_named_one = std::ranges::any_of(
        comparison.warnings,
        [](const std::string& text) { return text.find(kJobIsRejected) != std::string::npos; });
    const bool is_by_more_than_cores =
        has_named_one || std::ranges::any_of(comparison.warnings, [](const std::string& text) {
          return text.find(kIsRejected) != std::string::npos &&
                 text.find("the widest cluster") == std::string::npos;
        });
    warnings.push_back(
        jobs(rejected) +
        (is_by_more_than_cores
             ? " rejected for needing more than any one host or cluster has, or a limit allows"
             : " rejected for needing more cores than any one cluster has"));
  }
  if (failed > 0) {
    warnings.push_back(jobs(failed) +
                       " given up after too many failures of one task; see --recovery");
  }
  if (is_all_warmup) {
    warnings.emplace_back(
        "the warm-up takes all the jobs, so waits and utilization are given as zero");
  }
  if (swamped_inbox > 0) {
    warnings.push_back(
        fmt::format("the master cannot keep up with its messages: up to {} wait, so it decides on "
                    "outdated information",
                    swamped_inbox));
  }
  const bool has_arrivals = !comparison.scenario.arrivals.empty();
  warn_of_queues(comparison, has_arrivals ? plan.arrivals->last_batch() : 1, warnings);
  warn_of_missing_slowdowns(comparison, warnings);
  warn_of_resources(comparison, warnings);
  return warnings;
}

}  // namespace echelon
