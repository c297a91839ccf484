#include "study/capacity/like_months.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/log_view.hpp"
#include "config/settings.hpp"
#include "io/dates.hpp"
#include "io/plural.hpp"
#include "study/capacity/choice.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostMonths = 10'000;
constexpr std::size_t kMostMixesOverMonths = 12;
/// From so many days to so many, a log passes for a month.
constexpr double kShortestMonth = 27;
constexpr double kLongestMonth = 35;

struct LogFacts {
  double days = 0;  ///< Of the jobs in view, before any speed-up.
  bool names_users = false;
};

LogFacts facts_of_log(const Scenario& scenario) {
  Warnings told_by_the_runs;
  const Log log(InputFile(scenario.workload), log_view(scenario), told_by_the_runs);
  const Seconds span = log.totals().last_submit - log.totals().first_submit;
  return {span.value() * log.speedup() / kSecondsPerDay,
          std::ranges::any_of(log.header().owners,
                              [](const Owner& owner) { return !owner.user.empty(); })};
}

/// What drawing says of the log, and the replay has not said.
std::vector<std::string> warnings_of_drawing(const Trial& drawn, const Trial& replayed,
                                             const std::string& path) {
  std::vector<std::string> warnings = drawn.sample.runs().front()->warnings;
  std::erase_if(warnings, [&](const std::string& text) {
    return !text.starts_with(path) ||
           std::ranges::count(replayed.sample.runs().front()->warnings, text) > 0;
  });
  return warnings;
}

std::string periods_of(double days) {
  return days >= kShortestMonth && days <= kLongestMonth
             ? "like months"
             : fmt::format("like periods of {:.{}f} days", days, days < 3 ? 1 : 0);
}

/// Whether a shorter log would change what a goal or a time of the scenario means.
bool needs_whole_length(const Settings& settings, const std::vector<Goal>& goals) {
  const auto is_a_total = [](const Goal& goal) {
    return !goal.figure->is_of_jobs ? goal.figure->name != "utilization" : goal.figure->is_count;
  };
  const Scenario& scenario = settings.scenario;
  const bool has_own_length =
      settings.plan.arrivals && !settings.plan.arrivals->lasts_as_other_work();
  return std::ranges::any_of(goals, is_a_total) || has_own_length ||
         settings.warmup_time > Seconds() ||
         !(scenario.reservations + scenario.outages + scenario.dynamics).empty();
}

bool is_cut(double days, const Settings& settings, const std::vector<Goal>& goals) {
  return days > kLongestMonth && !needs_whole_length(settings, goals);
}

/// The answer, and then what else might be one, the better first.
std::vector<PointId> candidates_of(const CapacityResult& result) {
  std::vector<PointId> points = result.grid.points();
  if (result.quest == Quest::kLargest) {
    std::ranges::reverse(points);
  } else if (result.quest == Quest::kCheapest) {
    points = by_preference(result);
    std::erase_if(points, [&](PointId point) { return !result.curve.at(point).judgement.meets; });
    points.resize(std::min(points.size(), kMostMixesOverMonths));
  }
  points.erase(points.begin(), std::ranges::find(points, result.answer.value()));
  return points;
}

}  // namespace

std::size_t like_months_in(const Study& study) {
  const std::vector<Setting> given = with_key(study.options(), "months");
  if (given.empty()) {
    return kUsualLikeMonths;
  }
  return pointing_to(given.back().origin, [&] {
    const SpecValue months("", "the number of like months", given.back().text);
    const std::size_t count = months.count(0, kMostMonths);
    if (count > 0 && count < kFewestLikeMonths) {
      months.reject(fmt::format("0 for none, or at least {}", kFewestLikeMonths));
    }
    return count;
  });
}

std::optional<std::string> length_to_draw(const Settings& settings,
                                          const std::vector<Goal>& goals) {
  const double days = facts_of_log(settings.scenario).days;
  return days <= 7 ? std::nullopt
                   : std::optional<std::string>(is_cut(days, settings, goals) ? "30d" : "same");
}

std::string periods_drawn_at(const Study& study, PointId point) {
  const Settings settings(study.scenario(point));
  return periods_of(settings.resampled_length ? settings.resampled_length->value() / kSecondsPerDay
                                              : facts_of_log(settings.scenario).days);
}

void add_like_months(const Study& study, const RunnerOptions& options, CapacityResult& result) {
  const Settings settings(study.scenario(result.answer.value()));
  const auto [days, names_users] = facts_of_log(settings.scenario);
  if (days <= 7) {
    result.why_no_months =
        fmt::format("the log spans {:.2g} {}, and drawing like months needs more than 7", days,
                    plural(std::round(10 * days) / 10, "day"));
    return;
  }
  const bool is_month = is_cut(days, settings, result.goals);
  LikeMonths months{{}, is_month ? "30d" : "same", names_users};
  months.tried.replications = like_months_in(study);
  const Study resampled = study.with({"resample", months.length, {}}, months.tried.replications);
  result.periods = periods_of(is_month ? 30 : days);

  Trials trials(resampled, options, months.tried);
  const std::vector<PointId> points = candidates_of(result);
  const auto meets_at = [&](std::size_t place) {
    trials.add({points[place]}, result.periods + ", ");
    return months.tried.curve.at(points[place]).judgement.meets;
  };
  try {
    // A dearer mix need not be a larger one, so none may be skipped.
    const std::optional<std::size_t> place = result.quest == Quest::kCheapest
                                                 ? scan_from_start(points.size(), meets_at)
                                                 : first_steady_place(points.size(), meets_at);
    months.answer = place ? std::optional(points[*place]) : std::nullopt;
    std::ranges::move(
        warnings_of_drawing(months.tried.curve.at(points.front()), result.curve.at(points.front()),
                            settings.scenario.workload),
        std::back_inserter(result.warnings));
    result.like_months = std::move(months);
  } catch (const InputError& error) {
    result.why_no_months = error.what();
  }
}

}  // namespace echelon
