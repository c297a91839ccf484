#include "formats/arrivals/arrival_table.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "formats/arrivals/arrival_layout.hpp"
#include "formats/arrivals/moment.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/sheet_times.hpp"

namespace echelon {
namespace {

// As a duration this is over 30 years, and as a Unix time the year 2001.
constexpr Seconds kLeastUnixTime{1e9};
// A spreadsheet's counts of days for the years 2000 and 2100.
constexpr Seconds kFirstDayCount{36'526};
constexpr Seconds kLastDayCount{73'051};
// Beyond this, a double no longer tells milliseconds apart.
constexpr Seconds kLatestArrival{1e12};

/// The times of the rows: all durations, or all dates.
class ArrivalTimes {
 public:
  ArrivalTimes(const Sheet& sheet, const ArrivalLayout& layout, Warnings& warnings)
      : sheet_(sheet),
        layout_(layout),
        durations_(sheet, layout.first_row, {layout.time, 1}, warnings),
        are_dates_(layout.promises_dates || layout.clock ||
                   looks_like_date(sheet.cell(layout.first_row, layout.time))) {
    for (std::size_t row = layout.first_row;
         are_dates_ && row < sheet.rows() && order_ == DateOrder::kUnknown; ++row) {
      const std::string text = date_at(row);
      if (!parse_moment(text, DateOrder::kMonthFirst)) {
        order_ = DateOrder::kDayFirst;
      } else if (!parse_moment(text, DateOrder::kDayFirst)) {
        order_ = DateOrder::kMonthFirst;
      }
      order_ = looks_like_date(text) ? order_ : DateOrder::kUnknown;
    }
  }

  bool are_dates() const { return are_dates_; }

  Seconds at(std::size_t row) {
    if (sheet_.cell(row, layout_.time).empty()) {
      sheet_.reject(row, "the row has no time");
    }
    if (are_dates_) {
      return moment_at(row);
    }
    const Seconds time = durations_.at(row, layout_.time, layout_.unit.value_or(Seconds(1)));
    if (time > kLatestArrival) {
      sheet_.reject(row, fmt::format("the time {} is above the limit of 1e12 seconds",
                                     in_quotes(sheet_.cell(row, layout_.time))));
    }
    return time;
  }

 private:
  std::string date_at(std::size_t row) const {
    const std::string_view day = sheet_.cell(row, layout_.time);
    return layout_.clock ? fmt::format("{} {}", day, sheet_.cell(row, *layout_.clock))
                         : std::string(day);
  }

  Seconds moment_at(std::size_t row) {
    const std::string text = date_at(row);
    const std::optional<Moment> moment = parse_moment(text, order_);
    if (!moment) {
      std::string advice = order_ == DateOrder::kUnknown ? date_advice(text) : "";
      if (parse_number(with_decimal_point(text))) {
        advice = "; if a spreadsheet made it a count of days, give the column a date format";
      } else if (advice.empty() && looks_like_date(text)) {
        advice = order_ == DateOrder::kUnknown
                     ? "; the day or the month may come first"
                     : "; other rows put day and month the other way round";
      }
      sheet_.reject(
          row, fmt::format("{} is not a date such as 2024-03-01 08:30{}", in_quotes(text), advice));
    }
    if (has_zones_.value_or(moment->has_zone) != moment->has_zone) {
      sheet_.reject(row, "some dates have a time zone and some have none; give it to all or none");
    }
    has_zones_ = moment->has_zone;
    return Seconds(static_cast<double>(moment->time));
  }

  const Sheet& sheet_;
  const ArrivalLayout& layout_;
  SheetTimes durations_;
  bool are_dates_;
  DateOrder order_ = DateOrder::kUnknown;
  std::optional<bool> has_zones_;
};

std::size_t jobs_of_row(const Sheet& sheet, std::size_t row, std::optional<std::size_t> column) {
  if (!column) {
    return 1;
  }
  // "1.000" may be one or a thousand.
  const std::string_view cell = sheet.cell(row, *column);
  const std::size_t mark = cell.find_first_of(".,");
  const std::optional<std::uint64_t> jobs = parse_count(with_decimal_point(cell));
  if (!jobs || (mark != std::string_view::npos && cell.size() - mark == 4)) {
    sheet.reject(row,
                 fmt::format("{} in column {} is not a number of jobs; write one such as 96 or "
                             "1000",
                             in_quotes(cell), *column + 1));
  }
  return *jobs;
}

/// Numbers the texts of the workflow column.
class WorkflowColumn {
 public:
  WorkflowColumn(const Sheet& sheet, std::optional<std::size_t> column)
      : sheet_(sheet), column_(column) {}

  std::optional<std::size_t> at(std::size_t row) {
    if (!column_) {
      return std::nullopt;
    }
    const std::string_view cell = sheet_.cell(row, *column_);
    if (cell.empty()) {
      sheet_.reject(row, "the row names no workflow");
    }
    const auto [entry, is_new] = places_.try_emplace(cell, cells_.size());
    if (is_new) {
      cells_.push_back({std::string(cell), sheet_.line(row)});
    }
    if (cells_.size() > limits::kWorkflows) {
      sheet_.reject(row, fmt::format("the table names more than the limit of {} workflows",
                                     limits::kWorkflows));
    }
    return entry->second;
  }

  std::vector<ArrivalTable::WorkflowCell> cells() && { return std::move(cells_); }

 private:
  const Sheet& sheet_;
  std::optional<std::size_t> column_;
  std::map<std::string_view, std::size_t> places_;
  std::vector<ArrivalTable::WorkflowCell> cells_;
};

}  // namespace

ArrivalTable read_arrival_table(const TextFile& file, Warnings& warnings) {
  file.require_at_most(limits::kArrivalTableBytes);
  const Sheet sheet(file, Sheet::Columns::kAny);
  const ArrivalLayout layout = arrival_layout(sheet, warnings);
  if (layout.first_row == sheet.rows()) {
    sheet.reject(layout.first_row - 1, "the table has no arrival");
  }
  ArrivalTimes times(sheet, layout, warnings);
  WorkflowColumn workflows(sheet, layout.workflow);
  ArrivalTable table;
  for (std::size_t row = layout.first_row; row < sheet.rows(); ++row) {
    sheet.check_width(row, layout.width);
    const Seconds time = times.at(row);
    const std::size_t jobs = jobs_of_row(sheet, row, layout.jobs);
    if (jobs > limits::kGeneratedJobs - table.jobs) {
      sheet.reject(
          row, fmt::format("the table has more than the limit of {} jobs", limits::kGeneratedJobs));
    }
    if (jobs > 0) {
      table.rows.push_back({time, jobs, workflows.at(row)});
      table.jobs += jobs;
    }
  }
  if (table.rows.empty()) {
    refuse(file.path, kWholeFile, "every row has zero jobs");
  }
  table.workflows = std::move(workflows).cells();

  std::ranges::stable_sort(table.rows, std::less(), &ArrivalTable::Row::time);
  const Seconds first = table.rows.front().time;
  if (!times.are_dates() && first >= kLeastUnixTime) {
    warnings.add(file.path, kWholeFile, "the times are taken as Unix times, and start at zero");
  }
  if (first >= kFirstDayCount && table.rows.back().time < kLastDayCount && !layout.unit &&
      parse_number(with_decimal_point(sheet.cell(layout.first_row, layout.time)))) {
    warnings.add(file.path, kWholeFile,
                 "the times are read as seconds, but look like a spreadsheet's counts of days; "
                 "give the column a date format, or head it 'time (s)'");
  }
  if (times.are_dates() || first >= kLeastUnixTime) {
    for (ArrivalTable::Row& row : table.rows) {
      row.time -= first;
    }
  }
  return table;
}

}  // namespace echelon
