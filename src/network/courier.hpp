#pragma once

#include <functional>
#include <memory>

#include "network/delivery.hpp"
#include "network/flow_engine.hpp"
#include "network/testbed.hpp"

namespace echelon {

class Traffic;

/// Carries data between hosts, as the testbed's transfer model says. Transfers that contend move
/// only under engine::run().
class Courier {
 public:
  /// Gets a transfer whose end was not known at its start, and the time at which it has ended.
  using Arrived = std::function<void(Delivery delivery, Seconds time)>;

  Courier(const Testbed& testbed, Arrived arrived);
  ~Courier();

  /// Returns the time of arrival if that is certain, which may be kNever. If not, and the transfer
  /// can never get through, nothing more is heard of it.
  std::optional<Seconds> send(HostId from, HostId to, Bytes size, Seconds now, Delivery delivery);
  std::optional<Seconds> send(const Way& way, Bytes size, Seconds now, Delivery delivery);
  /// Ends the contending transfers whose deliveries lie in this range.
  void call_off(Delivery first, Delivery last, Seconds now);

 private:
  const Testbed& testbed_;
  std::unique_ptr<Traffic> traffic_;  ///< Null unless transfers contend.
};

}  // namespace echelon
