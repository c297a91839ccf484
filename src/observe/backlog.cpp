#include "observe/backlog.hpp"

#include <algorithm>
#include <array>

namespace echelon {
namespace {

/// Fewer are no stream of jobs.
constexpr std::uint64_t kFewestJobsForTrend = 20;
constexpr double kLeastRise = 0.02;
/// Sums of work that differ by a smaller share are the same, rounded differently.
constexpr double kSameWork = 1e-9;

}  // namespace

void BacklogTrend::hold(Seconds from, Seconds to, Seconds work) {
  if (to > from) {
    steps_.push_back({from, work});
    steps_.push_back({to, Seconds() - work});
  }
}

double BacklogTrend::growth(const ArrivalPeriod& period) const {
  if (jobs_ < kFewestJobsForTrend || period.instants < 2 || offered_ == Seconds()) {
    return 0;
  }
  return std::max(overload(period), rise(period));
}

// The jobs of the last instant get a mean gap for their work, as the others have had one.
double BacklogTrend::overload(const ArrivalPeriod& period) const {
  const auto instants = static_cast<double>(period.instants);
  const Seconds time = (period.last - period.first) * (instants / (instants - 1));
  const double excess = 1 - (time / offered_);
  return excess > kSameWork ? excess : 0;
}

// A burst raises the peak of the backlog. Only work that is never caught up raises its floor.
double BacklogTrend::rise(const ArrivalPeriod& period) const {
  std::vector<Step> steps = steps_;
  std::ranges::stable_sort(steps, std::less(), &Step::time);
  auto step = steps.begin();
  Seconds level;
  const auto advance_to = [&](Seconds time) {
    for (; step != steps.end() && step->time <= time; ++step) {
      level += step->change;
    }
  };
  std::array<Seconds, 4> floors;
  const Seconds quarter = (period.last - period.first) / static_cast<double>(floors.size());
  for (std::size_t part = 0; part < floors.size(); ++part) {
    const Seconds start = period.first + (quarter * static_cast<double>(part));
    advance_to(start);
    Seconds& floor = floors.at(part) = level;
    while (step != steps.end() && step->time < start + quarter) {
      advance_to(step->time);
      floor = std::min(floor, level);
    }
    if (part > 0 && floor <= floors.at(part - 1) + (offered_ * kSameWork)) {
      return 0;
    }
  }
  // Half of the work comes from the second quarter's start to the last one's.
  const double share = (floors[3] - floors[1]) / (offered_ / 2);
  return share >= kLeastRise ? std::min(share, 1.0) : 0;
}

}  // namespace echelon
