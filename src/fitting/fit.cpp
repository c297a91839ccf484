#include "fitting/fit.hpp"

#include <cmath>
#include <filesystem>

#include <fmt/core.h>

#include "fitting/fit_arrivals.hpp"
#include "fitting/fit_jobs.hpp"

namespace echelon {
namespace {

constexpr std::size_t kLeastJobs = 10;
constexpr std::int64_t kMostYears = 30;

bool can_fit(std::span<const ObservedJob> jobs) {
  return jobs.size() >= kLeastJobs && jobs.back().submit > jobs.front().submit;
}

FitQuality judge(const WorkloadModel& model, std::span<const ObservedJob> jobs,
                 const ArrivalFitter& arrivals) {
  return {jobs.size(),
          static_cast<double>(jobs.size()),
          distances(histogram_of(jobs, &ObservedJob::cores),
                    [&](std::int64_t cores) { return model.size_cdf(cores); }),
          distances(histogram_of(jobs, &ObservedJob::runtime),
                    [&](std::int64_t seconds) { return model.runtime_cdf(seconds); }),
          arrivals.judge(model, jobs),
          {},
          {}};
}

}  // namespace

std::vector<ObservedJob> observe(const Log& log) {
  std::vector<ObservedJob> jobs;
  jobs.reserve(log.totals().jobs);
  const std::unique_ptr<RecordSource> records = log.open();
  while (const std::optional<LogRecord> record = records->next()) {
    jobs.push_back({static_cast<std::int64_t>(record->submit.value()),
                    log.wall_time(record->submit), std::llround(record->runtime.value()),
                    record->cores});
  }
  return jobs;
}

Fit fit_model(const Log& log, const Calendar& calendar, ModelForm form, std::uint64_t seed,
              Warnings& warnings) {
  const std::vector<ObservedJob> all = observe(log);
  if (!can_fit(all)) {
    refuse(
        log.path(), kWholeFile,
        fmt::format("fitting needs at least {} jobs, not all submitted at once, and the log has {}",
                    kLeastJobs, all.size()));
  }
  if (all.back().submit - all.front().submit > kMostYears * 365 * kSecondsPerDay) {
    refuse(
        log.path(), kWholeFile,
        fmt::format("the jobs span more than {} years, from {} to {}; pick some with --window",
                    kMostYears, date_text(all.front().wall_time), date_text(all.back().wall_time)));
  }
  for (const std::int64_t day : calendar.holidays) {
    if (day < whole_units(all.front().wall_time, kSecondsPerDay) ||
        day > whole_units(all.back().wall_time, kSecondsPerDay)) {
      warnings.add(log.path(), kWholeFile, "a holiday lies outside the days of the jobs");
    }
  }
  if (!log.has_wall_clock()) {
    warnings.add(
        log.path(), kWholeFile,
        log.header().origin
            ? "the log names no time zone, so hours are UTC; set one with --timezone"
            : "the log has no UnixStartTime, so its time zero is taken for a Monday at 00:00");
  }

  const ArrivalFitter arrivals(calendar, form, seed);
  const auto model_of = [&](std::span<const ObservedJob> jobs, Warnings& told) {
    WorkloadModel model = arrivals.fit(jobs, told);
    model.classes = fit_classes(jobs, form);
    return model;
  };
  Fit fit{model_of(all, warnings), {}, {}};
  fit.model.description = fmt::format("Fitted to {} jobs of {}", all.size(),
                                      std::filesystem::path(log.path()).filename().string());
  fit.in_sample = judge(fit.model, all, arrivals);

  const std::span<const ObservedJob> earlier = std::span(all).first(all.size() - (all.size() / 4));
  const std::span<const ObservedJob> later = std::span(all).subspan(earlier.size());
  if (can_fit(earlier) && can_fit(later)) {
    Warnings of_no_saved_model;
    fit.earlier_model = model_of(earlier, of_no_saved_model);
    fit.held_back = judge(fit.earlier_model, later, arrivals);
    // The model errs too, by no more than its own sample does, so the size is that of two samples.
    const double size = static_cast<double>(earlier.size()) * static_cast<double>(later.size()) /
                        static_cast<double>(all.size());
    FitQuality& quality = *fit.held_back;
    quality.effective_size = size;
    quality.size_p_value = p_value_bound(quality.size.kolmogorov_smirnov, size);
    quality.runtime_p_value = p_value_bound(quality.runtime.kolmogorov_smirnov, size);
  }
  return fit;
}

}  // namespace echelon
