#pragma once

#include "config/settings.hpp"
#include "echelon/experiment/results.hpp"
#include "io/diagnostics.hpp"
#include "network/testbed.hpp"

namespace echelon {

/// How every warning of overload ends.
constexpr std::string_view kWaitsGrow = "so waits grow with every job";

void warn_of_submasters(std::span<const Mode> modes, const Platform& platform, Warnings& warnings);
/// For a command that simulates the scenario's one mode.
void warn_of_split_queue(const Settings& settings, const Platform& platform, Warnings& warnings);
/// Of what the scenario states about agents, and the run leaves out.
void warn_of_control(const Settings& settings, std::span<const Variant> variants,
                     const Testbed& testbed, Warnings& warnings);

/// Of jobs that the figures leave out, and of queues that outgrow the platform or the scheduler.
std::vector<std::string> warnings_about_jobs(const Comparison& comparison,
                                             const WorkflowPlan& plan);

}  // namespace echelon
