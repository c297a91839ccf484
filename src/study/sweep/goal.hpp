#pragma once

#include <string>

#include "observe/figures.hpp"

namespace echelon {

/// A figure by its JSON key, with or without "jobs.". Throws InputError.
const Figure& named_figure(std::string_view name);

/// The figures of a list with commas between them. Throws InputError.
std::vector<const Figure*> named_figures(std::string_view list);

enum class Dimension : std::uint8_t { kNumber, kTime, kShare, kBytes };

Dimension dimension_of(const Figure& figure);

/// A limit on a figure, such as "p95_wait<=10m".
struct Goal {
  /// Throws InputError.
  static Goal parse(std::string_view text);

  std::string text;
  const Figure* figure = nullptr;
  bool is_upper = true;
  bool is_strict = false;
  double limit = 0;

  /// The end of the interval that is worse for the goal; the mean if there is no interval.
  double bound(const Estimate& estimate) const;
  bool is_met_by(const Estimate& estimate) const;
  /// By how much the bound is on the wrong side, as a share of the limit unless that is zero.
  double shortfall(const Estimate& estimate) const;
};

/// A goal on a deadline as one on a time: "done_within_24h>=95%" as "p95_turnaround<=24h". The
/// percentile is rounded up. Nothing for any other goal.
std::optional<Goal> as_percentile(const Goal& goal);

/// How narrow the interval of a figure is to be: "makespan=1%" or "mean_wait=5s".
struct Precision {
  /// Throws InputError.
  static Precision parse(std::string_view text);

  const Figure* figure = nullptr;
  bool is_relative = false;
  double half_width = 0;

  /// The interval's width over the one wanted, so at most 1 once it is narrow enough.
  double excess(const Estimate& estimate) const;
};

}  // namespace echelon
