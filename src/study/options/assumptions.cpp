#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "config/settings.hpp"
#include "io/spec.hpp"
#include "study/options/options_words.hpp"

namespace echelon {
namespace {

/// A spec as it is, and a file without its folders.
std::string short_name(const std::string& source) {
  return spec_name(source) ? source : std::filesystem::path(source).filename().string();
}

std::string load_assumption(const OptionsPlan& plan) {
  const Settings settings(plan.sweep().scenario(PointId{}));
  const Scenario& today = settings.scenario;
  std::vector<std::string> sentences;
  if (plan.has_like_months()) {
    sentences.push_back(fmt::format(
        "All options face the same {} {}: simulated ones, in which each user repeats weeks of the "
        "log {} that are "
        "drawn at random. Each starts on an empty cluster{}.",
        plan.replications(), plan.draws(), short_name(today.workload),
        today.warmup.empty()
            ? ", which shortens its first waits"
            : fmt::format(", and its first {} do not count",
                          settings.warmup_time > Seconds() ? duration_text(settings.warmup_time)
                                                           : today.warmup + " of jobs")));
  } else if (!today.workload.empty()) {
    sentences.push_back(
        fmt::format("All options face the jobs of {}.", short_name(today.workload)));
  }
  std::vector<std::string> workflows;
  workflows.reserve(settings.plan.workflows.size());
  for (const PlannedWorkflow& workflow : settings.plan.workflows) {
    workflows.push_back(workflow.name);
  }
  if (!workflows.empty()) {
    sentences.push_back(fmt::format(
        "{} the workflow{} {}{}.", sentences.empty() ? "All options face" : "On top of that come",
        workflows.size() == 1 ? "" : "s", fmt::join(workflows, ", "),
        today.arrivals.empty() ? "" : fmt::format(" ({})", short_name(today.arrivals))));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string growth_assumption(const GrownLoad& growth) {
  std::vector<std::string> values;
  values.reserve(growth.settings.size());
  for (const Setting& setting : growth.settings) {
    values.push_back(fmt::format("{} {}", setting.key,
                                 setting.key == "grow" ? setting.text : short_name(setting.text)));
  }
  std::string description = growth.description;
  description.resize(description.size() - (description.ends_with('.') ? 1 : 0));
  return description.empty()
             ? fmt::format("Growth means: {}.", fmt::join(values, "; "))
             : fmt::format("Growth means: {} ({}).", description, fmt::join(values, "; "));
}

std::string cost_assumption(const OptionsStudy& study) {
  return fmt::format(
      "Costs are those that the study states, in addition to today's. The cheapest option has the "
      "lowest sum of its price and {:g} year{} of running costs, without interest.{}",
      study.years, study.years == 1 ? "" : "s",
      study.budget ? fmt::format(" The budget of {} is for prices alone.",
                                 money_text(*study.budget, study.currency))
                   : "");
}

std::string behaviour_assumption(const OptionsStudy& study) {
  const auto some_option = [&](const auto& test) {
    return std::ranges::any_of(study.options, test);
  };
  std::string text = "Users submit the same work whatever the cluster is like.";
  if (some_option([](const PurchaseOption& option) {
        return !option.new_nodes.empty() || !value_in(option.settings, "add_nodes").empty();
      })) {
    text += " New nodes have cores as fast as today's.";
  }
  if (!value_in(study.today, "workload").empty() && some_option([](const PurchaseOption& option) {
        return !value_in(option.settings, "storage").empty();
      })) {
    text += " Storage affects only the workflows, as a log says nothing of files.";
  }
  if ((value_in(study.today, "dynamics") + value_in(study.today, "reservations") +
       value_in(study.today, "outages"))
          .empty()) {
    text += " No node fails or is down for maintenance.";
  }
  return text;
}

}  // namespace

std::vector<std::string> assumptions_of(const OptionsResult& result) {
  const OptionsPlan& plan = result.plan;
  std::vector<std::string> all{load_assumption(plan)};
  if (plan.study().growth) {
    all.push_back(growth_assumption(*plan.study().growth));
  }
  if (!plan.goals().empty() && plan.replications() > 1) {
    all.push_back(fmt::format(
        "A goal is met if it holds {}{}, with no job rejected and no backlog that keeps growing.",
        plan.has_like_months() ? fmt::format("in 9 of 10 {}", plan.draws())
                               : "at the worse end of the mean's 95% interval",
        plan.study().growth ? " both now and after growth" : ""));
  }
  all.push_back(cost_assumption(plan.study()));
  all.push_back(behaviour_assumption(plan.study()));
  std::ranges::transform(all, all.begin(), printable);
  return all;
}

}  // namespace echelon
