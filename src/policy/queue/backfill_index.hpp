#pragma once

#include "policy/queue/queue_policy.hpp"

namespace echelon {

/// Finds the first waiting task that is narrow or short enough, without walking the queue: in time
/// that grows with the number of different widths, and only with the logarithm of its length.
class BackfillIndex {
 public:
  void insert(const WaitingTask& task);
  void erase(const WaitingTask& task);
  void clear() { lanes_.clear(); }

  /// Needs a task.
  std::size_t narrowest() const { return lanes_.begin()->first; }

  /// The order of the first task that is no wider than `any_work_width`, or else no wider than
  /// `short_width` with at most `short_work`.
  std::optional<std::uint64_t> first(std::size_t any_work_width, std::size_t short_width,
                                     Flops short_work) const;

 private:
  /// The tasks of one width, in order, under a binary tree of their least work.
  class Lane {
   public:
    void insert(std::uint64_t order, Flops work);
    void erase(std::uint64_t order);
    bool empty() const { return waiting_ == 0; }
    std::optional<std::uint64_t> first(Flops most_work) const;

   private:
    std::size_t capacity() const { return least_.size() / 2; }
    void set(std::size_t position, Flops work);
    bool has_left(std::size_t position) const {
      return least_[capacity() + position] == Flops::infinite();
    }
    void squeeze_in(std::uint64_t order, Flops work);
    void rebuild_with(std::uint64_t order, Flops work);

    std::vector<std::uint64_t> orders_;
    std::vector<Flops> least_;  ///< A heap from index 1. Tasks that have left are infinite.
    std::size_t waiting_ = 0;
    std::size_t likely_next_ = 0;  ///< To leave: the place after that of the last.
  };

  std::map<std::size_t, Lane> lanes_;
};

}  // namespace echelon
