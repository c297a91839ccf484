#include "policy/slurm/node_table.hpp"

#include <cmath>
#include <ranges>

namespace echelon::slurm {
namespace {

// Views are only a cache, and all go when they have this many nodes together.
constexpr std::size_t kMostNodesInViews = 4'000'000;
constexpr Seconds kFirstStep{30};
// A job that has overrun its limit is expected to end so soon.
constexpr Seconds kAnyMoment{1e-3};

}  // namespace

NodeTable::NodeTable(const SlurmSite& site)
    : site_(site),
      releases_(site.nodes.size()),
      island_of_host_(site.nodes.size()),
      candidates_(site.nodes.size()) {
  for (const Node& node : site.nodes) {
    capacity_.add(node.capacity);
    weights_.add(node.weight);
  }
  free_ = capacity_;
  find_islands();
}

void NodeTable::find_islands() {
  std::vector<HostSet> sets;
  for (const Partition& partition : site_.partitions) {
    HostSet joined = partition.nodes;
    for (const HostSet& set : sets) {
      if (set.meets(partition.nodes)) {
        joined |= set;
      }
    }
    std::erase_if(sets, [&](const HostSet& set) { return joined.includes(set); });
    sets.push_back(std::move(joined));
  }
  for (const HostSet& set : sets) {
    const IslandId id = islands_.add({{}, {}, 1, set.size()});
    set.for_each([&](HostId host) { island_of_host_[host] = id; });
  }
  for (const Partition& partition : site_.partitions) {
    const PartitionId id = island_of_partition_.add({});
    partition.nodes.for_each(
        [&](HostId host) { island_of_partition_[id] = island_of_host_[host]; });
  }
}

Seconds NodeTable::latest_end() const {
  Seconds latest;
  for (const Island& island : islands_) {
    latest = island.ends.empty() ? latest : std::max(latest, island.ends.back().first);
  }
  return latest;
}

// A view that has missed more changes than there are nodes looks at them all.
void NodeTable::changed(HostId host) {
  Island& island = islands_[island_of_host_[host]];
  if (std::vector<HostId>& recent = island.recent_changes; recent.size() > 4 * island.nodes) {
    island.earlier_changes += recent.size() - island.nodes;
    recent.erase(recent.begin(), recent.end() - static_cast<std::ptrdiff_t>(island.nodes));
  }
  island.recent_changes.push_back(host);
}

void NodeTable::withhold(const HostShares& held) {
  for (const auto& [host, taken] : held) {
    free_[host] -= taken;
    changed(host);
  }
}

void NodeTable::restore(const HostShares& held) {
  for (const auto& [host, taken] : held) {
    free_[host] += taken;
    changed(host);
  }
}

void NodeTable::take(const HostShares& held, Seconds end) {
  withhold(held);
  SmallVector<End, 8> added;
  for (const auto& [host, taken] : held) {
    std::vector<Release>& releases = releases_[host];
    auto release = std::ranges::lower_bound(releases, end, std::less(), &Release::end);
    if (release == releases.end() || release->end != end) {
      release = releases.insert(release, {end, {}});
      added.emplace_back(end, host);
    }
    release->held += taken;
  }
  // All at once, where they are of one island.
  for (auto first = added.begin(); first != added.end();) {
    const IslandId island = island_of_host_[first->second];
    const auto last = std::find_if(first, added.end(), [&](const End& other) {
      return island_of_host_[other.second] != island;
    });
    std::vector<End>& ends = islands_[island].ends;
    ends.insert(std::ranges::upper_bound(ends, end, std::less(), &End::first), first, last);
    first = last;
  }
}

void NodeTable::give_back(const HostShares& held, Seconds end) {
  restore(held);
  const auto release_on = [&](HostId host) {
    return std::ranges::lower_bound(releases_[host], end, std::less(), &Release::end);
  };
  for (const auto& [host, taken] : held) {
    const auto release = release_on(host);
    release->held -= taken;
    if (release->held.cores == 0) {
      releases_[host].erase(release);
    }
  }
  std::optional<IslandId> done;
  for (const HostShare& share : held) {
    if (std::exchange(done, island_of_host_[share.host]) == island_of_host_[share.host]) {
      continue;
    }
    std::vector<End>& ends = islands_[*done].ends;
    const auto gone = std::ranges::remove_if(
        std::ranges::equal_range(ends, end, std::less(), &End::first), [&](const End& entry) {
          const auto release = release_on(entry.second);
          return release == releases_[entry.second].end() || release->end != end;
        });
    ends.erase(gone.begin(), gone.end());
  }
}

// Visits the shape's nodes that have changed since `seen`, and perhaps others or some twice.
template <class Visit>
void NodeTable::catch_up(const Shape& shape, const View& view, std::size_t& seen,
                         const Visit& visit) const {
  const Island& island = islands_[view.island];
  const std::size_t missed = island.changes() - seen;
  if (seen < island.earlier_changes || missed > island.nodes) {
    shape.eligible->for_each(visit);
  } else {
    for (const HostId host : std::span(island.recent_changes).last(missed)) {
      if (shape.eligible->contains(host)) {
        visit(host);
      }
    }
  }
  seen = island.changes();
}

NodeTable::View& NodeTable::view_of(const Shape& shape) {
  if (index(shape.id) >= views_.size() || !views_[index(shape.id)]) {
    if (++view_count_ * free_.size() > kMostNodesInViews) {
      views_.clear();
      view_count_ = 1;
    }
    IslandId island{};
    shape.eligible->for_each([&](HostId host) { island = island_of_host_[host]; });
    views_.resize(std::max(views_.size(), index(shape.id) + 1));
    views_[index(shape.id)] = std::make_unique<View>(
        View{island, IdVector<HostId, std::uint32_t>(free_.size()), HostSet(free_.size())});
  }
  View& view = *views_[index(shape.id)];
  if (view.changes_seen == islands_[view.island].changes()) {
    return view;
  }
  catch_up(shape, view, view.changes_seen, [&](HostId host) {
    const std::uint32_t cores = usable_cores(shape, free_[host], capacity_[host]);
    view.cores = view.cores + cores - view.usable[host];
    view.usable[host] = cores;
    view.open.set(host, cores > 0);
  });
  return view;
}

// Where each node gets the same cores, all that counts is when it first has them.
void NodeTable::add_gains(const Shape& shape, HostId host, std::uint32_t usable) {
  Resources free = free_[host];
  for (const Release& release : releases_[host]) {
    if (usable > 0 && shape.cores_per_node > 0) {
      return;
    }
    if (const std::uint32_t after = usable_cores(shape, free += release.held, capacity_[host]);
        after > usable) {
      new_gains_.push_back({release.end, host, after - usable, usable == 0});
      usable = after;
    }
  }
}

const HostSet& NodeTable::View::open_at(Seconds time, Prefix& prefix) const {
  if (prefix.gains == 0 || gains[prefix.gains / 2].time > time) {
    prefix.nodes = open;
    prefix.gains = 0;
  }
  for (; prefix.gains > 0 && gains[prefix.gains - 1].time > time; --prefix.gains) {
    const Gain& undone = gains[prefix.gains - 1];
    prefix.nodes.set(undone.host, !undone.is_new_node);
  }
  auto gain = gains.begin() + static_cast<std::ptrdiff_t>(prefix.gains);
  for (; gain != gains.end() && gain->time <= time; ++gain) {
    prefix.nodes.set(gain->host);
  }
  prefix.gains = static_cast<std::size_t>(gain - gains.begin());
  return prefix.nodes;
}

NodeTable::View& NodeTable::view_with_gains(const Shape& shape) {
  View& view = view_of(shape);
  if (view.changes_in_gains == view.changes_seen) {
    return view;
  }
  view.until_start.gains = view.until_latest.gains = 0;
  candidates_.clear();
  catch_up(shape, view, view.changes_in_gains, [&](HostId host) { candidates_.set(host); });
  new_gains_.clear();
  candidates_.for_each([&](HostId host) { add_gains(shape, host, view.usable[host]); });
  std::ranges::sort(new_gains_, std::less(), &Gain::time);
  std::vector<Gain>& gains = view.gains;
  std::erase_if(gains, [&](const Gain& gain) { return candidates_.contains(gain.host); });
  // Merges from the back, in blocks.
  const std::ptrdiff_t kept = std::ssize(gains);
  gains.resize(gains.size() + new_gains_.size());
  auto unmoved = gains.begin() + kept;
  auto filled = gains.end();
  for (const Gain& gain : std::views::reverse(new_gains_)) {
    const auto later =
        std::ranges::upper_bound(gains.begin(), unmoved, gain.time, std::less(), &Gain::time);
    filled = std::move_backward(later, std::exchange(unmoved, later), filled);
    *--filled = gain;
  }
  return view;
}

bool NodeTable::may_place(const Terms& terms, const HostSet& allowed) {
  return std::ranges::all_of(terms.shapes, [&](const Shape* shape) {
    const View& view = view_of(*shape);
    if (view.cores < shape->cores || !view.open.meets(allowed)) {
      return false;
    }
    if (shape->nodes == 1) {
      return true;
    }
    (candidates_ = view.open) &= allowed;
    std::uint64_t cores = 0;
    std::size_t nodes = 0;
    candidates_.for_each([&](HostId host) {
      cores += view.usable[host];
      ++nodes;
    });
    return cores >= shape->cores && nodes >= shape->nodes;
  });
}

NodeTable::Placement NodeTable::place(const Terms& terms, const HostSet& allowed) {
  Placement placement;
  if (!may_place(terms, allowed)) {
    return placement;
  }
  // The components of a heterogeneous job may share nodes.
  const bool has_components = terms.shapes.size() > 1;
  bool do_all_fit = true;
  for (const Shape* shape : terms.shapes) {
    const HostShares used = choose_now(*shape, allowed);
    do_all_fit = do_all_fit && !used.empty();
    placement.used.reserve(placement.used.size() + used.size());
    placement.held.reserve(placement.used.capacity());
    for (const HostShare& share : used) {
      placement.used.push_back(share);
      placement.held.push_back({share.host, held_by(*shape, share.taken, capacity_[share.host])});
      if (has_components) {
        withhold({placement.held.back()});
      }
    }
  }
  if (has_components) {
    restore(placement.held);
  }
  if (!do_all_fit) {
    placement = {};
  }
  return placement;
}

bool NodeTable::could_hold(const Terms& terms, const HostSet& allowed) {
  return std::ranges::all_of(terms.shapes, [&](const Shape* shape) {
    std::uint64_t cores = 0;
    std::size_t nodes = 0;
    ((candidates_ = allowed) &= *shape->eligible).for_each([&](HostId host) {
      if (cores < shape->cores || nodes < shape->nodes) {
        const std::uint32_t own = usable_cores(*shape, capacity_[host], capacity_[host]);
        cores += own;
        nodes += own > 0 ? 1U : 0U;
      }
    });
    return cores >= shape->cores && nodes >= shape->nodes;
  });
}

HostShares NodeTable::choose_now(const Shape& shape, const HostSet& allowed) {
  const View& view = view_of(shape);
  offers_.clear();
  ((candidates_ = view.open) &= allowed).for_each([&](HostId host) {
    offers_.push_back({host, view.usable[host], weights_[host]});
  });
  return choose_nodes(site_, shape, offers_);
}

// For a node that is open to the shape by then.
std::uint32_t NodeTable::usable_at(const Shape& shape, HostId host, Seconds time) const {
  if (2 * shape.cores_per_node > capacity_[host].cores) {
    return shape.cores_per_node;
  }
  Resources free = free_[host];
  const std::vector<Release>& releases = releases_[host];
  for (auto release = releases.begin(); release != releases.end() && release->end <= time;
       ++release) {
    free += release->held;
  }
  return usable_cores(shape, free, capacity_[host]);
}

HostShares NodeTable::choose_at(const Shape& shape, const HostSet& allowed, Seconds time) {
  View& view = view_with_gains(shape);
  offers_.clear();
  ((candidates_ = view.open_at(time, view.until_start)) &= allowed).for_each([&](HostId host) {
    offers_.push_back({host, usable_at(shape, host, time), weights_[host]});
  });
  return choose_nodes(site_, shape, offers_);
}

bool NodeTable::may_fit_by(const Shape& shape, const HostSet& allowed, Seconds latest) {
  View& view = view_with_gains(shape);
  return ((candidates_ = view.open_at(latest, view.until_latest)) &= allowed).size() >=
         std::max(shape.nodes, 1U);
}

Seconds NodeTable::soonest(const Shape& shape, const HostSet& allowed, Seconds now,
                           Seconds latest) {
  const View& view = view_with_gains(shape);
  std::uint64_t cores = 0;
  std::size_t nodes = 0;
  ((candidates_ = view.open) &= allowed).for_each([&](HostId host) {
    cores += view.usable[host];
    ++nodes;
  });
  if (cores >= shape.cores && nodes >= shape.nodes) {
    return now;
  }
  for (auto gain = view.gains.begin(); gain != view.gains.end() && gain->time <= latest; ++gain) {
    // Without a branch, which would go either way.
    const auto counts = static_cast<std::uint64_t>(allowed.contains(gain->host));
    cores += counts * gain->cores;
    nodes += counts * static_cast<std::uint64_t>(gain->is_new_node);
    if (cores >= shape.cores && nodes >= shape.nodes) {
      return std::max(gain->time, now + kAnyMoment);
    }
  }
  return kNever;
}

// Slurm tries again only after all the jobs that end within 30, 60, 120, ... seconds of the first,
// and expects the start when the last of them ends.
Seconds NodeTable::end_of_step(const Island& island, const HostSet& allowed, Seconds time) const {
  const auto is_allowed = [&](const End& end) { return allowed.contains(end.second); };
  const Seconds first = std::ranges::find_if(island.ends, is_allowed)->first + site_.clock_at_zero;
  const Seconds origin = kFirstStep * (std::floor(first / kFirstStep) + 1) - site_.clock_at_zero;
  Seconds step = kFirstStep;
  while (origin + step < time) {
    step += step;
  }
  const auto beyond =
      std::ranges::upper_bound(island.ends, origin + step, std::less(), &End::first);
  return std::max(
      time, std::find_if(std::reverse_iterator(beyond), island.ends.rend(), is_allowed)->first);
}

std::optional<NodeTable::Forecast> NodeTable::forecast(const Shape& shape, const HostSet& allowed,
                                                       Seconds now, Seconds latest,
                                                       bool is_coarse) {
  // Where most nodes are promised, this spares a search to the end.
  if (shape.nodes > 1 && !may_fit_by(shape, allowed, latest)) {
    return std::nullopt;
  }
  const Island& island = islands_[view_of(shape).island];
  for (Seconds time = soonest(shape, allowed, now, latest); time <= latest && time != kNever;) {
    const Seconds start = is_coarse && time > now ? end_of_step(island, allowed, time) : time;
    if (start > latest) {
      break;
    }
    if (HostShares nodes =
            start > now ? choose_at(shape, allowed, start) : choose_now(shape, allowed);
        !nodes.empty()) {
      return Forecast{start, std::move(nodes)};
    }
    // There are cores enough, but on too many nodes or in several clusters.
    const auto next = std::ranges::find_if(island.ends, [&](const End& end) {
      return (end.first > start || start == now) && allowed.contains(end.second);
    });
    time = next == island.ends.end() ? kNever : std::max(next->first, now + kAnyMoment);
  }
  return std::nullopt;
}

}  // namespace echelon::slurm
