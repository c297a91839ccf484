#include "observe/report/path_account.hpp"

#include <algorithm>

namespace echelon {
namespace {

/// Each host's are in order of time.
using Slowdowns = std::map<HostId, std::vector<Slowdown>>;

bool follows_trouble(const Bar& bar) {
  return bar.is_backup || bar.holdup == Holdup::kRetry || bar.holdup == Holdup::kNewPlan ||
         bar.holdup == Holdup::kRepair || bar.holdup == Holdup::kLostFiles;
}

/// `next` is the attempt that waited for it, if any did.
PathPart part_of_attempt(const Bar& bar, const Bar* next) {
  const Holdup holdup = next == nullptr ? Holdup::kInput : next->holdup;
  if (holdup == Holdup::kCore || holdup == Holdup::kRoom || holdup == Holdup::kQueue) {
    return PathPart::kCores;
  }
  if (bar.outcome != Outcome::kDone || holdup == Holdup::kLostFiles ||
      holdup == Holdup::kStraggler) {
    return PathPart::kTrouble;
  }
  return next == nullptr || next->needs_cause ? PathPart::kWork : PathPart::kCores;
}

Seconds time_lost(const std::vector<Slowdown>& slowdowns, Seconds from, Seconds until) {
  Seconds lost;
  for (auto each = std::ranges::upper_bound(slowdowns, from, std::less(), &Slowdown::end);
       each != slowdowns.end() && each->start < until; ++each) {
    lost += (std::min(each->end, until) - std::max(each->start, from)) * (1 - each->share);
  }
  return lost;
}

/// On the host of these cores that loses most.
Seconds time_lost(const Slowdowns& slowdowns, std::span<const IdRange<SlotId>> cores,
                  const Platform& platform, Seconds from, Seconds until) {
  Seconds most;
  for (const IdRange<SlotId> slots : cores) {
    const HostId last =
        platform.host_of_slot[to_id<SlotId>(index(slots.front()) + slots.size() - 1)];
    for (auto host = slowdowns.lower_bound(platform.host_of_slot[slots.front()]);
         host != slowdowns.end() && host->first <= last; ++host) {
      most = std::max(most, time_lost(host->second, from, until));
    }
  }
  return most;
}

std::vector<std::pair<std::string, Seconds>> places_of(const std::map<HostId, Seconds>& by_host,
                                                       const Platform& platform) {
  const bool has_one_cluster = platform.cluster_count() == 1;
  std::map<std::string, Seconds> by_name;
  for (const auto& [host, time] : by_host) {
    by_name[has_one_cluster ? std::string(platform.host_names[host])
                            : platform.nodes[platform.hosts[host].cluster].name] += time;
  }
  std::vector<std::pair<std::string, Seconds>> places(by_name.begin(), by_name.end());
  std::ranges::stable_sort(places, std::greater(), &std::pair<std::string, Seconds>::second);
  return places;
}

}  // namespace

PathAccount::PathAccount(const Schedule& schedule, std::span<const BarId> path,
                         const Platform& platform) {
  if (path.empty()) {
    return;
  }
  const auto part = [&](PathPart which) -> Seconds& { return parts.at(index(which)); };
  const Bar& first = schedule.bars[path.front()];
  Seconds covered = first.eligible;
  part(first.is_backup ? PathPart::kTrouble : PathPart::kArrival) =
      covered - schedule.first_arrival.value_or(Seconds());

  Slowdowns slowdowns;
  for (const Slowdown& slowdown : schedule.slowdowns) {
    slowdowns[slowdown.host].push_back(slowdown);
  }
  std::map<HostId, Seconds> by_host;
  Flops work;
  for (std::size_t place = 0; place < path.size(); ++place) {
    const Bar& bar = schedule.bars[path[place]];
    const Bar* next = place + 1 < path.size() ? &schedule.bars[path[place + 1]] : nullptr;
    const auto cores = schedule.slots(path[place]);
    const HostId host = platform.host_of_slot[cores[0].front()];
    // A reduce that stalls has started before the last map ends, and a straggler outlasts the start
    // of its backup.
    const Seconds since = std::max(bar.start, covered);
    const bool is_raced = next != nullptr && next->holdup == Holdup::kStraggler;
    const Seconds until = is_raced ? std::min(bar.end, next->start) : bar.end;
    const Seconds time = until - since;

    const Seconds gap = since - covered;
    if (follows_trouble(bar)) {
      part(PathPart::kTrouble) += gap;
    } else {
      // Bar::fetching has only seven digits.
      const Seconds most(static_cast<double>(bar.fetching));
      const Seconds fetching = gap <= most * (1 + 1e-6) ? gap : most;
      part(PathPart::kTransfers) += fetching;
      part(PathPart::kOrders) += gap - fetching;
    }
    if (const PathPart own = part_of_attempt(bar, next); own == PathPart::kTrouble) {
      part(own) += time;
    } else if (time > Seconds()) {
      const double in_io =
          std::min(1.0, static_cast<double>(bar.io) / (bar.end - bar.start).value());
      const Seconds lost = time_lost(slowdowns, cores, platform, since, until) * (1 - in_io);
      const Seconds computing = (time * (1 - in_io)) - lost;
      part(PathPart::kStorage) += time * in_io;
      part(PathPart::kSlowHosts) += lost;
      part(own) += computing;
      work += computing * platform.hosts[host].speed;
    }
    by_host[host] += time;
    running += time;
    covered = until;
  }
  if (const Seconds computing = part(PathPart::kWork) + part(PathPart::kCores);
      computing > Seconds() && !(schedule.workflow && schedule.workflow->costs)) {
    speed = Speed(work.value() / computing.value());
  }
  places = places_of(by_host, platform);
}

}  // namespace echelon
