#pragma once

#include "control/transport/transport.hpp"
#include "model/network.hpp"
#include "model/platform.hpp"

namespace echelon::test {

/// One core of a reservation.
struct Placement {
  TaskId task{};
  SlotId slot{};
  Seconds start;
  Seconds finish;
};

const Mode& mode_named(std::string_view name);

/// The agents of a platform, with slaves that only note their orders.
class PlanningAgents final : private OrderSink {
 public:
  /// The references must outlive it; `decisions` may be null.
  PlanningAgents(const Platform& platform, const Network& network, std::string_view mode,
                 MakeScheduler scheduler, DecisionSink* decisions = nullptr);

  /// In the order in which the reservations came. Across submasters, that is the order of placement
  /// only if there are `decisions`.
  std::vector<Placement> plan(JobEstimate job, Seconds now = {});
  /// Reports that a core is rid of so much work.
  void complete(SlotId slot, Flops work);
  AgentFigures master() const { return transport_.mailbox(kMaster).agent().figures(); }

 private:
  void carry_out(NodeId agent, Order&& order) override;
  void send_inputs(const Start& /*order*/) override {}
  bool has_reserved(TaskRef /*task*/, HostId /*host*/) const override { return false; }

  const Platform& platform_;
  Rules rules_;
  EventQueue events_;
  AgentSink observer_;
  Transport transport_;
  std::size_t jobs_ = 0;
  std::vector<Placement> placements_;
};

}  // namespace echelon::test
