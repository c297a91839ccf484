#include "study/sweep/capacity.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "config/settings.hpp"
#include "io/text.hpp"
#include "study/sweep/baseline_check.hpp"
#include "study/sweep/columns.hpp"
#include "study/sweep/inputs.hpp"
#include "study/sweep/placeholders.hpp"
#include "study/sweep/search.hpp"
#include "study/sweep/summary.hpp"

namespace echelon {
namespace {

// These decide which jobs can run at all.
constexpr auto kKeysOfPlatform = std::to_array<std::string_view>(
    {"platform", "add_nodes", "remove_nodes", "slurm_set", "associations", "qos"});

struct NamedQuest {
  std::string_view name;
  Quest quest;
};

constexpr auto kQuests = std::to_array<NamedQuest>({{"smallest", Quest::kSmallest},
                                                    {"largest", Quest::kLargest},
                                                    {"cheapest", Quest::kCheapest},
                                                    {"tree", Quest::kTree}});

/// More of these is more work, so the question is how much the platform can take.
constexpr auto kKeysOfWork =
    std::to_array<std::string_view>({"workload", "arrivals", "speedup", "workflow", "grow"});

constexpr double kHopeless = std::numeric_limits<double>::infinity();

/// Costs that differ by less are the same sum, rounded differently.
constexpr double kSameShare = 1e-9;

bool is_clearly_less(double a, double b) {
  return a < b - (kSameShare * std::abs(a));
}

/// A way to lose jobs, which flatters the figures of the rest.
struct JobLoss {
  std::string_view figure;
  std::string_view flaw;
  std::string_view verb;
  std::string_view participle;
  /// On one and the same platform, more work has more jobs that are too wide for it.
  bool needs_varied_platform;
  double fewest = kHopeless;  ///< At the points tried so far.
};

const Figure* last_figure_in(const Study& study, std::string_view key, std::string_view fallback) {
  const Figure* given = figure_in(study.options(), key);
  return given != nullptr ? given : &figure(fallback);
}

// A longer gap between arrivals is less work.
bool is_arrival_gap(const Study& study, const Variable& variable) {
  return std::ranges::any_of(with_key(study.templates(), "arrivals"), [&](const Setting& arrivals) {
    return std::ranges::any_of(spec_parts(arrivals.text), [&](std::string_view part) {
      return lower_case(part).starts_with("gap") && mentions(part, variable.name);
    });
  });
}

Quest quest_of(const Study& study) {
  const std::vector<Variable>& variables = study.grid().variables();
  const bool asks_cheapest = variables.size() > 1 ||
                             !with_key(study.options(), "minimize").empty() ||
                             !with_key(study.options(), "front").empty();
  if (const std::vector<Setting> given = with_key(study.options(), "find"); !given.empty()) {
    return pointing_to(given.back().origin, [&] {
      const Quest quest = find_named(kQuests, "kind of answer", given.back().text).quest;
      if (quest == Quest::kTree && !study.varies_trees()) {
        throw InputError("this arranges the slaves itself, so no value may hold {tree}");
      }
      if (asks_cheapest && quest != Quest::kCheapest && quest != Quest::kTree) {
        throw InputError("this needs a single variable, and neither minimize nor front");
      }
      return quest;
    });
  }
  if (study.varies_trees()) {
    return Quest::kTree;
  }
  if (asks_cheapest) {
    return Quest::kCheapest;
  }
  if (is_arrival_gap(study, variables.front())) {
    return Quest::kSmallest;
  }
  const auto is_filled = [&](std::string_view key) { return study.fills(variables.front(), key); };
  return !is_filled("platform") && std::ranges::any_of(kKeysOfWork, is_filled) ? Quest::kLargest
                                                                               : Quest::kSmallest;
}

/// The best over several sizes of platform or work would only be the easiest size.
void check_tree_quest(const Study& study) {
  for (const Setting& front : with_key(study.options(), "front")) {
    refuse(front.origin, "the best tree has no front; --find cheapest gives one");
  }
  for (const Variable& variable : study.grid().variables()) {
    const auto is_filled = [&](std::string_view key) { return study.fills(variable, key); };
    if (variable.name != kTreeVariable && variable.values.size() > 1 &&
        (is_filled("platform") || std::ranges::any_of(kKeysOfWork, is_filled))) {
      throw InputError(fmt::format(
          "the best tree is for one platform and one work; give {0} one value, as with --vary "
          "{0}={1}, or draw a map with 'echelon sweep --map {0}'",
          variable.name, printable(variable.values.front())));
    }
  }
}

class CapacitySearch {
 public:
  CapacitySearch(const Study& study, const RunnerOptions& options)
      : study_(study), runner_(study, options), grid_(study.grid()) {
    result_.grid = grid_;
    result_.goals = goals_in(study.options());
    result_.shown = figures_in(study.options(), "show");
    result_.warnings = study.warnings();
    if (grid_.variables().empty()) {
      throw InputError(
          "nothing is varied; try --platform 'clusters:count=4,hosts={n}' --vary n=1..512");
    }
    result_.quest = quest_of(study);
    for (const Setting& tie : with_key(study.options(), "tie")) {
      if (result_.quest != Quest::kTree) {
        refuse(tie.origin, "this needs --find tree");
      }
    }
    if (result_.quest == Quest::kTree) {
      check_tree_quest(study);
      result_.objective = figure_in(study.options(), "minimize");
      result_.tie_percent = tie_percent_in(study.options());
    } else if (result_.quest == Quest::kCheapest) {
      result_.objective = last_figure_in(study, "minimize", "cost");
      result_.traded = last_figure_in(study, "front", "makespan");
    } else if (result_.goals.empty()) {
      throw InputError("no goal is given; try --goal 'makespan<=600'");
    }
    varies_platform_ = std::ranges::any_of(grid_.variables(), [&](const Variable& variable) {
      return std::ranges::any_of(kKeysOfPlatform,
                                 [&](std::string_view key) { return study.fills(variable, key); });
    });
  }

