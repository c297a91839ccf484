#pragma once

#include "formats/slurm/records.hpp"
#include "model/slurm_site.hpp"

namespace echelon::slurm {

/// Applies lines such as "account=lab Fairshare=50 GrpTRES=cpu=512", which stand between
/// semicolons, to the site's associations and QOS. Throws InputError.
void change_accounting(std::string_view lines, SlurmSite& site, LeftOut& left_out,
                       Warnings& warnings);

}  // namespace echelon::slurm
