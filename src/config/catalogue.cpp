#include "config/catalogue.hpp"

#include "cluster/dynamics.hpp"
#include "config/rule_specs.hpp"
#include "config/schedulers.hpp"
#include "config/storage_spec.hpp"
#include "control/mode.hpp"
#include "generate/arrival_models.hpp"
#include "generate/arrivals.hpp"
#include "generate/job_mixes.hpp"
#include "generate/shapes/shapes.hpp"
#include "network/cluster_spec.hpp"
#include "network/transfer_model.hpp"

namespace echelon {
namespace {

template <class Table>
std::vector<SpecSchema> without_parameters(const Table& table) {
  std::vector<SpecSchema> entries;
  entries.reserve(table.size());
  for (const auto& entry : table) {
    entries.push_back({entry.name, entry.help, {}});
  }
  return entries;
}

std::vector<SpecSchema> listed(std::span<const SpecSchema> schemas) {
  return {schemas.begin(), schemas.end()};
}

}  // namespace

std::vector<CatalogueSection> catalogue(const Scenario& scenario) {
  std::vector<SpecSchema> workloads = listed(mix_schemas());
  workloads.insert(workloads.begin(), arrivals_schema());
  return {{"modes", "Modes (--mode, --modes)", without_parameters(kModes)},
          {"schedulers", "Schedulers (--scheduler)", scheduler_schemas(scenario)},
          {"priorities", "Priorities of queues (--priority)", priority_schemas(scenario)},
          {"transfers", "Transfer models (--transfer)", without_parameters(kTransfers)},
          {"storage", "Storage (--storage NAME:KEY=VALUE,...)", listed(storage_schemas())},
          {"node_limits", "Node limits (--node-limits)", listed(node_limit_schemas())},
          {"workflows",
           "Workflow generators (--workflow NAME:KEY=VALUE,...)",
           {shapes().begin(), shapes().end()}},
          {"platforms", "Platform generators (--platform NAME:KEY=VALUE,...)", {clusters_schema()}},
          {"arrivals", "Arrival models (--arrivals NAME:KEY=VALUE,...)",
           listed(arrival_model_schemas())},
          {"workloads", "Rigid jobs (--workload NAME:KEY=VALUE,...)", workloads},
          {"dynamics", "Dynamics (--dynamics 'NAME:KEY=VALUE,...;NAME:...')",
           listed(dynamics_schemas())},
          {"reactions",
           "Reactions (--recovery KEY=VALUE,... and --refresh KEY=VALUE,...)",
           {recovery_schema(), refresh_schema()}},
          {"speculation", "Speculation (--speculation NAME:KEY=VALUE,...)",
           speculator_schemas(scenario)},
          {"information", "Information services (--information NAME:KEY=VALUE,...)",
           listed(information_schemas())},
          {"control", "Control (--control NAME:KEY=VALUE,...)", listed(control_schemas())},
          {"summaries", "Summaries of hierarchical-eft (--summary NAME:KEY=VALUE,...)",
           summary_schemas(scenario)},
          {"placements", "Placement rules (--placement)", listed(placement_schemas())},
          {"executions", "Orders of execution (--execution)", listed(execution_schemas())}};
}

}  // namespace echelon
