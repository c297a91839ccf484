#pragma once

#include <compare>
#include <functional>
#include <optional>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

struct TaskRef {
  JobId job{};
  TaskId task{};

  auto operator<=>(const TaskRef&) const = default;
};

/// An input on its way to a task.
struct Delivery {
  TaskRef receiver;
  std::uint32_t ticket = 0;  ///< Tells an input that is still wanted from one for a place given up.

  auto operator<=>(const Delivery&) const = default;
};

/// What the control side hears from the simulated world. The events of one instant come in the
/// order of these functions, with alarms before job_due(), and otherwise in the order in which they
/// were caused.
class WorldListener {
 public:
  virtual ~WorldListener() = default;
  virtual void attempt_due(AttemptId attempt, std::uint32_t version) = 0;
  /// World::speed() gives the new speed.
  virtual void host_changed(HostId host, Speed before) = 0;
  virtual void input_arrived(Delivery delivery) = 0;
  virtual void job_due() = 0;
  /// The instant has no more events, so work may start.
  virtual void settle() = 0;

  virtual bool is_finished() const = 0;
};

/// The truth, and what the control side can make happen. No policy sees it.
class World {
 public:
  virtual ~World() = default;

  virtual Seconds now() const = 0;

  /// Whether any host may ever change.
  virtual bool is_dynamic() const = 0;
  /// Of one core; zero while the host is down.
  virtual Speed speed(HostId host) const = 0;

  /// Starts a transfer. Returns its time of arrival if that is certain; if not, it ends in
  /// input_arrived().
  virtual std::optional<Seconds> send(HostId from, HostId to, Bytes size, Delivery delivery) = 0;

  /// Ends the transfers for a place that a task has lost, or for all of a job, so that they hold
  /// up no others. One that is just arriving may still do so.
  virtual void call_off(Delivery delivery) = 0;
  virtual void call_off(JobId job) = 0;

  // What is announced for kNever is dropped.
  virtual void announce_end(Seconds time, AttemptId attempt, std::uint32_t version) = 0;
  virtual void announce_input(Seconds time, Delivery delivery) = 0;
  virtual void announce_job(Seconds time) = 0;
  virtual void set_alarm(Seconds time, std::function<void()> ring) = 0;
};

}  // namespace echelon
