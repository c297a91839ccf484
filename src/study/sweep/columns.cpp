#include "study/sweep/columns.hpp"

#include <algorithm>

#include "study/sweep/class_figures.hpp"

namespace echelon {
namespace {

void add_column(std::vector<const Figure*>& columns, const Figure* figure) {
  if (figure != nullptr && std::ranges::count(columns, figure) == 0) {
    columns.push_back(figure);
  }
}

/// Where workflows and rigid jobs mix, each kind follows in a column of its own.
void add_with_kinds(std::vector<const Figure*>& columns, const Figure& figure,
                    std::span<const RunRecord* const> runs) {
  add_column(columns, &figure);
  for (const Figure* kind : apart_by_kind(figure, runs)) {
    add_column(columns, kind);
  }
}

void add_bills(std::vector<const Figure*>& columns, const RunRecord& run) {
  for (const std::string_view name : {"cost", "energy_kwh"}) {
    add_column(columns, run.value(figure(name)) ? &figure(name) : nullptr);
  }
}

}  // namespace

const Figure& leading_figure(std::span<const RunRecord* const> runs) {
  const Figure& completed = figure("completed");
  return figure(
      std::ranges::any_of(runs, [&](const RunRecord* run) { return run->value(completed) > 1; })
          ? "mean_turnaround"
          : "makespan");
}

std::vector<const Figure*> sweep_columns(const Summary& summary) {
  const Design& design = summary.design();
  std::vector<const Figure*> columns = design.shown();
  const bool is_chosen = !columns.empty();
  add_column(columns, design.minimized());
  for (const Precision& precision : design.precisions()) {
    add_column(columns, precision.figure);
  }
  for (const Goal& goal : design.goals()) {
    add_with_kinds(columns, *goal.figure, summary.runs());
  }
  if (is_chosen) {
    return columns;
  }
  const Figure& leading = leading_figure(summary.runs());
  add_with_kinds(columns, leading, summary.runs());
  add_column(columns, leading.is_of_jobs ? &figure("p95_wait") : nullptr);
  add_column(columns, &figure("utilization"));
  add_bills(columns, *summary.runs().back());
  return columns;
}

}  // namespace echelon
