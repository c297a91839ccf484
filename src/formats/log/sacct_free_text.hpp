#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/dates.hpp"

namespace echelon::sacct {

/// In the free text of one record.
constexpr std::size_t kMostSurplusBars = 1000;

/// Whether the column's text is the user's own, and may hold bars and line breaks.
bool is_free_text(std::string_view column);

/// Whether sacct writes such a text in the column, as far as its form tells.
bool fits(std::string_view column, std::string_view text, DateOrder order);

struct Regrouped {
  std::vector<std::string_view> fields;
  /// Whether the bars could be shared out otherwise, and that would change the job.
  bool is_a_guess = false;
};

/// Gives the bars that a record has too many to its columns of free text, so that all other fields
/// fit theirs. `cells` are the parts of one string between its bars.
std::optional<Regrouped> regroup(std::span<const std::string_view> cells,
                                 std::span<const std::string> columns, DateOrder order);

}  // namespace echelon::sacct
