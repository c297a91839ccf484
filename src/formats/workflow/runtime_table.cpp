#include "formats/workflow/runtime_table.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/workflow/demand_columns.hpp"
#include "formats/workflow/table_keys.hpp"
#include "io/heading.hpp"
#include "io/sheet_times.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

// The better ones come first.
constexpr auto kTaskHeadings = std::to_array<std::string_view>(
    {"task", "taskname", "name", "rule", "process", "job", "jobname", "taskid", "id", "jobid"});
constexpr auto kIdHeadings = std::to_array<std::string_view>({"taskid", "id", "jobid"});
constexpr auto kUnitHeadings = std::to_array<std::string_view>({"unit", "units", "timeunit"});
constexpr auto kTimeHeadings = std::to_array<std::string_view>(
    {"runtime", "runtimeinseconds", "runtimes", "time", "duration", "cost"});

struct RuntimeLayout {
  std::optional<std::size_t> header;
  std::size_t first_row = 0;
  std::size_t task_column = 0;
  std::optional<std::size_t> time_column = 1;  ///< A table may give only demands.
  std::size_t width = 2;
};

// Any other column might be meant as the run times.
bool gives_demands_only(const Sheet& sheet, std::size_t header) {
  const std::size_t demands = DemandColumns(sheet, header).count();
  return demands > 0 && sheet.width(header) == sheet.first_column(header) + 1 + demands;
}

std::optional<RuntimeLayout> layout_by_headings(const Sheet& sheet, std::size_t row) {
  const std::optional<std::size_t> time = headed_column(sheet, row, kTimeHeadings);
  const std::optional<std::size_t> headed = headed_column(sheet, row, kTaskHeadings);
  if (!time && headed && gives_demands_only(sheet, row)) {
    return RuntimeLayout{row, row + 1, *headed, std::nullopt, sheet.width(row)};
  }
  if (!time || row + 1 == sheet.rows() ||
      (!headed && !looks_like_time(sheet.cell(row + 1, *time)))) {
    return std::nullopt;
  }
  const std::size_t task = headed ? *headed : sheet.first_column(row);
  if (task == *time) {
    return std::nullopt;
  }
  return RuntimeLayout{row, row + 1, task, time, sheet.width(row)};
}

// Without known headings, the table has two columns, and starts at `row`.
RuntimeLayout layout_by_position(const Sheet& sheet, std::size_t row) {
  const std::size_t task = sheet.first_column(row);
  RuntimeLayout layout{std::nullopt, row, task, task + 1, task + 2};
  if (row > 0 && sheet.width(row - 1) >= layout.width) {
    layout.header = row - 1;
    if (sheet.width(row - 1) > layout.width && sheet.width(row) > layout.width) {
      sheet.reject(row - 1, "of more than two columns, head one 'task' and one 'runtime'");
    }
  }
  return layout;
}

RuntimeLayout runtime_layout(const Sheet& sheet, const TableKeys& tasks) {
  constexpr std::size_t kLongestTitle = 100;
  std::optional<std::size_t> first_with_time;
  for (std::size_t row = 0; row < std::min(sheet.rows(), kLongestTitle); ++row) {
    if (const std::optional<RuntimeLayout> layout = layout_by_headings(sheet, row)) {
      return *layout;
    }
    std::size_t first = 0;
    while (sheet.cell(row, first).empty()) {
      ++first;
    }
    if (!first_with_time && looks_like_time(sheet.cell(row, first + 1))) {
      first_with_time = row;
    }
    // A task's row is no title, however wrong its time.
    const std::string_view name = sheet.cell(row, first);
    if (tasks.find(name) && std::ranges::count(kTaskHeadings, Heading(name).words) == 0) {
      return layout_by_position(sheet, first_with_time.value_or(row));
    }
  }
  if (!first_with_time) {
    sheet.reject(sheet.rows() - 1, "no row gives a task and then its run time, such as 'align,90'");
  }
  return layout_by_position(sheet, *first_with_time);
}

// Ids say more than names, but such a column may also hold row numbers, or Slurm's own ids.
void prefer_ids(const Sheet& sheet, const WorkflowDraft& draft, const TableKeys& keys,
                RuntimeLayout& layout) {
  const std::optional<std::size_t> ids =
      layout.header ? headed_column(sheet, *layout.header, kIdHeadings) : std::nullopt;
  if (!ids || *ids == layout.task_column) {
    return;
  }
  IdVector<Symbol, std::optional<TaskId>> task_of_id(keys.size());
  for (const TaskId task : draft.workflow.graph.tasks()) {
    task_of_id[keys.find(draft.id(task)).value()] = task;
  }
  for (std::size_t row = layout.first_row; row < sheet.rows(); ++row) {
    const std::optional<Symbol> id = keys.find(sheet.cell(row, *ids));
    const std::optional<Symbol> name = keys.find(sheet.cell(row, layout.task_column));
    if (!id || !task_of_id[*id] || (name && name != keys.find(draft.name(*task_of_id[*id])))) {
      return;
    }
  }
  layout.task_column = *ids;
}

