#include "io/suggestion.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::size_t kLongestMisspelling = 256;

/// Swapping two neighbours is one edit, as adding, dropping or changing a letter is.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Suggestion::Suggestion(std::string_view unknown)
    : unknown_(lower_case(unknown)),
      distance_(unknown.size() > kLongestMisspelling
                    ? 0
                    : std::max<std::size_t>(2, unknown.size() / 3) + 1) {}

void Suggestion::consider(std::string_view spelling, std::string_view name) {
  if (spelling.size() >= unknown_.size() + distance_ ||
      unknown_.size() >= spelling.size() + distance_) {
    return;
  }
  if (const std::size_t distance = edit_distance(unknown_, lower_case(spelling));
      distance < distance_) {
    distance_ = distance;
    nearest_ = name;
  }
}

std::string Suggestion::text() const {
  return nearest_.empty() ? "" : "; did you mean " + in_quotes(nearest_) + '?';
}

}  // namespace echelon