  CapacityResult run(bool is_exhaustive) && {
    const bool tries_all =
        is_exhaustive || result_.quest == Quest::kCheapest || result_.quest == Quest::kTree;
    const std::vector<PointId> points =
        tries_all ? grid_.points() : std::vector{point_at(0), point_at(grid_.size() - 1)};
    settle_replications(points);
    runner_.check(points);
    if (tries_all) {
      // One point first, to learn whether the scenario has the figures that are asked for.
      try_points({points.back()});
      try_points({points.begin(), points.end() - 1});
    } else {
      find_first(grid_.size(),
                 [&](const std::vector<std::size_t>& places) { return judge(places); });
    }
    if (result_.quest == Quest::kTree) {
      rank_trees();
    }
    conclude();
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
        follows_platform = follows_platform ||
                           (settings.plan.arrivals && settings.plan.arrivals->follows_platform()) ||
                           (settings.generator && settings.generator->utilization);
      });
    }
    result_.replications = is_random_ ? study_.replications() : 1;
    if (points.size() * result_.replications > kMostRuns) {
      throw InputError(fmt::format("the search would take more than {} runs", kMostRuns));
    }
    if (is_random_ && result_.replications == 1) {
      result_.warnings.emplace_back(
          "the scenario is random, so one replication may be a lucky one; add --replications 10");
    }
    if (follows_platform && varies_platform_ && result_.quest != Quest::kTree) {
      result_.warnings.emplace_back(
          "utilization= gives a larger platform more jobs; use load= to keep the work the same, or "
          "rate= or gap= for poisson: and every:");
    }
  }

  void try_points(const std::vector<PointId>& points) {
    for (const PointId point : points) {
      at_point(grid_, point, [&] { hold_inventory_at(study_, point); });
    }
    std::vector<RunId> runs;
    for (std::uint32_t replication = 0; replication < result_.replications; ++replication) {
      for (const PointId point : points) {
        runs.push_back({point, replication});
      }
    }
    const std::string stage = points.size() == 1 ? grid_.label(points.front()) + ": " : "";
    runner_.run(runs, stage,
                [&](RunRecord record) { result_.records.emplace(record.id, std::move(record)); });
    for (const PointId point : points) {
      const Sample sample(result_.records, point, result_.replications);
      for (const RunRecord* run : sample.runs()) {
        if (run->status == RunStatus::kBadInput) {
          at_point(grid_, point, [&] { throw InputError(run->error); });
        }
      }
      if (sample.runs().front()->status != RunStatus::kNoHosts) {
        result_.curve[point].sample = sample;
        result_.curve[point].levels = study_.varies_trees() ? study_.tree(point).levels() : 0;
        require_figures(point, sample);
        for (JobLoss& loss : losses_) {
          // A point that runs no job gives none up, which is no standard for the others.
          if (mean_of(sample, figure("completed")) > 0) {
            loss.fewest = std::min(loss.fewest, lost(sample, loss));
          }
        }
      }
    }
  }

  void require_figures(PointId point, const Sample& sample) const {
    std::vector<const Figure*> needed{result_.objective, result_.traded};
    std::ranges::transform(result_.goals, std::back_inserter(needed), &Goal::figure);
    for (const Figure* figure : needed) {
      if (figure != nullptr && figure->parts == nullptr && sample.successes() > 0 &&
          !sample.estimate(*figure)) {
        throw InputError(fmt::format(
            "the runs at {} have no {}{}{}", grid_.label(point), figure->name,
            figure->name == "cost" ? "; give --price, or --minimize another figure" : "",
            figure->name == "energy_kwh" ? "; give --watts" : ""));
      }
    }
  }

  static double mean_of(const Sample& sample, const Figure& figure) {
    return sample.estimate(figure).value_or(Estimate{kHopeless, {}}).mean;
  }

  static double lost(const Sample& sample, const JobLoss& loss) {
    return mean_of(sample, figure(loss.figure));
  }

  // A platform too small for the widest jobs has short waits because it turns them away.
  bool sheds_jobs(const Sample& sample, const JobLoss& loss) const {
    return (varies_platform_ || !loss.needs_varied_platform) && sample.successes() > 0 &&
           lost(sample, loss) > loss.fewest &&
           std::ranges::count(result_.goals, &figure(loss.figure), &Goal::figure) == 0;
  }

  std::string_view flaw_of(const Sample& sample) const {
    if (sample.failures() > 0) {
      return "runs failed";
    }
    for (const JobLoss& loss : losses_) {
      if (sheds_jobs(sample, loss)) {
        return loss.flaw;
      }
    }
    return text_of(echelon::judge(sample, result_.goals).flaw);
  }

  Verdict verdict_on(const Sample& sample) const {
    if (!flaw_of(sample).empty()) {
      return {false, kHopeless};
    }
    const Judgement judgement = echelon::judge(sample, result_.goals);
    return {judgement.meets, -judgement.margin.value_or(kHopeless)};
  }

  std::vector<Verdict> judge(const std::vector<std::size_t>& places) {
    std::vector<PointId> points(places.size());
    std::ranges::transform(places, points.begin(), [&](std::size_t at) { return point_at(at); });
    try_points(points);
    std::vector<Verdict> verdicts(points.size());
    std::ranges::transform(points, verdicts.begin(), [&](PointId point) {
      return verdict_on(result_.curve.at(point).sample);
    });
    return verdicts;
  }

  /// The second figure of the front, turned so that less is better.
  double burden(PointId point) const {
    const auto goal = std::ranges::find(result_.goals, result_.traded, &Goal::figure);
    const bool more_is_better = goal != result_.goals.end() && !goal->is_upper;
    return (more_is_better ? -1 : 1) * mean_of(result_.curve.at(point).sample, *result_.traded);
  }

  double price(PointId point) const {
    return mean_of(result_.curve.at(point).sample, *result_.objective);
  }

  /// The points tried, with the better answer first.
  std::vector<PointId> by_preference() const {
    std::vector<PointId> points;
    points.reserve(result_.curve.size());
    for (const auto& [point, trial] : result_.curve) {
      points.push_back(point);
    }
    if (result_.quest == Quest::kLargest) {
      std::ranges::reverse(points);
    } else if (result_.quest == Quest::kCheapest) {
      std::ranges::stable_sort(points, {}, [&](PointId point) { return price(point); });
      for (auto equal = points.begin(); equal != points.end();) {
        const auto dearer = std::find_if(equal + 1, points.end(), [&](PointId point) {
          return is_clearly_less(price(*equal), price(point));
        });
        std::ranges::stable_sort(equal, dearer, {}, [&](PointId point) { return burden(point); });
        equal = dearer;
      }
    }
    return points;
  }

  void rank_trees() {
    Contestants contestants;
    std::vector<const RunRecord*> runs;
    bool is_control_free = true;
    for (const auto& [point, trial] : result_.curve) {
      runs.insert(runs.end(), trial.sample.runs().begin(), trial.sample.runs().end());
      if (verdict_on(trial.sample).meets) {
        contestants.emplace(point, &trial.sample);
      }
      is_control_free = is_control_free &&
                        trial.sample.estimate(figure("master_busy")).value_or(Estimate()).mean == 0;
    }
    if (result_.objective == nullptr) {
      result_.objective = &leading_figure(runs);
    }
    result_.ranking =
        standings_of(contestants, {result_.objective, result_.tie_percent, is_random_});
    if (!result_.ranking.empty()) {
      result_.answer = result_.ranking.front().point;
    }
    if (is_control_free) {
      result_.warnings.emplace_back(
          "the master's work takes no time here, so a tree cannot relieve it; give its prices, as "
          "with --control costs:decide=1ms,message=1ms");
    }
    if (result_.curve.size() < grid_.size()) {
      result_.warnings.emplace_back("trees with more clusters than slaves are left out");
    }
  }

  void conclude() {
    double least_shortfall = kHopeless;
    const std::vector<PointId> points = by_preference();
    for (const PointId point : points) {
      CapacityResult::Trial& trial = result_.curve.at(point);
      const Verdict verdict = verdict_on(trial.sample);
      trial.meets = verdict.meets;
      trial.flaw = flaw_of(trial.sample);
      if (trial.meets && !result_.answer) {
        result_.answer = point;
      }
      if (verdict.shortfall < least_shortfall) {
        least_shortfall = verdict.shortfall;
        result_.best = point;
      }
      if (result_.quest == Quest::kCheapest && trial.flaw.empty() &&
          (result_.front.empty() || is_clearly_less(burden(point), burden(result_.front.back())))) {
        result_.front.push_back(point);
      }
    }
    if (result_.answer) {
      result_.best.reset();
    }
    if (result_.answer && result_.objective == nullptr) {
      warn_of_answer(points);
    }
    warn_of_runs();
    if (std::optional<std::string> warning = check_against_log(study_, points.front())) {
      result_.warnings.push_back(std::move(*warning));
    }
  }

  void warn_of_answer(const std::vector<PointId>& points) {
    const PointId answer = *result_.answer;
    if (answer == point_at(0) && grid_.size() > 1) {
      result_.warnings.push_back(fmt::format(
          "the goals hold even at {}, the end of the range; widen it, or use --find {}",
          grid_.label(answer), result_.quest == Quest::kLargest ? "smallest" : "largest"));
    }
    const auto relapse =
        std::find_if(std::ranges::find(points, answer), points.end(),
                     [&](PointId point) { return !result_.curve.at(point).meets; });
    if (relapse != points.end()) {
      result_.warnings.push_back(
          fmt::format("the goals hold at {} but not at {}, so the curve is not monotone",
                      grid_.label(answer), grid_.label(*relapse)));
    }
  }

  void warn_of_runs() {
    std::vector<const RunRecord*> runs;
    std::size_t empty = 0;
    // An overload at a point that is plainly too small is no news.
    const std::optional<PointId> chosen = result_.answer ? result_.answer : result_.best;
    for (const auto& [point, trial] : result_.curve) {
      if (point == chosen || trial.sample.failures() > 0) {
        runs.insert(runs.end(), trial.sample.runs().begin(), trial.sample.runs().end());
      }
      empty += trial.sample.has_empty_run() ? 1 : 0;
    }
    const bool all_failed = std::ranges::all_of(
        result_.records, [](const auto& entry) { return entry.second.status != RunStatus::kOk; });
    if (all_failed) {
      throw std::runtime_error("every run failed; the first: " + runs.front()->error);
    }
    std::ranges::move(warnings_of(grid_, runs), std::back_inserter(result_.warnings));
    if (empty > 0) {
      result_.warnings.push_back(fmt::format(
          "{} of the points tried measure no job, and do not count: the warm-up takes all the "
          "jobs, or none completes",
          empty));
    }
    for (const JobLoss& loss : losses_) {
      warn_of_loss(loss, chosen);
    }
  }

  void warn_of_loss(const JobLoss& loss, std::optional<PointId> chosen) {
    const auto shedding = std::ranges::count_if(result_.curve, [&](const auto& entry) {
      return sheds_jobs(entry.second.sample, loss) &&
             echelon::judge(entry.second.sample, result_.goals).margin.value_or(0) >= 0;
    });
    if (shedding > 0) {
      result_.warnings.push_back(fmt::format(
          "{} of the points tried meet the goals only while they {} jobs that another one "
          "runs, and do not count; a goal such as '{}<=10' allows that",
          shedding, loss.verb, loss.figure));
    }
    if (const double jobs = chosen ? lost(result_.curve.at(*chosen).sample, loss) : 0; jobs > 0) {
      result_.warnings.push_back(
          fmt::format("at {}, {:g} jobs are {}, and the figures leave them out",
                      grid_.label(*chosen), jobs, loss.participle));
    }
  }

  const Study& study_;
  Runner runner_;
  const Grid& grid_;
  CapacityResult result_;
  bool varies_platform_ = false;
  bool is_random_ = false;
  std::array<JobLoss, 2> losses_{{{"rejected", "rejects jobs", "reject", "rejected", true},
                                  {"failed", "gives up jobs", "give up", "given up", false}}};
};

}  // namespace

std::string_view name_of(Quest quest) {
  return std::ranges::find(kQuests, quest, &NamedQuest::quest)->name;
}

CapacityResult capacity(const Study& study, const RunnerOptions& options, bool is_exhaustive) {
  return CapacitySearch(study, options).run(is_exhaustive);
}

}  // namespace echelon
