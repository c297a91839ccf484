#include <algorithm>
#include <unordered_map>

#include <boost/container/flat_map.hpp>

#include "policy/speculation/quantiles.hpp"
#include "policy/speculation/speculator.hpp"

namespace echelon {
namespace {

/// LATE (Zaharia et al., 2008): among the slowest tasks, backs up those that should end last.
class Late final : public Speculator {
 public:
  explicit Late(const LateSettings& settings) : settings_(settings) {}

  void finished(const FinishReport& report, double /*tasks_of_kind*/) override {
    History& history = histories_[report.job];
    history.work_done[report.host] += report.weight;
    if (report.elapsed() > Seconds()) {
      history.rates.at(index(report.kind)).add(report.weight / report.elapsed().value());
    }
  }

  void forget(JobId job) override { histories_.erase(job); }
  std::size_t cap(std::size_t slots) const override { return share_of_slots(settings_.cap, slots); }

  Proposal propose(const JobReport& job) override {
    Proposal proposal;
    std::array<std::optional<double>, kTaskKinds> thresholds;
    for (const ProgressReport& report : job.running) {
      if (!report.may_be_backed_up || report.elapsed < settings_.after) {
        continue;
      }
      std::optional<double>& threshold = thresholds.at(index(report.kind));
      threshold = threshold ? *threshold : slow_rate(job, report.kind);
      if (is_clearly_below(rate(report), *threshold)) {
        proposal.stragglers.push_back(&report);
      }
    }
    if (!proposal.stragglers.empty()) {
      sort_by_time_to_end(proposal.stragglers);
      proposal.proven_hosts = hosts_that_are_not_slow(job);
    }
    return proposal;
  }

 private:
  using WorkByHost = boost::container::flat_map<HostId, double>;

  struct History {
    std::array<GrowingSample, kTaskKinds> rates;
    WorkByHost work_done;
  };

  double slow_rate(const JobReport& job, TaskKind kind) {
    std::vector<double> rates;
    rates.reserve(job.running.size());
    for (const ProgressReport& report : job.running) {
      if (report.kind == kind && !report.is_backup) {
        rates.push_back(rate(report));
      }
    }
    return histories_[job.job].rates.at(index(kind)).quantile_with(rates, settings_.slow_task);
  }

  /// Nothing if so many hosts have done no work that none is below the percentile.
  std::optional<std::vector<HostId>> hosts_that_are_not_slow(const JobReport& job) {
    WorkByHost work_done = histories_[job.job].work_done;
    for (const ProgressReport& report : job.running) {
      work_done[report.host] += progress(report) * report.weight;
    }
    std::vector<double> amounts(job.hosts - work_done.size());
    for (const auto& [host, amount] : work_done) {
      amounts.push_back(amount);
    }
    const double threshold = interpolated_quantile(std::move(amounts), settings_.slow_host);
    if (threshold == 0) {
      return std::nullopt;
    }
    std::vector<HostId> hosts;
    for (const auto& [host, amount] : work_done) {
      if (!is_clearly_below(amount, threshold)) {
        hosts.push_back(host);
      }
    }
    return hosts;
  }

  LateSettings settings_;
  std::unordered_map<JobId, History> histories_;
};

}  // namespace

std::unique_ptr<Speculator> make_late(const LateSettings& settings) {
  return std::make_unique<Late>(settings);
}

}  // namespace echelon
