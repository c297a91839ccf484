// The recommendation of a study of options, and the findings that support it.

#include <algorithm>

#include <fmt/format.h>

#include "io/phrases.hpp"
#include "io/plural.hpp"
#include "io/text.hpp"
#include "study/options/options_words.hpp"
#include "study/sweep/hidden_misses.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon {
namespace {

class Advisor {
 public:
  explicit Advisor(const OptionsResult& result)
      : result_(result),
        plan_(result.plan),
        study_(plan_.study()),
        all_(result.contenders),
        chosen_(all_[result.chosen]),
        goals_(plan_.goals().size() == 1 ? "goal" : "goals") {}

  std::string recommendation() const {
    if (result_.is_belied() && result_.backtest->belied_goal() == nullptr) {
      return as_sentence("no reliable answer: " + unexplained());
    }
    if (result_.is_belied()) {
      const LogCheck::GoalFigure& belied = *result_.backtest->belied_goal();
      const Figure& figure = *plan_.goals()[belied.goal].figure;
      const FigureUnit unit = unit_for(result_, figure);
      return printable(
          fmt::format("No reliable answer: on the real cluster the {} was {}, and the model has {} "
                      "for the same jobs, so it "
                      "leaves out what makes them wait.",
                      words_of(figure), unit.text(belied.logged), unit.text(belied.simulated)));
    }
    std::string text = plan_.goals().empty() ? without_goals() : with_goals();
    if (const Phrases rivals = tied_names(false);
        !rivals.empty() && result_.advice == Advice::kChange) {
      text += fmt::format("; it cannot be told apart from {}, which {} no more", in_a_list(rivals),
                          plural(rivals.size(), "costs", "cost"));
    }
    for (const LoadOutcome& outcome : chosen_.outcomes) {
      if (const std::string hidden = hidden_misses(outcome.sample, plan_.goals());
          !hidden.empty() && result_.recommends()) {
        text += fmt::format("; but{} {}", &outcome == chosen_.outcomes.data() ? "" : under_load(1),
                            printable(hidden));
        break;
      }
    }
    if (result_.backtest && result_.backtest->mean_wait &&
        !result_.backtest->mean_wait->is_within(WaitGap::kRough)) {
      text += "; but take this as a guide only, as the model fails its backtest";
    }
    return as_sentence(text);
  }

  Phrases findings() const {
    Phrases found;
    for (const std::string& text : {today_misses(), rejections(), sureness(), backtest(), ties(),
                                    near_misses(), beyond_budget(), mixes()}) {
      if (!text.empty()) {
        found.push_back(printable(text));
      }
    }
    add_limits(all_.front(), found);
    if (result_.chosen > 0) {
      add_limits(chosen_, found);
    }
    return found;
  }

 private:
  std::string name_of(const Contender& contender) const {
    return &contender == all_.data() ? "today's cluster" : fmt::format("“{}”", contender.name);
  }
  std::string money(double amount) const { return money_text(amount, study_.currency); }
  std::string under_load(std::size_t load) const {
    if (!study_.growth) {
      return "";
    }
    return load == 0 ? " now" : " after growth";
  }
  template <class Test>
  Phrases names_where(const Test& test) const {
    Phrases names;
    for (const Contender& each : all_) {
      if (&each != &chosen_ && test(each)) {
        names.push_back(name_of(each));
      }
    }
    return names;
  }
  bool is_tied(const Contender& contender) const {
    return std::ranges::count(result_.tied, static_cast<std::size_t>(&contender - all_.data())) > 0;
  }
  Phrases tied_names(bool are_dearer) const {
    return names_where([&](const Contender& each) {
      return is_tied(each) && (each.total_cost > chosen_.total_cost) == are_dearer;
    });
  }

  /// " in 20 of 20 like months now and in 19 of 20 after growth".
  std::string how_often(const Contender& contender) const {
    Phrases clauses;
    for (const LoadOutcome& outcome : contender.outcomes) {
      if (!outcome.judgement.months) {
        return "";
      }
      clauses.push_back(fmt::format(
          " in {} of {}{}{}", outcome.judgement.months->met, outcome.judgement.months->months,
          clauses.empty() ? fmt::format(" {}", plan_.draws()) : "", under_load(clauses.size())));
    }
    return fmt::format("{}", fmt::join(clauses, " and"));
  }

  std::string choice() const {
    if (chosen_.costs.price > 0) {
      return fmt::format("buy {} for {}", name_of(chosen_), money(chosen_.costs.price));
    }
    if (chosen_.total_cost < 0) {
      return fmt::format("choose {}, and save {} a year", name_of(chosen_),
                         money(-chosen_.costs.running));
    }
    return fmt::format("choose {}, with nothing to buy", name_of(chosen_));
  }

