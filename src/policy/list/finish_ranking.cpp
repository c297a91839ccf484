#include "policy/list/finish_ranking.hpp"

namespace echelon {
namespace {

// About what a tree takes.
constexpr std::size_t kScoringsPerStep = 16;

}  // namespace

bool FinishRanking::can_use_tree() const {
  return are_tasks_plain(level_) && (score_.is_later_better || level_.has_timelines());
}

Scored FinishRanking::take_best(const Frontier& frontier) {
  std::span<const TaskId> fresh = frontier.fresh();
  const std::size_t price = (kScoringsPerStep * ++steps_) + (2 * level_.job().graph.task_count()) +
                            level_.targets().ids().size();
  if (scorings_ <= price && !tree_) {
    fresh = {};
  } else if (!can_use_tree()) {
    tree_.reset();
  } else if (!tree_) {
    tree_.emplace(level_, score_);
    fresh = frontier.ready();
  }
  if (tree_) {
    for (const TaskId task : fresh) {
      tree_->add(task);
    }
    return tree_->take_best();
  }
  const auto score = [&](TaskId task) {
    ++scorings_;
    return score_.of(level_, task);
  };
  return score_.is_later_better ? best_ready(frontier, score) : heap_.take_best(frontier, score);
}

}  // namespace echelon
