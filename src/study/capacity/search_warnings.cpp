#include "study/capacity/search_warnings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/plural.hpp"
#include "study/capacity/choice.hpp"
#include "study/sweep/class_figures.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon {
namespace {

using Messages = std::vector<std::string>;

/// Those that have this flaw, and whose figures are within the limits.
std::vector<const Trial*> barred_by(const CapacityResult& result, Flaw flaw) {
  std::vector<const Trial*> barred;
  for (const auto& [point, trial] : result.curve) {
    if (trial.judgement.flaw == flaw && trial.judgement.margin.value_or(0) >= 0) {
      barred.push_back(&trial);
    }
  }
  return barred;
}

void warn_of_trees(const CapacityResult& result, Messages& warnings) {
  if (std::ranges::all_of(result.runs(), [](const RunRecord* run) {
        return run->value(figure("master_busy")).value_or(0) == 0;
      })) {
    warnings.emplace_back(
        "the master's work takes no time here, so a tree cannot relieve it; say how long it takes, "
        "as with --control costs:decide=1ms,message=1ms");
  }
  if (result.curve.size() < result.grid.size()) {
    warnings.emplace_back("trees with more clusters than slaves are left out");
  }
}

void warn_of_range(const CapacityResult& result, PointId answer, Messages& warnings) {
  const Grid& grid = result.grid;
  const bool is_largest = result.quest == Quest::kLargest;
  if (result.is_at_end_of_range()) {
    warnings.push_back(
        fmt::format("the goals hold even at {}, the end of the range; widen it, or use --find {}",
                    grid.label(answer), is_largest ? "smallest" : "largest"));
  }
  const std::vector<PointId> points = by_preference(result);
  const auto relapse =
      std::find_if(std::ranges::find(points, answer), points.end(),
                   [&](PointId point) { return !result.curve.at(point).judgement.meets; });
  if (relapse != points.end()) {
    warnings.push_back(
        fmt::format("the goals hold at {} but not at {}, so the curve is not monotone",
                    grid.label(answer), grid.label(*relapse)));
  }
}

void warn_of_loss(const CapacityResult& result, const WayToLose& loss,
                  std::optional<PointId> chosen, Messages& warnings) {
  const Figure& lost = figure(loss.figure);
  if (const std::vector<const Trial*> barred = barred_by(result, loss.flaw); !barred.empty()) {
    const auto jobs_lost = [&](const Trial* trial) { return mean_of(trial->sample, lost); };
    warnings.push_back(
        fmt::format("{} of the points tried {} the goals only because the runs {} jobs, which does "
                    "not count; a goal such as '{}<={:.0f}' allows that",
                    barred.size(), plural(barred.size(), "meets", "meet"), loss.verb, loss.figure,
                    std::ceil(jobs_lost(std::ranges::min(barred, {}, jobs_lost)))));
  }
  if (const double jobs = chosen ? mean_of(result.curve.at(*chosen).sample, lost) : 0; jobs > 0) {
    warnings.push_back(fmt::format("at {}, {:g} {} {}, and the figures leave them out",
                                   result.grid.label(*chosen), jobs,
                                   plural(jobs, "job is", "jobs are"), loss.participle));
  }
}

// An overload at a point that is plainly too small is no news. If no point counts, the one that
// completes most tells why.
std::vector<const RunRecord*> telling_runs(const CapacityResult& result,
                                           std::optional<PointId> chosen) {
  if (!chosen && !result.curve.empty()) {
    chosen = std::ranges::max_element(result.curve, {}, [](const auto& entry) {
               return entry.second.sample.estimate(figure("completed")).value_or(Estimate()).mean;
             })->first;
  }
  std::vector<const RunRecord*> runs;
  for (const auto& [point, trial] : result.curve) {
    if (point == chosen || trial.sample.failures() > 0) {
      runs.insert(runs.end(), trial.sample.runs().begin(), trial.sample.runs().end());
    }
  }
  return runs;
}

}  // namespace

std::vector<std::string> warnings_of_search(const CapacityResult& result) {
  Messages warnings = warnings_of_mixed_goals(result.goals, result.runs());
  if (result.quest == Quest::kTree) {
    warn_of_trees(result, warnings);
  }
  if (result.answer && result.objective == nullptr) {
    warn_of_range(result, *result.answer, warnings);
  }
  const std::optional<PointId> chosen = result.answer ? result.answer : result.best;
  std::ranges::move(warnings_of(result.grid, telling_runs(result, chosen)),
                    std::back_inserter(warnings));
  if (const auto empty = std::ranges::count_if(
          result.curve,
          [](const auto& entry) { return entry.second.judgement.flaw == Flaw::kNoJob; });
      empty > 0) {
    warnings.push_back(
        fmt::format("{} of the points tried {} not count: the warm-up takes all the jobs or all of "
                    "a goal's class, or none completes",
                    empty, plural(empty, "measures no job, and does", "measure no job, and do")));
  }
  if (const std::size_t growing = barred_by(result, Flaw::kBacklogGrows).size(); growing > 0) {
    warnings.push_back(fmt::format(
        "{} of the points tried {} the goals only because the run ends while the backlog grows, "
        "which does not count; for work that does end, 'backlog_growth<=100%' allows that",
        growing, plural(growing, "meets", "meet")));
  }
  for (const WayToLose& loss : kWaysToLose) {
    warn_of_loss(result, loss, chosen, warnings);
  }
  return warnings;
}

}  // namespace echelon
