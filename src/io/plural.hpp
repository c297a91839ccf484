#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

namespace echelon {

/// The words that go with the number. Without `many`, the plural is `one` with an s.
template <class Number>
std::string plural(Number number, std::string_view one, std::string_view many = {}) {
  if (number == 1) {
    return std::string(one);
  }
  return many.empty() ? std::string(one) + 's' : std::string(many);
}

/// "1 run", "2 runs", or with `many`, "2 runs are".
template <class Number>
std::string counted(Number number, std::string_view one, std::string_view many = {}) {
  return fmt::format("{} {}", number, plural(number, one, many));
}

}  // namespace echelon
