#include "run/simulation.hpp"

#include <limits>

#include <fmt/core.h>

#include "cluster/stuck_report.hpp"
#include "io/plural.hpp"
#include "model/host_fit.hpp"
#include "observe/measures.hpp"
#include "observe/task_name.hpp"
#include "run/agent_setup.hpp"

namespace echelon {
namespace {

// Hosts may go on changing for ever. A run in which they do so this often, with no task running and
// no job to come, is taken to be stuck.
constexpr std::size_t kIdleChanges = 10'000;
constexpr std::size_t kIdleChangesPerHost = 100;
// So may the timers of an online policy that starts nothing.
constexpr std::size_t kIdleInstants = 100'000;
constexpr std::size_t kIdleInstantsPerTask = 20;  // For its messages.
// In such a run, an agent with so many unread messages is taken for the cause.
constexpr std::size_t kSwampedInbox = 1000;

}  // namespace

Simulation::Simulation(const Testbed& testbed, Rules rules, HostSpeeds speeds, JobSource& jobs,
                       const Listeners& listeners, OutageSource outages)
    : testbed_(testbed),
      rules_(std::move(rules)),
      descriptions_(testbed.platform()),
      source_(jobs),
      widest_cluster_(testbed.platform().widest_cluster()),
      host_kinds_(rules_.has_node_limits ? testbed.platform().host_kinds() : HostKinds()),
      storage_(testbed, rules_.storage),
      stored_jobs_(storage_),
      meter_(testbed.platform(), listeners.warmup, listeners.breaks_down, listeners.watched),
      agent_meter_(testbed.platform(), rules_.agents_pay(), rules_.mode.has_submasters()),
      speeds_(std::move(speeds)),
      stager_(storage_, rules_.mode.has_submasters(), events_,
              {[this] { set_engine_alarm(); },
               [this](NodeId agent, Seconds time) { return transport_.send_file(agent, time); }}),
      transport_(rules_,
                 agent_tree(testbed.platform(), rules_,
                            rules_.control && rules_.control->has_latency
                                ? testbed.agent_latencies(rules_.mode.has_submasters())
                                : AgentLatencies()),
                 events_, trace_, std::move(outages)),
      slaves_(testbed.platform(), rules_, speeds_, events_, stager_, transport_, trace_),
      heartbeats_(events_, rules_.heartbeat, Seconds(-1), [this] { is_heartbeat_due_ = true; }),
      refreshes_(events_, rules_.refresh.period.value_or(kNever), Seconds(),
                 [this] { transport_.refresh(); }) {
  rules_.descriptions = &descriptions_;
  trace_.add(meter_);
  if (rules_.agents_pay()) {
    trace_.add(agent_meter_);
  }
  if (rules_.speculator) {
    trace_.add(forecast_meter_);
  }
  if (listeners.trace != nullptr) {
    trace_.add(*listeners.trace);
  }
  transport_.connect(slaves_);
  add_agents(transport_, testbed.platform(), storage_.planning_network(), rules_,
             listeners.decisions);
  events_.push(speeds_.next_change(), EventKind::kHostsChange);
  announce_next_job();
}

bool Simulation::goes_on() const {
  return !is_finished() &&
         idle_instants_ < kIdleInstants + (kIdleInstantsPerTask * tasks_admitted_) &&
         idle_changes_ < kIdleChanges + (kIdleChangesPerHost * testbed_.platform().hosts.size());
}

bool Simulation::is_idle() const {
  return !events_.is_pending(EventKind::kAttemptDue) && !events_.is_pending(EventKind::kJobDue) &&
         !slaves_.executor().are_in_io() && !transport_.awaits_restart();
}

bool Simulation::step() {
  advance(kNever, 1);
  return instants_left_ == 0;
}

void Simulation::run_until(Seconds time) {
  advance(time, std::numeric_limits<std::size_t>::max());
}

void Simulation::advance(Seconds until, std::size_t most_instants) {
  until_ = until;
  instants_left_ = most_instants;
  if (testbed_.contended() == nullptr) {
    while (instants_left_ > 0 && goes_on() && events_.next_time() != kNever &&
           events_.next_time() <= until) {
      run_instant();
    }
  } else if (goes_on()) {
    set_engine_alarm();
    engine::run();
  }
}

// The engine moves the flows on between our instants.
void Simulation::set_engine_alarm() {
  const Seconds next = events_.next_time();
  if (instants_left_ == 0 || !goes_on()) {
    engine::pause();
  } else if (next > until_) {
    engine::set_alarm(until_, engine::pause);
  } else if (next != kNever) {
    engine::set_alarm(next, [this] {
      run_instant();
      set_engine_alarm();
    });
  }
}

void Simulation::run_instant() {
  --instants_left_;
  events_.run_instant([&](EventKind kind, const EventSubject& subject) { handle(kind, subject); });
  settle();
  if (rules_.scheduler.online && is_idle() && !speeds_.awaits_repair() &&
      !events_.is_pending(EventKind::kInputArrived)) {
    ++idle_instants_;
  }
  if (is_finished()) {
    transport_.close();
  }
}

void Simulation::handle(EventKind kind, const EventSubject& subject) {
  if (kind == EventKind::kAttemptDue) {
    idle_changes_ = idle_instants_ = 0;
    last_task_end_ = now();
    slaves_.attempt_due(subject);
  } else if (kind == EventKind::kInputArrived) {
    slaves_.input_arrived(Stager::delivery_of(subject));
  } else if (kind == EventKind::kHostsChange) {
    change_hosts();
  } else {
    admit_next_job();
  }
}

void Simulation::change_hosts() {
  const std::uint64_t switches = speeds_.switches();
  for (const auto [host, before] : speeds_.advance()) {
    slaves_.host_changed(host, before);
  }
  // A mere change of speed says nothing while a repair or an input is on its way.
  const bool is_telling =
      speeds_.switches() > switches ||
      (!speeds_.awaits_repair() && !events_.is_pending(EventKind::kInputArrived));
  if (is_telling && is_idle()) {
    ++idle_changes_;
  }
  events_.push(speeds_.next_change(), EventKind::kHostsChange);
}

void Simulation::announce_next_job() {
  next_job_ = source_.next();
  if (next_job_) {
    events_.push(next_job_->arrival, EventKind::kJobDue);
  }
}

void Simulation::admit_next_job() {
  Job& job = next_job_.value();
  if (!job.refusal.empty() || widest_task(*job.workflow) > widest_cluster_ ||
      (rules_.has_node_limits && first_unfit(*job.workflow, host_kinds_))) {
    trace_.job_rejected(job);
  } else {
    stored_jobs_.prepare(job);
    std::shared_ptr<JobEstimate> estimate =
        estimate_of(job, testbed_.platform(), rules_,
                    rules_.storage.hosts_keep_files() ? stager_.fetch_rate() : Bandwidth());
    tasks_admitted_ += estimate->graph.task_count();
    if (rules_.has_plugins()) {
      descriptions_.add(job, *estimate, [this](JobId id) { return find_job(id) == nullptr; });
    }
    slaves_.admit(std::move(job));
    if (const Seconds delay = rules_.overheads.start_up; delay > Seconds()) {
      events_.set_alarm(now() + delay, [this, estimate] { transport_.submit(estimate); });
    } else {
      transport_.submit(std::move(estimate));
    }
  }
  announce_next_job();
}

// The instant has no more events. The agents act, and then tasks start.
void Simulation::settle() {
  const bool is_heartbeat = std::exchange(is_heartbeat_due_, false);
  if (is_heartbeat) {
    slaves_.announce_outputs();
    transport_.settle(slaves_.jobs().size());
    transport_.heartbeat();
  }
  transport_.settle(slaves_.jobs().size());
  slaves_.start_reserved_tasks();
  if (is_heartbeat && rules_.speculator) {
    slaves_.report_progress();
  }

  const bool is_working = slaves_.executor().are_progressing();
  if (is_working && rules_.refresh.period) {
    refreshes_.ask();
  }
  if ((is_working && rules_.speculator) || slaves_.has_new_outputs() ||
      transport_.wants_heartbeat()) {
    heartbeats_.ask();
  }
}

const Job* Simulation::find_job(JobId job) const {
  const ActiveJob* active = slaves_.jobs().find(job);
  return active != nullptr ? &active->job : nullptr;
}

std::string Simulation::what_delays_agents() const {
  const Seconds idle_for = now() - last_task_end_;
  if (events_.next_time() != kNever && rules_.information.delay > idle_for) {
    return "the directory has yet to show what happened; see --information directory:delay=";
  }
  for (const NodeId agent : transport_.agents()) {
    const std::size_t unread = transport_.mailbox(agent).unread();
    if (transport_.free_at(agent) - now() > idle_for || unread > kSwampedInbox) {
      return fmt::format(
          "{} is busy until {:.6g} s, with {} unread messages; see --control and --information",
          agent_name(testbed_.platform(), agent), transport_.free_at(agent).value(), unread);
    }
  }
  return "";
}

std::string Simulation::why_unfinished() const {
  constexpr std::size_t kMostNamed = 5;
  if (is_finished()) {
    const bool did_all_fail = meter_.tally().jobs_failed > 0 && meter_.tally().jobs_completed == 0;
    return did_all_fail ? fmt::format(
                              "\n  {}: its hosts failed under it {}, the limit that "
                              "--recovery failures=N sets",
                              meter_.first_failure(), counted(rules_.most_failures, "time"))
                        : "";
  }
  const Plugged<plugin::Policy>& online = rules_.scheduler.online;
  const std::vector<StuckTask> stuck =
      stuck_tasks(slaves_, testbed_.platform(), what_delays_agents(),
                  online ? "it is ready, and " + online.title + " does not start it"
                         : "it waits for cores that do not come free");
  std::string text;
  for (const StuckTask& task : std::span(stuck).first(std::min(stuck.size(), kMostNamed))) {
    text += fmt::format("\n  {}: {}", task_name(*task.job, task.task), task.why);
  }
  return text + (stuck.size() > kMostNamed
                     ? fmt::format("\n  and {} more", stuck.size() - kMostNamed)
                     : "");
}

Metrics Simulation::result() const {
  ControlFigures control{transport_.mailbox(kMaster).agent().figures(), transport_.information(),
                         slaves_.executor().refusals(), slaves_.tasks_moved()};
  for (const NodeId id : transport_.agents()) {
    const AgentFigures own = transport_.mailbox(id).agent().figures();
    control.refusals += own.refusals;
    control.tasks_moved += own.handed_back;
    control.longest_queue = std::max(control.longest_queue, own.longest_queue);
  }
  control.forecast_error = forecast_meter_.mean_error();
  Metrics metrics = metrics_of(meter_, control, testbed_.platform());
  agent_meter_.complete(metrics);
  add_storage_figures(metrics);
  return metrics;
}

void Simulation::add_storage_figures(Metrics& metrics) const {
  const Mover::Totals moved = stager_.moved();
  metrics.bytes_moved = moved.moved.value();
  metrics.bytes_read = moved.read.value();
  metrics.bytes_written = moved.written.value();
  metrics.io_time = slaves_.executor().io_time().value();
  metrics.staging_time = slaves_.executor().staging_time().value();
  if (rules_.storage.kind != StorageModel::Kind::kNone) {
    const FileCopies::Totals& stored = stager_.stored();
    metrics.peak_storage_bytes = stored.peak.value();
    metrics.peak_host_storage_bytes = stored.host_peak.value();
    metrics.storage_overflow_bytes = stored.overflow.value();
    metrics.files_evicted = stored.evictions;
  }
  metrics.tasks_redone = slaves_.tasks_reopened();
  metrics.tasks -= metrics.tasks_redone;
  metrics.attempts_spread = slaves_.executor().spread();
}

WaitingByLimit Simulation::waiting_by_limit() const {
  WaitingByLimit all;
  for (const NodeId id : transport_.agents()) {
    const AgentFigures own = transport_.mailbox(id).agent().figures();
    for (const auto& [limit, time] : own.waiting) {
      all[limit] += time;
    }
  }
  return all;
}

Breakdown Simulation::breakdown() const {
  return breakdown_of(meter_, testbed_.platform());
}

std::vector<AgentMetrics> Simulation::agents() const {
  return agent_meter_.agents();
}

}  // namespace echelon
