#pragma once

#include "config/scenario_file.hpp"

namespace echelon {

constexpr std::string_view kVaryFlag = "--vary";

/// Null if there is none.
const ScenarioKey* scenario_key_named(std::string_view name);

/// Those of a file, in its order, with those of the flags in their place or after them.
std::vector<Variation> with_flags(std::vector<Variation> variations,
                                  const std::vector<std::string>& flags);

/// With lists and ranges written out. `key` is the one that the variable sets, or null.
std::vector<std::string> values_of(const Variation& variation, const ScenarioKey* key);

}  // namespace echelon
