#include "study/sweep/hidden_misses.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "observe/asked_figures.hpp"
#include "study/sweep/class_figures.hpp"
#include "study/sweep/goal_words.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostNamed = 3;

/// The worst first.
std::vector<const Figure*> parts_that_miss(const Sample& sample, const Goal& goal) {
  const auto mean = [&](const Figure* part) {
    return Estimate{sample.estimate(*part).value_or(Estimate()).mean, std::nullopt};
  };
  const auto holds = [&](const Figure* part) {
    return !sample.estimate(*part) || goal.is_met_by(mean(part));
  };
  std::vector<const Figure*> parts = apart_by_workflow(*goal.figure, sample.runs());
  std::erase_if(parts, holds);
  const bool names_a_workflow = !parts.empty();
  for (const Figure* kind : apart_by_kind(*goal.figure, sample.runs())) {
    if (!holds(kind) && (!names_a_workflow || parts_of(*kind).jobs.is_rigid == true)) {
      parts.push_back(kind);
    }
  }
  std::ranges::stable_sort(parts, std::greater(),
                           [&](const Figure* part) { return goal.shortfall(mean(part)); });
  return parts;
}

}  // namespace

std::string hidden_misses(const Sample& sample, const std::vector<Goal>& goals) {
  std::vector<std::string> clauses;
  for (const Goal& goal : goals) {
    for (const Figure* part : parts_that_miss(sample, goal)) {
      const std::string jobs = words_of(parts_of(*part).jobs);
      const double mean = sample.estimate(*part).value_or(Estimate()).mean;
      clauses.push_back(fmt::format("{}{} alone miss that: the {} is {}",
                                    jobs.starts_with("the ") ? "" : "the ", jobs, words_of(*part),
                                    unit_of(*part, goals, mean).text(mean)));
    }
  }
  if (const std::size_t count = clauses.size(); count > kMostNamed + 1) {
    clauses.resize(kMostNamed);
    clauses.push_back(fmt::format("so do {} more", count - kMostNamed));
  }
  return fmt::to_string(fmt::join(clauses, "; and "));
}

}  // namespace echelon
