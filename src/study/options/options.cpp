#include "study/options/options.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "study/options/mix_search.hpp"
#include "study/sweep/class_figures.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon {
namespace {

void add_contenders(OptionsResult& result) {
  const OptionsPlan& plan = result.plan;
  const RunRecords& records = result.runs.records();
  std::vector<PlannedCluster> clusters = plan.named();
  if (const PlannedCluster* best = search_mixes(plan, records, 1).best) {
    clusters.push_back(*best);
  }
  for (const PlannedCluster& cluster : clusters) {
    Contender& added =
        result.contenders.emplace_back(contender_of(plan, cluster, records, plan.replications()));
    if (result.contenders.size() == 1) {
      result.yardstick = yardstick_of(plan, added);
    }
    for (std::size_t load = 0; load < cluster.reliefs.size(); ++load) {
      added.outcomes[load].limit =
          find_limit(records, cluster.points[load], cluster.reliefs[load], *result.yardstick.time);
    }
  }
}

/// judge() sees one cluster at a time, and cannot know that another runs the jobs that it gives up.
void fault_those_that_give_up(std::vector<Contender>& contenders, const std::vector<Goal>& goals) {
  for (std::size_t load = 0; load < contenders.front().outcomes.size(); ++load) {
    Contestants sound;
    for (const Contender& contender : contenders) {
      if (const LoadOutcome& own = contender.outcomes[load]; own.judgement.flaw == Flaw::kNone) {
        sound.emplace(own.point, &own.sample);
      }
    }
    const std::set<PointId> shedders = shedders_among(sound, goals);
    for (Contender& contender : contenders) {
      if (LoadOutcome& own = contender.outcomes[load]; shedders.contains(own.point)) {
        own.judgement.meets = false;
        own.judgement.flaw = own.sample.estimate(figure("failed"))->mean > 0 ? Flaw::kGivesUpJobs
                                                                             : Flaw::kRejectsJobs;
      }
    }
  }
}

void choose(OptionsResult& result) {
  const std::vector<Contender>& all = result.contenders;
  const Yardstick& yardstick = result.yardstick;
  std::vector<std::size_t> affordable(all.size());
  std::iota(affordable.begin(), affordable.end(), 0);
  std::erase_if(affordable, [&](std::size_t each) { return !all[each].is_affordable; });
  const std::size_t nearest = std::ranges::min(affordable, [&](std::size_t a, std::size_t b) {
    return yardstick.is_nearer(all[a], all[b]);
  });

  std::vector<std::size_t> good = affordable;
  std::erase_if(good, [&](std::size_t each) {
    return !all[each].meets() || (result.plan.goals().empty() && each != nearest &&
                                  yardstick.tells_apart(all[each], all[nearest]));
  });
  result.chosen = nearest;
  if (!good.empty()) {
    result.chosen = std::ranges::min(good, [&](std::size_t a, std::size_t b) {
      // At the same cost, no change is the best change.
      const std::pair first(all[a].total_cost, a != 0);
      const std::pair second(all[b].total_cost, b != 0);
      return first != second ? first < second : yardstick.is_nearer(all[a], all[b]);
    });
    result.advice = result.chosen == 0 ? Advice::kKeep : Advice::kChange;
  }
  std::ranges::copy_if(affordable, std::back_inserter(result.tied), [&](std::size_t each) {
    return each != result.chosen && !yardstick.tells_apart(all[each], all[result.chosen]);
  });
}

void add_backtest(OptionsResult& result) {
  result.backtest = check_against_log(result.plan.sweep(), PointId{}, result.plan.goals());
  if (result.backtest && !result.backtest->fault.empty()) {
    result.warnings.push_back("there is no backtest: " + result.backtest->fault);
  }
  if (result.backtest && result.advice != Advice::kNothingMeets) {
    for (const LoadOutcome& outcome : result.contenders[result.chosen].outcomes) {
      result.backtest->weigh(result.plan.goals(), outcome.sample, outcome.judgement);
    }
  }
}

/// The reliefs are experiments, whose warnings would only mislead.
void add_warnings(OptionsResult& result) {
  const Grid& grid = result.plan.sweep().grid();
  const std::vector<const RunRecord*> shown = result.contenders_runs();
  result.failures = static_cast<std::size_t>(std::ranges::count_if(shown, &RunRecord::has_failed));
  for (const auto& more : {warnings_of(grid, shown), warnings_of_lost_jobs(grid, shown),
                           warnings_of_mixed_goals(result.plan.goals(), shown),
                           warnings_of_releases(releases_of(result.runs.runs()))}) {
    result.warnings.insert(result.warnings.end(), more.begin(), more.end());
  }
  std::ranges::move(warnings_of_few_months(result.contenders.front().outcomes.front().judgement),
                    std::back_inserter(result.warnings));
  const auto other_failure = std::ranges::find_if(result.runs.runs(), [&](const RunRecord* run) {
    return run->has_failed() && std::ranges::count(shown, run) == 0;
  });
  if (other_failure != result.runs.runs().end()) {
    result.warnings.push_back(
        fmt::format("some runs failed while combining options or looking for the limiting "
                    "resource, and do not count; the first is at {}: {}",
                    grid.label((*other_failure)->id.point), (*other_failure)->error));
  }
  for (const Goal& goal : result.plan.goals()) {
    if (result.failures == 0 && std::ranges::none_of(shown, [&](const RunRecord* run) {
          return run->value(*goal.figure).has_value();
        })) {
      result.warnings.push_back(fmt::format("no run has the figure {}, so none can meet its goal",
                                            printable(goal.figure->name)));
    }
  }
}

}  // namespace

std::vector<const RunRecord*> OptionsResult::contenders_runs() const {
  std::vector<const RunRecord*> all;
  for (const Contender& contender : contenders) {
    for (const LoadOutcome& outcome : contender.outcomes) {
      all.insert(all.end(), outcome.sample.runs().begin(), outcome.sample.runs().end());
    }
  }
  return all;
}

OptionsResult weigh_options(const OptionsPlan& plan, SweepOptions options) {
  options.further = [&plan, breadth = options.runner.processes](const RunRecords& records) {
    return search_mixes(plan, records, breadth).wanted;
  };
  OptionsResult result{plan, options.folder.empty() ? sweep_in_memory(plan.sweep(), options)
                                                    : sweep(plan.sweep(), options).summary.value()};
  result.warnings = plan.warnings();
  add_contenders(result);
  fault_those_that_give_up(result.contenders, plan.goals());
  choose(result);
  add_warnings(result);
  if (options.runner.progress) {
    options.runner.progress("checking the simulation of today's cluster against the log");
  }
  add_backtest(result);
  return result;
}

}  // namespace echelon
