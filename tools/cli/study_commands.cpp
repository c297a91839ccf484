#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "cli/capacity_text.hpp"
#include "cli/show.hpp"
#include "cli/study_page.hpp"
#include "cli/study_text.hpp"
#include "io/spec.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostProcesses = 4096;
constexpr std::string_view kUsualShards = "16";

constexpr Option kVary{"--vary", "NAME=VALUES",
                       "Fills {NAME} in any value, or sets that key: 16,32 or 1..512 or "
                       "0.1..0.9:0.2; use ; between values that hold commas",
                       false, true};
constexpr Option kGoal{
    "--goal", "GOAL",
    "A limit on a figure: 'p95_wait<=10m', 'done_within_24h[account=genomics]>=95%'", false, true};
constexpr Option kShow{"--show", "FIGURE,...", "The figures in the printed table", false, true};
constexpr Option kTie{"--tie", "PERCENT", "A lead of no more than this is no win (default: 1%)"};
constexpr Option kProcesses{"-j,--processes", "N", "Runs at a time (default: one for each core)"};
constexpr Option kTimeLimit{"--time-limit", "TIME", "Processor time for each run: 90s, 2h"};
constexpr Option kMemoryLimit{"--memory-limit", "SIZE", "Memory for each run: 500MB, 4GiB"};
constexpr Option kValidateRuns{"--validate", "",
                               "Check each run's trace; a violation fails the run"};

struct StudyFlag {
  std::string_view flag;
  std::string_view key;
};

constexpr auto kStudyFlags = std::to_array<StudyFlag>({{"--goal", "goals"},
                                                       {"--baseline", "baseline"},
                                                       {"--show", "show"},
                                                       {"--precision", "precision"},
                                                       {"--max-replications", "max_replications"},
                                                       {"--find", "find"},
                                                       {"--minimize", "minimize"},
                                                       {"--front", "front"},
                                                       {"--months", "months"},
                                                       {"--map", "map"},
                                                       {"--rivals", "rivals"},
                                                       {"--tie", "tie"}});

/// These are for the process that submits, and not for the shards.
constexpr auto kSubmitterFlags =
    std::to_array<std::string_view>({"--slurm", "--shards", "--sbatch", "--processes", "--json"});

StudyRequest request_of(const Arguments& arguments) {
  StudyRequest request{
      arguments.text(kScenarioFile.names), arguments.settings, arguments.texts(kVary.names), {}};
  for (const auto& [flag, key] : kStudyFlags) {
    for (const std::string& text : arguments.texts(flag)) {
      request.options.push_back({std::string(key), text, Origin::flag(std::string(flag))});
    }
  }
  return request;
}

SpecValue flag_value(const Arguments& arguments, std::string_view flag,
                     std::string_view fallback = {}) {
  return {"", flag, arguments.text(flag, fallback)};
}

RunnerOptions runner_options(const Arguments& arguments, const ProgressLine& progress) {
  RunnerOptions options;
  if (arguments.has("--processes")) {
    options.processes = flag_value(arguments, "--processes").count(1, kMostProcesses);
  }
  if (arguments.has(kTimeLimit.names)) {
    options.limits.processor_time = flag_value(arguments, kTimeLimit.names).time();
    if (options.limits.processor_time == Seconds()) {
      flag_value(arguments, kTimeLimit.names).reject("above zero");
    }
  }
  if (arguments.has(kMemoryLimit.names)) {
    options.limits.memory = flag_value(arguments, kMemoryLimit.names).size();
    if (options.limits.memory < Bytes(1e6)) {
      flag_value(arguments, kMemoryLimit.names).reject("at least 1MB");
    }
  }
  options.validate = arguments.has(kValidateRuns.names);
  options.progress = progress.printer();
  return options;
}

std::string folder_in(const Arguments& arguments, std::string_view fallback = {}) {
  std::string folder = arguments.text("--out", fallback);
  if (folder.empty()) {
    throw InputError("--out needs the name of a folder");
  }
  return folder;
}

