#pragma once

#include <deque>
#include <tuple>
#include <unordered_map>

#include "policy/plugged/plugged_priority.hpp"
#include "policy/priority/fair_share.hpp"
#include "policy/priority/limits.hpp"
#include "policy/queue/queue_policy.hpp"
#include "policy/slurm/cycles.hpp"
#include "policy/slurm/node_plan.hpp"
#include "policy/slurm/node_table.hpp"

namespace echelon::slurm {

/// A queue as slurmctld keeps it. docs/slurm-scheduler.md has the rules.
class SiteQueue final : public QueuePolicy {
 public:
  /// With `is_prompt`, it looks at every event and plans to the second.
  SiteQueue(const SlurmSite& site, const SchedulerSettings& settings, bool is_prompt);

  void push(const WaitingTask& task, const Cores& cores) override;
  Seconds schedule(Seconds now, Cores& cores) override;
  std::vector<WaitingTask> drain() override;
  bool has_waiting(TaskKind /*kind*/) const override {
    return !(line_.empty() && arrived_.empty() && held_.empty());
  }
  void stopped(const Stopped& attempt) override;
  void disturbed() override { is_disturbed_ = true; }
  bool reserves() const override { return true; }
  bool take_priority(const PluggedPriority& priority) override {
    plugged_priority_.emplace(priority);
    return true;
  }

 private:
  /// What orders the line, the weightiest first. The least goes first.
  using Rank = std::tuple<std::int64_t, Seconds, std::uint64_t>;

  struct Pending {
    std::uint32_t standing = 0;
    std::uint32_t priority = 0;
    Seconds since;
    WaitingTask task;

    Seconds time_limit;
    Seconds preempts_until;  ///< Its victims are on their way out.
    bool has_started = false;
    bool is_watched = false;
    std::string_view reason = "None";
    const Bound* limit = nullptr;  ///< That held it when it was last tried.
    /// Where it stands ahead of a job that it may preempt: that job's rank, and its own QOS's
    /// level.
    std::optional<std::pair<Rank, std::uint32_t>> lifted = {};

    const Terms& terms() const { return *task.ticket; }
    Rank rank() const {
      return {-static_cast<std::int64_t>((std::uint64_t{standing} << 32U) | priority), since,
              task.order};
    }
  };

  struct Running {
    const Terms* terms = nullptr;  ///< Null where there is no such run.
    std::uint64_t order = 0;
    Seconds start;
    Seconds end;  ///< At its time limit.
    HostShares held;
    bool is_preempted = false;
  };

  /// What one cycle of backfill has found for a shape, to spare the jobs that are alike.
  struct Finding {
    std::uint64_t cycle = 0;
    Seconds too_long = kNever;  ///< To start now.
    Seconds time_limit = kNever;
    Seconds no_start_before = {};  ///< For a job of at least that limit.
  };

  /// The jobs of one island that a cycle of backfill tests.
  struct IslandJobs {
    std::vector<std::size_t> places;  ///< In the line, up to the last that might start.
    bool has_less_room = false;       ///< Since that one was looked at.
    std::vector<std::uint64_t> orders;
    // At the last cycle.
    std::vector<std::uint64_t> last_orders;
    std::size_t version = 0;
  };

  static bool goes_before(const Pending& a, const Pending& b);

  void read_roster(const Cores& cores);
  void advance(Seconds now);
  void enqueue_arrivals(Cores& cores);
  void set_priority(Pending& job);
  Seconds next_look() const;
  const Bound* limit_on(const Pending& job, const HostShares& nodes = {}) const {
    return limits_.blocking(job.terms(), job.time_limit, now_, nodes);
  }
  bool may_reserve(const Pending& job) const;
  /// Leaves in `allowed_` those of `nodes` that no reservation keeps the job from at `start`.
  Seconds allow(const Pending& job, const HostSet& nodes, Seconds start);
  void start(Pending& job, NodeTable::Placement placement, std::string_view by, Cores& cores);
  void remove_started(std::size_t count);

  // In main_loop.cpp.
  void run_main_loop(std::size_t depth, Cores& cores);
  /// Returns whether it holds up its partition.
  bool take_turn(Pending& job, Cores& cores);
  void tell_reasons(Cores& cores);
  void tell_waiting(Seconds time, Cores& cores) const;
  void tell_priority(const Pending& job, Cores& cores);

  // In backfill.cpp.
  void backfill(Cores& cores);
  void list_jobs_to_test();
  void share_out_jobs();
  bool is_worth_testing(std::size_t place, IslandJobs& island);
  Finding& finding_for(const Terms& terms, Finding& unshared);
  bool could_start(const Pending& job);
  bool start_in_gap(Pending& job, Cores& cores);
  bool plan_start(const Pending& job);
  std::optional<NodeTable::Forecast> forecast(const Pending& job, Seconds latest);
  Seconds rounded(Seconds time) const;
  Seconds planned_end(const Pending& job, Seconds start) const;

  // In preemption.cpp.
  void rank_preemptors();
  std::uint32_t standing_of(const Terms& terms) const;
  void lift_preemptors();
  bool is_preemptor(const Terms& terms) const;
  bool may_preempt(const Terms& terms, const Running& victim) const;
  std::vector<StartId> victims_for(const Terms& terms);
  /// Returns whether room is being made for the job among `allowed_`.
  bool make_room(Pending& job);
  void evict_due(Cores& cores);

  const SlurmSite& site_;
  SchedulerSettings settings_;
  bool is_prompt_;
  Cycles cycles_;
  FairShare fair_share_;
  std::optional<PluggedPriority> plugged_priority_;
  LimitCounters limits_;
  NodeTable nodes_;
  ReservedNodes reserved_;
  NodePlan plan_;
  HostSet up_;
  Speed pace_;

  Seconds now_;
  Seconds ordered_at_;
  Seconds polled_at_;
  std::vector<WaitingTask> arrived_;
  std::deque<Pending> line_;
  std::deque<Pending> held_;  ///< Requeued, and not yet eligible again.
  std::vector<Running> running_;
  std::size_t watched_ = 0;
  bool has_run_minutes_ = false;
  bool is_disturbed_ = true;
  HostShares taken_by_others_;
  /// By WaitingTask::order, when the tasks that are to come back are eligible.
  std::unordered_map<std::uint64_t, Seconds> returning_;
  std::unordered_map<std::uint64_t, std::string_view> told_;

  IdVector<QosId, std::uint32_t> qos_levels_;  ///< A QOS preempts only lower ones.
  std::vector<QosId> qos_by_level_;
  std::uint32_t lowest_tier_ = 0;
  std::multimap<Seconds, StartId> evictions_;

  std::uint64_t cycle_ = 0;
  std::vector<Finding> findings_;  ///< By shape.
  std::vector<IslandJobs> islands_;
  // Scratch space.
  HostSet promised_;
  HostSet open_;
  HostSet allowed_;
  HostSet component_;
  std::vector<std::size_t> tested_;
  std::vector<IslandId> tested_islands_;
  std::vector<double> by_partition_;
};

}  // namespace echelon::slurm
