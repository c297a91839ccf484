#include "cli/console.hpp"
#include "cli/reference.hpp"

namespace echelon::cli {
namespace {

// A command gets only its arguments, and these two need the whole table.
std::vector<Command>& described_commands() {
  static std::vector<Command> commands;
  return commands;
}

void print_completion(const Arguments& arguments) {
  const std::string name = arguments.text("SHELL");
  print(find_named(shells(), "shell", name).completion(describe(described_commands())));
}

void print_manual(const Arguments&) {
  print(manual_page(describe(described_commands())));
}

}  // namespace

void add_reference_commands(std::vector<Command>& commands) {
  commands.push_back({"completion",
                      "Print the script with which a shell completes commands, flags and values",
                      "echelon completion bash > echelon.bash",
                      {{"SHELL", "", "bash, zsh or fish", true}},
                      {},
                      print_completion});
  commands.push_back({"manual",
                      "Print the man page, in roff",
                      "echelon manual > echelon.1",
                      {},
                      {},
                      print_manual});
  described_commands() = commands;
}

}  // namespace echelon::cli
