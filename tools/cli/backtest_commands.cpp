#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "cli/backtest_text.hpp"
#include "cli/show.hpp"
#include "cli/waits_text.hpp"
#include "io/json.hpp"
#include "io/limits.hpp"
#include "io/spec.hpp"
#include "model/platform.hpp"

namespace echelon::cli {
namespace {

constexpr Option kRecordedRuns{"RUN", "", "Recorded runs of workflows, in WfFormat", true, true};
constexpr Option kBacktested{
    kRecordedRuns.names, "",
    "Recorded runs of workflows, in WfFormat, or one scenario file with a log", false, true};
constexpr auto kKeysOfRecordedRuns = std::to_array<std::string_view>(
    {"system",   "storage",     "scheduler",       "plugin",    "mode",
     "transfer", "node_limits", "default_runtime", "runtimes",  "dynamics",
     "recovery", "refresh",     "speculation",     "heartbeat", "information",
     "control",  "placement",   "execution",       "summary",   "seed",
     "priority"});
constexpr Option kMachineCores{"--cores", "N",
                               "The number of cores of each machine for which a record gives none"};

RecordedRunsRequest recorded_runs_request(const Arguments& arguments) {
  RecordedRunsRequest request{.paths = arguments.texts(kRecordedRuns.names),
                              .scenario = arguments.scenario(),
                              .html_path = arguments.text(kHtml.names),
                              .command = arguments.command_line()};
  if (arguments.has(kMachineCores.names)) {
    request.cores = SpecValue(std::string(kMachineCores.names), "the number of cores",
                              arguments.text(kMachineCores.names))
                        .count(1, kMaxSlots);
  }
  return request;
}

/// Any other file is taken for a recorded run, whose reader says what is wrong with it.
bool is_scenario_file(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::file_size(path, unreadable) > limits::kScenarioBytes) {
    return false;
  }
  try {
    const TextFile text = read_text_file(InputFile(path), limits::kScenarioBytes);
    const JsonValue root = read_json(text);
    return root.find("platform") != nullptr || root.find("workload") != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

void backtest_waits(const Arguments& arguments, RunOptions options) {
  if (arguments.has(kMachineCores.names)) {
    throw InputError("--cores is for recorded runs of workflows; a log runs on --platform");
  }
  options.html_path = arguments.text(kHtml.names);
  options.command = arguments.command_line();
  const LogBacktest backtest = [&] {
    const ProgressLine progress;
    options.progress = progress.printer();
    return backtest_log(arguments.scenario(), options);
  }();
  show(backtest, arguments, log_backtest_text);
}

void backtest_files(const Arguments& arguments) {
  RunOptions options;
  options.trace_path = arguments.text("--trace");
  options.validate = arguments.has("--validate");
  const std::vector<std::string> paths = arguments.texts(kRecordedRuns.names);
  if (paths.empty() && std::ranges::count(arguments.settings, "workload", &Setting::key) == 0) {
    throw InputError("give --platform and a log as --workload, or recorded runs of workflows");
  }
  if (paths.empty() || (paths.size() == 1 && is_scenario_file(paths.front()))) {
    Arguments with_scenario = arguments;
    if (!paths.empty()) {
      with_scenario.values.emplace(kScenarioFile.names, paths.front());
    }
    backtest_waits(with_scenario, options);
    return;
  }
  for (const Setting& setting : arguments.settings) {
    if (std::ranges::count(kKeysOfRecordedRuns, setting.key) == 0) {
      std::string flag = setting.key;
      std::ranges::replace(flag, '_', '-');
      throw InputError(fmt::format(
          "--{} is for a log, which goes in --workload; {} is taken for a recorded run, and has "
          "its own machines",
          flag, printable(paths.front())));
    }
  }
  show(backtest_workflows(recorded_runs_request(arguments), options), arguments, backtest_text);
}

void calibrate_files(const Arguments& arguments) {
  show(calibrate(recorded_runs_request(arguments), arguments.text("--output")), arguments,
       calibration_text);
}

}  // namespace

std::vector<Command> backtest_commands() {
  return {{"backtest",
           "Simulate a log or recorded runs of workflows, and compare with what really happened",
           R"(echelon backtest examples/slurm/scenario.json --html waits.html
          echelon backtest --platform examples/slurm/slurm.conf --workload examples/slurm/sacct.txt --window 2m..
          echelon backtest examples/runs/align-24.json
          echelon backtest examples/runs/*.json --storage shared:bandwidth=100MBps --html backtest.html)",
           {kBacktested,
            kMachineCores,
            kJson,
            kHtml,
            {"--trace", "FILE.csv", "Write where and when each task ran; for a single run only"},
            {"--validate", "",
             "Check that no task starts before its parents or its data, and that no host is "
             "overfilled"}},
           keys_except({"workflow", "arrivals", "costs", "speedup", "resample", "grow", "modes",
                        "price", "watts", "replications"}),
           backtest_files},
          {"calibrate",
           "Estimate a real workflow engine's overheads from recorded runs, and test the estimate",
           R"(echelon calibrate examples/runs/*.json -o system.json --html calibration.html
          echelon run --platform clusters:hosts=4,cores=4 --workflow examples/runs/align-24.json --scheduler fcfs --system system.json)",
           {kRecordedRuns,
            {"-o,--output", "FILE.json", "Where to save the overheads, for --system", true},
            kMachineCores,
            kJson,
            kHtml},
           {"scheduler", "node_limits", "default_runtime"},
           calibrate_files}};
}

}  // namespace echelon::cli
