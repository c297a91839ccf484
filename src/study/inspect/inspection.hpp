#pragma once

#include <string>
#include <variant>
#include <vector>

#include "echelon/experiment/scenario.hpp"
#include "formats/log/log.hpp"
#include "generate/workload_model.hpp"
#include "model/units.hpp"
#include "study/inspect/platform_inspection.hpp"

namespace echelon {

/// Each file counts once, however many tasks read it.
struct FileFacts {
  std::size_t count = 0;
  Bytes external;  ///< No task writes these.
  Bytes intermediate;
  Bytes final;  ///< No task reads these.
  std::size_t unsized_inputs = 0;
};

struct WorkflowFacts {
  std::size_t tasks = 0;
  std::size_t edges = 0;
  std::size_t roots = 0;
  std::size_t sinks = 0;
  Seconds total_runtime;
  Seconds critical_path;
  Bytes total_bytes;
  /// The tasks without a run time. If there are any, the two times above are unknown.
  std::size_t untimed = 0;
  /// Their names, each with its number of tasks, in the file's order.
  std::vector<std::pair<std::string, std::size_t>> untimed_names = {};
  FileFacts files = {};
  /// The most that any task takes.
  std::uint32_t most_cores = 1;
  Bytes most_memory = {};
  std::uint32_t most_gpus = 0;
};

struct LogFacts {
  LogHeader header;
  Log::Totals totals;
  /// Of the first and the last job, if the log has any and says when it was.
  std::optional<WallTime> first_date;
  std::optional<WallTime> last_date;
  /// As Log::complete_totals(), where the jobs are a log's.
  std::optional<Log::Totals> complete = {};

  Seconds span() const { return totals.last_submit - totals.first_submit; }
  // These give nothing where there is nothing to divide by.
  std::optional<double> jobs_per_hour() const;
  std::optional<double> mean_core_seconds() const;
  /// The work, spread over the span.
  std::optional<double> busy_cores() const;
  std::optional<double> mean_wait() const;
};

LogFacts facts_of(const Log& log);

struct Inspection {
  std::variant<WorkflowFacts, PlatformFacts, LogFacts, WorkloadModel> facts;
  std::vector<std::string> warnings;
};

/// Reads a workflow, a platform, a log or a workload model, from a file or a spec. Only a log file
/// may have a `view`, and only a workflow takes the run times of `times`. Throws InputError.
Inspection inspect(const std::string& file_or_spec, std::uint64_t seed,
                   const std::optional<LogView>& view = std::nullopt,
                   const Scenario& times = Scenario());

std::string to_json(const Inspection& inspection);

}  // namespace echelon
