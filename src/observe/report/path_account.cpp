#include "observe/report/path_account.hpp"

#include <algorithm>

namespace echelon {
namespace {

PathPart part_of_gap_before(const Bar& bar) {
  if (bar.is_backup || bar.holdup == Holdup::kRetry || bar.holdup == Holdup::kNewPlan ||
      bar.holdup == Holdup::kRepair || bar.holdup == Holdup::kLostFiles) {
    return PathPart::kTrouble;
  }
  return bar.holdup == Holdup::kOrder ? PathPart::kOrders : PathPart::kTransfers;
}

/// `next` is why the following attempt waited for it.
PathPart part_of_attempt(const Bar& bar, Holdup next) {
  if (next == Holdup::kCore || next == Holdup::kRoom || next == Holdup::kQueue) {
    return PathPart::kCores;
  }
  return bar.outcome != Outcome::kDone || next == Holdup::kLostFiles ? PathPart::kTrouble
                                                                     : PathPart::kWork;
}

}  // namespace

PathAccount::PathAccount(const Schedule& schedule, std::span<const BarId> path,
                         const Platform& platform) {
  if (path.empty()) {
    return;
  }
  const Bar& first = schedule.bars[path.front()];
  const Seconds start = schedule.first_arrival.value_or(Seconds());
  Seconds covered = first.eligible;
  parts.at(index(first.is_backup ? PathPart::kTrouble : PathPart::kArrival)) = covered - start;

  std::map<NodeId, Seconds> by_cluster;
  Flops work;
  for (std::size_t place = 0; place < path.size(); ++place) {
    const Bar& bar = schedule.bars[path[place]];
    const Host& host =
        platform.hosts[platform.host_of_slot[schedule.slots(path[place])[0].front()]];
    // A reduce that stalls has started before the last map ends.
    const Seconds since = std::max(bar.start, covered);
    const Seconds time = bar.end - since;
    const PathPart part = part_of_attempt(
        bar, place + 1 < path.size() ? schedule.bars[path[place + 1]].holdup : Holdup::kInput);
    parts.at(index(part_of_gap_before(bar))) += since - covered;
    parts.at(index(part)) += time;
    work += part == PathPart::kWork ? time * host.speed : Flops();
    by_cluster[host.cluster] += time;
    running += time;
    covered = bar.end;
  }
  if (const Seconds working = parts.at(index(PathPart::kWork)); working > Seconds()) {
    speed_of_work = Speed(work.value() / working.value());
  }
  clusters.assign(by_cluster.begin(), by_cluster.end());
  std::ranges::stable_sort(clusters, std::greater(), &std::pair<NodeId, Seconds>::second);
}

}  // namespace echelon
