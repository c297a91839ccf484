#pragma once

#include "io/diagnostics.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "workload/workflow_draft.hpp"

namespace echelon {

/// Reads Pegasus DAX 2.1. Throws InputError.
WorkflowDraft read_dax(const TextFile& file, Warnings& warnings);

/// Writes DAX 2.1, with one file for each edge.
void write_dax(const Workflow& workflow, OutputFile& out);

}  // namespace echelon
