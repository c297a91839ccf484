#pragma once

#include "io/input_file.hpp"
#include "workload/workflow_draft.hpp"

namespace echelon {

/// Whether the first line that is no comment holds a count and nothing else.
bool is_stg(const TextFile& file);

/// Reads the format of the Standard Task Graph Set. Throws InputError.
WorkflowDraft read_stg(const TextFile& file, Warnings& warnings);

}  // namespace echelon
