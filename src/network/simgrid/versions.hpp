#pragma once

// All that differs between the versions of SimGrid. No other file asks for the version.

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/version.h>

// No header declares these. A version has one at most, and a build may hide it.
extern "C" [[gnu::weak]] const int surf_parse_lineno;     // NOLINT(readability-identifier-naming)
extern "C" [[gnu::weak]] const int simgrid_parse_lineno;  // NOLINT(readability-identifier-naming)

namespace echelon::any_simgrid {

namespace s4u = simgrid::s4u;

/// The line that SimGrid's parser has reached, or null if it does not tell.
inline const int* parser_line() {
  return &simgrid_parse_lineno != nullptr ? &simgrid_parse_lineno : &surf_parse_lineno;
}

/// Calls `callback` whenever an activity of this kind, Comm or Exec, ends in any way.
template <class Kind>
void on_completion(std::function<void(const Kind&)> callback) {
#if SIMGRID_VERSION >= 33400
  Kind::on_completion_cb(callback);
#else
  s4u::Activity::on_completion_cb([callback = std::move(callback)](const s4u::Activity& activity) {
    if (const auto* own = dynamic_cast<const Kind*>(&activity)) {
      callback(*own);
    }
  });
#endif
}

/// Starts the activity as soon as it has its hosts and all that it depends on has ended.
template <class Kind>
void start_when_ready(Kind& activity) {
#if SIMGRID_VERSION >= 33400
  activity.start();
#else
  activity.vetoable_start();
#endif
}

/// A zone that the file does not have.
constexpr std::string_view kAddedZone = "_around_the_cluster_";

/// PlatformXml's text, changed where this version would fail on it. All lines keep their numbers.
inline std::string loadable(std::string text) {
#if SIMGRID_VERSION >= 40000
  // It crashes on a torus, fat tree or dragonfly that is in no zone.
  constexpr std::string_view kEnd = "</cluster>";
  if (const std::size_t start = text.find("<cluster ");
      start < std::min(text.find("<zone "), text.find("<AS "))) {
    text.insert(text.find(kEnd) + kEnd.size(), "</zone>");
    text.insert(start, R"(<zone routing="Full" id=")" + std::string(kAddedZone) + R"(">)");
  }
#endif
  return text;
}

/// The outermost zone of the platform file, or null if it has none.
inline const s4u::NetZone* outermost_zone(const s4u::Engine& engine) {
  const s4u::NetZone* zone = engine.get_netzone_root();
#if SIMGRID_VERSION >= 40000
  // The root is a zone of SimGrid's own, around the file's.
  if (zone->get_children().empty()) {
    return nullptr;
  }
  zone = zone->get_children().front();
  if (zone->get_name() == kAddedZone) {
    zone = zone->get_children().front();
  }
#endif
  return zone;
}

inline s4u::Link* add_link(simgrid::kernel::routing::NetZoneImpl& zone, const std::string& name,
                           double bandwidth) {
#if SIMGRID_VERSION >= 40000
  return zone.add_link(name, {bandwidth});
#else
  return zone.create_link(name, {bandwidth});
#endif
}

inline void add_actor(const std::string& name, s4u::Host& host, const std::function<void()>& code) {
#if SIMGRID_VERSION >= 40000
  s4u::Engine::add_actor(name, &host, code);
#else
  s4u::Actor::create(name, &host, code);
#endif
}

}  // namespace echelon::any_simgrid
