#pragma once

#include <deque>
#include <exception>
#include <map>
#include <tuple>
#include <unordered_map>

#include "control/agent/beliefs.hpp"
#include "echelon/policy/online.hpp"
#include "policy/plugged/job_description.hpp"
#include "policy/plugged/plugged_priority.hpp"

namespace echelon {

/// An agent as an online policy sees it. It keeps the states of the tasks that the agent has met,
/// turns their changes into events, and checks the policy's calls. Its two kinds, over hosts and
/// over submasters, know the targets and carry the actions out.
class OnlineAgent : public plugin::Agent {
 public:
  using Target = plugin::Target;
  using TaskKey = plugin::TaskKey;
  using State = plugin::State;
  using EventKind = plugin::Event::Kind;

  OnlineAgent(const OnlineAgent&) = delete;
  OnlineAgent& operator=(const OnlineAgent&) = delete;
  virtual ~OnlineAgent() = default;

  double now() const final { return context_.out.now().value(); }
  std::string_view name() const final;
  bool is_master() const final { return context_.beliefs.is_master(); }
  bool manages_hosts() const final { return context_.beliefs.manages_slaves(); }
  std::size_t random_below(std::size_t count) final;

  std::shared_ptr<const plugin::Job> job(std::size_t id) const final;
  std::vector<TaskKey> ready(std::size_t most) const final;
  State state(TaskKey task) const final;
  std::optional<Target> target_of(TaskKey task) const final;
  double upward_rank(TaskKey task) final;
  std::size_t target_count() const final { return was_up_.size(); }
  double transfer_time(TaskKey task, Target target) const final;
  double bytes_at(TaskKey task, Target target) const final;

  void assign(TaskKey task, Target target) final;
  void set_timer(double time, std::size_t tag) final;
  void report(const std::vector<double>& summary) final;

 protected:
  struct KnownJob;
  using QueuePlace = std::tuple<double, std::uint64_t, TaskKey>;

  struct Held {
    KnownJob* job = nullptr;
    WaitingTask task;  ///< Only its ids are set until it has been ready.
    State state = State::kAway;
    bool is_waiting = false;  ///< It is ready and in this agent's hands, with or without a target.
    std::optional<Target> target = {};
    std::uint64_t turn = 0;                  ///< Of its assignment; zero once a submaster has it.
    std::optional<Seconds> inputs_due = {};  ///< If they are sent ahead to its host.
    Seconds ready_since = {};
    double priority = 0;    ///< Only where order_by() has asked for it.
    std::size_t kills = 0;  ///< By the policy.

    TaskKey key() const { return {index(task.job), index(task.task)}; }
    QueuePlace place() const { return {-priority, task.order, key()}; }
  };

  struct KnownJob {
    std::shared_ptr<const JobDescription> description;
    std::map<TaskId, Held> tasks = {};
    std::size_t done = 0;
    bool is_over = false;
    IdVector<TaskId, Seconds> ranks = {};
    /// When each file that the agent has had sent to a target should be there.
    std::map<std::pair<FileId, Target>, Seconds> files_due = {};
  };

  OnlineAgent(const AgentContext& context, std::size_t targets)
      : context_(context), was_up_(targets, true) {}

  const AgentContext& context() const { return context_; }

  /// Gives the policy its events, and lets it decide. Throws PluginError.
  void run_policy();
  void tell(const plugin::Event& event) { events_.push_back(event); }

  /// Null for a task of a job that is over.
  Held* meet(const WaitingTask& task);
  /// Null unless the agent has met or assigned it.
  Held* find(TaskRef task);
  /// The task is ready and here. It goes to its target if it has one that it fits.
  void arrive(Held& held);
  /// It waits for a decision. With `is_news`, the policy is told.
  void make_ready(Held& held, bool is_news);
  /// It no longer does.
  void take_from_ready(Held& held) { ready_.erase(held.place()); }
  /// Puts those that wait, and the news of them, in the order of a priority.
  void order_by(PluggedPriority& priority);
  /// It is on its way to its target, or runs there.
  void note_sent(Held& held);
  void note_inputs_sent(const Held& held);
  /// The policy has killed an attempt of it.
  void note_killed(Held& held);
  void finish(Held& held, Target where);
  void lose(Held& held);
  void give_up(JobId job);
  /// Tells the policy of a target that has failed, come back or changed.
  void target_changed(Target target);
  /// Undoes the assignments to targets that are down, of tasks that are not ready.
  void forget_plans_for_lost_targets();
  /// Those that wait for a decision.
  std::vector<Held*> ready_tasks() const;

  // These throw std::invalid_argument.
  const JobDescription& description(TaskKey task) const;
  /// The policy names the task in an action.
  Held& named(TaskKey task);
  void check(Target target) const;
  void check_assignable(const Held& held, Target target) const;
  [[noreturn]] static void refuse(std::string_view action, const Held& held,
                                  std::string_view cause);
  static std::string_view state_text(const Held& held);

  /// The assignment is checked and paid for.
  void bind(Held& held, Target target);
  /// Whatever the simulation throws meanwhile ends the run, even if the policy catches it.
  template <class Step>
  void act(const Step& step) {
    try {
      step();
    } catch (...) {
      fault_ = std::current_exception();
      throw;
    }
  }

  /// The task has a target, and is ready.
  virtual void place(Held& held) = 0;
  virtual void pay_for_assignment() = 0;
  virtual SiteId site_of(Target target) const = 0;

 private:
  const KnownJob& known(std::size_t job) const;
  const Held* find(TaskKey task) const;
  static Held& held_in(KnownJob& job, TaskId task);
  bool is_stale(const plugin::Event& event) const;
  void deliver(const plugin::Event& event);
  std::string place_of(const plugin::Event& event) const;
  void end_job(KnownJob& job);
  void forget_old_jobs();
  MeanCosts mean_costs() const;
  /// Until all `files` are at `where`. `time_for(bytes)` is for those that have yet to be sent.
  template <class TimeFor>
  Seconds time_to_get(const KnownJob& job, std::span<const FileId> files, Target where,
                      const TimeFor& time_for) const;
  /// Calls `visit(files, where, time)` for each transfer that the task would wait for.
  template <class Visit>
  void for_each_fetch(const KnownJob& job, TaskId task, Target target, const Visit& visit) const;

  const AgentContext& context_;
  std::shared_ptr<plugin::Policy> policy_;
  std::unordered_map<JobId, KnownJob> jobs_;
  std::map<QueuePlace, Held*> ready_;
  std::deque<plugin::Event> events_;
  std::vector<bool> was_up_;
  std::optional<MeanCosts> means_;
  std::optional<RandomStream> random_;
  std::exception_ptr fault_;
  std::uint64_t turns_ = 0;
  std::size_t jobs_kept_ = 0;
  Seconds last_round_;
  std::size_t rounds_ = 0;  ///< At that time, and since a task last ended.
  std::size_t kills_ = 0;   ///< Since a task last ended.
  std::string circle_;      ///< How the policy goes round in one, once it does.
};

}  // namespace echelon
