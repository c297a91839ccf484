#include "study/sweep/best_point.hpp"

#include <algorithm>
#include <array>

#include "study/sweep/columns.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon {
namespace {

/// Parts of the names of figures that nobody wants least of.
constexpr auto kWordsOfGains = std::to_array<std::string_view>(
    {"utilization", "completed", "measured", "speedup", "share", "within", "backups_won"});

const Figure* figure_to_minimize(const Summary& summary) {
  const Design& design = summary.design();
  if (design.minimized() != nullptr) {
    return design.minimized();
  }
  const auto is_gain = [&](const Figure* column) {
    const auto goal = std::ranges::find(design.goals(), column, &Goal::figure);
    if (goal != design.goals().end()) {
      return !goal->is_upper;
    }
    return std::ranges::any_of(kWordsOfGains, [&](std::string_view word) {
      return column->name.find(word) != std::string_view::npos;
    });
  };
  const std::vector<const Figure*> columns = sweep_columns(summary);
  const auto first = std::ranges::find_if_not(columns, is_gain);
  return first == columns.end() ? nullptr : *first;
}

}  // namespace

BestPoint::BestPoint(const Summary& summary) {
  const Design& design = summary.design();
  may_be_chance = design.is_random() && design.replications() == 1;
  rules = {figure_to_minimize(summary), design.tie_percent(), design.is_random() && !may_be_chance};
  Contestants contestants = summary.sound_points();
  drop_losers_of_jobs(contestants, design.goals());
  for (const PointId point : design.grid().points()) {
    const Sample& sample = summary.sample(point);
    const bool is_whole = sample.successes() > 0 && sample.failures() == 0;
    if (is_whole ? !contestants.contains(point)
                 : sample.has_empty_run() || !lost_jobs_text(sample).empty()) {
      left_out.insert(point);
    }
  }
  if (rules.figure == nullptr || design.grid().size() == 1 || design.has_cases()) {
    return;
  }
  std::erase_if(contestants, [&](const auto& entry) {
    return !entry.second->estimate(*rules.figure) ||
           (!design.goals().empty() && !summary.meets_goals(entry.first));
  });
  ranking = standings_of(contestants, rules);
}

std::vector<Standing> BestPoint::ties() const {
  std::vector<Standing> tied;
  std::ranges::copy_if(ranking, std::back_inserter(tied), [&](const Standing& standing) {
    return !standing.is_beaten && standing.point != ranking.front().point;
  });
  return tied;
}

}  // namespace echelon
