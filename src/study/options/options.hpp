#pragma once

#include "study/options/contender.hpp"
#include "study/sweep/baseline_check.hpp"
#include "study/sweep/sweep.hpp"

namespace echelon {

enum class Advice : std::uint8_t {
  kChange,
  kKeep,         ///< Today's cluster meets the goals; without goals, nothing is clearly better.
  kNothingMeets  ///< Within the budget.
};

/// A study's options beside today's cluster. Its plan must outlive it.
struct OptionsResult {
  const OptionsPlan& plan;
  Summary runs;
  /// Today's cluster, each option, and the best mix if the search has one.
  std::vector<Contender> contenders = {};
  Yardstick yardstick = {};
  Advice advice = Advice::kNothingMeets;
  std::size_t chosen = 0;              ///< If nothing meets the goals, the nearest.
  std::vector<std::size_t> tied = {};  ///< The others that cannot be told apart from it.
  std::optional<LogCheck> backtest = {};
  std::size_t failures = 0;  ///< Runs of the contenders.
  std::vector<std::string> warnings = {};

  /// The log's own waits show that the choice cannot be relied on.
  bool is_belied() const { return backtest && backtest->belies_answer(); }
  /// Unlike all `runs`, these do not depend on how many processes searched the mixes.
  std::vector<const RunRecord*> contenders_runs() const;
  bool recommends() const { return advice != Advice::kNothingMeets && !is_belied(); }
};

/// Does the runs that the folder lacks, or all of them if there is no folder. `options` are of a
/// whole sweep; a shard is a sweep() of the plan's. Throws InputError.
OptionsResult weigh_options(const OptionsPlan& plan, SweepOptions options);

std::string to_json(const OptionsResult& result);
/// For a Page.
std::string options_report(const OptionsResult& result, const std::string& command);

}  // namespace echelon
