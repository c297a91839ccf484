#include "policy/queue/host_books.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace echelon {
namespace {

using Rank = std::tuple<double, std::uint32_t, double, std::uint32_t, HostId>;

Rank rank_of(HostId host, const HostBooks::Entry& own, const Resources& left) {
  return {-own.speed.value(), left.gpus, left.memory.value(), left.cores, host};
}

}  // namespace

void HostBooks::set_speeds(std::size_t partition, const std::function<Speed(HostId)>& speed_of) {
  Speed slowest = Speed::infinite();
  for (const HostId host : partitions_[partition]) {
    const Speed speed = entry(host).speed = speed_of(host);
    slowest = speed > Speed() ? std::min(slowest, speed) : slowest;
  }
  for (const HostId host : partitions_[partition]) {
    entry(host).slowest_beside = slowest;
  }
}

void HostBooks::take(const HostShares& shares, Seconds end) {
  for (const auto& [host, taken] : shares) {
    Entry& own = entry(host);
    own.free -= taken;
    own.ends.emplace(std::ranges::upper_bound(own.ends, end, std::less(), &End::first), end, taken);
  }
}

void HostBooks::give_back(const HostShares& shares, Seconds end) {
  for (const auto& [host, taken] : shares) {
    Entry& own = entry(host);
    own.free += taken;
    own.ends.erase(std::ranges::find(own.ends, End(end, taken)));
  }
}

Speed HostBooks::pace(const HostShares& shares) const {
  Speed slowest = Speed::infinite();
  for (const HostShare& share : shares) {
    slowest = std::min(slowest, (*this)[share.host].speed);
  }
  return slowest;
}

HostShares HostBooks::choose(const Needs& needs, std::uint32_t width, const Room& room,
                             std::span<const HostId> preferred) const {
  for (const HostId host : preferred) {
    if (HostShares shares = choose_among({host, 1}, needs, width, room); !shares.empty()) {
      return shares;
    }
  }
  if (width == 1 || needs.is_on_one_host) {
    return choose_one(share_of(needs, width, width), room);
  }
  HostShares best;
  for (const IdRange<HostId> partition : partitions_) {
    HostShares shares = choose_among(partition, needs, width, room);
    if (!shares.empty() && (best.empty() || pace(shares) > pace(best))) {
      best = std::move(shares);
    }
  }
  return best;
}

HostShares HostBooks::choose_one(const Resources& wanted, const Room& room) const {
  std::optional<Rank> best;
  for (const HostId host : hosts()) {
    const Entry& own = (*this)[host];
    if (own.free.covers(wanted) && own.speed > Speed()) {
      const Resources left = room(host);
      if (const Rank rank = rank_of(host, own, left);
          left.covers(wanted) && (!best || rank < best)) {
        best = rank;
      }
    }
  }
  return best ? HostShares{{std::get<HostId>(*best), wanted}} : HostShares();
}

HostShares HostBooks::choose_among(IdRange<HostId> hosts, const Needs& needs, std::uint32_t width,
                                   const Room& room) const {
  struct Option {
    Rank rank;
    std::uint32_t cores;
  };
  const bool takes_one = width == 1 || needs.is_on_one_host;
  SmallVector<Option> options;
  std::size_t possible = 0;
  for (const HostId host : hosts) {
    const Entry& own = (*this)[host];
    const Resources left = own.speed > Speed() ? room(host) : Resources();
    if (const std::uint32_t cores = cores_within(left, needs, width); cores > 0) {
      const Option option{rank_of(host, own, left), cores};
      if (!takes_one || options.empty()) {
        options.push_back(option);
      } else if (option.rank < options.front().rank) {
        options.front() = option;
      }
      possible += cores;
    }
  }
  HostShares shares;
  if (possible >= width) {
    std::ranges::sort(options, {}, &Option::rank);
    std::uint32_t missing = width;
    for (auto option = options.begin(); missing > 0; ++option) {
      const std::uint32_t cores = std::min(missing, option->cores);
      shares.push_back({std::get<HostId>(option->rank), share_of(needs, width, cores)});
      missing -= cores;
    }
  }
  return shares;
}

}  // namespace echelon
