#pragma once

#include "fitting/fit.hpp"

namespace echelon {

struct CurvePoint {
  std::int64_t value = 0;
  double observed = 0;
  double fitted = 0;
};

/// Distribution functions, at enough values to draw them.
struct DistributionCurves {
  std::vector<CurvePoint> size;
  std::vector<CurvePoint> runtime;
  std::vector<CurvePoint> gap;
};

/// A log beside the model of it, for the eye.
struct FitCurves {
  DistributionCurves in_sample;
  std::optional<DistributionCurves> held_back;
  // Jobs per hour by the hour of the day, for the hours that the log covers.
  std::vector<CurvePoint> workday;
  std::vector<CurvePoint> weekend;
};

/// Takes what fit_model() took, and what it gave.
FitCurves fit_curves(const Log& log, const Calendar& calendar, std::uint64_t seed, const Fit& fit);

}  // namespace echelon
