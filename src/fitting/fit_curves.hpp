#pragma once

#include "fitting/fit.hpp"

namespace echelon {

struct CurvePoint {
  std::int64_t value = 0;
  double observed = 0;
  double fitted = 0;
};

/// A log beside the model of it, for the eye.
struct FitCurves {
  // Distribution functions, at enough values to draw them.
  std::vector<CurvePoint> size;
  std::vector<CurvePoint> runtime;
  std::vector<CurvePoint> gap;
  // Jobs per hour by the hour of the day, for the hours that the log covers.
  std::vector<CurvePoint> workday;
  std::vector<CurvePoint> weekend;
};

/// Takes what fit_model() took, and the model that it gave.
FitCurves fit_curves(const Log& log, const Calendar& calendar, std::uint64_t seed,
                     const WorkloadModel& model);

}  // namespace echelon
