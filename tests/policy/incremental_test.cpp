// Structures that spare a walk through all tasks, beside that walk.

#include <algorithm>
#include <deque>
#include <random>

#include <gtest/gtest.h>

#include "policy/queue/backfill_index.hpp"
#include "policy/routing/router.hpp"
#include "policy/speculation/quantiles.hpp"

namespace echelon::test {
namespace {

double quantile_by_sorting(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double above = values[std::min(below + 1, values.size() - 1)];
  return values[below] + ((above - values[below]) * (position - static_cast<double>(below)));
}

TEST(GrowingSample, GivesTheQuantileOfAllValues) {
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    std::mt19937 random(seed);
    const auto value = [&] { return static_cast<double>(random() % (seed % 2 == 0 ? 5 : 1000)); };
    GrowingSample sample;
    std::vector<double> own;
    for (int step = 0; step < 60; ++step) {
      for (std::size_t count = random() % 4; count > 0; --count) {
        sample.add(own.emplace_back(value()));
      }
      std::vector<double> passing((own.empty() ? 1 : 0) + (random() % 12));
      std::ranges::generate(passing, value);
      std::vector<double> all = own;
      all.insert(all.end(), passing.begin(), passing.end());
      const double share = static_cast<double>((seed % 3 == 0 ? random() : seed) % 5) / 4;
      ASSERT_EQ(sample.quantile_with(passing, share), quantile_by_sorting(all, share)) << seed;
    }
  }
}

TEST(BackfillIndex, FindsTheFirstShortTaskInWhateverOrderTasksCome) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto work = [&] { return Flops(static_cast<double>(random() % 50)); };
    BackfillIndex index;
    TaskLine line;
    for (std::uint64_t step = 0; step < 600; ++step) {
      const std::uint64_t order = random() % (1 + (step / (1 + (seed % 4))));
      if (const auto waiting = line.extract(order)) {
        index.erase(waiting.mapped());
      } else {
        index.insert(line[order] = {order, {}, {}, work()});
      }
      const Flops most = work();
      const auto first =
          std::ranges::find_if(line, [&](const auto& entry) { return entry.second.work <= most; });
      ASSERT_EQ(index.first(0, 1, most),
                first == line.end() ? std::nullopt : std::optional(first->first))
          << seed;
    }
  }
}

// A saving of nothing at each target makes the router scan them all.
TEST(Router, ChoosesAmongManyClustersAsAScanDoes) {
  constexpr std::size_t kTargets = 45;
  const std::vector<Seconds> no_savings(kTargets);
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    Router router(kTargets);
    const auto describe = [&](std::size_t target) {
      const std::size_t cores = random() % 5;
      const auto speed = static_cast<double>(cores * (1 + (random() % (1 + (seed % 3)))));
      router.describe(to_id<TargetId>(target), Speed(speed), cores);
    };
    for (std::size_t target = 0; target < kTargets; ++target) {
      describe(target);
    }
    std::deque<std::tuple<TargetId, WaitingTask, std::optional<Seconds>>> sent;
    for (std::uint64_t step = 0; step < 400; ++step) {
      const Seconds now(static_cast<double>(step) / 10);
      const Flops work(static_cast<double>(random() % 6));
      const WaitingTask task{step, {}, {}, work, static_cast<std::uint32_t>(1 + (random() % 5))};
      const std::optional<TargetId> target = router.choose(task, now, {});
      ASSERT_EQ(target, router.choose(task, now, {}, no_savings)) << seed;
      if (target) {
        router.sent(*target, task);
        sent.emplace_back(*target, task, seed % 2 == 0 ? std::nullopt : std::optional(now));
      }
      if (target && seed % 2 != 0) {
        router.started(*target, task, now);
      }
      if (random() % 2 == 0 && !sent.empty()) {
        const auto& [from, done, start] = sent.front();
        router.left(from, done, start);
        sent.pop_front();
      }
      describe(random() % kTargets);
    }
  }
}

}  // namespace
}  // namespace echelon::test
