#include "study/backtest/doubts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/plural.hpp"
#include "io/timestamps.hpp"

namespace echelon {
namespace {

// Records round their times to seconds, some of them upwards.
constexpr double kRoundingShare = 0.02;
constexpr Seconds kRoundingTime{1};
/// A smaller part of a run's time or tasks cannot explain much.
constexpr double kNotableShare = 0.1;
/// Programs read libraries and read files again, which can make it tens of times as much.
constexpr double kMostReadPerInput = 100;

void doubt_makespan(RecordedRun& run) {
  const RunOutline& outline = run.facts.outline;
  const Seconds chain = critical_path(*run.workflow);
  const Seconds work = core_seconds(*run.workflow) / static_cast<double>(outline.cores);
  if (std::max(chain, work) > (outline.makespan * (1 + kRoundingShare)) + kRoundingTime) {
    run.facts.doubts.push_back(
        {"too_short",
         fmt::format("its makespan is {:.6g} s, but {} takes {:.6g} s", outline.makespan.value(),
                     chain >= work ? "its longest chain of tasks" : "its work on all its cores",
                     std::max(chain, work).value())});
  }
}

void doubt_sizes(RecordedRun& run) {
  const Workflow& workflow = *run.workflow;
  if (run.facts.outline.bytes == Bytes() || !workflow.files) {
    run.facts.doubts.push_back({"sizes_missing", "it gives the size of no file"});
    return;
  }
  const FileTable& files = *workflow.files;
  std::size_t unsized_readers = 0;
  std::string_view example;
  Bytes inputs;
  for (const TaskId task : workflow.graph.tasks()) {
    const std::span<const FileId> read = files.inputs(task);
    inputs += files.size_of(read);
    const auto empty = std::ranges::find(read, Bytes(), [&](FileId id) { return files[id].size; });
    if (empty != read.end() && unsized_readers++ == 0) {
      example = files.name(*empty);
    }
  }
  const std::size_t tasks = run.facts.outline.tasks;
  if (static_cast<double>(unsized_readers) > kNotableShare * static_cast<double>(tasks)) {
    run.facts.doubts.push_back(
        {"sizes_missing",
         fmt::format("{} of its {} {} a file whose size is 0 or missing, such as {}",
                     unsized_readers, counted(tasks, "task"),
                     plural(unsized_readers, "reads", "read"), in_quotes(example))});
  } else if (inputs > Bytes() && run.record.bytes_read > inputs * kMostReadPerInput) {
    run.facts.doubts.push_back(
        {"sizes_too_small",
         fmt::format("its tasks read {:.0f} times as many bytes as their input files hold, so the "
                     "sizes may be in KB",
                     run.record.bytes_read / inputs)});
  }
}

void doubt_placements(RecordedRun& run) {
  const std::size_t placed = run.record.placed_tasks;
  const std::size_t tasks = run.facts.outline.tasks;
  if (placed > 0 && placed < tasks) {
    run.facts.doubts.push_back(
        {"tasks_unplaced",
         fmt::format("{} of its {} tasks {} no machine, and may not have run", tasks - placed,
                     tasks, plural(tasks - placed, "names", "name"))});
  }
}

void doubt_uniqueness(RecordedRun& run, std::span<const RecordedRun> runs) {
  const auto twin = std::ranges::find_if(runs, [&](const RecordedRun& other) {
    return &other != &run && other.facts.outline.is_same_run(run.facts.outline);
  });
  if (twin != runs.end()) {
    run.facts.doubts.push_back(
        {"duplicate", "its start, makespan and tasks are those of " + printable(twin->facts.path)});
  }
}

void doubt_company(RecordedRun& run, std::span<const RecordedRun> runs,
                   std::span<const std::optional<Seconds>> starts) {
  const std::optional<Seconds> start = starts[static_cast<std::size_t>(&run - runs.data())];
  const RunOutline& own = run.facts.outline;
  std::size_t overlaps = 0;
  std::string first;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const RecordedRun& other = runs[i];
    if (own.is_same_run(other.facts.outline) || !start || !starts[i]) {
      continue;
    }
    const Seconds shared = std::min(*start + own.makespan, *starts[i] + other.record.makespan) -
                           std::max(*start, *starts[i]);
    if (shared <= own.makespan * kNotableShare) {
      continue;
    }
    if (const RecordedMachine* machine = common_machine(run.record, other.record);
        machine != nullptr && overlaps++ == 0) {
      first = fmt::format("for {:.0f}% of its time it shared the machine {} with {}",
                          100 * (shared / own.makespan), in_quotes(machine->name),
                          printable(other.facts.path));
    }
  }
  if (overlaps > 0) {
    run.facts.doubts.push_back(
        {"overlap",
         first + (overlaps > 1 ? fmt::format(", and it overlapped {} more", overlaps - 1) : "")});
  }
  if (!start && runs.size() > 1) {
    run.facts.doubts.push_back(
        {"undated", fmt::format("{}, so it may have overlapped other runs",
                                own.executed_at.empty() ? "it has no 'executedAt'"
                                                        : in_quotes(own.executed_at) +
                                                              " is not a known form of date")});
  }
}

}  // namespace

const RecordedMachine* common_machine(const ExecutionRecord& a, const ExecutionRecord& b) {
  const auto found = std::ranges::find_first_of(a.machines, b.machines, {}, &RecordedMachine::name,
                                                &RecordedMachine::name);
  return found == a.machines.end() || found->name.empty() ? nullptr : &*found;
}

void add_doubts(std::span<RecordedRun> runs) {
  std::vector<std::optional<Seconds>> starts;
  for (const RecordedRun& run : runs) {
    starts.push_back(parse_timestamp(run.record.executed_at));
  }
  for (RecordedRun& run : runs) {
    doubt_makespan(run);
    doubt_sizes(run);
    doubt_placements(run);
    doubt_uniqueness(run, runs);
    doubt_company(run, runs, starts);
  }
}

}  // namespace echelon
