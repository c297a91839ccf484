#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "cli/capacity_text.hpp"
#include "cli/options_text.hpp"
#include "cli/show.hpp"
#include "cli/study_page.hpp"
#include "cli/study_text.hpp"
#include "io/output_names.hpp"
#include "io/plural.hpp"
#include "io/spec.hpp"

namespace echelon::cli {
namespace {

constexpr std::string_view kUsualShards = "16";

constexpr Option kVary{"--vary", "NAME=VALUES",
                       "The values to try for {NAME} in other flags, or for the flag --NAME: 16,32 "
                       "or 1..512 or 0.1..0.9:0.2; put ; between values that contain commas",
                       false, true};
constexpr Option kGoal{
    "--goal", "GOAL",
    "A limit on a figure: 'p95_wait<=10m', 'done_within_24h[account=genomics]>=95%'", false, true};
constexpr Option kShow{"--show", "FIGURE,...", "The figures in the printed table", false, true};
constexpr Option kTie{"--tie", "PERCENT",
                      "A lead of up to this size counts as a tie (default: 1%)"};
constexpr Option kTimeLimit{"--time-limit", "TIME",
                            "The most processor time that a run may use: 90s, 2h"};
constexpr Option kMemoryLimit{"--memory-limit", "SIZE",
                              "The most memory that a run may use: 500MB, 4GiB"};
constexpr Option kValidateRuns{"--validate", "",
                               "Check each run's schedule, and fail the run if it is impossible"};

constexpr Option kRetryFailed{"--retry-failed", "", "Repeat the runs that failed earlier"};
constexpr Option kRerunOld{"--rerun-old", "",
                           "Repeat the runs that another release of Echelon made"};
constexpr Option kShard{
    "--shard", "I/N",
    "Do only part (shard) I of N, counted from 1; 'echelon merge' joins the parts"};
constexpr Option kSlurm{
    "--slurm", "",
    "Run on a real Slurm cluster: submit the shards as a job array, and a job that merges them"};
constexpr Option kShards{"--shards", "N", "How many shards --slurm submits (default: 16)"};
constexpr Option kSbatch{"--sbatch", "OPTION", "Passed on to sbatch: --sbatch=--time=2:00:00",
                         false, true};
constexpr Option kStudyFile{
    "STUDY", "", "A file with today's cluster, the goals, and options with their prices", true};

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
  options.processes = arguments.processes().value_or(options.processes);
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
std::vector<std::string> shard_command(std::string_view name, const Arguments& arguments) {
  std::vector<std::string> words = arguments.program;
  words.emplace_back(name);
  const auto add = [&](const std::string& flag, const std::string& text) {
    // After '=', a value may start with a hyphen, but may not be empty.
    words.push_back(text.empty() ? flag : flag + '=' + text);
  };
  for (const auto& [option, text] : arguments.values) {
    if (option == kScenarioFile.names || option == kStudyFile.names) {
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

SlurmOptions slurm_options(std::string_view name, const Arguments& arguments) {
  if (arguments.has("--shard")) {
    throw InputError("--slurm submits all shards; give their number with --shards, not --shard");
  }
  return {shard_command(name, arguments),
          flag_value(arguments, "--shards", kUsualShards).count(1, kMostShards),
          arguments.processes(), arguments.texts("--sbatch")};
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

void report_failures(std::string_view name, std::size_t failures, std::size_t runs) {
  if (failures > 0) {
    throw std::runtime_error(
        fmt::format("{} of {} failed; {} --retry-failed tries failed runs again", failures,
                    counted(runs, "run"), name));
  }
}

void report_sweep(const SweepResult& result, const Arguments& arguments, WarningLog& log,
                  StudyPage& page) {
  page.write(result);
  log.show(result, arguments, sweep_text);
  report_failures("sweep", result.failures, result.runs);
}

/// What the commands that resume and shard have in common.
class SweepSetup {
 public:
  /// `folder` is empty for none.
  SweepSetup(std::string_view name, const Arguments& arguments, std::string folder)
      : name_(name), arguments_(arguments) {
    if (!arguments.has(kSlurm.names) && (arguments.has("--shards") || arguments.has("--sbatch"))) {
      throw InputError("--shards and --sbatch need --slurm");
    }
    options = {std::move(folder),
               pointing_to(Origin::flag("--shard"),
                           [&] { return Shard::parse(arguments.text("--shard", "1/1")); }),
               arguments.has(kRetryFailed.names), runner_options(arguments, *progress_)};
    options.rerun_old = arguments.has(kRerunOld.names);
    options.runner.warn = [this](const std::string& warning) {
      progress_.emplace();  // Clears the line.
      log.add(warning);
    };
  }
  SweepSetup(const SweepSetup&) = delete;

  bool is_shared_out() const { return arguments_.has(kSlurm.names) || options.shard.count > 1; }
  void end_progress() { progress_.reset(); }

  /// Whether --slurm has taken over the runs that are left.
  bool submits(const Study& study) {
    if (!arguments_.has(kSlurm.names)) {
      return false;
    }
    const SlurmOptions slurm = slurm_options(name_, arguments_);
    // A shard's cores are not those of the machine that submits.
    options.runner.processes = std::min(options.runner.processes, usable_cores());
    const std::optional<Submission> submission = submit_to_slurm(study, options, slurm);
    if (submission) {
      end_progress();
      log.show(*submission, arguments_, submission_text);
    }
    return submission.has_value();
  }

  WarningLog log;
  SweepOptions options;

 private:
  std::string_view name_;
  const Arguments& arguments_;
  std::optional<ProgressLine> progress_{std::in_place};
};

void execute_sweep(const Arguments& arguments) {
  const Study study(request_of(arguments), Study::Kind::kSweep);
  SweepSetup setup("sweep", arguments, folder_in(arguments));
  if (arguments.has(kHtml.names) && setup.is_shared_out()) {
    throw InputError(
        "a report needs all shards; once they are done, give --html to 'echelon merge'");
  }
  StudyPage page(arguments, &study, {setup.options.folder});
  if (!setup.submits(study)) {
    const SweepResult result = sweep(study, setup.options);
    setup.end_progress();
    report_sweep(result, arguments, setup.log, page);
  }
}

OptionsStudy options_study_of(const Arguments& arguments) {
  OptionsRequest request{arguments.text(kStudyFile.names), arguments.settings,
                         request_of(arguments).options};
  for (const std::string key : {"budget", "years", "limits"}) {
    if (arguments.has("--" + key)) {
      request.options.push_back({key, arguments.text("--" + key), Origin::flag("--" + key)});
    }
  }
  return read_options_study(request);
}

void execute_options(const Arguments& arguments) {
  SweepSetup setup("options", arguments, arguments.has("--out") ? folder_in(arguments) : "");
  const std::string& folder = setup.options.folder;
  if (setup.is_shared_out() && folder.empty()) {
    throw InputError("shards need a folder to meet in; give --out");
  }
  if (arguments.has(kHtml.names) && setup.is_shared_out()) {
    throw InputError("the page needs all shards; once they are done, ask for it without them");
  }
  const OptionsPlan plan(options_study_of(arguments), setup.is_shared_out());
  StudyPage page(arguments, &plan.sweep(),
                 folder.empty() ? std::vector<std::string>() : std::vector{folder});
  // Most early warnings would be about the reliefs. The result has those that matter.
  setup.options.runner.warn = nullptr;
  if (setup.submits(plan.sweep())) {
    return;
  }
  if (setup.options.shard.count > 1) {
    SweepResult shard = sweep(plan.sweep(), setup.options);
    setup.end_progress();
    shard.warnings = plan.warnings();
    std::ranges::move(warnings_of_releases(shard.releases), std::back_inserter(shard.warnings));
    setup.log.show(shard, arguments, options_shard_text);
    report_failures("options", shard.failures, shard.runs);
    return;
  }
  const OptionsResult result = weigh_options(plan, setup.options);
  setup.end_progress();
  page.write(result);
  setup.log.show(result, arguments, options_text);
  if (result.failures > 0 && folder.empty()) {
    throw std::runtime_error(counted(result.failures, "run") + " failed");
  }
  report_failures("options", result.failures, result.runs.runs().size());
}

void execute_merge(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.texts("DIR");
  WarningLog log;
  const std::string into = folder_in(arguments, folders.front());
  std::vector<std::string> all = folders;
  all.insert(all.begin(), into);
  StudyPage page(arguments, nullptr, all);
  SweepResult result = merge(folders, into);
  if (!result.summary->design().has_cases()) {
    report_sweep(result, arguments, log, page);
    return;
  }
  // The prices are in the study, and not in the folder.
  result.warnings = warnings_of_releases(result.releases);
  if (arguments.has(kHtml.names)) {
    result.warnings.emplace_back("no page is written; give --html to 'echelon options'");
  }
  log.show(result, arguments, options_shard_text);
  report_failures("options", result.failures, result.runs);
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

/// Adds those of every command that resumes and shards.
std::vector<Option> with_options_of_sweeps(std::vector<Option> own) {
  own.insert(own.end(), {kProcesses, kTimeLimit, kMemoryLimit, kRetryFailed, kRerunOld,
                         kValidateRuns, kShard, kSlurm, kShards, kSbatch, kHtml, kJson});
  return own;
}

Command sweep_command() {
  return {
      "sweep",
      "Simulate every combination of some values, on all cores; repeat the command to resume",
      R"(echelon sweep --platform 'clusters:count=4,hosts={n}' --workflow montage:tasks=200 --vary n=4,8 --vary mode=flat,hierarchical --replications 5 --out by-size
         echelon sweep examples/studies/modes-by-size.json --out halves --shard 1/2
         echelon sweep examples/studies/modes-by-size.json --out halves --shard 2/2
         echelon sweep examples/studies/hierarchy-map.json --vary slaves=16,256 --vary task_length=0.1s,100s --out small-map)",
      with_options_of_sweeps(
          {kScenarioFile,
           {"-o,--out", "DIR", "The folder for runs.csv, summary.csv and manifest.json", true},
           kVary,
           {"--baseline", "NAME=VALUE",
            "The point with which the others are compared (default: mode=flat if modes vary, or "
            "else "
            "the first point)",
            false, true},
           kGoal,
           kShow,
           {"--map", "NAME,NAME",
            "Show which mode, or which value of --rivals, is best at each value of one or two "
            "variables"},
           {"--rivals", "NAME",
            "The variable whose values the map compares (default: the levels of tree, or mode)"},
           {"--minimize", "FIGURE",
            "The figure that decides which point is best; lower is better (default: makespan, or "
            "mean_turnaround of several jobs)"},
           kTie,
           {"--precision", "FIGURE=WIDTH",
            "Add replications until the 95% interval is within ± this: makespan=1%, mean_wait=5s",
            false, true},
           {"--max-replications", "N",
            "The most replications that --precision may use for a point (default: 1000)"}}),
      keys_except({}),
      execute_sweep};
}

Command options_command() {
  return {
      "options",
      "Compare possible upgrades of a cluster and their prices, and say which to buy",
      "echelon options examples/centre/options.json --out purchase --html purchase.html",
      with_options_of_sweeps(
          {kStudyFile,
           kGoal,
           {"--budget", "AMOUNT",
            "The most to spend on purchases; combinations of options are then tried too"},
           {"--months", "N",
            "Test each option on this many random logs made of the log's weeks (like months), or "
            "without a log on this many seeds (default: 20)"},
           {"--years", "N", "The years of running costs to add to each price (default: 5)"},
           {"--limits", "WHOSE",
            "For which clusters to find the resource that limits them: today (default), all or "
            "none"},
           {"-o,--out", "DIR", "A folder for the runs, so that the same command resumes them"}}),
      keys_except({"modes"}),
      execute_options};
}

}  // namespace

std::vector<Command> study_commands() {
  return {
      sweep_command(),
      {"merge",
       "Join the parts (shards) of a sweep, or name those that are missing",
       "echelon merge halves",
       {{"DIR", "", "The folders that the shards wrote to", true, true},
        {"-o,--out", "DIR", "The folder for the whole sweep (default: the first)"},
        kHtml,
        kJson},
       {},
       execute_merge},
      {"capacity",
       "Find the smallest or cheapest platform, or the largest load, that meets a goal, or the "
       "best hierarchy",
       R"(echelon capacity --platform 'clusters:count=4,hosts={n}' --workflow epigenomics:tasks=200 --vary n=1..64 --goal 'makespan<=20h' --replications 5
          echelon capacity examples/studies/cheapest-mix.json
          echelon capacity --find tree --platform clusters:slaves=200 --workflow epigenomics:tasks=1000,min_cost=0.1,max_cost=0.3 --control costs:decide=1ms,message=1ms --replications 5)",
       {kScenarioFile,
        kVary,
        kGoal,
        {"--find", "WHICH",
         "What to search for: smallest; largest (default if the variable changes the work); "
         "cheapest (default for several variables); or tree, the best hierarchy for "
         "clusters:slaves=N"},
        {"--minimize", "FIGURE",
         "The figure to minimize with --find cheapest (default: cost) or --find tree (default: "
         "makespan)"},
        kTie,
        {"--front", "FIGURE",
         "With --find cheapest, show the best trade-offs between the cost and this figure "
         "(default: makespan)"},
        {"--months", "N",
         "Test the answer on this many random logs made of the log's weeks (like months); 0 for "
         "none (default: 20)"},
        {"--exhaustive", "", "Try every value in place of a search"},
        kShow,
        kProcesses,
        kTimeLimit,
        kMemoryLimit,
        kValidateRuns,
        kHtml,
        kJson},
       keys_except({"modes"}),
       execute_capacity},
      options_command()};
}

}  // namespace echelon::cli
