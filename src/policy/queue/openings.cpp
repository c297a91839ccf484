#include "policy/queue/openings.hpp"

#include <algorithm>
#include <utility>

namespace echelon {

void Openings::clear() {
  known_.clear();
  later_.clear();
  is_heap_ = false;
}

void Openings::add(Opening opening) {
  if (known_.empty() || opening >= known_.back().opening) {
    later_.push_back(opening);
    if (is_heap_) {
      std::ranges::push_heap(later_, std::greater());
    }
    return;
  }
  const Resources room = room_(opening);
  auto next = std::ranges::upper_bound(known_, opening, {}, &Known::opening);
  next = known_.insert(next, {opening, room, next->most});
  for (; next != known_.end() && !next->most.covers(room); ++next) {
    next->most = most_of(next->most, room);
  }
}

bool Openings::learn_next() {
  if (later_.empty()) {
    return false;
  }
  if (!std::exchange(is_heap_, true)) {
    std::ranges::make_heap(later_, std::greater());
  }
  std::ranges::pop_heap(later_, std::greater());
  known_.push_back({later_.back(), room_(later_.back()), {}});
  later_.pop_back();
  return true;
}

std::optional<Openings::Opening> Openings::first(const Resources& wanted,
                                                 const std::function<bool(Opening)>& fits) {
  const auto first = std::ranges::partition_point(
      known_, [&](const Known& known) { return !known.most.covers(wanted); });
  auto at = static_cast<std::size_t>(first - known_.begin());
  Resources most = at == 0 ? Resources() : known_[at - 1].most;
  for (; at < known_.size() || learn_next(); ++at) {
    Known& known = known_[at];
    const bool may_fit = known.room.covers(wanted);
    const bool does_fit = may_fit && fits(known.opening);
    if (may_fit && !does_fit) {
      known.room = room_(known.opening);
    }
    if (!most.covers(known.room)) {
      most = most_of(most, known.room);
    }
    known.most = most;
    if (does_fit) {
      return known.opening;
    }
  }
  return std::nullopt;
}

}  // namespace echelon
