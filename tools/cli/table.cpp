#include "cli/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "io/plural.hpp"

namespace echelon::cli {
namespace {

std::size_t width_of(std::string_view text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace

std::string Table::text() const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      line += (column < text_columns_ ? row[column] + padding : padding + row[column]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string grouped(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return text;
}

std::string count(std::size_t number, std::string_view noun) {
  return count(number) + ' ' + plural(number, noun);
}

std::string percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

std::string seconds(double value) {
  if (value > 0 && (value < 1 || value >= 1e15)) {
    return fmt::format("{:.4g}", value);
  }
  return grouped(value, value > 0 && value < 100 ? 3 : 1);
}

std::string scaled(double value, std::string_view unit) {
  constexpr auto kPrefixes = std::to_array<std::string_view>({"", "k", "M", "G", "T", "P", "E"});
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) {
    value /= 1000;
  }
  return fmt::format("{:.3g} {}{}", value, kPrefixes.at(prefix), unit);
}

}  // namespace echelon::cli
