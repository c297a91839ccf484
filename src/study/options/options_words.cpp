#include "study/options/options_words.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/text.hpp"

namespace echelon {

std::string money_text(double amount, std::string_view currency) {
  const double size = std::abs(amount);
  const std::string number = size < 1000 && size != std::round(size)
                                 ? fmt::format("{:.2f}", size)
                                 : FigureUnit().number(std::round(size));
  const std::string_view sign = amount < 0 ? "-" : "";
  const bool stands_before =
      std::ranges::count(std::to_array<std::string_view>({"", "$", "£", "€", "¥"}), currency) > 0;
  return stands_before ? fmt::format("{}{}{}", sign, currency, number)
                       : fmt::format("{}{} {}", sign, number, printable(currency));
}

const Figure& shown_figure(const OptionsResult& result) {
  return result.yardstick.goal ? *result.plan.goals()[*result.yardstick.goal].figure
                               : *result.yardstick.time;
}

FigureUnit unit_for(const OptionsResult& result, const Figure& figure) {
  const Sample& today = result.contenders.front().outcomes.back().sample;
  return unit_of(figure, result.plan.goals(), today.estimate(figure).value_or(Estimate()).mean);
}

}  // namespace echelon
