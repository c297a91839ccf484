#pragma once

#include "formats/workflow/workflow_draft.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// Whether the first line that is no comment holds a count, and at most one more.
bool is_stg(const TextFile& file);

/// Reads the format of the Standard Task Graph Set. Throws InputError.
WorkflowDraft read_stg(const TextFile& file, Warnings& warnings);

}  // namespace echelon
