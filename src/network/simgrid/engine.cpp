#include "network/simgrid/engine.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <set>
#include <system_error>
#include <unordered_map>

#include <fmt/core.h>
#include <simgrid/Exception.hpp>
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <xbt/log.h>

#include "io/isolation.hpp"
#include "io/numbers.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"
#include "network/simgrid/path_zone.hpp"
#include "network/simgrid/versions.hpp"

namespace echelon::engine {

namespace s4u = simgrid::s4u;
using simgrid::kernel::resource::Action;
using simgrid::kernel::resource::Model;
using simgrid::kernel::timer::Timer;

struct Flow {
  s4u::CommPtr comm;
  Action* action = nullptr;  ///< Its part in the network model.
  std::function<void()> ended;
};

namespace {

struct Pending {
  Timer* alarm = nullptr;
  Timer* traffic_alarm = nullptr;
  std::unordered_map<const s4u::Comm*, Flow> flows;
  /// SimGrid still uses a flow just after it has told of its end.
  std::vector<s4u::CommPtr> ended;
  std::set<s4u::Activity*> vetoed;
};

Pending& pending() {
  static Pending instance;
  return instance;
}

void flow_ended(const s4u::Comm& comm) {
  if (auto entry = pending().flows.extract(&comm)) {
    pending().ended.push_back(entry.mapped().comm);
    entry.mapped().ended();
  }
}

void set_timer(Timer*& timer, Seconds time, std::function<void()> callback) {
  if (timer != nullptr) {
    timer->remove();
  }
  // The clock is a running sum, so it may be past `time` by a rounding error, and SimGrid aborts on
  // a timer in the past.
  timer = Timer::set(std::max(time, clock()).value(), [&timer, callback = std::move(callback)] {
    timer = nullptr;
    pending().ended.clear();
    callback();
  });
}

Model& network_model() {
  static Model* const model = *std::ranges::find(s4u::Engine::get_instance()->get_all_models(),
                                                 "Network_CM02", &Model::get_name);
  return *model;
}

s4u::Engine& create() {
  if (s4u::Engine::has_instance()) {
    throw std::logic_error("SimGrid allows one platform per process");
  }
  xbt_log_control_set("root.threshold:warning root.fmt:%m%n");
  static s4u::Engine engine("echelon");
  // SimGrid's own handlers print actors and backtraces.
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
  static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
  // With these, a flow that is alone takes exactly latency + size ÷ bandwidth.
  s4u::Engine::set_config("network/model:CM02");
  s4u::Engine::set_config("network/crosstraffic:0");
  s4u::Engine::set_config("network/TCP-gamma:0");
  // Traffic waits out the latency before it starts a flow.
  s4u::Engine::set_config("network/latency-factor:0");
  // The lazy default is slower once flows congest, and aborts on a flow whose share rounds to zero.
  s4u::Engine::set_config("network/optim:Full");
  any_simgrid::on_completion<s4u::Comm>(flow_ended);
  return engine;
}

// SimGrid's messages name the copy that it read, as "... at COPY:LINE: cause" or "COPY:LINE:
// cause".
std::pair<Line, std::string> without_location(std::string_view message, const std::string& copy) {
  Line line = kWholeFile;
  if (const std::size_t at = message.find(copy + ':'); at != std::string_view::npos) {
    message.remove_prefix(at + copy.size() + 1);
    const std::size_t colon = message.find(':');
    line = Line{parse_count(message.substr(0, colon)).value_or(0)};
    message.remove_prefix(colon + 1);
  }
  std::string cause(trimmed(message));
  std::ranges::replace(cause, '\n', ' ');
  return {line, printable(cause)};
}

std::string unknown_route_end(std::string_view name) {
  std::vector<std::string> known;
  for (const auto* point : s4u::Engine::get_instance()->get_all_netpoints()) {
    known.push_back(point->get_name());
  }
  std::ranges::sort(known);
  return fmt::format(
      "no host, router or zone {} is declared above this route{}{}", in_quotes(name),
      did_you_mean(name, known),
      name.ends_with("_router")
          ? "; a torus, a fat tree or a dragonfly has no router, so name one of its hosts there"
          : "");
}

/// SimGrid's cause, without its parser's state and with the nearest name for an unknown one.
std::string in_plain_words(std::string_view cause) {
  constexpr std::string_view kNoLink = "Link not found: ";
  if (cause.starts_with(kNoLink)) {
    return unknown_link(cause.substr(kNoLink.size()));
  }
  // The "not" is missing in SimGrid's text.
  const std::size_t end = cause.find("' does name a node");
  if (const std::size_t start = cause.find('\''); start < end && end != std::string_view::npos) {
    return unknown_route_end(cause.substr(start + 1, end - start - 1));
  }
  if (const std::size_t state = cause.find("): ");
      cause.starts_with("Invalid XML (") && state != std::string_view::npos) {
    cause.remove_prefix(state + 3);
  }
  const bool is_out_of_order = cause.find("not allowed here") != std::string_view::npos;
  return fmt::format("{}{}", cause,
                     is_out_of_order ? " A zone holds its properties, then either hosts or zones "
                                       "with their links, and then routes."
                                     : "");
}

}  // namespace

std::string unknown_link(std::string_view name) {
  Suggestion suggestion(name);
  for (const s4u::Link* link : s4u::Engine::get_instance()->get_all_links()) {
    suggestion.consider(link->get_name());
  }
  return fmt::format("there is no link {}{}", in_quotes(name), suggestion.text());
}

const s4u::NetZone& start(const PlatformXml& platform, Warnings& warnings) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file || std::fputs(any_simgrid::loadable(platform.text).c_str(), file.get()) < 0 ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write a temporary copy of the platform");
  }
  const std::string copy = fmt::format("/dev/fd/{}", fileno(file.get()));

  const s4u::Engine& engine = create();
  constexpr std::string_view kProblem = "SimGrid cannot load the platform";
  try {
    const CrashGuard guard(platform.path, kProblem);
    report_line_on_crash(any_simgrid::parser_line());
    engine.load_platform(copy);
    report_line_on_crash(nullptr);
    if (any_simgrid::outermost_zone(engine) == nullptr) {
      refuse(platform.path, kWholeFile, "the platform has no zone");
    }
    engine.seal_platform();
  } catch (const InputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    auto [line, cause] = without_location(error.what(), copy);
    if (line == kWholeFile && any_simgrid::parser_line() != nullptr) {
      line = Line{static_cast<std::size_t>(*any_simgrid::parser_line())};
    }
    refuse(platform.path, line, fmt::format("{}: {}", kProblem, in_plain_words(cause)));
  }

  const std::string output = CrashGuard::take_output();
  for (const std::string_view message : split(output, '\n')) {
    const auto [line, cause] = without_location(message, copy);
    // Numbers without a unit already have a warning, with their line.
    if (!cause.empty() && !cause.starts_with("Deprecated unit-less value")) {
      warnings.add(platform.path, line, "SimGrid says: " + cause);
    }
  }
  return *any_simgrid::outermost_zone(engine);
}

