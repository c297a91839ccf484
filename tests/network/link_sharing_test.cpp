#include "network/link_sharing.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "stats/random.hpp"

namespace echelon::test {
namespace {

struct PlainLink {
  double bandwidth = 0;
  bool is_shared = true;
};

struct PlainFlow {
  std::vector<LinkId> route;
  double weight = 1;
  double left = 0;
  FlowId id{};
  double rate = 0;
};

/// The rate per unit of weight at which the flows that have no rate yet would fill the link.
double filling_level(const PlainLink& link, LinkId id, const std::vector<PlainFlow>& flows) {
  double room = link.bandwidth;
  double weight = 0;
  for (const PlainFlow& flow : flows) {
    const auto crossings = static_cast<double>(std::ranges::count(flow.route, id));
    if (link.is_shared) {
      room -= crossings * flow.rate;
      weight += flow.rate == 0 ? crossings * flow.weight : 0;
    } else if (crossings > 0 && flow.rate == 0) {
      weight = std::max(weight, flow.weight);
    }
  }
  return weight > 0 ? room / weight : kNever.value();
}

/// Progressive filling from nothing, flow by flow.
void find_rates(const std::vector<PlainLink>& links, std::vector<PlainFlow>& flows) {
  for (PlainFlow& flow : flows) {
    flow.rate = 0;
  }
  while (std::ranges::count(flows, 0, &PlainFlow::rate) > 0) {
    std::pair fullest(kNever.value(), LinkId{});
    for (const LinkId id : IdRange(LinkId{}, links.size())) {
      fullest = std::min(fullest, {filling_level(links[index(id)], id, flows), id});
    }
    for (PlainFlow& flow : flows) {
      if (flow.rate == 0 && std::ranges::count(flow.route, fullest.second) > 0) {
        flow.rate = fullest.first * flow.weight;
      }
    }
  }
}

/// A LinkSharing, and plain lists to which the same is done.
class Twins {
 public:
  explicit Twins(std::uint64_t seed) : random_(seed, "sharing"), links_(1 + random_.below(12)) {
    for (PlainLink& link : links_) {
      link = {draw(), random_.below(6) > 0};
      sharing_.add_link(Bandwidth(link.bandwidth), link.is_shared);
    }
  }

  void change_something() {
    const std::size_t what = flows_.empty() ? 0 : random_.below(8);
    if (what < 5) {
      start();
    } else if (what == 5) {
      PlainFlow& flow = flows_[random_.below(flows_.size())];
      flow.weight = draw();
      sharing_.shape(flow.id, Bytes(flow.left), flow.weight);
    } else if (what == 6) {
      sharing_.stop(flows_.front().id);
      flows_.erase(flows_.begin());
    } else {
      const std::size_t link = random_.below(links_.size());
      links_[link].bandwidth = draw();
      sharing_.set_bandwidth(to_id<LinkId>(link), Bandwidth(links_[link].bandwidth));
    }
  }

  /// To the next end, or a part of the way.
  void advance() {
    find_rates(links_, flows_);
    double span = kNever.value();
    for (const PlainFlow& flow : flows_) {
      span = std::min(span, flow.left / flow.rate);
    }
    if (flows_.empty()) {
      EXPECT_EQ(sharing_.next_end(), kNever);
      return;
    }
    ASSERT_NEAR((sharing_.next_end() - sharing_.now()).value(), span, 1e-9);
    const bool is_whole = random_.below(3) == 0;
    span *= is_whole ? 1 : 0.25;
    sharing_.advance_to(is_whole ? sharing_.next_end() : sharing_.now() + Seconds(span));
    for (PlainFlow& flow : flows_) {
      flow.left -= flow.rate * span;
      ASSERT_NEAR(sharing_.left_of(flow.id).value(), flow.left, 1e-8);
    }
    ends_ = 0;
    sharing_.tell_ends();
    EXPECT_EQ(std::erase_if(flows_, [](const PlainFlow& flow) { return flow.left < 1e-9; }), ends_);
  }

 private:
  double draw() { return random_.uniform(1, 10); }

  void start() {
    PlainFlow flow{std::vector<LinkId>(1 + random_.below(4)), draw(), draw()};
    std::ranges::generate(flow.route, [&] { return to_id<LinkId>(random_.below(links_.size())); });
    flow.id = sharing_.start(flow.route, [this] { ++ends_; });
    sharing_.shape(flow.id, Bytes(flow.left), flow.weight);
    flows_.push_back(flow);
  }

  RandomStream random_;
  std::vector<PlainLink> links_;
  std::vector<PlainFlow> flows_;
  LinkSharing sharing_;
  std::size_t ends_ = 0;
};

TEST(LinkSharing, EqualsProgressiveFillingFromNothing) {
  for (std::uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Twins twins(seed);
    for (int step = 0; step < 100 && !HasFailure(); ++step) {
      twins.change_something();
      twins.advance();
    }
  }
}

// The flows of 10 bytes get 5 B/s each on one link, and the third has 1 B/s to itself.
TEST(LinkSharing, FlowsThatEndTogetherTellInTheOrderOfTheirStarts) {
  LinkSharing sharing;
  const LinkId slow = sharing.add_link(Bandwidth(1), true);
  const LinkId fast = sharing.add_link(Bandwidth(10), true);
  std::string told;
  for (const auto& [name, link, size] :
       {std::tuple('a', fast, 10), std::tuple('b', slow, 2), std::tuple('c', fast, 10)}) {
    sharing.shape(sharing.start(std::array{link}, [&told, own = name] { told += own; }),
                  Bytes(size), 3);
  }
  EXPECT_DOUBLE_EQ(sharing.next_end().value(), 2);
  sharing.advance_to(sharing.next_end());
  EXPECT_TRUE(sharing.has_flows(slow));
  sharing.tell_ends();
  EXPECT_EQ(told, "abc");
  EXPECT_FALSE(sharing.has_flows(slow));
}

}  // namespace
}  // namespace echelon::test
