#include "study/sweep/sweep.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "echelon/experiment/experiment.hpp"
#include "io/plural.hpp"
#include "study/sweep/class_figures.hpp"
#include "study/sweep/sweep_folder.hpp"

namespace echelon {
namespace {

/// A run that did not measure a figure must be done again to give it. Returns how many must.
std::size_t drop_lacking(RunRecords& records, const Design& design) {
  const std::vector<const Figure*> needed = needed_figures(design.options());
  return std::erase_if(records, [&](const auto& entry) { return entry.second.lacks(needed); });
}

/// Those that have runs from the start.
std::vector<PointId> planned_points(const Design& design) {
  std::vector<PointId> points = design.grid().points();
  std::erase_if(points, [&](PointId point) { return design.wanted({}, point) == 0; });
  return points;
}

/// Adds the runs that `records` lack. `keep` sees each first.
void run_rounds(const Study& study, const Design& design, const SweepOptions& options,
                RunRecords& records, const std::function<void(const RunRecord&)>& keep) {
  const Runner runner(study, options.runner);
  for (std::size_t round = 1;; ++round) {
    std::vector<RunId> runs = design.missing(records, options.shard);
    std::string stage = design.precisions().empty() ? "" : fmt::format("round {}: ", round);
    if (runs.empty() && options.further && options.shard.count == 1) {
      runs = options.further(records);
      stage = "searching: ";
    }
    if (runs.empty()) {
      return;
    }
    if (!records.empty()) {
      stage += fmt::format("{} done before; ", records.size());
    }
    runner.run(runs, stage, [&](RunRecord record) {
      keep(record);
      records.emplace(record.id, std::move(record));
    });
  }
}

/// A sweep whose grid is checked and whose folder is claimed.
struct OpenSweep {
  OpenSweep(const Study& study, const SweepOptions& options)
      : inputs(study),
        description(describe(study, inputs)),
        folder(options.folder),
        warnings(study.warnings()) {
    const Manifest& manifest = description.manifest;
    if (!description.is_random && design().replications() > 1) {
      warnings.emplace_back(
          "nothing in this scenario is random, so its replications are all the same");
    }
    std::vector<std::string> early = warnings;
    // No manifest is written before its grid has passed the check.
    if (!folder.holds(manifest) ||
        asked_figures(folder.manifest()->design.options()) != asked_figures(design().options())) {
      const auto found = Runner(study, options.runner).check(planned_points(design()));
      early.insert(early.end(), found.begin(), found.end());
    }
    folder.claim(manifest, options.shard);

    Journals journals;
    folder.read_journals(manifest, options.shard, journals);
    records = std::move(journals.records);
    std::erase_if(records, [&](const auto& entry) {
      return (options.retry_failed && entry.second.has_failed()) ||
             (options.rerun_old && entry.second.release != version());
    });
    if (const std::size_t lacking = drop_lacking(records, design()); lacking > 0) {
      early.push_back(counted(lacking, "run is", "runs are") +
                      " done again, to measure figures that were not asked for before");
    }
    if (journals.damaged_lines > 0) {
      early.push_back("skipping " + counted(journals.damaged_lines, "damaged line") +
                      " of the journal");
    }
    if (options.runner.warn) {
      std::ranges::for_each(early, options.runner.warn);
    }
  }

  const Design& design() const { return description.manifest.design; }

