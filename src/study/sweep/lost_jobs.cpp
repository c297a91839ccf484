#include "study/sweep/lost_jobs.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include <fmt/format.h>

namespace echelon {
namespace {

double sum_over_runs(const Sample& sample, const Figure& summed, std::size_t runs) {
  double sum = 0;
  for (const RunRecord* run : sample.runs() | std::views::take(runs)) {
    sum += run->value(summed).value_or(0);
  }
  return sum;
}

double jobs_offered(const Sample& sample, std::size_t runs) {
  double jobs = sum_over_runs(sample, figure("completed"), runs);
  for (const WayToLose& way : kWaysToLose) {
    jobs += sum_over_runs(sample, figure(way.figure), runs);
  }
  return jobs;
}

/// Never rounded to none or to all.
std::string share_of_jobs_text(double share) {
  if (share == 1) {
    return "all jobs";
  }
  if (share < 0.001 || share > 0.99) {
    return share < 0.001 ? "under 0.1% of the jobs" : "over 99% of the jobs";
  }
  return fmt::format("{:.2g}% of the jobs", 100 * share);
}

}  // namespace

std::string lost_jobs_text(const Sample& sample) {
  const std::size_t runs = sample.runs().size();
  std::vector<std::string> clauses;
  for (const WayToLose& way : kWaysToLose) {
    if (const double lost = sum_over_runs(sample, figure(way.figure), runs); lost > 0) {
      clauses.push_back(
          fmt::format("{} {}", way.does, share_of_jobs_text(lost / jobs_offered(sample, runs))));
    }
  }
  return fmt::format("{}", fmt::join(clauses, " and "));
}

void drop_losers_of_jobs(Contestants& contestants, const std::vector<Goal>& goals) {
  // Under --precision, only the first seeds are common to all.
  std::size_t runs = std::numeric_limits<std::size_t>::max();
  for (const auto& [point, sample] : contestants) {
    runs = std::min(runs, sample->runs().size());
  }
  for (const WayToLose& way : kWaysToLose) {
    const Figure& loss = figure(way.figure);
    const auto lost = [&](const auto& entry) { return sum_over_runs(*entry.second, loss, runs); };
    if (!contestants.empty() && std::ranges::count(goals, &loss, &Goal::figure) == 0) {
      const double fewest = lost(*std::ranges::min_element(contestants, {}, lost));
      std::erase_if(contestants, [&](const auto& entry) { return lost(entry) > fewest; });
    }
  }
}

std::set<PointId> shedders_among(const Contestants& points, const std::vector<Goal>& goals) {
  std::map<double, Contestants> by_jobs;
  std::set<PointId> shedders;
  for (const auto& [point, sample] : points) {
    by_jobs[jobs_offered(*sample, 1)].emplace(point, sample);
    shedders.insert(point);
  }
  for (auto& [jobs, alike] : by_jobs) {
    drop_losers_of_jobs(alike, goals);
    for (const auto& [point, sample] : alike) {
      shedders.erase(point);
    }
  }
  return shedders;
}

}  // namespace echelon
