#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "io/any_case.hpp"

namespace echelon {

/// In upper or lower case.
inline bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto each) { return same_in_any_case(name, each); });
}

}  // namespace echelon
