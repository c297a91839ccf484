#include "kernel/event_order.hpp"

#include <set>
#include <tuple>

#include <gmock/gmock.h>

#include "stats/random.hpp"

namespace echelon::test {
namespace {

/// An EventOrder beside a sorted set of the same events.
class CheckedOrder {
 public:
  void push(Seconds time, EventKind kind) {
    order_.push(time, kind, {pushed_});
    expected_.emplace(time.value(), kind, pushed_++);
  }

  /// Returns the event's time.
  Seconds pop() {
    const DueEvent next = order_.next();
    EXPECT_EQ(std::tuple(next.time.value(), next.kind(), next.subject.front()), *expected_.begin());
    expected_.erase(expected_.begin());
    order_.pop();
    EXPECT_EQ(order_.empty(), expected_.empty());
    for (const DueEvent& event : order_.preview()) {
      ++previewed_;
      EXPECT_TRUE(expected_.contains({event.time.value(), event.kind(), event.subject.front()}));
    }
    return next.time;
  }

  bool empty() const { return expected_.empty(); }
  std::size_t previewed() const { return previewed_; }

 private:
  EventOrder order_;
  std::set<std::tuple<double, EventKind, std::uint32_t>> expected_;
  std::uint32_t pushed_ = 0;
  std::size_t previewed_ = 0;
};

TEST(EventOrder, GoesByTimeThenKindThenCause) {
  for (const double spread : {0.0, 3.0, 1000.0, 1e9}) {
    RandomStream random(1, "events");
    CheckedOrder events;
    Seconds now;
    for (int round = 0; round < 200 && !HasFailure(); ++round) {
      for (std::size_t left = random.below(round % 20 == 0 ? 3000 : 100); left > 0; --left) {
        const double reach = random.below(3) == 0 ? spread / 100 : spread;
        events.push(now + Seconds(std::floor(random.uniform(0, 1) * reach)),
                    static_cast<EventKind>(random.below(5)));
      }
      for (std::size_t left = random.below(250); left > 0 && !events.empty(); --left) {
        now = events.pop();
      }
    }
    while (!events.empty() && !HasFailure()) {
      events.pop();
    }
  }
}

TEST(EventOrder, PreviewsMostOfALongQueue) {
  RandomStream random(1, "events");
  CheckedOrder events;
  for (int event = 0; event < 10'000; ++event) {
    events.push(Seconds(random.uniform(0, 1000)), EventKind::kAttemptDue);
  }
  while (!events.empty()) {
    events.pop();
  }
  EXPECT_THAT(events.previewed(), testing::AllOf(testing::Gt(7000U), testing::Le(10'000U)));
}

}  // namespace
}  // namespace echelon::test
