#include "run/laboratory.hpp"

#include <fmt/core.h>

#include "cluster/agent_outages.hpp"
#include "config/platforms.hpp"
#include "config/plugins.hpp"
#include "config/rule_specs.hpp"
#include "config/scenario_keys.hpp"
#include "config/schedulers.hpp"
#include "io/isolation.hpp"
#include "io/parcel.hpp"
#include "observe/jobs_csv.hpp"
#include "observe/task_name.hpp"
#include "observe/trace_csv.hpp"
#include "observe/validator.hpp"
#include "run/admitted_jobs.hpp"
#include "run/limit_waits.hpp"
#include "run/narrator.hpp"
#include "run/rejections.hpp"
#include "run/resource_warnings.hpp"
#include "run/simulation.hpp"
#include "run/system_warnings.hpp"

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

Laboratory::Laboratory(const Settings& settings, const RunOptions& options, Warnings& warnings)
    : settings_(settings),
      options_(options),
      warnings_(warnings),
      testbed_(load_platform()),
      storage_(concerning(settings.scenario, "storage",
                          [&] { return StorageLayout(testbed_, settings.storage); })),
      submissions_(settings, testbed_, warnings),
      billing_(settings.scenario, testbed_, warnings) {
  warn_of_storage(storage_, !settings.has_slurm_platform, warnings);
  if (const double rate = submissions_.jobs_per_second(); rate > 0) {
    warn_of_scarcity(submissions_.workflows(), rate, settings.reference_speed, storage_,
                     has_node_limits(), warnings);
  }
  if (uses_site(settings.rules.scheduler)) {
    site();
  }
  warn_of_system(settings, testbed_.platform(), warnings);
  for (const WeightedWorkflow& weighted : submissions_.workflows()) {
    const std::string name =
        submissions_.workflows().size() > 1 ? weighted.workflow_class->name : "";
    warn_of_files(*weighted.workflow, name, settings.storage, warnings);
    warn_of_needs(*weighted.workflow, name, testbed_.platform(), has_node_limits(), warnings);
    warn_of_system(settings, *weighted.workflow, warnings);
  }
}

Testbed Laboratory::load_platform() {
  const Scenario& scenario = settings_.scenario;
  announce(options_, "loading " + scenario.platform);
  if (settings_.has_slurm_platform) {
    site_setup_.emplace(scenario, warnings_);
  }
  Testbed testbed = concerning(scenario, "platform", [&] {
    return site_setup_
               ? Testbed(site_setup_->platform_file(), settings_.transfer, scenario.max_depth,
                         warnings_)
               : load_testbed(scenario.platform, settings_.transfer, scenario.max_depth, warnings_);
  });
  const std::string& work = scenario.workflow.empty() ? scenario.workload : scenario.workflow;
  announce(options_, "loading " + (work.empty() ? scenario.arrivals : work));
  return testbed;
}

bool Laboratory::uses_site(const SchedulerChoice& scheduler) const {
  return scheduler.site_queues &&
         (scheduler.name == "slurm" ||
          (settings_.has_node_limits != false &&
           (settings_.has_slurm_platform || has_site_keys(settings_.scenario))));
}

const SlurmSite& Laboratory::site() const {
  if (!site_) {
    if (!site_setup_) {
      site_setup_.emplace(settings_.scenario, testbed_.platform(), warnings_);
    }
    site_ = std::move(*site_setup_).finish(submissions_.log(), submissions_.has_jobs_outside_log());
    if (log() != nullptr && !settings_.resamples()) {
      add_earlier_usage(*log(), *site_);
    }
  }
  return *site_;
}

void Laboratory::set_phases(const slurm::Phases& phases) {
  site();
  site_.value().phases = phases;
}

std::unique_ptr<JobSource> Laboratory::submit(std::unique_ptr<JobSource> jobs,
                                              const Rules& rules) const {
  if (rules.scheduler.site_queues) {
    return std::make_unique<AdmittedJobs>(std::move(jobs), site(), warnings_);
  }
  if (const Log* log = submissions_.log();
      rules.has_node_limits && log != nullptr && log->header().has_needs) {
    return std::make_unique<JobsWithNeeds>(std::move(jobs));
  }
  return jobs;
}

