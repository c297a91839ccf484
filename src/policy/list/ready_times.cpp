#include "policy/list/ready_times.hpp"

#include <set>

#include "policy/list/search_tree.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostSitesApart = 64;
constexpr std::size_t kMostReadyTimes = 8'000'000;

}  // namespace

bool are_tasks_plain(const Level& level) {
  const JobEstimate& job = level.job();
  return !level.has_cost_matrix() && !level.has_bids() && job.widths.size() == 0 && !job.task_needs;
}

ReadyTimes::ReadyTimes(Level& level) : level_(level) {
  std::set<SiteId> sites;
  for (const TargetId target : level.targets().ids()) {
    sites.insert(level.targets().facts(target).site);
  }
  sites_.assign(sites.begin(), sites.end());
  is_by_site_ = sites_.size() <= kMostSitesApart &&
                sites_.size() * level.job().graph.task_count() <= kMostReadyTimes;
}

// Within a site, only the host of the last input to arrive can have them all sooner than the rest.
bool ReadyTimes::find_earliest(TaskId task, std::span<Seconds> times) const {
  const Request request = level_.request(task);
  if (!is_by_site_) {
    times.front() = ready_at(request, level_.routes(), {}, [](const Input&) { return true; });
    return false;
  }
  bool may_rise = false;
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    const auto [ready, last] = last_arrival(request, level_.routes(), sites_[site]);
    const bool is_held = last != nullptr && last->holder && last->site == sites_[site];
    times[site] = is_held ? std::min(ready, first_start_beside(task, *last->holder)) : ready;
    may_rise = may_rise || times[site] < ready;
  }
  return may_rise;
}

void ReadyTimes::find_latest(TaskId task, std::span<Seconds> times) const {
  const Request request = level_.request(task);
  std::ranges::fill(times, Seconds());
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    Seconds& time = times[is_by_site_ ? site : 0];
    time = std::max(time, last_arrival(request, level_.routes(), sites_[site]).time);
  }
}

Seconds ReadyTimes::first_start_beside(TaskId task, TargetId holder) const {
  const Targets& targets = level_.targets();
  const TargetId first = targets.facts(holder).first_sibling;
  Seconds start = kNever;
  for (const TargetId core : IdRange(first, targets.ids().size() - index(first))) {
    if (targets.facts(core).first_sibling != first) {
      break;
    }
    start = std::min(start, level_.offer(task, core).start);
  }
  return start;
}

}  // namespace echelon
