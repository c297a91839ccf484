#include "observe/backlog.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace echelon {
namespace {

/// Fewer are no stream of jobs.
constexpr std::uint64_t kFewestJobsForTrend = 20;
constexpr double kLeastRise = 0.02;
/// Sums of work that differ by a smaller share are the same, rounded differently.
constexpr double kSameWork = 1e-9;
constexpr double kSameRate = 1e-6;

}  // namespace

void BacklogTrend::hold(Seconds from, Seconds to, Seconds work) {
  if (to > from) {
    steps_.push_back({from, work});
    steps_.push_back({to, Seconds() - work});
  }
}

void BacklogTrend::offer(Seconds arrival, Seconds work, bool is_rigid) {
  Stream& stream = streams_.at(is_rigid ? 1 : 0);
  stream.arrivals.push_back(arrival);
  stream.work += work;
}

void BacklogTrend::serve(Seconds from, Seconds to, Seconds work) {
  if (to > from) {
    services_.push_back({from, to, work});
  }
}

double BacklogTrend::growth(const ArrivalPeriod& period, double long_run_load) const {
  if (streams_[0].arrivals.size() + streams_[1].arrivals.size() < kFewestJobsForTrend ||
      period.instants < 2 || offered() == Seconds()) {
    return 0;
  }
  const Load own = load(period);
  const double overload = 1 - (1 / own.rate);
  // Beyond all cores, the share that is left over is known exactly.
  const double seen = std::max(overload > kSameWork ? overload : excess(own, period), rise(period));
  // A short run may draw only the quiet hours of a load that no platform of this size can bear.
  return seen == 0 && long_run_load > 1 + kSameRate ? 1 - (1 / long_run_load) : seen;
}

// The jobs of the last instant get a mean gap for their work, as the others have had one.
BacklogTrend::Load BacklogTrend::load(const ArrivalPeriod& period) const {
  const Seconds whole = period.last - period.first;
  Load sum{0, period.last};
  for (const Stream& stream : streams_) {
    std::vector<Seconds> instants = stream.arrivals;
    std::ranges::sort(instants, std::less());
    instants.erase(std::unique(instants.begin(), instants.end()), instants.end());
    Seconds time = whole + (whole / static_cast<double>(period.instants - 1));
    if (instants.size() > 1) {
      const Seconds span = instants.back() - instants.front();
      const Seconds gap = span / static_cast<double>(instants.size() - 1);
      // A campaign within the period has all of that to be worked off.
      if (whole <= span + (gap * 2)) {
        time = span + gap;
        sum.end = std::max(sum.end, instants.back() + gap);
      }
    }
    sum.rate += stream.work / time;
  }
  return sum;
}

// The rate over a sliding window has its peak where one of its ends meets a job's start or end.
double BacklogTrend::best_rate(Seconds window) const {
  std::vector<std::pair<Seconds, double>> turns;
  turns.reserve(4 * services_.size());
  for (const Service& service : services_) {
    const double rate = service.work / (service.to - service.from);
    turns.insert(turns.end(), {{service.from, rate},
                               {service.to, -rate},
                               {service.from + window, -rate},
                               {service.to + window, rate}});
  }
  std::ranges::sort(turns, std::less());
  Seconds before;
  double slope = 0;
  Seconds within;
  Seconds most;
  for (const auto& [time, change] : turns) {
    within += (time - std::exchange(before, time)) * slope;
    slope += change;
    most = std::max(most, within);
  }
  return most / window;
}

// Whatever the limit is, jobs that are behind get done as fast as it allows.
double BacklogTrend::excess(const Load& load, const ArrivalPeriod& period) const {
  Seconds left;
  for (const Step& step : steps_) {
    left += step.time <= load.end ? step.change : Seconds();
  }
  if (left <= offered() * kSameWork) {
    return 0;
  }
  const double share = 1 - (best_rate((period.last - period.first) / 4) / load.rate);
  // Jobs that last longer than the period are slow to get done too, but they are not behind.
  return share > kSameRate && left >= offered() * (share / 2) ? share : 0;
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
    if (part > 0 && floor <= floors.at(part - 1) + (offered() * kSameWork)) {
      return 0;
    }
  }
  // Half of the work comes from the second quarter's start to the last one's.
  const double share = (floors[3] - floors[1]) / (offered() / 2);
  return share >= kLeastRise ? std::min(share, 1.0) : 0;
}

}  // namespace echelon