  std::string with_goals() const {
    const std::string goals = printable(words_of(plan_.goals()));
    const std::string_view when = study_.growth ? ", now and after growth" : "";
    if (result_.advice == Advice::kKeep) {
      return fmt::format("buy nothing: today's cluster already meets the {} that {}{}", goals_,
                         goals, when);
    }
    if (result_.advice == Advice::kChange) {
      return fmt::format("{}: it is the cheapest way to meet the {} that {}{}", choice(), goals_,
                         goals, when);
    }
    const std::string none =
        fmt::format("no option{} meets the {} that {}",
                    study_.budget ? " within " + money(*study_.budget) : "", goals_, goals);
    if (result_.chosen == 0 || is_tied(all_.front())) {
      return none + ", and none does clearly better than today's cluster";
    }
    return fmt::format("{}; {} comes nearest", none, name_of(chosen_));
  }

  std::string without_goals() const {
    const Figure& time = *result_.yardstick.time;
    const std::optional<Estimate> before = all_.front().outcomes.back().sample.estimate(time);
    const std::optional<Estimate> after = chosen_.outcomes.back().sample.estimate(time);
    if (result_.advice == Advice::kNothingMeets || !before || !after) {
      return "the options cannot be compared, as runs fail or measure no job";
    }
    if (result_.advice == Advice::kKeep) {
      return fmt::format("no option clearly shortens the {}, which is {}{}", words_of(time),
                         unit_for(result_, time).text(before->mean), under_load(1));
    }
    const FigureUnit unit = unit_for(result_, time);
    return fmt::format(
        "with no goal set, {} for {} is the cheapest way to the shortest {}: {}{}, where today's "
        "cluster has {}",
        name_of(chosen_), money(chosen_.costs.price), words_of(time), unit.text(after->mean),
        under_load(1), unit.text(before->mean));
  }

  std::string today_misses() const {
    const Contender& today = all_.front();
    if (plan_.goals().empty() || today.meets()) {
      return "";
    }
    std::string text = fmt::format("Today's cluster misses the {}", goals_);
    if (study_.growth) {
      text = today.outcomes.front().judgement.meets
                 ? fmt::format("Today's cluster meets the {} now, but not after growth", goals_)
                 : text + " even now";
    }
    const std::string often = how_often(today);
    text += often.empty() ? "." : fmt::format(": it succeeds{}.", often);
    if (const Phrases for_now = names_where([](const Contender& each) {
          return each.is_affordable && !each.meets() && each.outcomes.front().judgement.meets;
        });
        !for_now.empty() && !today.outcomes.front().judgement.meets) {
      text += ' ' + as_sentence(in_a_list(for_now) + " would do for today's load alone");
    }
    return text;
  }

  std::string sureness() const {
    if (!plan_.is_random() || plan_.replications() == 1) {
      return "This answer comes from a single replay, so it cannot say how the result varies from "
             "month to month.";
    }
    const LoadOutcome& tightest = *std::ranges::min_element(
        chosen_.outcomes, {}, [](const LoadOutcome& each) { return each.judgement.margin; });
    const std::optional<double> margin = tightest.judgement.margin;
    if (!margin || (chosen_.is_flawed() && *margin >= 0)) {
      return "";
    }
    const std::string load =
        under_load(static_cast<std::size_t>(&tightest - chosen_.outcomes.data()));
    const std::string spare = *margin >= 0
                                  ? fmt::format("has {} to spare", share_in_percent(*margin))
                                  : fmt::format("misses by {}", share_in_percent(-*margin));
    const std::optional<MonthsMet>& months = tightest.judgement.months;
    if (!months) {
      return fmt::format("At the worse end of its interval{}, {} {}.", load, name_of(chosen_),
                         spare);
    }
    // today_misses() has given today's counts.
    const std::string often =
        result_.chosen == 0 && !chosen_.meets()
            ? ""
            : as_sentence(name_of(chosen_) + " succeeds" + how_often(chosen_)) + ' ';
    return fmt::format(
        "{}In a bad month{} it {}. With only {} drawn, its true rate of success lies between {} "
        "and {}.",
        often, load, spare, months->months, share_in_percent(months->interval().low),
        share_in_percent(months->interval().high));
  }

  /// Empty unless the backtest's error is more than the choice has to spare.
  std::string unexplained() const {
    return result_.backtest && result_.backtest->unexplained
               ? printable(words_of(*result_.backtest->unexplained, plan_.goals()))
               : "";
  }

  std::string backtest() const {
    if (!result_.backtest || !result_.backtest->mean_wait) {
      return "No log of real waits has checked the model, so its own error is unknown.";
    }
    const WaitGap& gap = *result_.backtest->mean_wait;
    std::string text = fmt::format(
        "Backtest: for the log's own jobs, the model has a mean wait of {}.", gap.text());
    for (const LogCheck::GoalFigure& own : result_.backtest->goals) {
      if (const Figure& figure = *plan_.goals()[own.goal].figure; figure.name != "mean_wait") {
        const FigureUnit unit = unit_for(result_, figure);
        text += fmt::format(" Its {} is {} where the log has {}.", words_of(figure),
                            unit.text(own.simulated), unit.text(own.logged));
      }
    }
    if (result_.is_belied()) {
      return text + " Do not act on this study before 'echelon backtest' has found the cause.";
    }
    if (const std::string error = unexplained(); !error.empty()) {
      text += fmt::format(" The {} may still be missed: {}.", goals_, error);
    }
    return text;
  }

