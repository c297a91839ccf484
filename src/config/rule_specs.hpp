#pragma once

#include "control/rules.hpp"
#include "echelon/experiment/scenario.hpp"
#include "io/spec.hpp"

namespace echelon {

// What the flags for the control side can name.

// These three also list the scenario's plugin, and throw InputError.
std::vector<SpecSchema> speculator_schemas(const Scenario& scenario);
std::vector<SpecSchema> summary_schemas(const Scenario& scenario);
std::vector<SpecSchema> priority_schemas(const Scenario& scenario);

std::span<const SpecSchema> information_schemas();
std::span<const SpecSchema> control_schemas();
std::span<const SpecSchema> placement_schemas();
std::span<const SpecSchema> execution_schemas();
const SpecSchema& refresh_schema();
const SpecSchema& recovery_schema();

/// The mode, with the scenario's own placement and execution if it has them. Throws InputError.
Mode with_choices(Mode mode, const Scenario& scenario);

/// The scenario's scheduler must be filled in. Throws InputError.
Rules rules_of(const Scenario& scenario, const Mode& mode, Speed nominal_speed);

/// Throws InputError if a part of a plugin does not go with the mode or the scheduler.
void check_plugged_parts(const Rules& rules);

}  // namespace echelon
