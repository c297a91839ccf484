#include "control/agent/online/host_forecast.hpp"

#include <functional>

namespace echelon {

Seconds HostForecast::start_of(const Resources& share) const {
  Seconds start = time_;
  Resources room = free_;
  for (auto end = ends_.rbegin(); end != ends_.rend() && !room.covers(share); ++end) {
    start = end->first;
    room += end->second;
  }
  return start;
}

void HostForecast::advance(Seconds time) {
  time_ = time;
  for (; !ends_.empty() && ends_.back().first <= time; ends_.pop_back()) {
    free_ += ends_.back().second;
  }
}

void HostForecast::take(const Resources& share, Seconds end) {
  end = std::max(end, time_);
  free_ -= share;
  ends_.emplace(std::ranges::upper_bound(ends_, end, std::greater(), &End::first), end, share);
}

}  // namespace echelon
