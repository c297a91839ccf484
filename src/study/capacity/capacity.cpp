#include "study/capacity/capacity.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/settings.hpp"
#include "observe/asked_figures.hpp"
#include "study/capacity/choice.hpp"
#include "study/capacity/conclusion.hpp"
#include "study/capacity/crowding.hpp"
#include "study/capacity/like_months.hpp"
#include "study/capacity/search_warnings.hpp"
#include "study/sweep/design.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/inputs.hpp"

namespace echelon {
namespace {

const Figure* figure_or(const Study& study, std::string_view key, std::string_view fallback) {
  const Figure* given = figure_in(study.options(), key);
  return given != nullptr ? given : &figure(fallback);
}

/// A class that measures no job has no figures either, but that is a flaw of the point.
bool is_without(const Sample& sample, const Figure& wanted) {
  const JobClass jobs = parts_of(wanted).jobs;
  const auto has_jobs = [&] {
    return sample.estimate(figure_for(figure("measured"), jobs)).value_or(Estimate()).mean > 0;
  };
  return sample.successes() > 0 && !sample.estimate(wanted) &&
         (wanted.parts == nullptr || has_jobs());
}

/// With what is asked, and nothing tried.
CapacityResult question_of(const Study& study) {
  CapacityResult result;
  result.grid = study.grid();
  result.goals = goals_in(study.options());
  result.shown = figures_in(study.options(), "show");
  result.warnings = study.warnings();
  result.quest = quest_of(study);
  if (result.quest == Quest::kTree) {
    result.objective = figure_in(study.options(), "minimize");
    result.tie_percent = tie_percent_in(study.options());
  } else if (result.quest == Quest::kCheapest) {
    result.objective = figure_or(study, "minimize", "cost");
    result.traded = figure_or(study, "front", "makespan");
  } else if (result.goals.empty()) {
    throw InputError("no goal is given; try --goal 'makespan<=600'");
  }
  return result;
}

class CapacitySearch {
 public:
  CapacitySearch(const Study& study, const RunnerOptions& options)
      : study_(study),
        options_(options),
        grid_(study.grid()),
        months_(like_months_in(study)),
        result_(question_of(study)),
        trials_(study, options, result_) {}

  CapacityResult run(bool is_exhaustive) && {
    const bool tries_all =
        is_exhaustive || result_.quest == Quest::kCheapest || result_.quest == Quest::kTree;
    const std::vector<PointId> points =
        tries_all ? grid_.points() : std::vector{point_at(0), point_at(grid_.size() - 1)};
    settle_replications(points);
    trials_.runner().check(points);
    if (tries_all) {
      // One point first, to learn whether the scenario has the figures that are asked for.
      try_points({points.back()});
      try_points({points.begin(), points.end() - 1});
    } else {
      find_first(grid_.size(),
                 [&](const std::vector<std::size_t>& places) { return verdicts_at(places); });
    }
    require_a_success();
    choose(result_, is_random_);
    weigh_answer();
    name_points();
    std::ranges::move(warnings_of_search(result_), std::back_inserter(result_.warnings));
    std::ranges::move(warnings_of_doubt(result_), std::back_inserter(result_.warnings));
    return std::move(result_);
  }

 private:
  /// Places count from the end that is wanted.
  PointId point_at(std::size_t place) const {
    return to_id<PointId>(result_.quest == Quest::kLargest ? grid_.size() - 1 - place : place);
  }

  void settle_replications(const std::vector<PointId>& points) {
    bool follows_platform = false;
    for (const PointId point : points) {
      at_point(grid_, point, [&] {
        refuse_pipes(study_, point);
        hold_inventory_at(study_, point);
        const Settings settings(study_.scenario(point));
        is_random_ = is_random_ || settings.is_random();
        resamples_ = resamples_ || settings.resamples();
        follows_platform = follows_platform ||
                           (settings.plan.arrivals && settings.plan.arrivals->follows_platform()) ||
                           (settings.generator && settings.generator->utilization);
      });
    }
    result_.replications = is_random_ ? study_.replications() : 1;
    if (resamples_ && !study_.states_replications()) {
      result_.replications = std::max<std::size_t>(months_, 1);
    }
    if (points.size() * result_.replications > kMostRuns) {
      throw InputError(fmt::format("the search would take more than {} runs", kMostRuns));
    }
    if (follows_platform && varies_platform(study_) && result_.quest != Quest::kTree) {
      result_.warnings.emplace_back(
          "utilization= gives a larger platform more jobs; use load= to keep the work the same, or "
          "rate= or gap= for poisson: and every:");
    }
  }

