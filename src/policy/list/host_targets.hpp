#pragma once

#include <memory>

#include "policy/host_calendar.hpp"
#include "policy/list/slot_targets.hpp"

namespace echelon {

/// Adds node limits to the targets of an agent that manages slaves. A task that needs more than
/// cores is tried on each host in turn; the others go to the targets within.
class HostTargets final : public Targets {
 public:
  struct Host {
    IdRange<TargetId> cores;
    Resources capacity;
  };

  /// `timelines` is `within` by its own type, or null if offers are loads.
  HostTargets(std::unique_ptr<Targets> within, SlotTargets* timelines, std::span<const Host> hosts);

  IdRange<TargetId> ids() const override { return within_->ids(); }
  TargetFacts facts(TargetId target) const override { return within_->facts(target); }
  MeanCosts mean_costs() const override { return within_->mean_costs(); }
  Offer earliest_finish(const Request& request) override;
  Offer best_without(TargetId best, Request request) override;
  Offer offer_on(TargetId target, const Request& request) override;
  std::span<const Offer> wide_offers() const override {
    return own_offers_.empty() ? within_->wide_offers() : own_offers_;
  }
  void commit(const Request& request, const Offer& offer) override;
  void complete(TargetId target, Flops work) override;
  std::uint64_t examined() const override { return within_->examined() + examined_; }

  /// Books a task that runs already, beside its cores.
  void hold(TargetId core, const Resources& taken, Seconds from, Seconds until);

 private:
  struct Books {
    IdRange<TargetId> cores;
    HostCalendar calendar;
    // Where offers are loads.
    Flops work = {};    ///< On all its cores.
    Seconds load = {};  ///< The run times of its tasks, each × its share of the host.
  };
  using Offers = std::vector<Offer>;

  Books& books_of(TargetId core);
  std::span<const Books> hosts_of(IdRange<TargetId> cores);
  Seconds runtime(const Request& request, TargetId core) const;
  // These take hosts of one cluster, of which only `cores` count, and give nothing if they cannot
  // beat `to_beat`.
  Offers best_on(std::span<const Books> hosts, IdRange<TargetId> cores, const Request& request,
                 Seconds to_beat);
  Offers first_gap(std::span<const Books> hosts, IdRange<TargetId> cores, const Request& request,
                   Seconds to_beat);
  Offers least_loaded(std::span<const Books> hosts, IdRange<TargetId> cores,
                      const Request& request);

  /// Adds as many as the task can use from `start` on. Returns when the host could next have more.
  Seconds add_free_cores(const Books& host, IdRange<TargetId> cores, const Request& request,
                         Seconds start, Seconds duration, Offers& offers) const;

  std::unique_ptr<Targets> within_;
  SlotTargets* timelines_;
  std::vector<Books> hosts_;
  Offers own_offers_;
  std::uint64_t examined_ = 0;
};

}  // namespace echelon