/// The words that start the same sweep again.
std::vector<std::string> shard_command(const Arguments& arguments) {
  std::vector<std::string> words = arguments.program;
  words.emplace_back("sweep");
  const auto add = [&](const std::string& flag, const std::string& text) {
    // After '=', a value may start with a hyphen, but may not be empty.
    words.push_back(text.empty() ? flag : flag + '=' + text);
  };
  for (const auto& [option, text] : arguments.values) {
    if (option == kScenarioFile.names) {
      words.push_back(text);
    } else if (std::ranges::count(kSubmitterFlags, option) == 0) {
      add(option, text);
    }
  }
  for (const Setting& setting : arguments.settings) {
    std::string flag = "--" + setting.key;
    std::ranges::replace(flag, '_', '-');
    add(flag, setting.text);
    if (setting.text.empty()) {
      words.emplace_back();
    }
  }
  return words;
}

SlurmOptions slurm_options(const Arguments& arguments, const RunnerOptions& runner) {
  if (arguments.has("--shard")) {
    throw InputError("--slurm submits all shards; give their number with --shards, not --shard");
  }
  return {shard_command(arguments),
          flag_value(arguments, "--shards", kUsualShards).count(1, kMostShards),
          arguments.has("--processes") ? std::optional(runner.processes) : std::nullopt,
          arguments.texts("--sbatch")};
}

/// Gives each warning once, whether it comes before the runs or with the result.
class WarningLog {
 public:
  void add(const std::string& warning) {
    if (said_.insert(warning).second) {
      log_warnings({warning});
    }
  }

  template <class Result, class ToText>
  void show(const Result& result, const Arguments& arguments, const ToText& to_text) {
    for (const std::string& warning : result.warnings) {
      add(warning);
    }
    print_result(result, arguments, to_text);
  }

 private:
  std::set<std::string> said_;
};

void report_sweep(const SweepResult& result, const Arguments& arguments, WarningLog& log,
                  StudyPage& page) {
  page.write(result);
  log.show(result, arguments, sweep_text);
  if (result.failures > 0) {
    throw std::runtime_error(fmt::format(
        "{} of {} runs failed, and are recorded so; sweep --retry-failed tries them again",
        result.failures, result.runs));
  }
}

void execute_sweep(const Arguments& arguments) {
  if (!arguments.has("--slurm") && (arguments.has("--shards") || arguments.has("--sbatch"))) {
    throw InputError("--shards and --sbatch need --slurm");
  }
  const Study study(request_of(arguments), Study::Kind::kSweep);
  WarningLog log;
  std::optional<ProgressLine> progress(std::in_place);
  SweepOptions options{folder_in(arguments),
                       pointing_to(Origin::flag("--shard"),
                                   [&] { return Shard::parse(arguments.text("--shard", "1/1")); }),
                       arguments.has("--retry-failed"), runner_options(arguments, *progress)};
  options.runner.warn = [&](const std::string& warning) {
    progress.emplace();  // Clears the line.
    log.add(warning);
  };
  if (arguments.has(kHtml.names) && (arguments.has("--slurm") || options.shard.count > 1)) {
    throw InputError(
        "a report needs all shards; once they are done, give --html to 'echelon merge'");
  }
  StudyPage page(arguments, &study, {options.folder});
  if (arguments.has("--slurm")) {
    const SlurmOptions slurm = slurm_options(arguments, options.runner);
    // A shard's cores are not those of the machine that submits.
    options.runner.processes = std::min(options.runner.processes, usable_cores());
    if (const std::optional<Submission> submission = submit_to_slurm(study, options, slurm)) {
      progress.reset();
      log.show(*submission, arguments, submission_text);
      return;
    }
  }
  const SweepResult result = sweep(study, options);
  progress.reset();
  report_sweep(result, arguments, log, page);
}

void execute_merge(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.texts("DIR");
  WarningLog log;
  const std::string into = folder_in(arguments, folders.front());
  std::vector<std::string> all = folders;
  all.insert(all.begin(), into);
  StudyPage page(arguments, nullptr, all);
  report_sweep(merge(folders, into), arguments, log, page);
}

void execute_capacity(const Arguments& arguments) {
  const Study study(request_of(arguments), Study::Kind::kSearch);
  StudyPage page(arguments, &study, {});
  const CapacityResult result = [&] {
    const ProgressLine progress;
    return capacity(study, runner_options(arguments, progress), arguments.has("--exhaustive"));
  }();
  page.write(result);
  show(result, arguments, capacity_text);
}

