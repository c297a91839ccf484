#include "formats/log/sacct_values.hpp"

#include "io/any_case.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon::sacct {

bool is_unset(std::string_view text) {
  return text.empty() || same_in_any_case(text, "Unknown") || same_in_any_case(text, "None");
}

bool is_id(std::string_view text) {
  return text.find_first_of("0123456789") == 0 && text.find(' ') == std::string_view::npos;
}

std::optional<double> parse_duration(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const std::size_t dash = text.find('-');
  const std::optional<std::uint64_t> days =
      dash == std::string_view::npos ? 0 : parse_count(text.substr(0, dash));
  const std::vector<std::string_view> parts = split(text.substr(dash + 1), ':');
  if (!days || parts.size() < 2 || parts.size() > 3) {
    return std::nullopt;
  }
  double seconds = 0;
  for (const std::string_view part : parts) {
    const std::optional<double> value = parse_number(with_decimal_point(part));
    if (!value || *value < 0) {
      return std::nullopt;
    }
    seconds = (seconds * 60) + *value;
  }
  seconds += static_cast<double>(*days) * kSecondsPerDay;
  return is_negative ? 0 - seconds : seconds;
}

std::optional<double> parse_moment(std::string_view text, DateOrder order) {
  if (const std::optional<WallTime> date = parse_date(text, order)) {
    return static_cast<double>(*date);
  }
  // Other numbers are dates in some other form, such as a spreadsheet's count of days.
  const std::optional<double> time = parse_number(text);
  return time && *time >= 1e8 && *time < 1e11 ? time : std::nullopt;
}

std::optional<double> parse_cores(std::string_view text) {
  const double factor = text.ends_with('K') || text.ends_with('k') ? 1024 : 1;
  const std::optional<double> value =
      parse_number(with_decimal_point(text.substr(0, text.size() - (factor > 1 ? 1 : 0))));
  return value ? std::optional(*value * factor) : std::nullopt;
}

}  // namespace echelon::sacct
