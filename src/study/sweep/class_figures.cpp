#include "study/sweep/class_figures.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/workflow_plan.hpp"
#include "observe/asked_figures.hpp"
#include "study/sweep/design.hpp"

namespace echelon {
namespace {

void add_asked(std::vector<const Figure*>& asked, const Figure& figure) {
  if (std::ranges::count(asked, &figure) == 0) {
    asked.push_back(&figure);
  }
}

std::vector<const Figure*> beyond_the_usual(std::vector<const Figure*> all) {
  std::erase_if(all, [](const Figure* figure) { return figure->parts == nullptr; });
  return all;
}

/// Each one that is watched costs time for every job.
constexpr std::size_t kMostWorkflowsApart = 50;

/// Whether many jobs can hide a few in it.
bool is_a_blend(const FigureParts& parts) {
  return !parts.stem.starts_with("max_") &&
         (parts.form == FigureParts::Form::kShareWithin || parts.stem.ends_with("_wait") ||
          parts.stem.ends_with("_turnaround") || parts.stem == "mean_bounded_slowdown");
}

bool blends_kinds(const Figure& figure) {
  const FigureParts parts = parts_of(figure);
  return is_a_blend(parts) && parts.jobs.is_all();
}

bool blends_workflows(const FigureParts& parts) {
  return (is_a_blend(parts) || parts.stem.starts_with("mean_slowdown")) &&
         parts.jobs.workflow.empty() && parts.jobs.is_rigid != true;
}

}  // namespace

std::vector<const Figure*> needed_figures(const std::vector<Setting>& options) {
  std::vector<const Figure*> asked;
  for (const Goal& goal : goals_in(options)) {
    add_asked(asked, *goal.figure);
    if (const std::optional<Goal> timed = as_percentile(goal)) {
      add_asked(asked, *timed->figure);
    }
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

std::vector<const Figure*> asked_figures(const std::vector<Setting>& options) {
  return beyond_the_usual(needed_figures(options));
}

std::vector<const Figure*> figures_by_kind(const std::vector<Setting>& options) {
  std::vector<const Figure*> blended{&figure("mean_wait"), &figure("p95_wait"),
                                     &figure("mean_turnaround"), &figure("p95_turnaround")};
  std::ranges::transform(goals_in(options), std::back_inserter(blended), &Goal::figure);
  std::vector<const Figure*> asked{&figure_for(figure("backlog_growth"), JobClass::of_kind(false))};
  for (const Figure* each : blended) {
    if (blends_kinds(*each)) {
      add_asked(asked, figure_for(*each, JobClass::of_kind(false)));
      add_asked(asked, figure_for(*each, JobClass::of_kind(true)));
    }
  }
  return asked;
}

std::vector<const Figure*> figures_by_workflow(const std::vector<Goal>& goals,
                                               const WorkflowPlan& plan) {
  std::vector<const Figure*> asked;
  if (plan.workflows.size() < 2 || plan.workflows.size() > kMostWorkflowsApart) {
    return asked;
  }
  for (const Goal& goal : goals) {
    const FigureParts parts = parts_of(*goal.figure);
    for (const PlannedWorkflow& workflow : plan.workflows) {
      // A class cannot be written with these signs in a name.
      if (blends_workflows(parts) && workflow.name.find_first_of(",[]") == std::string::npos) {
        add_asked(asked, figure_for(*goal.figure, {parts.jobs.owner, workflow.name}));
      }
    }
  }
  return asked;
}

std::vector<const Figure*> apart_by_workflow(const Figure& figure,
                                             std::span<const RunRecord* const> runs) {
  const FigureParts whole = parts_of(figure);
  std::vector<const Figure*> apart = figures_of(runs);
  std::erase_if(apart, [&](const Figure* each) {
    const FigureParts parts = parts_of(*each);
    return !blends_workflows(whole) || parts.stem != whole.stem || parts.jobs.workflow.empty() ||
           parts.jobs != JobClass{whole.jobs.owner, parts.jobs.workflow};
  });
  return apart;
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
