#include "study/sweep/goal_words.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "observe/asked_figures.hpp"

namespace echelon {
namespace {

struct TimeWord {
  FigureUnit unit;
  double least;  ///< The shortest time that is given in it.
  std::string_view one;
  std::string_view several;
};

constexpr auto kTimeWords =
    std::to_array<TimeWord>({{{"days", 86'400}, 3 * 86'400, "a day", "days"},
                             {{"h", 3600}, 3600, "an hour", "hours"},
                             {{"min", 60}, 60, "a minute", "minutes"},
                             {{"s", 1}, 0, "a second", "seconds"}});

constexpr auto kSizeUnits =
    std::to_array<FigureUnit>({{"TB", 1e12}, {"GB", 1e9}, {"MB", 1e6}, {"kB", 1e3}, {"B", 1}});

constexpr auto kFigureNouns = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"p50_wait", "median wait"},
    {"p50_turnaround", "median turnaround"},
    {"max_wait", "longest wait"},
    {"max_turnaround", "longest turnaround"},
    {"max_slowdown", "largest slowdown"},
    {"completed", "number completed"},
    {"failed", "number given up"},
    {"rejected", "number rejected"},
    {"measured", "number measured"},
    {"energy_kwh", "energy in kWh"},
    {"master_busy", "master's busy share"},
    {"submaster_busy", "busiest submaster's busy share"},
    {"master_state_bytes", "master's state"},
    {"master_peak_bytes", "master's peak state"},
    {"agent_peak_bytes", "most memory of an agent"},
    {"peak_storage_bytes", "peak storage"},
    {"slr", "schedule length ratio"},
});

/// The largest unit that states the time exactly with one decimal.
const TimeWord& word_for_limit(double seconds) {
  const auto* const found = std::ranges::find_if(kTimeWords, [&](const TimeWord& word) {
    const double tenths = 10 * seconds / word.unit.size;
    return seconds >= word.least && std::abs(tenths - std::round(tenths)) < 1e-9;
  });
  return found == kTimeWords.end() ? kTimeWords.back() : *found;
}

std::string time_in_words(double seconds) {
  const TimeWord& word = word_for_limit(seconds);
  return seconds == word.unit.size
             ? std::string(word.one)
             : fmt::format("{:.10g} {}", seconds / word.unit.size, word.several);
}

std::string limit_in_words(const Goal& goal) {
  if (dimension_of(*goal.figure) == Dimension::kTime) {
    return time_in_words(goal.limit);
  }
  const FigureUnit unit = unit_of(*goal.figure, {}, goal.limit);
  return fmt::format("{:.10g}{}{}", goal.limit / unit.size,
                     unit.symbol.empty() || unit.symbol == "%" ? "" : " ", unit.symbol);
}

std::string_view ordinal_ending(unsigned number) {
  constexpr auto kEndings = std::to_array<std::string_view>({"th", "st", "nd", "rd"});
  return number / 10 == 1 || number % 10 >= kEndings.size() ? "th" : kEndings.at(number % 10);
}

std::string stem_in_words(const FigureParts& parts) {
  const auto* const known = std::ranges::find_if(
      kFigureNouns, [&](const auto& entry) { return entry.first == parts.stem; });
  if (known != kFigureNouns.end()) {
    return std::string(known->second);
  }
  if (parts.form == FigureParts::Form::kPercentile) {
    return fmt::format("{}{}-percentile {}", parts.percent, ordinal_ending(parts.percent),
                       parts.is_of_waits ? "wait" : "turnaround");
  }
  std::string words = parts.stem;
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string_view relation_in_words(const Goal& goal) {
  if (goal.is_upper) {
    return goal.is_strict ? "less than" : "at most";
  }
  return goal.is_strict ? "more than" : "at least";
}

}  // namespace

std::string words_of(const JobClass& jobs) {
  std::string noun = "jobs";
  if (!jobs.workflow.empty()) {
    noun = jobs.workflow + " workflows";
  } else if (jobs.is_rigid) {
    noun = *jobs.is_rigid ? "rigid jobs" : "workflows";
  }
  constexpr std::array kLinks{" of user ", " of account ", " in partition ", " with QOS "};
  for (std::size_t place = 0; place < kLinks.size(); ++place) {
    if (const std::string& name = jobs.owner.*kOwnerNames.at(place); !name.empty()) {
      noun += kLinks.at(place) + name;
    }
  }
  return jobs.owner == Owner() ? noun : "the " + noun;
}

std::string words_of(const Figure& figure) {
  const FigureParts parts = parts_of(figure);
  if (parts.form == FigureParts::Form::kShareWithin) {
    return fmt::format("share of {} that {} within {}", words_of(parts.jobs),
                       parts.is_of_waits ? "start" : "finish",
                       time_in_words(parts.deadline.value()));
  }
  return stem_in_words(parts) + (parts.jobs.is_all() ? "" : " of " + words_of(parts.jobs));
}

