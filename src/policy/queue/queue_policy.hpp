#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/ids.hpp"
#include "model/slots.hpp"
#include "model/task_kind.hpp"
#include "model/ticket.hpp"
#include "model/units.hpp"
#include "policy/queue/host_books.hpp"

namespace echelon {

class PluggedPriority;

/// A task whose parents are done.
struct WaitingTask {
  std::uint64_t order = 0;  ///< Lower came first; no two are equal.
  JobId job{};
  TaskId task{};
  Flops work;  ///< As estimated, for each core.
  std::uint32_t width = 1;
  TaskKind kind = TaskKind::kOrdinary;
  bool is_urgent = false;
  Needs needs = {};         ///< Only under node limits.
  Ticket ticket = nullptr;  ///< Only under a batch system.
  std::uint32_t place =
      0;  ///< Among the tasks of its job that a submaster holds, if it holds groups.
};

/// A task from its start until its cores are free again. The ids are small, and are reused.
enum class StartId : std::uint32_t {};

/// An attempt that has just got its cores.
struct Started {
  const WaitingTask& task;
  StartId id;
  const SlotRanges& slots;
  Seconds end;  ///< As expected.
  bool is_backup;
};

/// An attempt whose cores are free again.
struct Stopped {
  const WaitingTask& task;
  StartId id;
  std::size_t partition;
  const SlotRanges& slots;
  Seconds expected;  ///< The end that Started gave.
  Seconds time;
  bool is_done;
};

/// The cores of one cluster, as last reported. No task spans two partitions.
struct Partition {
  std::size_t cores = 0;
  std::size_t free = 0;
  Speed slowest;
  /// The widths of the running tasks, by when they should end. A task that overruns lies in the
  /// past.
  std::multimap<Seconds, std::uint32_t> ends;
};

struct HostLoad {
  HostId host{};
  std::size_t cores = 0;
  std::size_t free = 0;
  std::array<std::size_t, kTaskKinds> running{};
};

/// The cores of one level: a cluster's, or in `flat` those of all clusters.
class Cores {
 public:
  virtual ~Cores() = default;

  virtual std::span<const Partition> partitions() const = 0;
  /// Starts a task on the fastest free cores of a partition. Returns when it should end.
  virtual Seconds start(const WaitingTask& task, std::size_t partition) = 0;

  // Under node limits.

  virtual const HostBooks& books() const = 0;
  /// Starts the task on the best hosts that have room, if any do.
  virtual bool try_to_start(const WaitingTask& task) = 0;
  virtual StartId start_on(const WaitingTask& task, const HostShares& shares) = 0;
  /// Kills a task, which then comes to the queue again.
  virtual void preempt(StartId run) = 0;
  /// From the one that holds the most bytes down.
  virtual std::vector<HostId> hosts_with_inputs(const WaitingTask& task) const = 0;

  // For policies that choose the host.
  virtual std::vector<HostLoad> hosts_with_free_cores() const = 0;
  virtual std::size_t free_cores(HostId host) const = 0;
  virtual void start_on(const WaitingTask& task, HostId host) = 0;
  /// Starts a second attempt of a task of one core. The host must have room.
  virtual void back_up(StartId run, HostId host) = 0;
  virtual void start_on(const WaitingTask& task, SlotId slot) = 0;
  /// One must be free.
  virtual SlotId fastest_free(std::size_t partition) const = 0;
  /// Visits the hosts that hold some of the task's input files, with the time that this saves.
  virtual void for_each_holder(const WaitingTask& task,
                               const std::function<void(HostId, Seconds)>& visit) const = 0;
  /// The hosts of this level that hold a map's input.
  virtual std::vector<HostId> holders(const WaitingTask& map) const = 0;
  /// No, if the reduce would wait for maps, and half of the host's cluster does so already.
  virtual bool may_start(const WaitingTask& reduce, HostId host) const = 0;

  // For whoever asks why a task waits.
  virtual bool is_watched(const WaitingTask& task) const = 0;
  /// From now on, this holds it up. Nothing does once it starts.
  virtual void tell_reason(const WaitingTask& task, std::string_view reason) = 0;
  virtual void tell_figure(const WaitingTask& task, std::string_view label, double value) = 0;
  /// Tasks have together waited so much longer for a limit, or with no name, for anything else.
  virtual void tell_waiting(std::string_view limit, Seconds time) = 0;
};

/// Keeps the tasks that wait at one level, and starts them as cores come free.
class QueuePolicy {
 public:
  virtual ~QueuePolicy() = default;

