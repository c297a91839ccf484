#include <algorithm>

#include "cli/show.hpp"
#include "cli/simulation_text.hpp"
#include "echelon/experiment/experiment.hpp"
#include "io/process_pool.hpp"

namespace echelon::cli {
namespace {

template <class Function, class ToText>
void simulate(const Arguments& arguments, const Function& function, const ToText& to_text) {
  const auto result = [&] {
    const Scenario scenario = arguments.scenario();
    const ProgressLine progress;
    return function(
        scenario,
        {.trace_path = arguments.text("--trace"),
         .validate = arguments.has("--validate"),
         .progress = progress.printer(),
         .jobs_csv_path = arguments.text("--jobs-csv"),
         .html_path = arguments.text(kHtml.names),
         .chrome_trace_path = arguments.text("--chrome-trace"),
         .command = arguments.command_line(),
         .splits_overhead = arguments.has("--split"),
         .processes = arguments.processes().value_or(is_log_detailed() ? 1 : usable_cores())});
  }();
  show(result, arguments, to_text);
}

void compare_modes_or_schedulers(const Arguments& arguments) {
  if (!arguments.has("--schedulers")) {
    simulate(arguments, compare, comparison_text);
    return;
  }
  if (arguments.has("--split")) {
    throw InputError(
        "--split explains the overhead of modes, and --schedulers compares schedulers");
  }
  if (std::ranges::count(arguments.settings, "scheduler", &Setting::key) > 0) {
    throw InputError(
        "give --scheduler to compare modes, or --schedulers to compare those; not both");
  }
  simulate(
      arguments,
      [&](const Scenario& scenario, const RunOptions& options) {
        return rank_schedulers(scenario, arguments.text("--schedulers"), options);
      },
      ranking_text);
}

}  // namespace

std::vector<Command> simulation_commands() {
  constexpr Option kJobsCsv{"--jobs-csv", "FILE.csv",
                            "Write the jobs in the format that evalys plots"};
  constexpr Option kChromeTrace{"--chrome-trace", "FILE.json",
                                "Write the trace in Chrome's format, for Perfetto"};
  constexpr Option kValidate{
      "--validate", "",
      "Check that no task starts before its parents or its data, and that no host is overfilled"};
  return {
      {"compare",
       "Run the same work under several modes or schedulers, and compare the results",
       R"(echelon compare examples/thesis.json
          echelon compare --platform clusters:count=4x4,hosts=16 --workflow montage:tasks=2000 --replications 5
          echelon compare examples/arrivals.json --modes flat,hierarchical-eft --json
          echelon compare examples/heft-paper.json --schedulers all,optimal)",
       {kScenarioFile,
        {"--schedulers", "NAME,...",
         "Rank these schedulers, or 'all', in the mode that --mode names (default: flat)"},
        {"--split", "",
         "Show how much of each mode's delay against flat comes from what the master knows, from "
         "how tasks are placed, and from the time to decide"},
        kProcesses,
        kJson,
        kHtml,
        {"--trace", "FILE.csv", "Write the first replication's traces, as FILE.MODE.csv"},
        kJobsCsv,
        kChromeTrace,
        kValidate},
       keys_except({"mode"}),
       compare_modes_or_schedulers},
      {"run",
       "Run one simulation",
       R"(echelon run --platform platforms/campus.xml --workflow workflows/variant-calling.dax --trace trace.csv --html run.html
          echelon run examples/arrivals.json --mode flat --seed 7
          echelon run --platform platforms/campus.xml --workflow montage:tasks=50,weight=3 --workflow sipht:tasks=60 --arrivals poisson:jobs=100,utilization=0.7
          echelon run --platform clusters:count=2,hosts=2 --workflow epigenomics:tasks=8 --log-level debug)",
       {kScenarioFile,
        kJson,
        kHtml,
        {"--trace", "FILE.csv", "Write where and when each task ran, with a row for each attempt"},
        kJobsCsv,
        kChromeTrace,
        kValidate},
       keys_except({"modes"}),
       [](const Arguments& arguments) { simulate(arguments, run, run_text); }}};
}

}  // namespace echelon::cli
