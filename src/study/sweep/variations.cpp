#include "study/sweep/variations.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "io/text.hpp"
#include "study/sweep/grid.hpp"

namespace echelon {
namespace {

Variation parse_variation(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    refuse(
        kVaryFlag, kWholeFile,
        fmt::format("expected NAME=VALUES, such as n=16,32 or n=1..512, not {}", in_quotes(text)));
  }
  const std::string name(trimmed(text.substr(0, equals)));
  std::string key = name;
  std::ranges::replace(key, '-', '_');
  return {scenario_key_named(key) != nullptr ? key : name,
          {std::string(text.substr(equals + 1))},
          true,
          Origin::flag(std::string(kVaryFlag))};
}

}  // namespace

const ScenarioKey* scenario_key_named(std::string_view name) {
  const auto key = std::ranges::find(scenario_keys(), name, &ScenarioKey::name);
  return key == scenario_keys().end() ? nullptr : &*key;
}

std::vector<Variation> with_flags(std::vector<Variation> variations,
                                  const std::vector<std::string>& flags) {
  std::set<std::string> named;
  for (const std::string& text : flags) {
    Variation variation = parse_variation(text);
    if (!named.insert(variation.name).second) {
      refuse(kVaryFlag, kWholeFile, fmt::format("{} is given twice", in_quotes(variation.name)));
    }
    const auto known = std::ranges::find(variations, variation.name, &Variation::name);
    (known == variations.end() ? variations.emplace_back() : *known) = std::move(variation);
  }
  return variations;
}

std::vector<std::string> values_of(const Variation& variation, const ScenarioKey* key) {
  // A window is written like a range.
  const bool has_ranges = key == nullptr || key->placeholder.find("..") == std::string_view::npos;
  std::vector<std::string> values =
      variation.is_list ? expand_list(variation.texts.front(), has_ranges) : variation.texts;
  if (values.empty()) {
    throw InputError(fmt::format("{} has no values", variation.name));
  }
  std::set<std::string_view> seen;
  for (const std::string& value : values) {
    if (!seen.insert(value).second) {
      throw InputError(fmt::format("{} has the value {} twice", variation.name, in_quotes(value)));
    }
  }
  return values;
}

}  // namespace echelon
