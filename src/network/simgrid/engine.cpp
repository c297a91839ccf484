#include "network/simgrid/engine.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>
#include <unordered_map>

#include <fmt/core.h>
#include <simgrid/Exception.hpp>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <xbt/log.h>

#include "io/isolation.hpp"
#include "io/numbers.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"
#include "network/simgrid/device_zone.hpp"
#include "network/simgrid/versions.hpp"
#include "network/simgrid/zone_hiding.hpp"
#include "network/simgrid/zone_router.hpp"

namespace echelon::engine {

namespace s4u = simgrid::s4u;

namespace {

s4u::Engine& create() {
  if (s4u::Engine::has_instance()) {
    throw std::logic_error("SimGrid allows one platform per process");
  }
  xbt_log_control_set("root.threshold:warning root.fmt:%m%n");
  static s4u::Engine engine("echelon");
  // SimGrid's own handlers print actors and backtraces.
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
  static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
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

void load(const s4u::Engine& engine, const PlatformXml& platform, const std::string& copy) {
  std::optional<FinishedZonesHidden> hidden;
  if (platform.many_zones && platform.many_zones->are_links_in_scope) {
    hidden.emplace();
  }
  report_line_on_crash(any_simgrid::parser_line());
  engine.load_platform(copy);
  report_line_on_crash(nullptr);
}

// SimGrid has not seen the finished zones, and so may have missed this.
void check_link_names(const s4u::Engine& engine, const std::string& path) {
  for (const s4u::Link* link : engine.get_all_links()) {
    if (find_link(link->get_name()) != link) {
      refuse(path, kWholeFile,
             fmt::format("the link {} is declared twice", in_quotes(link->get_name())));
    }
  }
}

}  // namespace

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
    load(engine, platform, copy);
    if (any_simgrid::outermost_zone(engine) == nullptr) {
      refuse(platform.path, kWholeFile, "the platform has no zone");
    }
    if (platform.many_zones) {
      check_link_names(engine, platform.path);
      ZoneRouter::instance().adopt(platform.path, *platform.many_zones);
      seal_inner_zones();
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

// SimGrid's own search goes through the zones.
const std::unordered_map<std::string_view, s4u::Link*>& links_by_name() {
  static const auto links = [] {
    std::vector<s4u::Link*> all = s4u::Engine::get_instance()->get_all_links();
    all.push_back(s4u::Link::by_name("__loopback__"));
    std::unordered_map<std::string_view, s4u::Link*> named(all.size());
    for (s4u::Link* link : all) {
      named.emplace(link->get_name(), link);
    }
    return named;
  }();
  return links;
}

s4u::Link* find_link(std::string_view name) {
  const auto found = links_by_name().find(name);
  return found == links_by_name().end() ? nullptr : found->second;
}

s4u::Link& add_link(Bandwidth bandwidth) {
  return DeviceZone::instance().new_link(bandwidth);
}

Bandwidth bandwidth_of(const s4u::Link& link) {
  return Bandwidth(link.get_bandwidth());
}

bool is_shared(const s4u::Link& link) {
  return link.is_shared();
}

}  // namespace echelon::engine
