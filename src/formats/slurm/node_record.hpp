#pragma once

#include "formats/slurm/records.hpp"
#include "model/slurm_site.hpp"

namespace echelon::slurm {

/// Its memory is infinite if the record states none. Throws InputError.
Node node_of(const std::string& name, const Record& record, LeftOut& left_out);

}  // namespace echelon::slurm
