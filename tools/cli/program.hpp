#pragma once

#include <span>

#include "cli/arguments.hpp"

namespace echelon::cli {

const std::vector<Command>& all_commands();

/// `words` follow the program's name. Gives nothing if it has printed the help or the version
/// instead. Throws InputError.
std::optional<Invocation> parse_words(const std::vector<std::string>& words);

void execute(const Invocation& invocation);

/// Does what `words` say, prints any error, and returns the exit status. `program` are the words
/// that start this program again.
int run_program(const std::vector<std::string>& program, const std::vector<std::string>& words);

}  // namespace echelon::cli
