#pragma once

#include "study/sweep/design.hpp"
#include "study/sweep/inputs.hpp"

namespace echelon {

constexpr int kSweepFormatVersion = 1;

/// What says which experiment a folder holds.
struct Manifest {
  /// Throws InputError.
  static Manifest parse(TextFile file);

  TextFile file;
  /// A hash of all that decides the runs and their figures. Baseline, goals and limits do not.
  std::string experiment;
  Design design;
  std::vector<Setting> scenario;  ///< With `{name}` still in it.

  /// How another experiment differs, as "its seeds differ".
  std::string difference_from(const Manifest& other) const;
};

struct Description {
  Manifest manifest;
  bool is_random = false;  ///< At any point.
};

/// Throws InputError.
Description describe(const Study& study, const Inputs& inputs);

}  // namespace echelon
