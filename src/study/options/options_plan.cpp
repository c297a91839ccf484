#include "study/options/options_plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/settings.hpp"
#include "config/storage_spec.hpp"
#include "observe/asked_figures.hpp"
#include "study/capacity/like_months.hpp"
#include "study/sweep/design.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {
namespace {

Scenario scenario_of(const std::vector<Setting>& settings) {
  Scenario scenario;
  for (const Setting& setting : settings) {
    apply_setting(scenario, setting);
  }
  return scenario;
}

std::vector<Setting> changed(std::vector<Setting> settings, const std::vector<Setting>& changes) {
  for (const Setting& change : changes) {
    apply_change(settings, change);
  }
  return settings;
}

/// A larger cluster would get more work, and look no better for it.
void refuse_load_by_platform(const Settings& settings) {
  const auto refuse_key = [&](std::string_view key) {
    refuse(origin_of(settings.scenario, key).value_or(Origin()),
           "utilization= would give each option a load of its own; state a rate or a load");
  };
  if (settings.plan.arrivals && settings.plan.arrivals->follows_platform()) {
    refuse_key("arrivals");
  }
  if (settings.generator && settings.generator->utilization) {
    refuse_key("workload");
  }
}

}  // namespace

const Figure* time_behind(const Goal& goal) {
  const FigureParts parts = parts_of(*goal.figure);
  if (parts.form == FigureParts::Form::kShareWithin && !goal.is_upper) {
    return &figure_for(figure(parts.is_of_waits ? "mean_wait" : "mean_turnaround"), parts.jobs);
  }
  const bool is_delay = dimension_of(*goal.figure) == Dimension::kTime ||
                        parts.stem.find("slowdown") != std::string::npos;
  return goal.is_upper && is_delay ? goal.figure : nullptr;
}

OptionsPlan::OptionsPlan(OptionsStudy study, bool is_shared_out)
    : study_(std::move(study)), changes_(study_), goals_(goals_in(study_.goals)) {
  settle_load();
  warn_of_idle_changes();

  std::vector<Case> cases;
  std::vector<std::size_t> planned(loads().size(), replications_);
  named_.push_back(
      add_cases(changes_.nothing(), planned, study_.limits != LimitScope::kNone, cases));
  for (std::size_t option = 0; option < study_.options.size(); ++option) {
    named_.push_back(
        add_cases(changes_.alone(option), planned, study_.limits == LimitScope::kAll, cases));
  }
  std::ranges::fill(planned, 0);
  planned.back() = is_shared_out ? screening() : 0;
  for (Mix& mix : changes_.mixes()) {
    mixes_.push_back(add_cases(std::move(mix), planned, false, cases));
  }

  std::vector<Setting> options = study_.goals;
  for (const Goal& goal : goals_) {
    if (const Figure* time = time_behind(goal); time != nullptr && time != goal.figure) {
      options.push_back({"show", std::string(time->name), {}});
    }
  }
  sweep_.emplace(study_.today, std::move(cases), std::move(options), replications_);
  draws_ = has_like_months() ? periods_drawn_at(*sweep_, PointId{}) : "replications";
}

std::vector<std::vector<Setting>> OptionsPlan::loads() const {
  std::vector<std::vector<Setting>> all{study_.today};
  if (study_.growth) {
    all.push_back(changed(study_.today, study_.growth->settings));
  }
  return all;
}

void OptionsPlan::settle_load() {
  const Scenario today = scenario_of(study_.today);
  if (today.resample.empty() && !today.workload.empty() && !spec_name(today.workload)) {
    if (const std::optional<std::string> length = length_to_draw(Settings(today), goals_)) {
      apply_change(study_.today, {"resample", *length, {}});
    }
  }
  for (const std::vector<Setting>& load : loads()) {
    const Settings settings(scenario_of(load));
    refuse_load_by_platform(settings);
    is_random_ = is_random_ || settings.is_random();
  }
  // An option may bring chance with it, as failures do.
  for (std::size_t option = 0; option < study_.options.size() && !is_random_; ++option) {
    is_random_ =
        Settings(scenario_of(changed(study_.today, changes_.settings_of(changes_.alone(option)))))
            .is_random();
  }
  if (is_random_) {
    replications_ = origin_of(today, "replications") ? today.replications : kUsualLikeMonths;
  }
}

void OptionsPlan::warn_of_idle_changes() {
  const std::vector<Setting> load = loads().back();
  const bool has_files = !(value_in(load, "workflow") + value_in(load, "arrivals")).empty();
  const bool pays_for_files =
      storage_of(value_in(study_.today, "storage")).kind != StorageModel::Kind::kNone;
  for (const PurchaseOption& option : study_.options) {
    if (value_in(option.settings, "storage").empty()) {
      continue;
    }
    if (!has_files) {
      refuse(option.origin,
             fmt::format("a log says nothing of its jobs' files, so {} cannot be judged; add the "
                         "pipelines to 'today' as 'workflow' and 'arrivals', or leave it out",
                         in_quotes(option.name)));
    }
    if (!pays_for_files) {
      warnings_.push_back(fmt::format(
          "today's files cost nothing, so the storage of {} can only look slower; give 'today' a "
          "'storage' too",
          in_quotes(option.name)));
    }
  }
}

std::size_t OptionsPlan::screening() const {
  if (goals_.empty()) {
    return std::min(replications_, kReliefReplications);
  }
  return has_like_months() ? replications_ + 1 - MonthsMet{0, replications_}.needed()
                           : replications_;
}

PlannedCluster OptionsPlan::add_cases(Mix mix, std::span<const std::size_t> planned,
                                      bool seeks_limit, std::vector<Case>& cases) const {
  const auto add = [&](Case added) {
    cases.push_back(std::move(added));
    return to_id<PointId>(cases.size() - 1);
  };
  PlannedCluster cluster{std::move(mix)};
  for (const std::vector<Setting>& load : loads()) {
    const std::string name =
        changes_.name_of(cluster.mix) + (cluster.points.empty() ? "" : ", after growth");
    const std::vector<Setting> settings = changed(load, changes_.settings_of(cluster.mix));
    cluster.points.push_back(add({name, settings, planned[cluster.points.size()]}));
    if (!seeks_limit) {
      continue;
    }
    std::vector<PlannedRelief>& reliefs = cluster.reliefs.emplace_back();
    for (const Relief& relief : reliefs_for(settings)) {
      reliefs.push_back({relief.scarcity, std::nullopt});
      if (!relief.changes.empty()) {
        reliefs.back().point =
            add({fmt::format("{}, with {}", name, relief_in_words(relief.scarcity)),
                 changed(settings, relief.changes), std::min(replications_, kReliefReplications)});
      }
    }
  }
  return cluster;
}

}  // namespace echelon
