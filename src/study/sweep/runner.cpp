#include "study/sweep/runner.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "cluster/host_speeds.hpp"
#include "echelon/experiment/experiment.hpp"
#include "io/plural.hpp"
#include "run/laboratory.hpp"
#include "run/narrator.hpp"
#include "run/run_warnings.hpp"
#include "run/summary_warnings.hpp"
#include "study/sweep/class_figures.hpp"
#include "study/sweep/design.hpp"

namespace echelon {
namespace {

using WallClock = std::chrono::steady_clock;

RunStatus status_after(Ending::Kind kind) {
  switch (kind) {
    case Ending::Kind::kBadInput:
      return RunStatus::kBadInput;
    case Ending::Kind::kOutOfTime:
      return RunStatus::kTimeLimit;
    case Ending::Kind::kOutOfMemory:
      return RunStatus::kMemoryLimit;
    case Ending::Kind::kCrashed:
    case Ending::Kind::kKilled:
      return RunStatus::kCrashed;
    default:
      return RunStatus::kError;
  }
}

/// Points that differ only in mode or seed load alike.
std::string what_loads(const Study& study, PointId point) {
  std::string texts;
  for (const Setting& setting : study.settings(point)) {
    texts += setting.key == "mode" || setting.key == "seed" ? "" : setting.text + '\0';
  }
  return texts;
}

/// A fixed mix of jobs, such as ESP, is meant to queue.
bool has_lasting_load(const Settings& settings) {
  const Scenario& scenario = settings.scenario;
  return !scenario.arrivals.empty() || settings.generator ||
         (!scenario.workload.empty() && !spec_name(scenario.workload));
}

// One replication may lack a class that another has.
void require_classes(std::vector<JobClass> classes, Laboratory& laboratory,
                     const Settings& settings, std::size_t replications) {
  std::erase(classes, JobClass());
  ClassCensus census(std::move(classes));
  const std::size_t seeds = settings.is_random() ? replications : 1;
  for (std::size_t run = 0; run < seeds && !census.has_found_all(); ++run) {
    laboratory.reseed(settings.scenario.seed + run);
    census.look_through(*laboratory.jobs());
  }
  census.require_all();
}

}  // namespace

std::string progress_text(std::size_t done, std::size_t total, std::size_t failed,
                          Seconds elapsed) {
  std::string text = fmt::format("{} of {}", done, counted(total, "run"));
  if (failed > 0) {
    text += fmt::format(", {} failed", failed);
  }
  if (done > 0) {
    const Seconds each = elapsed / static_cast<double>(done);
    text += fmt::format(", about {} left", rough_time(each * static_cast<double>(total - done)));
  }
  return text;
}

Runner::Runner(const Study& study, const RunnerOptions& options)
    : study_(study),
      options_(options),
      asked_(asked_figures(study.options())),
      by_kind_(figures_by_kind(study.options())) {}

std::vector<std::string> Runner::check(std::span<const PointId> points) const {
  const Grid& grid = study_.grid();
  std::vector<PointId> distinct;
  std::set<std::string> seen;
  for (const PointId point : points) {
    at_point(grid, point, [&] {
      const Settings settings(study_.scenario(point));
      if (!study_.has_no_hosts(point) && seen.insert(what_loads(study_, point)).second) {
        distinct.push_back(point);
      }
    });
  }
  if (distinct.empty()) {
    throw InputError("no point of the grid has any host");
  }

  const auto load = [&](std::size_t number) {
    const Settings settings(study_.scenario(distinct[number]));
    const RunOptions quiet;
    Warnings warnings;
    Laboratory laboratory(settings, quiet, warnings);
    // Only the platform can tell whether the hosts that the dynamics name exist.
    concerning(settings.scenario, "dynamics", [&] {
      const Testbed& testbed = laboratory.testbed();
      return HostSpeeds(testbed.platform(), testbed.host_profiles(), settings.dynamics,
                        settings.scenario.seed);
    });
    RunRecord record = blank_record({distinct[number], 0}, RunStatus::kOk);
    record.warnings = warnings.messages();
    require_classes(classes_of(asked_), laboratory, settings, study_.replications());
    return record.line();
  };
  // The fault that is reported is the grid's first, whichever process ends first.
  std::vector<std::optional<Ending>> endings(distinct.size());
  std::size_t judged = 0;
  RunRecords loaded;
  const auto judge = [&](std::size_t number, const Ending& ending) {
    endings[number] = ending;
    for (; judged < endings.size() && endings[judged]; endings[judged++].reset()) {
      if (endings[judged]->kind == Ending::Kind::kBadInput) {
        at_point(grid, distinct[judged], [&] { throw InputError(endings[judged]->text); });
      } else if (endings[judged]->kind == Ending::Kind::kDone) {
        loaded.emplace(RunId{distinct[judged], 0}, RunRecord::parse({"", endings[judged]->text}));
      }
    }
  };
  const auto tick = [&] {
    if (options_.progress) {
      options_.progress(fmt::format("checking the grid: {} of {}", judged, distinct.size()));
    }
  };
  run_in_pool({distinct.size(), load, judge, tick}, options_.processes, options_.limits);

  std::vector<const RunRecord*> records;
  records.reserve(loaded.size());
  for (const auto& [id, record] : loaded) {
    records.push_back(&record);
  }
  return warnings_of(grid, records);
}

void Runner::run(std::span<const RunId> runs, std::string_view stage,
                 const std::function<void(RunRecord)>& take) const {
  std::size_t done = 0;
  std::size_t failed = 0;
  const auto work = [&](std::size_t number) { return simulate(runs[number]); };
  const auto ended = [&](std::size_t number, const Ending& ending) {
    RunRecord record = record_of(runs[number], ending);
    ++done;
    failed += record.has_failed() ? 1 : 0;
    take(std::move(record));
  };
  const auto tick = [&, start = WallClock::now()] {
    if (options_.progress) {
      const Seconds elapsed(std::chrono::duration<double>(WallClock::now() - start).count());
      options_.progress(std::string(stage) + progress_text(done, runs.size(), failed, elapsed));
    }
  };
  run_in_pool({runs.size(), work, ended, tick}, options_.processes, options_.limits);
}

RunRecord Runner::blank_record(RunId id, RunStatus status) const {
  RunRecord record{id, study_.scenario(id.point).seed + id.replication, status, {}, {}, {}};
  record.release = version();
  return record;
}

std::string Runner::simulate(RunId id) const {
  if (study_.has_no_hosts(id.point)) {
    return blank_record(id, RunStatus::kNoHosts).line();
  }
  RunRecord record = blank_record(id, RunStatus::kOk);
  Scenario scenario = study_.scenario(id.point);
  scenario.seed = record.seed;
  const Settings settings(std::move(scenario));
  RunOptions options;
  options.validate = options_.validate;
  Warnings warnings;
  const Laboratory laboratory(settings, options, warnings);
  warn_of_summaries(settings, laboratory, warnings);
  warn_of_split_queue(settings, laboratory.testbed().platform(), warnings);
  AskedValues asked{asked_};
  if (settings.mixes_kinds()) {
    asked.figures.insert(asked.figures.end(), by_kind_.begin(), by_kind_.end());
  }
  std::ranges::copy(figures_by_workflow(goals_in(study_.options()), settings.plan),
                    std::back_inserter(asked.figures));
  if (has_lasting_load(settings)) {
    asked.figures.push_back(&figure("backlog_growth"));
  }
  const Metrics metrics = laboratory.simulate(settings.mode, {.asked = &asked});
  for (std::size_t place = 0; place < asked.figures.size(); ++place) {
    record.asked.emplace(asked.figures[place]->name, asked.values[place]);
  }
  record.is_like_month = settings.resamples();
  for (const Figure& figure : figures()) {
    record.values.push_back(figure.read(metrics));
  }
  record.warnings = warnings.messages();
  return record.line();
}

RunRecord Runner::record_of(RunId id, const Ending& ending) const {
  if (ending.kind == Ending::Kind::kDone) {
    return RunRecord::parse({"", ending.text});
  }
  RunRecord record = blank_record(id, status_after(ending.kind));
  record.error = ending.text;
  // As a resumed sweep would read it.
  return RunRecord::parse({"", record.line()});
}

}  // namespace echelon