  /// Some partition has enough cores for it.
  virtual void push(const WaitingTask& task, const Cores& cores) = 0;
  /// Starts what can start. Returns when to call it again even if nothing happens, or kNever.
  virtual Seconds schedule(Seconds now, Cores& cores) = 0;
  /// Gives up all waiting tasks, in any order.
  virtual std::vector<WaitingTask> drain() = 0;
  /// Gives up the task that came last, without a walk through the others. Nothing if none waits, or
  /// if the policy can give up those that wait only by drain().
  virtual std::optional<WaitingTask> take_newest() { return std::nullopt; }
  /// Whether a task waits that would go before a backup of this kind.
  virtual bool has_waiting(TaskKind kind) const = 0;

  // These tell of each attempt, whoever has started it, and of backups too.
  virtual void started(const Started& /*run*/) {}
  virtual void stopped(const Stopped& /*run*/) {}

  virtual void given_up(JobId /*job*/) {}
  /// The cores changed, or somebody else took some.
  virtual void disturbed() {}
  /// Comes before disturbed() if the cores changed.
  virtual void roster_changed() {}

  /// Returns whether it has priorities of its own, and lets this one take their place.
  virtual bool take_priority(const PluggedPriority& /*priority*/) { return false; }

  /// Whether it holds cores back for waiting tasks.
  virtual bool reserves() const { return false; }
  /// For a policy that only counts cores: one to take its place when tasks need more than that.
  virtual std::unique_ptr<QueuePolicy> by_host() const { return nullptr; }

  // For MapReduce.
  /// The share of a job's maps after which its reduces may start.
  virtual double slow_start() const { return 1; }
  virtual bool has_room(const HostLoad& load, TaskKind /*kind*/) const { return load.free > 0; }
  virtual bool waits_for_heartbeat() const { return false; }
  virtual void heartbeat(Cores& /*cores*/) {}
};

/// Of the partitions that `is_allowed` and that have `width` free cores: the fastest, and then the
/// one that has fewest free.
template <class IsAllowed>
std::optional<std::size_t> best_free_partition(std::span<const Partition> partitions,
                                               std::size_t width, const IsAllowed& is_allowed) {
  std::optional<std::size_t> best;
  for (std::size_t at = 0; at < partitions.size(); ++at) {
    const Partition& here = partitions[at];
    if (here.free >= width && is_allowed(at) &&
        (!best || here.slowest > partitions[*best].slowest ||
         (here.slowest == partitions[*best].slowest && here.free < partitions[*best].free))) {
      best = at;
    }
  }
  return best;
}

inline std::optional<std::size_t> best_free_partition(std::span<const Partition> partitions,
                                                      std::size_t width) {
  return best_free_partition(partitions, width, [](std::size_t) { return true; });
}

/// Waiting tasks by their order.
using TaskLine = std::map<std::uint64_t, WaitingTask>;

inline std::vector<WaitingTask> take_all(TaskLine& line, std::vector<WaitingTask> others = {}) {
  for (const auto& entry : line) {
    others.push_back(entry.second);
  }
  line.clear();
  return others;
}

inline std::optional<WaitingTask> take_last(TaskLine& line) {
  return line.empty() ? std::nullopt : std::optional(line.extract(std::prev(line.end())).mapped());
}

std::unique_ptr<QueuePolicy> make_fcfs();
std::unique_ptr<QueuePolicy> make_easy();
/// Only the first `depth` waiting tasks have reservations and may start.
std::unique_ptr<QueuePolicy> make_conservative(std::size_t depth);

/// Like Slurm's bf_max_job_test, this bounds the cost of a pass of `easy` that goes by hosts.
constexpr std::size_t kMostTasksTried = 1000;

std::unique_ptr<QueuePolicy> make_easy_by_host();
/// A task that has overrun its estimate is assumed to take `overrun_grace` more.
std::unique_ptr<QueuePolicy> make_conservative_by_host(std::size_t depth, Seconds overrun_grace);

struct PullSettings {
  // For each host. Nothing lets maps have all its cores, and reduces half, rounded up.
  std::optional<std::size_t> map_slots;
  std::optional<std::size_t> reduce_slots;
  double slow_start = 0;
};
std::unique_ptr<QueuePolicy> make_pull(const PullSettings& settings);

}  // namespace echelon
