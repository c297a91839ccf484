#pragma once

#include "io/input_file.hpp"
#include "workload/workflow_draft.hpp"

namespace echelon {

/// Reads a workflow of Pegasus 5. Throws InputError.
WorkflowDraft read_pegasus_yaml(const TextFile& file, Warnings& warnings);

}  // namespace echelon
