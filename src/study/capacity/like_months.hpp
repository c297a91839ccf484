#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon {

/// How many like months the option `months` asks for. Throws InputError.
std::size_t like_months_in(const Study& study);

struct Settings;

/// What `--resample` takes for like months of the scenario's log; nothing if that is too short.
/// Throws InputError.
std::optional<std::string> length_to_draw(const Settings& settings, const std::vector<Goal>& goals);

/// "like months", or for another length "like periods of 14 days". Throws InputError.
std::string periods_drawn_at(const Study& study, PointId point);

/// Tries the result's answer on like months of the study's log, and goes on to more generous points
/// until one meets the goals in 9 of 10. Where the log is too short, the result says so.
void add_like_months(const Study& study, const RunnerOptions& options, CapacityResult& result);

}  // namespace echelon
