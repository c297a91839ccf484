#pragma once

#include "study/options/options.hpp"

namespace echelon::cli {

std::string options_text(const OptionsResult& result);
/// For a shard of its runs, or for their merge.
std::string options_shard_text(const SweepResult& result);

}  // namespace echelon::cli
