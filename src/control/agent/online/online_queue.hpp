#pragma once

#include <set>

#include "control/agent/online/host_forecast.hpp"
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
  void stopped(const Stopped& stop) override;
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

    /// What it takes of a host that holds it alone.
    Resources whole() const { return share_of(needs, width, width); }
  };

  /// When and where a task should start.
  struct Opening {
    Seconds start;
    HostShares shares;
  };

  /// What a running attempt has of one host.
  struct Hold {
    StartId run{};
    Resources share;
    Seconds end;  ///< As expected, transfers included.
  };

  struct Run {
    plugin::Attempt attempt;
    HostShares shares;
    bool is_cancelled = false;
  };

  /// The ready tasks that are assigned to one host.
  struct Line {
    std::map<std::uint64_t, Held*> tasks;  ///< By turn.
    std::vector<Hold> holds;
    /// After the last of them has started. It is valid at `forecast_at` only, and only while no
    /// task waits that spreads over the cluster.
    HostForecast forecast;
    Seconds forecast_at = kNever;
    std::size_t last_round = 0;  ///< Of the cluster's rehearsal, in which the last of them starts.
  };

  /// How the lines of one cluster's hosts should be served. It is valid at `made_at` only.
  struct Rehearsal {
    struct Change {
      HostId in_turn_of{};  ///< Lines are served in the order of their hosts. Ends come first.
      HostId host{};
      Resources free;
    };
    struct Round {
      Seconds time;
      std::vector<Change> changes = {};
    };

    std::vector<Round> rounds;
    Seconds made_at = kNever;
    std::size_t spreading = 0;  ///< The tasks in those lines that are too large for their hosts.
  };

  void place(Held& held) override;
  /// The LocalQueue charges for the start.
  void pay_for_assignment() override {}
  SiteId site_of(Target target) const override { return roster_[host_of(target)].site; }

  HostId host_of(Target target) const;
  Target target_for(HostId host) const { return roster_.hosts().offset_of(host); }
  Request request_of(TaskKey task) const;
  bool holds_alone(HostId host, const Request& request) const;
  HostShares shares_in(std::size_t cluster, const Request& request) const;
  bool finds_room(const Request& request, const plugin::Where& where) const;
  void check_room(std::string_view action, const Held& held, const plugin::Where& where) const;
  void launch(const WaitingTask& task, const plugin::Where& where);
  void take_from_line(Held& held);
  void serve(Target host);
  std::vector<StartId> runs_of(TaskKey task) const;
  void expect_end_now(StartId run);
  bool sends_ahead(TaskKey task) const;
  void send_inputs_ahead();
  bool spreads(const Held& held) const;

  /// `inputs_due` is when they should be at `target`, if they are sent ahead.
  Seconds finish_from(const Opening& opening, TaskKey task, std::optional<Target> target,
                      std::optional<Seconds> inputs_due) const;
  Seconds runtime_on(const HostShares& shares, TaskKey task) const;
  void forget_forecast(Target host);
  HostForecast running_on(Target target) const;
  void add_to_forecast(const Held& held, HostForecast& forecast) const;
  const HostForecast& forecast(Target host);
  /// What a task in the line of `host` would take; empty if `room` is too little.
  HostShares shares_within(const HostBooks::Room& room, HostId host, const Request& request) const;
  void rehearse(std::size_t cluster);
  Opening opening_in_cluster(Target target, const Request& request);

  const Roster& roster_;
  Cores* cores_ = nullptr;  ///< Only within schedule().
  /// For the tasks of jobs that are over, which the LocalQueue drops as they start.
  std::unique_ptr<QueuePolicy> leftovers_ = make_fcfs();
  std::vector<Line> lines_;
  std::vector<Rehearsal> rehearsals_;  ///< By cluster.
  std::set<Target> to_serve_;
  std::size_t in_lines_ = 0;
  std::set<TaskRef> to_fetch_;        ///< They have joined a line since the last schedule().
  std::map<TaskKey, Held*> drained_;  ///< They are lost unless they come back before schedule().
  std::map<StartId, Run> runs_;
  std::multimap<TaskKey, StartId> runs_by_task_;
  std::vector<Speed> speeds_;  ///< By host, as the policy was last told; zero if it is down.
  bool is_disturbed_ = false;
};

}  // namespace echelon
