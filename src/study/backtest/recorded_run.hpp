#pragma once

#include <memory>

#include "config/system.hpp"
#include "echelon/experiment/results.hpp"
#include "formats/workflow/execution_record.hpp"
#include "model/workflow.hpp"

namespace echelon {

/// What `backtest` and `calibrate` are both given.
struct RecordedRunsRequest {
  std::vector<std::string> paths;
  Scenario scenario;                      ///< Without a platform or a workflow.
  std::optional<std::size_t> cores = {};  ///< Of each machine for which a record gives none.
  std::string html_path = {};
  std::string command = {};
};

/// A reason not to trust a record.
struct Doubt {
  std::string_view kind;
  std::string text;
};

/// A recorded run as results show it.
struct RunFacts {
  std::string path;
  RunOutline outline;
  std::size_t machines = 0;
  std::vector<Doubt> doubts = {};
};

struct RecordedRun {
  RunFacts facts;
  ExecutionRecord record;  ///< It has a machine, and each has its cores.
  std::shared_ptr<const Workflow> workflow;
  std::vector<std::string> warnings;  ///< Of reading the workflow.
};

/// With their doubts, in the order of the paths. Throws InputError.
std::vector<RecordedRun> load_recorded_runs(const RecordedRunsRequest& request,
                                            std::vector<std::string>& warnings);

/// `given`, to simulate `run` on its own machines. What it leaves open is as engines do it: one
/// queue, first come, first served. A record says nothing of the network, so that is free.
Scenario scenario_for(const RecordedRun& run, Scenario given);

/// Refuses a simulation that left the workflow undone, whose makespan would mean nothing.
void require_completed(const RecordedRun& run, const Metrics& metrics);

}  // namespace echelon
