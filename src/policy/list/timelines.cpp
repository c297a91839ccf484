#include "policy/list/timelines.hpp"

#include <algorithm>
#include <utility>

namespace echelon {
namespace {

Offer offer_in(const Gap& gap, Seconds ready, Seconds duration) {
  const Seconds start = std::max(ready, gap.from);
  return {gap.slot, start, start + duration, gap.from};
}

}  // namespace

Timelines::Timelines(std::pmr::memory_resource* memory)
    : slots_(memory), pools_(memory), seams_(memory) {}

void Timelines::reserve(std::size_t slots, std::size_t pools) {
  slots_.reserve(slots);
  pools_.reserve(pools);
}

Timelines::PoolId Timelines::add_pool(Speed speed) {
  std::pmr::memory_resource* memory = pools_.get_allocator().resource();
  pools_.push_back({speed, GapIndex(memory), GapIndex(memory)});
  return static_cast<PoolId>(pools_.size() - 1);
}

void Timelines::add_slot(PoolId pool) {
  pools_[pool].tails.insert({Seconds(), kNever, to_id<TargetId>(slots_.size())});
  slots_.push_back({pool, Seconds(), std::pmr::vector<Interval>(slots_.get_allocator())});
}

Offer Timelines::best_in_pool(PoolId pool, Seconds ready, Seconds duration,
                              std::uint64_t& examined) const {
  const auto& [speed, tails, gaps] = pools_[pool];
  const Offer at_end =
      tails.empty() ? Offer() : offer_in(tails.best_endless(ready, examined), ready, duration);
  const std::optional<Gap> gap = gaps.best_fit(ready, duration, examined);
  return gap ? std::min(at_end, offer_in(*gap, ready, duration), is_better) : at_end;
}

Offer Timelines::best_on_slot(TargetId slot, Seconds ready, Seconds duration, Seconds limit) const {
  const Slot& timeline = slots_[index(slot)];
  if (timeline.free_from > ready && !timeline.gaps.empty() &&
      timeline.gaps.back().until >= ready + duration) {
    auto gap = std::ranges::upper_bound(timeline.gaps, ready, std::less(), &Interval::from);
    for (gap -= gap == timeline.gaps.begin() ? 0 : 1; gap != timeline.gaps.end(); ++gap) {
      if (gap->from > limit) {
        return {};
      }
      if (std::max(ready, gap->from) + duration <= gap->until) {
        return offer_in({gap->from, gap->until, slot}, ready, duration);
      }
    }
  }
  return offer_in({timeline.free_from, kNever, slot}, ready, duration);
}

void Timelines::add_gap(TargetId slot, Seconds from, Seconds until) {
  ++records_;
  if (from == until && !are_seams_open_) {
    seams_.emplace_back(from, slot);
    return;
  }
  Slot& timeline = slots_[index(slot)];
  auto& gaps = timeline.gaps;
  const auto after = gaps.empty() || gaps.back().from < from
                         ? gaps.end()
                         : std::ranges::lower_bound(gaps, from, std::less(), &Interval::from);
  const Seconds next_from = after == gaps.end() ? timeline.free_from : after->from;
  if (next_from != from) {
    gaps.insert(after, {from, until});
    pools_[timeline.pool].gaps.insert({from, until, slot});
  }
}

void Timelines::commit(const Offer& offer) {
  Slot& timeline = slots_[index(offer.target)];
  Pool& pool = pools_[timeline.pool];
  if (offer.idle_since == timeline.free_from) {
    pool.tails.erase(timeline.free_from, offer.target);
    timeline.free_from = offer.finish;
    pool.tails.insert({offer.finish, kNever, offer.target});
  } else {
    const auto gap =
        std::ranges::lower_bound(timeline.gaps, offer.idle_since, std::less(), &Interval::from);
    const Seconds until = gap->until;
    pool.gaps.erase(gap->from, offer.target);
    timeline.gaps.erase(gap);
    add_gap(offer.target, offer.finish, until);
  }
  add_gap(offer.target, offer.idle_since, offer.start);
}

void Timelines::hide(TargetId slot) {
  const Slot& timeline = slots_[index(slot)];
  pools_[timeline.pool].tails.erase(timeline.free_from, slot);
  for (const Interval& gap : timeline.gaps) {
    pools_[timeline.pool].gaps.erase(gap.from, slot);
  }
}

void Timelines::reveal(TargetId slot) {
  const Slot& timeline = slots_[index(slot)];
  pools_[timeline.pool].tails.insert({timeline.free_from, kNever, slot});
  for (const Interval& gap : timeline.gaps) {
    pools_[timeline.pool].gaps.insert({gap.from, gap.until, slot});
  }
}

bool Timelines::open_seams() {
  if (std::exchange(are_seams_open_, true)) {
    return false;
  }
  std::ranges::sort(seams_, std::less());
  for (const auto& [time, slot] : seams_) {
    add_gap(slot, time, time);
  }
  seams_.clear();
  seams_.shrink_to_fit();
  return true;
}

void Timelines::forget_before(Seconds now) {
  if (records_ < 2 * records_kept_ + slots_.size()) {
    return;
  }
  std::erase_if(seams_, [&](const auto& seam) { return seam.first < now; });
  records_ = seams_.size();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    auto& gaps = slots_[slot].gaps;
    auto kept = gaps.begin();
    for (; kept != gaps.end() && kept->until < now; ++kept) {
      pools_[slots_[slot].pool].gaps.erase(kept->from, to_id<TargetId>(slot));
    }
    gaps.erase(gaps.begin(), kept);
    records_ += gaps.size();
  }
  records_kept_ = records_;
}

Outlook Timelines::outlook(PoolId id) const {
  const Pool& pool = pools_[id];
  Outlook outlook{pool.speed, pool.tails.earliest_from()};
  if (!pool.gaps.empty()) {
    outlook.gap_work = pool.gaps.longest() * pool.speed;
    outlook.gap_until = pool.gaps.latest_until();
  }
  return outlook;
}

FreeWindows Timelines::windows(PoolId id, Seconds length) const {
  const Pool& pool = pools_[id];
  FreeWindows result;
  Seconds limit = pool.tails.earliest_from();
  result.add({limit, kNever, pool.speed});
  for (std::size_t count = 0; count < FreeWindows::kMostGaps; ++count) {
    const std::optional<Gap> gap = pool.gaps.last_ending(limit, length);
    if (!gap) {
      break;
    }
    result.add({gap->from, gap->until, pool.speed});
    limit = gap->from;
  }
  return result;
}

}  // namespace echelon
