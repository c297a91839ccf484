#include "study/capacity/conclusion.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/plural.hpp"
#include "observe/asked_figures.hpp"
#include "study/capacity/coarse_steps.hpp"
#include "study/capacity/trial_table.hpp"
#include "study/sweep/hidden_misses.hpp"

namespace echelon {
namespace {

using Sentences = std::vector<std::string>;

std::string joined(const Sentences& clauses, std::string_view between = " and ") {
  return fmt::to_string(fmt::join(clauses, between));
}

std::string points_tried(const Tried& tried) {
  return fmt::format("the {} tried", counted(tried.curve.size(), "point"));
}

std::string_view the_goals(const CapacityResult& result) {
  return result.goals.size() == 1 ? "the goal holds" : "the goals hold";
}

std::string figure_is(const CapacityResult& result, const Figure& figure, double value,
                      std::string_view verb = "is") {
  return fmt::format("the {} {} {}", words_of(figure), verb, unit_in(result, figure).text(value));
}

/// "the 95th-percentile wait is 0.9 h", for each goal.
std::string bounds_in_words(const CapacityResult& result, const Judgement& judgement) {
  Sentences clauses;
  for (std::size_t place = 0; place < result.goals.size(); ++place) {
    if (const std::optional<double> bound = judgement.bounds[place]) {
      clauses.push_back(figure_is(result, *result.goals[place].figure, *bound,
                                  judgement.months ? "reaches" : "is"));
    }
    const std::optional<double> time = judgement.times[place];
    if (const std::optional<Goal> timed = as_percentile(result.goals[place]);
        timed && time && judgement.margin >= 0) {
      clauses.push_back(
          figure_is(result, *timed->figure, *time, judgement.months ? "reaches" : "is"));
    }
  }
  return joined(clauses);
}

/// Empty for a goal whose limit is zero, of which no share can be taken.
std::string margin_in_words(const CapacityResult& result, const Judgement& judgement) {
  if (!judgement.margin || std::ranges::count(result.goals, 0, &Goal::limit) > 0) {
    return "";
  }
  const double margin = *judgement.margin;
  const std::string size = FigureUnit{"%", 0.01}.text(std::round(std::abs(margin) * 1000) / 1000);
  return margin > -1e-9 ? ", a margin of " + size : fmt::format(", which misses by {}", size);
}

std::string standing_of(const CapacityResult& result, const Tried& tried, PointId point) {
  const Judgement& judgement = tried.curve.at(point).judgement;
  const std::string start = "With " + point_in_words(result, point);
  const std::string bounds =
      bounds_in_words(result, judgement) + margin_in_words(result, judgement);
  if (judgement.flaw != Flaw::kNone && judgement.flaw != Flaw::kBacklogGrows) {
    return fmt::format("{}, the {} do not count: {}.", start, result.periods,
                       text_of(judgement.flaw));
  }
  if (judgement.months) {
    const MonthsMet& months = *judgement.months;
    return fmt::format(
        "{}, {} in {}{}. {}, {}.", start, the_goals(result), words_of(months, result.periods),
        months.growing == 0 ? "" : fmt::format("; in {} the backlog keeps growing", months.growing),
        months.months < kFewestLikeMonths ? "At worst" : "Leaving out the worst tenth", bounds);
  }
  if (tried.replications > 1) {
    return fmt::format("{}, at the worse end of the 95% interval, {}.", start, bounds);
  }
  return fmt::format("{}{}, {}.", start, result.like_months ? " and the log as it was" : "",
                     bounds);
}

/// "the least", or "the configuration of least cost".
std::string superlative(const CapacityResult& result) {
  if (result.objective != nullptr) {
    return fmt::format("the {} of least {}",
                       result.quest == Quest::kTree ? "tree" : "configuration",
                       words_of(*result.objective));
  }
  const std::string among = result.is_at_end_of_range() ? " in the range given" : "";
  if (result.names.at(result.answer.value()).words.empty()) {
    return fmt::format("the {} value{}", name_of(result.quest), among);
  }
  return (result.quest == Quest::kLargest ? "the most" : "the least") + among;
}

std::string answer_in_words(const CapacityResult& result, PointId answer) {
  const std::string own = point_in_words(result, answer);
  const std::string goals = words_of(result.goals);
  const std::string plain = fmt::format("{}, {}{}", own, superlative(result),
                                        goals.empty() ? "" : " with which " + goals);
  const std::string often =
      " in " + months_needed(result.like_months ? result.like_months->tried.replications
                                                : result.replications,
                             result.periods);
  if (!result.like_months) {
    return "Answer: " + plain + (result.curve.at(answer).judgement.months ? often : "");
  }
  const std::optional<PointId> safe = result.like_months->answer;
  if (!safe) {
    return fmt::format(
        "No safe answer: {} is enough for the log as it was, but nothing tried ensures that {}{}",
        own, goals, often);
  }
  if (safe == answer) {
    return fmt::format("Answer: {}, in the log as it was and{}", plain, often);
  }
  return fmt::format("Answer: {}, so that {}{}; the log as it was {} {}",
                     point_in_words(result, *safe), goals, often,
                     result.quest == Quest::kLargest ? "allows" : "needs only", own);
}

std::string no_answer_in_words(const CapacityResult& result) {
  if (result.goals.empty()) {
    return "There is no answer: none of the points tried counts";
  }
  const std::string text = fmt::format("The goal cannot be met: none of {} ensures that {}",
                                       points_tried(result), words_of(result.goals));
  if (result.best) {
    return text + "; the nearest is " + point_in_words(result, *result.best);
  }
  Sentences flaws;
  for (const auto& [point, trial] : result.curve) {
    if (const std::string flaw(verdict_text(trial.judgement));
        std::ranges::count(flaws, flaw) == 0) {
      flaws.push_back(flaw);
    }
  }
  return fmt::format("{} ({})", text, joined(flaws, ", or "));
}

std::string mean_wait_gap(const CapacityResult& result, const LogCheck& check) {
  const WaitGap& gap = check.mean_wait.value();
  const FigureUnit unit = unit_in(result, figure("mean_wait"));
  const std::optional<double> error = gap.error();
  return fmt::format("a replay of the log {} has a mean wait of {} where the log has {}{}",
                     check.cores > 0
                         ? fmt::format("on the {} that it shows", counted(check.cores, "core"))
                         : "on the platform as it is",
                     unit.text(gap.simulated.value()), unit.text(gap.logged.value()),
                     error ? fmt::format(" ({:+.0f}%)", 100 * *error) : "");
}

std::string backtest_in_words(const CapacityResult& result, const LogCheck& check) {
  if (!check.mean_wait) {
    return check.fault.empty() ? "The log gives no waits, so the simulation cannot be checked "
                                 "against the real machine."
                               : "The simulation could not be checked against the log's own waits.";
  }
  std::string text = "Backtest: " + mean_wait_gap(result, check) + '.';
  for (const LogCheck::GoalFigure& own : check.goals) {
    const Figure& figure = *result.goals[own.goal].figure;
    if (figure.name != "mean_wait") {
      text += fmt::format(" {} where the log has {}.",
                          capitalized(figure_is(result, figure, own.simulated)),
                          unit_in(result, figure).text(own.logged));
    }
  }
  if (check.unexplained && !check.belies_answer()) {
    text += fmt::format(" The goal may still be missed: {}.",
                        words_of(*check.unexplained, result.goals));
  }
  return text;
}

std::string crowding_in_words(const CapacityResult& result, const Crowding& crowding) {
  const FigureUnit unit = unit_in(result, figure("mean_wait"));
  std::string text = fmt::format("With {}{}, the rigid jobs wait {} on average",
                                 point_in_words(result, result.last_answer().value()),
                                 result.like_months ? " and the log as it was" : "",
                                 unit.text(crowding.beside_workflows.value()));
  if (crowding.alone) {
    text += fmt::format(", and {} without the workflows", unit.text(crowding.alone->value()));
  } else if (result.log_check && result.log_check->mean_wait) {
    text += ", where the log has " + unit.text(result.log_check->mean_wait->logged.value());
  }
  const bool are_left_out = std::ranges::all_of(result.goals, [](const Goal& goal) {
    const JobClass jobs = parts_of(*goal.figure).jobs;
    return jobs.is_rigid == false || !jobs.workflow.empty();
  });
  return text + (are_left_out
                     ? ". No goal covers them; to add one, pass --goal 'p95_wait[kind=rigid]<=4h'."
                     : ".");
}

/// Like months are only as good as their likeness to the one that happened.
std::optional<std::string> harshness_of_months(const CapacityResult& result) {
  const Figure& wait = figure("mean_wait");
  const PointId answer = result.answer.value();
  const double replayed = mean_of(result.curve.at(answer).sample, wait);
  const LikeMonths& months = result.like_months.value();
  if (months.answer == answer || !months.is_by_user ||
      !std::ranges::all_of(months.tried.curve.at(answer).sample.runs(),
                           [&](const RunRecord* run) { return run->value(wait) > replayed; })) {
    return std::nullopt;
  }
  return fmt::format(
      "All the {} have longer waits than the log as it was. They may be too pessimistic, because "
      "each user's weeks are drawn without regard to the other users; --resample {},by=week keeps "
      "whole weeks together.",
      result.periods, months.length);
}

std::string step_in_words(const CapacityResult& result, const CoarseStep& step) {
  return fmt::format(
      "{} jumps from {} to {}{}", step.variable, step.from, step.to,
      step.finer.empty() || result.quest == Quest::kCheapest
          ? ""
          : fmt::format(" (--vary {}={} tries the values between)", step.variable, step.finer));
}

std::string by_how_much(const Standing& standing) {
  if (!standing.behind_percent) {
    return "";
  }
  const double gap = standing.behind_percent->mean;
  return gap < 100 ? fmt::format(" by {:.1f}%", gap)
                   : " by a factor of " + FigureUnit().number(1 + (gap / 100), 1);
}

void add_tree_remarks(const CapacityResult& result, Sentences& remarks) {
  const auto tied = std::ranges::count(result.ranking, false, &Standing::is_beaten) - 1;
  if (tied > 0) {
    remarks.push_back(
        fmt::format("It is not a clear winner: {} other{} within {:g}% of it, or within the noise.",
                    tied, tied == 1 ? " is" : "s are", result.tie_percent));
  }
  const auto flat = std::ranges::find_if(result.ranking, [&](const Standing& standing) {
    return result.curve.at(standing.point).levels == 1;
  });
  if (flat != result.ranking.end() && flat != result.ranking.begin()) {
    remarks.push_back(flat->is_beaten ? fmt::format("Flat is behind{}.", by_how_much(*flat))
                                      : "Flat is one of those.");
  }
}

void add_month_remarks(const CapacityResult& result, Sentences& remarks) {
  const LikeMonths& months = result.like_months.value();
  remarks.push_back(standing_of(result, months.tried, result.answer.value()));
  if (months.answer && months.answer != result.answer) {
    remarks.push_back(standing_of(result, months.tried, *months.answer));
  }
  const auto is_lucky = [&](const auto& entry) {
    return entry.second.judgement.meets && months.answer && result.quest != Quest::kCheapest &&
           (result.quest == Quest::kLargest ? entry.first > *months.answer
                                            : entry.first < *months.answer);
  };
  if (const auto lucky = std::ranges::find_if(months.tried.curve, is_lucky);
      lucky != months.tried.curve.end()) {
    remarks.push_back(
        fmt::format("The goals also hold in 9 of 10 with {}, but not with more resources or less "
                    "load, so that may be chance.",
                    point_in_words(result, lucky->first)));
  }
  if (std::optional<std::string> harshness = harshness_of_months(result)) {
    remarks.push_back(std::move(*harshness));
  }
}

std::size_t points_with_failures(const Tried& tried) {
  return static_cast<std::size_t>(std::ranges::count_if(
      tried.curve, [](const auto& entry) { return entry.second.sample.failures() > 0; }));
}

}  // namespace

std::string point_in_words(const CapacityResult& result, PointId point) {
  const std::string& words = result.names.at(point).words;
  return words.empty() ? result.grid.label(point)
                       : fmt::format("{} ({})", words, result.grid.label(point));
}

std::string headline_of(const CapacityResult& result) {
  const std::size_t failed = points_with_failures(result);
  const std::string end =
      failed == 0 ? "." : fmt::format("; runs failed at {} of {}.", failed, points_tried(result));
  if (!result.answer) {
    return no_answer_in_words(result) + end;
  }
  if (const LogCheck::GoalFigure* belied = result.belied_goal()) {
    const Figure& figure = *result.goals[belied->goal].figure;
    const FigureUnit unit = unit_in(result, figure);
    return fmt::format(
        "No reliable answer: on the real machine the {} was {}, and its replay has {}, so the "
        "simulation leaves out what made jobs wait{}",
        words_of(figure), unit.text(belied->logged), unit.text(belied->simulated), end);
  }
  if (const std::optional<LogCheck>& check = result.log_check;
      result.is_belied() && check && check->unexplained) {
    return "No reliable answer: " + words_of(*check->unexplained, result.goals) + end;
  }
  const std::string hidden = hidden_misses(result.recommended_trial().sample, result.goals);
  return answer_in_words(result, *result.answer) + (hidden.empty() ? "" : "; but " + hidden) + end;
}

std::vector<std::string> remarks_on(const CapacityResult& result) {
  Sentences remarks;
  if (result.answer && result.is_belied()) {
    remarks.push_back(fmt::format(
        "The simulation alone would say that {} with {}. Do not act on that before 'echelon "
        "backtest' has found what the model lacks.",
        words_of(result.goals), point_in_words(result, result.last_answer().value())));
  }
  if (const std::optional<PointId> point = result.recommended();
      point && result.quest == Quest::kCheapest) {
    remarks.push_back(
        fmt::format("With {}{}, {}.", point_in_words(result, *point),
                    result.like_months ? " and the log as it was" : "",
                    figure_is(result, *result.objective,
                              mean_of(result.curve.at(*point).sample, *result.objective))));
  }
  if (const std::optional<PointId> chosen = result.answer ? result.answer : result.best;
      chosen && !result.goals.empty()) {
    remarks.push_back(standing_of(result, result, *chosen));
  }
  if (result.like_months) {
    add_month_remarks(result, remarks);
  } else if (!result.why_no_months.empty()) {
    remarks.push_back(
        fmt::format("This answer is for the log as it was, and another month may differ: {}.",
                    result.why_no_months));
  }
  if (result.crowding) {
    remarks.push_back(crowding_in_words(result, *result.crowding));
  }
  if (result.log_check) {
    remarks.push_back(backtest_in_words(result, *result.log_check));
  }
  if (const std::optional<PointId> point = result.recommended()) {
    Sentences steps;
    for (const CoarseStep& step : coarse_steps_at(result, *point)) {
      steps.push_back(step_in_words(result, step));
    }
    if (!steps.empty()) {
      remarks.push_back(fmt::format(
          "A better answer may lie between the values that were tried: {}.", joined(steps)));
    }
  }
  add_tree_remarks(result, remarks);
  return remarks;
}

std::vector<std::string> warnings_of_doubt(const CapacityResult& result) {
  Sentences warnings;
  if (const std::optional<LogCheck>& check = result.log_check; check && !check->fault.empty()) {
    warnings.push_back("the scenario could not be checked against the log's own waits: " +
                       check->fault);
  } else if (check && check->mean_wait &&
             (!check->mean_wait->is_within(WaitGap::kRough) || check->belies_answer())) {
    warnings.push_back(fmt::format(
        "{}{}, so {}; see 'echelon backtest'", mean_wait_gap(result, *check),
        check->belied_goal() != nullptr ? ", and meets a goal that the real machine missed" : "",
        check->belies_answer() ? "the answer is not reliable"
                               : "the waits here may be as far off"));
  }
  if (const std::optional<LikeMonths>& months = result.like_months;
      months && !months->tried.curve.at(result.answer.value()).judgement.meets) {
    const std::optional<MonthsMet>& tally =
        months->tried.curve.at(result.answer.value()).judgement.months;
    warnings.push_back(fmt::format(
        "{} is for the log as it was, and meets the goals in {} {}{}",
        result.grid.label(*result.answer),
        tally ? fmt::format("{} of {}", tally->met, tally->months) : "none of the", result.periods,
        months->answer ? "; 9 of 10 need " + result.grid.label(*months->answer) : ""));
  }
  return warnings;
}

}  // namespace echelon
