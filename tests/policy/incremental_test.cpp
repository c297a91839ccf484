// Structures that spare a walk through all tasks, beside that walk.

#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "policy/queue/backfill_index.hpp"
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

}  // namespace
}  // namespace echelon::test
