#pragma once

#include <queue>
#include <set>

#include "control/agent/beliefs.hpp"
#include "control/agent/delegation/held_job.hpp"
#include "control/agent/delegation/ready_tasks.hpp"
#include "policy/list/search_tree.hpp"

namespace echelon {

/// How a submaster runs its groups under a list scheduler. It takes the ready tasks in their order,
/// each to the core where it finishes first, and as late as it can: when a core is idle, or will be
/// by the time that the task's inputs could be there. So a wrong estimate spoils no long plan.
class CorePlanner final : public QueuePolicy, private SearchTree::Leaves {
 public:
  /// It gives null for a job that was given up.
  using FindJob = std::function<HeldJob*(JobId)>;

  CorePlanner(const AgentContext& context, FindJob find_job);

  void push(const WaitingTask& task, const Cores& /*cores*/) override;
  Seconds schedule(Seconds now, Cores& cores) override;
  std::vector<WaitingTask> drain() override;
  bool has_waiting(TaskKind /*kind*/) const override { return !ready_.empty(); }

  void started(const Started& run) override;
  void stopped(const Stopped& run) override;
  void roster_changed() override;

 private:
  /// A task that waits for a busy core.
  struct Turn {
    ReadyTask task;
    Seconds ready;
    Seconds duration;
    Seconds saved;  ///< By files that the host has.
  };

  struct Core {
    SlotId slot{};
    Speed speed;
    bool is_up = true;
    bool is_busy = false;
    bool is_stale = false;    ///< In the tree.
    Seconds busy_until = {};  ///< kNever once its task is overdue.
    Seconds expected = {};
    Seconds free_from = {};  ///< After its line.
    std::vector<Turn> line = {};

    Seconds free_without_line() const {
      if (!is_up) {
        return kNever;
      }
      return is_busy ? busy_until : Seconds();
    }
  };

  // A core's leaf is its place in cores_, and serves as its TargetId.
  std::size_t leaf_of(SlotId slot) const { return leaves_[roster_.slots().offset_of(slot)]; }
  void update(std::size_t leaf);
  SearchTree& tree();

  void clear_line(std::size_t leaf);
  void clear_lines();
  void give_up_on(std::size_t leaf);
  void watch(std::size_t leaf);
  void start_turns(Cores& cores);
  void take_back_late_turns(Seconds now);

  /// Returns when to try again if the first ready task cannot go yet.
  std::optional<Seconds> place_first(Seconds now, Cores& cores);
  void take_in_hand(const WaitingTask& task, Seconds now);
  /// For a task of one core that goes by neither its hosts nor its data.
  std::optional<Seconds> place_anywhere(const ReadyTask& first, Cores& cores);
  std::optional<Seconds> place_by_finish(const ReadyTask& first, Seconds now, Cores& cores);
  std::optional<Seconds> place_on_hosts(const WaitingTask& task, Cores& cores);
  Seconds inputs_ready_on(std::size_t leaf) const;
  Offer best_offer(const WaitingTask& task, const Cores& cores);
  void start(const Turn& turn, std::size_t leaf, Cores& cores);

  Offer offer(std::size_t leaf, const Request& request, Seconds ready) override;
  SearchTree::Found offer_at_holder(const Input& last, TargetId holder, const Request& request,
                                    Seconds ready) override;
  Offer offer_on(HostId host);

  const AgentContext& context_;
  const Roster& roster_;
  FindJob find_job_;
  bool looks_ahead_;

  std::vector<Core> cores_;  ///< By site, and then from the fastest down.
  std::vector<std::uint32_t> leaves_;
  std::optional<SearchTree> tree_;
  std::vector<std::size_t> stale_;
  bool are_cores_alike_ = false;
  Speed fastest_;
  ReadyTasks ready_;
  std::vector<std::size_t> to_serve_;
  std::set<std::size_t> with_lines_;
  /// When a core's line should have moved on.
  std::priority_queue<std::pair<Seconds, std::size_t>, std::vector<std::pair<Seconds, std::size_t>>,
                      std::greater<>>
      deadlines_;
  std::size_t early_ends_ = 0;
  Seconds error_;  ///< By how much its recent tasks have missed their expected ends, on average.
  std::optional<Seconds> starting_;  ///< When the task that is being started should end.

  // Of the task in hand.
  HeldJob* job_ = nullptr;  ///< Null if it was given up.
  TaskId task_{};
  HeldJob::Extras extras_;
  bool differs_by_host_ = false;
  Seconds saved_;  ///< By files that the host of its best offer has.
  std::vector<Input> inputs_;
  Request request_;
};

}  // namespace echelon
