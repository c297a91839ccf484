#pragma once

#include <cstddef>
#include <string>

namespace echelon {

/// The `pstate` of a host of the platform file that this process has loaded.
std::size_t power_state_of(const std::string& host);

/// The value of `wattage_per_state` that draws what this `watt_per_state` did. Of three watts, the
/// second was that with one busy core.
std::string wattage_of_older_form(const std::string& states, int cores);

}  // namespace echelon
