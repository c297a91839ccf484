#include "study/options/mix_search.hpp"

#include <algorithm>
#include <ranges>

namespace echelon {
namespace {

/// How many mixes get all replications where none meets the goals.
constexpr std::size_t kFinalists = 3;

enum class Prospect : std::uint8_t { kOpen, kMeets, kMisses };

class MixSearcher {
 public:
  MixSearcher(const OptionsPlan& plan, const RunRecords& records) : plan_(plan), records_(records) {
    for (const PlannedCluster& mix : plan.mixes()) {
      by_cost_.push_back(&mix);
    }
    std::ranges::stable_sort(by_cost_, {},
                             [&](const PlannedCluster* mix) { return cost_of(*mix); });
  }

  MixSearch search(std::size_t breadth) && {
    const std::optional<double> to_beat = least_cost_that_meets();
    std::size_t open = 0;
    for (const PlannedCluster* mix : by_cost_) {
      if (plan_.goals().empty() || open == breadth || (to_beat && cost_of(*mix) >= *to_beat)) {
        break;
      }
      const Prospect prospect = prospect_of(*mix);
      if (prospect == Prospect::kMeets) {
        return {std::move(wanted_), mix};
      }
      open += prospect == Prospect::kOpen ? 1 : 0;
    }
    const PlannedCluster* nearest = open > 0 || to_beat ? nullptr : find_nearest();
    return {std::move(wanted_), nearest};
  }

 private:
  double cost_of(const PlannedCluster& cluster) const {
    return plan_.changes().costs_of(cluster.mix).over(plan_.study().years);
  }
  Contender with_all_runs(const PlannedCluster& cluster) const {
    return contender_of(plan_, cluster, records_, plan_.replications());
  }

  std::optional<double> least_cost_that_meets() const {
    std::optional<double> least;
    for (const PlannedCluster& cluster : plan_.named()) {
      if (const Contender named = with_all_runs(cluster);
          !plan_.goals().empty() && named.is_affordable && named.meets()) {
        least = std::min(least.value_or(named.total_cost), named.total_cost);
      }
    }
    return least;
  }

  void want(PointId point, std::size_t replications) {
    for (RunId run{point, 0}; run.replication < replications; ++run.replication) {
      if (!records_.contains(run)) {
        wanted_.push_back(run);
      }
    }
  }

  /// Whether further replications can no longer make up for these.
  bool is_hopeless(const Judgement& so_far) const {
    return so_far.flaw == Flaw::kRunsFailed || so_far.flaw == Flaw::kRejectsJobs ||
           (so_far.months && so_far.months->months - so_far.months->met >= plan_.screening());
  }

  // The load after growth comes first, as the likelier to be missed.
  Prospect prospect_of(const PlannedCluster& mix) {
    const Contender so_far = with_all_runs(mix);
    for (const LoadOutcome& outcome : std::views::reverse(so_far.outcomes)) {
      const std::size_t done = outcome.sample.runs().size();
      if (done == plan_.replications() ? !outcome.judgement.meets
                                       : is_hopeless(outcome.judgement)) {
        return Prospect::kMisses;
      }
      if (done < plan_.replications()) {
        want(outcome.point, std::min(plan_.replications(), std::max(plan_.screening(), 2 * done)));
        return Prospect::kOpen;
      }
    }
    return Prospect::kMeets;
  }

  const PlannedCluster* find_nearest() {
    const Yardstick yardstick = yardstick_of(plan_, with_all_runs(plan_.named().front()));
    std::vector<const PlannedCluster*> left = by_cost_;
    const auto keep_nearest = [&](std::size_t kept, std::size_t replications) {
      std::map<const PlannedCluster*, Contender> judged;
      for (const PlannedCluster* mix : left) {
        judged.emplace(mix, contender_of(plan_, *mix, records_, replications));
      }
      std::ranges::stable_sort(left, [&](const PlannedCluster* a, const PlannedCluster* b) {
        return yardstick.is_nearer(judged.at(a), judged.at(b));
      });
      left.resize(std::min(kept, left.size()));
    };
    for (const auto& [kept, replications] : {std::pair(kFinalists, plan_.screening()),
                                             std::pair(std::size_t{1}, plan_.replications())}) {
      for (const PlannedCluster* mix : left) {
        want(mix->points.back(), replications);
      }
      if (!wanted_.empty() || left.empty()) {
        return nullptr;
      }
      keep_nearest(kept, replications);
    }
    want(left.front()->points.front(), plan_.replications());
    return left.front();
  }

  const OptionsPlan& plan_;
  const RunRecords& records_;
  std::vector<const PlannedCluster*> by_cost_;
  std::vector<RunId> wanted_;
};

}  // namespace

MixSearch search_mixes(const OptionsPlan& plan, const RunRecords& records, std::size_t breadth) {
  return MixSearcher(plan, records).search(breadth);
}

}  // namespace echelon
