#pragma once

#include "cluster/agent_outages.hpp"
#include "cluster/host_speeds.hpp"
#include "config/settings.hpp"
#include "config/site_setup.hpp"
#include "control/decision.hpp"
#include "echelon/experiment/experiment.hpp"
#include "io/output_file.hpp"
#include "model/trace.hpp"
#include "network/storage_layout.hpp"
#include "network/testbed.hpp"
#include "observe/asked_figures.hpp"
#include "observe/billing.hpp"
#include "observe/meter.hpp"
#include "run/submissions.hpp"

namespace echelon {

/// Where a run goes beside its figures. Each may be null.
struct Recorders {
  OutputFile* trace = nullptr;
  OutputFile* jobs_csv = nullptr;
  TraceSink* observer = nullptr;
  Breakdown* breakdown = nullptr;
  DecisionSink* decisions = nullptr;
  std::vector<AgentMetrics>* agents = nullptr;
  std::vector<GroupMetrics>* workflows = nullptr;
  AskedValues* asked = nullptr;
};

/// A scenario with its platform and its work loaded. It needs run_isolated().
class Laboratory {
 public:
  /// Starts with the scenario's own seed. All three must outlive it, and runs add to the
  /// warnings. Throws InputError.
  Laboratory(const Settings& settings, const RunOptions& options, Warnings& warnings);

  const Testbed& testbed() const { return testbed_; }
  std::span<const WeightedWorkflow> workflows() const { return submissions_.workflows(); }

  /// Turns to the instance that all modes of another replication share.
  void reseed(std::uint64_t seed) { submissions_.reseed(seed); }
  /// For later runs under Slurm's rules.
  void set_phases(const slurm::Phases& phases);

  /// The soonest that what an edge carries can be where a task on `to` reads it.
  Seconds earliest_input(HostId from, HostId to, Bytes size, Seconds sent) const {
    return storage_.is_shared() ? sent + storage_.planning_network().transfer_time(from, to, size)
                                : testbed_.earliest_arrival(from, to, size, sent);
  }
  bool has_node_limits() const {
    return settings_.has_node_limits.value_or(testbed_.platform().asks_for_limits ||
                                              uses_site(settings_.rules.scheduler));
  }
  const Network& planning_network() const { return storage_.planning_network(); }

  /// Null if the scenario has none.
  const Log* log() const { return submissions_.log(); }
  Warmup warmup() const;
  /// As the scenario's own run gets them. This must outlive the source.
  std::unique_ptr<JobSource> jobs() const;

  Rules rules_for(const Variant& variant) const;

  /// Wires the modules together and simulates. Under contention that uses up this process's one
  /// clock, so fork first to simulate again. With many jobs, each workflow first runs alone in a
  /// child.
  Metrics simulate(const Variant& variant, const Recorders& recorders) const;
  /// With the scenario's own scheduler.
  Metrics simulate(const Mode& mode, const Recorders& recorders) const {
    return simulate({std::string(mode.name), mode, settings_.rules.scheduler}, recorders);
  }

  /// What one simulation is given.
  struct Trial {
    std::string label;
    Rules rules;
    HostSpeeds speeds;
    std::unique_ptr<JobSource> jobs;
    Warmup warmup = {};
    bool is_watched = false;  ///< It shows progress and logs, and is validated on request.
    OutageSource outages = {};
  };

  /// For a caller that steps a Simulation itself. Its jobs have no slowdowns.
  Trial open(const Variant& variant) const;

 private:
  /// All but its jobs.
  Trial trial_of(const Variant& variant) const;
  Testbed load_platform();
  /// Whether jobs go through Slurm's rules under this scheduler.
  bool uses_site(const SchedulerChoice& scheduler) const;
  const SlurmSite& site() const;
  std::unique_ptr<JobSource> submit(std::unique_ptr<JobSource> jobs, const Rules& rules) const;
  void warn_of_requests(const Rules& rules) const;
  Metrics carry_out(Trial trial, const Recorders& recorders) const;
  std::vector<WeightedWorkflow> timed_workflows(const Rules& rules) const;
  std::optional<Seconds> time_alone(const WeightedWorkflow& workflow, const Rules& rules) const;

  const Settings& settings_;
  const RunOptions& options_;
  Warnings& warnings_;
  // A site is made for the first run that needs one.
  mutable std::optional<SiteSetup> site_setup_;
  mutable std::optional<SlurmSite> site_;
  Testbed testbed_;
  StorageLayout storage_;
  Submissions submissions_;
  Billing billing_;  ///< Before any run; each run takes a copy.
};

}  // namespace echelon
