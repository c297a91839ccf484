#pragma once

#include "formats/slurm/records.hpp"
#include "model/slurm_site.hpp"

// What the keys of slurm.conf mean. All of these throw InputError.

namespace echelon::slurm {

/// For the keys outside the lines on nodes and partitions.
void apply_settings(const Record& settings, SlurmSite& site, LeftOut& left_out);

/// Names the keys of a line that would change nothing, those that are harmless in a site's own file
/// too. Whoever sets one to try it expects it to count.
void note_idle_keys(const Record& line, LeftOut& left_out);

/// Without its nodes.
Partition partition_of(const Record& record, LeftOut& left_out);

/// Nothing for "cluster".
std::optional<PreemptMode> preempt_mode_of(const Value& value, LeftOut& left_out);

/// For the key of an item in a list of TRES; nothing if that is not simulated.
std::optional<Tres> tres_named(std::string_view key);

}  // namespace echelon::slurm
