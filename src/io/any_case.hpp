#pragma once

#include <algorithm>
#include <string_view>

namespace echelon {

inline bool differ_only_in_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

/// Whether two texts differ at most in the case of ASCII letters. Readers ask this of every tag, so
/// the length or the first letter settles it where it can.
[[gnu::always_inline]] inline bool same_in_any_case(std::string_view a, std::string_view b) {
  constexpr unsigned kCaseBit = 'a' - 'A';
  const auto first = [](std::string_view text) {
    return static_cast<unsigned char>(text.front()) | kCaseBit;
  };
  return a.size() == b.size() &&
         (a.empty() || (first(a) == first(b) && (a == b || differ_only_in_case(a, b))));
}

}  // namespace echelon
