#pragma once

#include <unordered_map>
#include <unordered_set>

#include "control/agent/core_pool.hpp"
#include "control/agent/file_beliefs.hpp"
#include "control/agent/planner.hpp"
#include "model/recycler.hpp"

namespace echelon {

/// Returns a task that has not started, for the master to route again.
void hand_back(const AgentContext& context, const WaitingTask& task);

/// The queue of an agent that manages slaves. It keeps the books of their cores, and orders the
/// starts that its policy decides.
class LocalQueue final : private Cores {
 public:
  /// With a `planner`, a task takes its planned core if that is free.
  LocalQueue(const AgentContext& context, std::unique_ptr<QueuePolicy> policy,
             const Planner* planner);

  void push(const WaitingTask& task);
  void decide();
  void heartbeat();

  /// The booking's attempt is over. Returns what to tell the agents above.
  TaskLeft end(BookingId id, bool is_done);
  const WaitingTask& task_of(BookingId id) const { return bookings_[id].task; }
  void hear(const JobNotice& notice);

  /// The roster of a cluster has changed.
  void describe_anew(Roster::ClusterIndex cluster);
  /// Hands back the tasks that are too wide by now, and evicts those that wait at a barrier on more
  /// than half of the cluster's cores, so that the tasks before the barrier can run.
  void shed_what_cannot_run(Roster::ClusterIndex cluster);
  /// Hands back the tasks that are too wide, and the newest that make up `work`.
  void shed(Flops work);

  /// Takes all tasks that wait out of the queue, in their order.
  std::vector<WaitingTask> take_waiting();
  std::size_t waiting_cores() const { return waiting_cores_; }
  std::size_t idle_count() const { return pools_.front().free_count(); }
  IdleCores idle_cores() const;
  /// For each core that is up, when it should be free.
  std::vector<std::pair<SlotId, Seconds>> expected_ends() const;
  /// The work that the running tasks should have done by now.
  Flops progress() const;

  /// The cores that no waiting task could use in place of a backup of this kind.
  std::vector<SlotId> spare_slots(TaskKind kind) const;
  /// Starts a backup, unless the core is no longer spare.
  bool back_up(const Heartbeat::Running& straggler, SlotId slot);

  /// Those that wait or run.
  std::size_t tasks() const { return waiting_ + booked_; }
  /// Of its records of cores.
  std::size_t bytes() const { return bytes_; }

 private:
  struct Booking {
    WaitingTask task;
    std::size_t partition = 0;
    SlotRanges slots;
    std::multimap<Seconds, std::uint32_t>::iterator end;
    std::optional<Seconds> start;  ///< Nothing for a backup, of which no other agent knows.
  };

  std::span<const Partition> partitions() const override { return partitions_; }
  Seconds start(const WaitingTask& task, std::size_t partition) override;
  std::vector<HostLoad> hosts_with_free_cores() const override;
  std::size_t free_cores(HostId host) const override {
    return is_sending_ ? 0 : load_of(host).free;
  }
  void start_on(const WaitingTask& task, HostId host) override;
  void back_up(StartId run, HostId host) override;
  void start_on(const WaitingTask& task, SlotId slot) override {
    start_on(task, slot, std::nullopt);
  }
  void for_each_holder(const WaitingTask& task,
                       const std::function<void(HostId, Seconds)>& visit) const override {
    files_.for_each_holder(task, visit);
  }
  SlotId fastest_free(std::size_t partition) const override {
    return pools_[partition].fastest_free_slot();
  }
  std::vector<HostId> holders(const WaitingTask& map) const override;
  bool may_start(const WaitingTask& reduce, HostId host) const override;

  // In host_choice.cpp.
  const HostBooks& books() const override { return *books_; }
  bool try_to_start(const WaitingTask& task) override;
  StartId start_on(const WaitingTask& task, const HostShares& shares) override;
  void preempt(StartId run) override;
  bool is_watched(const WaitingTask& task) const override;
  void tell_reason(const WaitingTask& task, std::string_view reason) override;
  void tell_figure(const WaitingTask& task, std::string_view label, double value) override;
  void tell_waiting(std::string_view limit, Seconds time) override;
  std::vector<HostId> hosts_with_inputs(const WaitingTask& task) const override;
  void open_books();
  void update_books(Roster::ClusterIndex cluster);
  HostShares shares_of(const Booking& booking) const;
  std::optional<SlotId> free_slot_of(HostId host) const;
  std::optional<SlotId> slot_near_inputs(const WaitingTask& task, std::size_t partition) const;

  // In shedding.cpp.
  /// It may say no where all do.
  bool do_all_fit() const;
  /// Returns false, with nothing done, if the policy must be drained for that.
  bool shed_newest(Flops work);
  void give_up(const WaitingTask& task);

  /// Summed over the cores, until their tasks should end.
  Seconds time_left() const;
  HostLoad load_of(HostId host) const;
  bool is_free(SlotId slot) const {
    return pools_[roster_[roster_.host_of(slot)].cluster].is_free(slot);
  }
  Seconds start_on(const WaitingTask& task, SlotId slot, std::optional<Straggler> backs_up);
  Seconds launch(BookingId id, Speed pace, std::optional<Straggler> backs_up);
  void release(BookingId id, bool is_done);
  void describe(const CorePool& pool);
  void set_sending(bool is_sending);
  bool waits_at_barrier(const WaitingTask& task) const;
  std::size_t count_at_barrier(std::size_t partition) const;

  const AgentContext& context_;
  const Roster& roster_;
  const Planner* planner_;
  std::unique_ptr<QueuePolicy> policy_;
  std::unique_ptr<QueuePolicy> urgent_ = make_fcfs();
  std::vector<CorePool> pools_;
  std::vector<Partition> partitions_;
  Recycler<BookingId, Booking> bookings_;
  std::optional<HostBooks> books_;  ///< Under node limits.
  FileBeliefs<HostId> files_;
  bool has_had_needs_ = false;
  bool has_job_news_ = false;  ///< Since the last drain. It may change where a policy files a task.
  bool is_sending_ = false;    ///< Files keep the agent busy, so its policy sees no free core.
  /// By kind, without ordinary tasks.
  std::unordered_map<HostId, std::array<std::size_t, kTaskKinds>> running_;
  /// By partition, the tasks that started before their barrier was passed; some no longer wait.
  mutable std::vector<std::vector<BookingId>> at_barrier_;
  std::unordered_map<JobId, Replicas> before_barrier_;
  std::unordered_set<JobId> given_up_;
  // Bounds on the tasks that wait. Memory is by width, GPUs, and whether all is on one host.
  std::uint32_t widest_waiting_ = 0;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, Bytes> most_memory_;
  Seconds timer_ = kNever;
  bool has_heartbeat_ = false;
  std::size_t waiting_ = 0;
  std::size_t waiting_cores_ = 0;
  Flops running_work_;
  std::size_t booked_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace echelon
