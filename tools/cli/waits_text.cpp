#include "cli/waits_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "cli/table.hpp"
#include "io/text.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostWaitRows = 10;

/// Later lines are indented as far as `lead` reaches.
std::string wrapped_paragraph(std::string_view lead, std::string_view text) {
  constexpr std::size_t kWidth = 96;
  std::string lines(lead);
  std::size_t used = 0;
  for (const std::string_view word : split(text, ' ')) {
    if (used > 0 && used + word.size() >= kWidth) {
      lines += '\n' + std::string(lead.size(), ' ');
      used = 0;
    }
    lines += used > 0 ? " " : "";
    lines += word;
    used += word.size() + 1;
  }
  return lines + '\n';
}

std::string gap_cell(const WaitGap& gap) {
  const std::optional<double> error = gap.error();
  return error ? fmt::format("{:+.1f}%", 100 * *error) : "-";
}

std::string wait_rows_text(std::string_view heading, std::span<const WaitClass> rows) {
  Table table;
  table.add({std::string(heading), "jobs", "logged mean (s)", "simulated", "error",
             "logged 95% (s)", "simulated", "error"});
  for (const auto& [name, waits] : rows) {
    table.add({printable(name), count(waits.jobs), grouped(waits.logged.mean.value(), 1),
               grouped(waits.simulated.mean.value(), 1), gap_cell(waits.mean_gap()),
               grouped(waits.logged.p95.value(), 1), grouped(waits.simulated.p95.value(), 1),
               gap_cell(waits.p95_gap())});
  }
  return '\n' + table.text();
}

std::string wait_table_text(WaitTable table) {
  const std::size_t all = table.rows.size();
  if (all <= kMostWaitRows) {
    return all > 1 ? wait_rows_text(table.heading, table.rows) : "";
  }
  std::ranges::stable_sort(table.rows, std::greater(), [](const WaitClass& row) {
    return std::abs(row.waits.missing().value());
  });
  return wait_rows_text(table.heading, std::span(table.rows).first(kMostWaitRows)) +
         fmt::format("and {} that explain less of the gap, which --json lists\n",
                     all - kMostWaitRows);
}

std::string periods_text(const LogBacktest& backtest) {
  std::vector<WaitClass> rows;
  rows.reserve(backtest.periods.size());
  for (const auto& [start, waits] : backtest.periods) {
    rows.push_back({backtest.first_date
                        ? date_text(*backtest.first_date + std::llround(start.value()))
                        : duration_text(start),
                    waits});
  }
  return rows.size() > 1 ? wait_rows_text("submitted from", rows) : "";
}

}  // namespace

std::string log_backtest_text(const LogBacktest& backtest) {
  const Scenario& scenario = backtest.scenario;
  std::string text =
      fmt::format("{} on {}\nscheduler {}, mode {}\n\n{}", printable(scenario.workload),
                  printable(scenario.platform), printable(scenario.scheduler), scenario.mode,
                  wrapped_paragraph("", backtest.summary));
  text += backtest.causes.empty() ? "" : "\nLikely causes:\n";
  for (const GapCause& cause : backtest.causes) {
    text += wrapped_paragraph("- ", cause.text);
  }
  text += wait_rows_text("waits", std::array{WaitClass{"all", backtest.all}});
  for (const WaitTable& table : backtest.tables) {
    text += wait_table_text(table);
  }
  return text + periods_text(backtest);
}

}  // namespace echelon::cli
