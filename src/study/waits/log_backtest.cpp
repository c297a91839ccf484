#include "study/waits/log_backtest.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "config/logged_outages.hpp"
#include "config/scenario_keys.hpp"
#include "io/isolation.hpp"
#include "io/parcel.hpp"
#include "io/plural.hpp"
#include "observe/report/page.hpp"
#include "run/run_warnings.hpp"
#include "study/compare/batch.hpp"
#include "study/compare/distinct_outputs.hpp"
#include "study/waits/chance_range.hpp"
#include "study/waits/gap_causes.hpp"
#include "study/waits/replayed_waits.hpp"
#include "study/waits/verdict.hpp"

namespace echelon {
namespace {

struct BacktestFiles {
  explicit BacktestFiles(const RunOptions& options) {
    DistinctOutputs outputs;
    const auto open = [&](auto& file, const std::string& path, const std::string& what) {
      if (path == "-") {
        refuse(path, kWholeFile, "name a file, or /dev/stdout");
      }
      if (!path.empty()) {
        file.emplace(path);
        outputs.add(path, what);
      }
    };
    open(page, options.html_path, "the report");
    open(trace, options.trace_path, "the trace");
  }

  std::optional<Page> page;
  std::optional<OutputFile> trace;
};

void require_plain_log(const Scenario& scenario) {
  if (scenario.workload.empty() || spec_name(scenario.workload)) {
    throw InputError("a backtest needs the log of a real machine as --workload");
  }
  for (const auto& [key, text] :
       {std::pair("speedup", scenario.speedup), std::pair("resample", scenario.resample),
        std::pair("grow", scenario.grow)}) {
    if (!text.empty()) {
      refuse(origin_of(scenario, key).value_or(Origin()),
             fmt::format("a backtest replays the log as it was, so it takes no {}", key));
    }
  }
}

void require_waits(const Log& log, Warnings& warnings) {
  const Log::Totals& totals = log.totals();
  if (totals.jobs == 0) {
    refuse(log.path(), kWholeFile, "no job that ran lies in the log, or in its window");
  }
  if (totals.known_waits == 0) {
    refuse(log.path(), kWholeFile,
           "no job gives its wait, so there is nothing to compare; sacct needs the column Start, "
           "and SWF its third field");
  }
  if (totals.known_waits < totals.jobs) {
    warnings.add(
        log.path(), kWholeFile,
        fmt::format("only {} of the {} jobs {} a wait; the others run, and are not compared",
                    totals.known_waits, totals.jobs, plural(totals.known_waits, "gives", "give")));
  }
}

std::vector<Stall> stalls_among(std::span<const ComparedJob> jobs, std::vector<Stall> stalls) {
  const Seconds first = jobs.front().simulated.submit;
  const Seconds last = jobs.back().simulated.submit;
  std::erase_if(stalls,
                [&](const Stall& stall) { return stall.end <= first || stall.start > last; });
  for (Stall& stall : stalls) {
    for (Seconds* time : {&stall.start, &stall.end, &stall.drained}) {
      *time = std::max(Seconds(), *time - first);
    }
  }
  return stalls;
}

LogBacktest compare_with_log(const Settings& settings, const RunOptions& options,
                             OutputFile* trace) {
  Warnings warnings;
  Laboratory laboratory(settings, options, warnings);
  const Log& log = *laboratory.log();
  require_waits(log, warnings);
  const auto [metrics, jobs] = replay_waits(laboratory, settings.mode, {.trace = trace});
  if (jobs.empty()) {
    refuse(log.path(), kWholeFile,
           metrics.jobs.completed == 0
               ? "the platform rejects every job, so there is nothing to compare; 'echelon run' "
                 "says why"
               : "no job that gives its wait runs after the warm-up");
  }
  LogBacktest backtest;
  backtest.all = waits_of(jobs);
  backtest.rejected = metrics.jobs.rejected;
  if (settings.rules.scheduler.name == "slurm") {
    backtest.chance = chance_range(laboratory, settings.mode, backtest.all);
  }
  backtest.tables = wait_tables(jobs);
  backtest.period = period_length(jobs);
  backtest.periods = wait_periods(jobs, backtest.period);
  if (log.header().origin) {
    backtest.first_date = log.wall_time(jobs.front().simulated.submit);
  }
  backtest.starts = starts_by_hour(jobs, log);
  const std::vector<Stay> stays = stays_of(log);
  const std::uint64_t cores = machine_cores(log.header(), peak_cores(stays));
  const StallRule rule = stall_rule_of(settings.scenario).value_or(StallRule::kEveryJob);
  backtest.stalls = stalls_among(jobs, find_stalls(stays, cores, rule));

  judge_waits(backtest);
  if (backtest.verdict != Closeness::kClose) {
    backtest.causes =
        gap_causes(backtest, {settings, laboratory.testbed().platform(), log, jobs, cores});
  }
  const Comparison only{settings.scenario,
                        {{std::string(settings.mode.name), {metrics}, {}, {}}},
                        warnings.messages()};
  backtest.warnings = only.warnings;
  std::ranges::copy(warnings_about_jobs(only, settings.plan),
                    std::back_inserter(backtest.warnings));
  return backtest;
}

/// Hands each plain part of a backtest to `each`, and each list first to `resize`, in one order
/// for packing and for unpacking.
template <class Each, class Resize>
void for_each_part(LogBacktest& backtest, const Each& each, const Resize& resize) {
  const auto each_of = [&](auto& list, const auto&... members) {
    resize(list);
    for (auto& entry : list) {
      (each(std::invoke(members, entry)), ...);
    }
  };
  each(backtest.all);
  each(backtest.rejected);
  each(backtest.chance);
  for (WaitTable& table : backtest.tables) {
    each_of(table.rows, &WaitClass::name, &WaitClass::waits);
  }
  each(backtest.period);
  each_of(backtest.periods, std::identity());
  each(backtest.first_date);
  each(backtest.starts);
  each_of(backtest.stalls, std::identity());
  each(backtest.verdict);
  each(backtest.summary);
  each_of(backtest.causes, &GapCause::kind, &GapCause::text);
  each_of(backtest.warnings, std::identity());
}

std::string packed_backtest(LogBacktest backtest) {
  Parcel parcel;
  const auto put = [&]<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      parcel.put_texts({value});
    } else {
      parcel.put(value);
    }
  };
  for_each_part(backtest, put, [&](const auto& list) { parcel.put(list.size()); });
  return std::move(parcel).bytes();
}

