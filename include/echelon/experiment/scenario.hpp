#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "echelon/experiment/origin.hpp"

namespace echelon {

/// What to simulate. Each value is written as the flag of the same name takes it; see
/// docs/scenarios.md. Later releases add members, so set them by name.
struct Scenario {
  std::string platform;
  std::string workflow;  ///< Several stand between semicolons: "a.dax,weight=3;b.dax".
  std::string arrivals;  ///< Empty: each workflow is submitted once, at time zero.
  std::string workload;  ///< Rigid jobs. The next three apply to a log.
  std::string window;
  std::string speedup;
  std::string timezone;
  std::string warmup;
  std::string mode = "hierarchical";                                        ///< For run().
  std::vector<std::string> modes{"flat", "hierarchical", "no-slave-info"};  ///< For compare().
  std::string scheduler;  ///< Empty: the default for the kind of work.
  std::string transfer = "routes";
  std::string reference_speed = "1Gf";
  std::string dynamics;
  std::string recovery;
  std::string refresh;
  std::string speculation = "none";
  std::string heartbeat = "3";
  std::string information = "perfect";
  std::string price;
  std::string watts;
  std::optional<std::size_t> max_depth;
  std::uint64_t seed = 1;
  std::size_t replications = 1;  ///< For compare(), which uses the seeds from `seed` on.

  /// Where set_value() got each key from, so that an error found later can point there.
  std::map<std::string, std::string, std::less<>> origins;

  std::string default_runtime = {};  ///< For the workflow's tasks that have no run time.
  std::string runtimes = {};         ///< A file of run times by task name.
  std::string costs = {};            ///< A file of each task's run time on each host.
  std::string plugin = {};           ///< A shared library with policies of the user's own.
  std::string control = {};          ///< Empty: free.
  std::string placement = {};        ///< Empty: the mode's.
  std::string execution = {};        ///< Empty: the mode's.

  std::string file = {};  ///< Where load_scenario() read it. No output may overwrite that.
  /// What the texts in `origins` stand for. An entry counts while its text there is unchanged.
  std::map<std::string, Origin, std::less<>> typed_origins = {};

  std::string storage = {};      ///< Empty: none.
  std::string system = {};       ///< A file that `calibrate` wrote.
  std::string node_limits = {};  ///< Empty: auto.
  std::string summary = {};      ///< Empty: windows.

  // For a Slurm cluster. The first four name files.
  std::string associations = {};
  std::string qos = {};
  std::string usage = {};
  std::string reservations = {};
  std::string add_nodes = {};  ///< Several stand between semicolons, as in the next two.
  std::string remove_nodes = {};
  std::string slurm_set = {};  ///< Lines of slurm.conf, which go after the file's own.
  std::string submit_as = {};  ///< The owner of jobs that name none.

  // These two apply to a log.
  std::string resample = {};  ///< Empty: the log as it is.
  std::string outages = {};   ///< Empty: none.

  std::string grow = {};         ///< Several stand between semicolons: "account=lab:1.5;1.1".
  std::string priority = {};     ///< A plugin's order for queues. Empty: the scheduler's own.
  std::string account_set = {};  ///< Changes to associations and QOS, between semicolons.
};

/// Sets one value by its key in a scenario file. `origin` is a flag or "FILE:LINE", for messages.
/// A plugin that a file names is never loaded. Throws InputError.
void set_value(Scenario& scenario, std::string_view key, std::string_view text,
               std::string_view origin = {});

/// Reads a scenario file; paths in it are relative to the file. Throws InputError.
Scenario load_scenario(const std::string& path);

}  // namespace echelon
