#include "cli/study_text.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "cli/best_point_text.hpp"
#include "cli/map_text.hpp"
#include "cli/table.hpp"
#include "study/sweep/amounts.hpp"
#include "study/sweep/columns.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostPointsPrinted = 200;

using Cells = std::vector<std::string>;

/// With about four significant digits, and the interval to the same place.
std::string estimate_cell(const std::optional<Estimate>& estimate, const Figure& figure) {
  if (!estimate) {
    return "-";
  }
  const double size = std::abs(estimate->mean);
  int decimals =
      size == 0 ? 1 : std::clamp(3 - static_cast<int>(std::floor(std::log10(size))), 1, 9);
  if (figure.is_count) {
    decimals = estimate->ci95.value_or(0) == 0 ? 0 : 1;
  }
  return (estimate->mean < 0 ? "-" : "") + grouped(size, decimals) +
         (estimate->ci95 ? " ± " + grouped(*estimate->ci95, decimals) : "");
}

std::string change_cell(const std::optional<Estimate>& percent) {
  if (!percent) {
    return "-";
  }
  return fmt::format("{:+.1f}%", percent->mean) +
         (percent->ci95 ? fmt::format(" ± {:.1f}", *percent->ci95) : "");
}

/// There is no percentage of zero, so from such a baseline the difference itself stands in.
std::string change_cell(const Sample& sample, const Sample& baseline, const Figure& figure) {
  if (const std::optional<Estimate> percent = sample.percent_difference(baseline, figure)) {
    return change_cell(percent);
  }
  const std::optional<Estimate> difference = sample.difference(baseline, figure);
  return (difference && difference->mean >= 0 ? "+" : "") + estimate_cell(difference, figure);
}

Cells variable_names(const Grid& grid) {
  Cells names(grid.variables().size());
  std::ranges::transform(grid.variables(), names.begin(), &Variable::name);
  return names;
}

Cells value_cells(const Grid& grid, PointId point) {
  Cells cells = grid.values(point);
  std::ranges::transform(cells, cells.begin(), printable);
  return cells;
}

bool rejects_all(const Sample& sample) {
  const auto mean = [&](std::string_view name) {
    return sample.estimate(figure(name)).value_or(Estimate()).mean;
  };
  return mean("rejected") > 0 && mean("completed") == 0;
}

std::string runs_cell(const Sample& sample) {
  return count(sample.successes()) +
         (sample.failures() > 0 ? fmt::format(" ({} failed)", sample.failures()) : "");
}

std::string goals_cell(const Summary& summary, PointId point) {
  const std::optional<MonthsMet> months =
      judge(summary.sample(point), summary.design().goals()).months;
  return (summary.meets_goals(point) ? "met" : "missed") +
         (months ? fmt::format(" ({} of {} hold)", months->met, months->months) : "");
}

std::string summary_table(const Summary& summary) {
  const Design& design = summary.design();
  const Grid& grid = design.grid();
  const std::vector<const Figure*> columns = sweep_columns(summary);
  const auto add_cells = [&](Cells cells, const auto& of_figure, const std::string& change,
                             const std::string& goals) {
    for (const Figure* figure : columns) {
      cells.push_back(of_figure(*figure));
      if (figure == columns.front() && grid.size() > 1) {
        cells.push_back(change);
      }
    }
    cells.push_back(design.goals().empty() ? "" : goals);
    return cells;
  };
  Table table(grid.variables().size());
  Cells headings = variable_names(grid);
  headings.emplace_back("runs");
  table.add(add_cells(
      headings, [](const Figure& figure) { return std::string(figure.name); }, "change", "goals"));
  for (const PointId point : points_by_size(grid)) {
    const Sample& sample = summary.sample(point);
    Cells cells = value_cells(grid, point);
    cells.push_back(runs_cell(sample));
    if (rejects_all(sample)) {
      cells.emplace_back("all rejected");
      table.add(cells);
      continue;
    }
    cells = add_cells(
        cells, [&](const Figure& figure) { return estimate_cell(sample.estimate(figure), figure); },
        design.baseline_of(point) == point
            ? "baseline"
            : change_cell(sample, summary.baseline(point), *columns.front()),
        goals_cell(summary, point));
    cells.push_back(summary.flaw_text(point));
    table.add(cells);
  }
  std::string text = table.text() + "\nTimes are seconds";
  text += design.replications() > 1 ? ", and ± is a 95% interval." : ".";
  if (grid.size() > 1) {
    text += fmt::format(" The change is in {}, seed by seed, from {}.", columns.front()->name,
                        design.baseline_label());
  }
  return text + '\n';
}

std::string within_folder(const std::string& folder, std::string_view name) {
  return printable((std::filesystem::path(folder) / name).string());
}

std::string template_text(const std::vector<Setting>& scenario) {
  Cells settings;
  for (const Setting& setting : scenario) {
    settings.push_back(setting.key + ' ' + printable(setting.text));
  }
  return fmt::format("Scenario: {}\n", fmt::join(settings, "; "));
}

}  // namespace

std::string sweep_text(const SweepResult& result) {
  if (!result.summary) {
    return fmt::format("Shard {}/{} is done: {}. When all are, give {} to 'echelon merge'.\n",
                       result.shard.number, result.shard.count, count(result.runs, "run"),
                       in_quotes(result.folder));
  }
  const std::size_t points = result.summary->design().grid().size();
  std::string table;
  if (result.map) {
    table = map_text(result.summary->design().grid(), *result.map);
  } else if (points <= kMostPointsPrinted) {
    table = summary_table(*result.summary);
  }
  if (!result.map) {
    table += best_point_text(*result.summary, *result.best);
  }
  return fmt::format("{}{}{} of {}: {}, {}\n", table, template_text(result.scenario),
                     count(result.runs, "run"), count(points, "point"),
                     within_folder(result.folder, "runs.csv"),
                     within_folder(result.folder, "summary.csv"));
}

std::string submission_text(const Submission& submission) {
  return fmt::format(
      "Job {} runs shards {} of {}, and job {} then merges them into {}.\nLogs: {}\n",
      submission.array_job, as_ranges(submission.shards), submission.shard_count,
      submission.merge_job, within_folder(submission.folder, "summary.csv"),
      within_folder(submission.folder, "slurm"));
}

}  // namespace echelon::cli
