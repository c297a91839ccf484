#include "study/sweep/class_figures.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "observe/asked_figures.hpp"
#include "study/sweep/design.hpp"

namespace echelon {
namespace {

void add_asked(std::vector<const Figure*>& asked, const Figure& figure) {
  if (figure.parts != nullptr && std::ranges::count(asked, &figure) == 0) {
    asked.push_back(&figure);
  }
}

/// Whether many jobs of one kind can hide the other kind in it.
bool blends_kinds(const Figure& figure) {
  const FigureParts parts = parts_of(figure);
  const bool is_of_both = parts.form == FigureParts::Form::kShareWithin ||
                          parts.stem.ends_with("_wait") || parts.stem.ends_with("_turnaround") ||
                          parts.stem == "mean_bounded_slowdown";
  return is_of_both && parts.jobs.is_all() && !parts.stem.starts_with("max_");
}

}  // namespace

std::vector<const Figure*> asked_figures(const std::vector<Setting>& options) {
  std::vector<const Figure*> asked;
  for (const Goal& goal : goals_in(options)) {
    add_asked(asked, *goal.figure);
    if (const JobClass jobs = parts_of(*goal.figure).jobs; !jobs.is_all()) {
      add_asked(asked, figure_for(figure("measured"), jobs));
      add_asked(asked, figure_for(figure("backlog_growth"), jobs));
    }
  }
  for (const std::string_view key : {"show", "minimize", "front"}) {
    for (const Figure* named : figures_in(options, key)) {
      add_asked(asked, *named);
    }
  }
  for (const Setting& option : with_key(options, "precision")) {
    add_asked(asked,
              *pointing_to(option.origin, [&] { return Precision::parse(option.text); }).figure);
  }
  return asked;
}

std::vector<const Figure*> figures_by_kind(const std::vector<Setting>& options) {
  std::vector<const Figure*> blended{&figure("mean_wait"), &figure("p95_wait"),
                                     &figure("mean_turnaround"), &figure("p95_turnaround")};
  std::ranges::transform(goals_in(options), std::back_inserter(blended), &Goal::figure);
  std::vector<const Figure*> asked;
  for (const Figure* each : blended) {
    if (blends_kinds(*each)) {
      add_asked(asked, figure_for(*each, JobClass::of_kind(false)));
      add_asked(asked, figure_for(*each, JobClass::of_kind(true)));
    }
  }
  return asked;
}

std::vector<const Figure*> apart_by_kind(const Figure& figure,
                                         std::span<const RunRecord* const> runs) {
  if (!blends_kinds(figure)) {
    return {};
  }
  const Figure& workflows = figure_for(figure, JobClass::of_kind(false));
  const Figure& rigid = figure_for(figure, JobClass::of_kind(true));
  const bool has_both = std::ranges::any_of(
      runs, [&](const RunRecord* run) { return run->value(workflows) && run->value(rigid); });
  return has_both ? std::vector{&workflows, &rigid} : std::vector<const Figure*>();
}

std::vector<std::string> warnings_of_mixed_goals(const std::vector<Goal>& goals,
                                                 std::span<const RunRecord* const> runs) {
  std::vector<std::string> warnings;
  if (apart_by_kind(figure("mean_wait"), runs).empty()) {
    return warnings;
  }
  for (const Goal& goal : goals) {
    if (blends_kinds(*goal.figure)) {
      warnings.push_back(printable(fmt::format(
          "the goal {} names no class, so it blends workflows and rigid jobs, and many of one kind "
          "can hide the other; for the workflows alone, write '{}{}'",
          goal.text, figure_for(*goal.figure, JobClass::of_kind(false)).name,
          goal.text.substr(goal.text.find_first_of("<>")))));
    }
  }
  return warnings;
}

}  // namespace echelon
