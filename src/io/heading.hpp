#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/units.hpp"

namespace echelon {

/// The heading of a column: "Run time (min)" is "runtime" in units of 60 s.
struct Heading {
  explicit Heading(std::string_view cell);

  std::string words;
  std::optional<Seconds> unit;
};

/// What "h" or "minutes" stands for, in any letter case.
std::optional<Seconds> time_unit_named(std::string_view word);

}  // namespace echelon
