#pragma once

#include "io/sheet.hpp"
#include "workload/workflow_draft.hpp"

namespace echelon {

/// Gives tasks the run times of a table by task name or id, in place of any of their own. Throws
/// InputError.
void apply_runtime_table(const Sheet& sheet, WorkflowDraft& draft, Warnings& warnings);

}  // namespace echelon
