#pragma once

#include <set>

#include "network/flow_cap.hpp"
#include "network/flow_engine.hpp"

namespace echelon {

/// Transfers between the same two places with the same latency. Fair sharing moves them at one
/// rate, so a single flow with their joint weight carries them all, and changes its bottleneck for
/// them all.
class Bundle {
 public:
  /// `due` means that transfers have arrived, and must lead to take_arrived().
  Bundle(const Links& links, Seconds latency, std::function<void()> due);

  bool empty() const { return members_.empty(); }
  /// Returns the transfer's mark.
  Bytes add(TransferId transfer, Bytes size);
  /// Returns false, and keeps it, if it is arriving just now.
  bool remove(TransferId transfer, Bytes mark);
  std::vector<TransferId> take_arrived();

  struct Remains {
    std::vector<TransferId> arrived;
    std::vector<TransferId> cut_off;
  };
  /// Ends the flow, for good.
  Remains cut();

 private:
  /// Returns whether the flow is still on its way.
  bool catch_up();
  std::vector<TransferId> take_up_to(Bytes mark);
  /// Makes the flow end when the next member does.
  void aim();

  std::vector<LinkId> links_;
  double weight_;
  std::function<void()> due_;

  std::optional<FlowId> flow_;
  Bytes moved_;  ///< For a member that has been here from the start.
  /// Each with its mark: the value of `moved_` at which it has arrived.
  std::set<std::pair<Bytes, TransferId>> members_;
};

}  // namespace echelon
