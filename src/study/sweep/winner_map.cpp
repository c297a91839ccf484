#include "study/sweep/winner_map.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/plural.hpp"
#include "study/sweep/amounts.hpp"
#include "study/sweep/columns.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon {
namespace {

MapCell judge_cell(const std::vector<PointId>& points, const Summary& summary,
                   const WinnerMap& map) {
  const Design& design = summary.design();
  Contestants contestants;
  std::size_t tried = 0;
  for (const PointId point : points) {
    const Sample& sample = summary.sample(point);
    tried += sample.successes() + sample.failures() > 0 ? 1 : 0;
    if (sample.estimate(*map.rules.figure) && sample.failures() == 0 && !sample.has_empty_run()) {
      contestants.emplace(point, &sample);
    }
  }
  drop_losers_of_jobs(contestants, design.goals());
  if (!design.goals().empty()) {
    std::erase_if(contestants,
                  [&](const auto& entry) { return !summary.meets_goals(entry.first); });
  }

  MapCell cell{points.front(), {}, tried - contestants.size()};
  for (const Standing& standing : standings_of(contestants, map.rules)) {
    const std::size_t rival =
        map.plan.rival_of_value[design.grid().choice(standing.point, map.plan.contested)];
    const auto entry = std::ranges::find(cell.entries, rival, &MapEntry::rival);
    if (entry == cell.entries.end()) {
      cell.entries.push_back({rival, standing, standing.is_beaten, {}});
    } else if (!standing.is_beaten) {
      entry->is_beaten = false;
      entry->close.push_back(standing.point);
    }
  }
  return cell;
}

}  // namespace

std::optional<std::size_t> MapCell::winner() const {
  return entries.size() > 1 && std::all_of(entries.begin() + 1, entries.end(),
                                           [](const MapEntry& entry) { return entry.is_beaten; })
             ? std::optional(entries.front().rival)
             : std::nullopt;
}

WinnerMap::WinnerMap(const Summary& summary)
    : plan(*summary.design().map()),
      rules{summary.design().minimized() != nullptr ? summary.design().minimized()
                                                    : &leading_figure(summary.runs()),
            summary.design().tie_percent(), summary.design().is_random()} {
  const Grid& grid = summary.design().grid();
  std::map<std::pair<std::size_t, std::size_t>, std::vector<PointId>> by_row_and_column;
  const std::vector<PointId> in_order = points_by_size(grid);
  // A point's place in that order gives the ranks of its values.
  for (const PointId place : grid.points()) {
    by_row_and_column[{grid.choice(place, plan.axes.back()), grid.choice(place, plan.axes.front())}]
        .push_back(in_order[index(place)]);
  }
  std::size_t left_out = 0;
  for (const auto& [place, points] : by_row_and_column) {
    left_out += cells.emplace_back(judge_cell(points, summary, *this)).left_out;
  }
  if (left_out > 0) {
    warnings.push_back(
        fmt::format("the map leaves out {} of {}; such a point has a failed run, loses more jobs "
                    "than another, misses a goal or has no {}",
                    left_out, counted(grid.size(), "point"), printable(rules.figure->name)));
  }
  if (rules.is_random && summary.design().replications() == 1) {
    warnings.emplace_back(
        "the scenario is random, so one replication shows no winner; add --replications 5");
  }
}

}  // namespace echelon
