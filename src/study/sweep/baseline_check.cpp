#include "study/sweep/baseline_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "config/log_view.hpp"
#include "io/isolation.hpp"
#include "io/parcel.hpp"
#include "observe/asked_figures.hpp"
#include "run/laboratory.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/spare_time.hpp"
#include "study/waits/wait_tables.hpp"

namespace echelon {
namespace {

/// These ask "what if", and the log knows nothing of them.
constexpr auto kKeysOfChange = std::to_array<std::string_view>(
    {"add_nodes", "remove_nodes", "account_set", "speedup", "resample", "grow", "workflow",
     "arrivals", "runtimes", "costs", "default_runtime"});

constexpr std::string_view kSlowdown = "mean_bounded_slowdown";

/// Zero if the log gives no waits.
std::uint64_t logged_machine_cores(const Scenario& scenario) {
  Warnings told_by_the_runs;
  const Log log(InputFile(scenario.workload), log_view(scenario), told_by_the_runs);
  return log.totals().known_waits == 0 ? 0 : machine_cores(log.header(), peak_cores(stays_of(log)));
}

/// One figure of waits, turnarounds or bounded slowdowns, from each job's two times.
class TimeFigure {
 public:
  explicit TimeFigure(const Figure& figure) : parts_(parts_of(figure)) {}

  void add(const Job& job, Seconds start, Seconds runtime) {
    if (parts_.jobs.holds(job)) {
      const bool is_wait = parts_.is_of_waits || parts_.stem == "mean_wait";
      const double time = (start - job.arrival + (is_wait ? Seconds() : runtime)).value();
      times_.add(time);
      sum_ += parts_.stem == kSlowdown ? bounded_slowdown(Seconds(time), runtime) : time;
      most_ = std::max(most_, time);
      ++jobs_;
    }
  }

  /// Nothing without jobs, or for any other figure.
  std::optional<double> value() const {
    if (jobs_ == 0) {
      return std::nullopt;
    }
    if (parts_.form == FigureParts::Form::kPercentile) {
      return parts_.percent == 100 ? most_ : times_.at(parts_.percent);
    }
    if (parts_.form == FigureParts::Form::kShareWithin) {
      return static_cast<double>(times_.count_up_to(parts_.deadline.value())) / jobs_;
    }
    return parts_.stem == "mean_wait" || parts_.stem == "mean_turnaround" ||
                   parts_.stem == kSlowdown
               ? std::optional(sum_ / jobs_)
               : std::nullopt;
  }

 private:
  FigureParts parts_;
  Percentiles times_;
  double sum_ = 0;
  double most_ = 0;
  double jobs_ = 0;
};

// For a deadline, the gap is in the share of jobs that are late.
bool belies(const Goal& goal, double logged, double simulated) {
  const bool is_share = parts_of(*goal.figure).form == FigureParts::Form::kShareWithin;
  return !goal.is_met_by({logged, std::nullopt}) && goal.is_met_by({simulated, std::nullopt}) &&
         std::abs(logged - simulated) > WaitGap::kRough * (is_share ? 1 - logged : logged);
}

std::string replay_beside_log(const Settings& settings, const std::vector<Goal>& goals) {
  const RunOptions quiet;
  Warnings told_elsewhere;
  const Laboratory laboratory(settings, quiet, told_elsewhere);
  MeanWaits means;
  std::vector<TimeFigure> logged;
  logged.reserve(2 * goals.size());
  for (const Goal& goal : goals) {
    logged.emplace_back(*goal.figure);
    logged.emplace_back(*as_percentile(goal).value_or(goal).figure);
  }
  std::vector<TimeFigure> simulated = logged;
  if (laboratory.log()->totals().known_waits > 0) {
    LoggedWaits waits(laboratory.warmup(), [&](const Job& job, Seconds start, Seconds end) {
      means.add(job, start, end);
      for (std::size_t place = 0; place < logged.size(); ++place) {
        logged[place].add(job, job.logged_start.value(), job.workflow->runtimes[TaskId{}]);
        simulated[place].add(job, start, end - start);
      }
    });
    laboratory.simulate(settings.mode, {.observer = &waits});
  }
  Parcel parcel;
  parcel.put(means.gap());
  for (std::size_t place = 0; place < logged.size(); ++place) {
    parcel.put(logged[place].value());
    parcel.put(simulated[place].value());
  }
  return std::move(parcel).bytes();
}

void replay_into(LogCheck& check, Scenario scenario, const std::vector<Goal>& goals) {
  if (scenario.platform.empty()) {
    check.cores = logged_machine_cores(scenario);
    if (check.cores == 0) {
      return;
    }
    // These name parts of the platform that is varied.
    scenario.price = scenario.watts = scenario.dynamics = "";
    // Hosts of one core would turn away every job that asks for a single node.
    scenario.platform = fmt::format("clusters:count=1,hosts=1,cores={},speed={}", check.cores,
                                    scenario.reference_speed);
  }
  const Settings settings(std::move(scenario));
  Parcel parcel(run_isolated([&] { return replay_beside_log(settings, goals); }));
  check.mean_wait = parcel.take<std::optional<WaitGap>>();
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    std::array<std::optional<double>, 4> values;
    std::ranges::generate(values, [&] { return parcel.take<std::optional<double>>(); });
    const auto& [logged, simulated, logged_time, simulated_time] = values;
    if (!logged || !simulated) {
      continue;
    }
    check.goals.push_back({goal, *logged, *simulated, belies(goals[goal], *logged, *simulated)});
    if (logged_time && simulated_time && check.mean_wait &&
        parts_of(*goals[goal].figure).stem != kSlowdown) {
      check.goals.back().times = {Seconds(*logged_time), Seconds(*simulated_time),
                                  check.mean_wait->mean_runtime};
    }
  }
}

bool is_far_too_short(const WaitGap& gap) {
  return gap.simulated < gap.logged && !gap.is_within(WaitGap::kRough);
}

}  // namespace