void set_alarm(Seconds time, std::function<void()> callback) {
  set_timer(pending().alarm, time, std::move(callback));
}

void set_traffic_alarm(Seconds time, std::function<void()> callback) {
  set_timer(pending().traffic_alarm, time, std::move(callback));
}

Seconds clock() {
  return Seconds(s4u::Engine::get_clock());
}

// SimGrid has no call to pause it, but returns as soon as its set of vetoed activities is not
// empty.
void run() {
  pending().vetoed.clear();
  s4u::Engine::get_instance()->track_vetoed_activities(&pending().vetoed);
  s4u::Engine::get_instance()->run();
}

void pause() {
  pending().vetoed.insert(nullptr);
}

Flow& start_flow(s4u::Host& from, s4u::Host& to, std::function<void()> ended) {
  const s4u::CommPtr comm = s4u::Comm::sendto_async(&from, &to, 1);
  // It was vetoed until it had both its ends, which is no reason to pause.
  pending().vetoed.erase(comm.get());
  Action& action = network_model().get_started_action_set()->back();
  // SimGrid may hold a flow to the bandwidth that it met at its start.
  action.set_bound(-1);
  return pending().flows.emplace(comm.get(), Flow{comm, &action, std::move(ended)}).first->second;
}

Flow& start_flow(const Links& links, std::function<void()> ended) {
  PathZone& zone = PathZone::instance();
  zone.route_over(links);
  return start_flow(zone.source(), zone.sink(), std::move(ended));
}

void shape_flow(Flow& flow, Bytes left, double weight) {
  flow.action->set_remains(left.value());
  flow.action->set_sharing_penalty(1 / weight);
}

Bytes left_of(Flow& flow) {
  return Bytes(flow.action->get_state() == Action::State::STARTED ? flow.action->get_remains() : 0);
}

void stop_flow(Flow& flow) {
  flow.ended = [] {};
  if (flow.action->get_state() == Action::State::STARTED) {
    flow.action->cancel();
  }
}

s4u::Link& add_link(Bandwidth bandwidth) {
  return PathZone::instance().new_link(bandwidth);
}

s4u::Link& link_named(const std::string& name) {
  return *s4u::Link::by_name(name);
}

bool has_flows(const s4u::Link& link) {
  return link.is_used();
}

bool is_shared(const s4u::Link& link) {
  return link.is_shared();
}

void set_bandwidth(s4u::Link& link, Bandwidth bandwidth) {
  link.set_bandwidth(bandwidth.value());
}

}  // namespace echelon::engine
