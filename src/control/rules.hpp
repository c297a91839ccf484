#pragma once

#include "control/mode.hpp"
#include "model/storage.hpp"
#include "policy/list/scheduler.hpp"
#include "policy/plugged/plugged.hpp"
#include "policy/queue/queue_policy.hpp"
#include "policy/speculation/speculator.hpp"

namespace echelon {

struct SlurmSite;

/// The agents that run an online policy.
enum class Seat : std::uint8_t { kAllAgents, kMasterOnly, kOverHosts };

/// One of the first two is set.
struct SchedulerChoice {
  MakeScheduler plans;
  std::function<std::unique_ptr<QueuePolicy>()> queues;
  bool is_random = false;  ///< The seed may change its choices.
  std::string name = {};
  bool is_plugged_in = false;
  bool goes_by_rank = false;  ///< It takes tasks by upward rank, each to its earliest finish.
  /// Where set, it takes the place of `queues` for tasks that have tickets.
  std::function<std::unique_ptr<QueuePolicy>(const SlurmSite&)> site_queues = {};
  /// Where set, it decides at the agents of its `seat`, and `queues` serves the others.
  Plugged<plugin::Policy> online = {};
  Seat seat = Seat::kAllAgents;
};

/// For an agent with these hosts.
using MakeSpeculator =
    std::function<std::unique_ptr<Speculator>(const Descriptions*, IdRange<HostId>)>;

/// When submasters pass new speeds on. With neither, schedulers keep to the stated speeds.
struct Refresh {
  std::optional<Seconds> period;
  std::optional<double> change;  ///< Of a cluster's summed speed, as a share.

  bool is_on() const { return period || change; }
};

/// What each agent pays. With these, messages also travel for their routes' latency.
struct ControlCosts {
  Seconds decide;   ///< For each assignment.
  Seconds message;  ///< For each message sent or received.
  Seconds task;     ///< For each task that such a message names.
  Bytes memory = Bytes::infinite();
  std::size_t batch = 1;  ///< The most messages of one cycle, to one receiver, that go as one.
  bool has_latency =
      true;  ///< Not where control is free, and messages wait only for failed agents.
};

struct InformationCosts {
  enum class Kind : std::uint8_t { kPerfect, kPolling, kDirectory };

  Kind kind = Kind::kPerfect;
  Seconds dispatch;  ///< Of the scheduler, for each task.
  Seconds poll;      ///< Of the scheduler, for each target asked.
  Seconds poll_job;  ///< Of the scheduler, for each job whose state it reads in a round.
  Seconds query;     ///< Of the server.
  Seconds update;    ///< Of the server, for each entry written.
  Seconds delay;     ///< Until an event's update reaches the server.
  Seconds period;    ///< Between reports of load; zero reports each change.

  /// Whether a change of load reaches a scheduler that has no reason to ask.
  bool announces_load() const { return kind != Kind::kPolling; }
};

/// How the master and the submasters behave.
struct Rules {
  Mode mode;
  SchedulerChoice scheduler;
  Speed nominal_speed;  ///< What a master assumes of submasters whose speed it does not know.
  MakeSpeculator speculator = {};            ///< Empty for none.
  std::optional<ControlCosts> control = {};  ///< Nothing if control is free.
  InformationCosts information = {};
  Refresh refresh = {};
  Seconds heartbeat{3};
  Seconds notice = {};            ///< From a failure until its host is missed.
  std::size_t most_failures = 1;  ///< Of one task, at which its job is given up.
  std::uint64_t seed = 1;
  StorageModel storage = {};
  Overheads overheads = {};
  bool has_node_limits = false;  ///< A task's threads, memory and GPUs must fit its hosts.
  bool adopts = true;    ///< An agent does the work of a submaster that it has noticed to be down.
  std::size_t lots = 0;  ///< The most tasks in one call for bids; zero for no bids.
  Plugged<plugin::Priority> priority = {};
  Plugged<plugin::Summary> summary = {};
  std::string plugged_speculator = {};         ///< Its title, if `speculator` is a plugin's.
  const Descriptions* descriptions = nullptr;  ///< A Simulation sets it for plugins.

  bool has_plugins() const {
    return scheduler.is_plugged_in || priority || summary || !plugged_speculator.empty();
  }
  bool takes_bids() const { return lots > 0 && mode.has_windows() && scheduler.plans; }
  bool agents_pay() const {
    return control || storage.is_blocking || information.kind != InformationCosts::Kind::kPerfect;
  }
  /// Whether messages and news take no time.
  bool is_instant() const {
    return !control && information.kind == InformationCosts::Kind::kPerfect;
  }
  /// Whether tasks are sent to their cores ahead of time. If not, they wait in the agents' queues.
  bool reserves_cores() const {
    return scheduler.plans && mode.execution == ExecutionOrder::kPlanned && !mode.delegates();
  }
};

}  // namespace echelon
