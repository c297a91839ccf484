#pragma once

#include "study/capacity/capacity.hpp"

namespace echelon::cli {

std::string capacity_text(const CapacityResult& result);

}  // namespace echelon::cli
