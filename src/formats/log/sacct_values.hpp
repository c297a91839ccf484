#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/dates.hpp"

// The values in sacct's table. A parser gives nothing for other text.

namespace echelon::sacct {

bool is_unset(std::string_view text);
/// Of a job or of a step.
bool is_id(std::string_view text);

/// "[D-][HH:]MM:SS", where the seconds may have decimals. A clock that was set back gives a minus.
std::optional<double> parse_duration(std::string_view text);
/// A date, or Unix time as SLURM_TIME_FORMAT=%s gives it.
std::optional<double> parse_moment(std::string_view text, DateOrder order);
/// sacct shortens large counts, as in "1.50K".
std::optional<double> parse_cores(std::string_view text);

}  // namespace echelon::sacct
