#include "cli/reference.hpp"

#include <algorithm>
#include <array>

#include "config/catalogue.hpp"
#include "io/text.hpp"

namespace echelon::cli {
namespace {

constexpr auto kOfferedLogLevels =
    std::to_array<std::string_view>({"off", "error", "warn", "info", "debug", "trace"});

// A title names the flags that its section serves: "Modes (--mode, --modes)".
bool serves_flag(const CatalogueSection& section, const std::string& flag) {
  return std::ranges::any_of(std::string_view(" ,)"), [&](char next) {
    return section.title.find(flag + next) != std::string_view::npos;
  });
}

std::vector<std::string> catalogue_values(const ScenarioKey& key, const std::string& flag) {
  std::vector<std::string> values;
  for (const CatalogueSection& section : catalogue()) {
    if (!serves_flag(section, flag)) {
      continue;
    }
    // An entry named like the key lists what the key takes without a name before it.
    const auto own = std::ranges::find(section.entries, key.name, &SpecSchema::name);
    if (own != section.entries.end()) {
      for (const SpecParameter& parameter : own->parameters) {
        values.push_back(std::string(parameter.name) + '=');
      }
      continue;
    }
    const bool is_spec = key.placeholder.find("SPEC") != std::string_view::npos;
    for (const SpecSchema& entry : section.entries) {
      values.push_back(std::string(entry.name) + (is_spec ? ":" : ""));
    }
  }
  return values;
}

ParameterReference describe_key(const ScenarioKey& key) {
  std::string flag = "--" + std::string(key.name);
  std::ranges::replace(flag, '_', '-');
  ParameterReference parameter{{flag}, key.placeholder, key.help};
  parameter.repeats = key.is_list;
  parameter.values = catalogue_values(key, flag);
  parameter.offers_files =
      key.may_be_path || key.placeholder.starts_with("FILE") || parameter.values.empty();
  return parameter;
}

ParameterReference describe_option(const Option& option) {
  ParameterReference parameter{{}, option.names, option.help, option.is_required, option.repeats};
  if (option.names.starts_with('-')) {
    const std::vector<std::string_view> flags = split(option.names, ',');
    parameter.flags.assign(flags.begin(), flags.end());
    parameter.placeholder = option.placeholder;
  } else if (option.names == "SHELL") {
    for (const Shell& shell : shells()) {
      parameter.values.emplace_back(shell.name);
    }
    parameter.offers_files = false;
  }
  return parameter;
}

std::vector<ParameterReference> describe_parameters(const Command& command) {
  std::vector<ParameterReference> parameters;
  parameters.reserve(command.options.size() + command.keys.size());
  for (const Option& option : command.options) {
    parameters.push_back(describe_option(option));
  }
  const bool takes_mode = std::ranges::find(command.keys, "mode") != command.keys.end();
  for (const std::string_view key : command.keys) {
    parameters.push_back(describe_key(find_named(scenario_keys(), "key", key)));
    if (key == "modes" && !takes_mode) {
      parameters.back().flags.emplace_back("--mode");
    }
  }
  if (command.execute != nullptr) {
    parameters.push_back({.flags = {"--log-level"},
                          .placeholder = "LEVEL",
                          .help = "How much to log on standard error (default: warn)",
                          .values = {kOfferedLogLevels.begin(), kOfferedLogLevels.end()},
                          .offers_files = false});
  }
  return parameters;
}

}  // namespace

std::string_view last_word(std::string_view name) {
  return name.substr(name.rfind(' ') + 1);
}

std::vector<CommandReference> describe(std::span<const Command> commands) {
  std::vector<CommandReference> all{{"echelon",
                                     "simulate flat and hierarchical scheduling on SimGrid",
                                     {},
                                     {{{"--version"}, "", "Print the version"}},
                                     {}}};
  for (const Command& command : commands) {
    const std::string name = "echelon " + std::string(command.name);
    const std::string group = name.substr(0, name.rfind(' '));
    std::ranges::find(all, group, &CommandReference::name)->subcommands.push_back(&command);
    all.push_back(
        {name, command.help, split(command.examples, '\n'), describe_parameters(command), {}});
    std::erase(all.back().examples, "");
  }
  for (CommandReference& command : all) {
    command.parameters.push_back({{"-h", "--help"}, "", "Print the flags and some examples"});
  }
  return all;
}

}  // namespace echelon::cli
