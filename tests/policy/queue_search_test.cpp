// The structures in which backfilling searches for room, against plain scans.

#include <map>

#include <gtest/gtest.h>

#include "policy/queue/free_cores.hpp"
#include "policy/queue/openings.hpp"
#include "stats/random.hpp"

namespace echelon::test {
namespace {

Seconds whole_seconds(std::size_t count) {
  return Seconds(static_cast<double>(count));
}

struct CoreHold {
  std::size_t from = 0;
  std::size_t length = 0;
  std::uint32_t width = 0;
};

std::size_t first_second_with_room(const std::vector<CoreHold>& holds, const CoreHold& wanted,
                                   std::uint32_t cores) {
  std::size_t start = wanted.from;
  for (std::size_t second = start; second < start + wanted.length; ++second) {
    std::uint32_t used = wanted.width;
    for (const CoreHold& hold : holds) {
      used += hold.from <= second && second < hold.from + hold.length ? hold.width : 0;
    }
    start = used > cores ? second + 1 : start;
  }
  return start;
}

// The widths 2 and 133 share what earlier searches have learned.
TEST(FreeCores, FindsWhatAScanBySecondsFinds) {
  constexpr std::uint32_t kCores = 140;
  constexpr std::array<std::uint32_t, 6> kWidths{2, 30, 64, 70, 133, 140};
  RandomStream random(1, "holds");
  FreeCores free;
  free.reset(Seconds(), kCores, {{Seconds(), 30}, {Seconds(5), 64}, {Seconds(5), 2}}, Seconds(9));
  std::vector<CoreHold> holds{{0, 9, 30}, {0, 5, 64}, {0, 5, 2}};
  std::size_t now = 0;
  for (int round = 0; round < 5000; ++round) {
    while (holds.size() > 20 + random.below(30)) {
      std::swap(holds[random.below(holds.size())], holds.back());
      const auto [from, length, width] = holds.back();
      free.add(whole_seconds(from), whole_seconds(from + length), width);
      holds.pop_back();
    }
    if (random.below(20) == 0) {
      now += random.below(20);
      free.forget_before(whole_seconds(now));
    }
    CoreHold hold{now, 1 + random.below(12), kWidths.at(random.below(kWidths.size()))};
    hold.from = first_second_with_room(holds, hold, kCores);
    const Seconds bound = whole_seconds(now + random.below(300));
    const FreeCores::Fit fit = free.first_fit(hold.width, whole_seconds(hold.length), bound);
    const bool is_in_time = whole_seconds(hold.from + hold.length) < bound;
    ASSERT_EQ(fit.start, is_in_time ? whole_seconds(hold.from) : kNever) << round;
    if (is_in_time) {
      free.take(fit, hold.width);
      holds.push_back(hold);
    }
  }
}

TEST(Openings, FindWhatAScanFinds) {
  RandomStream random(1, "openings");
  const auto some = [&](std::size_t below) {
    return Resources{1 + static_cast<std::uint32_t>(random.below(below)), 0,
                     Bytes(static_cast<double>(random.below(below)))};
  };
  std::map<Openings::Opening, Resources> rooms;
  Openings openings([&](Openings::Opening opening) { return rooms.at(opening); });
  for (int round = 0; round < 5000; ++round) {
    if (round % 500 == 0) {
      rooms.clear();
      openings.clear();
    }
    const Openings::Opening added{whole_seconds(random.below(100)), to_id<HostId>(random.below(8))};
    rooms.emplace(added, some(16));
    openings.add(added);

    const Resources wanted = some(14);
    const auto barred = to_id<HostId>(random.below(8));
    const auto fits = [&](Openings::Opening opening) {
      return opening.second != barred && rooms.at(opening).covers(wanted);
    };
    const auto first =
        std::ranges::find_if(rooms, [&](const auto& entry) { return fits(entry.first); });
    ASSERT_EQ(openings.first(wanted, fits),
              first == rooms.end() ? std::nullopt : std::optional(first->first))
        << round;
    if (first != rooms.end()) {
      first->second -= wanted;
    }
  }
}

}  // namespace
}  // namespace echelon::test