Command sweep_command() {
  return {
      "sweep",
      "Run a grid of scenarios on all cores; the same command resumes it",
      R"(echelon sweep --platform 'clusters:count=4,hosts={n}' --workflow montage:tasks=200 --vary n=4,8 --vary mode=flat,hierarchical --replications 5 --out by-size
         echelon sweep examples/studies/modes-by-size.json --out halves --shard 1/2
         echelon sweep examples/studies/modes-by-size.json --out halves --shard 2/2
         echelon sweep examples/studies/hierarchy-map.json --vary slaves=16,256 --vary task_length=0.1s,100s --out small-map)",
      {kScenarioFile,
       {"-o,--out", "DIR", "The folder for runs.csv, summary.csv and manifest.json", true},
       kVary,
       {"--baseline", "NAME=VALUE",
        "What differences are from (default: mode=flat if modes vary, or else the first point)",
        false, true},
       kGoal,
       kShow,
       {"--map", "NAME,NAME", "Show who wins at each value of one or two variables"},
       {"--rivals", "NAME",
        "The variable whose values the map compares (default: the levels of tree, or mode)"},
       {"--minimize", "FIGURE",
        "What the best point or the map's winner has least of (default: makespan, or "
        "mean_turnaround of several jobs)"},
       kTie,
       {"--precision", "FIGURE=WIDTH",
        "Replicate until the interval is within ± this: makespan=1%, mean_wait=5s", false, true},
       {"--max-replications", "N", "Where --precision gives up (default: 1000)"},
       kProcesses,
       kTimeLimit,
       kMemoryLimit,
       {"--retry-failed", "", "Do the runs that are recorded as failed again"},
       kValidateRuns,
       {"--shard", "I/N", "Do only part I of N, counted from 1, for 'echelon merge'"},
       {"--slurm", "", "Submit the shards as a job array, with a merge after it"},
       {"--shards", "N", "The size of the array (default: 16)"},
       {"--sbatch", "OPTION", "Passed on to sbatch: --sbatch=--time=2:00:00", false, true},
       kHtml,
       kJson},
      keys_except({}),
      execute_sweep};
}

}  // namespace

std::vector<Command> study_commands() {
  return {
      sweep_command(),
      {"merge",
       "Join the shards of a sweep, or name those that are missing",
       "echelon merge halves",
       {{"DIR", "", "The folders that the shards wrote to", true, true},
        {"-o,--out", "DIR", "The folder for the whole sweep (default: the first)"},
        kHtml,
        kJson},
       {},
       execute_merge},
      {"capacity",
       "Find the smallest platform, the largest load, the cheapest mix or the best tree",
       R"(echelon capacity --platform 'clusters:count=4,hosts={n}' --workflow epigenomics:tasks=200 --vary n=1..64 --goal 'makespan<=20h' --replications 5
          echelon capacity examples/studies/cheapest-mix.json
          echelon capacity --find tree --platform clusters:slaves=200 --workflow epigenomics:tasks=1000,min_cost=0.1,max_cost=0.3 --control costs:decide=1ms,message=1ms --replications 5)",
       {kScenarioFile,
        kVary,
        kGoal,
        {"--find", "WHICH",
         "smallest, largest (default for a variable of the work), cheapest (default for several) "
         "or tree (the best depth and fan-out for clusters:slaves=N)"},
        {"--minimize", "FIGURE",
         "What the cheapest (default: cost) or the best tree (default: makespan) has least of"},
        kTie,
        {"--front", "FIGURE", "What the front sets against that (default: makespan)"},
        {"--months", "N",
         "Like months to draw from a log, to see how sure the answer is; 0 for none (default: 20)"},
        {"--exhaustive", "", "Try every value in place of a search"},
        kShow,
        kProcesses,
        kTimeLimit,
        kMemoryLimit,
        kValidateRuns,
        kHtml,
        kJson},
       keys_except({"modes"}),
       execute_capacity}};
}

}  // namespace echelon::cli
