#pragma once

#include <set>

#include "cluster/reservations.hpp"
#include "control/ports.hpp"
#include "control/rules.hpp"

namespace echelon {

/// The true side of a run: the hosts and the jobs on them. It carries out the agents' orders, and
/// reports to each agent what its own slaves see.
class Slaves final : public OrderSink, private Reservations::Hosts {
 public:
  /// The references must outlive it.
  Slaves(const Platform& platform, const Rules& rules, const HostSpeeds& speeds, EventQueue& events,
         Stager& stager, ReportSink& reports, TraceSink& trace);

  void admit(Job&& job);
  void carry_out(NodeId agent, Order&& order) override;
  bool has_reserved(TaskRef task, HostId host) const override;
  void send_inputs(const Start& order) override;

  // Events.
  void attempt_due(const EventSubject& subject);
  void input_arrived(Delivery delivery);
  void host_changed(HostId host, Speed before);

  /// Tasks at a barrier hear of new outputs at heartbeats, and of the last one at once.
  void announce_outputs();
  bool has_new_outputs() const { return has_new_outputs_; }
  void start_reserved_tasks();
  void report_progress();

  const ActiveJobs& jobs() const { return jobs_; }
  const Executor& executor() const { return executor_; }
  bool is_written_off(HostId host) const { return is_written_off_[index(host)]; }
  std::uint64_t tasks_reopened() const { return tasks_reopened_; }
  std::uint64_t tasks_moved() const { return reservations_ ? reservations_->tasks_moved() : 0; }

 private:
  NodeId agent_of(HostId host) const {
    return rules_.mode.has_submasters() ? platform_.hosts[host].cluster : kMaster;
  }
  bool is_written_off(SlotId slot) const override {
    return is_written_off(platform_.host_of_slot[slot]);
  }
  void kill(AttemptId attempt) override;
  /// Frees the cores of an attempt that is over, and reports that.
  void release(AttemptId attempt, const AttemptEnded::Completion* completion = nullptr);
  AttemptEnded::Completion completion_of(AttemptId attempt);
  void kill_all(const ActiveJob& job);
  void retire(JobId job);
  void report_state(HostId host);
  void add_idle_cores(NodeId agent, Heartbeat& heartbeat);
  void count_sender(HostId host, Heartbeat& heartbeat);

  // In slave_orders.cpp.
  void obey(NodeId agent, const Reserve& order) { reservations_->take(agent, order); }
  void obey(NodeId /*agent*/, const PlanClosed& order) { reservations_->close(order); }
  void obey(NodeId agent, const Start& order);
  void obey(NodeId /*agent*/, const Fetch& order) { executor_.fetch_ahead(order.task, order.host); }
  void obey(NodeId agent, const Kill& order);
  void obey(NodeId agent, const Evict& order);
  void obey(NodeId agent, const WriteOff& order);
  void obey(NodeId agent, const Recall& order);
  void obey(NodeId agent, const Abandon& order);
  std::optional<AttemptId> attempt_of(const Straggler& straggler) const;
  bool may_start(const Start& order) const;
  bool has_room(const Start& order) const;
  /// For an attempt that is about to end without a result; nothing if nobody needs it any more.
  std::optional<TasksLost::Loss> loss_of(AttemptId attempt, bool has_failed);

  // In lost_outputs.cpp.
  /// Has the writers run again of the files that the host lost and that tasks have yet to read.
  void remake_lost_files(NodeId agent, HostId host);
  void reopen(FileRef missed, std::vector<TaskRef>& reopened);

  const Platform& platform_;
  const Rules& rules_;
  const HostSpeeds& speeds_;
  EventQueue& events_;
  Stager& stager_;
  ReportSink& reports_;
  TraceSink& trace_;
  ActiveJobs jobs_;
  Executor executor_;
  std::optional<Reservations> reservations_;
  std::vector<bool> is_written_off_;
  std::unordered_map<HostId, std::size_t> unnoticed_;  ///< Failures.
  IdVector<HostId, Seconds> last_report_;              ///< Of progress.
  std::uint64_t progress_reports_ = 0;
  Seconds last_heartbeat_;
  IdVector<NodeId, std::uint64_t> backup_orders_;
  std::set<std::pair<JobId, NodeId>> told_of_;  ///< The agents whose speculators know of a job.
  bool has_new_outputs_ = false;
  bool outgrows_caches_ = false;  ///< A job has, so it pays to load what is needed ahead of time.
  std::unordered_map<HostId, std::vector<FileRef>> lost_files_;  ///< Until that is noticed.
  std::uint64_t tasks_reopened_ = 0;
};

}  // namespace echelon