std::string words_of(const Goal& goal) {
  const FigureParts parts = parts_of(*goal.figure);
  const std::string jobs = words_of(parts.jobs);
  const std::string limit = limit_in_words(goal);
  const std::string_view relation = relation_in_words(goal);
  const std::string_view verb =
      parts.stem.ends_with("_wait") || parts.is_of_waits ? "start" : "finish";
  const std::string in_time = (goal.is_strict ? "in less than " : "within ") + limit;
  if (parts.form == FigureParts::Form::kShareWithin) {
    return fmt::format("{} {} of {} {} within {}", relation, limit, jobs, verb,
                       time_in_words(parts.deadline.value()));
  }
  if (parts.stem == "rejected" || parts.stem == "failed") {
    return fmt::format("{} {} of {}{} {} {}", relation, limit,
                       jobs.starts_with("the ") ? "" : "the ", jobs, goal.limit == 1 ? "is" : "are",
                       parts.stem == "failed" ? "given up" : "rejected");
  }
  if (goal.is_upper && parts.form == FigureParts::Form::kPercentile) {
    return fmt::format("{} {} {} {}",
                       parts.percent == 100 ? "all" : fmt::format("{}% of", parts.percent), jobs,
                       verb, in_time);
  }
  if (goal.is_upper && (parts.stem == "mean_wait" || parts.stem == "mean_turnaround")) {
    return fmt::format("{} {} {} on average", jobs, verb, in_time);
  }
  if (goal.is_upper && parts.stem == "makespan") {
    return "all work is done " + in_time;
  }
  return fmt::format("the {} is {} {}", words_of(*goal.figure), relation, limit);
}

std::string words_of(const std::vector<Goal>& goals) {
  std::vector<std::string> clauses(goals.size());
  std::ranges::transform(goals, clauses.begin(), [](const Goal& goal) { return words_of(goal); });
  return fmt::to_string(fmt::join(clauses, " and "));
}

std::string words_of(const MonthsMet& months, std::string_view periods) {
  const ShareInterval interval = months.interval();
  return fmt::format("{} of {} {} (95% interval: {:.0f}% to {:.0f}%)", months.met, months.months,
                     periods, 100 * interval.low, 100 * interval.high);
}

std::string months_needed(std::size_t months, std::string_view periods) {
  if (months >= kFewestLikeMonths) {
    return fmt::format("9 of 10 {}", periods);
  }
  return months == 1 ? fmt::format("a single draw of the {}", periods)
                     : fmt::format("all {} {} drawn", months, periods);
}

std::vector<std::string> warnings_of_few_months(const Judgement& judgement) {
  if (!judgement.months || judgement.months->months >= kFewestLikeMonths) {
    return {};
  }
  return {fmt::format(
      "the log is drawn only {}, which cannot show what holds in 9 of 10 months; that takes {} "
      "draws or more",
      judgement.months->months == 1 ? "once" : fmt::format("{} times", judgement.months->months),
      kFewestLikeMonths)};
}

std::string capitalized(std::string words) {
  if (!words.empty() && words.front() >= 'a' && words.front() <= 'z') {
    words.front() = static_cast<char>(words.front() - 'a' + 'A');
  }
  return words;
}

std::string FigureUnit::number(double value) const {
  // A fraction of a second, given in hours, would need an exponent.
  if (size > 1 && std::abs(value / size) < 0.0005) {
    return "0";
  }
  return std::abs(value / size) < 99.95 ? fmt::format("{:.3g}", value / size) : number(value, 0);
}

std::string FigureUnit::number(double value, int decimals) const {
  std::string digits = fmt::format("{:.{}f}", std::abs(value / size), decimals);
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return (value < 0 ? "-" : "") + digits;
}

std::string FigureUnit::text(double value) const {
  return fmt::format("{}{}{}", number(value), symbol.empty() || symbol == "%" ? "" : " ", symbol);
}

FigureUnit unit_of(const Figure& figure, const std::vector<Goal>& goals, double typical) {
  std::vector<Goal> all = goals;
  for (const Goal& each : goals) {
    all.push_back(as_percentile(each).value_or(each));
  }
  const auto goal = std::ranges::find_if(all, [&](const Goal& each) {
    return each.limit > 0 && parts_of(*each.figure).stem == parts_of(figure).stem;
  });
  const double amount = goal == all.end() ? std::abs(typical) : goal->limit;
  switch (dimension_of(figure)) {
    case Dimension::kTime:
      return goal != all.end() ? word_for_limit(amount).unit
                               : std::ranges::find_if(kTimeWords, [&](const TimeWord& word) {
                                   return amount >= word.least;
                                 })->unit;
    case Dimension::kShare:
      return {"%", 0.01};
    case Dimension::kBytes:
      return *std::ranges::find_if(kSizeUnits, [&](const FigureUnit& unit) {
        return amount >= unit.size || unit.size == 1;
      });
    case Dimension::kNumber:
      break;
  }
  return {};
}

}  // namespace echelon
