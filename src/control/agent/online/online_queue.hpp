#pragma once

#include <set>

#include "control/agent/online/online_agent.hpp"

namespace echelon {

/// An online policy at an agent that manages slaves. To the agent's LocalQueue it is a queue policy
/// like any other.
class OnlineQueue final : public OnlineAgent, public QueuePolicy {
 public:
  explicit OnlineQueue(const AgentContext& context);

  void push(const WaitingTask& task, const Cores& cores) override;
  Seconds schedule(Seconds now, Cores& cores) override;
  std::vector<WaitingTask> drain() override;
  bool has_waiting(TaskKind kind) const override;
  void started(const Started& run) override;
  void stopped(StartId id, bool is_done) override;
  void given_up(JobId job) override { give_up(job); }
  void disturbed() override { is_disturbed_ = true; }
  void roster_changed() override;
  bool reserves() const override { return true; }

  std::string_view target_name(Target target) const override;
  bool is_up(Target target) const override { return roster_.is_up(host_of(target)); }
  double speed(Target target) const override { return roster_[host_of(target)].speed.value(); }
  std::size_t cores(Target target) const override { return roster_[host_of(target)].slots.size(); }
  std::size_t free_cores(Target target) const override;
  std::vector<double> summary(Target target) const override;
  bool fits(TaskKey task, Target target) const override;
  double runtime(TaskKey task, Target target) const override;
  plugin::Offer offer(TaskKey task, Target target) override;
  void delegate(const std::vector<TaskKey>& tasks, Target submaster) override;
  void cancel(TaskKey task) override;

  std::vector<plugin::Cluster> clusters() const override;
  std::size_t cluster_of(Target host) const override { return roster_[host_of(host)].cluster; }
  double free_memory(Target host) const override;
  std::size_t free_gpus(Target host) const override;
  std::vector<plugin::Attempt> running() const override;
  bool can_start(TaskKey task, const plugin::Where& where) const override;
  void start(TaskKey task, const plugin::Where& where) override;
  void back_up(TaskKey task, Target host) override;

 private:
  struct Request {
    std::uint32_t width = 1;
    Needs needs;
  };

  struct Run {
    plugin::Attempt attempt;
    SlotRanges slots;
    bool is_cancelled = false;
  };

  /// The ready tasks that are assigned to one host.
  struct Line {
    std::map<std::uint64_t, Held*> tasks;  ///< By turn.
    /// When each core should be through with them, rising. It holds at `forecast_at` only.
    std::vector<Seconds> free_from;
    Seconds forecast_at = kNever;
  };

  void place(Held& held) override;
  /// The LocalQueue charges for the start.
  void pay_for_assignment() override {}
  SiteId site_of(Target target) const override { return roster_[host_of(target)].site; }

  HostId host_of(Target target) const;
  Request request_of(TaskKey task) const;
  bool holds_alone(HostId host, const Request& request) const;
  HostShares shares_in(std::size_t cluster, const Request& request) const;
  bool finds_room(const Request& request, const plugin::Where& where) const;
  void check_room(std::string_view action, const Held& held, const plugin::Where& where) const;
  void launch(const WaitingTask& task, const plugin::Where& where);
  void take_from_line(Held& held);
  void serve(Target host);
  std::vector<StartId> runs_of(TaskKey task) const;
  bool sends_ahead(TaskKey task) const;
  void send_inputs_ahead();
  /// If it takes its cores at `start`.
  Seconds finish_from(Seconds start, TaskKey task, Target host,
                      std::optional<Seconds> inputs_due) const;
  std::vector<Seconds>& forecast(Target host);
  void add_to_forecast(const Held& held, std::vector<Seconds>& free_from) const;

  const Roster& roster_;
  Cores* cores_ = nullptr;  ///< Only within schedule().
  /// For the tasks of jobs that are over, which the LocalQueue drops as they start.
  std::unique_ptr<QueuePolicy> leftovers_ = make_fcfs();
  std::vector<Line> lines_;
  std::set<Target> to_serve_;
  std::size_t in_lines_ = 0;
  std::set<TaskRef> to_fetch_;        ///< They have joined a line since the last schedule().
  std::map<TaskKey, Held*> drained_;  ///< They are lost unless they come back before schedule().
  std::map<StartId, Run> runs_;
  std::multimap<TaskKey, StartId> runs_by_task_;
  std::vector<Seconds> busy_until_;  ///< By core, transfers included.
  std::vector<Speed> speeds_;        ///< By host, as the policy was last told; zero if it is down.
  bool is_disturbed_ = false;
};

}  // namespace echelon
