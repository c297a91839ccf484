#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

namespace plugin {
class Policy;
class Priority;
class Scheduler;   // NOLINT(bugprone-forward-declaration-namespace): ours has this name too.
class Speculator;  // NOLINT(bugprone-forward-declaration-namespace): ours has this name too.
class Summary;
}  // namespace plugin

class Descriptions;
class JobDescription;

/// One of a plugin's classes, with its parameters given. It is false where there is none.
template <class Part>
struct Plugged {
  std::string title = {};  ///< For messages: "the priority 'shortest'".
  std::function<std::shared_ptr<Part>()> make = {};

  explicit operator bool() const { return make != nullptr; }
};

/// A plugin broke a rule or threw. The message is whole, but is not yet fit for a terminal.
class PluginError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Calls a plugin's code. If that throws, `place()` says what it was doing.
template <class Place, class Call>
auto guarding(const std::string& title, const Place& place, const Call& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    throw PluginError(title + " fails " + place() + ": " + error.what());
  } catch (...) {
    throw PluginError(title + " fails " + place() +
                      ": it threw something that is no std::exception");
  }
}

}  // namespace echelon
