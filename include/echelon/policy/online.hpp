#pragma once

#include <compare>
#include <limits>

#include "echelon/policy/plugin.hpp"

/// Policies of your own that decide as things happen; see docs/online.md. Times are seconds.
///
/// Later releases add only kinds of events, members at the end of Event and Waiting, and functions
/// at the end of the classes that Echelon implements. So a built plugin keeps working.
namespace echelon::plugin {

/// A task among those of all jobs.
struct TaskKey {
  std::size_t job = 0;  ///< Job::id()
  Task task = 0;

  auto operator<=>(const TaskKey&) const = default;
};

/// What an agent believes of a task.
enum class State : std::uint8_t {
  kAway,      ///< Its parents are not done, or it is with another agent.
  kReady,     ///< It waits for this agent's decision.
  kAssigned,  ///< It has a target. An agent over submasters hears no more until it ends.
  kRunning,
  kDone,
};

/// Where a task is to start. With neither, it takes the fastest free cores.
struct Where {
  std::optional<Target> host = {};
  std::optional<std::size_t> cluster = {};
};

/// Some of an agent's hosts. No task spans two clusters.
struct Cluster {
  std::size_t cores;  ///< That are up.
  std::size_t free_cores;
  double slowest;  ///< In flops a second.
};

/// One run of a task on an agent's own hosts.
struct Attempt {
  TaskKey task;
  Target host;  ///< The first, if it has several.
  double start;
  double expected_end;  ///< By the task's work alone. It lies in the past if the task overruns.
  bool is_backup;
};

/// The master or a submaster, as its policy sees it. All figures are its beliefs, which may be late
/// or wrong. Its targets are its hosts, or else the submasters right below it.
///
/// A call that breaks a rule changes nothing, and throws std::invalid_argument with the rule.
class Agent {
 public:
  virtual double now() const = 0;
  virtual std::string_view name() const = 0;
  virtual bool is_master() const = 0;
  virtual bool manages_hosts() const = 0;
  /// In [0, count), from the run's seed. Other randomness would make runs differ.
  virtual std::size_t random_below(std::size_t count) = 0;

  /// The agent forgets a job some time after its end. Keep the pointer to use it for longer.
  virtual std::shared_ptr<const Job> job(std::size_t id) const = 0;
  /// The first `most` tasks that are kReady, in the order of the queue.
  virtual std::vector<TaskKey> ready(
      std::size_t most = std::numeric_limits<std::size_t>::max()) const = 0;
  virtual State state(TaskKey task) const = 0;
  /// Where this agent has put the task, and where it ran if it is done.
  virtual std::optional<Target> target_of(TaskKey task) const = 0;
  /// The longest path from the task's start to its job's end, at the mean costs of the targets.
  virtual double upward_rank(TaskKey task) = 0;

  virtual std::size_t target_count() const = 0;
  virtual std::string_view target_name(Target target) const = 0;
  virtual bool is_up(Target target) const = 0;
  /// Of one core, in flops a second.
  virtual double speed(Target target) const = 0;
  virtual std::size_t cores(Target target) const = 0;
  virtual std::size_t free_cores(Target target) const = 0;
  /// What a submaster last gave to report(); empty before that, and for a host.
  virtual std::vector<double> summary(Target target) const = 0;

  /// Whether the target is up, and could hold the task if it were idle.
  virtual bool fits(TaskKey task, Target target) const = 0;
  virtual double runtime(TaskKey task, Target target) const = 0;
  /// Until its last input should be there. Only parents that this agent has placed count.
  virtual double transfer_time(TaskKey task, Target target) const = 0;
  /// Of the task's input files, those that this agent has had sent there. See Level::bytes_at().
  virtual double bytes_at(TaskKey task, Target target) const = 0;
  /// If it were assigned now, behind the ready tasks that the target has. Infinite unless it fits.
  virtual Offer offer(TaskKey task, Target target) = 0;

