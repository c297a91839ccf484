#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace echelon {

/// What a wall clock shows, as seconds from 1970-01-01 00:00 on that same clock.
using WallTime = std::int64_t;

constexpr WallTime kSecondsPerHour = 3600;
constexpr WallTime kSecondsPerDay = 24 * kSecondsPerHour;

/// Whole `unit`s since 1970, rounded down: west of Greenwich, Unix time zero was in 1969.
constexpr std::int64_t whole_units(WallTime time, WallTime unit) {
  return (time / unit) - (time % unit < 0 ? 1 : 0);
}

constexpr WallTime start_of_hour(WallTime time) {
  return whole_units(time, kSecondsPerHour) * kSecondsPerHour;
}

constexpr std::size_t hour_of_day(WallTime time) {
  return static_cast<std::size_t>(whole_units(time, kSecondsPerHour) -
                                  (24 * whole_units(time, kSecondsPerDay)));
}

/// As "2024-03-01T08:30:15".
std::string date_text(WallTime time);

/// How to read 01/03/2024.
enum class DateOrder : std::uint8_t { kUnknown, kDayFirst, kMonthFirst };

/// A day such as "2024-03-01", "2024/3/1", "1.3.2024" or "1 Mar 2024", alone or with a time such as
/// "T08:30" or " 8:30:15 PM". Gives nothing for a date that could be either of two. Years run from
/// 1970 to 9999.
std::optional<WallTime> parse_date(std::string_view text, DateOrder order = DateOrder::kUnknown);
/// kUnknown unless `text` is a date in one order only, as 25/03/2024 is.
DateOrder order_shown_by(std::string_view text);
/// The end of a message that refuses `text` as a date: its two readings, if it has two.
std::string date_advice(std::string_view text);

/// Turns Unix time into wall time.
class TimeZone {
 public:
  /// UTC.
  TimeZone() : TimeZone(0) {}
  explicit TimeZone(std::int64_t seconds_east_of_utc);
  /// By a name of the tz database, such as "Europe/Stockholm", in any letter case.
  static std::optional<TimeZone> named(std::string_view name);
  /// The end of a message that refuses `name`: the nearest name, if one is near.
  static std::string suggestion_for(std::string_view name);

  WallTime wall_time(std::int64_t unix_time) const;
  const std::string& name() const { return name_; }

 private:
  struct Rules;

  std::string name_;  ///< Empty for a fixed offset.
  std::shared_ptr<const Rules> rules_;
};

}  // namespace echelon
