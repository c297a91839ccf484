#include <algorithm>

#include <fmt/format.h>

#include "study/options/options_words.hpp"

namespace echelon {
namespace {

/// "misses", or with several goals "misses goal 2".
std::string what_is_missed(const std::vector<Goal>& goals, const Judgement& judgement) {
  if (judgement.flaw != Flaw::kNone) {
    return std::string(text_of(judgement.flaw));
  }
  std::vector<std::size_t> missed;
  for (std::size_t place = 0; place < goals.size(); ++place) {
    if (const std::optional<double>& bound = judgement.bounds[place];
        !bound || !goals[place].is_met_by({*bound, std::nullopt})) {
      missed.push_back(place + 1);
    }
  }
  return missed.empty() || missed.size() == goals.size()
             ? "misses"
             : fmt::format("misses goal {}", fmt::join(missed, ", "));
}

std::string verdict_cell(const OptionsResult& result, const Contender& contender) {
  const bool is_chosen = &contender == &result.contenders[result.chosen];
  if (is_chosen && result.recommends()) {
    return "recommended";
  }
  std::string verdict = result.plan.goals().empty() ? "" : "meets";
  if (!contender.meets()) {
    const Judgement& now = contender.outcomes.front().judgement;
    const std::string missed =
        what_is_missed(result.plan.goals(), now.meets ? contender.outcomes.back().judgement : now);
    verdict = now.meets ? missed + " after growth" : missed;
  }
  if (!contender.is_affordable) {
    verdict += verdict.empty() ? "over budget" : ", over budget";
  }
  return verdict;
}

std::string figure_cell(const OptionsResult& result, const LoadOutcome& outcome) {
  const Figure& figure = shown_figure(result);
  const FigureUnit unit = unit_for(result, figure);
  if (outcome.judgement.months) {
    const std::optional<double>& bound = outcome.judgement.bounds[*result.yardstick.goal];
    return bound ? unit.text(*bound) : "-";
  }
  const std::optional<Estimate> mean = outcome.sample.estimate(figure);
  if (!mean) {
    return "-";
  }
  return mean->ci95 ? fmt::format("{} ± {}", unit.number(mean->mean), unit.text(*mean->ci95))
                    : unit.text(mean->mean);
}

std::string table_note(const OptionsResult& result, bool counts_months) {
  const OptionsPlan& plan = result.plan;
  const std::string figure = words_of(shown_figure(result));
  std::string note =
      counts_months
          ? fmt::format("The bad month shows the {} that 9 of 10 {} match or beat.", figure,
                        plan.draws())
          : fmt::format("The result is the {}{}.", figure,
                        plan.replications() == 1 ? ""
                                                 : fmt::format(", with a 95% interval over {} {}",
                                                               plan.replications(), plan.draws()));
  for (std::size_t place = 0; plan.goals().size() > 1 && place < plan.goals().size(); ++place) {
    note += fmt::format(" Goal {}: {}.", place + 1, words_of(plan.goals()[place]));
  }
  if (!plan.study().currency.empty()) {
    note += fmt::format(" Costs are in {}.", plan.study().currency);
  }
  return printable(note);
}

}  // namespace

OptionsTable table_of(const OptionsResult& result) {
  const OptionsStudy& study = result.plan.study();
  const bool counts_months = result.plan.has_like_months() && !result.plan.goals().empty();
  OptionsTable table;
  const auto add_column = [&](std::string group, std::string heading) {
    table.groups.push_back(std::move(group));
    table.headings.push_back(std::move(heading));
  };
  add_column("", "Option");
  add_column("", "Verdict");
  add_column("Cost", "To buy");
  add_column("Cost", "A year");
  add_column("Cost", fmt::format("In {:g} year{}", study.years, study.years == 1 ? "" : "s"));
  for (std::size_t load = 0; load < result.contenders.front().outcomes.size(); ++load) {
    const std::string group = load == 0 ? "Now" : "After growth";
    if (counts_months) {
      add_column(group, "Goal met");
    }
    add_column(group, counts_months ? "Bad month" : "Result");
  }
  for (const Contender& contender : result.contenders) {
    std::vector<std::string>& row = table.rows.emplace_back();
    row = {contender.name, verdict_cell(result, contender), money_text(contender.costs.price, ""),
           money_text(contender.costs.running, ""), money_text(contender.total_cost, "")};
    for (const LoadOutcome& outcome : contender.outcomes) {
      if (const std::optional<MonthsMet>& months = outcome.judgement.months; counts_months) {
        row.push_back(months ? fmt::format("{} of {}", months->met, months->months) : "-");
      }
      row.push_back(figure_cell(result, outcome));
    }
  }
  table.note = table_note(result, counts_months);
  return table;
}

}  // namespace echelon
