#include "policy/list/ready_tree.hpp"

#include <bit>

namespace echelon {
namespace {

// Far more than a few sums can be rounded by.
constexpr double kRoundingShare = 1e-13;

}  // namespace

ReadyTree::ReadyTree(Level& level, FinishScore score)
    : level_(level),
      score_(std::move(score)),
      times_(level),
      first_leaf_(std::bit_ceil(level.job().graph.task_count())),
      nodes_(2 * first_leaf_),
      ready_(nodes_.size() * times_.width()),
      leaves_(level.job().graph.task_count()) {
  for (const TargetId target : level.targets().ids()) {
    top_speed_ = std::max(top_speed_, level.targets().facts(target).speed);
  }
  std::vector<std::pair<double, TaskId>> by_work;
  by_work.reserve(leaves_.size());
  for (const TaskId task : leaves_.ids()) {
    by_work.emplace_back(level.job().work[task].value(), task);
  }
  std::ranges::sort(by_work);
  for (std::size_t rank = 0; rank < by_work.size(); ++rank) {
    leaves_[by_work[rank].second] = static_cast<std::uint32_t>(first_leaf_ + rank);
  }
}

void ReadyTree::add(TaskId task) {
  const std::size_t leaf = leaves_[task];
  const Flops work = level_.job().work[task];
  const Seconds lead = score_.lead_of(task);
  nodes_[leaf] = {1, !score_.is_later_better, task, work, lead, lead - work / top_speed_, {}};
  if (score_.is_later_better) {
    times_.find_latest(task, ready_of(leaf));
  }
  score_leaf(leaf);
  for (std::size_t node = leaf / 2; node > 0; node /= 2) {
    Scored& bound = nodes_[node].bound;
    bound = nodes_[node].tasks == 0 ? nodes_[leaf].bound : std::max(bound, nodes_[leaf].bound);
    gather(node);
  }
}

// The task of the best old score often still has the best, and then no other needs a look.
Scored ReadyTree::take_best() {
  std::size_t node = fork_below(1);
  while (!is_leaf(node)) {
    const std::size_t left = fork_below(2 * node);
    const std::size_t right = fork_below((2 * node) + 1);
    node = nodes_[left].bound < nodes_[right].bound ? right : left;
  }
  score_leaf(node);
  best_ = nodes_[node].bound;
  gather_up(node, 1);
  if (node = fork_below(1); !is_leaf(node)) {
    search(node);
  }
  nodes_[leaves_[best_->task]].tasks = 0;
  gather_up(leaves_[best_->task], 1);
  return *best_;
}

std::size_t ReadyTree::fork_below(std::size_t node) const {
  while (!is_leaf(node) && (nodes_[2 * node].tasks == 0 || nodes_[(2 * node) + 1].tasks == 0)) {
    node = (2 * node) + (nodes_[2 * node].tasks == 0 ? 1 : 0);
  }
  return node;
}

bool ReadyTree::may_win(std::size_t node) const {
  return *best_ < nodes_[node].bound;
}

void ReadyTree::score_leaf(std::size_t leaf) {
  Node& node = nodes_[leaf];
  node.bound = {score_.of(node.lead, level_.earliest_finish(node.lowest).finish), node.lowest};
  if (node.may_start_later) {
    node.may_start_later = times_.find_earliest(node.lowest, ready_of(leaf));
  }
}

void ReadyTree::probe(std::size_t node) {
  Node& own = nodes_[node];
  const Seconds finish = level_.earliest_finish_from(ready_of(node), own.work);
  Scored bound{score_.of(own.lead, finish), own.lowest};
  if (score_.lead) {
    // A task with more work finishes later by at least what the fastest target takes for that.
    const Seconds spare = own.spare_lead + own.work / top_speed_ - finish;
    bound.score = std::min(bound.score, (spare + (own.lead + finish) * kRoundingShare).value());
  }
  own.bound = score_.is_later_better ? bound : std::min(own.bound, bound);
}

void ReadyTree::search(std::size_t fork) {
  std::array sides{fork_below(2 * fork), fork_below((2 * fork) + 1)};
  for (const std::size_t side : sides) {
    if (!score_.is_later_better && !may_win(side)) {
      continue;
    }
    if (is_leaf(side)) {
      score_leaf(side);
      best_ = std::max(*best_, nodes_[side].bound);
    } else {
      probe(side);
    }
  }
  if (nodes_[sides[0]].bound < nodes_[sides[1]].bound) {
    std::swap(sides[0], sides[1]);
  }
  for (const std::size_t side : sides) {
    if (may_win(side)) {
      search(side);
    }
  }
  if (!score_.is_later_better) {
    gather_up(sides[0], fork + 1);
    gather_up(sides[1], fork);
  }
}

void ReadyTree::gather(std::size_t node) {
  const std::size_t left = (2 * node) + (nodes_[2 * node].tasks == 0 ? 1 : 0);
  const std::size_t right = (2 * node) + (nodes_[(2 * node) + 1].tasks == 0 ? 0 : 1);
  const Node& a = nodes_[left];
  const Node& b = nodes_[right];
  Node& own = nodes_[node];
  own.tasks = nodes_[2 * node].tasks + nodes_[(2 * node) + 1].tasks;
  own.lowest = std::min(a.lowest, b.lowest);
  own.work = score_.is_later_better ? b.work : a.work;
  own.lead = std::max(a.lead, b.lead);
  own.spare_lead = std::max(a.spare_lead, b.spare_lead);
  own.bound = std::min(own.bound, std::max(a.bound, b.bound));
  std::ranges::transform(ready_of(left), ready_of(right), ready_of(node).begin(),
                         [&](Seconds x, Seconds y) {
                           return score_.is_later_better ? std::max(x, y) : std::min(x, y);
                         });
}

// The node's ancestors, as far as their numbers are at least `top`.
void ReadyTree::gather_up(std::size_t node, std::size_t top) {
  for (node /= 2; node >= top; node /= 2) {
    gather(node);
  }
}

}  // namespace echelon
