#include "policy/queue/backfill_index.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace echelon {

void BackfillIndex::Lane::set(std::size_t position, Flops work) {
  std::size_t node = capacity() + position;
  least_[node] = work;
  for (node /= 2; node > 0; node /= 2) {
    const Flops least = std::min(least_[2 * node], least_[(2 * node) + 1]);
    if (std::exchange(least_[node], least) == least) {
      return;
    }
  }
}

void BackfillIndex::Lane::rebuild_with(std::uint64_t order, Flops work) {
  std::vector<std::pair<std::uint64_t, Flops>> kept;
  for (std::size_t position = 0; position < orders_.size(); ++position) {
    if (!has_left(position)) {
      kept.emplace_back(orders_[position], least_[capacity() + position]);
    }
  }
  kept.insert(std::ranges::lower_bound(kept, order, {}, &std::pair<std::uint64_t, Flops>::first),
              {order, work});
  least_.assign(4 * std::bit_ceil(kept.size()), Flops::infinite());
  orders_.clear();
  for (const auto& [kept_order, kept_work] : kept) {
    least_[capacity() + orders_.size()] = kept_work;
    orders_.push_back(kept_order);
  }
  for (std::size_t node = capacity() - 1; node > 0; --node) {
    least_[node] = std::min(least_[2 * node], least_[(2 * node) + 1]);
  }
}

// A task that is tried again is among the oldest, and one from another cluster among the newest. So
// few others stand between its place and a vacant one.
void BackfillIndex::Lane::squeeze_in(std::uint64_t order, Flops work) {
  auto first = static_cast<std::size_t>(std::ranges::lower_bound(orders_, order) - orders_.begin());
  std::size_t distance = 0;
  while (!has_left(first + distance) && (distance >= first || !has_left(first - distance - 1))) {
    ++distance;
  }
  const bool moves_on = has_left(first + distance);
  first -= moves_on ? 0 : distance + 1;
  const std::size_t last = first + distance;
  orders_.resize(std::max(orders_.size(), last + 1));
  for (std::size_t step = 0; step <= distance; ++step) {
    const std::size_t position = moves_on ? first + step : last - step;
    std::swap(order, orders_[position]);
    std::swap(work, least_[capacity() + position]);
  }
  for (std::size_t low = (capacity() + first) / 2, high = (capacity() + last) / 2; low > 0;
       low /= 2, high /= 2) {
    for (std::size_t node = low; node <= high; ++node) {
      least_[node] = std::min(least_[2 * node], least_[(2 * node) + 1]);
    }
  }
}

void BackfillIndex::Lane::insert(std::uint64_t order, Flops work) {
  ++waiting_;
  if (orders_.size() == capacity()) {
    rebuild_with(order, work);
  } else if (order <= orders_.back()) {
    squeeze_in(order, work);
  } else {
    set(orders_.size(), work);
    orders_.push_back(order);
  }
}

void BackfillIndex::Lane::erase(std::uint64_t order) {
  --waiting_;
  if (likely_next_ >= orders_.size() || orders_[likely_next_] != order || has_left(likely_next_)) {
    likely_next_ =
        static_cast<std::size_t>(std::ranges::lower_bound(orders_, order) - orders_.begin());
  }
  set(likely_next_++, Flops::infinite());
}

std::optional<std::uint64_t> BackfillIndex::Lane::first(Flops most_work) const {
  if (least_[1] > most_work) {
    return std::nullopt;
  }
  std::size_t node = 1;
  while (node < capacity()) {
    node = least_[2 * node] <= most_work ? 2 * node : (2 * node) + 1;
  }
  return orders_[node - capacity()];
}

void BackfillIndex::insert(const WaitingTask& task) {
  lanes_[task.width].insert(task.order, task.work);
}

void BackfillIndex::erase(const WaitingTask& task) {
  const auto lane = lanes_.find(task.width);
  lane->second.erase(task.order);
  if (lane->second.empty()) {
    lanes_.erase(lane);
  }
}

std::optional<std::uint64_t> BackfillIndex::first(std::size_t any_work_width,
                                                  std::size_t short_width, Flops short_work) const {
  constexpr Flops kAnyWork{std::numeric_limits<double>::max()};
  std::optional<std::uint64_t> best;
  for (const auto& [width, lane] : lanes_) {
    if (width > std::max(any_work_width, short_width)) {
      break;
    }
    const std::optional<std::uint64_t> order =
        lane.first(width <= any_work_width ? kAnyWork : short_work);
    best = order && (!best || *order < *best) ? order : best;
  }
  return best;
}

}  // namespace echelon
