#pragma once

#include <utility>

#include "config/settings.hpp"
#include "echelon/experiment/experiment.hpp"

namespace echelon {

// Both simulate in child processes, and write the files that the options name.

/// The scenario's one mode and first replication.
std::pair<Comparison, std::optional<Breakdown>> run_alone(const Settings& settings,
                                                          const RunOptions& options);

/// Every variant on the same instances. The result's "modes" are the variants, under their labels,
/// and have no overhead until `complete` adds one, before the report is written.
Comparison run_side_by_side(const Settings& settings, const RunOptions& options,
                            std::vector<Variant> variants,
                            const std::function<void(Comparison&)>& complete = {});

}  // namespace echelon
