#include "study/inspect/log_tools.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include <fmt/core.h>

#include "formats/log/swf_writer.hpp"
#include "io/output_names.hpp"
#include "observe/report/page.hpp"
#include "study/compare/distinct_outputs.hpp"
#include "study/compare/reports.hpp"

namespace echelon {
namespace {

struct NamedModelForm {
  std::string_view name;
  ModelForm form;
};

constexpr auto kModelForms =
    std::to_array<NamedModelForm>({{"auto", ModelForm::kAuto}, {"pure", ModelForm::kPure}});

std::string conversion_note(const Log& log, const LogView& view) {
  std::string note =
      fmt::format("Converted by Echelon from {} ({})",
                  std::filesystem::path(log.path()).filename().string(), log.header().format);
  if (view.speedup != 1) {
    note += fmt::format("; sped up {} times", view.speedup);
  }
  for (const auto& [reason, count] : log.header().skipped) {
    note += fmt::format("; {} skipped ({})", count, reason);
  }
  return note + (log.header().is_wall_clock ? "; its local times are given as UTC" : "");
}

Calendar calendar_of(const Log& log, std::string holidays) {
  Calendar calendar{log.wall_time(log.first_submit()), {}};
  if (!holidays.empty()) {
    std::ranges::replace(holidays, ',', '/');
    calendar.set_holidays(SpecValue("--holidays", "the days", holidays));
  }
  return calendar;
}

FitEffects effects_in(const FitReport& report) {
  // The model's load is a mean over whole weeks, which a shorter log need not have.
  const Seconds least_span(14.0 * kSecondsPerDay);
  const WorkloadModel& model = report.fit.model;
  FitEffects effects;
  if (const double busy = report.log.busy_cores().value_or(0);
      busy > 0 && report.log.span() >= least_span) {
    effects.busy_cores_ratio = model.mean_rate() * model.mean_core_seconds(model.widest()) / busy;
  }
  if (report.replay) {
    effects.waits = report.replay->model_grade;
    effects.are_waits_longer = report.replay->model.mean > report.replay->log.value();
  }
  return effects;
}

}  // namespace

std::vector<std::string> convert_log(const std::string& log_path, const LogView& view,
                                     const std::string& swf_path) {
  check_extension(swf_path, "a log", {".swf"});
  OutputFile out(swf_path);
  Warnings warnings;
  const Log log(InputFile(log_path), view, warnings);
  const LogHeader& header = log.header();
  // Without a date, only the log's own zero says which day of the week a job came on.
  const Seconds zero(header.origin ? std::floor(log.totals().first_submit.value()) : 0);
  const std::unique_ptr<RecordSource> requests =
      header.owners.empty() && !header.has_parts ? nullptr : log.open();
  write_swf(
      {.note = conversion_note(log, view),
       .jobs = log.totals().jobs,
       .machine_cores =
           std::max<std::uint64_t>(header.machine_cores.value_or(0), log.totals().widest),
       .zero = zero,
       .unix_start = header.origin ? std::optional(*header.origin + std::llround(zero.value()))
                                   : std::nullopt,
       .zone = header.zone,
       .requests = requests.get()},
      *log.open(), out);
  out.commit();
  return warnings.messages();
}

FitReport fit_log(const FitRequest& request) {
  const ModelForm form = find_named(kModelForms, "form", request.form).form;
  check_extension(request.model_path, "a model", {".json"});
  OutputFile out(request.model_path);
  std::optional<Page> page;
  if (!request.html_path.empty()) {
    page.emplace(request.html_path);
    DistinctOutputs outputs;
    outputs.add(request.model_path, "the model");
    outputs.add(request.html_path, "the report");
  }
  Warnings warnings;
  LogView view = request.view;
  view.is_for_rates = true;
  const Log log(InputFile(request.log_path), view, warnings);
  const Calendar calendar = calendar_of(log, request.holidays);
  Fit fit = fit_model(log, calendar, form, request.seed, warnings);
  out.write(to_json(fit.model));
  out.commit();
  const auto replay = replay_model(log, fit.model, calendar, request.seed, warnings);
  FitReport report{request.form,   request.seed,        facts_of(log),
                   std::move(fit), warnings.messages(), replay};
  report.verdict = judge_fit(report.fit, effects_in(report));
  if (page) {
    page->write(fit_report(report, fit_curves(log, calendar, request.seed, report.fit), request));
  }
  return report;
}

}  // namespace echelon