Seconds unit_of_row(const Sheet& sheet, std::size_t row, std::optional<std::size_t> column,
                    Seconds otherwise) {
  const std::string_view cell = column ? sheet.cell(row, *column) : "";
  const std::optional<Seconds> unit = cell.empty() ? otherwise : time_unit_named(cell);
  if (!unit) {
    sheet.reject(row, in_quotes(cell) + " is not a unit of time; write one such as s, min or h");
  }
  return *unit;
}

Seconds unit_of_heading(const Sheet& sheet, std::size_t header, std::size_t column,
                        Warnings& warnings) {
  const std::string_view heading = sheet.cell(header, column);
  const std::optional<Seconds> unit = Heading(heading).unit;
  if (unit == Seconds(60) && lower_case(heading).ends_with("min")) {
    warnings.add(sheet.path(), sheet.line(header),
                 in_quotes(heading) + " is taken to mean minutes, not a minimum");
  } else if (!unit && !headed_column(sheet, header, kTimeHeadings)) {
    warnings.add(
        sheet.path(), sheet.line(header),
        fmt::format("{} is taken as the heading of run times in seconds", in_quotes(heading)));
  }
  return unit.value_or(Seconds(1));
}

struct RuntimeRow {
  Seconds time;
  StatedDemand demand;
  bool is_used = false;
};

/// Gives an entry for each row of the sheet, and shows `rows` those that name a task.
std::vector<RuntimeRow> read_runtime_rows(const Sheet& sheet, const RuntimeLayout& layout,
                                          TaskRows& rows, Warnings& warnings) {
  std::optional<std::size_t> unit_column;
  std::optional<DemandColumns> demands;
  Seconds unit(1);
  std::optional<SheetTimes> times;
  if (layout.header) {
    unit_column = headed_column(sheet, *layout.header, kUnitHeadings);
    demands.emplace(sheet, *layout.header);
  }
  if (layout.time_column) {
    if (layout.header) {
      unit = unit_of_heading(sheet, *layout.header, *layout.time_column, warnings);
    }
    times.emplace(sheet, layout.first_row, IdRange<std::size_t>(*layout.time_column, 1), warnings);
  }
  std::vector<RuntimeRow> values(sheet.rows());
  for (std::size_t row = layout.first_row; row < sheet.rows(); ++row) {
    sheet.check_width(row, layout.width);
    if (times) {
      values[row].time =
          times->at(row, *layout.time_column, unit_of_row(sheet, row, unit_column, unit));
    }
    if (demands) {
      values[row].demand = demands->at(row, warnings);
    }
    rows.add(sheet, row, layout.task_column);
  }
  return values;
}

}  // namespace

void apply_runtime_table(const Sheet& sheet, WorkflowDraft& draft, Warnings& warnings) {
  TaskRows rows(draft);
  RuntimeLayout layout = runtime_layout(sheet, rows.keys());
  prefer_ids(sheet, draft, rows.keys(), layout);
  sheet.warn_of_title(layout.header.value_or(layout.first_row), warnings);
  std::vector<RuntimeRow> values = read_runtime_rows(sheet, layout, rows, warnings);

  IdVector<TaskId, Demand> demands = demands_of(draft.workflow);
  for (const TaskId task : draft.workflow.graph.tasks()) {
    if (const std::optional<std::size_t> row = rows.row_of(task)) {
      if (layout.time_column) {
        draft.workflow.runtimes[task] = values[*row].time;
      }
      demands[task] = values[*row].demand.in_place_of(demands[task]);
      values[*row].is_used = true;
    }
  }
  set_demands(draft.workflow, demands);
  if (layout.time_column) {
    std::erase_if(draft.untimed, [&](const auto& each) { return rows.row_of(each.task); });
  }

  std::string unused;
  for (std::size_t row = layout.first_row; row < sheet.rows(); ++row) {
    if (values[row].is_used) {
      continue;
    }
    if (const std::string_view cell = sheet.cell(row, layout.task_column); unused.empty()) {
      unused = "a row is not used: " +
               (rows.keys().find(cell) ? "each task " + in_quotes(cell) + " has a row of its own"
                                       : rows.keys().unknown("task", cell));
    }
    warnings.add(sheet.path(), sheet.line(row), unused);
  }
}

}  // namespace echelon
