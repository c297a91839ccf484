#pragma once

#include <deque>
#include <string>
#include <vector>

#include "echelon/experiment/scenario.hpp"
#include "echelon/policy/plugin.hpp"
#include "io/spec.hpp"
#include "policy/plugged/plugged.hpp"

namespace echelon {

/// One class of a plugin.
struct PluginPart {
  using Make = std::function<std::shared_ptr<void>(const plugin::Parameters&)>;

  plugin::Kind kind{};
  SpecSchema schema;
  Make make;  ///< It gives a pointer to the base class of `kind`.

  /// The scenario's key that names it, and what messages call it.
  std::string_view key() const;
  std::string title() const;
};

class Plugin {
 public:
  Plugin() = default;
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  /// Copies the texts. Throws InputError.
  void add(plugin::Kind kind, const SpecSchema& schema, PluginPart::Make make);

  const std::deque<PluginPart>& parts() const { return parts_; }
  /// The part that a spec for `key` names; null if it is none of this plugin's.
  const PluginPart* find(std::string_view key, std::string_view spec) const;
  /// All that `key` can name. A plugin's name hides a built-in one, so that a new built-in policy
  /// breaks no plugin.
  std::vector<SpecSchema> schemas(std::string_view key, std::span<const SpecSchema> built_in) const;

  using Seeder = void (*)(std::uint64_t seed);
  void set_seeder(Seeder seeder) { seeder_ = seeder; }
  /// Seeds the generators that the plugin's language has, if any. Only for the process of a run.
  void seed(std::uint64_t seed) const {
    if (seeder_ != nullptr) {
      seeder_(seed);
    }
  }

 private:
  Seeder seeder_ = nullptr;
  std::deque<PluginPart> parts_;
  // The schemas point into these.
  std::deque<std::string> texts_;
  std::deque<std::vector<SpecParameter>> parameters_;
};

/// The scenario's plugin, which stays loaded. It is empty if there is none. Throws InputError.
const Plugin& plugin_of(const Scenario& scenario);

/// Lets a host that has Python load the plugins whose names end in ".py".
using PythonLoader = void (*)(const std::string& path, Plugin& plugin);
PythonLoader& python_loader();

/// Gives a part the parameters of a spec. Throws InputError.
std::function<std::shared_ptr<void>()> with_parameters(const PluginPart& part,
                                                       std::string_view spec);

template <class Base>
Plugged<Base> plugged(const PluginPart& part, std::string_view spec) {
  return {part.title(),
          [make = with_parameters(part, spec)] { return std::static_pointer_cast<Base>(make()); }};
}

/// As printable(), but it keeps the lines of a traceback.
std::string printable_lines(std::string_view text);

}  // namespace echelon
