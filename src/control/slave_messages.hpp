#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "model/agent_events.hpp"
#include "model/resources.hpp"
#include "model/slots.hpp"
#include "policy/speculation/speculator.hpp"

// What an agent orders its slaves to do, and what they report to it.

namespace echelon {

/// An agent's own name for the cores that it has given to an attempt from its queue.
enum class BookingId : std::uint32_t {};

/// The master numbers the plans that it makes, from one.
enum class PlanId : std::uint64_t {};

// Reports.

struct AttemptEnded {
  static constexpr std::string_view kName = "attempt ended";

  struct Completion {
    /// Another attempt of the task, which still runs.
    std::optional<std::pair<AttemptId, HostId>> rival;
    FinishReport report;
    std::size_t tasks_of_kind = 0;  ///< In its job.
  };

  TaskRef task;
  HostId host{};
  SlotRanges slots;
  BookingId booking{};
  std::optional<Flops> reserved = {};  ///< The estimate under which a plan gave it each core.
  std::optional<Completion> completion = {};  ///< Nothing unless the task is now done.
};

struct HostState {
  static constexpr std::string_view kName = "host state";

  HostId host{};
  bool is_up = false;
};

struct HostSpeed {
  static constexpr std::string_view kName = "host speed";

  HostId host{};
  Speed speed;
};

/// The progress reports of one agent's slaves at one heartbeat: a message from each host.
struct Heartbeat {
  static constexpr std::string_view kName = "progress";

  struct Running {
    ReportId id{};
    TaskRef task;
    BookingId booking{};
    Seconds job_start;
    ProgressReport progress;
  };

  Seconds time;
  std::size_t hosts = 0;
  std::vector<Running> running = {};
  std::size_t backups = 0;
  std::uint64_t backup_orders = 0;  ///< That have reached the slaves since the run began.
  std::vector<SlotId> idle = {};    ///< Under a plan, the cores that have no ready task.
};

/// The slaves are done with a job, so a speculator can drop what it has kept on it. It costs
/// nothing.
struct JobOver {
  static constexpr std::string_view kName = "job over";

  JobId job{};
};

/// A task that stays where it is when all others are planned anew: it runs, or it is next on idle
/// cores and its inputs are under way.
struct Holding {
  static constexpr std::uint64_t kNotRunning = ~std::uint64_t{0};

  std::uint64_t order = 0;  ///< Among those that run.
  TaskRef task;
  SlotRanges slots;
  Flops work_left;
  Needs needs = {};

  std::pair<std::uint64_t, TaskRef> key() const { return {order, task}; }
};

/// The answers to a Recall: a message from each host.
struct Holdings {
  static constexpr std::string_view kName = "holdings";

  std::size_t hosts = 0;
  std::vector<Holding> tasks = {};
};

/// Attempts that ended without a result. It goes on up to the master.
struct TasksLost {
  static constexpr std::string_view kName = "tasks lost";

  struct Loss {
    TaskRef task;
    bool has_failed = false;  ///< If not, it was refused or evicted, which is no fault of the task.
    bool has_rival = false;   ///< Another attempt of the task is left.
  };

  std::vector<Loss> losses;
  std::vector<TaskRef> reopened = {};  ///< They were done, but files that they wrote are lost.
};

// Orders.

/// Run the task on these cores in its turn, and have its inputs sent ahead. A core takes its tasks
/// in order of (start, finish), and then of their arrival. The times are zero in a plan without
/// times.
struct Reserve {
  static constexpr std::string_view kName = "reserve";

  TaskRef task;
  HostId host{};
  SlotRanges slots;
  Seconds start;
  Seconds finish;
  PlanId plan{};
  Seconds valid_from = {};  ///< The transport sets it.
};

/// All of a plan's reservations are made.
struct PlanClosed {
  static constexpr std::string_view kName = "plan closed";

  JobId job{};
  std::vector<TaskId> unplaced;  ///< They lose the places that they had.
};

/// The attempt that a backup is to race: as a heartbeat has named it, or else by its booking.
using Straggler = std::variant<AttemptId, std::pair<SlotId, BookingId>>;

/// Take these free cores now, fetch the task's inputs, and run it.
struct Start {
  static constexpr std::string_view kName = "start";

  TaskRef task;
  HostId host{};
  SlotRanges slots;
  BookingId booking{};
  Seconds valid_from;
  std::optional<Straggler> backs_up;
};

/// Send the task's inputs to this host, where it will most likely start.
struct Fetch {
  static constexpr std::string_view kName = "fetch";

  TaskRef task;
  HostId host{};
};

struct Kill {
  static constexpr std::string_view kName = "kill";

  TaskRef task;
  HostId host{};
  AttemptId attempt{};
};

/// Let only the first `keep` of these attempts live on.
struct Evict {
  static constexpr std::string_view kName = "evict";

  std::vector<std::pair<SlotId, BookingId>> attempts;
  std::size_t keep = 0;
};

/// The agent has taken note of these states, and gives up the attempts that the hosts have lost.
struct WriteOff {
  static constexpr std::string_view kName = "write off";

  std::vector<HostState> hosts;
};

/// Drop the reservations that have not started, and tell what stays. It goes down from the master.
struct Recall {
  static constexpr std::string_view kName = "recall";

  std::size_t hosts = 1;  ///< How many get it.
};

/// The master gives a job up, because `task` has failed too often.
struct Abandon {
  static constexpr std::string_view kName = "abandon";

  TaskRef task;
};

using Order =
    std::variant<Reserve, PlanClosed, Start, Fetch, Kill, Evict, WriteOff, Recall, Abandon>;

}  // namespace echelon
