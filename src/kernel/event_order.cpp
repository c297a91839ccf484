#include "kernel/event_order.hpp"

#include <functional>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace echelon {
namespace {

// So many events are quick enough in a heap.
constexpr std::size_t kFewEvents = 64;

}  // namespace

void EventOrder::push_near(const DueEvent& event) {
  near_.push_back(event);
  std::push_heap(near_.begin(), near_.end(), std::greater());
  // The horizon lies too far off. Since the heap has to hold a share of all events first, the work
  // of drawing it in is constant for each.
  if (near_.size() > kFewEvents + ((sorted_.size() + far_.size()) / 4)) {
    for (Events* events : {&sorted_, &near_}) {
      far_.insert(far_.end(), events->begin(), events->end());
      events->clear();
    }
    sort_nearest(1);
  }
}

void EventOrder::refill() {
  if (!near_.empty()) {
    sorted_.push_back(near_.front());
    std::pop_heap(near_.begin(), near_.end(), std::greater());
    near_.pop_back();
  } else if (!far_.empty()) {
    sort_nearest(std::max(kFewEvents, far_.size() / 3));
  }
}

void EventOrder::sort_nearest(std::size_t count) {
  const auto first = far_.end() - static_cast<std::ptrdiff_t>(std::min(count, far_.size()));
  std::nth_element(far_.begin(), first, far_.end(), std::greater());
  sorted_.assign(first, far_.end());
  far_.erase(first, far_.end());
  boost::sort::pdqsort_branchless(sorted_.begin(), sorted_.end(), std::greater());
  horizon_ = far_.empty() ? kNoHorizon : sorted_.front().key();
  unseen_ = sorted_.size();
}

}  // namespace echelon
