#pragma once

#include "policy/list/timelines.hpp"

namespace echelon {

/// Something that runs one task at a time on each core, and passes data among its cores for free.
struct Processor {
  Speed speed;
  SiteId site{};
  std::size_t cores = 1;
};

/// Targets with a full timeline each, and insertion into gaps, as in HEFT. The targets are the
/// processors' cores, in order. Equal finishes go to the lower site, then the faster processor.
class SlotTargets final : public Targets, private SearchTree::Leaves {
 public:
  SlotTargets(std::span<const Processor> processors, const SiteRoutes& routes,
              std::pmr::memory_resource* memory);

  IdRange<TargetId> ids() const override { return {TargetId{}, timelines_.slot_count()}; }
  TargetFacts facts(TargetId target) const override {
    const Timelines::PoolId pool = timelines_.pool_of(target);
    return {timelines_.speed(pool), 1, site_of_pool_[pool], siblings_[index(target)].front()};
  }
  MeanCosts mean_costs() const override;
  Offer earliest_finish(const Request& request) override;
  Offer best_without(TargetId best, Request request) override;
  Offer offer_on(TargetId target, const Request& request) override;
  std::span<const Offer> wide_offers() const override { return wide_offers_; }
  void commit(const Request& request, const Offer& offer) override;
  std::uint64_t examined() const override { return tree_.examined() + gaps_examined_; }

  const Timelines& timelines() const { return timelines_; }
  /// When the task's inputs can be there.
  Seconds ready_on(TargetId slot, const Request& request) const;
  /// Comes before a look at the timelines for a task.
  void prepare_for(const Request& request);

 private:
  Offer offer(std::size_t leaf, const Request& request, Seconds ready) override;
  SearchTree::Found offer_at_holder(const Input& last, TargetId holder, const Request& request,
                                    Seconds ready) override;

  Offer scan(const Request& request);
  Offer find_cores(const Request& request);

  Timelines timelines_;
  SearchTree tree_;
  std::pmr::vector<IdRange<TargetId>> siblings_;  ///< For each slot, those of its processor.
  std::pmr::vector<SiteId> site_of_pool_;
  std::vector<Offer> wide_offers_;
  std::uint64_t gaps_examined_ = 0;
};

}  // namespace echelon
