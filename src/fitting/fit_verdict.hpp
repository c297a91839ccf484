#pragma once

#include <array>

#include "fitting/fit.hpp"

namespace echelon {

/// How well a model, or one part of it, follows its log. The later is the worse.
enum class FitGrade : std::uint8_t {
  kClose,
  kUnsure,  ///< The log has too few jobs to tell.
  kRough,
  kFar,
};

std::string_view name_of(FitGrade grade);

/// Of the sizes, the run times and the gaps.
using FitGrades = std::array<FitGrade, 3>;

/// What a model's jobs do, beside the log's. Each is empty where it was not measured.
struct FitEffects {
  std::optional<double> busy_cores_ratio;  ///< The model's over the log's.
  std::optional<FitGrade> waits;
  bool are_waits_longer = false;
};

struct FitVerdict {
  FitGrades in_sample{};
  std::optional<FitGrades> held_back;
  std::optional<FitGrade> busy_cores;
  std::optional<FitGrade> waits;
  FitGrade grade = FitGrade::kClose;  ///< The worst of those, and unsure if none was held back.
  std::string summary;                ///< One sentence, which names each part that is off.
  std::string advice;                 ///< May be empty.
};

FitVerdict judge_fit(const Fit& fit, const FitEffects& effects);

}  // namespace echelon
