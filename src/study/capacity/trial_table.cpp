#include "study/capacity/trial_table.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "observe/asked_figures.hpp"
#include "study/sweep/class_figures.hpp"

namespace echelon {
namespace {

constexpr int kMostDecimals = 4;

std::string with_symbol(const std::string& heading, const FigureUnit& unit) {
  return unit.symbol.empty() ? heading : fmt::format("{} ({})", heading, unit.symbol);
}

/// Enough for three digits of a goal's limit, or else of the largest value.
int decimals_for(const Figure& figure, const FigureUnit& unit, const CapacityResult& result) {
  double size = 0;
  bool is_whole = figure.is_count && unit.size == 1;
  for (const auto& [point, trial] : result.curve) {
    const Estimate estimate = trial.sample.estimate(figure).value_or(Estimate());
    size = std::max(size, std::abs(estimate.mean));
    is_whole = is_whole && estimate.ci95.value_or(0) == 0;
  }
  for (const Goal& goal : result.goals) {
    if (goal.limit > 0 && parts_of(*goal.figure).stem == parts_of(figure).stem) {
      size = goal.limit;
    }
  }
  return is_whole || size == 0
             ? 0
             : std::clamp(2 - static_cast<int>(std::floor(std::log10(size / unit.size))), 0,
                          kMostDecimals);
}

class TableMaker {
 public:
  TableMaker(const CapacityResult& result, const Tried& tried, TrialTable& table)
      : result_(result), tried_(tried), table_(table) {}

  void add_variables() {
    const std::vector<Variable>& variables = result_.grid.variables();
    for (std::size_t place = 0; place < variables.size(); ++place) {
      add(variables[place].name, variables[place].name,
          [&](PointId point) { return result_.grid.values(point)[place]; });
    }
  }

  void add_totals() {
    const auto hosts = [&](PointId point) { return result_.names.at(point).hosts; };
    if (any_point([&](PointId point) {
          return hosts(point) &&
                 result_.grid.values(point) != std::vector{std::to_string(*hosts(point))};
        })) {
      add("hosts in all", "Hosts in all", [&](PointId point) {
        return hosts(point) ? FigureUnit().number(static_cast<double>(*hosts(point)), 0) : "-";
      });
    }
    if (result_.quest == Quest::kTree) {
      add("levels", "Levels",
          [&](PointId point) { return std::to_string(tried_.curve.at(point).levels); });
    }
  }

  void add_months() {
    if (!any_point([&](PointId point) { return judgement(point).months.has_value(); })) {
      return;
    }
    add("met in", "Met in", [&](PointId point) {
      const std::optional<MonthsMet>& months = judgement(point).months;
      return months ? fmt::format("{} of {}", months->met, months->months) : "-";
    });
    table_.note = fmt::format(
        "± is a 95% interval of the mean. The goal is checked against the judged value: the figure "
        "is at least that good in {}.",
        months_needed(tried_.replications, result_.periods));
  }

  void add_figure(const Figure& figure) {
    const FigureUnit unit = unit_in(result_, figure);
    const int decimals = decimals_for(figure, unit, result_);
    add(with_symbol(std::string(figure.name), unit),
        with_symbol(capitalized(words_of(figure)), unit), [&](PointId point) {
          const std::optional<Estimate> estimate = tried_.curve.at(point).sample.estimate(figure);
          return !estimate
                     ? "-"
                     : unit.number(estimate->mean, decimals) +
                           (estimate->ci95 ? " ± " + unit.number(*estimate->ci95, decimals) : "");
        });
    for (std::size_t goal = 0; goal < result_.goals.size() && tried_.replications > 1; ++goal) {
      if (result_.goals[goal].figure == &figure) {
        add(with_symbol("judged", unit), with_symbol("Judged", unit), [&](PointId point) {
          const std::optional<double> bound = judgement(point).bounds[goal];
          return bound ? unit.number(*bound, decimals) : "-";
        });
      }
    }
  }

  void add_standings() {
    add("behind", "Behind", [&](PointId point) {
      const auto standing = std::ranges::find(result_.ranking, point, &Standing::point);
      if (standing == result_.ranking.end() || point == result_.answer) {
        return std::string("-");
      }
      const std::optional<Estimate>& behind = standing->behind_percent;
      return (behind ? fmt::format("{:+.1f}%", behind->mean) : "-") +
             (behind && behind->ci95 ? fmt::format(" ± {:.1f}", *behind->ci95) : "") +
             (standing->is_beaten ? "" : ", tied");
    });
  }

