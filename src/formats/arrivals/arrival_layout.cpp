#include "formats/arrivals/arrival_layout.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/arrivals/moment.hpp"
#include "io/headed_column.hpp"
#include "io/heading.hpp"
#include "io/sheet_times.hpp"

namespace echelon {
namespace {

// The better ones come first.
constexpr auto kArrivalHeadings = std::to_array<std::string_view>(
    {"arrival", "arrivaltime", "submit", "submittime", "submitted", "submission", "submissiontime",
     "datetime", "timestamp", "time", "when", "start", "starttime"});
constexpr auto kDayHeadings = std::to_array<std::string_view>({"date", "arrivaldate", "day"});
constexpr auto kWorkflowHeadings =
    std::to_array<std::string_view>({"workflow", "workflowfile", "pipeline", "dag", "file"});
constexpr auto kJobsHeadings =
    std::to_array<std::string_view>({"jobs", "count", "samples", "copies"});

bool is_moment(std::string_view cell) {
  return looks_like_time(cell) || looks_like_date(cell);
}

std::optional<ArrivalLayout> arrivals_by_headings(const Sheet& sheet, std::size_t row) {
  const std::optional<std::size_t> time = headed_column(sheet, row, kArrivalHeadings);
  const std::optional<std::size_t> day = headed_column(sheet, row, kDayHeadings);
  if (!time && !day) {
    return std::nullopt;
  }
  ArrivalLayout layout{row + 1, sheet.width(row), day ? *day : *time};
  layout.clock = day ? time : std::nullopt;
  layout.workflow = headed_column(sheet, row, kWorkflowHeadings);
  layout.jobs = headed_column(sheet, row, kJobsHeadings);
  const Heading heading(sheet.cell(row, layout.time));
  layout.unit = heading.words == "day" && !heading.unit ? Seconds(kSecondsPerDay) : heading.unit;
  layout.promises_dates = heading.words.find("date") != std::string::npos;
  return layout;
}

// Without known headings, a time may be followed by a workflow, and that by a number of jobs.
ArrivalLayout arrivals_by_position(const Sheet& sheet, std::size_t row) {
  const std::size_t time = sheet.first_column(row);
  ArrivalLayout layout{row, std::min(sheet.width(row), time + 3), time};
  if (layout.width > time + 1) {
    layout.workflow = time + 1;
  }
  if (layout.width > time + 2) {
    layout.jobs = time + 2;
  }
  return layout;
}

void warn_of_unread_columns(const Sheet& sheet, const ArrivalLayout& layout, Warnings& warnings) {
  const std::size_t header = layout.first_row - 1;
  for (std::size_t column = sheet.first_column(header); column < layout.width; ++column) {
    const bool is_read = column == layout.time || column == layout.clock ||
                         column == layout.workflow || column == layout.jobs;
    if (!is_read && !sheet.cell(header, column).empty()) {
      warnings.add(sheet.path(), sheet.line(header),
                   fmt::format("the column {} is not used; only time, date, workflow and jobs are",
                               in_quotes(sheet.cell(header, column))));
    }
  }
}

bool holds_moment(const Sheet& sheet, std::size_t row) {
  for (std::size_t column = 0; column < sheet.width(row); ++column) {
    if (is_moment(sheet.cell(row, column))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool looks_like_date(std::string_view cell) {
  return parse_moment(cell, DateOrder::kDayFirst) || parse_moment(cell, DateOrder::kMonthFirst);
}

ArrivalLayout arrival_layout(const Sheet& sheet, Warnings& warnings) {
  constexpr std::size_t kLongestTitle = 100;
  if (sheet.rows() == 0) {
    refuse(sheet.path(), kWholeFile, "the table has no arrival");
  }
  // A title may hold a date too, so a header counts wherever it stands.
  for (std::size_t row = 0; row < std::min(sheet.rows(), kLongestTitle); ++row) {
    if (const std::optional<ArrivalLayout> layout = arrivals_by_headings(sheet, row);
        layout && !holds_moment(sheet, row) &&
        (row + 1 == sheet.rows() || !arrivals_by_headings(sheet, row + 1))) {
      sheet.warn_of_title(row, warnings);
      warn_of_unread_columns(sheet, *layout, warnings);
      return *layout;
    }
  }
  // Only a lone cell above wider rows is surely a title, and no arrival with a wrong time.
  std::size_t row = 0;
  const std::size_t first = sheet.first_column(0);
  while (row + 1 < sheet.rows() && sheet.width(row) <= first + 1 &&
         sheet.width(sheet.rows() - 1) > first + 1 && !holds_moment(sheet, row)) {
    ++row;
  }
  if (const std::string_view cell = sheet.cell(row, sheet.first_column(row)); !is_moment(cell)) {
    sheet.reject(row,
                 fmt::format("{} is neither a time nor a known heading; head the columns 'time' "
                             "and 'workflow', or start each row with a time such as 8h",
                             in_quotes(cell)));
  }
  sheet.warn_of_title(row, warnings);
  return arrivals_by_position(sheet, row);
}

}  // namespace echelon
