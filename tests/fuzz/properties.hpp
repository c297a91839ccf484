#pragma once

#include <cmath>
#include <string>

#include "echelon/experiment/scenario.hpp"
#include "fuzz/readers.hpp"
#include "io/diagnostics.hpp"

namespace echelon::fuzz {

inline void require(bool holds, std::string_view property, std::string_view details = {}) {
  if (!holds) {
    throw BrokenProperty(std::string(property) + '\n' + std::string(details));
  }
}

inline bool is_amount(double value) {
  return std::isfinite(value) && value >= 0;
}

/// Where a step throws InputError, it has refused what Echelon itself wrote.
template <class Step>
auto read_again(const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw BrokenProperty(std::string("what was written can be read\n") + error.what());
  }
}

std::string content_of(const std::string& path);

/// Each line of the file is one of `keys`, a blank, and its value. Throws InputError.
void apply_lines(const std::string& path, std::span<const std::string_view> keys,
                 Scenario& scenario);

void check_message(std::string_view message);
void check_warnings(const Warnings& warnings);

// The values of Reader::read.
void check_workflow_file(const std::string& path);
void check_xml_file(const std::string& path);
void check_table_file(const std::string& path);
/// A Nextflow trace or a benchmark of Snakemake.
void check_records_file(const std::string& path);
void check_log_file(const std::string& path);
void check_platform_file(const std::string& path);
void check_slurm_nodes_file(const std::string& path);
/// Associations, QOS, usage or reservations.
void check_slurm_table_file(const std::string& path);
/// Lines for apply_lines() that change a cluster.
void check_slurm_changes_file(const std::string& path);
/// Entries as in LDIF, without folding or base64, and with names that count from the base.
void check_ldap_file(const std::string& path);
void check_profile_file(const std::string& path);
void check_arrivals_file(const std::string& path);
void check_scenario_file(const std::string& path);
void check_model_file(const std::string& path);
void check_run_file(const std::string& path);
void check_system_file(const std::string& path);
/// A manifest, a line "--", and a journal.
void check_sweep_file(const std::string& path);
void check_options_file(const std::string& path);
/// The file holds one goal, precision or list of figures.
void check_goal_file(const std::string& path);
/// Lines for apply_lines() that name policies and models.
void check_specs_file(const std::string& path);
/// The file holds one spec, date, time zone or number.
void check_value_file(const std::string& path);

/// Throws InputError.
void check_workflow_spec(std::string_view spec);
void check_cluster_spec(std::string_view spec, const std::string& scratch_path);

}  // namespace echelon::fuzz