LogBacktest unpacked_backtest(Parcel parcel) {
  LogBacktest backtest;
  backtest.tables = empty_wait_tables();
  const auto take = [&]<class Value>(Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      value = parcel.take_texts().front();
    } else {
      value = parcel.take<Value>();
    }
  };
  for_each_part(backtest, take, [&](auto& list) { list.resize(parcel.take<std::size_t>()); });
  return backtest;
}

/// Says how much of the gap the stalls explain, where the scenario can be run again with them.
void try_outages(const Settings& settings, GapCause& cause) {
  Scenario scenario = settings.scenario;
  std::error_code absent;
  const bool has_pipe = std::ranges::any_of(scenario_keys(), [&](const ScenarioKey& key) {
    return key.may_be_path && std::filesystem::is_other(scenario.*key.text, absent);
  });
  if (has_pipe || !settings.rules.scheduler.site_queues || settings.has_node_limits == false) {
    return;
  }
  scenario.outages = "log";
  try {
    if (const std::optional<WaitGap> gap = replayed_mean_waits(scenario)) {
      cause.text += fmt::format(" With --outages log, the mean wait is {}.", gap->text());
    }
  } catch (const InputError& error) {
    cause.text += fmt::format(" This scenario cannot take --outages: {}.", error.what());
  }
}

}  // namespace

LogBacktest backtest_log(const Scenario& scenario, const RunOptions& options) {
  require_plain_log(scenario);
  const Settings settings(scenario);
  BacktestFiles files(options);
  LogBacktest backtest = unpacked_backtest(Parcel(run_isolated([&] {
    return packed_backtest(
        compare_with_log(settings, options, files.trace ? &*files.trace : nullptr));
  })));
  backtest.scenario = settings.scenario;
  if (const auto stalls = std::ranges::find(backtest.causes, kStallsCause, &GapCause::kind);
      stalls != backtest.causes.end()) {
    try_outages(settings, *stalls);
  }
  if (files.trace) {
    files.trace->commit();
  }
  if (files.page) {
    files.page->write(backtest_report(backtest, options.command));
  }
  return backtest;
}

}  // namespace echelon
