#include "study/sweep/judgement.hpp"

#include <algorithm>

#include "observe/asked_figures.hpp"

namespace echelon {
namespace {

bool grows_in(const RunRecord& run, const std::vector<Goal>& goals) {
  const Figure& growth = figure("backlog_growth");
  return run.value(growth) > 0 || std::ranges::any_of(goals, [&](const Goal& goal) {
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

void judge_means(const Sample& sample, const std::vector<Goal>& goals, Judgement& judgement) {
  judgement.meets = true;
  for (const Goal& goal : goals) {
    const std::optional<Estimate> estimate = sample.estimate(*goal.figure);
    judgement.bounds.push_back(estimate ? std::optional(goal.bound(*estimate)) : std::nullopt);
    judgement.meets = judgement.meets && estimate && goal.is_met_by(*estimate);
  }
}

void judge_months(const Sample& sample, const std::vector<Goal>& goals, Judgement& judgement) {
  std::vector<const RunRecord*> months = sample.runs();
  std::erase_if(months, [&](const RunRecord* run) {
    return std::ranges::any_of(goals, [&](const Goal& goal) { return !run->value(*goal.figure); });
  });
  judgement.bounds.resize(goals.size());
  if (months.empty()) {
    return;
  }
  MonthsMet& tally = judgement.months.emplace(MonthsMet{0, months.size()});
  for (const RunRecord* run : months) {
    const bool holds = std::ranges::all_of(goals, [&](const Goal& goal) {
      return goal.is_met_by({*run->value(*goal.figure), std::nullopt});
    });
    const bool rejects = run->value(figure("rejected")) > 0 && !has_goal_on(goals, "rejected");
    tally.met += holds && !rejects && !(minds_backlog(goals) && grows_in(*run, goals)) ? 1 : 0;
  }
  judgement.meets = tally.met >= tally.needed();
  for (std::size_t place = 0; place < goals.size(); ++place) {
    const Goal& goal = goals[place];
    std::ranges::sort(months, {}, [&](const RunRecord* run) {
      return (goal.is_upper ? 1 : -1) * *run->value(*goal.figure);
    });
    judgement.bounds[place] = months[tally.needed() - 1]->value(*goal.figure);
  }
}

std::optional<double> margin_of(const std::vector<Goal>& goals,
                                const std::vector<std::optional<double>>& bounds) {
  std::optional<double> least;
  for (std::size_t place = 0; place < goals.size(); ++place) {
    if (!bounds[place]) {
      return std::nullopt;
    }
    const double spare = 0 - goals[place].shortfall({*bounds[place], std::nullopt});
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
  (are_months && !goals.empty() ? judge_months : judge_means)(sample, goals, judgement);
  judgement.flaw = flaw_in(sample, goals);
  judgement.meets = judgement.meets && judgement.flaw == Flaw::kNone;
  judgement.margin = margin_of(goals, judgement.bounds);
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
