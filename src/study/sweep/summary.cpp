#include "study/sweep/summary.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "io/plural.hpp"
#include "observe/trace_csv.hpp"
#include "study/sweep/class_figures.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/hidden_misses.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon {
namespace {

constexpr auto kFixedColumns = std::to_array<std::string_view>(
    {"replication", "seed", "status", "error", "release", "runs", "failed_runs", "meets_goals"});

bool names_a_column(std::string_view name) {
  return std::ranges::count(kFixedColumns, name) > 0 ||
         std::ranges::count(figures(), name, &Figure::name) > 0 || name.ends_with("_ci95") ||
         name.ends_with("_diff") || name.ends_with("_diff_percent");
}

std::string next_headings(const Figure& figure, std::initializer_list<const char*> endings) {
  std::string text;
  for (const char* ending : endings) {
    text += ',' + csv_field(std::string(figure.name) + ending);
  }
  return text;
}

std::string next_field(std::optional<double> number) {
  return number ? fmt::format(",{}", *number) : ",";
}

std::string next_fields(const std::optional<Estimate>& estimate) {
  return estimate ? next_field(estimate->mean) + next_field(estimate->ci95) : ",,";
}

}  // namespace

Summary::Summary(Design design, RunRecords records)
    : design_(std::move(design)), records_(std::move(records)) {
  for (const PointId point : design_.grid().points()) {
    const Sample& added = samples_.emplace_back(records_, point, design_.wanted(records_, point));
    runs_.insert(runs_.end(), added.runs().begin(), added.runs().end());
  }
  figures_ = figures_of(runs_);
  shedders_ = shedders_among(sound_points(), design_.goals());
}

Contestants Summary::sound_points() const {
  Contestants points;
  for (const PointId point : design_.grid().points()) {
    const Sample& own = sample(point);
    if (own.successes() > 0 && own.failures() == 0 && !own.has_empty_run()) {
      points.emplace(point, &own);
    }
  }
  return points;
}

bool Summary::meets_goals(PointId point) const {
  return !shedders_.contains(point) && meets(sample(point), design_.goals());
}

std::string Summary::flaw_text(PointId point) const {
  const std::string loss = lost_jobs_text(sample(point));
  const Flaw flaw = judge(sample(point), design_.goals()).flaw;
  return loss.empty() && flaw != Flaw::kRunsFailed ? std::string(text_of(flaw)) : loss;
}

std::size_t Summary::failures() const {
  return static_cast<std::size_t>(std::ranges::count_if(runs_, &RunRecord::has_failed));
}

std::vector<std::string> Summary::warnings() const {
  std::vector<std::string> all = warnings_of(design_.grid(), runs_);
  std::ranges::move(warnings_of_lost_jobs(design_.grid(), runs_), std::back_inserter(all));
  const auto too_wide = std::ranges::count_if(
      samples_, [&](const Sample& sample) { return design_.excess(sample) > 1; });
  if (too_wide > 0) {
    all.push_back(
        fmt::format("{} of {} did not reach the precision; a point stops at {} replications, or "
                    "when a run fails",
                    too_wide, counted(samples_.size(), "point"), design_.max_replications()));
  }
  std::vector<const Figure*> asked = design_.shown();
  if (design_.minimized() != nullptr) {
    asked.push_back(design_.minimized());
  }
  std::ranges::transform(design_.goals(), std::back_inserter(asked), &Goal::figure);
  std::ranges::transform(design_.precisions(), std::back_inserter(asked), &Precision::figure);
  std::set<std::string_view> absent;
  for (const Figure* figure : asked) {
    if (std::ranges::count(figures_, figure) == 0 && absent.insert(figure->name).second) {
      all.push_back(fmt::format("no run has the figure {}", printable(figure->name)));
    }
  }
  std::ranges::move(warnings_of_mixed_goals(design_.goals(), runs_), std::back_inserter(all));
  for (const PointId point : design_.grid().points()) {
    if (const std::string hidden = hidden_misses(sample(point), design_.goals());
        !hidden.empty() && meets_goals(point)) {
      const std::string label = design_.grid().label(point);
      all.push_back(printable(fmt::format("the goals are met{}{}, but {}",
                                          label.empty() ? "" : " at ", label, hidden)));
      break;
    }
  }
  std::ranges::move(warnings_of_few_months(judge(samples_.front(), design_.goals())),
                    std::back_inserter(all));
  const auto growing = std::ranges::count_if(samples_, [&](const Sample& sample) {
    return judge(sample, design_.goals()).flaw == Flaw::kBacklogGrows;
  });
  if (growing > 0) {
    all.push_back(fmt::format("the backlog keeps growing at {} of {}, so {} no goal", growing,
                              counted(samples_.size(), "point"),
                              plural(growing, "it meets", "they meet")));
  }
  return all;
}

std::string Summary::variable_headings() const {
  std::string text;
  for (const Variable& variable : design_.grid().variables()) {
    text += csv_field((names_a_column(variable.name) ? "vary." : "") + variable.name) + ',';
  }
  return text;
}

std::string Summary::variable_fields(PointId point) const {
  std::string text;
  for (const std::string& value : design_.grid().values(point)) {
    const bool is_negative_number =
        value.starts_with('-') && parse_number(value) && value.back() > ' ';
    text += (is_negative_number ? value : csv_field(value)) + ',';
  }
  return text;
}

std::string Summary::runs_csv() const {
  std::string text = variable_headings() + "replication,seed,status";
  for (const Figure* figure : figures_) {
    text += next_headings(*figure, {""});
  }
  text += ",error,release\n";
  for (const RunRecord* run : runs_) {
    text += fmt::format("{}{},{},{}", variable_fields(run->id.point), run->id.replication + 1,
                        run->seed, name_of(run->status));
    for (const Figure* figure : figures_) {
      text += next_field(run->value(*figure));
    }
    text += ',' + csv_field(run->error) + ',' + run->release + '\n';
  }
  return text;
}

std::string Summary::summary_csv() const {
  const std::vector<Goal>& goals = design_.goals();
  const std::vector<const Figure*> compared =
      samples_.size() > 1 ? figures_ : std::vector<const Figure*>();
  std::string text =
      variable_headings() + "runs,failed_runs" + (goals.empty() ? "" : ",meets_goals");
  for (const Figure* figure : figures_) {
    text += next_headings(*figure, {"", "_ci95"});
  }
  for (const Figure* figure : compared) {
    text += next_headings(*figure, {"_diff", "_diff_ci95", "_diff_percent", "_diff_percent_ci95"});
  }
  text += '\n';
  for (const PointId point : design_.grid().points()) {
    const Sample& own = sample(point);
    text += fmt::format("{}{},{}", variable_fields(point), own.successes(), own.failures());
    text += goals.empty() ? "" : fmt::format(",{}", meets_goals(point));
    for (const Figure* figure : figures_) {
      text += next_fields(own.estimate(*figure));
    }
    for (const Figure* figure : compared) {
      text += next_fields(own.difference(baseline(point), *figure));
      text += next_fields(own.percent_difference(baseline(point), *figure));
    }
    text += '\n';
  }
  return text;
}

}  // namespace echelon