  std::string ties() const {
    const Phrases tied = result_.advice == Advice::kChange
                             ? tied_names(true)
                             : names_where([&](const Contender& each) { return is_tied(each); });
    if (tied.empty()) {
      return "";
    }
    const std::string_view dearer = tied.size() == 1 ? ", and costs more" : ", and cost more";
    return as_sentence(fmt::format("{} cannot be told apart from {}{}", in_a_list(tied),
                                   name_of(chosen_),
                                   result_.advice == Advice::kChange ? dearer : ""));
  }

  /// A log often holds a few jobs that the cluster's present settings would turn away.
  std::string rejections() const {
    const LoadOutcome& last = chosen_.outcomes.back();
    if (last.judgement.flaw != Flaw::kRejectsJobs) {
      return "";
    }
    return fmt::format(
        "Even {} {}, so it meets no goal. The warnings name those jobs, and a goal such as "
        "rejected<=10 would allow some.",
        name_of(chosen_), lost_jobs_text(last.sample));
  }

  std::string near_misses() const {
    const auto may_meet = [](const LoadOutcome& outcome) {
      const std::optional<MonthsMet>& months = outcome.judgement.months;
      return outcome.judgement.meets || (months && months->interval().high >= 0.9);
    };
    const Phrases near = names_where([&](const Contender& each) {
      return each.is_affordable && !each.meets() && !each.is_flawed() &&
             each.total_cost < chosen_.total_cost && std::ranges::all_of(each.outcomes, may_meet);
    });
    if (near.empty() || result_.advice != Advice::kChange) {
      return "";
    }
    return as_sentence(
        fmt::format("{} would cost less, and may have missed by chance; more {} "
                    "would decide",
                    in_a_list(near), plan_.draws()));
  }

  std::string beyond_budget() const {
    const Contender* cheapest = nullptr;
    for (const Contender& each : all_) {
      if (!each.is_affordable && each.meets() &&
          (cheapest == nullptr || each.costs.price < cheapest->costs.price)) {
        cheapest = &each;
      }
    }
    if (cheapest == nullptr || plan_.goals().empty() ||
        (result_.advice != Advice::kNothingMeets && cheapest->total_cost >= chosen_.total_cost)) {
      return "";
    }
    return fmt::format("{} meets the {}{}, but its price is {} over the budget.",
                       name_of(*cheapest), goals_,
                       result_.advice == Advice::kNothingMeets ? "" : " for less in all",
                       money(cheapest->costs.price - *study_.budget));
  }

  std::string mixes() const {
    if (plan_.mixes().empty()) {
      return "";
    }
    const std::string within =
        fmt::format("The budget of {} also pays for {} of the options.", money(*study_.budget),
                    counted(plan_.mixes().size(), "mix", "mixes"));
    if (all_.size() == plan_.named().size()) {
      return fmt::format("{} None meets the {} for less.", within, goals_);
    }
    return within + (all_.back().meets() && !plan_.goals().empty()
                         ? fmt::format(" The last row is the cheapest that meets the {}.", goals_)
                         : " The last row is the best that the search found.");
  }

  void add_limits(const Contender& contender, Phrases& found) const {
    const auto resources = [](const LoadOutcome& outcome) {
      std::vector<Scarcity> named;
      std::ranges::transform(outcome.limit->limits, std::back_inserter(named),
                             &ReliefEffect::scarcity);
      return named;
    };
    if (!contender.outcomes.front().limit) {
      return;
    }
    const std::string whose =
        fmt::format("{} {}", &contender == all_.data() ? "On" : "With", name_of(contender));
    const auto add = [&](const std::string& when, const LoadOutcome& outcome) {
      found.push_back(
          printable(fmt::format("{}{}, {}", whose, when, limit_in_words(result_, *outcome.limit))));
    };
    const LoadOutcome& now = contender.outcomes.front();
    const LoadOutcome& later = contender.outcomes.back();
    if (&now != &later && resources(now) != resources(later)) {
      add(" now", now);
      add(" after growth", later);
    } else {
      add(&now == &later ? "" : " after growth, as now", later);
    }
  }

  const OptionsResult& result_;
  const OptionsPlan& plan_;
  const OptionsStudy& study_;
  const std::vector<Contender>& all_;
  const Contender& chosen_;
  std::string_view goals_;
};

}  // namespace

std::string recommendation_of(const OptionsResult& result) {
  return Advisor(result).recommendation();
}

std::vector<std::string> findings_of(const OptionsResult& result) {
  return Advisor(result).findings();
}

}  // namespace echelon
