#pragma once

#include "echelon/experiment/experiment.hpp"
#include "study/waits/wait_tables.hpp"

namespace echelon {

enum class Closeness : std::uint8_t { kClose, kRough, kFar };

constexpr std::string_view name_of(Closeness closeness) {
  return std::to_array<std::string_view>({"close", "rough", "far"}).at(index(closeness));
}

/// Something in the log or the scenario that may account for a gap.
struct GapCause {
  std::string kind;
  std::string text;
};

/// The mean waits that the same jobs get when Slurm's cycles fall differently.
struct ChanceRange {
  std::size_t replays = 0;
  Seconds least;
  Seconds mean;
  Seconds most;
};

/// A log's waits beside those of its replay.
struct LogBacktest {
  Scenario scenario;
  WaitPair all;
  std::uint64_t rejected = 0;
  std::optional<ChanceRange> chance;
  std::vector<WaitTable> tables;
  Seconds period;
  std::vector<WaitPeriod> periods;
  std::optional<WallTime> first_date;
  StartsByHour starts;
  /// Of the real machine, since the first job that is compared, and up to the last.
  std::vector<Stall> stalls;

  Closeness verdict = Closeness::kFar;
  std::string summary;           ///< The verdict in plain sentences.
  std::vector<GapCause> causes;  ///< None if it is close.
  std::vector<std::string> warnings;

  bool is_within_chance() const {
    return chance && chance->least <= all.logged.mean && all.logged.mean <= chance->most;
  }
};

/// Of the options, it takes the page, the trace, progress and validation. Throws
/// InputError.
LogBacktest backtest_log(const Scenario& scenario, const RunOptions& options = {});

std::string to_json(const LogBacktest& backtest);
/// For a Page.
std::string backtest_report(const LogBacktest& backtest, const std::string& command);

}  // namespace echelon
