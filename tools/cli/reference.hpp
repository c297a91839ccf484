#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace echelon::cli {

/// A flag, or an argument without one, as the man page and the shells show it.
struct ParameterReference {
  std::vector<std::string> flags;  ///< Empty for an argument without a flag.
  std::string_view placeholder;    ///< Empty for a switch.
  std::string_view help;
  bool is_required = false;
  bool repeats = false;
  /// The words to offer. One that ends in ':' or '=' goes on with what the user types.
  std::vector<std::string> values = {};
  bool offers_files = true;

  bool is_list() const { return placeholder.ends_with(",..."); }
};

/// The program itself, a group or a command.
struct CommandReference {
  std::string name;  ///< With all words before it: "echelon directory export".
  std::string_view help;
  std::vector<std::string_view> examples;
  std::vector<ParameterReference> parameters;
  std::vector<const Command*> subcommands;
};

/// The program first, then `commands`, which must outlive the result.
std::vector<CommandReference> describe(std::span<const Command> commands);

/// "export" for "directory export".
std::string_view last_word(std::string_view name);

/// In roff, for section 1.
std::string manual_page(std::span<const CommandReference> commands);

struct Shell {
  std::string_view name;
  std::string (*completion)(std::span<const CommandReference> commands);
};

std::span<const Shell> shells();

}  // namespace echelon::cli
