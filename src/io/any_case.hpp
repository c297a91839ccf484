#pragma once

#include <algorithm>
#include <string_view>

namespace echelon {

/// Whether two texts differ at most in the case of ASCII letters.
inline bool same_in_any_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin(), [&](char x, char y) {
           return x == y || lower(x) == lower(y);
         });
}

}  // namespace echelon
