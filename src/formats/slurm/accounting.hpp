#pragma once

#include "formats/slurm/records.hpp"
#include "model/slurm_site.hpp"

// What sacctmgr and sshare print. All of these throw InputError.

namespace echelon::slurm {

/// Sets those that "cpu=64,mem=512G" names; -1 lifts one.
void read_tres_limits(const Value& list, TresLimits& limits, LeftOut& left_out);

void read_qos(const TextFile& file, SlurmSite& site, LeftOut& left_out, Warnings& warnings);
/// The site has no associations before.
void read_associations(const TextFile& file, SlurmSite& site, LeftOut& left_out,
                       Warnings& warnings);
/// Gives the site's associations the usage with which they start.
void read_usage(const TextFile& file, SlurmSite& site, Warnings& warnings);

}  // namespace echelon::slurm
