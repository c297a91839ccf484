#include "network/bundle.hpp"

#include <algorithm>

namespace echelon {
namespace {

// SimGrid's model CM02 weighs a flow by 1 ÷ latency, or as for one second if there is none. Only
// ratios matter. The limits keep a light flow from being lost in the rounding of a sum of weights.
double weight_for_latency(Seconds latency) {
  return 0.01 / (latency > Seconds() ? std::clamp(latency.value(), 1e-7, 100.0) : 1);
}

}  // namespace

Bundle::Bundle(const Links& links, Seconds latency, std::function<void()> due)
    : weight_(weight_for_latency(latency)), due_(std::move(due)) {
  for (const simgrid::s4u::Link* link : links) {
    links_.push_back(engine::id_of(*link));
  }
}

Bytes Bundle::add(TransferId transfer, Bytes size) {
  // A flow that has ended in this instant is about to say so, and the next one starts then.
  const bool has_ended = flow_ && !catch_up();
  members_.emplace(moved_ + size, transfer);
  if (!has_ended) {
    aim();
  }
  return moved_ + size;
}

bool Bundle::remove(TransferId transfer, Bytes mark) {
  const bool has_ended = !catch_up();
  if (has_ended && mark == members_.begin()->first) {
    return false;
  }
  members_.erase({mark, transfer});
  if (empty()) {
    engine::flows().stop(*flow_);
  } else if (!has_ended) {
    aim();
  }
  return true;
}

std::vector<TransferId> Bundle::take_arrived() {
  flow_.reset();
  moved_ = members_.begin()->first;
  std::vector<TransferId> arrived = take_up_to(moved_);
  if (!empty()) {
    aim();
  }
  return arrived;
}

Bundle::Remains Bundle::cut() {
  catch_up();
  engine::flows().stop(*flow_);
  return {take_up_to(moved_), take_up_to(Bytes::infinite())};
}

bool Bundle::catch_up() {
  const Bytes left = engine::flows().left_of(*flow_);
  moved_ = members_.begin()->first - left / static_cast<double>(members_.size());
  return left > Bytes();
}

std::vector<TransferId> Bundle::take_up_to(Bytes mark) {
  std::vector<TransferId> taken;
  for (; !empty() && members_.begin()->first <= mark; members_.erase(members_.begin())) {
    taken.push_back(members_.begin()->second);
  }
  return taken;
}

void Bundle::aim() {
  if (!flow_) {
    flow_ = engine::flows().start(links_, due_);
  }
  const auto count = static_cast<double>(members_.size());
  engine::flows().shape(*flow_, (members_.begin()->first - moved_) * count, weight_ * count);
}

}  // namespace echelon