void Laboratory::warn_of_requests(const Rules& rules) const {
  const bool has_site = rules.scheduler.site_queues != nullptr;
  const bool has_needs = submissions_.log() != nullptr && submissions_.log()->header().has_needs;
  if (!has_site && (settings_.has_slurm_platform || has_site_keys(settings_.scenario))) {
    warnings_.add(
        fmt::format("Slurm's partitions, priorities, limits and reservations are ignored under {}",
                    rules.has_node_limits ? "the scheduler " + printable(rules.scheduler.name)
                                          : "loose node limits"));
  }
  if (!has_site && !settings_.scenario.outages.empty()) {
    warnings_.add("--outages is ignored; it needs the scheduler slurm, fcfs, easy or conservative");
  }
  if (has_needs && !rules.has_node_limits) {
    warnings_.add(
        "the log's jobs ask for nodes, memory or GPUs, and here only their cores count; give the "
        "cluster's slurm.conf as --platform, or pass --node-limits strict");
  } else if (has_needs && (!has_site || testbed_.platform().cluster_count() > 1)) {
    warnings_.add(
        "a job that ran on several nodes may take any number of one cluster's hosts here, and its "
        "memory and GPUs go with its cores");
  } else if (!has_needs && rules.has_node_limits && !settings_.scenario.workload.empty() &&
             (!has_site || testbed_.platform().asks_for_limits)) {
    warnings_.add("rigid jobs need only cores, so memory and GPUs do not limit them");
  }
}

Warmup Laboratory::warmup() const {
  const double jobs = settings_.warmup_share * static_cast<double>(submissions_.job_count());
  return {settings_.warmup_time, submissions_.carried_count() + static_cast<std::size_t>(jobs)};
}

std::unique_ptr<JobSource> Laboratory::jobs() const {
  return submit(submissions_.open(submissions_.workflows()),
                rules_for({"", settings_.mode, settings_.rules.scheduler}));
}

Rules Laboratory::rules_for(const Variant& variant) const {
  Rules rules = settings_.rules;
  rules.mode = variant.mode;
  rules.scheduler = variant.scheduler;
  if (variant.is_free) {
    rules.control.reset();
    rules.information = {};
  }
  if (settings_.dynamics.fails_agents() && !variant.is_free && !rules.control) {
    rules.control.emplace().has_latency = false;
  }
  rules.seed = submissions_.seed();
  rules.storage = settings_.storage;
  rules.overheads = settings_.overheads;
  rules.has_node_limits = settings_.has_node_limits.value_or(testbed_.platform().asks_for_limits);
  if (uses_site(rules.scheduler)) {
    rules.has_node_limits = true;
    rules.scheduler.queues = [make = rules.scheduler.site_queues, &own = site()] {
      return make(own);
    };
  } else {
    rules.scheduler.site_queues = nullptr;
  }
  check_plugged_parts(rules);
  return rules;
}

Laboratory::Trial Laboratory::trial_of(const Variant& variant) const {
  const Platform& platform = testbed_.platform();
  const std::string label = fmt::format("{}, seed {}", variant.label, submissions_.seed());
  announce(options_, "simulating " + label);
  HostSpeeds speeds = concerning(settings_.scenario, "dynamics", [&] {
    return HostSpeeds(platform, testbed_.host_profiles(), settings_.dynamics, submissions_.seed());
  });
  OutageSource outages = concerning(settings_.scenario, "dynamics", [&] {
    return variant.is_free ? OutageSource()
                           : agent_outages(platform, settings_.dynamics, submissions_.seed());
  });
  const Rules rules = rules_for(variant);
  warn_of_requests(rules);
  return {label, rules, std::move(speeds), nullptr, warmup(), true, std::move(outages)};
}

Laboratory::Trial Laboratory::open(const Variant& variant) const {
  Trial trial = trial_of(variant);
  trial.jobs = submit(submissions_.open(submissions_.workflows()), trial.rules);
  return trial;
}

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

// A child process leaves SimGrid's clock and a plugin's state as they were.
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
    recorders.asked->read(simulation->meter(), platform.slot_count());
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
