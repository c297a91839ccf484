#pragma once

#include <optional>
#include <string_view>

#include "io/numbers.hpp"

namespace echelon {

/// What a parser such as parse_time() reads, as a plain number of seconds, bytes or the like.
template <auto kParse>
std::optional<double> in_base_unit(std::string_view text) {
  const auto amount = kParse(text);
  return amount ? std::optional(amount->value()) : std::nullopt;
}

}  // namespace echelon
