#include "generate/resampling.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/limits.hpp"
#include "stats/random.hpp"

namespace echelon {
namespace {

constexpr Seconds kResampledWeek{7 * 86'400};
constexpr int kFewWeeks = 3;

Seconds span_of(const Log& log) {
  return log.totals().last_submit - log.totals().first_submit;
}

}  // namespace

class Resampler::Draw final : public RecordSource {
 public:
  Draw(const Resampler& from, std::uint64_t seed)
      : from_(from),
        random_(seed, "workload.weeks"),
        whole_weeks_(static_cast<std::size_t>(from.span_ / from.week_)) {}

  std::optional<LogRecord> next() override {
    while (given_ == jobs_.size()) {
      if (!from_.is_within_length(start_of(weeks_drawn_))) {
        return std::nullopt;
      }
      draw_week();
    }
    LogRecord record = std::move(jobs_[given_++]);
    record.id = {++made_};
    return record;
  }

 private:
  Seconds start_of(std::size_t week) const { return from_.week_ * static_cast<double>(week); }

  void draw_week() {
    jobs_.clear();
    given_ = 0;
    for (const std::vector<LogRecord>& own : from_.by_user_) {
      const std::size_t week = random_.below(whole_weeks_ + 1);
      repeat(own, week, Seconds(-1));
      // The log ends within its last week, and another week supplies the rest of that one.
      if (week == whole_weeks_) {
        repeat(own, random_.below(whole_weeks_), from_.span_ - start_of(whole_weeks_));
      }
    }
    std::ranges::stable_sort(jobs_, std::less(), &LogRecord::submit);
    ++weeks_drawn_;
  }

  /// Takes the jobs that came later than `after` into the week.
  void repeat(const std::vector<LogRecord>& own, std::size_t week, Seconds after) {
    for (auto job = std::ranges::lower_bound(own, start_of(week), std::less(), &LogRecord::submit);
         job != own.end() && job->submit < start_of(week + 1); ++job) {
      const Seconds offset = job->submit - start_of(week);
      const Seconds submit = std::min(start_of(weeks_drawn_) + offset, start_of(weeks_drawn_ + 1));
      if (offset > after && from_.is_within_length(submit)) {
        jobs_.emplace_back(*job).submit = submit;
      }
    }
  }

  const Resampler& from_;
  RandomStream random_;
  std::size_t whole_weeks_;
  std::size_t weeks_drawn_ = 0;
  std::vector<LogRecord> jobs_;  ///< Of the last week drawn.
  std::size_t given_ = 0;
  std::uint64_t made_ = 0;
};

bool Resampler::can_resample(const Log& log) {
  return span_of(log) > kResampledWeek / log.speedup();
}

Resampler::Resampler(const Log& log, std::optional<Seconds> length, Warnings& warnings, By by)
    : week_(kResampledWeek / log.speedup()),
      span_(span_of(log)),
      length_(length ? *length / log.speedup() : span_),
      has_open_end_(length.has_value()) {
  if (!can_resample(log)) {
    refuse(log.path(), kWholeFile,
           fmt::format("resampling draws weeks, so it needs more than 7 days of jobs, not {:.3g}",
                       7 * (span_ / week_)));
  }
  const auto jobs = static_cast<double>(log.totals().jobs);
  if (std::max(jobs, jobs * (length_ / span_)) > static_cast<double>(limits::kJobsInMemory)) {
    refuse(log.path(), kWholeFile,
           fmt::format("the limit for resampling is {} jobs", limits::kJobsInMemory));
  }
  std::map<std::string, std::size_t> places;
  const std::unique_ptr<RecordSource> records = log.open();
  while (std::optional<LogRecord> record = records->next()) {
    record->submit -= log.totals().first_submit;
    record->wait = -1;
    const auto [known, is_new] = places.try_emplace(
        record->request && by == By::kUser ? record->request->owner.user : "", by_user_.size());
    if (is_new) {
      by_user_.emplace_back();
    }
    by_user_[known->second].push_back(std::move(*record));
  }
  if (span_ < week_ * kFewWeeks) {
    warnings.add(log.path(), kWholeFile,
                 fmt::format("with less than {} weeks to draw from, the resampled logs differ "
                             "less than real ones would",
                             kFewWeeks));
  }
  if (by == By::kUser && places.size() == 1 && places.contains("")) {
    warnings.add(log.path(), kWholeFile, "the log names no users, so whole weeks are drawn");
  }
}

std::unique_ptr<RecordSource> Resampler::open(std::uint64_t seed) const {
  return std::make_unique<Draw>(*this, seed);
}

std::size_t Resampler::job_count(std::uint64_t seed) const {
  std::size_t count = 0;
  for (Draw draw(*this, seed); draw.next();) {
    ++count;
  }
  return count;
}

}  // namespace echelon
