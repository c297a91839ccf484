#pragma once

#include <string>
#include <vector>

#include "config/settings.hpp"
#include "echelon/experiment/results.hpp"
#include "generate/job_sources.hpp"
#include "network/storage_layout.hpp"

namespace echelon {

/// Part of the warning of a task that fits no host.
constexpr std::string_view kJobIsRejected = "so its job is rejected";

constexpr std::string_view kThreadsSpread =
    "a task's threads are spread over several hosts; --node-limits strict keeps each task on one "
    "host";
constexpr std::string_view kStorageOverflows =
    "files that cannot be evicted exceed the capacity of a host or a file system, and the run goes "
    "on as if they fit";

constexpr std::string_view kNoTaskHasMemory =
    "no task states its memory, so the hosts' memory limits nothing; --runtimes takes a table with "
    "a column memory";

// These tell what a run leaves out of the files, disks, memory and GPUs that its input states.

/// Slurm's files state no links, so theirs are not worth a warning.
void warn_of_storage(const StorageLayout& layout, bool states_links, Warnings& warnings);
// `name` is empty for a scenario's only workflow.
void warn_of_files(const Workflow& workflow, std::string_view name, const StorageModel& storage,
                   Warnings& warnings);
void warn_of_needs(const Workflow& workflow, std::string_view name, const Platform& platform,
                   bool has_node_limits, Warnings& warnings);

/// Of arrivals that ask for more memory, GPUs or I/O than there is.
void warn_of_scarcity(std::span<const WeightedWorkflow> workflows, double jobs_per_second,
                      Speed reference_speed, const StorageLayout& layout, bool has_node_limits,
                      Warnings& warnings);

/// After the runs.
void warn_of_resources(const Comparison& comparison, std::vector<std::string>& warnings);

}  // namespace echelon
