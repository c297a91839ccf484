#pragma once

#include "formats/log/log.hpp"

namespace echelon {

/// Makes logs that are like a given one. In each new week, each user repeats one of that user's own
/// weeks, drawn at random, so bursts, requests and the time of the week all stay as they were.
class Resampler {
 public:
  /// Who repeats a week: each user on their own, or all together.
  enum class By : std::uint8_t { kUser, kWeek };

  /// Holds the jobs in view. `length` is on the log's clock before any speed-up; nothing stands for
  /// the log's own. A job at exactly the end of a given length is left out. Throws InputError.
  Resampler(const Log& log, std::optional<Seconds> length, Warnings& warnings, By by = By::kUser);

  /// Whether the log has more than one week to draw from.
  static bool can_resample(const Log& log);

  /// The jobs count time from zero, are numbered from 1, and have no logged wait. This must outlive
  /// the source.
  std::unique_ptr<RecordSource> open(std::uint64_t seed) const;
  /// After any speed-up.
  Seconds length() const { return length_; }
  std::size_t job_count(std::uint64_t seed) const;

 private:
  class Draw;

  bool is_within_length(Seconds time) const {
    return has_open_end_ ? time < length_ : time <= length_;
  }

  Seconds week_;
  Seconds span_;
  Seconds length_;
  bool has_open_end_;  ///< The log's own length ends with its last job, and so is closed.
  /// By submit time, which counts from the log's first job. Jobs without a user are one user's.
  std::vector<std::vector<LogRecord>> by_user_;
};

}  // namespace echelon
