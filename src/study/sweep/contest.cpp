#include "study/sweep/contest.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "io/text.hpp"
#include "stats/significance.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/study.hpp"

namespace echelon {
namespace {

/// Even with `tie` at zero, a lead must be more than the same sum rounded differently.
constexpr double kRoundingPercent = 1e-7;

bool is_clear_lead(const Sample& best, const Sample& other, std::size_t contestants,
                   const ContestRules& rules) {
  // Two points need not have a replication in which both have jobs of the figure's class.
  const Estimate lead = other.difference(best, *rules.figure).value_or(Estimate());
  const double tie = std::max(rules.tie_percent, kRoundingPercent) / 100;
  if (lead.mean <= tie * std::abs(best.estimate(*rules.figure)->mean)) {
    return false;
  }
  if (!lead.ci95) {
    return !rules.is_random;
  }
  const std::size_t pairs = std::min(best.successes(), other.successes());
  return lead.mean > *lead.ci95 * widening_for_best_of(contestants, pairs - 1);
}

}  // namespace

double tie_percent_in(const std::vector<Setting>& options) {
  const std::vector<Setting> given = with_key(options, "tie");
  if (given.empty()) {
    return ContestRules().tie_percent;
  }
  const std::string_view text = trimmed(given.back().text);
  const std::optional<double> percent =
      parse_number(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
  // A bare 0.05 might be meant as 5%.
  if (given.size() > 1 || !percent || *percent < 0 || (*percent > 0 && !text.ends_with('%'))) {
    refuse(given.back().origin,
           fmt::format("a tie is one percentage, such as 1%, not {}", in_quotes(text)));
  }
  return *percent;
}

std::vector<Standing> standings_of(const Contestants& contestants, const ContestRules& rules) {
  std::vector<Standing> standings;
  for (const auto& [point, sample] : contestants) {
    standings.push_back({point, *sample->estimate(*rules.figure), std::nullopt, false});
  }
  std::ranges::stable_sort(standings, {}, [](const Standing& each) { return each.value.mean; });
  for (Standing& standing : standings) {
    const Sample& best = *contestants.at(standings.front().point);
    const Sample& own = *contestants.at(standing.point);
    standing.behind_percent = own.percent_difference(best, *rules.figure);
    standing.is_beaten = is_clear_lead(best, own, contestants.size(), rules);
  }
  return standings;
}

std::string gap_text(const Standing& standing) {
  if (!standing.behind_percent) {
    return "above 0";
  }
  const double gap = standing.behind_percent->mean;
  if (gap < 100) {
    return fmt::format("{:+.{}f}%", gap, gap < 10 ? 1 : 0);
  }
  return FigureUnit().number(1 + (gap / 100), gap < 900 ? 1 : 0) + " times";
}

}  // namespace echelon
