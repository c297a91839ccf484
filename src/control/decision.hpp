#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

/// What a level can give a task to.
struct Destination {
  std::optional<NodeId> submaster;
  SlotId slot{};  ///< Where it is no submaster.

  bool operator==(const Destination&) const = default;
};

/// What a level believed of a destination when it chose.
struct Candidate {
  Destination destination;
  Speed speed;  ///< At which it runs one task.
  std::size_t cores = 1;
  Seconds start;
  Seconds finish;  ///< kNever if the task does not fit.
};

/// A figure that a scheduler went by.
struct Note {
  JobId job{};
  TaskId task{};
  NodeId level{};
  std::optional<Destination> destination;  ///< If it is about one.
  std::string_view label;
  double value = 0;
};

/// One level's choice for one task.
struct Decision {
  enum class Rule : std::uint8_t {
    kQueue,  ///< A queue policy starts the task, or a router passes it on.
    kEarliestFinish,
    kLeastLoad,  ///< The candidates' times are loads, before and after.
    kOwnChoice,  ///< The scheduler named the target.
    kInGroup,    ///< The task goes with its leader, to where that finishes first.
  };

  JobId job{};
  TaskId task{};
  NodeId level{};
  std::optional<NodeId> submaster = {};  ///< The choice, unless it is `slot`.
  SlotId slot{};
  std::optional<Seconds> finish = {};  ///< Where the level expects a time.
  Seconds deadline = kNever;           ///< A submaster that cannot beat it does not get the task.
  Rule rule = Rule::kQueue;
  Seconds time = {};
  std::span<const Candidate> candidates = {};  ///< Only where reasons are wanted.
  TaskId leader = {};                          ///< The first task of its group.
};

/// Whether a task that is chosen for in this way waits in a queue, and not in a plan.
inline bool leads_to_queue(Decision::Rule rule) {
  return rule == Decision::Rule::kQueue || rule == Decision::Rule::kInGroup;
}

class DecisionSink {
 public:
  virtual ~DecisionSink() = default;
  virtual void decided(const Decision& decision) = 0;

  /// Whether to list the task's candidates and pass its notes on, which takes time.
  virtual bool wants_reasons(JobId /*job*/, TaskId /*task*/) const { return false; }
  virtual void noted(const Note& /*note*/) {}
  /// Why a batch system keeps the task waiting from `time` on. The reason is empty once it starts.
  virtual void held_up(TaskRef /*task*/, Seconds /*time*/, std::string_view /*reason*/) {}
};

/// The time that tasks have spent in a batch system's queue, by the limit that held them. The rest
/// has no name.
using WaitingByLimit = std::map<std::string_view, Seconds>;

/// What one agent has counted. docs/output.md defines the figures that are made of these.
struct AgentFigures {
  std::uint64_t targets = 0;
  std::uint64_t state_bytes = 0;
  std::uint64_t peak_bytes = 0;
  std::uint64_t reports = 0;
  std::uint64_t messages_in = 0;
  std::uint64_t messages_out = 0;
  std::uint64_t examined = 0;
  std::uint64_t refusals = 0;
  std::uint64_t handed_back = 0;
  std::uint64_t groups = 0;
  std::uint64_t longest_queue = 0;
  WaitingByLimit waiting = {};
  std::optional<Seconds>
      planned_finish;  ///< When it expected all jobs to end, as it first planned each.
};

}  // namespace echelon
