#include "cli/show.hpp"
#include "cli/workload_text.hpp"
#include "config/log_view.hpp"

namespace echelon::cli {
namespace {

void fit_file(const Arguments& arguments) {
  const Scenario scenario = arguments.scenario();
  show(fit_log({.log_path = arguments.text("LOG"),
                .model_path = arguments.text("--output"),
                .view = log_view(scenario),
                .form = arguments.text("--form", "auto"),
                .holidays = arguments.text("--holidays"),
                .seed = scenario.seed,
                .html_path = arguments.text(kHtml.names),
                .command = arguments.command_line()}),
       arguments, fit_text);
}

}  // namespace

Command fit_command() {
  return {
      "fit",
      "Fit the workload model to a log, and show how well it fits",
      R"(echelon fit examples/logs/sample.swf -o model.json --html fit.html
              echelon fit examples/logs/sample.swf --form pure --holidays 2024-01-01 -o pure.json
              echelon generate genseq:jobs=5000,load=2,model=model.json -o doubled.swf)",
      {kLogFile,
       {"-o,--output", "MODEL.json", "Where to save the model, for genseq:model=MODEL.json", true},
       {"--form", "FORM",
        "pure uses only gamma distributions; auto (default) adds tables of values and bursts of "
        "arrivals where they fit better"},
       {"--holidays", "DAY/...",
        "Days that count as weekend: dates, or days after the first job's"},
       kHtml,
       kJson},
      {"window", "timezone", "seed"},
      fit_file};
}

}  // namespace echelon::cli
