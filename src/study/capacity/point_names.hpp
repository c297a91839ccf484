#pragma once

#include "study/sweep/study.hpp"

namespace echelon {

/// What the values of a study's variables mean at one point.
struct PointName {
  /// "55 hosts", "78 hosts in 2 clusters" or "120 workflows a day". Empty if there are no plainer
  /// words than the point's label.
  std::string words = {};
  std::optional<std::size_t> hosts = {};  ///< In all, where variables change that number.
};

/// Throws InputError.
PointName name_of(const Study& study, PointId point);

/// Whether the variable can only be a whole number, as far as its place in the scenario tells.
bool counts_things(const Study& study, const Variable& variable);

}  // namespace echelon
