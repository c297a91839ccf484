#include "cli/arguments.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include "cli/console.hpp"
#include "config/workflow_list.hpp"
#include "echelon/experiment/experiment.hpp"
#include "io/phrases.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon::cli {
namespace {

constexpr std::string_view kFirstExamples =
    R"(echelon compare --platform platforms/reference-304.xml --workflow epigenomics:tasks=1000
       echelon run examples/arrivals.json --mode hierarchical-eft --json
       echelon COMMAND --help)";

constexpr Option kLogLevel{"--log-level", "LEVEL",
                           "off, error, warn (default), info, debug (each decision) or trace"};

struct FlagGroup {
  std::string_view heading;
  std::string_view keys;
};

/// The headings of --help. Any other flag comes first, under "Options".
constexpr auto kFlagGroups = std::to_array<FlagGroup>(
    {{"The platform", "platform transfer storage system node_limits price watts max_depth"},
     {"Workflows", "workflow default_runtime runtimes costs arrivals reference_speed"},
     {"Batch jobs", "workload window speedup timezone resample grow outages"},
     {"A Slurm cluster",
      "associations qos usage reservations add_nodes remove_nodes slurm_set account_set submit_as"},
     {"Scheduling",
      "mode modes scheduler plugin priority information control placement execution summary"},
     {"Slow and failing hosts", "dynamics recovery refresh speculation heartbeat"}});

std::string heading_of(std::string_view key) {
  const auto* const group = std::ranges::find_if(kFlagGroups, [&](const FlagGroup& each) {
    return std::ranges::count(split(each.keys, ' '), key) > 0;
  });
  return std::string(group == kFlagGroups.end() ? "Options" : group->heading);
}

std::string footer(std::string_view examples) {
  std::string text = examples.empty() ? "" : "Examples:";
  for (const std::string_view line : split(examples, '\n')) {
    text += line.empty() ? "" : fmt::format("\n  {}", line);
  }
  return text;
}

class Parser {
 public:
  explicit Parser(std::span<const Command> commands) {
    app_.footer(footer(kFirstExamples));
    app_.set_version_flag("--version", fmt::format("echelon {}", version()));
    app_.require_subcommand(0, 1);
    app_.allow_extras();
    for (const Command& command : commands) {
      add(command);
    }
  }

  std::optional<Invocation> parse(int argc, const char* const* argv) && {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      print(text.str());
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      refuse_extras();
      throw InputError(printable(error.what()) + "; see --help");
    }
    refuse_extras();
    if (result_.command == nullptr) {
      // After the name of a group, this is the group's help.
      throw InputError("no command is given\n\n" + app_.help());
    }
    return std::move(result_);
  }

 private:
  void add(const Command& command) {
    const std::vector<std::string_view> words = split(command.name, ' ');
    CLI::App& group = words.size() == 1 ? app_ : *app_.get_subcommand(std::string(words.front()));
    CLI::App& parser = *group.add_subcommand(std::string(words.back()), std::string(command.help));
    parser.footer(footer(command.examples));
    parser.get_formatter()->column_width(32);
    if (command.execute == nullptr) {
      parser.require_subcommand(0, 1);
      return;
    }
    parser.callback([this, &command] { result_.command = &command; });
    for (const std::string_view key : command.keys) {
      const bool takes_mode = std::ranges::find(command.keys, "mode") != command.keys.end();
      add_setting(parser, find_named(scenario_keys(), "key", key),
                  key == "modes" && !takes_mode ? ",--mode" : "");
    }
    for (const Option& option : command.options) {
      add_option(parser, option);
    }
    add_option(parser, kLogLevel);
  }

  void add_option(CLI::App& parser, const Option& option) {
    const std::string names(option.names);
    const std::string help(option.help);
    const auto note = [this, name = names.substr(names.rfind(',') + 1)](const std::string& text) {
      result_.arguments.values.emplace(name, text);
    };
    const bool is_flag = names.starts_with('-');
    if (is_flag && option.placeholder.empty()) {
      parser.add_flag_callback(names, [note] { note(""); }, help);
      return;
    }
    const auto note_all = [note](const std::vector<std::string>& texts) {
      std::ranges::for_each(texts, note);
    };
    CLI::Option* added =
        option.repeats
            ? parser.add_option_function<std::vector<std::string>>(names, note_all, help)
                  ->allow_extra_args(!is_flag)
            : parser.add_option_function<std::string>(names, note, help);
    added->required(option.is_required)->type_name(std::string(option.placeholder));
  }

  void add_setting(CLI::App& parser, const ScenarioKey& key, std::string_view alias) {
    std::string flag = fmt::format("--{}", key.name);
    std::ranges::replace(flag, '_', '-');
    // An error in a file or a spec names it already.
    const auto note =
        [this, key, origin = Origin::flag(key.may_be_path ? "" : flag)](const std::string& text) {
          result_.arguments.settings.push_back({std::string(key.name), text, origin});
        };
    const auto note_list = [note](const std::vector<std::string>& items) {
      note(workflow_list(items));
    };
    const std::string help(key.help);
    CLI::Option* added =
        key.is_list
            ? parser.add_option_function<std::vector<std::string>>(flag, note_list, help)
                  ->allow_extra_args(false)
            : parser.add_option_function<std::string>(flag + std::string(alias), note, help);
    added->type_name(std::string(key.placeholder))->group(heading_of(key.name));
  }

  // CLI11 would only list the words that it did not expect.
  void refuse_extras() const {
    const std::vector<std::string> extras = app_.remaining(true);
    const auto extra =
        std::ranges::find_if(extras, [](const std::string& word) { return word != "--"; });
    if (extra == extras.end()) {
      return;
    }
    const CLI::App* chosen = &app_;
    while (!chosen->get_subcommands().empty()) {
      chosen = chosen->get_subcommands().front();
    }
    const bool is_flag = extra->starts_with('-');
    if (chosen != &app_ && !app_.remaining().empty() && is_flag) {
      throw InputError(fmt::format("the command comes first, before {}", in_quotes(*extra)));
    }
    if (is_flag) {
      throw InputError(unknown_flag(*chosen, extra->substr(0, extra->find('='))));
    }
    std::vector<std::string_view> known;
    for (const CLI::App* command : chosen->get_subcommands({})) {
      known.emplace_back(command->get_name());
    }
    throw InputError(known.empty()
                         ? fmt::format("unexpected argument {}; see --help", in_quotes(*extra))
                         : unknown_name("command", *extra, known));
  }

  // A command has too many flags to list them here.
  std::string unknown_flag(const CLI::App& chosen, const std::string& flag) const {
    Phrases takers;
    for (const CLI::App* command : app_.get_subcommands({})) {
      if (command->get_option_no_throw(flag) != nullptr) {
        takers.push_back(command->get_name());
      }
    }
    std::vector<std::string> known;
    for (const CLI::Option* option :
         chosen.get_options([](const CLI::Option* o) { return o->nonpositional(); })) {
      known.push_back(option->get_name());
    }
    const std::string suggestion = did_you_mean(flag, known);
    return fmt::format("unknown flag {}{}{}", in_quotes(flag),
                       takers.empty() ? "" : fmt::format(" (it is for {})", in_a_list(takers)),
                       suggestion.empty() ? "; see --help" : suggestion);
  }

  CLI::App app_{"Echelon simulates flat and hierarchical scheduling on SimGrid.", "echelon"};
  Invocation result_;
};

}  // namespace

std::optional<Invocation> parse_arguments(std::span<const Command> commands, int argc,
                                          const char* const* argv) {
  return Parser(commands).parse(argc, argv);
}

}  // namespace echelon::cli
