#include "cli/program.hpp"

#include <cstdio>

#include "cli/console.hpp"
#include "io/input_guard.hpp"

namespace echelon::cli {
namespace {

constexpr int kBadInput = 2;
constexpr int kOtherFailure = 1;

std::vector<Command> list_commands() {
  std::vector<Command> commands;
  for (const std::vector<Command>& group : {simulation_commands(),
                                            study_commands(),
                                            file_commands(),
                                            {fit_command()},
                                            backtest_commands(),
                                            directory_commands(),
                                            {explain_command(), list_command()}}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  add_reference_commands(commands);
  return commands;
}

int fail(const char* message, int status) {
  static_cast<void>(std::fprintf(stderr, "error: %s\n", message));
  return status;
}

}  // namespace

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = list_commands();
  return commands;
}

std::optional<Invocation> parse_words(const std::vector<std::string>& words) {
  std::vector<const char*> argv{"echelon"};
  for (const std::string& word : words) {
    argv.push_back(word.c_str());
  }
  std::optional<Invocation> invocation =
      parse_arguments(all_commands(), static_cast<int>(argv.size()), argv.data());
  if (invocation) {
    invocation->arguments.words = words;
  }
  return invocation;
}

void execute(const Invocation& invocation) {
  start_logging(invocation.arguments.text("--log-level", "warn"));
  const InputGuard guard;
  invocation.command->execute(invocation.arguments);
}

int run_program(const std::vector<std::string>& program, const std::vector<std::string>& words) {
  try {
    if (std::optional<Invocation> invocation = parse_words(words)) {
      invocation->arguments.program = program;
      execute(*invocation);
    }
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kOtherFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kOtherFailure);
  }
}

}  // namespace echelon::cli
