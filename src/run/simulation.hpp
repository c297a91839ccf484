#pragma once

#include "cluster/slaves.hpp"
#include "control/transport/transport.hpp"
#include "kernel/ticker.hpp"
#include "observe/agent_meter.hpp"
#include "observe/forecast_meter.hpp"
#include "observe/meter.hpp"
#include "run/run_descriptions.hpp"
#include "run/stored_jobs.hpp"

namespace echelon {

/// Who listens to a run, beside its own meters. The pointers may be null.
struct Listeners {
  TraceSink* trace = nullptr;
  DecisionSink* decisions = nullptr;
  Warmup warmup = {};
  bool breaks_down = false;
  std::span<const JobClass> watched = {};
};

/// One run, which its caller can take step by step. A process may hold any number of them, unless
/// their transfers contend: the flows then keep the clock, and a process has one set of them.
///
/// The constructor and all that advances the run throw InputError for a missing route or disk,
/// SchedulerError, PluginError and AgentMemoryError. After that, the run cannot go on.
class Simulation {
 public:
  /// The references must outlive it. `outages` needs rules under which control has costs.
  Simulation(const Testbed& testbed, Rules rules, HostSpeeds speeds, JobSource& jobs,
             const Listeners& listeners = {}, OutageSource outages = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Simulates the next instant at which something happens. Returns false if there is none.
  bool step();
  /// Simulates all that happens up to and at `time`.
  void run_until(Seconds time);
  void run() { run_until(kNever); }

  /// The last instant that was simulated.
  Seconds now() const { return events_.now(); }
  /// Whether all jobs have come and gone.
  bool is_finished() const { return !next_job_ && slaves_.jobs().empty(); }
  /// For a run that can go no further: some lines on why it has no result. Empty if it has one.
  std::string why_unfinished() const;
  /// Null unless the job is in the system.
  const Job* find_job(JobId job) const;

  // These cover the run so far.
  Metrics result() const;
  Breakdown breakdown() const;
  WaitingByLimit waiting_by_limit() const;
  const Meter& meter() const { return meter_; }
  /// Empty where agents pay nothing.
  std::vector<AgentMetrics> agents() const;

 private:
  bool goes_on() const;
  bool is_idle() const;
  void advance(Seconds until, std::size_t most_instants);
  void set_engine_alarm();
  void run_instant();
  void handle(EventKind kind, const EventSubject& subject);
  void change_hosts();
  void admit_next_job();
  void add_storage_figures(Metrics& metrics) const;
  void announce_next_job();
  void settle();
  std::string what_delays_agents() const;

  const Testbed& testbed_;
  Rules rules_;
  RunDescriptions descriptions_;
  JobSource& source_;
  std::size_t widest_cluster_;
  HostKinds host_kinds_;  ///< Under node limits.
  StorageLayout storage_;
  StoredJobs stored_jobs_;
  Meter meter_;
  AgentMeter agent_meter_;
  ForecastMeter forecast_meter_;
  TraceSinks trace_;

  EventQueue events_;
  HostSpeeds speeds_;
  Stager stager_;
  Transport transport_;
  Slaves slaves_;
  Ticker heartbeats_;
  Ticker refreshes_;
  bool is_heartbeat_due_ = false;
  std::optional<Job> next_job_;

  Seconds until_ = kNever;
  std::size_t instants_left_ = 0;
  Seconds last_task_end_;
  std::size_t idle_changes_ = 0;   ///< Of hosts, since then.
  std::size_t idle_instants_ = 0;  ///< Likewise; only under an online policy.
  std::size_t tasks_admitted_ = 0;
};

}  // namespace echelon
