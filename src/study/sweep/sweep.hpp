#pragma once

#include "study/sweep/best_point.hpp"
#include "study/sweep/releases.hpp"
#include "study/sweep/runner.hpp"
#include "study/sweep/winner_map.hpp"

namespace echelon {

struct SweepOptions {
  std::string folder;
  Shard shard;
  bool retry_failed = false;
  RunnerOptions runner;
  /// For a study of cases: once all that are planned are done, it names further runs, until it has
  /// none. A shard does not ask. May be empty.
  std::function<std::vector<RunId>(const RunRecords&)> further = {};
  bool rerun_old = false;  ///< The runs that another release made.
};

struct SweepResult {
  std::string folder;
  Shard shard;
  std::size_t runs = 0;  ///< Of this shard.
  std::size_t failures = 0;
  std::optional<Summary> summary;  ///< Nothing for one shard of several.
  std::vector<std::string> warnings;
  std::optional<WinnerMap> map = {};   ///< If the study asks for one, and there is a summary.
  std::optional<BestPoint> best = {};  ///< If there is a summary.
  std::vector<Setting> scenario = {};  ///< With `{name}` still in it, if there is a summary.
  RunsByRelease releases = {};
};

/// Does the runs of a shard that the folder lacks, and for a whole sweep writes the tables. Throws
/// InputError, before any run, for a fault anywhere in the grid.
SweepResult sweep(const Study& study, const SweepOptions& options);

/// The same for a whole sweep, with no folder and so nothing to resume.
Summary sweep_in_memory(const Study& study, const SweepOptions& options);

/// Gathers the shards in `folders` into `into`, which may be one of them, and writes the tables.
/// Throws InputError that names the shards that are missing.
SweepResult merge(const std::vector<std::string>& folders, const std::string& into);

/// The numbers of those among `count` shards that still have runs to do.
struct ShardsToDo {
  std::vector<std::size_t> shards;
  std::size_t count = 0;
  std::vector<std::string> warnings;
};

/// Checks the grid and sets up the folder for shards that run elsewhere. There are no more than
/// `most_shards`. Throws InputError.
ShardsToDo prepare_shards(const Study& study, const SweepOptions& options, std::size_t most_shards);

/// "1-3,7", from rising numbers.
std::string as_ranges(const std::vector<std::size_t>& numbers);

std::string to_json(const SweepResult& result);

}  // namespace echelon