  /// Gives a task to a target for good. A host starts its ready tasks in the order of assignment,
  /// and gets their inputs meanwhile. The master may assign a task before it is ready.
  virtual void assign(TaskKey task, Target target) = 0;
  /// Assigns tasks to a submaster, at the price of one decision.
  virtual void delegate(const std::vector<TaskKey>& tasks, Target submaster) = 0;
  /// Undoes an assignment, unless a submaster has the task by now. Or else kills a running task,
  /// which loses its work and becomes ready anew.
  virtual void cancel(TaskKey task) = 0;
  /// Asks for Policy::timer().
  virtual void set_timer(double time, std::size_t tag = 0) = 0;
  /// Sends figures to the policy of the agent above. At the master it does nothing.
  virtual void report(const std::vector<double>& summary) = 0;

  // The rest is for an agent that manages hosts.

  virtual std::vector<Cluster> clusters() const = 0;
  virtual std::size_t cluster_of(Target host) const = 0;
  /// Infinite without node limits.
  virtual double free_memory(Target host) const = 0;
  /// Zero without node limits.
  virtual std::size_t free_gpus(Target host) const = 0;
  /// By their expected ends.
  virtual std::vector<Attempt> running() const = 0;
  /// Whether there is room for the task now.
  virtual bool can_start(TaskKey task, const Where& where = {}) const = 0;
  /// Starts a ready task now. It takes its cores, fetches its inputs and runs.
  virtual void start(TaskKey task, const Where& where = {}) = 0;
  /// Starts a second attempt of a running task of one core. The first to end wins.
  virtual void back_up(TaskKey task, Target host) = 0;

 protected:
  ~Agent() = default;
};

struct Event {
  /// Each goes to the function of Policy that has its name.
  enum class Kind : std::uint8_t {
    kBegin,
    kJobArrived,
    kJobEnded,
    kTaskReady,
    kTaskEnded,
    kTaskLost,
    kTargetFailed,
    kTargetReturned,
    kSummaryChanged,
    kTimer,
    kDecide,
  };

  Kind kind{};
  TaskKey task = {};
  Target target = 0;
  std::size_t tag = 0;
};

/// For --scheduler. The master and each submaster get one object for the whole run. Override the
/// events that you need, and act through the agent.
class Policy {
 public:
  using PluginBase = Policy;
  static constexpr Kind kPluginKind = Kind::kPolicy;

  virtual ~Policy() = default;

  /// Echelon calls only this, so events that are newer than the plugin pass it by.
  virtual void receive(Agent& agent, const Event& event) {
    switch (event.kind) {
      case Event::Kind::kBegin:
        begin(agent);
        break;
      case Event::Kind::kJobArrived:
        job_arrived(agent, *agent.job(event.task.job));
        break;
      case Event::Kind::kJobEnded:
        job_ended(agent, *agent.job(event.task.job));
        break;
      case Event::Kind::kTaskReady:
        task_ready(agent, event.task);
        break;
      case Event::Kind::kTaskEnded:
        task_ended(agent, event.task);
        break;
      case Event::Kind::kTaskLost:
        task_lost(agent, event.task);
        break;
      case Event::Kind::kTargetFailed:
        target_failed(agent, event.target);
        break;
      case Event::Kind::kTargetReturned:
        target_returned(agent, event.target);
        break;
      case Event::Kind::kSummaryChanged:
        summary_changed(agent, event.target);
        break;
      case Event::Kind::kTimer:
        timer(agent, event.tag);
        break;
      case Event::Kind::kDecide:
        decide(agent);
        break;
    }
  }

