// How a Laboratory carries out a trial, and records it.

#include <fmt/core.h>

#include "config/plugins.hpp"
#include "config/schedulers.hpp"
#include "control/transport/mailbox.hpp"
#include "io/isolation.hpp"
#include "io/parcel.hpp"
#include "observe/jobs_csv.hpp"
#include "observe/task_name.hpp"
#include "observe/trace_csv.hpp"
#include "observe/validator.hpp"
#include "run/laboratory.hpp"
#include "run/limit_waits.hpp"
#include "run/narrator.hpp"
#include "run/rejections.hpp"
#include "run/simulation.hpp"

namespace echelon {
namespace {

std::string out_of_memory(const AgentMemoryError& error, const Platform& platform, Bytes limit) {
  return fmt::format(
      "{} needs {} bytes of memory{}, and --control allows it {:.0f}",
      agent_name(platform, error.agent), error.bytes,
      error.inbox_bytes > 0 ? fmt::format(", {} of them for its inbox", error.inbox_bytes) : "",
      limit.value());
}

std::string scheduler_fault(const SchedulerError& error, const Job* job, const Rules& rules) {
  return fmt::format("the scheduler {} fails at {}: {}", in_quotes(rules.scheduler.name),
                     error.task() && job != nullptr ? task_name(*job, *error.task())
                                                    : fmt::format("job {}", index(error.job()) + 1),
                     printable_lines(error.what()));
}

/// The plugged-in parts of a run, for the report of a crash.
std::string guests_of(const Rules& rules) {
  std::string guests =
      rules.scheduler.is_plugged_in ? "the scheduler " + in_quotes(rules.scheduler.name) : "";
  for (const std::string& title :
       {rules.priority.title, rules.summary.title, rules.plugged_speculator}) {
    guests += guests.empty() || title.empty() ? title : " and " + title;
  }
  return guests;
}

/// The yardstick that all modes and schedulers share.
Rules flat_rules(const Rules& own, const Workflow& workflow) {
  Rules rules{find_named(kModes, "mode", "flat"),
              scheduler_named(workflow.map_reduce ? "pull" : "heft", Scenario()),
              own.nominal_speed};
  rules.heartbeat = own.heartbeat;
  rules.seed = own.seed;
  rules.storage = own.storage;
  rules.overheads = own.overheads;
  rules.has_node_limits = own.has_node_limits;
  return rules;
}

bool are_flat_rules(const Rules& own, const Rules& flat) {
  return !own.mode.has_submasters() && own.mode.placement == flat.mode.placement &&
         own.mode.execution == flat.mode.execution && own.scheduler.name == "heft" &&
         flat.scheduler.name == "heft" && !own.agents_pay() && !own.speculator &&
         !own.has_plugins();
}

/// Lists every workflow in its place, and not only those of which a job came.
std::vector<GroupMetrics> in_places(std::vector<GroupMetrics> seen,
                                    const std::vector<PlannedWorkflow>& workflows,
                                    std::size_t steps) {
  std::vector<GroupMetrics> all;
  auto next = seen.begin();
  for (const PlannedWorkflow& workflow : workflows) {
    if (next != seen.end() && next->name == workflow.name) {
      all.push_back(std::move(*next++));
    } else {
      all.push_back({workflow.name, {}, 0, std::vector<double>(steps), std::vector<double>(steps)});
    }
  }
  return all;
}

void record_groups(const Simulation& simulation, const WorkflowPlan& plan,
                   const Recorders& recorders) {
  if (recorders.breakdown == nullptr && recorders.workflows == nullptr) {
    return;
  }
  Breakdown breakdown = simulation.breakdown();
  breakdown.workflows = in_places(std::move(breakdown.workflows), plan.workflows,
                                  breakdown.all.queue_length_over_time.size());
  if (recorders.workflows != nullptr) {
    *recorders.workflows = breakdown.workflows;
  }
  if (recorders.breakdown != nullptr) {
    *recorders.breakdown = std::move(breakdown);
  }
}

}  // namespace

Metrics Laboratory::simulate(const Variant& variant, const Recorders& recorders) const {
  Trial trial = trial_of(variant);
  const bool is_alone = !settings_.has_many_jobs() && trial.speeds.are_constant() &&
                        !trial.outages && settings_.dynamics.estimate_error == 0;
  trial.jobs = submissions_.open(timed_workflows(trial.rules));
  Metrics metrics = carry_out(std::move(trial), recorders);
  if (is_alone && metrics.jobs.mean_turnaround > 0) {
    metrics.jobs.mean_slowdown = metrics.jobs.max_slowdown = 1;
  }
  return metrics;
}

std::vector<WeightedWorkflow> Laboratory::timed_workflows(const Rules& rules) const {
  std::vector<WeightedWorkflow> workflows = submissions_.workflows();
  for (WeightedWorkflow& each : workflows) {
    if (settings_.has_many_jobs() && each.weight > 0) {
      const Rules flat = flat_rules(rules, *each.workflow);
      WorkflowClass timed = *each.workflow_class;
      timed.time_alone = time_alone(each, rules);
      timed.time_alone_flat =
          are_flat_rules(rules, flat) ? timed.time_alone : time_alone(each, flat);
      each.workflow_class = std::make_shared<const WorkflowClass>(std::move(timed));
    }
  }
  return workflows;
}

// A child process leaves the flows' clock and a plugin's state as they were.
std::optional<Seconds> Laboratory::time_alone(const WeightedWorkflow& workflow,
                                              const Rules& rules) const {
  IsolatedProcess process([&] {
    Parcel parcel;
    parcel.put(carry_out({"", rules, HostSpeeds(testbed_.platform(), {}, {}, rules.seed),
                          std::make_unique<WorkflowSubmissions>(workflow.workflow,
                                                                settings_.reference_speed)},
                         {})
                   .jobs.mean_turnaround);
    return std::move(parcel).bytes();
  });
  Ending ending = process.finish();
  if (ending.kind == Ending::Kind::kOutOfMemory) {
    throw std::bad_alloc();
  }
  if (ending.kind == Ending::Kind::kKilled || ending.kind == Ending::Kind::kSystemFault) {
    throw std::runtime_error(ending.text);
  }
  // Any other fault that matters to the scenario shows again in its own run.
  const Seconds time(
      ending.kind == Ending::Kind::kDone ? Parcel(std::move(ending.text)).take<double>() : 0);
  return time > Seconds() ? std::optional(time) : std::nullopt;
}

Metrics Laboratory::carry_out(Trial trial, const Recorders& recorders) const {
  const Platform& platform = testbed_.platform();
  const std::string& label = trial.label;
  const Rules& rules = trial.rules;

  trial.jobs = submit(std::move(trial.jobs), rules);
  TraceSinks sinks;
  RejectionWarnings rejections(platform, warnings_);
  sinks.add(rejections);
  Billing billing = billing_;
  sinks.add(billing);
  Validator validator(platform, std::bind_front(&Testbed::earliest_arrival, &testbed_),
                      rules.control.has_value());
  validator.allow_for(storage_, rules.has_node_limits);
  if (options_.validate && trial.is_watched) {
    sinks.add(validator);
  }
  std::optional<TraceCsv> trace;
  if (recorders.trace != nullptr) {
    sinks.add(trace.emplace(platform, *recorders.trace));
  }
  std::optional<JobsCsv> jobs_csv;
  if (recorders.jobs_csv != nullptr) {
    sinks.add(jobs_csv.emplace(*recorders.jobs_csv));
  }
  if (recorders.observer != nullptr) {
    sinks.add(*recorders.observer);
  }
  Narrator narrator(platform, options_, label, submissions_.task_count());
  const bool is_narrated = trial.is_watched && narrator.is_wanted();
  if (is_narrated) {
    sinks.add(narrator);
  }

  if (rules.has_plugins()) {
    admit_guest(fmt::format("{} of {}", guests_of(rules), printable(settings_.scenario.plugin)));
    plugin_of(settings_.scenario).seed(rules.seed);
  }
  DecisionSink* const logged = is_narrated ? &narrator : nullptr;
  const std::vector<JobClass> watched =
      recorders.asked != nullptr ? classes_of(recorders.asked->figures) : std::vector<JobClass>();
  std::optional<Simulation> simulation;
  std::string why;
  try {
    simulation
        .emplace(testbed_, rules, std::move(trial.speeds), *trial.jobs,
                 Listeners{&sinks, recorders.decisions != nullptr ? recorders.decisions : logged,
                           trial.warmup, recorders.breakdown != nullptr, watched},
                 std::move(trial.outages))
        .run();
    why = simulation->why_unfinished();
  } catch (const SchedulerError& error) {
    throw InputError(scheduler_fault(error, simulation->find_job(error.job()), rules));
  } catch (const PluginError& error) {
    throw InputError(printable_lines(error.what()));
  } catch (const AgentMemoryError& error) {
    why = ": " + out_of_memory(error, platform, rules.control->memory);
  }
  if (!why.empty()) {
    throw std::runtime_error(fmt::format("{}: the run cannot finish, and stops at {:.6g} s{}",
                                         label, simulation ? simulation->now().value() : 0, why));
  }
  if (const std::vector<std::string> violations = std::move(validator).finish();
      !violations.empty()) {
    throw std::runtime_error(
        fmt::format("{}: the trace is impossible: {}", label, violations.front()));
  }
  for (OutputFile* file : {recorders.trace, recorders.jobs_csv}) {
    if (file != nullptr) {
      file->flush();
    }
  }
  record_groups(*simulation, settings_.plan, recorders);
  if (recorders.agents != nullptr) {
    *recorders.agents = simulation->agents();
  }
  if (recorders.asked != nullptr) {
    recorders.asked->read(simulation->meter(), platform.slot_count(), submissions_.long_run_load());
  }
  Metrics metrics = simulation->result();
  metrics.jobs.skipped = submissions_.skipped();
  billing.complete(metrics);
  if (rules.scheduler.site_queues) {
    weigh_limits(simulation->waiting_by_limit(), metrics, warnings_);
  }
  return metrics;
}

}  // namespace echelon
