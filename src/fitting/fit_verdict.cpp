#include "fitting/fit_verdict.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/phrases.hpp"

namespace echelon {
namespace {

// These four are assumptions. The first two are Kolmogorov-Smirnov distances.
constexpr double kCloseDistance = 0.05;
constexpr double kRoughDistance = 0.10;
constexpr double kChanceLevel = 0.05;
constexpr double kMostBusyCoresError = 0.25;

constexpr auto kPartNouns = std::to_array<std::string_view>({"sizes", "run times", "gaps"});

std::array<double, 3> distances_of(const FitQuality& quality) {
  return {quality.size.kolmogorov_smirnov, quality.runtime.kolmogorov_smirnov,
          quality.gap.kolmogorov_smirnov};
}

// Gaps have no p-value. But what chance explains of independent draws, it explains of them too.
FitGrades grades_of(const FitQuality& quality) {
  FitGrades grades{};
  std::ranges::transform(distances_of(quality), grades.begin(), [&](double distance) {
    if (distance <= kCloseDistance) {
      return FitGrade::kClose;
    }
    if (p_value_bound(distance, quality.effective_size) >= kChanceLevel) {
      return FitGrade::kUnsure;
    }
    return distance <= kRoughDistance ? FitGrade::kRough : FitGrade::kFar;
  });
  return grades;
}

std::string points_text(double distance) {
  return fmt::format("{:.{}f}", 100 * distance, distance < kRoughDistance ? 1 : 0);
}

/// "sizes and gaps are off by 11 and 17 percentage points", of the parts with at least this grade.
std::string parts_that_are_off(const FitQuality& quality, const FitGrades& grades, FitGrade least) {
  Phrases nouns;
  Phrases amounts;
  for (std::size_t part = 0; part < grades.size(); ++part) {
    if (grades.at(part) >= least) {
      nouns.emplace_back(kPartNouns.at(part));
      amounts.push_back(points_text(distances_of(quality).at(part)));
    }
  }
  return nouns.empty() ? ""
                       : fmt::format("{} are off by {} percentage points", in_a_list(nouns),
                                     in_a_list(amounts));
}

std::string faults_text(const Fit& fit, const FitEffects& effects, const FitVerdict& verdict) {
  const FitGrade least = std::min(verdict.grade, FitGrade::kRough);
  Phrases faults;
  if (const auto seen = parts_that_are_off(fit.in_sample, verdict.in_sample, least);
      !seen.empty()) {
    faults.push_back("its " + seen);
  }
  if (const auto unseen =
          verdict.held_back ? parts_that_are_off(*fit.held_back, *verdict.held_back, least) : "";
      !unseen.empty()) {
    faults.push_back("for jobs that it has not seen, " + unseen);
  }
  if (verdict.busy_cores == FitGrade::kFar) {
    faults.push_back(fmt::format("it keeps {:.0f}% {} cores busy",
                                 100 * std::abs(*effects.busy_cores_ratio - 1),
                                 *effects.busy_cores_ratio > 1 ? "more" : "fewer"));
  }
  if (verdict.waits >= least) {
    faults.push_back(fmt::format("the model's waits are {} than the log's",
                                 effects.are_waits_longer ? "longer" : "shorter"));
  }
  return fmt::format("{}", fmt::join(faults, "; "));
}

std::string summary_of(const Fit& fit, const FitEffects& effects, const FitVerdict& verdict) {
  const std::string faults = faults_text(fit, effects, verdict);
  switch (verdict.grade) {
    case FitGrade::kFar:
      return fmt::format("The model is far from the log: {}.", faults);
    case FitGrade::kRough:
      return fmt::format("The model is only a rough match for the log: {}.", faults);
    case FitGrade::kUnsure:
      return fmt::format("The log is too short to judge the model: {}.",
                         faults.empty() ? "no jobs can be held back to test it"
                                        : faults + ", which chance can explain");
    case FitGrade::kClose:
      break;
  }
  return fmt::format(
      "The model is close to the log: its sizes, run times and gaps are within {} percentage "
      "points, and within {} for jobs that it has not seen.",
      points_text(std::ranges::max(distances_of(fit.in_sample))),
      points_text(std::ranges::max(distances_of(*fit.held_back))));
}

/// A long log shows even a small difference to be real.
std::string small_differences(const FitQuality& unseen) {
  Phrases nouns;
  const std::array p_values{unseen.size_p_value, unseen.runtime_p_value};
  for (std::size_t part = 0; part < p_values.size(); ++part) {
    if (p_values.at(part).value_or(1) < kChanceLevel) {
      nouns.emplace_back(kPartNouns.at(part));
    }
  }
  return nouns.empty()
             ? ""
             : fmt::format("The difference in {} is small, but more than chance explains.",
                           in_a_list(nouns));
}

std::string advice_on(const Fit& fit, const FitVerdict& verdict) {
  if (verdict.grade == FitGrade::kClose) {
    return small_differences(*fit.held_back);
  }
  if (verdict.grade == FitGrade::kUnsure) {
    return "Fit it to a longer log before you rely on it.";
  }
  for (std::size_t part = 0; verdict.held_back && part < verdict.in_sample.size(); ++part) {
    if (verdict.in_sample.at(part) == FitGrade::kClose &&
        verdict.held_back->at(part) >= FitGrade::kRough) {
      return "The log's jobs change over time. Fit a recent --window, or replay the log itself.";
    }
  }
  return "Check what the model predicts against a replay of the log itself.";
}

}  // namespace

std::string_view name_of(FitGrade grade) {
  constexpr auto kNames = std::to_array<std::string_view>({"close", "unsure", "rough", "far"});
  return kNames.at(static_cast<std::size_t>(grade));
}

FitVerdict judge_fit(const Fit& fit, const FitEffects& effects) {
  FitVerdict verdict;
  verdict.in_sample = grades_of(fit.in_sample);
  if (fit.held_back) {
    verdict.held_back = grades_of(*fit.held_back);
  }
  if (effects.busy_cores_ratio) {
    verdict.busy_cores = std::abs(*effects.busy_cores_ratio - 1) > kMostBusyCoresError
                             ? FitGrade::kFar
                             : FitGrade::kClose;
  }
  verdict.waits = effects.waits;
  verdict.grade = std::max(
      {std::ranges::max(verdict.in_sample),
       verdict.held_back ? std::ranges::max(*verdict.held_back) : FitGrade::kUnsure,
       verdict.busy_cores.value_or(FitGrade::kClose), verdict.waits.value_or(FitGrade::kClose)});
  verdict.summary = summary_of(fit, effects, verdict);
  verdict.advice = advice_on(fit, verdict);
  return verdict;
}

}  // namespace echelon
