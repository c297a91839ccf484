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
constexpr std::size_t kMostMixesPrinted = 40;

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
            : change_cell(sample.percent_difference(summary.baseline(point), *columns.front())),
        summary.meets_goals(point) ? "met" : "missed");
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

std::string counted(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", count(number), noun, number == 1 ? "" : "s");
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

std::string verdict_cell(const CapacityResult::Trial& trial) {
  if (!trial.flaw.empty()) {
    return std::string(trial.flaw);
  }
  return trial.meets ? "met" : "missed";
}

std::string trial_table(const CapacityResult& result, const std::vector<PointId>& points) {
  const std::vector<const Figure*> columns = capacity_columns(result);
  Table table(result.grid.variables().size());
  Cells headings = variable_names(result.grid);
  for (const Figure* figure : columns) {
    headings.emplace_back(figure->name);
  }
  headings.emplace_back(result.goals.empty() ? "" : "goals");
  table.add(headings);
  for (const PointId point : points) {
    const CapacityResult::Trial& trial = result.curve.at(point);
    Cells cells = value_cells(result.grid, point);
    for (const Figure* figure : columns) {
      cells.push_back(estimate_cell(trial.sample.estimate(*figure), *figure));
    }
    cells.push_back(result.goals.empty() && trial.flaw.empty() ? "" : verdict_cell(trial));
    cells.emplace_back(point == result.answer ? "<- answer" : "");
    table.add(cells);
  }
  return table.text();
}

std::string ranking_table(const CapacityResult& result) {
  const std::vector<const Figure*> columns = capacity_columns(result);
  Table table(result.grid.variables().size());
  Cells headings = variable_names(result.grid);
  headings.emplace_back("levels");
  for (const Figure* figure : columns) {
    headings.emplace_back(figure->name);
  }
  headings.emplace_back("behind");
  table.add(headings);
  const auto add = [&](PointId point, const Cells& verdict) {
    const CapacityResult::Trial& trial = result.curve.at(point);
    Cells cells = value_cells(result.grid, point);
    cells.push_back(count(trial.levels));
    for (const Figure* figure : columns) {
      cells.push_back(estimate_cell(trial.sample.estimate(*figure), *figure));
    }
    cells.insert(cells.end(), verdict.begin(), verdict.end());
    table.add(cells);
  };
  for (const Standing& standing : result.ranking) {
    add(standing.point,
        standing.point == result.answer
            ? Cells{"-", "<- answer"}
            : Cells{change_cell(standing.behind_percent), standing.is_beaten ? "" : "tied"});
  }
  for (const auto& [point, trial] : result.curve) {
    if (!trial.meets) {
      add(point, {"-", verdict_cell(trial)});
    }
  }
  return table.text();
}

/// What follows the answer: whether it stands alone, and where flat stands.
std::string tree_remarks(const CapacityResult& result) {
  const auto tied =
      static_cast<std::size_t>(std::ranges::count(result.ranking, false, &Standing::is_beaten)) - 1;
  std::string text;
  if (tied > 0) {
    text = fmt::format("It is no clear winner: {} within {:g}% of it, or within the noise.\n",
                       counted(tied, "other") + (tied == 1 ? " is" : " are"), result.tie_percent);
  }
  const auto flat = std::ranges::find_if(result.ranking, [&](const Standing& standing) {
    return result.curve.at(standing.point).levels == 1;
  });
  if (flat != result.ranking.end() && flat != result.ranking.begin()) {
    text += flat->is_beaten ? fmt::format("Flat is behind: {}.\n", gap_text(*flat))
                            : "Flat is among them.\n";
  }
  return text;
}

std::string curve_text(const CapacityResult& result) {
  if (result.quest == Quest::kTree) {
    return ranking_table(result);
  }
  std::vector<PointId> points;
  points.reserve(result.curve.size());
  for (const auto& [point, trial] : result.curve) {
    points.push_back(point);
  }
  if (result.quest != Quest::kCheapest) {
    return trial_table(result, points);
  }
  std::string text;
  if (points.size() <= kMostMixesPrinted) {
    text = trial_table(result, points) + '\n';
  } else if (result.answer && std::ranges::count(result.front, *result.answer) == 0) {
    text = trial_table(result, {*result.answer}) + '\n';
  }
  return text + fmt::format("The {}–{} front of {}:\n\n{}", result.objective->name,
                            result.traded->name, counted(points.size(), "configuration"),
                            trial_table(result, result.front));
}

std::string conclusion(const CapacityResult& result) {
  Cells goals(result.goals.size());
  std::ranges::transform(result.goals, goals.begin(),
                         [](const Goal& goal) { return printable(goal.text); });
  const std::string all_goals = fmt::format("{}", fmt::join(goals, " and "));
  if (result.answer) {
    const bool is_tree = result.quest == Quest::kTree;
    const std::string kind = result.objective != nullptr
                                 ? fmt::format("{} of least {}", is_tree ? "tree" : "configuration",
                                               result.objective->name)
                                 : fmt::format("{} value", name_of(result.quest));
    return fmt::format("Answer: {}, the {}{}.\n{}", result.grid.label(*result.answer), kind,
                       goals.empty() ? "" : " that meets " + all_goals,
                       is_tree ? tree_remarks(result) : "");
  }
  if (goals.empty()) {
    return "There is no answer: none of the points tried counts.\n";
  }
  std::string text = fmt::format("The goal cannot be met: none of the {} tried meets {}.\n",
                                 counted(result.curve.size(), "point"), all_goals);
  if (result.best) {
    text += "The nearest is " + result.grid.label(*result.best);
    for (const Goal& goal : result.goals) {
      const Sample& sample = result.curve.at(*result.best).sample;
      text += fmt::format(", with {} {}", goal.figure->name,
                          estimate_cell(sample.estimate(*goal.figure), *goal.figure));
    }
    text += ".\n";
  }
  return text;
}

}  // namespace

std::string sweep_text(const SweepResult& result) {
  if (!result.summary) {
    return fmt::format("Shard {}/{} is done: {}. When all are, give {} to 'echelon merge'.\n",
                       result.shard.number, result.shard.count, counted(result.runs, "run"),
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
                     counted(result.runs, "run"), counted(points, "point"),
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

std::string capacity_text(const CapacityResult& result) {
  std::string text = curve_text(result) + "\nTimes are seconds.";
  if (result.replications > 1) {
    text += fmt::format(" ± is a 95% interval over {} replications{}.", result.replications,
                        result.goals.empty() && result.quest == Quest::kTree
                            ? ""
                            : "; goals must hold at its worse end");
  }
  const auto failed = std::ranges::count_if(
      result.curve, [](const auto& entry) { return entry.second.sample.failures() > 0; });
  if (failed > 0) {
    text += fmt::format("\nRuns failed at {} of the {} tried; those do not count.", failed,
                        counted(result.curve.size(), "point"));
  }
  return text + '\n' + conclusion(result);
}

}  // namespace echelon::cli
