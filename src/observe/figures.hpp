#pragma once

#include <span>

#include "echelon/experiment/results.hpp"

namespace echelon {

struct FigureParts;

/// One number of a run, by its JSON key.
struct Figure {
  std::string_view name;
  bool is_of_jobs;  ///< It stands inside the "jobs" object.
  bool is_count;
  std::optional<double> (*read)(const Metrics& metrics);
  /// Null for those of figures(). Any other is not in Metrics; see asked_figures.hpp.
  const FigureParts* parts = nullptr;
};

/// In the order of the JSON output.
std::span<const Figure> figures();
/// One of those, or one that runs give when they are asked to. Throws InputError.
const Figure& figure(std::string_view name);

Estimate estimate(const std::vector<double>& values);
/// The mean over replications; nothing if the figure does not apply.
std::optional<Estimate> estimate(std::span<const Metrics> runs, const Figure& figure);

/// By how much a mode exceeds `flat`, instance by instance; nothing if `flat` was not run or gave
/// zero.
std::optional<Estimate> overhead_percent(const Comparison& comparison, const ModeResult& mode,
                                         const Figure& figure);

}  // namespace echelon
