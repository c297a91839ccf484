#include "study/sweep/amounts.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "io/base_unit.hpp"

namespace echelon {
namespace {

using AmountParser = std::optional<double> (*)(std::string_view);

std::optional<double> percentage_or_share(std::string_view text) {
  const bool is_percentage = text.ends_with('%');
  const auto number = parse_number(text.substr(0, text.size() - (is_percentage ? 1 : 0)));
  return number && is_percentage ? *number / 100 : number;
}

constexpr auto kAmountParsers = std::to_array<AmountParser>(
    {percentage_or_share, in_base_unit<parse_time>, in_base_unit<parse_speed>,
     in_base_unit<parse_size>, in_base_unit<parse_bandwidth>});

}  // namespace

std::optional<std::vector<double>> amounts_of(const std::vector<std::string>& values) {
  for (const AmountParser parse : kAmountParsers) {
    std::vector<double> amounts;
    for (const std::string& value : values) {
      const std::optional<double> amount = parse(value);
      if (!amount) {
        break;
      }
      amounts.push_back(*amount);
    }
    if (amounts.size() == values.size()) {
      return amounts;
    }
  }
  return std::nullopt;
}

std::vector<std::size_t> choices_by_size(const Variable& variable) {
  std::vector<std::size_t> choices(variable.values.size());
  std::iota(choices.begin(), choices.end(), 0);
  if (const auto amounts = amounts_of(variable.values)) {
    std::ranges::stable_sort(choices, {}, [&](std::size_t choice) { return (*amounts)[choice]; });
  }
  return choices;
}

void sort_if_amounts(std::vector<std::string>& values) {
  const Variable given{"", values};
  std::ranges::transform(choices_by_size(given), values.begin(),
                         [&](std::size_t choice) { return given.values[choice]; });
}

std::vector<PointId> points_by_size(const Grid& grid) {
  std::vector<PointId> points = grid.points();
  for (std::size_t variable = 0; variable < grid.variables().size(); ++variable) {
    const std::vector<std::size_t> choices = choices_by_size(grid.variables()[variable]);
    for (PointId& point : points) {
      point = grid.moved(point, variable, choices[grid.choice(point, variable)]);
    }
  }
  return points;
}

}  // namespace echelon
