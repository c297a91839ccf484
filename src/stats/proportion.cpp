#include "stats/proportion.hpp"

#include <cmath>

namespace echelon {

ShareInterval wilson_95(std::size_t successes, std::size_t trials) {
  constexpr double kNormal975 = 1.959963984540054;
  const auto yes = static_cast<double>(successes);
  const auto all = static_cast<double>(trials);
  const double square = kNormal975 * kNormal975;
  const double middle = (yes + (square / 2)) / (all + square);
  const double reach =
      kNormal975 * std::sqrt((yes * (all - yes) / all) + (square / 4)) / (all + square);
  return {successes == 0 ? 0 : middle - reach, successes == trials ? 1 : middle + reach};
}

}  // namespace echelon
