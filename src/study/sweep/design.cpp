#include "study/sweep/design.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "io/spec.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// With fewer, a few runs that happen to agree would too often pass for a narrow interval.
constexpr std::size_t kFirstRound = 10;
constexpr std::size_t kUsualMostReplications = 1000;

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard{parse_count(parts.front()).value_or(0), parse_count(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.number == 0 || shard.number > shard.count ||
      shard.count > kMostShards) {
    throw InputError(fmt::format("a shard is I/N, with I from 1 to N and N up to {}, not {}",
                                 kMostShards, in_quotes(text)));
  }
  return shard;
}

std::vector<Goal> goals_in(const std::vector<Setting>& options) {
  std::vector<Goal> goals;
  for (const Setting& option : with_key(options, "goals")) {
    goals.push_back(pointing_to(option.origin, [&] { return Goal::parse(option.text); }));
  }
  return goals;
}

std::vector<const Figure*> figures_in(const std::vector<Setting>& options, std::string_view key) {
  std::vector<const Figure*> found;
  for (const Setting& option : with_key(options, key)) {
    std::ranges::copy(pointing_to(option.origin, [&] { return named_figures(option.text); }),
                      std::back_inserter(found));
  }
  return found;
}

const Figure* figure_in(const std::vector<Setting>& options, std::string_view key) {
  const std::vector<const Figure*> given = figures_in(options, key);
  if (given.size() > 1) {
    refuse(with_key(options, key).back().origin, "give one figure");
  }
  return given.empty() ? nullptr : given.front();
}

Design::Design(Grid grid, std::size_t replications, std::vector<Setting> options, bool is_random)
    : grid_(std::move(grid)),
      options_(std::move(options)),
      goals_(goals_in(options_)),
      shown_(figures_in(options_, "show")),
      map_(MapPlan::read(grid_, options_)),
      minimized_(figure_in(options_, "minimize")),
      tie_percent_(tie_percent_in(options_)),
      is_random_(is_random),
      replications_(replications),
      max_replications_(replications) {
  read_precision();
  read_plan();
  read_baseline();
  if (replications_ == 0 || grid_.size() * replications_ > kMostRuns) {
    throw InputError(fmt::format("a sweep has from 1 to {} runs, not {} points of {} replications",
                                 kMostRuns, grid_.size(), replications_));
  }
}

void Design::read_precision() {
  for (const Setting& option : with_key(options_, "precision")) {
    precisions_.push_back(
        pointing_to(option.origin, [&] { return Precision::parse(option.text); }));
  }
  if (!precisions_.empty()) {
    max_replications_ = std::max(replications_, kUsualMostReplications);
  }
  for (const Setting& most : with_key(options_, "max_replications")) {
    if (precisions_.empty()) {
      refuse(most.origin, "this needs --precision");
    }
    max_replications_ = SpecValue(most.origin.text(), "the most replications", most.text)
                            .count(std::max<std::size_t>(replications_, 2), kMostRuns);
  }
  replications_ = std::clamp(kFirstRound, replications_, max_replications_);
}

void Design::read_plan() {
  const std::vector<Setting> counts = with_key(options_, "planned");
  for (const Setting& count : counts) {
    planned_.push_back(
        SpecValue(count.origin.text(), count.key, count.text).count(0, replications_));
  }
  if (has_cases() && planned_.size() != grid_.size()) {
    refuse(counts.front().origin, "'planned' needs a number for each point");
  }
  if (has_cases() && std::ranges::max(planned_) == 0) {
    refuse(counts.front().origin, "'planned' needs a run at some point");
  }
}

void Design::read_baseline() {
  const std::vector<Variable>& variables = grid_.variables();
  for (const Setting& option : with_key(options_, "baseline")) {
    pointing_to(option.origin, [&] { fix_baseline(option.text); });
  }
  const auto mode = std::ranges::find(variables, "mode", &Variable::name);
  if (baseline_.empty() && mode != variables.end() && mode->values.size() > 1 &&
      std::ranges::count(mode->values, "flat") > 0) {
    fix_baseline("mode=flat");
  }
  if (baseline_.empty()) {
    for (const Variable& variable : variables) {
      if (variable.values.size() > 1) {
        fix_baseline(variable.name + '=' + variable.values.front());
      }
    }
  }
}

void Design::fix_baseline(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(
        fmt::format("a baseline is NAME=VALUE, such as mode=flat, not {}", in_quotes(assignment)));
  }
  const Variable& variable =
      find_named(grid_.variables(), "variable", trimmed(assignment.substr(0, equals)));
  const std::string_view value = assignment.substr(equals + 1);
  // The range 0.10..0.90 has the value 0.5.
  const auto found = std::ranges::find_if(variable.values, [&](const std::string& known) {
    return known == value || (parse_number(known) && parse_number(known) == parse_number(value));
  });
  if (found == variable.values.end()) {
    throw InputError(fmt::format("{} is not a value of {}{}", in_quotes(value), variable.name,
                                 parse_number(value) ? "" : did_you_mean(value, variable.values)));
  }
  if (!baseline_.emplace(&variable - grid_.variables().data(), found - variable.values.begin())
           .second) {
    throw InputError(fmt::format("the baseline gives {} twice", variable.name));
  }
  baseline_label_ +=
      fmt::format("{}{}={}", baseline_label_.empty() ? "" : ", ", variable.name, printable(*found));
}

PointId Design::baseline_of(PointId point) const {
  for (const auto& [variable, choice] : baseline_) {
    point = grid_.moved(point, variable, choice);
  }
  return point;
}

double Design::excess(const Sample& sample) const {
  double widest = 0;
  for (const Precision& precision : precisions_) {
    if (const std::optional<Estimate> estimate = sample.estimate(*precision.figure)) {
      widest = std::max(widest, precision.excess(*estimate));
    }
  }
  return widest;
}

std::size_t Design::wanted(const RunRecords& records, PointId point) const {
  if (has_cases()) {
    return std::max(planned_[index(point)], Sample(records, point, replications_).runs().size());
  }
  std::size_t count = replications_;
  while (count < max_replications_) {
    const Sample sample(records, point, count);
    const double too_wide = sample.successes() == count ? excess(sample) : 0;
    if (too_wide <= 1) {
      break;
    }
    // The width falls with the root of the count. A small sample's width is itself rough.
    const double growth = std::clamp(too_wide * too_wide, 1.1, 2.0);
    count = std::min(max_replications_,
                     static_cast<std::size_t>(std::ceil(static_cast<double>(count) * growth)));
  }
  return count;
}

std::vector<RunId> Design::missing(const RunRecords& records, Shard shard) const {
  std::vector<RunId> runs;
  for (const PointId point : grid_.points()) {
    const std::size_t count = wanted(records, point);
    for (RunId run{point, 0}; run.replication < count; ++run.replication) {
      if (shard_of(run, shard.count) == shard.number && !records.contains(run)) {
        runs.push_back(run);
      }
    }
  }
  std::ranges::stable_sort(runs, {}, &RunId::replication);
  return runs;
}

std::size_t Design::divisions() const {
  return grid_.size() * (precisions_.empty() ? replications_ : 1);
}

// Only a shard that has all runs of a point can tell whether it needs more.
std::size_t Design::shard_of(RunId run, std::size_t count) const {
  const std::size_t division =
      precisions_.empty() ? (index(run.point) * replications_) + run.replication : index(run.point);
  return (division % count) + 1;
}

}  // namespace echelon
