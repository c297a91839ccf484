#include "io/heading.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"

namespace echelon {
namespace {

struct HeadingUnit {
  std::string_view name;
  double seconds;
};

constexpr auto kHeadingUnits = std::to_array<HeadingUnit>({{"s", 1},
                                                           {"sec", 1},
                                                           {"secs", 1},
                                                           {"seconds", 1},
                                                           {"ms", 1e-3},
                                                           {"milliseconds", 1e-3},
                                                           {"us", 1e-6},
                                                           {"m", 60},
                                                           {"min", 60},
                                                           {"mins", 60},
                                                           {"minutes", 60},
                                                           {"h", 3600},
                                                           {"hr", 3600},
                                                           {"hrs", 3600},
                                                           {"hours", 3600},
                                                           {"d", 86400},
                                                           {"days", 86400}});

}  // namespace

std::optional<Seconds> time_unit_named(std::string_view word) {
  const auto* known = std::ranges::find(kHeadingUnits, lower_case(word), &HeadingUnit::name);
  return known == kHeadingUnits.end() ? std::nullopt : std::optional(Seconds(known->seconds));
}

Heading::Heading(std::string_view cell) {
  std::string text = lower_case(cell);
  std::ranges::replace_if(
      text, [](char c) { return std::string_view("_-()[]/.,#").find(c) != std::string::npos; },
      ' ');
  std::vector<std::string_view> parts = split(trimmed(text), ' ');
  const std::optional<Seconds> known = time_unit_named(parts.back());
  // On its own, "min" is as likely a minimum.
  if (known && trimmed(text) != "min") {
    unit = known;
    parts.pop_back();
  }
  for (const std::string_view part : parts) {
    words += unit && part == "in" ? "" : part;
  }
  if (unit && words.empty()) {
    words = "time";
  }
}

}  // namespace echelon
