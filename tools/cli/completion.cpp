#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cli/reference.hpp"

namespace echelon::cli {
namespace {

// Bash cuts words at ':' and '=', so the script reads the line itself.
constexpr std::string_view kBashDriver = R"script(
_echelon() {
  local line=${COMP_LINE:0:COMP_POINT} typed word command=echelon flag
  local commands='' flags='' values='' files='' list=''
  read -ra typed <<<"$line"
  [[ $line != *[[:space:]] ]] || typed+=('')
  for word in "${typed[@]:1:${#typed[@]}-2}"; do
    _echelon_command "$command"
    [[ " $commands " != *" $word "* ]] || command+=" $word"
  done
  _echelon_command "$command"

  word=${typed[${#typed[@]}-1]} flag=${typed[${#typed[@]}-2]}
  if [[ $word == --*=* ]]; then
    flag=${word%%=*} word=${word#*=}
  fi
  if [[ $flag != -* ]] || ! _echelon_value "$command $flag"; then
    if [[ $word == -* ]]; then
      values=$flags
    else
      _echelon_value "$command" || values=$commands
    fi
  fi

  # $2 is the end of the word that bash replaces.
  local before='' match
  [[ -z $list || $word != *,* ]] || before=${word%,*},
  COMPREPLY=()
  for match in $values; do
    match=$before$match
    [[ $match != "$word"* ]] || COMPREPLY+=("${match:${#word}-${#2}}")
  done
  [[ ${#COMPREPLY[@]} != 1 || ${COMPREPLY[0]} != *[:=] ]] || compopt -o nospace
  if [[ -n $files && ${#COMPREPLY[@]} == 0 ]]; then
    compopt -o default
  elif [[ -n $files ]]; then
    while IFS= read -r match; do
      COMPREPLY+=("$match")
      compopt -o filenames
    done < <(compgen -f -- "$word")
  fi
}
complete -F _echelon echelon
)script";

constexpr std::string_view kZshOpening = R"script(#compdef echelon

_echelon_offer() {
  local expl
  _wanted values expl value compadd -- ${@:#*[:=]}
  _wanted values expl value compadd -S '' -- ${(M)@:#*[:=]}
}

# The first argument starts the names of the commands' functions.
_echelon_dispatch() {
  local next=$1_$words[2]
  shift words
  (( CURRENT-- ))
  (( $+functions[$next] )) && $next
}
)script";

constexpr std::string_view kZshClosing = R"script(
if [[ $funcstack[1] == _echelon ]]; then
  _echelon "$@"
else
  compdef _echelon echelon
fi
)script";

constexpr std::string_view kFishOpening = R"script(# Completion of echelon for fish.
complete -c echelon -f

# Whether the words so far name the command in the first argument, and none of the further ones.
function __echelon_at
    set -l typed (commandline -opc)
    set -l length (count (string split ' ' $argv[1]))
    set -l next $typed[(math $length + 1)]
    set typed[1] echelon
    test "$typed[1..$length]" = $argv[1]
    and not contains -- "$next" $argv[2..]
end

# The arguments, each after what has been typed up to the last comma.
function __echelon_list
    set -l before (commandline -ct | string replace -r -- '^--[^=]*=' '' | string match -r -- '.*,')
    printf '%s\n' "$before"$argv
end
)script";

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    escaped += special.find(c) == std::string_view::npos ? "" : "\\";
    escaped += c;
  }
  return escaped;
}

std::string spaced(const std::vector<std::string>& words) {
  return fmt::format("{}", fmt::join(words, " "));
}

std::string subcommand_words(const CommandReference& command) {
  std::vector<std::string> words;
  words.reserve(command.subcommands.size());
  for (const Command* subcommand : command.subcommands) {
    words.emplace_back(last_word(subcommand->name));
  }
  return spaced(words);
}

std::string bash_value_case(const CommandReference& command, const ParameterReference& parameter) {
  std::string patterns = parameter.flags.empty() ? fmt::format("'{}'", command.name) : "";
  for (const std::string& flag : parameter.flags) {
    patterns += fmt::format("{}'{} {}'", patterns.empty() ? "" : " | ", command.name, flag);
  }
  return fmt::format("    {}) values='{}'{}{} ;;\n", patterns, spaced(parameter.values),
                     parameter.offers_files ? " files=1" : "",
                     parameter.is_list() ? " list=1" : "");
}

std::string bash_completion(std::span<const CommandReference> commands) {
  std::string command_cases;
  std::string value_cases;
  for (const CommandReference& command : commands) {
    std::vector<std::string> flags;
    for (const ParameterReference& parameter : command.parameters) {
      flags.insert(flags.end(), parameter.flags.begin(), parameter.flags.end());
      value_cases += parameter.placeholder.empty() ? "" : bash_value_case(command, parameter);
    }
    command_cases += fmt::format("    '{}') commands='{}' flags='{}' ;;\n", command.name,
                                 subcommand_words(command), spaced(flags));
  }
  return fmt::format(
      "# Completion of echelon for bash.\n"
      "_echelon_command() {{\n  case $1 in\n{}  esac\n}}\n\n"
      "_echelon_value() {{\n  case $1 in\n{}    *) return 1 ;;\n  esac\n}}\n{}",
      command_cases, value_cases, kBashDriver);
}

std::string zsh_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return quoted + '\'';
}

/// The ":message:action" of a specification for _arguments.
std::string zsh_value(const ParameterReference& parameter) {
  const std::string message = with_backslashes(parameter.placeholder, ":");
  if (parameter.values.empty()) {
    return fmt::format(":{}:_files", message);
  }
  return fmt::format(
      ":{}:{{{}_echelon_offer {}{}}}", message, parameter.is_list() ? R"(compset -P "*,"; )" : "",
      with_backslashes(spaced(parameter.values), ":"), parameter.offers_files ? "; _files" : "");
}

std::string zsh_arguments(const CommandReference& command) {
  std::string text = "_arguments";
  const auto add = [&](const std::string& spec) { text += " \\\n    " + zsh_quoted(spec); };
  for (const ParameterReference& parameter : command.parameters) {
    const char* const repeats = parameter.repeats ? "*" : "";
    const bool is_switch = parameter.placeholder.empty();
    if (parameter.flags.empty()) {
      add(repeats + zsh_value(parameter));
    }
    for (const std::string& flag : parameter.flags) {
      add(fmt::format("{}{}{}[{}]{}", repeats, flag, !is_switch && flag[1] == '-' ? "=" : "",
                      with_backslashes(parameter.help, "\\[]:"),
                      is_switch ? "" : zsh_value(parameter)));
    }
  }
  return text;
}

std::string zsh_completion(std::span<const CommandReference> commands) {
  std::string text(kZshOpening);
  for (const CommandReference& command : commands) {
    std::string function = '_' + command.name;
    std::ranges::replace(function, ' ', '_');
    text += fmt::format("\n{}() {{\n", function);
    if (!command.subcommands.empty()) {
      text += fmt::format("  (( CURRENT == 2 )) || {{ _echelon_dispatch {}; return }}\n", function);
      text += "  local -a choices=(\n";
      for (const Command* choice : command.subcommands) {
        text += fmt::format(
            "    {}\n", zsh_quoted(fmt::format("{}:{}", last_word(choice->name), choice->help)));
      }
      text += "  )\n  _describe command choices ||\n";
    }
    text += fmt::format("  {}\n}}\n", zsh_arguments(command));
  }
  return text.append(kZshClosing);
}

std::string fish_quoted(std::string_view text) {
  return fmt::format("'{}'", with_backslashes(text, "\\'"));
}

std::string fish_options(const ParameterReference& parameter) {
  std::string text;
  for (const std::string& flag : parameter.flags) {
    text += flag[1] == '-' ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
  }
  if (!parameter.placeholder.empty()) {
    text += parameter.flags.empty() ? "" : " -r";
    text += parameter.offers_files ? " -F" : " -f";
  }
  if (!parameter.values.empty()) {
    const std::string values = spaced(parameter.values);
    text +=
        fmt::format(" -a '{}'", parameter.is_list() ? "(__echelon_list " + values + ')' : values);
  }
  return fmt::format("{} -d {}", text, fish_quoted(parameter.help));
}

std::string fish_completion(std::span<const CommandReference> commands) {
  std::string text(kFishOpening);
  for (const CommandReference& command : commands) {
    const std::string start = fmt::format(R"(complete -c echelon -n '__echelon_at "{}" {}')",
                                          command.name, subcommand_words(command));
    text += '\n';
    for (const Command* choice : command.subcommands) {
      text += fmt::format("{} -a {} -d {}\n", start, last_word(choice->name),
                          fish_quoted(choice->help));
    }
    for (const ParameterReference& parameter : command.parameters) {
      text += start + fish_options(parameter) + '\n';
    }
  }
  return text;
}

constexpr auto kShells = std::to_array<Shell>(
    {{"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}});

}  // namespace

std::span<const Shell> shells() {
  return kShells;
}

}  // namespace echelon::cli
