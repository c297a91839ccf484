#include "study/sweep/judgement.hpp"

#include <algorithm>

#include "observe/asked_figures.hpp"

namespace echelon {
namespace {

bool grows_in(const RunRecord& run, const std::vector<Goal>& goals) {
  const Figure& growth = figure("backlog_growth");
  return run.value(growth) > 0 || run.value(figure_for(growth, JobClass::of_kind(false))) > 0 ||
         std::ranges::any_of(goals, [&](const Goal& goal) {
           return run.value(figure_for(growth, parts_of(*goal.figure).jobs)) > 0;
         });
}

// A goal on the makespan is about work that ends, and may well queue until then.
bool minds_backlog(const std::vector<Goal>& goals) {
  return !goals.empty() && !has_goal_on(goals, "backlog_growth") && !has_goal_on(goals, "makespan");
}

Flaw flaw_in(const Sample& sample, const std::vector<Goal>& goals) {
  if (sample.failures() > 0) {
    return Flaw::kRunsFailed;
  }
  if (!goals.empty() && !has_goal_on(goals, "rejected") &&
      sample.estimate(figure("rejected")).value_or(Estimate()).mean > 0) {
    return Flaw::kRejectsJobs;
  }
  const auto lacks_its_class = [&](const Goal& goal) {
    const Figure& measured = figure_for(figure("measured"), parts_of(*goal.figure).jobs);
    const std::optional<Estimate> jobs = sample.estimate(measured);
    return jobs && jobs->mean == 0;
  };
  if (sample.has_empty_run() || std::ranges::any_of(goals, lacks_its_class)) {
    return Flaw::kNoJob;
  }
  return minds_backlog(goals) && backlog_grows(sample, goals) ? Flaw::kBacklogGrows : Flaw::kNone;
}

std::optional<double> bound_of_mean(const Sample& sample, const Goal& goal) {
  const std::optional<Estimate> estimate = sample.estimate(*goal.figure);
  return estimate ? std::optional(goal.bound(*estimate)) : std::nullopt;
}

/// Over those that have jobs of the goal's class.
std::optional<double> bound_of_months(const Sample& sample, const Goal& goal) {
  std::vector<double> values;
  for (const RunRecord* run : sample.runs()) {
    if (const std::optional<double> value = run->value(*goal.figure)) {
      values.push_back(*value);
    }
  }
  std::ranges::sort(values, {}, [&](double value) { return goal.is_upper ? value : -value; });
  return values.empty() ? std::nullopt
                        : std::optional(values[MonthsMet{0, values.size()}.needed() - 1]);
}

// A month without a job of one goal's class does not miss that goal, and counts for the others.
MonthsMet months_met(const Sample& sample, const std::vector<Goal>& goals) {
  MonthsMet tally{0, sample.successes()};
  for (const RunRecord* run : sample.runs()) {
    const bool holds = std::ranges::all_of(goals, [&](const Goal& goal) {
      const std::optional<double> value = run->value(*goal.figure);
      return !value || goal.is_met_by({*value, std::nullopt});
    });
    const bool rejects = run->value(figure("rejected")) > 0 && !has_goal_on(goals, "rejected");
    if (run->status == RunStatus::kOk && holds && !rejects) {
      ++(minds_backlog(goals) && grows_in(*run, goals) ? tally.growing : tally.met);
    }
  }
  return tally;
}

std::optional<double> margin_of(const std::vector<Goal>& goals, const Judgement& judgement) {
  std::optional<double> least;
  for (std::size_t place = 0; place < goals.size(); ++place) {
    const std::optional<double> bound = judgement.bounds[place];
    if (!bound) {
      return std::nullopt;
    }
    double spare = 0 - goals[place].shortfall({*bound, std::nullopt});
    const std::optional<double> time = judgement.times[place];
    if (const std::optional<Goal> timed = as_percentile(goals[place]);
        timed && time && goals[place].is_met_by({*bound, std::nullopt})) {
      spare = std::max(0.0, -timed->shortfall({*time, std::nullopt}));
    }
    least = std::min(least.value_or(spare), spare);
  }
  return least;
}

}  // namespace

std::string_view text_of(Flaw flaw) {
  switch (flaw) {
    case Flaw::kRunsFailed:
      return "runs failed";
    case Flaw::kRejectsJobs:
      return "rejects jobs";
    case Flaw::kGivesUpJobs:
      return "gives up jobs";
    case Flaw::kNoJob:
      return "measures no job";
    case Flaw::kBacklogGrows:
      return "backlog grows";
    case Flaw::kNone:
      break;
  }
  return "";
}

Judgement judge(const Sample& sample, const std::vector<Goal>& goals) {
  Judgement judgement;
  const bool are_months = std::ranges::any_of(sample.runs(), &RunRecord::is_like_month);
  const auto bound_of = are_months ? bound_of_months : bound_of_mean;
  judgement.meets = true;
  for (const Goal& goal : goals) {
    const std::optional<double> bound = bound_of(sample, goal);
    const std::optional<Goal> timed = as_percentile(goal);
    judgement.bounds.push_back(bound);
    judgement.times.push_back(timed ? bound_of(sample, *timed) : std::nullopt);
    judgement.meets = judgement.meets && bound && goal.is_met_by({*bound, std::nullopt});
  }
  judgement.flaw = flaw_in(sample, goals);
  judgement.margin = margin_of(goals, judgement);
  if (are_months && judgement.margin) {
    const MonthsMet& tally = judgement.months.emplace(months_met(sample, goals));
    if (tally.met < tally.needed()) {
      const bool is_for_backlog = judgement.meets && tally.met + tally.growing >= tally.needed();
      judgement.flaw =
          is_for_backlog && judgement.flaw == Flaw::kNone ? Flaw::kBacklogGrows : judgement.flaw;
      judgement.meets = false;
    }
  }
  judgement.meets = judgement.meets && judgement.flaw == Flaw::kNone;
  return judgement;
}

bool backlog_grows(const Sample& sample, const std::vector<Goal>& goals) {
  const auto growing = static_cast<std::size_t>(std::ranges::count_if(
      sample.runs(), [&](const RunRecord* run) { return grows_in(*run, goals); }));
  return growing > 0 && 2 * growing >= sample.successes();
}

bool has_goal_on(const std::vector<Goal>& goals, std::string_view figure_name) {
  return std::ranges::count(goals, &figure(figure_name), &Goal::figure) > 0;
}

}  // namespace echelon
