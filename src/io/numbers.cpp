#include "io/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "io/any_case.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

struct Scale {
  std::string_view name;
  double factor;
};

constexpr auto kPrefixes = std::to_array<Scale>(
    {{"", 1},        {"k", 1e3},      {"M", 1e6},     {"G", 1e9},     {"T", 1e12},
     {"P", 1e15},    {"E", 1e18},     {"Z", 1e21},    {"Y", 1e24},    {"kilo", 1e3},
     {"mega", 1e6},  {"giga", 1e9},   {"tera", 1e12}, {"peta", 1e15}, {"exa", 1e18},
     {"zeta", 1e21}, {"yotta", 1e24}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30},
     {"Ti", 0x1p40}, {"Pi", 0x1p50},  {"Ei", 0x1p60}});
constexpr auto kNoPrefix = std::to_array<Scale>({{"", 1}});

constexpr auto kTimes = std::to_array<Scale>({{"w", 604800},
                                              {"d", 86400},
                                              {"h", 3600},
                                              {"m", 60},
                                              {"s", 1},
                                              {"ms", 1e-3},
                                              {"us", 1e-6},
                                              {"ns", 1e-9},
                                              {"ps", 1e-12}});
constexpr auto kSpeeds =
    std::to_array<Scale>({{"f", 1}, {"F", 1}, {"flops", 1}, {"Flops", 1}, {"FLOPS", 1}});
constexpr auto kSizes = std::to_array<Scale>({{"B", 1}});
constexpr auto kBandwidths = std::to_array<Scale>({{"Bps", 1}, {"bps", 0.125}});

std::optional<double> unit_factor(std::string_view text, std::span<const Scale> prefixes,
                                  std::span<const Scale> units) {
  if (text.empty()) {
    return 1;
  }
  for (const Scale& prefix : prefixes) {
    for (const Scale& unit : units) {
      // No rate or size has a prefix below one, so its case tells nothing. That of b and B does.
      if (text.size() == prefix.name.size() + unit.name.size() && text.ends_with(unit.name) &&
          same_in_any_case(text.substr(0, prefix.name.size()), prefix.name)) {
        return prefix.factor * unit.factor;
      }
    }
  }
  return std::nullopt;
}

template <class Result>
std::optional<Result> parse_scaled(std::string_view text, std::span<const Scale> prefixes,
                                   std::span<const Scale> units) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  double value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value);
  const auto factor = unit_factor(trimmed({rest, text.end()}), prefixes, units);
  if (error != std::errc() || !factor || !std::isfinite(value * *factor)) {
    return std::nullopt;
  }
  return Result((value * *factor) + 0.0);  // The sum turns -0 into 0.
}

struct Comma {
  std::size_t position;
  bool may_group_thousands;
};

/// The only comma of a text that starts with digits, that comma and more digits.
std::optional<Comma> comma_in(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  if (text.find(',') == std::string_view::npos) {
    return std::nullopt;
  }
  const std::size_t start = text.find_first_not_of(" +-");
  const std::size_t comma = text.find_first_not_of(kDigits, start);
  if (comma == std::string_view::npos || comma == start || text[comma] != ',' ||
      text.find_first_of(",.", comma + 1) != std::string_view::npos) {
    return std::nullopt;
  }
  const std::size_t decimals =
      std::min(text.find_first_not_of(kDigits, comma + 1), text.size()) - comma - 1;
  if (decimals == 0) {
    return std::nullopt;
  }
  return Comma{comma, decimals == 3 && comma - start <= 3 && text[start] != '0'};
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> whole = short_whole_number(text);
  return whole ? whole : parse_scaled<double>(text, {}, {});
}

std::string with_decimal_point(std::string_view text) {
  std::string result(text);
  const std::optional<Comma> comma = comma_in(text);
  if (comma && !comma->may_group_thousands) {
    result[comma->position] = '.';
  }
  return result;
}

std::string_view comma_advice(std::string_view text) {
  const std::optional<Comma> comma = comma_in(text);
  if (!comma) {
    return {};
  }
  return comma->may_group_thousands
             ? "; the comma may mark decimals or thousands, so write a point or leave it out"
             : "; write decimals with a point";
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  text = trimmed(text);
  std::uint64_t count = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), count);
  if (error == std::errc() && rest == text.end()) {
    return count;
  }
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 0 || *number > 0x1p53 || std::floor(*number) != *number) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(*number);
}

std::optional<Seconds> parse_time(std::string_view text) {
  return parse_scaled<Seconds>(text, kNoPrefix, kTimes);
}

std::optional<Speed> parse_speed(std::string_view text) {
  return parse_scaled<Speed>(text, kPrefixes, kSpeeds);
}

std::optional<Bytes> parse_size(std::string_view text) {
  return parse_scaled<Bytes>(text, kPrefixes, kSizes);
}

std::optional<Bandwidth> parse_bandwidth(std::string_view text) {
  return parse_scaled<Bandwidth>(text, kPrefixes, kBandwidths);
}

}  // namespace echelon
