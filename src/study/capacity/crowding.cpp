#include "study/capacity/crowding.hpp"

#include <algorithm>

#include "observe/asked_figures.hpp"
#include "study/sweep/class_figures.hpp"

namespace echelon {
namespace {

std::optional<Seconds> wait_in(const Tried& tried, PointId point, const Figure& wait) {
  const std::optional<Estimate> estimate = tried.curve.at(point).sample.estimate(wait);
  return estimate ? std::optional(Seconds(estimate->mean)) : std::nullopt;
}

/// Nothing if the scenario makes no sense, as when it grows workflows that it no longer has.
std::optional<Seconds> wait_at(const Study& study, const RunnerOptions& options, PointId point,
                               std::size_t replications, const Figure& wait) {
  Tried tried;
  tried.replications = replications;
  try {
    Trials(study, options, tried).add({point}, "the rigid jobs' wait, ");
  } catch (const InputError&) {
    return std::nullopt;
  }
  return wait_in(tried, point, wait);
}

}  // namespace

std::optional<Crowding> crowding_in(const Study& study, const RunnerOptions& options,
                                    const CapacityResult& result) {
  const std::optional<PointId> point = result.recommended();
  const Figure& wait = figure("mean_wait");
  if (!point || apart_by_kind(wait, result.recommended_trial().sample.runs()).empty()) {
    return std::nullopt;
  }
  // Like months may have led beyond the points that the search tried on the log as it was.
  const Figure& of_rigid = figure_for(wait, JobClass::of_kind(true));
  const std::optional<Seconds> beside =
      result.curve.contains(*point)
          ? wait_in(result, *point, of_rigid)
          : wait_at(study, options, *point, result.replications, of_rigid);
  if (!beside) {
    return std::nullopt;
  }
  return Crowding{*beside, wait_at(study.without({"workflow", "arrivals", "submit_as"}), options,
                                   *point, result.replications, wait)};
}

}  // namespace echelon