  /// Comes before the agent's first other event.
  virtual void begin(Agent& /*agent*/) {}
  /// The agent has got its first task of the job.
  virtual void job_arrived(Agent& /*agent*/, const Job& /*job*/) {}
  /// At the master: the job is done, or is given up.
  virtual void job_ended(Agent& /*agent*/, const Job& /*job*/) {}
  /// The task has become kReady, and still is.
  virtual void task_ready(Agent& /*agent*/, TaskKey /*task*/) {}
  virtual void task_ended(Agent& /*agent*/, TaskKey /*task*/) {}
  /// It stopped without a result, or was taken from this agent. It may become ready here again.
  virtual void task_lost(Agent& /*agent*/, TaskKey /*task*/) {}
  /// The tasks that waited for this target have lost their assignments.
  virtual void target_failed(Agent& /*agent*/, Target /*target*/) {}
  virtual void target_returned(Agent& /*agent*/, Target /*target*/) {}
  /// A submaster has reported, or a target's cores or speed have changed.
  virtual void summary_changed(Agent& /*agent*/, Target /*target*/) {}
  virtual void timer(Agent& /*agent*/, std::size_t /*tag*/) {}
  /// Comes after all events that the agent has learnt of together.
  virtual void decide(Agent& /*agent*/) {}
};

/// A Policy for the master alone. Submasters route as they always do, and start tasks by `easy`.
class MasterPolicy : public Policy {
 public:
  static constexpr Kind kPluginKind = Kind::kMasterPolicy;
};

/// A Policy for the agents that manage hosts. Those above them work as they always do.
class QueuePolicy : public Policy {
 public:
  static constexpr Kind kPluginKind = Kind::kQueuePolicy;
};

/// A task in a queue.
struct Waiting {
  std::shared_ptr<const Job> job;
  Task task = 0;
  double now = 0;
  double since = 0;     ///< When it joined the queue.
  double standard = 0;  ///< Slurm's own priority, under Slurm's rules.
};

/// For --priority. Each queue gets one object for the whole run.
class Priority {
 public:
  using PluginBase = Priority;
  static constexpr Kind kPluginKind = Kind::kPriority;

  virtual ~Priority() = default;
  /// The highest goes first, and ties go by arrival.
  virtual double priority(const Waiting& waiting) = 0;
};

/// For --summary: what a cluster's submaster tells the built-in schedulers above it.
class Summary {
 public:
  using PluginBase = Summary;
  static constexpr Kind kPluginKind = Kind::kSummary;

  virtual ~Summary() = default;
  /// What to report as the cluster's summed speed, given the speed of each core that is up.
  virtual double speed(const std::vector<double>& core_speeds) = 0;
};

/// What a host says of an attempt.
struct Progress {
  Task task;
  Target host;
  double elapsed;
  double done;  ///< From 0 to 1, with Hadoop's weights for the phases of a reduce.
  bool is_reduce;
  bool is_backup;
  bool may_be_backed_up;
};

/// What one agent has heard of one job on its own hosts.
class Heartbeat {
 public:
  virtual double now() const = 0;
  virtual std::shared_ptr<const Job> job() const = 0;
  virtual const std::vector<Progress>& running() const = 0;
  /// The attempts that have ended with a result.
  virtual const std::vector<Progress>& finished() const = 0;
  /// That are up.
  virtual std::size_t cores() const = 0;
  /// That run, over all jobs.
  virtual std::size_t backups() const = 0;

  /// Asks for a backup of a task that may have one. Those asked first get the spare cores.
  virtual void back_up(Task task) = 0;
  /// Keeps this heartbeat's backups off a host.
  virtual void avoid(Target host) = 0;

 protected:
  ~Heartbeat() = default;
};

/// For --speculation. Each agent that manages hosts gets one object for the whole run.
class Speculator {
 public:
  using PluginBase = Speculator;
  static constexpr Kind kPluginKind = Kind::kSpeculator;

  virtual ~Speculator() = default;
  /// At each heartbeat, for each job that has a task which a spare core could back up.
  virtual void speculate(Heartbeat& heartbeat) = 0;
};

}  // namespace echelon::plugin