  Inputs inputs;
  Description description;
  SweepFolder folder;
  RunRecords records;
  std::vector<std::string> warnings;
};

SweepResult conclude(SweepFolder& folder, const std::string& path, const Manifest& manifest,
                     RunRecords records, std::vector<std::string> warnings) {
  Summary summary(manifest.design, std::move(records));
  folder.write("runs.csv", summary.runs_csv());
  folder.write("summary.csv", summary.summary_csv());
  folder.compact(summary.runs());
  std::ranges::move(summary.warnings(), std::back_inserter(warnings));
  RunsByRelease releases = releases_of(summary.runs());
  std::ranges::move(warnings_of_releases(releases), std::back_inserter(warnings));
  const std::size_t runs = summary.runs().size();
  const std::size_t failures = summary.failures();
  std::optional<WinnerMap> map;
  if (summary.design().map()) {
    std::ranges::copy(map.emplace(summary).warnings, std::back_inserter(warnings));
  }
  BestPoint best(summary);
  return {path,
          {},
          runs,
          failures,
          std::move(summary),
          std::move(warnings),
          std::move(map),
          std::move(best),
          manifest.scenario,
          std::move(releases)};
}

SweepResult conclude_shard(OpenSweep& open, const SweepOptions& options) {
  open.folder.sync();
  SweepResult result{options.folder, options.shard, 0, 0, std::nullopt, open.warnings};
  std::vector<const RunRecord*> own;
  for (const auto& [id, record] : open.records) {
    if (open.design().shard_of(id, options.shard.count) == options.shard.number) {
      own.push_back(&record);
      ++result.runs;
      result.failures += record.has_failed() ? 1 : 0;
    }
  }
  std::ranges::move(warnings_of(open.design().grid(), own), std::back_inserter(result.warnings));
  std::ranges::move(warnings_of_lost_jobs(open.design().grid(), own),
                    std::back_inserter(result.warnings));
  result.releases = releases_of(own);
  std::ranges::move(warnings_of_releases(result.releases), std::back_inserter(result.warnings));
  return result;
}

std::vector<std::size_t> shards_of(const Design& design, const std::vector<RunId>& runs,
                                   std::size_t count) {
  std::set<std::size_t> numbers;
  for (const RunId run : runs) {
    numbers.insert(design.shard_of(run, count));
  }
  return {numbers.begin(), numbers.end()};
}

/// "shard 2 of 4 is missing, and shards 3-4 of 4 are unfinished"
std::string name_the_absent(const Design& design, const std::vector<RunId>& missing,
                            const std::set<Shard>& started) {
  std::map<std::size_t, std::size_t> started_of_count;
  for (const Shard& shard : started) {
    started_of_count[shard.count] += shard.count > 1 ? 1 : 0;
  }
  const auto most = std::ranges::max_element(started_of_count, {},
                                             [](const auto& entry) { return entry.second; });
  if (most == started_of_count.end() || most->second == 0) {
    return started.empty() ? "no shard has left results" : "the sweep is unfinished";
  }
  const std::size_t count = most->first;
  std::vector<std::string> clauses;
  for (const bool has_started : {false, true}) {
    std::vector<std::size_t> numbers = shards_of(design, missing, count);
    std::erase_if(numbers, [&](std::size_t number) {
      return started.contains({number, count}) != has_started;
    });
    const std::string_view state = has_started ? "unfinished" : "missing";
    if (numbers.size() == 1) {
      clauses.push_back(fmt::format("shard {}/{} is {}", numbers.front(), count, state));
    } else if (!numbers.empty()) {
      clauses.push_back(fmt::format("shards {} of {} are {}", as_ranges(numbers), count, state));
    }
  }
  return fmt::format("{}", fmt::join(clauses, ", and "));
}

Manifest manifest_of(const std::string& folder) {
  std::optional<Manifest> manifest = SweepFolder(folder).manifest();
  if (!manifest) {
    refuse(folder, kWholeFile, "no sweep has written here: there is no manifest.json");
  }
  return std::move(*manifest);
}

}  // namespace

std::string as_ranges(const std::vector<std::size_t>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    ranges.push_back(first == last ? fmt::format("{}", numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

SweepResult sweep(const Study& study, const SweepOptions& options) {
  OpenSweep open(study, options);
  run_rounds(study, open.design(), options, open.records, [&](const RunRecord& record) {
    open.inputs.confirm_unchanged(record.id.point);
    open.folder.append(record);
  });
  if (options.shard.count > 1) {
    return conclude_shard(open, options);
  }
  return conclude(open.folder, options.folder, open.description.manifest, std::move(open.records),
                  std::move(open.warnings));
}

Summary sweep_in_memory(const Study& study, const SweepOptions& options) {
  Inputs inputs(study);
  const Design design = describe(study, inputs).manifest.design;
  Runner(study, options.runner).check(planned_points(design));
  RunRecords records;
  run_rounds(study, design, options, records,
             [&](const RunRecord& record) { inputs.confirm_unchanged(record.id.point); });
  return {design, std::move(records)};
}

SweepResult merge(const std::vector<std::string>& folders, const std::string& into) {
  const Manifest manifest = manifest_of(folders.front());
  Journals journals;
  for (const std::string& path : folders) {
    if (const Manifest other = manifest_of(path); other.experiment != manifest.experiment) {
      refuse(path, kWholeFile,
             fmt::format("the folder holds a different experiment than {}: {}",
                         in_quotes(folders.front()), other.difference_from(manifest)));
    }
    SweepFolder(path).read_journals(manifest, {}, journals);
  }
  SweepFolder folder(into);
  if (folder.holds(manifest) && std::ranges::count(folders, into) == 0) {
    folder.read_journals(manifest, {}, journals);
  }
  drop_lacking(journals.records, manifest.design);
  if (const std::vector<RunId> missing = manifest.design.missing(journals.records);
      !missing.empty()) {
    throw InputError(fmt::format("cannot merge, with {} still to do: {}",
                                 counted(missing.size(), "run"),
                                 name_the_absent(manifest.design, missing, journals.shards)));
  }
  folder.claim(manifest, {});
  return conclude(folder, into, manifest, std::move(journals.records), {});
}

ShardsToDo prepare_shards(const Study& study, const SweepOptions& options,
                          std::size_t most_shards) {
  const OpenSweep open(study, options);
  const std::size_t count = std::min(most_shards, open.design().divisions());
  return {shards_of(open.design(), open.design().missing(open.records), count), count,
          open.warnings};
}

}  // namespace echelon
