#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "echelon/experiment/results.hpp"
#include "echelon/model/error.hpp"

namespace echelon {

/// What changes no result.
struct RunOptions {
  /// Where to write the trace. compare() writes one for each mode's first replication, with the
  /// mode's name before the extension.
  std::string trace_path;
  /// Checks each trace with the validator, and throws std::runtime_error if it is impossible.
  bool validate = false;
  /// Gets a line on what is going on, many times a second. It is called in a child process, so it
  /// can print but cannot change the caller's memory.
  std::function<void(std::string_view)> progress;
  /// Where to write the jobs file for evalys, like the trace.
  std::string jobs_csv_path = {};
  /// Where to write a report that a browser shows. compare() puts all modes in the one file.
  std::string html_path = {};
  /// Where to write the trace in Chrome's format, for Perfetto, like the trace.
  std::string chrome_trace_path = {};
  /// The command line that the report gives for making it again.
  std::string command = {};
  /// Makes compare() fill in ModeResult::split, which takes up to two more runs for each mode.
  bool splits_overhead = false;
  /// How many of compare()'s runs may go on at a time. Each needs its own memory.
  std::size_t processes = 1;
};

// Both functions simulate in child processes, so they may be called any number of times, but not
// while other threads run. They log to the spdlog logger "echelon" if there is one, and throw
// InputError for a bad scenario or file.

/// Simulates `scenario.mode` once.
RunResult run(const Scenario& scenario, const RunOptions& options = {});

/// Simulates each of `scenario.modes` on the same instances.
Comparison compare(const Scenario& scenario, const RunOptions& options = {});

std::string_view version();

}  // namespace echelon
