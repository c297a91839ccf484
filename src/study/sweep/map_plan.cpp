#include "study/sweep/map_plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/text.hpp"
#include "study/sweep/design.hpp"
#include "study/sweep/trees.hpp"

namespace echelon {
namespace {

constexpr std::string_view kLevels = "levels";
/// Beyond these, no reader could take in the map.
constexpr std::size_t kMostCells = 2500;
constexpr std::size_t kMostRivals = 12;

std::size_t variable_number(const Grid& grid, std::string_view name) {
  return static_cast<std::size_t>(&find_named(grid.variables(), "variable", name) -
                                  grid.variables().data());
}

bool has_variable(const Grid& grid, std::string_view name) {
  return std::ranges::count(grid.variables(), name, &Variable::name) > 0;
}

bool has_levels(const Grid& grid) {
  return has_variable(grid, kTreeVariable) && !has_variable(grid, kLevels) &&
         std::ranges::all_of(
             grid.variables()[variable_number(grid, kTreeVariable)].values,
             [](const std::string& value) { return TreeShape::parse(value).has_value(); });
}

void add_axes(MapPlan& plan, const Grid& grid, std::string_view names) {
  std::size_t cells = 1;
  for (const std::string_view name : split(names, ',')) {
    plan.axes.push_back(variable_number(grid, name));
  }
  if (plan.axes.size() > 2 || (plan.axes.size() == 2 && plan.axes[0] == plan.axes[1])) {
    throw InputError("a map has one variable, or two different ones");
  }
  for (const std::size_t axis : plan.axes) {
    cells *= grid.variables()[axis].values.size();
  }
  if (cells > kMostCells) {
    throw InputError(fmt::format("a map has up to {} cells, not {}", kMostCells, cells));
  }
}

std::string usual_rivals(const MapPlan& plan, const Grid& grid) {
  std::vector<std::string> names;
  for (std::size_t variable = 0; variable < grid.variables().size(); ++variable) {
    if (std::ranges::count(plan.axes, variable) == 0 &&
        grid.variables()[variable].values.size() > 1) {
      names.push_back(grid.variables()[variable].name);
    }
  }
  if (std::ranges::count(names, kTreeVariable) > 0 && has_levels(grid)) {
    return std::string(kLevels);
  }
  if (names.empty()) {
    throw InputError("a map needs another variable to compare, such as mode or tree");
  }
  if (names.size() > 1 && std::ranges::count(names, "mode") == 0) {
    throw InputError(fmt::format("say what the map compares, as with --rivals {}", names.front()));
  }
  return names.size() == 1 ? names.front() : "mode";
}

void set_rivals(MapPlan& plan, const Grid& grid, std::string_view name) {
  plan.is_by_levels = name == kLevels && has_levels(grid);
  plan.contested = variable_number(grid, plan.is_by_levels ? kTreeVariable : name);
  const Variable& variable = grid.variables()[plan.contested];
  if (std::ranges::count(plan.axes, plan.contested) > 0) {
    throw InputError(fmt::format("{} cannot be both an axis and the rivals", variable.name));
  }
  for (const std::string& value : variable.values) {
    const std::string rival = plan.is_by_levels ? TreeShape::of(value).depth_name() : value;
    const auto known = std::ranges::find(plan.rivals, rival);
    plan.rival_of_value.push_back(static_cast<std::size_t>(known - plan.rivals.begin()));
    if (known == plan.rivals.end()) {
      plan.rivals.push_back(rival);
    }
    if (plan.rivals.size() > kMostRivals) {
      throw InputError(fmt::format("a map has up to {} rivals, and {} has more values", kMostRivals,
                                   variable.name));
    }
  }
  if (plan.rivals.size() < 2) {
    throw InputError(fmt::format(
        "a map needs two rivals or more, and has only {}{}", in_quotes(plan.rivals.front()),
        plan.is_by_levels ? "; --rivals tree compares the trees themselves" : ""));
  }
}

}  // namespace

std::optional<MapPlan> MapPlan::read(const Grid& grid, const std::vector<Setting>& options) {
  const std::vector<Setting> axes = with_key(options, "map");
  const std::vector<Setting> rivals = with_key(options, "rivals");
  if (axes.empty()) {
    if (!rivals.empty()) {
      refuse(rivals.front().origin, "this needs --map");
    }
    return std::nullopt;
  }
  MapPlan plan;
  for (const Setting& option : axes) {
    pointing_to(option.origin, [&] { add_axes(plan, grid, option.text); });
  }
  pointing_to((rivals.empty() ? axes : rivals).back().origin, [&] {
    if (rivals.size() > 1) {
      throw InputError("give one variable for the rivals");
    }
    set_rivals(plan, grid, rivals.empty() ? usual_rivals(plan, grid) : rivals.front().text);
  });
  return plan;
}

}  // namespace echelon
