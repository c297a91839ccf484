#include "config/workflow_plan.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "config/scenario_keys.hpp"
#include "config/workflow_list.hpp"
#include "io/limits.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kListOptions = std::to_array<SpecParameter>({{"weight", "1", ""}, {"name", "", ""}});

/// A workflow as the user gave it.
struct StatedWorkflow {
  PlannedWorkflow planned;
  std::string written;  ///< Its source, before a table's folder is put in front.
  bool has_name = false;
  bool has_weight = false;
};

/// A generator's name, or a file's less its folder and extension.
std::string short_name(const std::string& source) {
  if (const std::optional<std::string_view> generator = spec_name(source)) {
    return std::string(*generator);
  }
  const std::filesystem::path stem = std::filesystem::path(source).stem();
  return lower_case(source).ends_with(".gz") ? stem.stem() : stem;
}

StatedWorkflow stated_workflow(const WorkflowItem& item, const Origin& origin) {
  StatedWorkflow stated{{item.source, short_name(item.source), 1, origin}, item.source};
  pointing_to(origin, [&] {
    const Spec options("workflow:" + item.options, {"workflow", "", kListOptions});
    stated.planned.weight = options["weight"].number(0, 1e9);
    stated.has_weight = options.has("weight");
    stated.has_name = options.has("name");
    if (stated.has_name) {
      stated.planned.name = options["name"].text();
      if (stated.planned.name.empty()) {
        options["name"].reject("some text");
      }
    }
  });
  return stated;
}

// Workflows that would share a short name go by all that was written.
void make_names_distinct(std::vector<StatedWorkflow>& workflows) {
  std::map<std::string, std::size_t> uses;
  for (const StatedWorkflow& workflow : workflows) {
    ++uses[workflow.planned.name];
  }
  std::map<std::string, std::size_t> final_uses;
  for (StatedWorkflow& workflow : workflows) {
    std::string& name = workflow.planned.name;
    name = uses[name] > 1 && !workflow.has_name ? workflow.written : name;
    if (++final_uses[name] > 1) {
      refuse(workflow.planned.origin,
             fmt::format("two workflows are called {}; give one a name= of its own, or list it "
                         "once with a weight=",
                         in_quotes(name)));
    }
  }
}

/// Finds the workflow that each text of a table stands for, and adds those that are new.
class TableWorkflows {
 public:
  TableWorkflows(std::string path, std::vector<StatedWorkflow>& workflows)
      : path_(std::move(path)), workflows_(workflows) {
    for (std::size_t place = 0; place < workflows.size(); ++place) {
      names_.push_back(workflows[place].planned.name);
      by_source_.try_emplace(identity(workflows[place].planned.source), place);
    }
  }

  WorkflowId find(const ArrivalTable::WorkflowCell& cell) {
    if (const std::optional<std::size_t> listed = place_of_name(cell.text)) {
      return to_id<WorkflowId>(*listed);
    }
    StatedWorkflow stated =
        stated_workflow(workflow_item(cell.text, path_), Origin::file(path_, index(cell.line)));
    std::string& source = stated.planned.source;
    if (!spec_name(source)) {
      source = path_beside(path_, source);
      stated.planned.name = stated.has_name ? stated.planned.name : short_name(source);
      if (std::error_code missing; !std::filesystem::exists(source, missing)) {
        refuse(path_, cell.line,
               fmt::format("the workflow {} is not a file beside the table, a generator or a name "
                           "from --workflow{}",
                           in_quotes(cell.text), did_you_mean(cell.text, names_)));
      }
    }
    const std::string key = identity(source) + (stated.has_name ? '\n' + stated.planned.name : "");
    const auto [entry, is_new] = by_source_.try_emplace(key, workflows_.size());
    if (is_new) {
      workflows_.push_back(std::move(stated));
    }
    return to_id<WorkflowId>(entry->second);
  }

 private:
  /// Letter case matters only where it tells two names apart.
  std::optional<std::size_t> place_of_name(const std::string& text) const {
    auto found = std::ranges::find(names_, text);
    if (found == names_.end() && std::ranges::count(names_, lower_case(text), lower_case) == 1) {
      found = std::ranges::find(names_, lower_case(text), lower_case);
    }
    return found == names_.end() ? std::nullopt : std::optional(found - names_.begin());
  }

  static std::string identity(const std::string& source) {
    std::error_code missing;
    const std::filesystem::path whole = std::filesystem::canonical(source, missing);
    return missing ? source : whole.string();
  }

