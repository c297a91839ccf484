#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/units.hpp"

namespace echelon {

// Each parser takes the whole text, less surrounding blanks, and gives nothing for NaN, infinity
// or anything else that is no such number. Units are SimGrid's; a bare number is in the base unit.

std::optional<double> parse_number(std::string_view text);

/// Nearly all numbers in a large file are a few digits, perhaps after a minus sign. This reads
/// those several times as fast as parse_number(), and gives nothing for any other text.
inline std::optional<double> short_whole_number(std::string_view text) {
  constexpr std::size_t kMostExactDigits = 15;
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  if (text.empty() || text.size() > kMostExactDigits) {
    return std::nullopt;
  }
  std::int64_t value = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') {
      return std::nullopt;
    }
    value = (10 * value) + (digit - '0');
  }
  return static_cast<double>(is_negative ? -value : value);
}

/// A whole number that is not negative; `1e6` is one.
std::optional<std::uint64_t> parse_count(std::string_view text);
std::optional<Seconds> parse_time(std::string_view text);         ///< `0.1`, `50us`, `2h`
std::optional<Speed> parse_speed(std::string_view text);          ///< `1Gf`, `2megaflops`
std::optional<Bytes> parse_size(std::string_view text);           ///< `1e6`, `10MB`, `4KiB`
std::optional<Bandwidth> parse_bandwidth(std::string_view text);  ///< `125MBps`, `1Gbps`

/// "1.5Gf" for "1,5Gf", for where a comma separates nothing. It leaves "1,500" as it is, which may
/// be either of two numbers.
std::string with_decimal_point(std::string_view text);
/// The end of a message that refuses `text` as a number: what to do about its comma, if it has one.
std::string_view comma_advice(std::string_view text);

}  // namespace echelon
