#include "config/plugins.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include <dlfcn.h>
#include <fmt/core.h>

#include "config/scenario_keys.hpp"
#include "io/numbers.hpp"

namespace echelon {
namespace {

class PluginRegistry final : public plugin::Registry {
 public:
  explicit PluginRegistry(Plugin& plugin) : plugin_(plugin) {}

  void add(std::string_view name, std::string_view help, Make make) override {
    plugin_.add(
        plugin::Kind::kScheduler, {name, help, {}},
        make == nullptr ? PluginPart::Make() : [make](const plugin::Parameters&) {
          return std::shared_ptr<void>(make());
        });
  }

 private:
  void add_part(plugin::Kind kind, std::string_view name, std::string_view help,
                const std::vector<plugin::Parameter>& parameters, MakePart make) override {
    std::vector<SpecParameter> listed;
    listed.reserve(parameters.size());
    for (const plugin::Parameter& parameter : parameters) {
      listed.push_back({parameter.name, parameter.fallback, parameter.help});
    }
    plugin_.add(kind, {name, help, listed}, make);
  }

  Plugin& plugin_;
};

class GivenParameters final : public plugin::Parameters {
 public:
  explicit GivenParameters(Spec spec) : spec_(std::move(spec)) {}

  std::string text(std::string_view name) const override { return spec_[name].text(); }
  double number(std::string_view name) const override {
    const SpecValue value = spec_[name];
    const std::optional<double> parsed = parse_number(value.text());
    if (!parsed) {
      value.reject("a number");
    }
    return *parsed;
  }
  double seconds(std::string_view name) const override { return spec_[name].time().value(); }

