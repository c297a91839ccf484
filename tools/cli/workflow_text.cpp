#include "cli/workflow_text.hpp"

#include <cmath>

#include <fmt/core.h>

#include "cli/table.hpp"
#include "io/diagnostics.hpp"
#include "study/compare/by_workflow.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostWorkflowsShown = 40;

std::vector<std::string> workflow_cells(const WorkflowRuns& workflow) {
  const auto time = [&](std::string_view name) {
    const std::optional<Estimate> value = workflow.of(figure(name));
    return value ? seconds(value->mean) : "-";
  };
  const auto ratio = [&](std::string_view name) {
    const std::optional<Estimate> value = workflow.of(figure(name));
    return value ? grouped(value->mean, 2) : "-";
  };
  const double jobs = workflow.measured();
  const std::optional<double> alone = workflow.time_alone();
  return {grouped(jobs, jobs == std::floor(jobs) ? 0 : 1),
          time("mean_wait"),
          time("mean_turnaround"),
          alone ? seconds(*alone) : "-",
          ratio("mean_slowdown"),
          ratio("mean_slowdown_over_flat"),
          percent(workflow.utilization())};
}

}  // namespace

std::string workflows_text(const std::vector<ModeResult>& modes, bool has_rigid_jobs) {
  const std::size_t workflows =
      modes.front().workflows.empty() ? 0 : modes.front().workflows.front().size();
  if (workflows < (has_rigid_jobs ? 1U : 2U)) {
    return "";
  }
  const bool compares = modes.size() > 1;
  Table table(compares ? 2 : 1);
  const auto add = [&](std::string workflow, std::string mode, std::vector<std::string> cells) {
    if (compares) {
      cells.insert(cells.begin(), std::move(mode));
    }
    cells.insert(cells.begin(), std::move(workflow));
    table.add(std::move(cells));
  };
  add("workflow", "",
      {"jobs", "mean wait (s)", "turnaround (s)", "alone (s)", "slowdown", "over flat",
       "utilization"});
  for (std::size_t place = 0; place < std::min(workflows, kMostWorkflowsShown); ++place) {
    for (const ModeResult& mode : modes) {
      const WorkflowRuns workflow(mode.workflows, place);
      add(&mode == modes.data() ? printable(workflow.name()) : "", printable(mode.mode),
          workflow_cells(workflow));
    }
  }
  return '\n' + table.text() +
         (workflows > kMostWorkflowsShown ? fmt::format("and {} more, which --json lists\n",
                                                        count(workflows - kMostWorkflowsShown))
                                          : "");
}

}  // namespace echelon::cli
