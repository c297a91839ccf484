#include "formats/log/log.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "formats/log/calendar.hpp"
#include "formats/log/joined_records.hpp"
#include "formats/log/log_reader.hpp"
#include "formats/log/repeated_records.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {

void LogView::set_window(std::string_view text) {
  const auto reject = [&](std::string_view part) {
    throw InputError(
        fmt::format("a window is FROM..TO, each a date or a time since the first job, "
                    "as in 7d..14d or 2024-03-01..2024-04-01, not {}{}{}",
                    in_quotes(text), date_advice(part), comma_advice(part)));
  };
  const auto set = [&](Bound& bound, std::string_view part) {
    if (trimmed(part).empty()) {
      return;
    }
    bound = {parse_date(part), parse_time(part).value_or(Seconds(-1))};
    if (!bound.date && bound.offset < Seconds()) {
      reject(part);
    }
  };
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    reject({});
  }
  set(from, text.substr(0, dots));
  set(to, text.substr(dots + 2));
  if (from.date ? to.date && *to.date <= *from.date : !to.date && to.offset <= from.offset) {
    throw InputError(fmt::format("the window {} must end after it starts", in_quotes(text)));
  }
}

void LogView::set_zone(std::string_view name) {
  zone = TimeZone::named(name);
  if (!zone) {
    throw InputError(fmt::format("unknown time zone {}{} (names are like UTC or Europe/Stockholm)",
                                 in_quotes(name), TimeZone::suggestion_for(name)));
  }
}

class Log::Cursor final : public RecordSource {
 public:
  explicit Cursor(const Log& log, bool keeps_to_view = true)
      : log_(log),
        keeps_to_view_(keeps_to_view),
        reader_(log.records_ ? nullptr : open_log(InputFile(log.path_), told_before_)) {}

  std::optional<LogRecord> next() override {
    std::optional<LogRecord> record = next_of_file();
    if (!keeps_to_view_) {
      return record;
    }
    for (; record && !log_.is_in_window(record->submit); record = next_of_file()) {
      ++outside_;
    }
    logged_submit_ = record ? record->submit : kNever;
    if (record && log_.view_.speedup != 1) {
      first_ = first_.value_or(record->submit);
      record->submit = *first_ + (record->submit - *first_) / log_.view_.speedup;
    }
    return record;
  }

  std::uint64_t outside() const { return outside_; }
  /// Of the job last given, before any speed-up.
  Seconds logged_submit() const { return logged_submit_; }

 private:
  std::optional<LogRecord> next_of_file() {
    if (!reader_) {
      return position_ < log_.records_->size() ? std::optional((*log_.records_)[position_++])
                                               : std::nullopt;
    }
    std::optional<LogRecord> record = reader_->next();
    if (record && record->submit < std::exchange(latest_, record->submit)) {
      refuse(log_.path_, kWholeFile, "the file changed while it was in use");
    }
    return record;
  }

  const Log& log_;
  bool keeps_to_view_;
  Warnings told_before_;
  std::unique_ptr<LogReader> reader_;
  std::size_t position_ = 0;
  Seconds latest_;
  Seconds logged_submit_;
  std::optional<Seconds> first_;
  std::uint64_t outside_ = 0;
};

void Log::Totals::add(const LogRecord& record) {
  first_submit = jobs++ == 0 ? record.submit : std::min(first_submit, record.submit);
  last_submit = std::max(last_submit, record.submit);
  widest = std::max(widest, record.cores);
  core_seconds += record.runtime * record.cores;
  if (record.wait >= 0) {
    ++known_waits;
    waits += Seconds(record.wait);
  }
}

Log::Log(InputFile file, LogView view, Warnings& warnings, std::size_t most_in_memory)
    : path_(file.path()), view_(std::move(view)) {
  read(std::move(file), warnings, most_in_memory);
  if (totals_.jobs == 0) {
    warnings.add(path_, kWholeFile, "the log holds no job that ran");
  }
  if (view_.zone && (header_.is_wall_clock || !header_.origin)) {
    warnings.add(path_, kWholeFile,
                 header_.origin ? "the log's times are local already, so the time zone is ignored"
                                : "the log has no UnixStartTime, so the time zone is ignored");
  } else if (view_.zone) {
    header_.zone = view_.zone;
  }
  zone_ = header_.origin ? header_.zone.value_or(TimeZone()) : TimeZone();
  if ((view_.from.date || view_.to.date) && !header_.origin) {
    refuse(
        path_, kWholeFile,
        "the log has no UnixStartTime, so the window cannot be dates; give times such as 7d..14d");
  }
  if ((view_.from.date || view_.to.date) && !header_.zone) {
    warnings.add(
        path_, kWholeFile,
        "the log names no time zone, so the window's dates are UTC; set one with --timezone");
  }
  apply_view(warnings);
}

