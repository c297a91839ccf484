#include "cli/map_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/table.hpp"

namespace echelon::cli {
namespace {

using MapLines = std::vector<std::string>;

/// The rival, and the values at which it is best.
std::string leader_text(const Grid& grid, const MapPlan& plan, const MapEntry& entry) {
  const std::vector<std::string> values = grid.values(entry.best.point);
  MapLines chosen;
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    if (plan.is_by_levels) {
      if (variable == plan.contested && plan.rivals[entry.rival] != "flat") {
        chosen.push_back(values[variable]);
      }
    } else if (variable != plan.contested && std::ranges::count(plan.axes, variable) == 0 &&
               grid.variables()[variable].values.size() > 1) {
      chosen.push_back(grid.variables()[variable].name + '=' + values[variable]);
    }
  }
  return printable(plan.rivals[entry.rival]) +
         (chosen.empty() ? "" : printable(fmt::format(" ({})", fmt::join(chosen, ", "))));
}

MapLines cell_lines(const Grid& grid, const MapPlan& plan, const MapCell& cell) {
  std::string mark = cell.winner() ? "* " : "= ";
  if (cell.entries.size() == 1) {
    mark = "only ";
  }
  MapLines lines;
  for (const MapEntry& entry : cell.entries) {
    lines.push_back(entry.is_beaten ? fmt::format("  {} {}", printable(plan.rivals[entry.rival]),
                                                  gap_text(entry.best))
                                    : mark + leader_text(grid, plan, entry));
  }
  if (cell.left_out > 0 || lines.empty()) {
    lines.push_back(cell.left_out > 0 ? fmt::format("  {} left out", cell.left_out) : "-");
  }
  return lines;
}

std::string map_key(const WinnerMap& map) {
  return fmt::format(
      "* marks the least {}, and = a tie: within {:g}%, or within the noise. The others show how "
      "far they are behind.\n{}",
      map.rules.figure->name, map.rules.tie_percent,
      map.plan.is_by_levels
          ? "In brackets is the best fan-out: 4x8 is four submasters over eight each.\n"
          : "");
}

}  // namespace

std::string map_text(const Grid& grid, const WinnerMap& map) {
  const Variable& across = grid.variables()[map.plan.axes.front()];
  const Variable* upwards =
      map.plan.axes.size() > 1 ? &grid.variables()[map.plan.axes.back()] : nullptr;
  const std::size_t columns = across.values.size();
  Table table(columns + 1);
  MapLines headings{upwards != nullptr ? upwards->name : ""};
  for (const MapCell& cell : std::span(map.cells).first(columns)) {
    const std::string value = grid.values(cell.place)[map.plan.axes.front()];
    headings.push_back(fmt::format("{}={}", across.name, printable(value)));
  }
  table.add(headings);
  // The last row is on top, as in a chart.
  for (std::size_t row = map.cells.size() / columns; row-- > 0;) {
    const std::string value = grid.values(map.cells[row * columns].place)[map.plan.axes.back()];
    std::vector<MapLines> blocks{{upwards != nullptr ? printable(value) : ""}};
    for (std::size_t column = 0; column < columns; ++column) {
      blocks.push_back(cell_lines(grid, map.plan, map.cells[(row * columns) + column]));
    }
    table.add({});
    const std::size_t height = std::ranges::max_element(blocks, {}, &MapLines::size)->size();
    for (std::size_t line = 0; line < height; ++line) {
      MapLines cells;
      for (const MapLines& block : blocks) {
        cells.push_back(line < block.size() ? block[line] : "");
      }
      table.add(cells);
    }
  }
  return table.text() + '\n' + map_key(map);
}

}  // namespace echelon::cli
