#pragma once

#include "study/sweep/goal.hpp"
#include "study/sweep/run_record.hpp"
#include "study/sweep/study.hpp"

namespace echelon {

struct WorkflowPlan;

// Which figures a study's runs are asked for beyond the usual ones, and what follows from them.

/// Those that the options name, and those that judge() needs for their goals. Throws InputError.
std::vector<const Figure*> needed_figures(const std::vector<Setting>& options);
/// The same, less those that every run of this release gives.
std::vector<const Figure*> asked_figures(const std::vector<Setting>& options);

/// What a run of workflows beside rigid jobs gives for each of the two kinds. Throws InputError.
std::vector<const Figure*> figures_by_kind(const std::vector<Setting>& options);

/// What a run of several workflows gives for each: the figures of the goals that blend them.
std::vector<const Figure*> figures_by_workflow(const std::vector<Goal>& goals,
                                               const WorkflowPlan& plan);

/// The figure for each workflow within its class, as far as the runs give it.
std::vector<const Figure*> apart_by_workflow(const Figure& figure,
                                             std::span<const RunRecord* const> runs);

/// The figure for workflows and for rigid jobs, if it has no class and some of the runs give both.
std::vector<const Figure*> apart_by_kind(const Figure& figure,
                                         std::span<const RunRecord* const> runs);

/// One for each goal without a class, where the runs mix workflows and rigid jobs.
std::vector<std::string> warnings_of_mixed_goals(const std::vector<Goal>& goals,
                                                 std::span<const RunRecord* const> runs);

}  // namespace echelon