 private:
  Spec spec_;
};

void open_library(const std::string& path, const std::filesystem::path& absolute, Plugin& plugin) {
  if (path.ends_with(".cpp")) {
    throw InputError(
        "a plugin must be built first: c++ -std=c++20 -shared -fPIC FILE.cpp -o FILE.so");
  }
  void* library = dlopen(absolute.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw InputError(fmt::format("cannot load the plugin: {}", dlerror()));
  }
  const auto add_parts =
      reinterpret_cast<decltype(&echelon_plugin)>(dlsym(library, "echelon_plugin"));
  if (add_parts == nullptr) {
    throw InputError("the library does not define echelon_plugin(), so it is not a plugin");
  }
  PluginRegistry registry(plugin);
  add_parts(registry);
  if (plugin.parts().empty()) {
    throw InputError("its echelon_plugin() adds no scheduler");
  }
}

std::unique_ptr<Plugin> open_plugin(const std::string& path,
                                    const std::filesystem::path& absolute) {
  auto plugin = std::make_unique<Plugin>();
  try {
    if (std::error_code missing; !std::filesystem::is_regular_file(absolute, missing)) {
      throw InputError("there is no such file");
    }
    if (!path.ends_with(".py")) {
      open_library(path, absolute, *plugin);
    } else if (python_loader() != nullptr) {
      python_loader()(path, *plugin);
    } else {
      throw InputError("a plugin in Python needs the package echelon, or the command line");
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", printable(path), printable_lines(error.what())));
  }
  return plugin;
}

const Plugin& load_plugin(const std::string& path) {
  static const Plugin none;
  // They are never freed, since their code may be gone by the time that the process ends.
  static auto& loaded =
      *std::make_unique<std::map<std::filesystem::path, const Plugin*>>().release();
  if (path.empty()) {
    return none;
  }
  // For a bare name, dlopen() would search the system's folders.
  const std::filesystem::path absolute = std::filesystem::absolute(path);
  if (!loaded.contains(absolute)) {
    loaded.emplace(absolute, open_plugin(path, absolute).release());
  }
  return *loaded.at(absolute);
}

// Names go into lists of flags and into the names of files.
void check_name(std::string_view name, std::string_view what, char joiner) {
  const auto is_allowed = [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == joiner;
  };
  if (name.empty() || name.front() == joiner || !std::ranges::all_of(name, is_allowed)) {
    throw InputError(fmt::format("a {}'s name has small letters, digits and {}, unlike {}", what,
                                 joiner == '-' ? "hyphens" : "underscores", in_quotes(name)));
  }
}

std::string_view noun_of(const PluginPart& part) {
  return part.kind == plugin::Kind::kSpeculator ? "speculator" : part.key();
}

}  // namespace

std::string_view PluginPart::key() const {
  switch (kind) {
    case plugin::Kind::kScheduler:
    case plugin::Kind::kPolicy:
    case plugin::Kind::kMasterPolicy:
    case plugin::Kind::kQueuePolicy:
      return "scheduler";
    case plugin::Kind::kPriority:
      return "priority";
    case plugin::Kind::kSummary:
      return "summary";
    case plugin::Kind::kSpeculator:
      return "speculation";
  }
  throw InputError("it was built for a later release of Echelon");
}

std::string PluginPart::title() const {
  return fmt::format("the {} {}", noun_of(*this), in_quotes(schema.name));
}

void Plugin::add(plugin::Kind kind, const SpecSchema& schema, PluginPart::Make make) {
  const auto kept = [&](std::string_view text) -> std::string_view {
    return texts_.emplace_back(printable(text));
  };
  PluginPart part{kind, {kept(schema.name), kept(schema.help), {}}, std::move(make)};
  check_name(schema.name, noun_of(part), '-');
  if (schema.name == (part.key() == "scheduler" ? "all" : "none")) {
    throw InputError(fmt::format("'{}' cannot be a {}'s name", schema.name, noun_of(part)));
  }
  if (find(part.key(), schema.name) != nullptr || !part.make) {
    throw InputError(fmt::format("it adds {} {}", in_quotes(schema.name),
                                 part.make ? "twice" : "without a way to make it"));
  }
  std::vector<SpecParameter>& parameters = parameters_.emplace_back();
  for (const SpecParameter& parameter : schema.parameters) {
    check_name(parameter.name, "parameter", '_');
    if (std::ranges::count(parameters, parameter.name, &SpecParameter::name) > 0) {
      throw InputError(fmt::format("{} has the parameter {} twice", part.title(), parameter.name));
    }
    parameters.push_back({kept(parameter.name), kept(parameter.fallback), kept(parameter.help)});
  }
  part.schema.parameters = parameters;
  parts_.push_back(std::move(part));
}

const PluginPart* Plugin::find(std::string_view key, std::string_view spec) const {
  const auto found = std::ranges::find_if(parts_, [&](const PluginPart& part) {
    return part.key() == key && part.schema.name == spec.substr(0, spec.find(':'));
  });
  return found == parts_.end() ? nullptr : &*found;
}

std::vector<SpecSchema> Plugin::schemas(std::string_view key,
                                        std::span<const SpecSchema> built_in) const {
  std::vector<SpecSchema> all;
  std::ranges::copy_if(built_in, std::back_inserter(all),
                       [&](const SpecSchema& schema) { return find(key, schema.name) == nullptr; });
  for (const PluginPart& part : parts_) {
    if (part.key() == key) {
      all.push_back(part.schema);
    }
  }
  return all;
}

const Plugin& plugin_of(const Scenario& scenario) {
  return *concerning(scenario, "plugin", [&] {
    // Whoever opens a scenario from elsewhere does not expect it to run a program.
    const std::optional<Origin> origin = origin_of(scenario, "plugin");
    if (!scenario.plugin.empty() && origin && origin->is_file()) {
      throw InputError(
          fmt::format("a plugin is a program, so a file cannot load one; if you trust {}, pass it "
                      "with --plugin",
                      in_quotes(scenario.plugin)));
    }
    return &load_plugin(scenario.plugin);
  });
}

PythonLoader& python_loader() {
  static PythonLoader loader = nullptr;
  return loader;
}

std::function<std::shared_ptr<void>()> with_parameters(const PluginPart& part,
                                                       std::string_view spec) {
  return [&part, given = std::make_shared<const GivenParameters>(Spec(spec, part.schema))] {
    std::shared_ptr<void> made = part.make(*given);
    if (!made) {
      throw std::invalid_argument("the function given to add() made no scheduler");
    }
    return made;
  };
}

std::string printable_lines(std::string_view text) {
  std::string lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    lines += printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return lines + printable(text);
}

}  // namespace echelon
