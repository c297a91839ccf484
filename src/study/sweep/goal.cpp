#include "study/sweep/goal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "observe/asked_figures.hpp"

namespace echelon {
namespace {

// A figure's name tells its unit.
constexpr auto kWordsOfTimes = std::to_array<std::string_view>(
    {"makespan", "lower_bound", "wait", "turnaround", "time", "seconds", "_age"});
constexpr auto kWordsOfShares =
    std::to_array<std::string_view>({"utilization", "busy", "share", "within", "growth"});
/// These take no time and no percentage, even as a way to write a number.
constexpr auto kWordsOfAmounts =
    std::to_array<std::string_view>({"cost", "kwh", "slowdown", "slr", "speedup"});

/// A sum of run times may be off in its last bits, and must not miss a goal by that.
constexpr double kRoundingError = 1e-12;
constexpr double kLargestGoalLimit = 1e24;

bool is_named_with(const Figure& figure, std::span<const std::string_view> words) {
  const std::string_view stem = figure.name.substr(0, figure.name.find('['));
  return std::ranges::any_of(
      words, [&](std::string_view word) { return stem.find(word) != std::string_view::npos; });
}

std::optional<double> parse_share(std::string_view text) {
  const auto number =
      text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) : std::nullopt;
  return number ? std::optional(*number / 100) : std::nullopt;
}

double parse_amount(const Figure& figure, std::string_view text) {
  const bool is_size = dimension_of(figure) == Dimension::kBytes;
  const bool is_plain = figure.is_count || is_named_with(figure, kWordsOfAmounts);
  const bool may_be_share = !is_plain && dimension_of(figure) != Dimension::kTime;
  const bool may_be_time = !is_plain && dimension_of(figure) != Dimension::kShare;
  if (const auto number = parse_number(text)) {
    return *number;
  }
  if (const auto size = parse_size(text); size && is_size) {
    return size->value();
  }
  if (const auto share = parse_share(text); share && may_be_share) {
    return *share;
  }
  if (const auto time = parse_time(text); time && may_be_time) {
    return time->value();
  }
  throw InputError(fmt::format("{} takes a number{}{}{}, not {}", printable(figure.name),
                               is_size ? " or a size such as 10kB" : "",
                               may_be_time ? " or a time such as 10m" : "",
                               may_be_share ? " or a percentage" : "", in_quotes(text)));
}

}  // namespace

const Figure& named_figure(std::string_view name) {
  constexpr std::string_view kJobs = "jobs.";
  name = trimmed(name);
  return figure(name.starts_with(kJobs) ? name.substr(kJobs.size()) : name);
}

std::vector<const Figure*> named_figures(std::string_view list) {
  std::vector<const Figure*> found;
  std::size_t start = 0;
  bool is_in_class = false;
  for (std::size_t place = 0; place <= list.size(); ++place) {
    if (place == list.size() || (list[place] == ',' && !is_in_class)) {
      found.push_back(&named_figure(list.substr(start, place - start)));
      start = place + 1;
    } else {
      is_in_class = list[place] == '[' || (is_in_class && list[place] != ']');
    }
  }
  return found;
}

Dimension dimension_of(const Figure& figure) {
  if (is_named_with(figure, std::array{std::string_view("bytes")})) {
    return Dimension::kBytes;
  }
  if (figure.is_count) {
    return Dimension::kNumber;
  }
  if (is_named_with(figure, kWordsOfShares)) {
    return Dimension::kShare;
  }
  return is_named_with(figure, kWordsOfTimes) ? Dimension::kTime : Dimension::kNumber;
}

Goal Goal::parse(std::string_view text) {
  const std::size_t sign = text.find_first_of("<>");
  if (sign == std::string_view::npos) {
    throw InputError(fmt::format(
        "a goal is FIGURE<=VALUE or FIGURE>=VALUE, in quotes on a command line, such as "
        "'p95_wait<=10m', not {}",
        in_quotes(text)));
  }
  const bool is_strict = !text.substr(sign + 1).starts_with('=');
  const Figure& figure = named_figure(text.substr(0, sign));
  const std::string_view amount = trimmed(text.substr(sign + (is_strict ? 1 : 2)));
  const double limit = parse_amount(figure, amount);
  if (std::abs(limit) > kLargestGoalLimit) {
    throw InputError(fmt::format("the limit of a goal is at most {:g} in size, not {}",
                                 kLargestGoalLimit, in_quotes(amount)));
  }
  if (limit > 1 && parts_of(figure).form == FigureParts::Form::kShareWithin) {
    throw InputError(fmt::format("{} is a share, so it takes 95% or 0.95, not {}",
                                 printable(figure.name), in_quotes(amount)));
  }
  return {std::string(trimmed(text)), &figure, text[sign] == '<', is_strict, limit};
}

double Goal::bound(const Estimate& estimate) const {
  return estimate.mean + ((is_upper ? 1 : -1) * estimate.ci95.value_or(0));
}

double Goal::shortfall(const Estimate& estimate) const {
  return (is_upper ? 1 : -1) * (bound(estimate) - limit) / (limit == 0 ? 1 : std::abs(limit));
}

bool Goal::is_met_by(const Estimate& estimate) const {
  return is_strict ? shortfall(estimate) < -kRoundingError : shortfall(estimate) <= kRoundingError;
}

std::optional<Goal> as_percentile(const Goal& goal) {
  const FigureParts parts = parts_of(*goal.figure);
  if (parts.form != FigureParts::Form::kShareWithin || goal.is_upper || goal.limit <= 0) {
    return std::nullopt;
  }
  const double percent = std::max(1.0, std::ceil((100 * goal.limit) - 1e-9));
  const std::string stem = (percent < 100 ? fmt::format("p{:.0f}", percent) : "max") +
                           (parts.is_of_waits ? "_wait" : "_turnaround");
  return Goal{goal.text, &figure_for(figure(stem), parts.jobs), true, false,
              parts.deadline.value()};
}

Precision Precision::parse(std::string_view text) {
  const std::size_t equals = text.find('=', text.rfind(']') + 1);
  if (equals == std::string_view::npos) {
    throw InputError(
        fmt::format("a precision is FIGURE=HALF_WIDTH, such as makespan=1% or mean_wait=5s, not {}",
                    in_quotes(text)));
  }
  const Figure& figure = named_figure(text.substr(0, equals));
  const std::string_view amount = trimmed(text.substr(equals + 1));
  const std::optional<double> share = parse_share(amount);
  const double half_width = share ? *share : parse_amount(figure, amount);
  if (half_width <= 0) {
    throw InputError(fmt::format("a precision must be above zero, not {}", in_quotes(amount)));
  }
  return {&figure, share.has_value(), half_width};
}

double Precision::excess(const Estimate& estimate) const {
  const double reached = estimate.ci95.value_or(0);
  return reached == 0 ? 0 : reached / (half_width * (is_relative ? std::abs(estimate.mean) : 1));
}

}  // namespace echelon
