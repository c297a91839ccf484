#include "study/compare/batch.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "config/scenario_keys.hpp"
#include "io/isolation.hpp"
#include "io/output_names.hpp"
#include "io/process_pool.hpp"
#include "observe/chrome_trace.hpp"
#include "observe/figures.hpp"
#include "observe/logged_waits.hpp"
#include "observe/measures.hpp"
#include "observe/report/page.hpp"
#include "observe/report/schedule_json.hpp"
#include "run/laboratory.hpp"
#include "run/run_warnings.hpp"
#include "run/summary_warnings.hpp"
#include "study/compare/distinct_outputs.hpp"
#include "study/compare/reports.hpp"

namespace echelon {
namespace {

/// Whether the jobs are those of a log alone, on a cluster that is not said to have changed.
bool is_plain_replay(const Scenario& scenario) {
  return !scenario.workload.empty() &&
         (scenario.workflow + scenario.arrivals + scenario.speedup + scenario.add_nodes +
          scenario.remove_nodes + scenario.slurm_set + scenario.account_set)
             .empty();
}

/// One output file for each variant, or none.
class VariantFiles {
 public:
  /// With `names_variants`, each one's label goes before the extension.
  VariantFiles(const std::string& path, const std::string& what,
               const std::vector<Variant>& variants, bool names_variants,
               DistinctOutputs& outputs) {
    if (path.empty()) {
      return;
    }
    std::error_code absent;
    if (path == "-" || (names_variants && std::filesystem::exists(path, absent) &&
                        !std::filesystem::is_regular_file(path, absent))) {
      refuse(path, kWholeFile,
             names_variants
                 ? "compare writes a file for each mode, so this must name an ordinary file"
                 : "name a file, or /dev/stdout");
    }
    for (const Variant& variant : variants) {
      std::filesystem::path own = path;
      if (names_variants) {
        const std::string packing = asks_for_gzip(path) ? own.extension().string() : "";
        own = path.substr(0, path.size() - packing.size());
        own.replace_extension(fmt::format(".{}{}", variant.label, own.extension().string()));
        own += packing;
      }
      files_.emplace_back(own);
      outputs.add(own, what);
    }
  }

  OutputFile* of(std::size_t variant) { return files_.empty() ? nullptr : &files_[variant]; }
  void commit() { std::ranges::for_each(files_, &OutputFile::commit); }

 private:
  std::deque<OutputFile> files_;
};

/// Some variants, each on the same instances.
struct Batch {
  Batch(const Settings& given, RunOptions wishes, std::vector<Variant> wanted, bool compares)
      : settings(given),
        options(std::move(wishes)),
        variants(std::move(wanted)),
        replications(compares ? given.scenario.replications : 1),
        breaks_down(!compares && given.has_many_jobs()),
        traces(options.trace_path, "the trace", variants, compares, outputs),
        jobs_csvs(options.jobs_csv_path, "the jobs file", variants, compares, outputs),
        chrome_traces(options.chrome_trace_path, "the Chrome trace", variants, compares, outputs) {
    check_extension(options.chrome_trace_path, "a Chrome trace", {".json"});
    if (!options.html_path.empty()) {
      page.emplace(options.html_path);
      outputs.add(options.html_path, "the report");
    }
  }

  void write_page(const Comparison& comparison, bool compares) {
    if (page) {
      page->write(runs_report(comparison, compares, schedules, options.command));
    }
  }