  void try_points(const std::vector<PointId>& points) {
    trials_.add(points);
    for (const PointId point : points) {
      if (const auto trial = result_.curve.find(point); trial != result_.curve.end()) {
        require_figures(point, trial->second.sample);
      }
    }
  }

  void require_figures(PointId point, const Sample& sample) const {
    std::vector<const Figure*> needed{result_.objective, result_.traded};
    std::ranges::transform(result_.goals, std::back_inserter(needed), &Goal::figure);
    for (const Figure* figure : needed) {
      if (figure != nullptr && is_without(sample, *figure)) {
        throw InputError(fmt::format(
            "the runs at {} have no {}{}{}", grid_.label(point), printable(figure->name),
            figure->name == "cost" ? "; give --price, or --minimize another figure" : "",
            figure->name == "energy_kwh" ? "; give --watts" : ""));
      }
    }
  }

  std::vector<Verdict> verdicts_at(const std::vector<std::size_t>& places) {
    std::vector<PointId> points(places.size());
    std::ranges::transform(places, points.begin(), [&](std::size_t at) { return point_at(at); });
    try_points(points);
    std::vector<Verdict> verdicts(points.size());
    std::ranges::transform(points, verdicts.begin(), [&](PointId point) {
      return verdict_of(result_.curve.at(point).judgement);
    });
    return verdicts;
  }

  void require_a_success() const {
    const std::vector<const RunRecord*> runs = result_.runs();
    if (std::ranges::count(runs, RunStatus::kOk, &RunRecord::status) == 0) {
      throw std::runtime_error("every run failed; the first: " +
                               (*std::ranges::find_if(runs, &RunRecord::has_failed))->error);
    }
  }

  /// Finds out how sure it is.
  void weigh_answer() {
    const PointId point = result_.answer.value_or(by_preference(result_).front());
    const Scenario scenario = study_.scenario(point);
    result_.log_check = check_against_log(study_, point, result_.goals);
    if (resamples_) {
      result_.periods =
          scenario.resample.empty() ? result_.periods : periods_drawn_at(study_, point);
    } else if (!scenario.workload.empty() && !spec_name(scenario.workload) && result_.answer &&
               !result_.goals.empty() && result_.quest != Quest::kTree && months_ > 0 &&
               result_.belied_goal() == nullptr) {
      add_like_months(study_, options_, result_);
    }
    if (result_.log_check && result_.answer) {
      const Trial& trial = result_.recommended_trial();
      result_.log_check->weigh(result_.goals, trial.sample, trial.judgement);
    }
    result_.crowding = crowding_in(study_, options_, result_);
    const Judgement& judgement = result_.curve.at(point).judgement;
    std::ranges::move(warnings_of_few_months(judgement), std::back_inserter(result_.warnings));
    if (is_random_ && result_.replications == 1 && !result_.like_months && !judgement.months) {
      result_.warnings.emplace_back(
          "the scenario is random, so one replication may be a lucky one; add --replications 10");
    }
  }

  void name_points() {
    const auto name_all = [&](const Tried& tried) {
      for (const auto& [point, trial] : tried.curve) {
        result_.names.emplace(point, name_of(study_, point));
      }
    };
    name_all(result_);
    if (result_.like_months) {
      name_all(result_.like_months->tried);
    }
    for (const Variable& variable : grid_.variables()) {
      result_.are_counts.push_back(counts_things(study_, variable));
    }
  }

  const Study& study_;
  const RunnerOptions& options_;
  const Grid& grid_;
  std::size_t months_;
  CapacityResult result_;
  Trials trials_;
  bool is_random_ = false;
  bool resamples_ = false;
};

}  // namespace

bool CapacityResult::is_at_end_of_range() const {
  return answer && objective == nullptr && grid.size() > 1 &&
         index(*answer) == (quest == Quest::kLargest ? grid.size() - 1 : 0);
}

const Trial& CapacityResult::recommended_trial() const {
  return (like_months && like_months->answer ? like_months->tried.curve : curve)
      .at(last_answer().value());
}

std::optional<PointId> CapacityResult::recommended() const {
  if (is_belied()) {
    return std::nullopt;
  }
  return like_months ? like_months->answer : answer;
}

CapacityResult capacity(const Study& study, const RunnerOptions& options, bool is_exhaustive) {
  return CapacitySearch(study, options).run(is_exhaustive);
}

}  // namespace echelon
