#pragma once

#include <functional>

#include "control/message.hpp"

namespace echelon {

/// What happened, of which an agent's scheduler is to learn.
enum class Happening : std::uint8_t {
  kMembership,  ///< A target joined or left, or its summary changed.
  kJob,         ///< A job or a task arrived, started or ended.
  kLoad,        ///< A slave's speed changed.
  kOwnTimer,    ///< Nothing but the scheduler's own clock.
};

/// Takes an agent's actions. It is the agent's only tie to the world.
class Outbox {
 public:
  using Step = std::function<void()>;

  virtual ~Outbox() = default;

  /// It moves on as the agent pays for its work.
  virtual Seconds now() const = 0;
  virtual void pay_for_decision() = 0;
  /// Whether files that it has sent still keep it from all else.
  virtual bool is_sending_files() const = 0;

  // Where control is free, an answer can reach the agent before these two return. A message to
  // itself always does, and costs nothing.
  virtual void send(NodeId agent, Message&& message) = 0;
  virtual void order(Order&& order) = 0;

  /// Hands news to the agent's own scheduler, through the information service. `learn` is done when
  /// the service shows the news, and the agent then decides.
  virtual void post(Happening what, Step&& learn) = 0;
  /// The same for news that can wait until the agent has another reason to look.
  virtual void note(Happening what, Step&& learn) = 0;
  /// When the service would show news that needs no look.
  virtual Seconds publish(Happening what) = 0;
  /// Pays the service's price for handing one task on. Returns when the task has got there.
  virtual Seconds dispatch() = 0;

  virtual void set_timer(Seconds time, Step step) = 0;
  /// Asks for Agent::heartbeat() at the next heartbeat.
  virtual void await_heartbeat() = 0;

  /// Does `step` at `time`, or at once if that has come.
  template <class Action>
  void at(Seconds time, Action step) {
    if (time > now()) {
      set_timer(time, std::move(step));
    } else {
      step();
    }
  }
};

}  // namespace echelon