// No job can have ended before the period began. In a log that is complete from its first job, the
// first end comes soon, or else jobs arrive until then as they do later.
std::optional<Seconds> Log::end_of_lead_in() const {
  constexpr double kLeastMissingJobs = 20;
  const Seconds lead = first_end_ - first_submit_;
  const Seconds rest = totals_.last_submit - first_end_;
  if (totals_.jobs == 0 || rest <= Seconds() || lead < Seconds(kSecondsPerDay) ||
      lead < rest / 20.0) {
    return std::nullopt;
  }
  double early = 0;
  Cursor cursor(*this, false);
  for (auto record = cursor.next(); record && record->submit < first_end_; record = cursor.next()) {
    ++early;
  }
  const double later = static_cast<double>(totals_.jobs) - early;
  const double expected = later * (lead / rest);
  return later >= kLeastMissingJobs && expected - early >= kLeastMissingJobs && early < expected / 2
             ? std::optional(first_end_)
             : std::nullopt;
}

void Log::apply_view(Warnings& warnings) {
  const bool has_start = view_.from.date || view_.from.offset > Seconds();
  const std::optional<Seconds> complete_from = has_start ? std::nullopt : end_of_lead_in();
  if (complete_from) {
    const Seconds lead = *complete_from - first_submit_;
    const std::string start =
        header_.origin ? date_text(wall_time(*complete_from)) : fmt::format("{:.0f}", lead.value());
    warnings.add(path_, kWholeFile,
                 fmt::format("no job ends in the first {:.1f} days, and few arrive, as when a log "
                             "holds only the jobs that ended after some date. Rates and fits leave "
                             "those days out; for a replay, pass --window {}..",
                             lead.value() / kSecondsPerDay, start));
    view_.from.offset = view_.is_for_rates ? lead : Seconds();
  }
  complete_totals_ = totals_;
  if (!complete_from && view_.speedup == 1 && view_.from.offset == Seconds() &&
      view_.to.offset == kNever) {
    return;
  }
  totals_ = complete_totals_ = {};
  Cursor cursor(*this);
  while (const std::optional<LogRecord> record = cursor.next()) {
    totals_.add(*record);
    if (!complete_from || cursor.logged_submit() >= *complete_from) {
      complete_totals_.add(*record);
    }
  }
  if (totals_.jobs == 0 && cursor.outside() > 0) {
    warnings.add(path_, kWholeFile, "no job lies in the window");
  }
  if (cursor.outside() > 0) {
    header_.skipped["outside the window"] = cursor.outside();
  }
}

void Log::read(InputFile file, Warnings& warnings, std::size_t most_in_memory) {
  std::error_code ignored;
  const bool can_read_again =
      std::filesystem::is_regular_file(path_, ignored) && !path_.starts_with("/dev/std");
  std::unique_ptr<LogReader> reader = open_log(std::move(file), warnings);
  std::vector<LogRecord> records;
  bool is_in_order = true;
  RepeatWatch repeats;
  while (const std::optional<LogRecord> record = reader->next()) {
    // The parts of a job may lie far apart.
    is_in_order = is_in_order && record->submit >= totals_.last_submit &&
                  !reader->header().has_parts && !repeats.may_repeat(*record, reader->header());
    const bool are_all_kept = records.size() == totals_.jobs;
    totals_.add(*record);
    // Without its wait, a job may have ended at any time.
    first_end_ = std::min(
        first_end_, record->wait < 0 ? record->submit
                                     : record->submit + Seconds(record->wait) + record->runtime);
    if (are_all_kept && (records.size() < most_in_memory || !is_in_order || !can_read_again)) {
      records.push_back(*record);
    }
    if (totals_.jobs > limits::kJobsInMemory && (!is_in_order || !can_read_again)) {
      refuse(path_, kWholeFile,
             fmt::format("a log beyond the limit of {} jobs must be a regular file, sorted by "
                         "submit time, and without repeated, preempted or heterogeneous jobs",
                         limits::kJobsInMemory));
    }
  }
  header_ = reader->header();
  first_submit_ = totals_.first_submit;

  if (records.size() < totals_.jobs) {
    if (is_in_order) {
      return;
    }
    Warnings told_before;
    reader = open_log(InputFile(path_), told_before);
    records.clear();
    records.reserve(totals_.jobs);
    while (const std::optional<LogRecord> record = reader->next()) {
      records.push_back(*record);
    }
  }
  if (!is_in_order) {
    std::ranges::stable_sort(records, std::less(), &LogRecord::submit);
  }
  drop_repeats(records, header_, path_, warnings);
  if (header_.has_parts) {
    join_records(records, header_, path_, warnings);
  }
  if (records.size() < totals_.jobs) {
    totals_ = {};
    for (const LogRecord& record : records) {
      totals_.add(record);
    }
  }
  records_ = std::move(records);
}

std::unique_ptr<RecordSource> Log::open() const {
  return std::make_unique<Cursor>(*this);
}

std::unique_ptr<RecordSource> Log::open_whole_file() const {
  return std::make_unique<Cursor>(*this, false);
}

WallTime Log::wall_time(Seconds submit) const {
  return zone_.wall_time(header_.origin.value_or(kDefaultStart) +
                         static_cast<std::int64_t>(submit.value()));
}

bool Log::is_in_window(Seconds submit) const {
  const auto has_passed = [&](const LogView::Bound& bound) {
    return bound.date ? wall_time(submit) >= *bound.date : submit - first_submit_ >= bound.offset;
  };
  return has_passed(view_.from) && !has_passed(view_.to);
}

}  // namespace echelon
