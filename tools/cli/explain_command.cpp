#include <cmath>

#include <fmt/core.h>

#include "cli/agent_text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/explanation_text.hpp"
#include "cli/table.hpp"
#include "io/spec.hpp"

namespace echelon::cli {
namespace {

void explain_run(const Arguments& arguments) {
  Question question;
  if (arguments.has("--job")) {
    question.job =
        SpecValue("--job", "the job's number", arguments.text("--job")).count(1, 1'000'000'000);
  }
  if (arguments.has("--task")) {
    question.task = arguments.text("--task");
  }
  const auto render = [&](const Explanation& explanation) {
    const auto tables = [&] {
      return (explanation.is_about_one_task ? task_story(explanation) : job_tables(explanation)) +
             agents_text(explanation.agents);
    };
    if (!arguments.has(kJson.names)) {
      return tables();
    }
    // One text comes back from the run's process, and JSON holds no zero byte.
    return to_json(explanation) + (audience() == nullptr ? "" : '\0' + tables());
  };
  const RenderedExplanation answer = [&] {
    const ProgressLine progress;
    RunOptions options;
    options.progress = progress.printer();
    return explain(arguments.scenario(), question, options, render);
  }();
  log_warnings(answer.warnings);
  if (Audience* listener = audience(); listener != nullptr && arguments.has(kJson.names)) {
    const std::size_t end = answer.text.find('\0');
    listener->printed = answer.text.substr(0, end);
    listener->tables = answer.text.substr(end + 1);
  } else {
    print(answer.text);
  }
}

}  // namespace

std::string brief(double value) {
  if (!std::isfinite(value) || (value != 0 && std::abs(value) < 1)) {
    return fmt::format("{:.3g}", value);
  }
  std::string text = fmt::format("{:.2f}", value + 0.0);
  text.erase(text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

std::string cores_text(const Explanation::Cores& cores) {
  if (cores.count == 0) {
    return "down";
  }
  const std::string slowest = scaled(cores.slowest.value(), "flop/s");
  const std::string fastest = scaled(cores.fastest.value(), "flop/s");
  return fmt::format("{} × {}{}", count(cores.count), slowest,
                     slowest == fastest ? "" : " to " + fastest);
}

Command explain_command() {
  return {"explain",
          "Show a scheduler's decisions step by step, or why one task ran where and when it did",
          R"(echelon explain examples/heft-paper.json
             echelon explain examples/heft-paper.json --scheduler cpop --task n9
             echelon explain examples/batch.json --job 200)",
          {kScenarioFile,
           {"--task", "ID", "One task, by its id in the trace; it works in a run of any size"},
           {"--job", "N",
            "The job to explain, if there are several (default: the first, or the first with the "
            "--task)"},
           kJson},
          keys_except({"modes", "replications"}),
          explain_run};
}

}  // namespace echelon::cli
