#include "study/waits/verdict.hpp"

#include <cmath>

#include <fmt/core.h>

namespace echelon {
namespace {

// Smaller classes are off by chance, and single users too.
constexpr double kLargeClassShare = 0.1;
constexpr std::uint64_t kLargeClassJobs = 30;
constexpr double kFewRejected = 0.01;

/// Errors that cancel can leave the mean right. This names the largest.
std::string class_that_is_off(const LogBacktest& backtest) {
  std::string text;
  double most = 0;
  for (const WaitTable& table : backtest.tables) {
    for (const auto& [name, waits] : table.rows) {
      const auto jobs = static_cast<double>(waits.jobs);
      const auto all_jobs = static_cast<double>(backtest.all.jobs);
      const bool is_large = jobs >= kLargeClassShare * all_jobs ||
                            std::max(waits.logged.mean, waits.simulated.mean) * jobs >=
                                backtest.all.logged.mean * all_jobs * kLargeClassShare;
      const double size = std::abs(waits.missing().value());
      if (table.key != "user" && is_large && waits.jobs >= kLargeClassJobs && size > most &&
          !waits.mean_gap().is_within(WaitGap::kRough)) {
        most = size;
        text = fmt::format("for the {} {} it is {}", table.heading, in_quotes(name),
                           waits.mean_gap().text());
      }
    }
  }
  return text;
}

/// What keeps a replay with a close mean from being close.
std::string reservation_about(const LogBacktest& backtest) {
  if (static_cast<double>(backtest.rejected) >
      kFewRejected * static_cast<double>(backtest.all.jobs + backtest.rejected)) {
    return fmt::format("that is without the jobs that it rejects, {} of them", backtest.rejected);
  }
  if (!backtest.all.p95_gap().is_within(WaitGap::kRough)) {
    return "the 95th percentile is " + backtest.all.p95_gap().text();
  }
  return class_that_is_off(backtest);
}

}  // namespace

void judge_waits(LogBacktest& backtest) {
  const WaitGap gap = backtest.all.mean_gap();
  const std::string but = reservation_about(backtest);
  if (!gap.is_within(WaitGap::kRough)) {
    backtest.verdict = Closeness::kFar;
    backtest.summary =
        fmt::format("The replay is far from the log: its mean wait is {}. {}", gap.text(),
                    backtest.is_within_chance()
                        ? "This period is too short to say whether the scenario is wrong."
                        : fmt::format("Expect the waits that this scenario predicts to be too {}.",
                                      gap.simulated < gap.logged ? "short" : "long"));
  } else if (!gap.is_within(WaitGap::kClose) || !but.empty()) {
    backtest.verdict = Closeness::kRough;
    backtest.summary = fmt::format(
        "The replay is a rough match for the log: its mean wait is {}{}{}. Take the waits that "
        "this scenario predicts as a guide only.",
        gap.text(), but.empty() ? "" : ", and ", but);
  } else {
    backtest.verdict = Closeness::kClose;
    backtest.summary =
        fmt::format("The replay is close to the log: its mean wait is {}.", gap.text());
  }
  if (const std::optional<ChanceRange>& chance = backtest.chance;
      chance && duration_text(chance->least) != duration_text(chance->most)) {
    backtest.summary += fmt::format(
        " Depending only on when Slurm's scheduling cycles happen to start, the mean wait ranges "
        "from {} to {} in {} replays.",
        duration_text(chance->least), duration_text(chance->most), chance->replays);
  }
}

}  // namespace echelon
