#include "formats/slurm/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "io/any_case.hpp"
#include "io/diagnostics.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "model/platform.hpp"

namespace echelon::slurm {
namespace {

constexpr std::size_t kLongestHostName = 255;

/// The parts between commas or blanks that stand outside brackets.
std::vector<std::string_view> outer_items(std::string_view list, char open, char close) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  bool is_inside = false;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char c = at < list.size() ? list[at] : ',';
    is_inside = at < list.size() && (c == open || (is_inside && c != close));
    if (!is_inside && (c == ',' || c == ' ')) {
      if (at > start) {
        items.push_back(list.substr(start, at - start));
      }
      start = at + 1;
    }
  }
  return items;
}

[[noreturn]] void refuse_host_list(std::string_view list) {
  throw InputError(
      fmt::format("{} is not a list of nodes such as a[01-16,20],b1", in_quotes(list)));
}

void check_node_count(std::size_t nodes) {
  if (nodes > limits::kSlurmNodes) {
    throw InputError(fmt::format("the limit is {} nodes", limits::kSlurmNodes));
  }
}

/// "08-10,12", with as many digits as the first of each range.
std::vector<std::string> numbers_in(std::string_view ranges, std::string_view list) {
  std::vector<std::string> numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const std::vector<std::string_view> ends = split(range, '-');
    const auto first = parse_count(ends.front());
    const auto last = parse_count(ends.back());
    if (ends.size() > 2 || !first || !last || *last < *first || ends.back().size() > 18 ||
        range.find_first_not_of("0123456789-") != std::string_view::npos) {
      refuse_host_list(list);
    }
    check_node_count(numbers.size() + (*last - *first) + 1);
    for (std::uint64_t number = *first; number <= *last; ++number) {
      numbers.push_back(
          fmt::format("{:0{}}", number, std::min(ends.front().size(), kLongestHostName)));
    }
  }
  return numbers;
}

double size_of_ranges(std::string_view ranges) {
  double size = 0;
  for (const std::string_view range : split(ranges, ',')) {
    const std::uint64_t first = parse_count(range.substr(0, range.find('-'))).value_or(0);
    const std::uint64_t last = parse_count(range.substr(range.find('-') + 1)).value_or(0);
    size += static_cast<double>(std::max(first, last) - first) + 1;
  }
  return size;
}

std::vector<std::string> names_in(std::string_view pattern, std::string_view list) {
  std::vector<std::string> names{""};
  while (!pattern.empty()) {
    const bool is_range = pattern.starts_with('[');
    const std::size_t end = is_range ? pattern.find(']') : pattern.find_first_of("[]");
    if (end == 0 || (is_range && end == std::string_view::npos)) {
      refuse_host_list(list);
    }
    const std::vector<std::string> tails = is_range
                                               ? numbers_in(pattern.substr(1, end - 1), list)
                                               : std::vector{std::string(pattern.substr(0, end))};
    check_node_count(names.size() * tails.size());
    if (names.back().size() + tails.back().size() > kLongestHostName) {
      throw InputError(fmt::format("the limit is {} bytes in a node's name", kLongestHostName));
    }
    std::vector<std::string> longer;
    for (const std::string& name : names) {
      for (const std::string& tail : tails) {
        longer.push_back(name + tail);
      }
    }
    names = std::move(longer);
    pattern.remove_prefix(is_range ? end + 1 : std::min(end, pattern.size()));
  }
  return names;
}

}  // namespace

bool is_none(std::string_view text) {
  return std::ranges::any_of(std::array{"", "(null)", "none", "n/a", "unknown"},
                             [&](const char* word) { return same_in_any_case(text, word); });
}

std::optional<double> parse_amount(std::string_view text, double unit) {
  std::string number = lower_case(trimmed(text));
  if (number.size() > 2 && number.back() == 'b') {
    number.pop_back();
  }
  if (const std::size_t power =
          number.empty() ? std::string::npos : std::string_view("kmgtp").find(number.back());
      power != std::string::npos) {
    unit = std::pow(1024.0, static_cast<double>(power + 1));
    number.pop_back();
  }
  const std::optional<double> value = parse_number(with_decimal_point(number));
  return value && *value >= 0 && *value * unit < 1e19 ? std::optional(*value * unit) : std::nullopt;
}

std::optional<Seconds> parse_period(std::string_view text) {
  if (same_in_any_case(text, "UNLIMITED") || same_in_any_case(text, "INFINITE") || text == "-1") {
    return kNever;
  }
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const std::optional<std::uint64_t> days = has_days ? parse_count(text.substr(0, dash)) : 0;
  const std::vector<std::string_view> parts = split(text.substr(dash + 1), ':');
  if (!days || parts.size() > 3) {
    return std::nullopt;
  }
  double seconds = static_cast<double>(*days) * 86'400;
  double unit = has_days || parts.size() == 3 ? 3600 : 60;
  for (const std::string_view part : parts) {
    const std::optional<std::uint64_t> count = parse_count(part);
    if (!count) {
      return std::nullopt;
    }
    seconds += static_cast<double>(*count) * unit;
    unit /= 60;
  }
  return seconds <= 1e12 ? std::optional(Seconds(seconds)) : std::nullopt;
}

std::vector<Assignment> assignments_in(std::string_view list) {
  std::vector<Assignment> items;
  for (const std::string_view item : split(list, ',')) {
    const std::size_t equals = item.find('=');
    if (!item.empty()) {
      items.push_back({lower_case(trimmed(item.substr(0, equals))),
                       equals == std::string_view::npos ? "" : trimmed(item.substr(equals + 1))});
    }
  }
  return items;
}

std::optional<std::vector<Gpus>> parse_gres(std::string_view text,
                                            std::vector<std::string>& others) {
  std::vector<Gpus> gpus;
  for (const std::string_view item : outer_items(is_none(text) ? "" : text, '(', ')')) {
    std::vector<std::string_view> parts = split(item.substr(0, item.find('(')), ':');
    std::erase(parts, "no_consume");
    if (parts.empty()) {
      return std::nullopt;
    }
    if (!same_in_any_case(parts.front(), "gpu") && !same_in_any_case(parts.front(), "gres/gpu")) {
      others.emplace_back(parts.front());
      continue;
    }
    const std::optional<std::uint64_t> count =
        parts.size() > 1 ? parse_count(parts.back()) : std::nullopt;
    const std::size_t names = parts.size() - (count ? 1 : 0);
    if (names > 2 || count > kMostGpus) {
      return std::nullopt;
    }
    gpus.push_back(
        {names == 2 ? lower_case(parts[1]) : "", static_cast<std::uint32_t>(count.value_or(1))});
  }
  return gpus;
}

std::vector<std::string> expand_host_list(std::string_view list) {
  std::vector<std::string> names;
  for (const std::string_view pattern : outer_items(list, '[', ']')) {
    std::ranges::move(names_in(pattern, list), std::back_inserter(names));
    check_node_count(names.size());
  }
  return names;
}

std::size_t host_list_size(std::string_view list) {
  double size = 0;
  for (const std::string_view pattern : outer_items(list, '[', ']')) {
    double names = 1;
    for (const std::string_view part : split(pattern, '[')) {
      if (const std::size_t end = part.find(']'); end != std::string_view::npos) {
        names *= size_of_ranges(part.substr(0, end));
      }
    }
    size += names;
  }
  return static_cast<std::size_t>(std::min(size, static_cast<double>(limits::kSlurmNodes)));
}

}  // namespace echelon::slurm
