#pragma once

#include <array>
#include <bitset>
#include <map>

#include "formats/workflow/workflow_builder.hpp"

namespace echelon {

/// A value as it stands in a file. It must be a number only if it is used.
struct Stated {
  std::string text;
  Line line;
};

/// What a Pegasus job or its transformation says about run time and resources.
class PegasusCosts {
 public:
  /// kCondorCores counts only where neither the job nor its transformation gives kCores.
  enum class Kind : std::uint8_t {
    kRuntime,
    kCores,
    kCondorCores,
    kMemory,
    kGpus,
    kNodes,
    kJobType
  };
  static constexpr std::size_t kKinds = 7;

  /// Where they may stand, with the one that holds first.
  struct Place {
    std::string_view group;
    std::string_view key;
    Kind kind;
  };
  static constexpr auto kPlaces =
      std::to_array<Place>({{"attribute", "runtime", Kind::kRuntime},
                            {"pegasus", "runtime", Kind::kRuntime},
                            {"pegasus", "job.runtime", Kind::kRuntime},
                            {"metadata", "time", Kind::kRuntime},
                            {"metadata", "runtime", Kind::kRuntime},
                            {"attribute", "cores", Kind::kCores},
                            {"pegasus", "cores", Kind::kCores},
                            {"condor", "request_cpus", Kind::kCondorCores},
                            {"condor", "request_memory", Kind::kMemory},
                            {"pegasus", "memory", Kind::kMemory},
                            {"globus", "totalmemory", Kind::kMemory},
                            {"globus", "maxmemory", Kind::kMemory},
                            {"condor", "request_gpus", Kind::kGpus},
                            {"pegasus", "gpus", Kind::kGpus},
                            {"globus", "hostcount", Kind::kNodes},
                            {"pegasus", "nodes", Kind::kNodes},
                            {"globus", "jobtype", Kind::kJobType}});

  static const Place* find_place(std::string_view group, std::string_view key);
  void note(const Place& place, Stated value);
  void clear() { stated_.clear(); }

 private:
  friend class PegasusWorkflow;

  struct Ranked {
    const Place* place = nullptr;
    Stated value;
  };
  std::vector<Ranked> stated_;  ///< One of a kind at most.
};

/// The rules that DAX and Pegasus YAML share. Faults are thrown as InputError.
class PegasusWorkflow {
 public:
  /// The program that a job runs.
  struct Transformation {
    std::string_view space;
    std::string_view name;
    std::string_view version;
  };

  PegasusWorkflow(const std::string& path, Warnings& warnings);

  WorkflowBuilder& builder() { return builder_; }

  /// Its costs hold for those of its jobs that have none.
  PegasusCosts& costs_of(const Transformation& transformation);
  /// For uses of this name that have no size.
  void set_file_size(std::string_view file, const Stated& size);

  /// add_use() and set_costs() are about the job last added.
  void add_job(std::string_view id, const Transformation& transformation, Line line);
  void add_sub_workflow(std::string_view id, std::string_view file, Line line);
  void add_use(std::string_view file, std::string_view link, const std::optional<Stated>& size,
               Line line);
  void set_costs(const PegasusCosts& costs);

  WorkflowDraft build() &&;

 private:
  struct Job {
    std::bitset<PegasusCosts::kKinds> stated = {};

    bool has(PegasusCosts::Kind kind) const { return stated[index(kind)]; }
  };

  struct UnsizedOutput {
    TaskId task;
    Symbol file;
    Line line;
  };

  /// Valid until the next call.
  std::string_view key_of(const Transformation& transformation);
  double number(const Stated& value, std::string_view what) const;
  /// For what a run can do without. It may be a variable, such as ${N}.
  std::optional<double> side_number(const Stated& value, std::string_view what);
  void set_cost(TaskId task, const PegasusCosts::Place& place, const Stated& value);
  void fill_costs(TaskId task, const PegasusCosts& costs);

  const std::string& path_;
  Warnings& warnings_;
  WorkflowBuilder builder_;
  IdVector<TaskId, Job> jobs_;
  Names<TaskId> transformations_;
  std::map<std::string, PegasusCosts, std::less<>> catalogued_costs_;
  Symbols files_;
  std::map<Symbol, Stated> catalogued_sizes_;
  std::vector<UnsizedOutput> unsized_;
  std::string key_;
};

}  // namespace echelon
