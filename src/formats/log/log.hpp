#pragma once

#include <memory>
#include <vector>

#include "formats/log/log_record.hpp"
#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// Which part of a log to use, and how to speed it up.
struct LogView {
  /// A bound is a date on the log's wall clock, or a time since its first job.
  struct Bound {
    std::optional<WallTime> date;
    Seconds offset;
  };

  Bound from;
  Bound to{std::nullopt, kNever};  ///< Jobs submitted just then are left out.
  double speedup = 1;              ///< Divides the gaps between jobs, and not their run times.
  std::optional<TimeZone> zone;    ///< Overrides the log's own.
  bool is_for_rates = false;       ///< Starts where the log is complete, unless `from` is given.

  // These throw InputError.
  /// "FROM..TO"; either may be left out.
  void set_window(std::string_view text);
  void set_zone(std::string_view name);
};

/// The jobs of a log file, by submit time. A large file that is in order stays on disk, and is read
/// again for each use.
class Log {
 public:
  struct Totals {
    std::uint64_t jobs = 0;
    std::uint32_t widest = 0;
    Seconds first_submit;
    Seconds last_submit;
    Seconds core_seconds;
    std::uint64_t known_waits = 0;
    Seconds waits;

    void add(const LogRecord& record);
  };

  /// Throws InputError. `most_in_memory` is for files that are in order.
  Log(InputFile file, LogView view, Warnings& warnings, std::size_t most_in_memory = 500'000);

  /// Its `skipped` includes the jobs outside the window.
  const LogHeader& header() const { return header_; }
  const std::string& path() const { return path_; }
  /// Of the jobs in view.
  const Totals& totals() const { return totals_; }

  /// A log of the jobs that ended in some period also holds a few that came long before it. These
  /// are the totals without those, from which rates follow.
  const Totals& complete_totals() const { return complete_totals_; }

  /// Of the whole file, whatever the view.
  Seconds first_submit() const { return first_submit_; }

  double speedup() const { return view_.speedup; }

  /// The jobs in view. The log must outlive the source.
  std::unique_ptr<RecordSource> open() const;
  /// All jobs, at the file's own pace.
  std::unique_ptr<RecordSource> open_whole_file() const;

  /// Whether the log, or the view, says what its times are on a wall clock.
  bool has_wall_clock() const { return header_.origin && header_.zone; }
  /// Takes an unknown origin for a Monday at 00:00, and an unknown zone for UTC.
  WallTime wall_time(Seconds submit) const;

 private:
  class Cursor;

  void read(InputFile file, Warnings& warnings, std::size_t most_in_memory);
  /// When the log becomes complete, if that is long after its first job.
  std::optional<Seconds> end_of_lead_in() const;
  void apply_view(Warnings& warnings);
  bool is_in_window(Seconds submit) const;

  std::string path_;
  LogView view_;
  LogHeader header_;
  TimeZone zone_;
  std::optional<std::vector<LogRecord>> records_;
  Seconds first_submit_ = kNever;  ///< Of the whole file.
  Seconds first_end_ = kNever;     ///< Likewise.
  Totals totals_;
  Totals complete_totals_;
};

}  // namespace echelon
