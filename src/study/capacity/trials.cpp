#include "study/capacity/trials.hpp"

#include <algorithm>
#include <limits>

#include "study/capacity/quest.hpp"
#include "study/sweep/design.hpp"
#include "study/sweep/inputs.hpp"

namespace echelon {

std::vector<const RunRecord*> Tried::runs() const {
  std::vector<const RunRecord*> all;
  all.reserve(records.size());
  for (const auto& [id, record] : records) {
    all.push_back(&record);
  }
  return all;
}

Trials::Trials(const Study& study, const RunnerOptions& options, Tried& tried)
    : study_(study), runner_(study, options), goals_(goals_in(study.options())), tried_(tried) {}

void Trials::add(const std::vector<PointId>& points, std::string_view stage) {
  const Grid& grid = study_.grid();
  for (const PointId point : points) {
    at_point(grid, point, [&] { hold_inventory_at(study_, point); });
  }
  std::vector<RunId> runs;
  for (std::uint32_t replication = 0; replication < tried_.replications; ++replication) {
    for (const PointId point : points) {
      runs.push_back({point, replication});
    }
  }
  runner_.run(runs,
              std::string(stage) + (points.size() == 1 ? grid.label(points.front()) + ": " : ""),
              [&](RunRecord record) { tried_.records.emplace(record.id, std::move(record)); });
  for (const PointId point : points) {
    const Sample sample(tried_.records, point, tried_.replications);
    for (const RunRecord* run : sample.runs()) {
      if (run->status == RunStatus::kBadInput) {
        at_point(grid, point, [&] { throw InputError(run->error); });
      }
    }
    if (sample.runs().front()->status != RunStatus::kNoHosts) {
      tried_.curve[point] = {sample, judge(sample, goals_),
                             study_.varies_trees() ? study_.tree(point).levels() : 0};
    }
  }
  mark_losers("failed", Flaw::kGivesUpJobs);
  // On one and the same platform, more work has more jobs that are too wide for it.
  if (varies_platform(study_)) {
    mark_losers("rejected", Flaw::kRejectsJobs);
  }
}

// Losing jobs flatters the figures of the rest.
void Trials::mark_losers(std::string_view lost, Flaw flaw) {
  if (has_goal_on(goals_, lost)) {
    return;
  }
  double fewest = std::numeric_limits<double>::infinity();
  for (const auto& [point, trial] : tried_.curve) {
    // A point that runs no job gives none up, which is no standard for the others.
    if (mean_of(trial.sample, figure("completed")) > 0) {
      fewest = std::min(fewest, mean_of(trial.sample, figure(lost)));
    }
  }
  for (auto& [point, trial] : tried_.curve) {
    Judgement& judgement = trial.judgement;
    if (judgement.flaw != Flaw::kRunsFailed && mean_of(trial.sample, figure(lost)) > fewest) {
      judgement.meets = false;
      judgement.flaw = judgement.flaw == Flaw::kRejectsJobs ? judgement.flaw : flaw;
    }
  }
}

double mean_of(const Sample& sample, const Figure& figure) {
  const std::optional<Estimate> estimate = sample.estimate(figure);
  return estimate ? estimate->mean : std::numeric_limits<double>::infinity();
}

}  // namespace echelon
