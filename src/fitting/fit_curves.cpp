#include "fitting/fit_curves.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "fitting/fit_arrivals.hpp"
#include "fitting/fit_jobs.hpp"

namespace echelon {
namespace {

std::vector<CurvePoint> distribution_curve(Histogram sample, const Cdf& fitted) {
  constexpr double kVisibleRise = 0.002;
  constexpr std::int64_t kStepsPerValue = 40;
  // Even on a logarithmic axis, and on both sides of each jump that shows.
  std::set<std::int64_t> values{sample.back().value};
  for (std::int64_t value = 0; value < sample.back().value; value += 1 + (value / kStepsPerValue)) {
    values.insert(value);
  }
  const double visible = kVisibleRise * total_count(sample);
  double rise = 0;
  for (const Bin& bin : sample) {
    rise += bin.count;
    if (rise >= visible) {
      values.insert({std::max<std::int64_t>(bin.value - 1, 0), bin.value});
      rise = 0;
    }
  }
  const Cdf observed = cdf_of(std::move(sample));
  std::vector<CurvePoint> curve;
  curve.reserve(values.size());
  for (const std::int64_t value : values) {
    curve.push_back({value, observed(value), fitted(value)});
  }
  return curve;
}

std::vector<CurvePoint> daily_curve(std::span<const ObservedJob> jobs, const Calendar& calendar,
                                    const WorkloadModel& model, bool of_workdays) {
  std::array<double, kHoursPerDay> counts{};
  std::array<double, kHoursPerDay> hours{};
  for (const ObservedJob& job : jobs) {
    counts.at(hour_of_day(job.wall_time)) +=
        calendar.is_workday(job.wall_time) == of_workdays ? 1 : 0;
  }
  const auto [first, last] = std::ranges::minmax(jobs, {}, &ObservedJob::wall_time);
  for (WallTime hour = start_of_hour(first.wall_time); hour <= last.wall_time;
       hour += kSecondsPerHour) {
    hours.at(hour_of_day(hour)) += calendar.is_workday(hour) == of_workdays ? 1 : 0;
  }
  // The cycle counts only the first job of each burst.
  const double jobs_per_burst = 1 / (1 - (model.bursts ? model.bursts->probability : 0));
  const DailyCycle& cycle = of_workdays ? model.cycle.workday : model.cycle.weekend;
  std::vector<CurvePoint> curve;
  for (std::size_t hour = 0; hour < kHoursPerDay; ++hour) {
    if (hours.at(hour) > 0) {
      curve.push_back({static_cast<std::int64_t>(hour), counts.at(hour) / hours.at(hour),
                       cycle.at(hour).mean * jobs_per_burst});
    }
  }
  return curve;
}

}  // namespace

FitCurves fit_curves(const Log& log, const Calendar& calendar, std::uint64_t seed, const Fit& fit) {
  const std::vector<ObservedJob> all = observe(log);
  const ArrivalFitter arrivals(calendar, ModelForm::kAuto, seed);
  const auto curves_of = [&](std::span<const ObservedJob> jobs, const WorkloadModel& model) {
    return DistributionCurves{
        distribution_curve(histogram_of(jobs, &ObservedJob::cores),
                           [&](std::int64_t cores) { return model.size_cdf(cores); }),
        distribution_curve(histogram_of(jobs, &ObservedJob::runtime),
                           [&](std::int64_t seconds) { return model.runtime_cdf(seconds); }),
        distribution_curve(gaps_of(jobs), arrivals.fitted_gaps(model, jobs))};
  };
  FitCurves curves{curves_of(all, fit.model), std::nullopt,
                   daily_curve(all, calendar, fit.model, true),
                   daily_curve(all, calendar, fit.model, false)};
  if (fit.held_back) {
    curves.held_back = curves_of(std::span(all).last(fit.held_back->jobs), fit.earlier_model);
  }
  return curves;
}

}  // namespace echelon
