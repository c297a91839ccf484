#pragma once

#include <string>

#include "formats/workflow/workflow_draft.hpp"
#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

constexpr std::string_view kNoWorkflow =
    "not a workflow (neither DAX, WfFormat, Pegasus YAML, DOT, Mermaid nor STG)";

/// False if the file does not even start like a workflow.
bool may_be_workflow(const TextFile& file);

// These go by the extension, in any letter case and less any ".gz".
bool names_dot(std::string_view path);
bool names_workflow_format(std::string_view path);

// These throw InputError.

/// Reads a workflow in any known format, which it tells by the content. Work that is given in
/// flops becomes run times at `reference_speed`.
WorkflowDraft read_draft(const TextFile& file, Speed reference_speed, Warnings& warnings);

/// Refuses a draft in which a task has no run time.
Workflow finished(WorkflowDraft draft);

/// Does both, at the usual reference speed.
Workflow read_workflow(const TextFile& file, Warnings& warnings);

/// Generates a workflow from a spec such as "epigenomics:tasks=1000".
Workflow generate_workflow(std::string_view spec, std::uint64_t seed);

/// These read or generate, as `file_or_spec` demands.
WorkflowDraft load_draft(const std::string& file_or_spec, std::uint64_t seed, Speed reference_speed,
                         Warnings& warnings);
Workflow load_workflow(const std::string& file_or_spec, std::uint64_t seed, Warnings& warnings);

/// These write WfFormat to ".json", DOT to ".dot" or ".gv", and DAX otherwise.
void write_draft(const WorkflowDraft& draft, Speed reference_speed, const std::string& path);
void write_workflow(const Workflow& workflow, const std::string& path);

}  // namespace echelon
