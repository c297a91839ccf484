#include "run/laboratory.hpp"

#include <fmt/core.h>

#include "cluster/agent_outages.hpp"
#include "config/platforms.hpp"
#include "config/rule_specs.hpp"
#include "config/scenario_keys.hpp"
#include "run/admitted_jobs.hpp"
#include "run/narrator.hpp"
#include "run/resource_warnings.hpp"
#include "run/system_warnings.hpp"

namespace echelon {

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

}  // namespace echelon
