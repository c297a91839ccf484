// The commands of the command line, for Python to describe and to execute.

#include <algorithm>
#include <map>

#include "binding/module.hpp"
#include "cli/console.hpp"
#include "cli/program.hpp"
#include "cli/reference.hpp"
#include "io/kept_outputs.hpp"

namespace echelon::python {
namespace {

using Words = std::vector<std::string>;

cli::Invocation invocation_of(const Words& words) {
  std::optional<cli::Invocation> invocation = cli::parse_words(words);
  if (!invocation) {
    throw InputError("the words ask for help, and for no command");
  }
  return std::move(*invocation);
}

py::list describe_commands() {
  py::list commands;
  for (const cli::CommandReference& command : cli::describe(cli::all_commands())) {
    py::list parameters;
    for (const cli::ParameterReference& parameter : command.parameters) {
      parameters.append(py::make_tuple(parameter.flags, parameter.placeholder, parameter.help,
                                       parameter.is_required, parameter.repeats));
    }
    if (command.subcommands.empty()) {
      commands.append(py::make_tuple(command.name, command.help, parameters));
    }
  }
  return commands;
}

/// For a process of its own, which keeps the GIL: the runs that fork from it can then call Python.
void execute(const Words& words, const std::map<std::string, std::string>& implied,
             const Words& program, const py::dict& outputs, py::list warnings) {
  cli::Audience audience;
  cli::audience() = &audience;
  keep_outputs([&](std::string_view name, std::string_view content) {
    outputs[py::str(name)] = py::bytes(content);
  });
  // A sweep with failed runs has a result and an error.
  const auto hand_over = [&] {
    cli::audience() = nullptr;
    keep_outputs(nullptr);
    outputs["printed"] = py::bytes(audience.printed);
    outputs["tables"] = py::bytes(audience.tables);
    for (const std::string& warning : audience.warnings) {
      warnings.append(py::bytes(warning));
    }
  };
  try {
    cli::Invocation invocation = invocation_of(words);
    invocation.arguments.values.insert(implied.begin(), implied.end());
    invocation.arguments.program = program;
    cli::execute(invocation);
  } catch (...) {
    hand_over();
    throw;
  }
  hand_over();
}

void define_commands_part(py::module_& module) {
  module.attr("KEPT_OUTPUT") = kKeptOutput;
  module.def("describe_commands", describe_commands);
  module.def("execute", execute);
  module.def("run_program", cli::run_program);
}

const Part commands_part(define_commands_part);

}  // namespace

Scenario scenario_of(const std::vector<std::string>& words) {
  return invocation_of(words).arguments.scenario();
}

}  // namespace echelon::python
