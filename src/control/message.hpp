#pragma once

#include <memory>

#include "control/group_messages.hpp"
#include "control/slave_messages.hpp"
#include "model/summary.hpp"
#include "policy/list/job_estimate.hpp"
#include "policy/queue/queue_policy.hpp"
#include "policy/targets.hpp"

// What agents tell each other. docs/architecture.md shows these messages in order.

namespace echelon {

// About jobs.

struct JobSubmitted {
  static constexpr std::string_view kName = "job submitted";

  std::shared_ptr<const JobEstimate> job;
};

/// Goes down to every agent, where tasks wait in queues.
struct JobNotice {
  static constexpr std::string_view kName = "job notice";
  enum class Kind : std::uint8_t { kHasBarrier, kPastBarrier, kGivenUp, kHasFiles, kOver };

  JobId job{};
  Kind kind{};
  Replicas replicas = {};  ///< Of the inputs before the barrier.
  std::shared_ptr<const JobEstimate> estimate =
      {};  ///< With kHasFiles; kOver then follows in the end.
};

/// Goes up to the master when a task ends or leaves a queue.
struct TaskLeft {
  static constexpr std::string_view kName = "task left";

  TaskRef task;
  std::optional<WaitingTask> routed = {};  ///< If the routers above count its work.
  std::optional<Seconds> start = {};       ///< If they were told of its start.
  std::optional<Address> outputs = {};     ///< If it is done.
  bool is_returned = false;                ///< For the master to route again.
};

/// Goes up to the master when hosts have failed, come back or changed speed.
struct SummaryChanged {
  static constexpr std::string_view kName = "summary";

  BranchSummary summary;
};

// For queues.

/// Hands a ready task to a submaster.
struct TaskRouted {
  static constexpr std::string_view kName = "task routed";

  WaitingTask task;
  Seconds valid_from;
  // The sender's own notes, which a refusal brings back.
  std::vector<TargetId> refused_by;
  std::uint64_t summaries_read = 0;
};

/// No cluster of the submaster has enough cores that are up.
struct TaskRefused {
  static constexpr std::string_view kName = "task refused";

  TaskRouted routed;
};

struct TaskStarted {
  static constexpr std::string_view kName = "task started";

  WaitingTask task;
  Seconds time;
};

/// A cluster is to return this much waiting work; a submaster over others is to keep this much.
struct Rebalance {
  static constexpr std::string_view kName = "rebalance";

  Flops work;
};

/// What a submaster's online policy tells that of the agent above.
struct PolicyReport {
  static constexpr std::string_view kName = "policy report";

  std::vector<double> figures;
};

// For plans.

/// What the levels above know of a placed task.
struct PlacedTask {
  Seconds expected;  ///< Its finish, by the lowest of them that handled it.
  Seconds planned;   ///< Its finish on its cores, where plans have times.
  Address address;   ///< Without a reply, the first one of the submaster that got the task.
};

struct Dependency {
  TaskId parent{};
  Bytes bytes;
  PlacedTask placed;
};

struct PlacementTerms {
  TaskId task{};
  /// When the master took the task up. All agents plan from then, since a quote made later would
  /// always miss the master's bound, and quotes made in turn could not be compared.
  Seconds time;
  Seconds to_beat = kNever;
  Seconds commit_by = kNever;
  bool wants_reply = false;
};

/// Asks a submaster to place a task at once if it would finish by `commit_by`, and otherwise for a
/// Quote.
struct PlacementRequest : PlacementTerms {
  static constexpr std::string_view kName = "placement request";

  std::shared_ptr<const JobEstimate> job;
  PlanId plan{};
  SmallVector<Dependency, 5> inputs;
};

struct Quote {
  static constexpr std::string_view kName = "quote";

  Seconds finish = kNever;  ///< kNever unless it beats `to_beat`.
  bool is_refusal = false;  ///< No cluster of the submaster has enough cores.
};

/// Tells a submaster to place the task as it has just quoted.
struct Award {
  static constexpr std::string_view kName = "award";
};

struct Placed {
  static constexpr std::string_view kName = "placed";

  Seconds finish;
  Address address;
  std::shared_ptr<const FreeWindows> windows;  ///< Null where summaries have none.
};

/// A task that is soon to be placed.
struct Lot {
  TaskId task{};
  bool has_all_inputs = false;
  std::vector<Dependency> inputs = {};  ///< From the parents that are placed.
};

/// Goes down to every cluster, which answers with Bids and commits nothing.
struct CallForBids {
  static constexpr std::string_view kName = "call for bids";

  std::shared_ptr<const JobEstimate> job;
  PlanId plan{};
  Seconds time;
  MeanCosts means;  ///< The master's, so that all levels find the same critical path.
  std::shared_ptr<const std::vector<Lot>> lots;
};

struct Bids {
  static constexpr std::string_view kName = "bids";

  std::vector<Bid> on_lots;
  Seconds path_time = kNever;  ///< See Scheduler::path_time().
};

/// A submaster's answer to a Recall.
struct Status {
  static constexpr std::string_view kName = "status";

  struct Kept {
    std::pair<std::uint64_t, TaskRef> key;  ///< That of its Holding.
    Address address;
    Seconds finish;
    std::vector<Flops> work;  ///< For each of its cores that is up.
  };

  BranchSummary summary;
  std::shared_ptr<const FreeWindows> windows = {};
  std::vector<Kept> kept = {};
};

using Message = std::variant<AttemptEnded, HostState, HostSpeed, Heartbeat, JobOver, Holdings,
                             TasksLost, JobSubmitted, JobNotice, TaskLeft, SummaryChanged,
                             TaskRouted, TaskRefused, TaskStarted, Rebalance, PlacementRequest,
                             Quote, Award, Placed, Recall, Status, Groups, GroupsReturned,
                             ParentsDone, LoadReport, Yield, CallForBids, Bids, PolicyReport>;

}  // namespace echelon