Scenario unvaried_scenario(const Study& study, PointId point) {
  Scenario scenario;
  for (const Setting& setting : study.settings(point)) {
    const bool is_varied = std::ranges::any_of(study.grid().variables(), [&](const Variable& own) {
      return study.fills(own, setting.key);
    });
    if (!is_varied && std::ranges::count(kKeysOfChange, setting.key) == 0) {
      apply_setting(scenario, setting);
    }
  }
  return scenario;
}

const LogCheck::GoalFigure* LogCheck::belied_goal() const {
  const auto found = std::ranges::find(goals, true, &GoalFigure::belies_replay);
  return found == goals.end() ? nullptr : &*found;
}

// A search ends at a point with little to spare, so an error that the backtest calls small is only
// told of.
void LogCheck::weigh(const std::vector<Goal>& all_goals, const Sample& sample,
                     const Judgement& judgement) {
  for (std::size_t place = 0; mean_wait && place < all_goals.size(); ++place) {
    const Goal& goal = all_goals[place];
    const std::optional<Seconds> spare = spare_time(sample, judgement, all_goals, place);
    if (!spare) {
      continue;
    }
    const auto own = std::ranges::find(goals, place, &GoalFigure::goal);
    const std::optional<WaitGap> times = own == goals.end() ? std::nullopt : own->times;
    const WaitGap gap = times.value_or(*mean_wait);
    Unexplained found{times ? as_percentile(goal).value_or(goal).figure : &figure("mean_wait"),
                      (gap.logged - gap.simulated).value(), spare->value(),
                      is_far_too_short(*mean_wait) || is_far_too_short(gap)};
    if (own != goals.end() && !times) {
      found = {goal.figure, own->logged - own->simulated,
               goal.limit - judgement.bounds[place].value_or(goal.limit), found.is_far};
    }
    if (found.amount > found.spare && !gap.is_within(0) && !(unexplained && unexplained->is_far)) {
      unexplained = found;
    }
  }
}

std::string words_of(const LogCheck::Unexplained& gap, const std::vector<Goal>& goals) {
  const FigureUnit unit = unit_of(*gap.figure, goals, gap.amount);
  return fmt::format(
      "the replay of the log leaves {} of the real {} unexplained, and the answer has only {} to "
      "spare",
      unit.text(gap.amount), words_of(*gap.figure), unit.text(gap.spare));
}

std::optional<LogCheck> check_against_log(const Study& study, PointId point,
                                          const std::vector<Goal>& goals) {
  Scenario scenario = unvaried_scenario(study, point);
  if (scenario.workload.empty() || spec_name(scenario.workload)) {
    return std::nullopt;
  }
  LogCheck check;
  try {
    replay_into(check, std::move(scenario), goals);
  } catch (const std::runtime_error& error) {
    check.fault = error.what();
  }
  return check;
}

}  // namespace echelon
