#include "study/sweep/spare_time.hpp"

#include <algorithm>

#include "observe/asked_figures.hpp"

namespace echelon {
namespace {

/// Of the class where the runs give that, and else of all jobs.
double mean_for(const Sample& sample, std::string_view name, const JobClass& jobs) {
  const std::optional<Estimate> own = sample.estimate(figure_for(figure(name), jobs));
  return own.value_or(sample.estimate(figure(name)).value_or(Estimate())).mean;
}

/// The wait, for each job, that adds one to the figure.
std::optional<double> wait_per_unit(const Sample& sample, const FigureParts& parts) {
  const std::string& stem = parts.stem;
  if (stem.ends_with("_wait") || stem.ends_with("_turnaround") || stem == "makespan") {
    return 1;
  }
  if (stem.find("slowdown") != std::string::npos) {
    const JobClass kind = stem == "mean_bounded_slowdown" ? parts.jobs : JobClass::of_kind(false);
    return mean_for(sample, "mean_turnaround", kind) - mean_for(sample, "mean_wait", kind);
  }
  // Little's law.
  if (const double jobs = mean_for(sample, "measured", parts.jobs);
      stem == "mean_queue_length" && jobs > 0) {
    return mean_for(sample, "makespan", {}) / jobs;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Seconds> spare_time(const Sample& sample, const Judgement& judgement,
                                  const std::vector<Goal>& goals, std::size_t place) {
  const std::optional<Goal> timed = as_percentile(goals[place]);
  const Goal& goal = timed ? *timed : goals[place];
  const std::optional<double> bound = (timed ? judgement.times : judgement.bounds).at(place);
  const std::optional<double> unit = wait_per_unit(sample, parts_of(*goal.figure));
  if (!goal.is_upper || !bound || !unit) {
    return std::nullopt;
  }
  return Seconds(std::max(0.0, goal.limit - *bound) * *unit);
}

}  // namespace echelon
