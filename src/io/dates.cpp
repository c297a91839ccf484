#include "io/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <span>

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include "io/any_case.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon {

namespace {

constexpr std::size_t kLongestDate = 64;
// A leap second can lead past the last day.
constexpr WallTime kEndOfYear9999 = 253'402'300'800;

// With points, the day comes before the month wherever dates are written so.
constexpr std::array kPlainDays{"%E4Y-%m-%d",     "%E4Y/%m/%d",  "%E4Y.%m.%d",
                                "%E4Y年%m月%d日", "%d.%m.%E4Y",  "%d %b %E4Y",
                                "%d-%b-%E4Y",     "%b %d, %E4Y", "%b %d %E4Y"};
constexpr std::array kDayFirst{"%d/%m/%E4Y", "%d-%m-%E4Y"};
constexpr std::array kMonthFirst{"%m/%d/%E4Y", "%m-%d-%E4Y"};
constexpr std::array kClocks{"%H:%M:%E*S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"};

std::optional<WallTime> first_reading(std::string_view text, std::span<const char* const> formats) {
  const std::string whole(text);
  for (const char* format : formats) {
    cctz::time_point<cctz::seconds> time;
    if (cctz::parse(format, whole, cctz::utc_time_zone(), &time) &&
        time.time_since_epoch().count() >= 0 && time.time_since_epoch().count() < kEndOfYear9999) {
      return time.time_since_epoch().count();
    }
  }
  return std::nullopt;
}

std::pair<std::string_view, std::string_view> day_and_clock(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::size_t gap = text.find_last_of("Tt ", colon);
  if (colon == std::string_view::npos || gap == std::string_view::npos) {
    return {text, {}};
  }
  std::string_view day = trimmed(text.substr(0, gap));
  day.remove_suffix(day.ends_with(',') ? 1 : 0);
  return {day, text.substr(gap + 1)};
}

/// Empty where the tz database comes without its list.
const std::vector<std::string>& zone_names() {
  static const std::vector<std::string> names = [] {
    const char* folder = std::getenv("TZDIR");
    std::ifstream list(std::string(folder == nullptr ? "/usr/share/zoneinfo" : folder) +
                       "/tzdata.zi");
    std::vector<std::string> found;
    // "Z NAME ..." is a zone, and "L ZONE NAME" another name of one.
    for (std::string line; std::getline(list, line);) {
      const std::vector<std::string_view> words = split(line, ' ');
      if (words.size() > 2 && (words[0] == "Z" || words[0] == "L")) {
        found.emplace_back(words[words[0] == "Z" ? 1 : 2]);
      }
    }
    return found;
  }();
  return names;
}

}  // namespace

struct TimeZone::Rules {
  cctz::time_zone zone;
};

std::string date_text(WallTime time) {
  return cctz::format("%Y-%m-%dT%H:%M:%S", cctz::time_point<cctz::seconds>(cctz::seconds(time)),
                      cctz::utc_time_zone());
}

std::optional<WallTime> parse_date(std::string_view text, DateOrder order) {
  text = trimmed(text);
  // Logs in Unix time ask for millions of these.
  if (text.size() > kLongestDate ||
      text.find_first_not_of("0123456789") == std::string_view::npos) {
    return std::nullopt;
  }
  if (const auto usual =
          first_reading(text, std::array{"%E4Y-%m-%dT%H:%M:%S", "%a %b %d %H:%M:%S %E4Y"})) {
    return usual;
  }
  const auto [day_text, clock_text] = day_and_clock(text);
  std::optional<WallTime> day = first_reading(day_text, kPlainDays);
  if (!day) {
    const auto day_first =
        order == DateOrder::kMonthFirst ? std::nullopt : first_reading(day_text, kDayFirst);
    const auto month_first =
        order == DateOrder::kDayFirst ? std::nullopt : first_reading(day_text, kMonthFirst);
    if (day_first && month_first && day_first != month_first) {
      return std::nullopt;
    }
    day = day_first ? day_first : month_first;
  }
  const std::optional<WallTime> clock = clock_text.empty() ? 0 : first_reading(clock_text, kClocks);
  return day && clock && *day + *clock < kEndOfYear9999 ? std::optional(*day + *clock)
                                                        : std::nullopt;
}

DateOrder order_shown_by(std::string_view text) {
  const bool day_first = parse_date(text, DateOrder::kDayFirst).has_value();
  if (day_first == parse_date(text, DateOrder::kMonthFirst).has_value()) {
    return DateOrder::kUnknown;
  }
  return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

std::string date_advice(std::string_view text) {
  const std::optional<WallTime> day_first = parse_date(text, DateOrder::kDayFirst);
  const std::optional<WallTime> month_first = parse_date(text, DateOrder::kMonthFirst);
  if (!day_first || !month_first || day_first == month_first) {
    return {};
  }
  return fmt::format("; the day or the month may come first, so write {:.10} or {:.10}",
                     date_text(*day_first), date_text(*month_first));
}

TimeZone::TimeZone(std::int64_t seconds_east_of_utc)
    : rules_(std::make_shared<Rules>(
          Rules{cctz::fixed_time_zone(cctz::seconds(seconds_east_of_utc))})) {}

std::optional<TimeZone> TimeZone::named(std::string_view name) {
  TimeZone result;
  result.name_ = name;
  cctz::time_zone zone;
  // The library would also take a path, or this machine's zone, and the name may come from a file.
  if (name.empty() || name == "localtime" || name.starts_with('/') ||
      name.find_first_of(".:") != std::string_view::npos) {
    return std::nullopt;
  }
  if (!cctz::load_time_zone(result.name_, &zone)) {
    const auto known = std::ranges::find_if(
        zone_names(), [&](const std::string& other) { return same_in_any_case(other, name); });
    if (known == zone_names().end() || !cctz::load_time_zone(*known, &zone)) {
      return std::nullopt;
    }
    result.name_ = *known;
  }
  result.rules_ = std::make_shared<Rules>(Rules{zone});
  return result;
}

std::string TimeZone::suggestion_for(std::string_view name) {
  Suggestion suggestion(name);
  for (const std::string_view known : zone_names()) {
    suggestion.consider(known);
    suggestion.consider(known.substr(known.rfind('/') + 1), known);
  }
  return suggestion.text();
}

WallTime TimeZone::wall_time(std::int64_t unix_time) const {
  return unix_time +
         rules_->zone.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(unix_time))).offset;
}

}  // namespace echelon
