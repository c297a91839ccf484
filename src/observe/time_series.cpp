#include "observe/time_series.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace echelon {
namespace {

constexpr std::size_t kSeriesSteps = 64;

}  // namespace

Seconds TimeSeries::step_for(Seconds length) {
  Seconds step(1);
  while (step * kSeriesSteps < length) {
    step = step * 2;
  }
  return step;
}

void TimeSeries::stretch_to(Seconds length) {
  areas_.resize(kSeriesSteps);
  for (; step_ * kSeriesSteps < length; step_ = step_ * 2) {
    for (std::size_t step = 1; step < kSeriesSteps; ++step) {
      areas_[step / 2] += std::exchange(areas_[step], Seconds());
    }
  }
}

void TimeSeries::add(Seconds from, Seconds until, double amount) {
  if (from >= until) {
    return;
  }
  if (areas_.empty() || step_ * kSeriesSteps < until) {
    stretch_to(until);
  }
  for (auto step = static_cast<std::size_t>(from / step_); from < until; ++step) {
    const Seconds end = std::min(until, step_ * static_cast<double>(step + 1));
    areas_[step] += (end - std::exchange(from, end)) * amount;
  }
}

std::vector<double> TimeSeries::means(Seconds length) const {
  TimeSeries whole = *this;
  whole.stretch_to(length);
  std::vector<double> values;
  for (Seconds from; from < length; from += whole.step_) {
    values.push_back(whole.areas_[values.size()] / std::min(whole.step_, length - from));
  }
  return values;
}

}  // namespace echelon
