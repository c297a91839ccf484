#include "network/flow_engine.hpp"

#include <algorithm>
#include <utility>

#include "network/simgrid/engine.hpp"

namespace echelon::engine {
namespace {

struct Alarm {
  Seconds time = kNever;
  std::function<void()> callback;
};

struct Clockwork {
  LinkSharing flows;
  std::unordered_map<const simgrid::s4u::Link*, LinkId> links;
  Alarm alarm;
  Alarm traffic_alarm;
  bool is_paused = false;
};

Clockwork& clockwork() {
  static Clockwork instance;
  return instance;
}

/// Returns whether any was due.
bool ring_alarms() {
  bool has_rung = false;
  for (Clockwork& own = clockwork();; has_rung = true) {
    Alarm& next = own.traffic_alarm.time <= own.alarm.time ? own.traffic_alarm : own.alarm;
    if (next.time > clock()) {
      return has_rung;
    }
    std::exchange(next, {}).callback();
  }
}

}  // namespace

void set_alarm(Seconds time, std::function<void()> callback) {
  clockwork().alarm = {std::max(time, clock()), std::move(callback)};
}

void set_traffic_alarm(Seconds time, std::function<void()> callback) {
  clockwork().traffic_alarm = {std::max(time, clock()), std::move(callback)};
}

Seconds clock() {
  return flows().now();
}

void run() {
  Clockwork& own = clockwork();
  for (own.is_paused = false; !own.is_paused;) {
    const Seconds next = std::min({own.alarm.time, own.traffic_alarm.time, own.flows.next_end()});
    if (next == kNever) {
      return;
    }
    own.flows.advance_to(next);
    for (bool has_rung = true; has_rung;) {
      has_rung = ring_alarms();
      own.flows.tell_ends();
    }
  }
}

void pause() {
  clockwork().is_paused = true;
}

LinkSharing& flows() {
  return clockwork().flows;
}

LinkId id_of(const simgrid::s4u::Link& link) {
  const auto [entry, is_new] = clockwork().links.try_emplace(&link);
  if (is_new) {
    entry->second = flows().add_link(bandwidth_of(link), is_shared(link));
  }
  return entry->second;
}

}  // namespace echelon::engine
