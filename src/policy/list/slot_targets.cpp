#include "policy/list/slot_targets.hpp"

#include <map>
#include <set>

#include "policy/list/mean_costs.hpp"
#include "policy/list/wide_offers.hpp"

namespace echelon {

SlotTargets::SlotTargets(std::span<const Processor> processors, const SiteRoutes& routes,
                         std::pmr::memory_resource* memory)
    : timelines_(memory), tree_(routes, memory), siblings_(memory), site_of_pool_(memory) {
  const auto kind = [](const Processor& processor) {
    return std::pair(processor.site, -processor.speed.value());
  };
  std::map<std::pair<SiteId, double>, Timelines::PoolId> pools;
  std::size_t slots = 0;
  for (const Processor& processor : processors) {
    pools.try_emplace(kind(processor));
    slots += processor.cores;
  }
  timelines_.reserve(slots, pools.size());
  siblings_.reserve(slots);
  site_of_pool_.reserve(pools.size());

  std::vector<SearchTree::Leaf> leaves;
  for (auto& [key, pool] : pools) {
    const Speed speed(-key.second);
    pool = timelines_.add_pool(speed);
    site_of_pool_.push_back(key.first);
    leaves.push_back({key.first, {speed, Seconds()}});
  }
  tree_.build(leaves);

  for (const Processor& processor : processors) {
    const IdRange<TargetId> cores(to_id<TargetId>(siblings_.size()), processor.cores);
    const Timelines::PoolId pool = pools[kind(processor)];
    for (std::size_t core = 0; core < processor.cores; ++core) {
      timelines_.add_slot(pool);
      siblings_.push_back(cores);
    }
  }
}

MeanCosts SlotTargets::mean_costs() const {
  MeanCostsBuilder means;
  for (std::size_t slot = 0; slot < siblings_.size(); slot += siblings_[slot].size()) {
    const Timelines::PoolId pool = timelines_.pool_of(to_id<TargetId>(slot));
    means.add_cores(timelines_.speed(pool), siblings_[slot].size());
    means.add_hosts(site_of_pool_[pool], 1);
  }
  return means.build(tree_.routes());
}

void SlotTargets::prepare_for(const Request& request) {
  timelines_.forget_before(request.now);
  const bool may_take_no_time = request.work == Flops() || !request.durations.empty();
  if (may_take_no_time && timelines_.open_seams()) {
    for (Timelines::PoolId pool = 0; pool < timelines_.pool_count(); ++pool) {
      tree_.update(pool, timelines_.outlook(pool));
    }
  }
}

Offer SlotTargets::earliest_finish(const Request& request) {
  prepare_for(request);
  wide_offers_.clear();
  if (request.width > 1) {
    return find_cores(request);
  }
  return request.durations.empty() && request.asked.empty() ? tree_.search(request, *this)
                                                            : scan(request);
}

// The tree's outlooks stay as they are, since they need only be bounds.
Offer SlotTargets::best_without(TargetId best, Request request) {
  if (request.width > 1 || !request.durations.empty()) {
    return Targets::best_without(best, request);
  }
  prepare_for(request);
  request.asked = {&best, 1};
  timelines_.hide(best);
  const Offer second = tree_.search(request, *this);
  timelines_.reveal(best);
  return second;
}

Offer SlotTargets::offer_on(TargetId target, const Request& request) {
  prepare_for(request);
  const Seconds duration = request.durations.empty()
                               ? request.work / timelines_.speed(timelines_.pool_of(target))
                               : request.durations[index(target)];
  return timelines_.best_on_slot(target, ready_on(target, request), duration, kNever);
}

// Which host will be the first is not known yet, so the inputs must be able to reach any.
Offer SlotTargets::find_cores(const Request& request) {
  for (const IdRange<TargetId> cluster : request.clusters) {
    if (cluster.size() < request.width) {
      continue;
    }
    std::set<SiteId> sites;
    Seconds ready = request.now;
    for (const TargetId slot : cluster) {
      if (const SiteId site = site_of_pool_[timelines_.pool_of(slot)]; sites.insert(site).second) {
        ready = std::max(
            ready, ready_at(request, tree_.routes(), site, [](const Input&) { return false; }));
      }
    }
    std::vector<Offer> offers = earliest_wide_offers(timelines_, cluster, request.width, ready,
                                                     request.work, gaps_examined_);
    if (wide_offers_.empty() || offers.front().finish < wide_offers_.front().finish) {
      wide_offers_ = std::move(offers);
    }
  }
  return wide_offers_.empty() ? Offer() : wide_offers_.front();
}

void SlotTargets::commit(const Request& /*request*/, const Offer& offer) {
  timelines_.commit(offer);
  const Timelines::PoolId pool = timelines_.pool_of(offer.target);
  tree_.update(pool, timelines_.outlook(pool));
}

Offer SlotTargets::offer(std::size_t leaf, const Request& request, Seconds ready) {
  const auto pool = static_cast<Timelines::PoolId>(leaf);
  return timelines_.best_in_pool(pool, ready, request.work / timelines_.speed(pool),
                                 gaps_examined_);
}

SearchTree::Found SlotTargets::offer_at_holder(const Input& /*last*/, TargetId holder,
                                               const Request& request, Seconds ready) {
  const Timelines::PoolId pool = timelines_.pool_of(holder);
  const Seconds duration = request.work / timelines_.speed(pool);
  const Seconds limit = ready;
  const Seconds local = ready_on(holder, request);
  Offer best;
  for (const TargetId slot : siblings_[index(holder)]) {
    ++gaps_examined_;
    // A gap that opens after `limit` gains nothing from the local data, and the pool will find it.
    const Offer offer = timelines_.best_on_slot(slot, local, duration, limit);
    best = is_better(offer, best) && !request.was_asked(slot) ? offer : best;
  }
  return {pool, best};
}

Seconds SlotTargets::ready_on(TargetId slot, const Request& request) const {
  const IdRange<TargetId> cores = siblings_[index(slot)];
  return ready_at(
      request, tree_.routes(), site_of_pool_[timelines_.pool_of(slot)],
      [&](const Input& input) { return input.holder && cores.contains(*input.holder); });
}

// With a cost matrix no two slots are alike, and pools cannot leave out a slot that was asked.
Offer SlotTargets::scan(const Request& request) {
  Offer best;
  for (const TargetId slot : IdRange(TargetId{}, timelines_.slot_count())) {
    ++gaps_examined_;
    const Offer offer = offer_on(slot, request);
    best = offer.finish < best.finish && !request.was_asked(slot) ? offer : best;
  }
  return best;
}

}  // namespace echelon
