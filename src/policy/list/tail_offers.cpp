#include "policy/list/tail_offers.hpp"

#include <map>

#include "policy/list/search_tree.hpp"

namespace echelon {
namespace {

// A pool of one knows which inputs it holds.
constexpr std::size_t kMostSingleTargets = 16;
// With more, a search is as quick.
constexpr std::size_t kMostPools = 64;

}  // namespace

TailOffers::TailOffers(Level& level) : level_(level) {
  const bool is_each_a_pool = level.targets().ids().size() <= kMostSingleTargets;
  std::map<std::pair<SiteId, double>, std::size_t> kinds;
  for (const TargetId target : level.targets().ids()) {
    const TargetFacts facts = level.targets().facts(target);
    const std::size_t pool =
        is_each_a_pool
            ? pools_.size()
            : kinds.try_emplace({facts.site, facts.speed.value()}, pools_.size()).first->second;
    if (pool == pools_.size()) {
      pools_.push_back({facts});
    }
    pool_of_.add(pool);
    tails_.add(level.free_from(target));
    pools_[pool].tails.emplace(tails_[target], target);
  }
  terms_.resize(pools_.size());
}

bool TailOffers::has_few_pools() const {
  return pools_.size() <= kMostPools;
}

auto TailOffers::terms_on(const Pool& pool, const Request& request) const -> Terms {
  const auto is_local = [&](const Input& input) {
    return pool.tails.size() == 1 && input.holder &&
           level_.targets().facts(*input.holder).first_sibling == pool.facts.first_sibling;
  };
  return {ready_at(request, level_.routes(), pool.facts.site, is_local),
          request.work / pool.facts.speed};
}

bool TailOffers::add(TaskId task) {
  std::vector<Terms> own;
  own.reserve(pools_.size());
  for (const Pool& pool : pools_) {
    own.push_back(terms_on(pool, level_.request(task)));
  }
  for (const TargetId target : tails_.ids()) {
    if (level_.offer(task, target).start != std::max(own[pool_of_[target]].ready, tails_[target])) {
      return false;
    }
  }
  tasks_.push_back(task);
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    terms_[pool].push_back(own[pool]);
  }
  return true;
}

void TailOffers::remove(TaskId task) {
  if (const auto found = std::ranges::find(tasks_, task); found != tasks_.end()) {
    remove_row(static_cast<std::size_t>(found - tasks_.begin()));
  }
}

void TailOffers::remove_row(std::size_t row) {
  tasks_[row] = tasks_.back();
  tasks_.pop_back();
  for (std::vector<Terms>& column : terms_) {
    column[row] = column.back();
    column.pop_back();
  }
}

std::vector<TaskId> TailOffers::note_placed(TaskId task) {
  const TargetId target = level_.target_of(task).value();
  const std::size_t pool = pool_of_[target];
  const Seconds from = tails_[target];
  const Seconds tail = tails_[target] = level_.free_from(target);
  pools_[pool].tails.erase({from, target});
  pools_[pool].tails.emplace(tail, target);

  // No sooner than the task's start, however that was rounded.
  const Seconds until = tail * (1 + 1e-15) - level_.runtime(task, target);
  std::vector<TaskId> fitting;
  for (std::size_t row = tasks_.size(); row-- > 0;) {
    if (const Terms& terms = terms_[pool][row];
        std::max(terms.ready, from) + terms.runtime <= until) {
      fitting.push_back(tasks_[row]);
      remove_row(row);
    }
  }
  return fitting;
}

std::optional<Scored> TailOffers::most_suffering() {
  best_.assign(tasks_.size(), kNever);
  second_.assign(tasks_.size(), kNever);
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    const auto& tails = pools_[pool].tails;
    const Seconds first = std::max(level_.now(), tails.begin()->first);
    const Seconds next =
        std::max(first, tails.size() > 1 ? std::next(tails.begin())->first : kNever);
    for (std::size_t row = 0; row < tasks_.size(); ++row) {
      const auto [ready, runtime] = terms_[pool][row];
      const double finish = std::max(ready.value(), first.value()) + runtime.value();
      const double later = std::max(ready.value(), next.value()) + runtime.value();
      const double best = best_[row].value();
      const double runner_up = std::min(later, std::max(best, finish));
      second_[row] = Seconds(std::min(second_[row].value(), runner_up));
      best_[row] = Seconds(std::min(best, finish));
    }
  }
  std::optional<Scored> most;
  for (std::size_t row = 0; row < tasks_.size(); ++row) {
    if (const Scored scored{sufferage_of(best_[row], second_[row]), tasks_[row]};
        !most || *most < scored) {
      most = scored;
    }
  }
  return most;
}

}  // namespace echelon
