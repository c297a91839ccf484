#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>

#include "model/job_table.hpp"
#include "model/platform.hpp"
#include "model/trace.hpp"

namespace echelon {

/// An attempt, by the order of their ends.
enum class BarId : std::uint32_t {};
constexpr BarId kNoBar{std::numeric_limits<std::uint32_t>::max()};

/// The last thing that an attempt waited for.
enum class Holdup : std::uint8_t {
  kArrival,  ///< Its job's.
  kInput,
  kCore,
  kRoom,       ///< Memory or GPUs of its host.
  kRetry,      ///< The failure of its task's previous attempt.
  kQueue,      ///< An end elsewhere, upon which its queue moved.
  kMaps,       ///< A reduce that had started, and stalled.
  kNewPlan,    ///< Which moved it, or let it go first.
  kRepair,     ///< Of its host, under a queue policy.
  kOrder,      ///< From agents whose work takes time.
  kFiles,      ///< From the master, or others that were not sent ahead.
  kLostFiles,  ///< Its task was done before, and the loss of its outputs had to be noticed.
  kStraggler,  ///< A backup, for the attempt that it raced to be found slow.
};

/// An attempt, as a Gantt chart needs it.
struct Bar {
  Seconds eligible;  ///< Since when its task had no unfinished parent and no running attempt.
  Seconds start;
  Seconds end;
  float io = 0;        ///< The seconds of it that it read and wrote.
  float fetching = 0;  ///< Of a gap before it, data took at most so many seconds.
  JobId job{};
  TaskId task{};
  std::uint32_t number = 1;
  std::uint32_t cores = 1;
  std::uint32_t ranges_end = 0;  ///< In Schedule::ranges.
  BarId undone = kNoBar;  ///< The attempt that did its task before, and whose outputs were lost.
  BarId cause = kNoBar;
  Holdup holdup = Holdup::kArrival;
  Outcome outcome = Outcome::kDone;
  bool needs_cause = false;  ///< Whether it needed that attempt's task, and not only its place.
  bool is_backup = false;
  bool is_rigid = false;
  WorkflowId workflow{};
};

/// A time in which a host was down, or slower than stated.
struct Slowdown {
  HostId host{};
  Seconds start;
  Seconds end = kNever;
  double share = 0;  ///< Of its stated speed.
};

/// All that happened in a run.
struct Schedule {
  IdVector<BarId, Bar> bars;
  Names<BarId> names;
  std::vector<IdRange<SlotId>> ranges;
  std::vector<Slowdown> slowdowns;
  std::shared_ptr<const Workflow> workflow;  ///< That of the last job that is not rigid.
  std::map<WorkflowId, std::string> workflow_names;
  std::optional<Seconds> first_arrival;

  std::span<const IdRange<SlotId>> slots(BarId bar) const;
  /// The chain of causes that ends at the last finish, from its start on.
  std::vector<BarId> critical_path() const;
};

/// What the trace does not say of how a run's tasks come to start.
struct Dispatch {
  /// Under a plan, inputs travel while the task's core is still busy. Otherwise they are fetched
  /// once it has the core.
  bool is_planned = false;
  Seconds notice;  ///< From a failure until its host is missed.
  /// If transfers do not contend, only a new plan can explain an input that is late.
  bool may_contend = true;
  bool has_control_costs = false;
  bool fetches_at_start = false;  ///< Some files set out only once the task has its cores.
  bool has_node_limits = false;
  bool has_dispatcher = false;
  bool sends_ahead = false;  ///< Inputs may set out before the order to start their task.
  bool moves_files = true;   ///< Not so where all hosts share one file system.
  Seconds heartbeat;
};

/// Keeps a run's trace, and finds what held up each attempt.
class ScheduleRecorder final : public TraceSink {
 public:
  /// When data that is sent at a time gets there.
  using DataArrival = std::function<Seconds(HostId from, HostId to, Bytes size, Seconds sent)>;

  ScheduleRecorder(const Platform& platform, DataArrival data_arrival, Dispatch dispatch);

  void job_arrived(const Job& job) override;
  void attempt_ended(const Job& job, const Attempt& attempt) override;
  void job_ended(const Job& job) override { latest_.erase(job.id); }
  void job_failed(const Job& job, TaskId /*task*/) override { latest_.erase(job.id); }
  void outputs_lost(const Job& job, TaskId task) override;
  void host_changed(HostId host, Seconds time, Speed speed) override;

  /// Once the run is over.
  const Schedule& finish();

 private:
  struct Latest {
    IdVector<TaskId, BarId> of_task;      ///< The attempt that is done, or else the last to end.
    std::vector<BarId> maps = {};         ///< Those that are done.
    std::map<TaskId, BarId> undone = {};  ///< Until the task is done again.
  };
  struct Wait {
    Seconds until;
    BarId cause = kNoBar;
    Holdup holdup = Holdup::kArrival;
  };

  /// A change of a host, upon which tasks may be planned anew.
  struct News {
    Seconds heard;
    Seconds happened;
  };

  /// The attempt by which the parent was last done when `attempt` started.
  BarId source_of(const Latest& latest, TaskId parent, const Attempt& attempt) const;
  /// What storage, node limits and a dispatcher add to `due`.
  Wait until_files_or_room(const Job& job, const Attempt& attempt, const Latest& latest,
                           Wait due) const;
  /// The input that would be last on an idle network, if none were sent before `since`.
  Wait last_input(const Job& job, const Attempt& attempt, const Latest& latest,
                  Seconds since) const;
  /// Of a planned attempt that would have been ready at the end of `due`: why it was not.
  Wait until_ready(const Job& job, const Attempt& attempt, const Latest& latest, Wait due) const;
  /// Of one that could have started at the end of `due`: why it did not.
  Wait until_start(const Job& job, const Attempt& attempt, Wait due) const;
  Wait new_plan(const News& news, Seconds until, BarId earlier_cause) const;
  Wait until_order(const Job& job, const Attempt& attempt, const Latest& latest, Wait due) const;
  /// For how much of the time from the end of `cause` to its start it can have waited for data.
  Seconds fetching_time(const Job& job, const Attempt& attempt, const Latest& latest,
                        BarId cause) const;
  /// The last map that was done by then.
  BarId map_before(const Latest& latest, Seconds time) const;
  bool needs(const Job& job, const Attempt& attempt, const Wait& wait) const;
  /// What speculation and early reduces change of `due`, and of `bar.eligible`.
  Wait until_backup_or_maps(const Job& job, const Attempt& attempt, const Latest& latest, Wait due,
                            Bar& bar) const;
  /// Also puts off `bar.eligible` until the parents' ends.
  Wait last_wait(const Job& job, const Attempt& attempt, const Latest& latest, Bar& bar) const;
  bool has_stalled(const Job& job, const Attempt& attempt) const;
  BarId ended_at(Seconds time, NodeId preferred_cluster) const;
  HostId host_of(BarId bar) const;

  const Platform& platform_;
  DataArrival data_arrival_;
  Dispatch dispatch_;
  Schedule schedule_;
  JobTable<Latest> latest_;
  IdVector<SlotId, BarId> last_on_slot_;
  std::map<std::pair<HostId, TaskKind>, BarId> last_of_kind_;  ///< Of maps and reduces.
  std::map<HostId, std::size_t> open_slowdowns_;
  std::map<HostId, Seconds> last_repairs_;
  // Both in the order in which they are heard.
  std::vector<News> failures_and_repairs_;
  std::vector<News> speed_changes_;
};

}  // namespace echelon
