#include "cli/workload_text.hpp"

#include <array>

#include <fmt/core.h>

#include "cli/table.hpp"

namespace echelon::cli {
namespace {

std::string amount_or_dash(std::optional<double> value) {
  return value ? seconds(*value) : "-";
}

std::string bounds_text(const Distribution& values) {
  return values.least() == values.most()
             ? count(values.least())
             : fmt::format("{} to {}", count(values.least()), count(values.most()));
}

std::string form_text(const Distribution& values) {
  if (const std::optional<Gamma>& gamma = values.gamma()) {
    return fmt::format("gamma({:.4g}, {:.6g})", gamma->shape, gamma->scale);
  }
  return values.form() == "table" ? fmt::format("table of {}", values.cells().size())
                                  : std::string(values.form());
}

std::string components_text(const WorkloadModel& model) {
  Table table(5);
  table.add({"cores", "form", "share", "run time (s)", "form", "share of class"});
  for (const SizeClass& size : model.classes) {
    table.add({bounds_text(size.cores), form_text(size.cores), percent(size.share)});
    for (const RuntimeBand& band : size.bands) {
      table.add(
          {"", "", "", bounds_text(band.seconds), form_text(band.seconds), percent(band.share)});
    }
  }
  std::string text = "Arrivals: an hourly cycle for workdays and one for weekends, ";
  text += model.bursts
              ? fmt::format("with bursts:\n{} of jobs follow another within {} s.",
                            percent(model.bursts->probability), count(model.bursts->gaps.most()))
              : "without bursts.";
  return text + "\n\n" + table.text();
}

/// Jobs per hour, core-seconds per job, and busy cores.
std::array<double, 3> demand_of(const WorkloadModel& model) {
  const double core_seconds = model.mean_core_seconds(model.widest());
  return {model.mean_rate() * kSecondsPerHour, core_seconds, model.mean_rate() * core_seconds};
}

void add_quality(Table& table, std::string_view part, const FitQuality& quality,
                 const FitGrades& grades) {
  const auto add = [&](std::string label, std::string what, const Distances& distances,
                       std::optional<double> p_value, FitGrade grade) {
    std::string p_text = p_value ? fmt::format("{:.3f}", std::max(*p_value, 0.001)) : "-";
    table.add(
        {std::move(label), std::move(what), fmt::format("{:.3f}", distances.kolmogorov_smirnov),
         grouped(distances.anderson_darling, 1), std::move(p_text), std::string(name_of(grade))});
  };
  add(fmt::format("{} {}", part, count(quality.jobs, "job")), "size", quality.size,
      quality.size_p_value, grades[0]);
  add("", "run time", quality.runtime, quality.runtime_p_value, grades[1]);
  add("", "gap", quality.gap, std::nullopt, grades[2]);
}

std::string replay_text(const std::optional<ModelReplay>& replay) {
  if (!replay) {
    return "The log is too large to compare its waits with the model's; try a --window.\n";
  }
  Table table;
  table.add({"easy on " + count(replay->cores, "core"), "mean wait (s)", "over the log"});
  table.add({"the log", seconds(replay->log.value()), "-"});
  const auto add = [&](std::string_view name, const Estimate& wait) {
    const double log = replay->log.value();
    table.add({fmt::format("{}, {} seeds", name, replay->replications),
               fmt::format("{} ± {}", seconds(wait.mean), seconds(wait.ci95.value_or(0))),
               log > 0 ? fmt::format("{:+.0f}%", 100 * (wait.mean - log) / log) : "-"});
  };
  add("the model", replay->model);
  if (replay->resampled) {
    add("--resample same", *replay->resampled);
  }
  return table.text();
}

}  // namespace

std::string log_text(const LogFacts& facts) {
  Table table(2);
  table.add({"kind", "log"});
  table.add({"format", facts.header.format});
  table.add({"jobs", count(facts.totals.jobs)});
  table.add({"skipped", count(facts.header.skipped_count())});
  for (const auto& [reason, records] : facts.header.skipped) {
    table.add({"  " + reason, count(records)});
  }
  if (facts.first_date) {
    const std::optional<TimeZone>& zone = facts.header.zone;
    table.add({"submitted",
               fmt::format("{} to {} {}", date_text(*facts.first_date), date_text(*facts.last_date),
                           zone ? printable(zone->name()) : "")});
  }
  table.add({"span", seconds(facts.span().value() / kSecondsPerDay) + " days"});
  table.add({"jobs per hour", amount_or_dash(facts.jobs_per_hour())});
  table.add({"core-seconds per job", amount_or_dash(facts.mean_core_seconds())});
  table.add({"busy cores", amount_or_dash(facts.busy_cores())});
  table.add({"cores of the widest job", count(facts.totals.widest)});
  if (facts.header.machine_cores) {
    table.add({"cores of the machine", count(*facts.header.machine_cores)});
  }
  if (facts.mean_wait()) {
    table.add({"logged mean wait", seconds(*facts.mean_wait()) + " s"});
  }
  return table.text();
}

std::string model_text(const WorkloadModel& model) {
  const auto [rate, core_seconds, busy_cores] = demand_of(model);
  Table table(2);
  table.add({"kind", "model"});
  table.add({"description", printable(model.description)});
  table.add({"jobs per hour", seconds(rate)});
  table.add({"core-seconds per job", seconds(core_seconds)});
  table.add({"busy cores", seconds(busy_cores)});
  return table.text() + '\n' + components_text(model);
}

std::string fit_text(const FitReport& report) {
  const auto [rate, core_seconds, busy_cores] = demand_of(report.fit.model);
  Table demand;
  demand.add({"", "log", "model"});
  demand.add({"jobs per hour", amount_or_dash(report.log.jobs_per_hour()), seconds(rate)});
  demand.add({"core-seconds per job", amount_or_dash(report.log.mean_core_seconds()),
              seconds(core_seconds)});
  demand.add({"busy cores", amount_or_dash(report.log.busy_cores()), seconds(busy_cores)});

  Table quality(2);
  quality.add(
      {"distance from", "", "Kolmogorov-Smirnov", "Anderson-Darling", "p at most", "verdict"});
  add_quality(quality, "all", report.fit.in_sample, report.verdict.in_sample);
  if (report.fit.held_back) {
    add_quality(quality, "the last", *report.fit.held_back, *report.verdict.held_back);
  }
  return fmt::format(
      "{}\n{}\n{}\n{}\n{}\n{}\n{}", components_text(report.fit.model), demand.text(),
      replay_text(report.replay), quality.text(),
      report.fit.held_back
          ? "The last jobs are compared with a model fitted to the other jobs. The saved model is "
            "fitted to all jobs.\nThere is no valid p-value for jobs that a model was fitted to, "
            "or for the gaps between arrivals.\n"
          : "The log is too short to set jobs aside for a test, so there are no p-values.\n",
      report.verdict.summary, report.verdict.advice.empty() ? "" : report.verdict.advice + '\n');
}

}  // namespace echelon::cli
