#include "network/changing_route.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "network/simgrid/engine.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostStepsOfATransfer = 10'000'000;
constexpr int kMostRoundsInACycle = 1000;

[[noreturn]] void refuse_endless_steps(Seconds time) {
  throw InputError(fmt::format(
      "a transfer at {:g} s meets too many steps of its links' profiles; give them longer periods",
      time.value()));
}

ChangingLink::Reading read_profile_at(const Profile& profile, double stated, Seconds time) {
  const auto step = [&](std::size_t number) {
    return profile.step(number).value_or(Profile::Step{kNever});
  };
  const std::size_t count = profile.steps.size();
  const double round = std::floor(time / profile.period);
  if (round * static_cast<double>(count) > 1e15) {
    refuse_endless_steps(time);
  }
  // Rounding may put the first step after `time` in a neighbouring round.
  std::size_t first = static_cast<std::size_t>(std::max(round - 1, 0.0)) * count;
  for (std::size_t end = first + (4 * count); first < end;) {
    const std::size_t middle = first + ((end - first) / 2);
    if (step(middle).time <= time) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return {first == 0 ? stated : step(first - 1).value, step(first).time};
}

}  // namespace

ChangingLink::Reading ChangingLink::read(ProfileKind kind, Seconds time) const {
  double value = 1;
  if (kind != ProfileKind::kState) {
    value = kind == ProfileKind::kLatency ? stated.latency.value() : stated.bandwidth.value();
  }
  return profiles[kind] ? read_profile_at(*profiles[kind], value, time) : Reading{value, kNever};
}

Rhythm::Rhythm(std::span<const ChangingLink* const> links) {
  std::set<Seconds> periods;
  for (const ChangingLink* link : links) {
    for (const auto& profile : link->profiles.by_kind) {
      if (profile && profile->period == kNever) {
        settled_ = std::max(settled_, profile->steps.back().time);
      } else if (profile) {
        settled_ = std::max(settled_, profile->steps.front().time);
        periods.insert(profile->period);
      }
    }
  }
  is_exact_ = periods.empty();
  for (int rounds = 1; rounds <= kMostRoundsInACycle && !is_exact_; ++rounds) {
    cycle_ = *periods.rbegin() * rounds;
    is_exact_ = std::ranges::all_of(periods, [&](Seconds period) {
      return std::abs(std::remainder(cycle_.value(), period.value())) <= 1e-14 * cycle_.value();
    });
  }
}

/// Follows the profiles for one question, and counts its steps.
class ChangingRoute::Walk {
 public:
  explicit Walk(const ChangingRoute& route) : route_(route) {}

  Seconds next_on(Seconds time) {
    for (const Seconds horizon = route_.rhythm_.horizon(time); time <= horizon;) {
      count_step(time);
      Seconds back = time;
      for (const ChangingLink* link : route_.links_) {
        const ChangingLink::Reading state = link->read(ProfileKind::kState, time);
        back = state.value == 0 ? std::max(back, state.until) : back;
      }
      if (back == time) {
        return time;
      }
      time = back;
    }
    return kNever;
  }

  /// `latency` replaces that of the profiles.
  Seconds arrival(Bytes size, Seconds start, std::optional<Seconds> latency, Seconds grace) {
    const Seconds horizon = route_.rhythm_.horizon(start);
    for (Seconds time = next_on(start); time <= horizon;) {
      const Seconds cut = route_.next_off(time);
      const Seconds end = drain(size, time + (latency ? *latency : route_.latency_at(time)), cut);
      if (end <= cut + grace) {
        return end;
      }
      time = next_on(cut);
    }
    return kNever;
  }

 private:
  void count_step(Seconds time) {
    if (++steps_ > kMostStepsOfATransfer) {
      refuse_endless_steps(time);
    }
  }

  double crossings(const ChangingLink& link) const {
    const auto count = std::ranges::count(route_.links_, &link);
    return count > 1 && engine::is_shared(*link.link) ? static_cast<double>(count) : 1;
  }

  /// When the last byte is through. Looks at no step beyond `cut`.
  Seconds drain(Bytes left, Seconds time, Seconds cut) {
    while (true) {
      count_step(time);
      Bandwidth bandwidth = route_.steady_.bandwidth;
      Seconds until = kNever;
      for (const ChangingLink* link : route_.links_) {
        const ChangingLink::Reading reading = link->read(ProfileKind::kBandwidth, time);
        bandwidth = std::min(bandwidth, Bandwidth(reading.value) / crossings(*link));
        until = std::min(until, reading.until);
      }
      const Seconds end = time + left / bandwidth;
      if (end <= until || until > cut) {
        return end;
      }
      left = std::max(Bytes(), left - Bytes(bandwidth.value() * (until - time).value()));
      time = until;
    }
  }

  const ChangingRoute& route_;
  std::size_t steps_ = 0;
};

ChangingRoute::ChangingRoute(Route steady, std::vector<const ChangingLink*> links)
    : steady_(steady), links_(std::move(links)), rhythm_(links_), least_latency_(steady.latency) {
  for (const ChangingLink* link : links_) {
    double least = link->read(ProfileKind::kLatency, Seconds()).value;
    if (const auto& profile = link->profiles[ProfileKind::kLatency]) {
      least = std::min(least, std::ranges::min(profile->steps, {}, &Profile::Step::value).value);
    }
    least_latency_ += Seconds(least);
  }
}

Seconds ChangingRoute::latency_at(Seconds time) const {
  Seconds latency = steady_.latency;
  for (const ChangingLink* link : links_) {
    latency += Seconds(link->read(ProfileKind::kLatency, time).value);
  }
  return latency;
}

Seconds ChangingRoute::next_on(Seconds time) const {
  return Walk(*this).next_on(time);
}

Seconds ChangingRoute::next_off(Seconds time) const {
  Seconds first = kNever;
  for (const ChangingLink* link : links_) {
    // On and off alternate, but for one pair of equal steps where the profile starts again.
    Seconds when = time;
    for (int step = 0; step < 4 && when < first; ++step) {
      const ChangingLink::Reading state = link->read(ProfileKind::kState, when);
      first = state.value == 0 ? when : first;
      when = state.until;
    }
  }
  return first;
}

Seconds ChangingRoute::arrival(Bytes size, Seconds start) const {
  return Walk(*this).arrival(size, start, std::nullopt, kGrace);
}

Seconds ChangingRoute::earliest_arrival(Bytes size, Seconds start) const {
  if (start == kNever) {
    return kNever;
  }
  // A flow's end is rounded, and may just beat an outage.
  constexpr Seconds kWideGrace{1e-6};
  const Seconds end = Walk(*this).arrival(size, start, least_latency_, kWideGrace);
  return rhythm_.is_exact() ? end : std::min(end, rhythm_.horizon(start));
}

}  // namespace echelon
