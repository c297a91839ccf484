#pragma once

#include "study/compare/json_document.hpp"
#include "study/sweep/baseline_check.hpp"
#include "study/sweep/contest.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {

// The parts of `--json` that sweeps and searches share.

inline Json estimate_json(const std::optional<Estimate>& estimate) {
  return estimate ? Json{{"mean", estimate->mean}, {"ci95", or_null(estimate->ci95)}} : Json();
}
Json values_json(const Grid& grid, PointId point);
/// Its `meets_goals` is null.
Json sample_json(const Grid& grid, PointId point, const Sample& sample);
/// The members that a point gains from goals.
Json judgement_json(const Judgement& judgement);
Json goals_json(const std::vector<Goal>& goals);
/// Null unless the log gives waits.
Json log_check_json(const std::optional<LogCheck>& check, const std::vector<Goal>& goals);
Json standing_json(const Grid& grid, const Standing& standing);

}  // namespace echelon
