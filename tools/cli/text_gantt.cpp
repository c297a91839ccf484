#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "cli/explanation_text.hpp"
#include "cli/table.hpp"
#include "io/diagnostics.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kGanttColumns = 80;
constexpr std::size_t kColumnsPerTick = 10;
constexpr std::size_t kMostGanttRows = 40;

/// The task's name if it is plain and fits, or else its step.
std::string bar(const Explanation::Task& task, Outcome outcome, std::size_t width) {
  const bool is_plain =
      std::ranges::all_of(task.name, [](char c) { return c > ' ' && c < '\x7f'; });
  std::string text = "|";
  for (const std::string& label : {is_plain ? task.name : "", fmt::format("#{}", task.step)}) {
    text += text.size() == 1 && label.size() < width ? label : "";
  }
  text.resize(width, outcome == Outcome::kDone ? '=' : 'x');
  return text;
}

}  // namespace

std::string text_gantt(const Explanation& explanation) {
  const Seconds span = explanation.end - explanation.arrival;
  if (span == Seconds()) {
    return "";
  }
  const auto column = [&](Seconds time) {
    return static_cast<std::size_t>(
        std::lround((time - explanation.arrival) / span * kGanttColumns));
  };
  std::map<std::string, std::string> rows;
  for (const Explanation::Task& task : explanation.tasks) {
    for (const Explanation::Run& run : task.runs) {
      const std::size_t from = std::min(column(run.attempt.start), kGanttColumns - 1);
      const std::size_t width = std::max(column(run.attempt.end), from + 1) - from;
      for (const std::string& core : run.cores) {
        rows.try_emplace(core, kGanttColumns, '.')
            .first->second.replace(from, width, bar(task, run.attempt.outcome, width));
      }
    }
  }

  Table table(2);
  for (const std::string& core :
       std::span(explanation.cores).first(std::min(rows.size(), kMostGanttRows))) {
    table.add({printable(core), rows[core]});
  }
  std::string axis;
  for (std::size_t tick = 0; tick <= kGanttColumns; tick += kColumnsPerTick) {
    if (axis.size() < tick || tick == 0) {
      axis.resize(tick, ' ');
      axis += brief(explanation.arrival + span * static_cast<double>(tick) / kGanttColumns);
    }
  }
  table.add({"seconds", axis});
  return "The cores that were used (#N: the task of step N; x: lost work)\n" + table.text() +
         (rows.size() > kMostGanttRows ? fmt::format("and {} more, which run --html shows\n",
                                                     count(rows.size() - kMostGanttRows))
                                       : "");
}

}  // namespace echelon::cli
