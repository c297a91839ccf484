#include "study/capacity/coarse_steps.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/numbers.hpp"

namespace echelon {
namespace {

/// Of the larger value. A count is exact only in steps of one.
constexpr double kFineStep = 0.05;

struct NumberWithUnit {
  std::optional<double> number;
  std::string unit;
};

NumberWithUnit number_with_unit(const std::string& value) {
  const std::size_t end = value.find_last_of("0123456789") + 1;
  return {parse_number(value.substr(0, end)), value.substr(end)};
}

std::optional<CoarseStep> step_between(const Variable& variable, std::size_t lower, bool is_count) {
  CoarseStep step{variable.name, variable.values[lower], variable.values[lower + 1], ""};
  const auto [from, unit] = number_with_unit(step.from);
  const auto [to, other_unit] = number_with_unit(step.to);
  if (!from || !to || *to - *from <= (is_count ? 1 : kFineStep * *to * (1 + 1e-9))) {
    return unit != other_unit && from && to ? std::optional(step) : std::nullopt;
  }
  if (unit == other_unit) {
    const double tenth = std::pow(10, std::floor(std::log10((*to - *from) / 5)));
    step.finer = fmt::format("{}..{}", step.from, step.to) +
                 (is_count ? "" : fmt::format(":{:g}{}", tenth, unit));
  }
  return step;
}

}  // namespace

std::vector<CoarseStep> coarse_steps_at(const CapacityResult& result, PointId point) {
  std::vector<CoarseStep> steps;
  const std::vector<Variable>& variables = result.grid.variables();
  for (std::size_t place = 0; place < variables.size() && result.quest != Quest::kTree; ++place) {
    const std::size_t own = result.grid.choice(point, place);
    const bool looks_down = own > 0 && result.quest != Quest::kLargest;
    const bool looks_up =
        own + 1 < variables[place].values.size() && result.quest != Quest::kSmallest;
    if (looks_down || looks_up) {
      if (auto step = step_between(variables[place], looks_down ? own - 1 : own,
                                   result.are_counts[place])) {
        steps.push_back(std::move(*step));
      }
    }
  }
  return steps;
}

}  // namespace echelon
