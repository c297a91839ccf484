#pragma once

#include "policy/list/ready_tree.hpp"

namespace echelon {

/// Picks the ready task whose earliest finish scores best. It scores tasks one by one until that
/// has cost as much as a ReadyTree would, and goes on with one if it can.
class FinishRanking {
 public:
  FinishRanking(Level& level, FinishScore score) : level_(level), score_(std::move(score)) {}

  /// It must be asked at every step.
  Scored take_best(const Frontier& frontier);

 private:
  bool can_use_tree() const;

  Level& level_;
  FinishScore score_;
  FallingScores heap_;
  std::optional<ReadyTree> tree_;
  std::size_t steps_ = 0;
  std::size_t scorings_ = 0;
};

}  // namespace echelon
