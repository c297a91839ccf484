#pragma once

#include <algorithm>

#include "control/agent/outbox.hpp"
#include "control/agent/roster.hpp"
#include "control/decision.hpp"
#include "control/rules.hpp"

namespace echelon {

/// What an agent believes of a submaster right below it.
struct Submaster {
  NodeId id{};
  IdRange<SlotId> slots;  ///< Only to tell whether an address lies below it.
  bool manages_slaves = false;
  Speed own_speed;  ///< Of its own host, or else the nominal one.
  SiteId site{};    ///< Stands for all its slaves in estimates of transfers.
  BranchSummary summary;
  std::shared_ptr<const FreeWindows> first_windows = {};  ///< Where summaries have windows.
};

/// All that one agent knows of the platform. It has either slaves or submasters.
struct Beliefs {
  NodeId id{};
  NodeId parent{};  ///< The master is its own.
  std::size_t platform_hosts = 0;
  double share_of_cores = 1;
  Roster slaves = {};
  std::vector<Submaster> submasters = {};
  std::size_t widest_below = 0;                      ///< Over the submasters' summaries.
  std::shared_ptr<plugin::Summary> summarizer = {};  ///< A plugin's, once it has been asked.

  bool is_master() const { return id == kMaster; }
  bool manages_slaves() const { return submasters.empty(); }
  /// The widest task that can run below this agent at present.
  std::size_t widest() const { return manages_slaves() ? slaves.widest() : widest_below; }

  bool can_hold(const Needs& needs, std::uint32_t width) const {
    if (!needs.is_any()) {
      return widest() >= width;
    }
    return slaves.kinds().can_hold(needs, width) ||
           std::ranges::any_of(submasters, [&](const Submaster& submaster) {
             return submaster.summary.kinds.can_hold(needs, width);
           });
  }

  std::size_t position_of(NodeId submaster) const {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(submasters, submaster, {}, &Submaster::id) - submasters.begin());
  }

  /// What it tells the agent above.
  BranchSummary summary() const {
    BranchSummary all = slaves.summary(slaves.hosts());
    for (const Submaster& submaster : submasters) {
      all += submaster.summary;
    }
    return all;
  }
};

/// What the parts of one agent share.
struct AgentContext {
  const Rules& rules;
  const SiteRoutes& routes;
  Beliefs& beliefs;
  Outbox& out;
  AgentFigures& figures;
  AgentSink& events;
  DecisionSink* decisions;  ///< May be null.

  /// Who is to hear what becomes of the tasks in the agent's queue.
  NodeId keeper() const { return rules.mode.delegates() ? beliefs.id : beliefs.parent; }
};

// Bytes that an agent is taken to hold, beside its records of targets. They are assumptions.
constexpr std::size_t kBytesPerTask = 32;
constexpr std::size_t kBytesPerEdge = 16;

}  // namespace echelon