 private:
  const Judgement& judgement(PointId point) const { return tried_.curve.at(point).judgement; }

  template <class Test>
  bool any_point(const Test& test) const {
    return std::ranges::any_of(std::views::keys(tried_.curve), test);
  }

  template <class Cell>
  void add(std::string heading, std::string title, const Cell& cell) {
    TrialTable::Column column{std::move(heading), std::move(title)};
    std::ranges::transform(table_.points, std::back_inserter(column.cells), cell);
    table_.columns.push_back(std::move(column));
  }

  const CapacityResult& result_;
  const Tried& tried_;
  TrialTable& table_;
};

}  // namespace

std::vector<const Figure*> capacity_columns(const CapacityResult& result) {
  const std::vector<const RunRecord*> runs = result.runs();
  std::vector<const Figure*> columns;
  const auto add = [&](const Figure* figure) {
    if (figure != nullptr && std::ranges::count(columns, figure) == 0) {
      columns.push_back(figure);
    }
  };
  add(result.objective);
  add(result.traded);
  for (const Goal& goal : result.goals) {
    add(goal.figure);
    std::ranges::for_each(apart_by_kind(*goal.figure, runs), add);
  }
  std::ranges::for_each(result.shown, add);
  if (result.shown.empty() && !apart_by_kind(figure("mean_wait"), runs).empty()) {
    add(&figure_for(figure("mean_wait"), JobClass::of_kind(true)));
  }
  if (result.shown.empty() && result.quest == Quest::kTree) {
    add(&figure("master_busy"));
    add(&figure("submaster_busy"));
  } else if (result.shown.empty()) {
    for (const Figure* usual : {&figure("utilization"), &figure("cost"), &figure("energy_kwh")}) {
      add(runs.back()->value(*usual) ? usual : nullptr);
    }
  }
  return columns;
}

FigureUnit unit_in(const CapacityResult& result, const Figure& figure) {
  const Sample& typical =
      result.curve.at(result.answer.value_or(result.best.value_or(result.curve.rbegin()->first)))
          .sample;
  const Figure& of_all = figure_for(figure, JobClass());
  double amount =
      typical.estimate(of_all).value_or(typical.estimate(figure).value_or(Estimate())).mean;
  const std::optional<WaitGap> gap = result.log_check ? result.log_check->mean_wait : std::nullopt;
  if (of_all.name == "mean_wait" && (gap || result.crowding)) {
    amount = std::max(gap.value_or(WaitGap()).logged,
                      result.crowding.value_or(Crowding()).beside_workflows)
                 .value();
  }
  return unit_of(figure, result.goals, amount);
}

std::string_view verdict_text(const Judgement& judgement) {
  if (judgement.flaw != Flaw::kNone) {
    return text_of(judgement.flaw);
  }
  return judgement.meets ? "met" : "missed";
}

TrialTable::TrialTable(const CapacityResult& result, const Tried& tried, std::vector<PointId> shown)
    : points(std::move(shown)) {
  if (tried.replications > 1) {
    note = fmt::format("± is a 95% interval over {} replications.{}", tried.replications,
                       result.goals.empty() ? "" : " The judged value is its worse end.");
  }
  for (const PointId point : points) {
    const Judgement& judgement = tried.curve.at(point).judgement;
    verdicts.emplace_back(result.goals.empty() ? text_of(judgement.flaw) : verdict_text(judgement));
  }
  TableMaker maker(result, tried, *this);
  maker.add_variables();
  maker.add_totals();
  maker.add_months();
  for (const Figure* figure : capacity_columns(result)) {
    maker.add_figure(*figure);
  }
  if (result.quest == Quest::kTree) {
    maker.add_standings();
  }
}

std::vector<PointId> points_in_order(const CapacityResult& result, const Tried& tried) {
  std::vector<PointId> points;
  std::ranges::transform(result.ranking, std::back_inserter(points), &Standing::point);
  for (const auto& [point, trial] : tried.curve) {
    if (std::ranges::count(result.ranking, point, &Standing::point) == 0) {
      points.push_back(point);
    }
  }
  return points;
}

}  // namespace echelon