  std::string path_;
  std::vector<StatedWorkflow>& workflows_;
  std::vector<std::string> names_;  ///< Of those from --workflow.
  std::map<std::string, std::size_t> by_source_;
};

std::shared_ptr<const ArrivalModel> arrivals_of_table(const std::string& path,
                                                      std::vector<StatedWorkflow>& workflows,
                                                      Warnings& warnings) {
  if (std::error_code missing;
      path.find_first_of("./") == std::string::npos && !std::filesystem::exists(path, missing)) {
    find_named(arrival_model_schemas(), "table or arrival model", path);
  }
  ArrivalTable table =
      read_arrival_table(read_text_file(InputFile(path), limits::kArrivalTableBytes), warnings);
  if (table.workflows.empty() && workflows.empty()) {
    refuse(path, kWholeFile, "the table has no column 'workflow', and no --workflow is given");
  }
  const std::size_t listed = workflows.size();
  TableWorkflows known(path, workflows);
  std::vector<WorkflowId> ids;
  ids.reserve(table.workflows.size());
  for (const ArrivalTable::WorkflowCell& cell : table.workflows) {
    ids.push_back(known.find(cell));
  }
  for (std::size_t place = 0; place < listed && !ids.empty(); ++place) {
    if (std::ranges::count(ids, to_id<WorkflowId>(place)) == 0) {
      warnings.add(path, kWholeFile,
                   fmt::format("no row names the workflow {}, so it is never submitted",
                               in_quotes(workflows[place].planned.name)));
    }
  }
  return tabled_arrivals(std::move(table), std::move(ids), path);
}

void check_weights(const std::vector<StatedWorkflow>& workflows, const Scenario& scenario,
                   const ArrivalModel& arrivals, Warnings& warnings) {
  if (arrivals.jobs_by_workflow().empty()) {
    if (std::ranges::all_of(workflows,
                            [](const StatedWorkflow& each) { return each.planned.weight == 0; })) {
      refuse(workflows.front().planned.origin, "every workflow has the weight 0");
    }
  } else if (std::ranges::any_of(workflows, &StatedWorkflow::has_weight)) {
    warnings.add(scenario.arrivals.empty()
                     ? "weight= has no effect without --arrivals: each workflow is submitted once"
                     : "weight= has no effect, as the table of arrivals names each workflow");
  }
}

}  // namespace

WorkflowPlan::WorkflowPlan(const Scenario& scenario) {
  const Origin origin = origin_of(scenario, "workflow").value_or(Origin());
  if (static_cast<std::size_t>(std::ranges::count(scenario.workflow, kWorkflowSeparator)) >=
      limits::kWorkflows) {
    refuse(origin,
           fmt::format("the list has more than the limit of {} workflows", limits::kWorkflows));
  }
  std::vector<StatedWorkflow> stated;
  for (const WorkflowItem& item : workflow_items(scenario.workflow)) {
    stated.push_back(stated_workflow(item, origin));
  }
  make_names_distinct(stated);

  Warnings told;
  arrivals = concerning(scenario, "arrivals", [&] {
    if (names_arrival_table(scenario.arrivals)) {
      return arrivals_of_table(scenario.arrivals, stated, told);
    }
    return scenario.arrivals.empty() ? each_once(stated.size())
                                     : parse_arrival_model(scenario.arrivals);
  });
  if (stated.empty()) {
    arrivals = nullptr;
    return;
  }
  make_names_distinct(stated);
  check_weights(stated, scenario, *arrivals, told);
  are_named = stated.size() > 1 || stated.front().has_name || scenario.workflow.empty();
  for (StatedWorkflow& workflow : stated) {
    workflows.push_back(std::move(workflow.planned));
  }
  warnings = told.messages();
}

bool WorkflowPlan::is_random() const {
  const auto is_drawn = [](const PlannedWorkflow& workflow) { return workflow.weight > 0; };
  return arrivals &&
         (arrivals->is_random() || paths().size() < workflows.size() ||
          (arrivals->jobs_by_workflow().empty() && std::ranges::count_if(workflows, is_drawn) > 1));
}

bool WorkflowPlan::are_all_map_reduce() const {
  return !workflows.empty() && std::ranges::all_of(workflows, [](const PlannedWorkflow& workflow) {
    return spec_name(workflow.source) == "mapreduce";
  });
}

std::vector<std::string> WorkflowPlan::paths() const {
  std::vector<std::string> files;
  for (const PlannedWorkflow& workflow : workflows) {
    if (!spec_name(workflow.source)) {
      files.push_back(workflow.source);
    }
  }
  return files;
}

}  // namespace echelon
