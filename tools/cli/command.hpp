#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "config/scenario_keys.hpp"
#include "echelon/experiment/scenario.hpp"

namespace echelon::cli {

struct Option {
  /// "--json", "-o,--output", or a word in capitals for an argument without a flag.
  std::string_view names;
  std::string_view placeholder;  ///< Empty for a switch, and for an argument without a flag.
  std::string_view help;
  bool is_required = false;
  bool repeats = false;
};

constexpr Option kJson{"--json", "", "Print JSON in place of tables"};
constexpr Option kHtml{"--html", "FILE.html",
                       "Write a report with charts, as one file that works offline"};
constexpr Option kProcesses{"-j,--processes", "N", "Runs at a time (default: one for each core)"};
constexpr Option kScenarioFile{"SCENARIO", "", "A scenario file; flags override it"};
constexpr Option kLogFile{"LOG", "", "SWF, or a log of Slurm, PBS, LSF, Grid Engine or Batsim",
                          true};

/// What the user gave. An option goes by the last of its names.
struct Arguments {
  std::multimap<std::string, std::string, std::less<>> values;
  std::vector<Setting> settings;     ///< From the flags that set values of a scenario.
  std::vector<std::string> words;    ///< All of it as it was typed, after the program's name.
  std::vector<std::string> program;  ///< The words that start this program again.

  bool has(std::string_view option) const { return values.contains(option); }
  std::string text(std::string_view option, std::string_view fallback = {}) const;
  std::vector<std::string> texts(std::string_view option) const;
  /// What -j asks for. Throws InputError.
  std::optional<std::size_t> processes() const;

  /// The scenario file, if there is one, with the flags on top. Throws InputError.
  Scenario scenario() const;
  /// For a report to give; empty without one. Throws InputError if it may hold a password.
  std::string command_line() const;
};

struct Command {
  std::string_view name;  ///< One word, or a group's name and one word.
  std::string_view help;
  std::string_view examples;  ///< One command line per line.
  std::vector<Option> options;
  std::vector<std::string_view> keys;  ///< The scenario keys that it takes as flags.
  /// Null for a group, which must come before its commands.
  void (*execute)(const Arguments& arguments) = nullptr;
};

/// All scenario keys but those named.
std::vector<std::string_view> keys_except(const std::vector<std::string_view>& left_out);

std::vector<Command> simulation_commands();
std::vector<Command> study_commands();
std::vector<Command> file_commands();
Command fit_command();
std::vector<Command> backtest_commands();
std::vector<Command> directory_commands();
Command list_command();
Command explain_command();
void add_reference_commands(std::vector<Command>& commands);  ///< They describe all of `commands`.

}  // namespace echelon::cli
