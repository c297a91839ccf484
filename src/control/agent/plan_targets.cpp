#include "control/agent/plan_targets.hpp"

#include "policy/list/backlog_targets.hpp"
#include "policy/list/cost_balancer.hpp"
#include "policy/list/mean_costs.hpp"

namespace echelon {
namespace {

// A gap is reported if it holds this share of the task just placed. Tasks come in order of rank, so
// that one is a fair guess at the next.
constexpr double kShortestGapShare = 0.25;

}  // namespace

PlanTargets::PlanTargets(const AgentContext& context, std::span<const Status> below)
    : beliefs_(context.beliefs),
      mode_(context.rules.mode),
      routes_(context.routes),
      widest_(beliefs_.slaves.widest()),
      targets_by_position_(below.size()) {
  kinds_ = beliefs_.slaves.kinds();
  for (const Submaster& submaster : beliefs_.submasters) {
    slots_by_position_.push_back(submaster.slots);
  }
  for (std::size_t position = 0; position < below.size(); ++position) {
    if (const BranchSummary& summary = below[position].summary; summary.cores > 0) {
      widest_ = std::max(widest_, summary.widest);
      targets_by_position_[position] = to_id<TargetId>(positions_.size());
      positions_.push_back(position);
      if (context.rules.has_node_limits) {
        kinds_ += kinds_by_target_.emplace_back(summary.kinds);
      }
    }
  }
  if (widest_ == 0) {
    return;
  }
  if (beliefs_.manages_slaves()) {
    build_over_slaves();
  } else if (mode_.has_windows()) {
    build_over_windows(below);
  } else {
    build_over_submasters(below);
  }
}

template <class Kind, class Reports>
Kind* PlanTargets::install(std::unique_ptr<Targets>& place, const Reports& reports) {
  auto targets = std::make_unique<Kind>(reports, routes_, &memory_);
  Kind* installed = targets.get();
  object_bytes_ += sizeof(Kind);
  place = std::move(targets);
  return installed;
}

void PlanTargets::build_over_slaves() {
  const Roster& roster = beliefs_.slaves;
  const bool are_all_up = roster.cores_up() == roster.slots().size();
  std::vector<Processor> slaves;
  slaves.reserve(roster.hosts().size());
  for (const HostId host : roster.hosts()) {
    if (const Roster::Slave& slave = roster[host]; roster.is_up(host)) {
      slaves.push_back({slave.speed, slave.site, slave.slots.size()});
      for (const SlotId slot : are_all_up ? IdRange<SlotId>() : slave.slots) {
        live_slots_.push_back(slot);
      }
    }
  }
  std::size_t targets = 0;
  for (const Roster::Cluster& cluster : roster.clusters()) {
    if (cluster.cores_up > 0) {
      clusters_.emplace_back(to_id<TargetId>(targets), cluster.cores_up);
      targets += cluster.cores_up;
    }
  }

  if (mode_.placement == PlacementRule::kLeastLoad) {
    install<CostBalancer>(mode_.plans_times() ? loads_ : targets_, slaves);
  }
  if (mode_.plans_times()) {
    timelines_ = install<SlotTargets>(targets_, slaves);
  }
  if (roster.has_limits()) {
    add_node_limits();
  }
  if (mode_.has_windows()) {
    const Timelines& timelines = timelines_->timelines();
    std::vector<FreeWindows> pools;
    pools.reserve(timelines.pool_count());
    for (Timelines::PoolId pool = 0; pool < timelines.pool_count(); ++pool) {
      pools.push_back(timelines.windows(pool, Seconds()));
    }
    digest_.emplace(pools);
  }
}

void PlanTargets::add_node_limits() {
  const Roster& roster = beliefs_.slaves;
  std::vector<HostTargets::Host> hosts;
  for (const HostId host : roster.hosts()) {
    if (const IdRange<SlotId> slots = roster[host].slots; roster.is_up(host)) {
      hosts.push_back({{target_of(slots.front()).value(), slots.size()}, roster.capacity(host)});
    }
  }
  for (std::unique_ptr<Targets>* place : {&targets_, &loads_}) {
    if (*place) {
      SlotTargets* timelines = place == &targets_ ? timelines_ : nullptr;
      auto limited = std::make_unique<HostTargets>(std::move(*place), timelines, hosts);
      limited_.push_back(limited.get());
      *place = std::move(limited);
    }
  }
}

void PlanTargets::add_unfit(const Needs& needs, std::uint32_t width,
                            std::vector<TargetId>& unfit) const {
  for (std::size_t target = 0; target < kinds_by_target_.size() && mode_.has_counts(); ++target) {
    if (!kinds_by_target_[target].can_hold(needs, width)) {
      unfit.push_back(to_id<TargetId>(target));
    }
  }
}

void PlanTargets::hold(const Holding& holding, Seconds now, Seconds finish) {
  const Roster& roster = beliefs_.slaves;
  for (const auto& [host, taken] : shares_of(holding.slots, holding.needs, roster)) {
    if (const std::optional<TargetId> core = target_of(roster[host].slots.front())) {
      for (HostTargets* limited : limited_) {
        limited->hold(*core, taken, now, finish);
      }
    }
  }
}

void PlanTargets::build_over_submasters(std::span<const Status> below) {
  std::vector<ClusterSummary> summaries;
  std::vector<Processor> processors;
  for (const std::size_t position : positions_) {
    const Submaster& submaster = beliefs_.submasters[position];
    const BranchSummary& summary = below[position].summary;
    summaries.push_back({summary.total_speed, summary.cores, submaster.site});
    processors.push_back(
        {mode_.summary == SummaryKind::kNothing ? submaster.own_speed : summary.total_speed,
         submaster.site});
  }
  if (mode_.has_counts()) {
    install<BacklogTargets>(targets_, summaries);
  } else {
    install<SlotTargets>(targets_, processors);
  }
}

void PlanTargets::build_over_windows(std::span<const Status> below) {
  std::vector<WindowTargets::Cluster> clusters;
  std::vector<FreeWindows> reports;
  for (const std::size_t position : positions_) {
    const Status& status = below[position];
    reports.push_back(*status.windows);
    clusters.push_back({beliefs_.submasters[position].site, status.summary.cores,
                        status.summary.harmonic_mean_speed(), reports.back()});
  }
  reported_ = install<WindowTargets>(targets_, clusters);
  if (!beliefs_.is_master()) {
    digest_.emplace(reports);
  }
}

// Loads know nothing of the network, and the master's ranks need it.
MeanCosts PlanTargets::mean_costs() const {
  if (mode_.has_submasters() || mode_.plans_times()) {
    return targets_->mean_costs();
  }
  MeanCostsBuilder means;
  for (const HostId host : beliefs_.slaves.hosts()) {
    if (const Roster::Slave& slave = beliefs_.slaves[host]; target_of(slave.slots.front())) {
      means.add_cores(slave.speed, slave.slots.size());
      means.add_hosts(slave.site, 1);
    }
  }
  return means.build(routes_);
}

std::optional<std::size_t> PlanTargets::position_below(SlotId slot) const {
  // Tasks lie at random, so a search by branches would mispredict at every other step.
  std::size_t position = 0;
  for (std::size_t count = slots_by_position_.size(); count > 1; count -= count / 2) {
    position += slots_by_position_[position + (count / 2)].front() <= slot ? count / 2 : 0;
  }
  return !slots_by_position_.empty() && slots_by_position_[position].contains(slot)
             ? std::optional(position)
             : std::nullopt;
}

std::optional<TargetId> PlanTargets::target_of(SlotId slot) const {
  if (!beliefs_.manages_slaves()) {
    const std::optional<std::size_t> position = position_below(slot);
    return position ? targets_by_position_[*position] : std::nullopt;
  }
  if (live_slots_.empty()) {
    const IdRange<SlotId> slots = beliefs_.slaves.slots();
    return targets_ && slots.contains(slot) ? std::optional(to_id<TargetId>(slots.offset_of(slot)))
                                            : std::nullopt;
  }
  const auto found = std::ranges::lower_bound(live_slots_, slot);
  return found != live_slots_.end() && *found == slot
             ? std::optional(to_id<TargetId>(static_cast<std::size_t>(found - live_slots_.begin())))
             : std::nullopt;
}

void PlanTargets::add_input(const Dependency& dependency, std::vector<Input>& inputs) const {
  const auto& [expected, planned, address] = dependency.placed;
  Input& input = inputs.emplace_back();
  input.finish = beliefs_.manages_slaves() ? planned : expected;
  input.bytes = dependency.bytes;
  input.site = address.site;
  if (beliefs_.manages_slaves()) {
    input.holder = target_of(address.slot);
  } else if (const std::optional<std::size_t> position = position_below(address.slot)) {
    input.site = beliefs_.submasters[*position].site;
    input.holder = targets_by_position_[*position];
  }
}

std::optional<TargetId> PlanTargets::rule_choice(const Request& request) const {
  return loads_ && request.width == 1 ? std::optional(loads_->earliest_finish(request).target)
                                      : std::nullopt;
}

void PlanTargets::commit(const Request& request, const Offer& offer) {
  targets_->commit(request, offer);
  if (loads_) {
    loads_->commit(request, offer);
  }
  if (timelines_ != nullptr && digest_) {
    const Timelines& timelines = timelines_->timelines();
    const Timelines::PoolId pool = timelines.pool_of(offer.target);
    // Most gaps are mere waits for a transfer, and would crowd the useful ones out of a report.
    digest_->update(
        pool, timelines.windows(pool, request.work / timelines.speed(pool) * kShortestGapShare));
  }
}

void PlanTargets::complete(SlotId slot, Flops work) {
  if (const std::optional<TargetId> target = target_of(slot)) {
    (loads_ ? loads_ : targets_)->complete(*target, work);
  }
}

std::shared_ptr<const FreeWindows> PlanTargets::windows() const {
  // The last report's memory serves again once its receiver is done with it.
  if (digest_ && last_windows_.use_count() == 1) {
    *last_windows_ = digest_->report();
  } else if (digest_) {
    last_windows_ = std::make_shared<FreeWindows>(digest_->report());
  }
  return last_windows_;
}

void PlanTargets::receive(TargetId submaster, const FreeWindows& windows) {
  reported_->receive(submaster, windows);
  if (digest_) {
    digest_->update(index(submaster), windows);
  }
}

}  // namespace echelon
