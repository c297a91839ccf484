#include "study/backtest/recorded_run.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "config/scenario_keys.hpp"
#include "config/task_times.hpp"
#include "generate/workflows.hpp"
#include "io/output_names.hpp"
#include "model/platform.hpp"
#include "run/system_warnings.hpp"
#include "study/backtest/doubts.hpp"

namespace echelon {
namespace {

/// Returns whether it needed `cores`.
bool complete_machines(const std::string& path, ExecutionRecord& record,
                       std::optional<std::size_t> cores) {
  constexpr std::string_view kAdvice = "give --cores N for each machine without a count";
  if (record.machines.empty()) {
    if (!cores) {
      refuse(path, kWholeFile, "the record names no machine; give --cores N for one of N cores");
    }
    record.machines.emplace_back();
  }
  bool is_needed = false;
  for (RecordedMachine& machine : record.machines) {
    if (machine.cores) {
      continue;
    }
    if (!cores) {
      refuse(path, machine.line,
             fmt::format("the machine {} {}; {}", in_quotes(machine.name),
                         machine.is_listed ? "has no count of cores"
                                           : "ran a task, but is not among the machines",
                         kAdvice));
    }
    machine.cores = cores;
    is_needed = true;
  }
  return is_needed;
}

RecordedRun load_recorded_run(const std::string& path, const RecordedRunsRequest& request,
                              const TaskTimes& times, bool& needs_cores) {
  if (std::error_code missing; std::filesystem::is_other(path, missing)) {
    refuse(path, kWholeFile, "a recorded run is read twice, so it must be a regular file");
  }
  const TextFile file = read_text_file(path);
  ExecutionRecord record = read_execution_record(file);
  Warnings warnings;
  WorkflowDraft draft = read_draft(file, kUsualReferenceSpeed, warnings);
  times.apply_runtimes(draft, warnings);
  auto workflow = std::make_shared<const Workflow>(finished(std::move(draft)));
  needs_cores = complete_machines(path, record, request.cores) || needs_cores;

  std::size_t cores = 0;
  for (const RecordedMachine& machine : record.machines) {
    cores += *machine.cores;
  }
  if (cores > kMaxSlots) {
    refuse(path, kWholeFile, fmt::format("the machines have more than {} cores", kMaxSlots));
  }
  RunFacts facts{path,
                 {std::filesystem::path(path).filename(), record.executed_at, record.makespan,
                  workflow->graph.task_count(), bytes_read_and_written(*workflow), cores},
                 record.machines.size()};
  return {std::move(facts), std::move(record), std::move(workflow), warnings.messages()};
}

/// A cluster for each number of cores, with the least memory of its machines. All have the
/// reference speed, since the run times were measured on these very machines.
std::string platform_spec(const ExecutionRecord& record) {
  std::map<std::size_t, std::vector<Bytes>> memories_by_cores;
  for (const RecordedMachine& machine : record.machines) {
    memories_by_cores[*machine.cores].push_back(machine.memory.value_or(Bytes()));
  }
  std::vector<std::size_t> hosts;
  std::vector<std::size_t> cores;
  std::vector<double> memories;
  for (const auto& [each, group] : memories_by_cores) {
    hosts.push_back(group.size());
    cores.push_back(each);
    memories.push_back(std::ranges::min(group).value());
  }
  const bool has_memory = std::ranges::min(memories) > 0;
  return fmt::format("clusters:hosts={},cores={}{}", fmt::join(hosts, "/"), fmt::join(cores, "/"),
                     has_memory ? fmt::format(",memory={:.0f}", fmt::join(memories, "/")) : "");
}

bool sends_files_over_links(const Scenario& scenario) {
  return scenario.storage.starts_with("master") || scenario.storage.starts_with("local");
}

}  // namespace

std::vector<RecordedRun> load_recorded_runs(const RecordedRunsRequest& request,
                                            std::vector<std::string>& warnings) {
  if (request.paths.empty()) {
    throw InputError("no recorded run is given; name one or more files in WfFormat");
  }
  const TaskTimes times(request.scenario);
  std::vector<RecordedRun> runs;
  bool needs_cores = false;
  for (const std::string& path : request.paths) {
    for (const RecordedRun& earlier : runs) {
      if (std::error_code missing; std::filesystem::equivalent(path, earlier.facts.path, missing)) {
        refuse(path, kWholeFile, "this run is given twice");
      }
    }
    runs.push_back(load_recorded_run(path, request, times, needs_cores));
  }
  if (request.cores && !needs_cores) {
    warnings.emplace_back("--cores has no effect, as every machine has a count of cores");
  }
  add_doubts(runs);
  for (const RecordedRun& run : runs) {
    for (const Doubt& doubt : run.facts.doubts) {
      warnings.push_back(
          fmt::format("{}: a doubtful record: {}", printable(run.facts.path), doubt.text));
    }
  }
  return runs;
}

Scenario scenario_for(const RecordedRun& run, Scenario given) {
  const Scenario usual;
  const auto is_open = [&](std::string_view key, std::string Scenario::* member) {
    return !origin_of(given, key) && given.*member == usual.*member;
  };
  given.workflow = run.facts.path;
  given.platform = platform_spec(run.record);
  if (is_open("mode", &Scenario::mode)) {
    given.mode = "flat";
  }
  if (given.scheduler.empty() && given.plugin.empty()) {
    given.scheduler = "fcfs";
  }
  if (is_open("transfer", &Scenario::transfer) && !sends_files_over_links(given)) {
    given.transfer = "fixed:0";
  }
  return given;
}

void require_completed(const RecordedRun& run, const Metrics& metrics) {
  if (metrics.jobs.completed == 0) {
    refuse(run.facts.path, kWholeFile,
           metrics.jobs.rejected > 0
               ? "a task asks for more cores, memory or GPUs than the run's machines have"
               : "the simulated workflow is given up after too many failures; see --recovery");
  }
}

}  // namespace echelon