  const Settings& settings;
  RunOptions options;
  std::vector<Variant> variants;
  std::size_t replications;
  bool breaks_down;
  DistinctOutputs outputs;
  VariantFiles traces;
  VariantFiles jobs_csvs;
  VariantFiles chrome_traces;
  std::optional<Page> page;
  std::optional<Breakdown> breakdown;
  std::vector<VariantSchedule> schedules;  ///< For the page.
};

Dispatch dispatch_of(const Rules& rules, const Testbed& testbed) {
  using Kind = StorageModel::Kind;
  return {.is_planned = rules.reserves_cores(),
          .notice = rules.notice,
          .may_contend = testbed.contended() != nullptr || rules.storage.kind != Kind::kNone,
          .has_control_costs = rules.control ||
                               rules.information.kind != InformationCosts::Kind::kPerfect ||
                               rules.overheads.dispatch + rules.overheads.start_up > Seconds(),
          .fetches_at_start = rules.storage.kind == Kind::kMaster,
          .has_node_limits = rules.has_node_limits,
          .has_dispatcher = rules.overheads.dispatch > Seconds(),
          .sends_ahead = static_cast<bool>(rules.scheduler.plans),
          .moves_files = rules.storage.kind != Kind::kShared || rules.storage.is_per_cluster,
          .heartbeat = rules.heartbeat};
}

std::string simulate_packed(Batch& batch, const Laboratory& laboratory, std::size_t variant,
                            bool is_first, Warnings& warnings) {
  // The caller reports the warnings of loading, once for all runs.
  warnings = {};
  const Testbed& testbed = laboratory.testbed();
  TraceSinks observers;
  std::optional<ChromeTrace> chrome_trace;
  if (OutputFile* file = is_first ? batch.chrome_traces.of(variant) : nullptr) {
    observers.add(chrome_trace.emplace(testbed.platform(), *file));
  }
  std::optional<ScheduleRecorder> recorder;
  if (is_first && batch.page) {
    observers.add(recorder.emplace(
        testbed.platform(), std::bind_front(&Laboratory::earliest_input, &laboratory),
        dispatch_of(laboratory.rules_for(batch.variants[variant]), testbed)));
  }
  MeanWaits waits;
  LoggedWaits logged_waits(laboratory.warmup(), std::bind_front(&MeanWaits::add, &waits));
  const bool is_checked = batch.breaks_down && is_plain_replay(batch.settings.scenario);
  if (is_checked) {
    observers.add(logged_waits);
  }
  Breakdown breakdown;
  std::vector<AgentMetrics> agents;
  std::vector<GroupMetrics> workflows;
  Parcel parcel;
  parcel.put(laboratory.simulate(
      batch.variants[variant],
      {.trace = is_first ? batch.traces.of(variant) : nullptr,
       .jobs_csv = is_first ? batch.jobs_csvs.of(variant) : nullptr,
       .observer = chrome_trace || recorder || is_checked ? &observers : nullptr,
       .breakdown = batch.breaks_down ? &breakdown : nullptr,
       .agents = is_first ? &agents : nullptr,
       .workflows = batch.settings.has_many_jobs() ? &workflows : nullptr}));
  if (const std::optional<WaitGap> gap = waits.gap(); gap && !gap->is_within(WaitGap::kRough)) {
    warnings.add(
        fmt::format("the mean wait is {}; if this platform is meant to be the log's machine, "
                    "'echelon backtest' looks for the cause of the gap",
                    gap->text()));
  }
  parcel.put_texts(warnings.messages());
  put_groups(parcel, workflows);
  if (is_first) {
    put_agents(parcel, agents);
  }
  if (chrome_trace) {
    chrome_trace->finish();
  }
  if (recorder) {
    parcel.put_texts(
        {packed_schedule(recorder->finish(), testbed.platform(), batch.variants.size())});
  }
  if (batch.breaks_down) {
    put_breakdown(parcel, breakdown);
  }
  return std::move(parcel).bytes();
}

/// Results are taken in the order of the runs, so the first fault is the same on any machine. The
/// oldest run that goes on shows its progress.
std::string simulate_all(Batch& batch, Laboratory& laboratory, Warnings& warnings) {
  const std::size_t variants = batch.variants.size();
  const std::size_t runs = batch.replications * variants;
  const auto oldest = make_shared_count();
  const auto work = [&](std::size_t run) {
    if (batch.options.progress) {
      batch.options.progress = [&, run, show = batch.options.progress](std::string_view line) {
        if (run == *oldest) {
          show(fmt::format("[{}/{}] {}", run + 1, runs, line));
        }
      };
    }
    return simulate_packed(batch, laboratory, run % variants, run < variants, warnings);
  };
  std::string results;
  std::map<std::size_t, Ending> endings;
  const auto ended = [&](std::size_t run, const Ending& ending) {
    endings.emplace(run, ending);
    for (; endings.contains(*oldest); ++*oldest) {
      results += result_of(std::move(endings.extract(*oldest).mapped()));
    }
  };
  const auto reseed = [&](std::size_t run) {
    laboratory.reseed(batch.settings.scenario.seed + (run / variants));
  };
  // A second try would write its files behind those of the first.
  run_in_pool({runs, work, ended, {}, reseed, false},
              std::max<std::size_t>(1, batch.options.processes), {});
  return results;
}

/// Runs in a process of its own. The platform is loaded once, and several runs fork from there.
std::string run_batch(Batch& batch) {
  Warnings warnings;
  Laboratory laboratory(batch.settings, batch.options, warnings);
  std::vector<Mode> modes;
  modes.reserve(batch.variants.size());
  for (const Variant& variant : batch.variants) {
    modes.push_back(variant.mode);
  }
  warn_of_submasters(modes, laboratory.testbed().platform(), warnings);
  warn_of_control(batch.settings, batch.variants, laboratory.testbed(), warnings);
  if (batch.breaks_down) {
    warn_of_split_queue(batch.settings, laboratory.testbed().platform(), warnings);
  }
  warn_of_summaries(batch.settings.scenario, batch.variants, laboratory, warnings);

  Parcel texts;
  if (batch.replications * batch.variants.size() == 1) {
    texts.put_texts(warnings.messages());
    return simulate_packed(batch, laboratory, 0, true, warnings) + std::move(texts).bytes();
  }
  const std::string results = simulate_all(batch, laboratory, warnings);
  texts.put_texts(warnings.messages());
  return results + std::move(texts).bytes();
}

Comparison carry_out(Batch& batch) {
  Parcel results(run_isolated([&] { return run_batch(batch); }));
  Comparison comparison{batch.settings.scenario, {}, {}};
  for (const Variant& variant : batch.variants) {
    comparison.modes.push_back({variant.label, {}, {}, {}});
  }
  Warnings of_runs;
  for (std::size_t run = 0; run < batch.replications * batch.variants.size(); ++run) {
    ModeResult& mode = comparison.modes[run % batch.variants.size()];
    mode.runs.push_back(results.take<Metrics>());
    for (const std::string& warning : results.take_texts()) {
      of_runs.add(warning);
    }
    if (std::vector<GroupMetrics> workflows = take_groups(results); !workflows.empty()) {
      mode.workflows.push_back(std::move(workflows));
    }
    if (run < batch.variants.size()) {
      comparison.modes[run].agents = take_agents(results);
    }
    if (batch.page && run < batch.variants.size()) {
      batch.schedules.push_back(
          {batch.variants[run].mode.name, std::move(results.take_texts().front())});
    }
  }
  for (ModeResult& result : comparison.modes) {
    result.makespan = estimate(result.runs, figure("makespan")).value_or(Estimate());
  }
  if (batch.breaks_down) {
    batch.breakdown = take_breakdown(results);
  }
  comparison.warnings = results.take_texts();
  std::ranges::copy(of_runs.messages(), std::back_inserter(comparison.warnings));
  std::ranges::copy(warnings_about_jobs(comparison, batch.settings.plan),
                    std::back_inserter(comparison.warnings));
  batch.traces.commit();
  batch.jobs_csvs.commit();
  batch.chrome_traces.commit();
  return comparison;
}

}  // namespace

std::pair<Comparison, std::optional<Breakdown>> run_alone(const Settings& settings,
                                                          const RunOptions& options) {
  Batch batch(settings, options,
              {{std::string(settings.mode.name), settings.mode, settings.rules.scheduler}}, false);
  Comparison only = carry_out(batch);
  const Scenario& scenario = settings.scenario;
  if (scenario.replications > 1) {
    only.warnings.emplace_back(
        "run simulates only the first replication; compare gives means over all");
  }
  if (origin_of(scenario, "modes") && !origin_of(scenario, "mode")) {
    only.warnings.push_back(fmt::format(
        "the scenario's modes are for compare; run simulates {}, unless --mode names another",
        scenario.mode));
  }
  batch.write_page(only, false);
  return {std::move(only), std::move(batch.breakdown)};
}

Comparison run_side_by_side(const Settings& settings, const RunOptions& options,
                            std::vector<Variant> variants,
                            const std::function<void(Comparison&)>& complete) {
  Batch batch(settings, options, std::move(variants), true);
  Comparison comparison = carry_out(batch);
  if (batch.replications > 1 && !settings.is_random() &&
      std::ranges::none_of(batch.variants,
                           [](const Variant& variant) { return variant.scheduler.is_random; })) {
    comparison.warnings.emplace_back(
        "nothing in this scenario is random, so its replications are all the same");
  }
  const Scenario& scenario = settings.scenario;
  if (origin_of(scenario, "mode") && !origin_of(scenario, "modes") &&
      std::ranges::count(scenario.modes, scenario.mode) == 0) {
    comparison.warnings.push_back(
        fmt::format("the scenario's mode {} is for run; compare takes --modes", scenario.mode));
  }
  if (complete) {
    complete(comparison);
  }
  batch.write_page(comparison, true);
  return comparison;
}

}  // namespace echelon
