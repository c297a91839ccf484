#include "formats/workflow/nextflow_trace.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/workflow/nextflow_rows.hpp"
#include "io/csv.hpp"
#include "io/dates.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/sheet_times.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// A table of run times may also have the columns `name` and `duration`, but nothing else of these.
bool has_trace_fields(const Sheet& sheet, std::size_t row) {
  const NextflowRows rows(sheet, row);
  const std::optional<std::size_t> name = rows.column({"name", "process", "task"});
  if (!name || rows.column("runtime") || !rows.column({"realtime", "duration", "complete"})) {
    return false;
  }
  if (rows.column({"hash", "native_id", "%cpu", "peak_rss", "rchar", "wchar", "read_bytes"})) {
    return true;
  }
  if (!rows.column("realtime")) {
    return false;
  }
  for (std::size_t below = row + 1; below < sheet.rows(); ++below) {
    if (sheet.cell(below, *name).ends_with(')')) {
      return true;
    }
  }
  return rows.column({"task_id", "tag", "status", "duration", "attempt", "cpus"}).has_value();
}

std::optional<std::size_t> trace_header(const Sheet& sheet) {
  for (std::size_t row = 0; row < std::min(sheet.rows(), limits::kTitleLines + 1); ++row) {
    if (has_trace_fields(sheet, row)) {
      return row;
    }
  }
  return std::nullopt;
}

enum class TraceStatus : std::uint8_t { kCompleted, kFailed, kUnfinished };

/// A row of the trace.
struct TracedAttempt {
  TracedTask task;
  TraceStatus status = TraceStatus::kCompleted;
  std::optional<std::uint64_t> attempt;
  std::string hash;
  bool is_ignored = false;  ///< The row says that the pipeline went on without it.
};

class TraceReader {
 public:
  TraceReader(const Sheet& sheet, std::size_t header, Warnings& warnings)
      : sheet_(sheet),
        warnings_(warnings),
        amounts_(sheet.path(), warnings),
        rows_(sheet, header),
        times_(sheet, header + 1, {rows_.column({"realtime", "duration"}).value_or(0), 1},
               warnings) {}

  std::vector<TracedAttempt> read() {
    std::vector<TracedAttempt> attempts;
    while (rows_.next()) {
      if (attempts.size() == kMostTasksInFile) {
        reject(fmt::format("the trace has more than the limit of {} tasks", kMostTasksInFile));
      }
      attempts.push_back(read_attempt());
    }
    return attempts;
  }

 private:
  Line line() const { return sheet_.line(rows_.row()); }
  void warn(std::string_view what) const { warnings_.add(sheet_.path(), line(), what); }
  [[noreturn]] void reject(std::string_view cause) const { sheet_.reject(rows_.row(), cause); }
  std::string_view text(std::string_view field) const { return rows_.text(rows_.column(field)); }

  template <class Parse>
  auto value(std::string_view field, std::string_view expected, const Parse& parse) const {
    const std::string_view cell = text(field);
    const auto parsed = parse(with_decimal_point(cell));
    if (!cell.empty() && !parsed) {
      reject(fmt::format("{} must be {}, not {}{}", field, expected, in_quotes(cell),
                         comma_advice(cell)));
    }
    return parsed;
  }

  std::optional<double> number(std::string_view field) const {
    return value(field, "a number", [](std::string_view cell) {
      return parse_number(cell.substr(0, cell.size() - (cell.ends_with('%') ? 1 : 0)));
    });
  }

  /// Of the first of these fields that has one.
  std::optional<Bytes> size(std::initializer_list<std::string_view> fields) const {
    for (const std::string_view field : fields) {
      if (const auto bytes = value(field, "a size such as 1.5 GB", [](std::string_view cell) {
            return parse_memory(cell, Bytes(1), SizePrefixes::kBinary);
          })) {
        return Bytes(std::round(amounts_.from_zero(bytes->value(), field, line())));
      }
    }
    return std::nullopt;
  }

  /// A raw trace counts in milliseconds.
  std::optional<Seconds> time(std::string_view field) const {
    if (text(field).empty()) {
      return std::nullopt;
    }
    if (const std::string_view cell = text(field);
        cell.size() > 4 && cell[cell.size() - 4] == '.' && parse_number(cell)) {
      reject(fmt::format(
          "{} is {}, but a raw trace counts whole milliseconds; leave out the point, or add a unit",
          field, in_quotes(cell)));
    }
    if (const std::optional<std::uint64_t> raw = parse_count(text(field))) {
      return Seconds(static_cast<double>(*raw) / 1000);
    }
    const auto [row, column] = rows_.place(rows_.column(field).value_or(0));
    return times_.at(row, column, Seconds(1e-3));
  }

  /// The earliest and the latest instant that a date may stand for.
  std::optional<std::pair<Seconds, Seconds>> instant(std::string_view field) const {
    const std::string_view cell = text(field);
    if (const std::optional<std::uint64_t> raw = parse_count(cell);
        raw && cell.find_first_of("eE") == std::string_view::npos) {
      const Seconds exact(static_cast<double>(*raw) / 1000);
      return std::pair(exact, exact);
    }
    if (const std::optional<WallTime> date = parse_date(cell)) {
      // A spreadsheet may have cut off the seconds.
      const Seconds start(static_cast<double>(*date));
      return std::pair(start, start + Seconds(std::ranges::count(cell, ':') > 1 ? 1 : 60));
    }
    if (!cell.empty()) {
      warn("a time of day that is not a clear date is not used to order the tasks");
    }
    return std::nullopt;
  }

  void read_name(TracedTask& task) const {
    const std::string_view name = rows_.text(rows_.column({"name", "process", "task"}));
    if (!rows_.column({"name", "tag", "workflowinputsize"})) {
      warn("the trace has neither name nor tag, which would tell a task's sample");
    }
    const std::size_t open = name.ends_with(')') ? name.find('(') : std::string_view::npos;
    task.process = trimmed_cell(name.substr(0, open));
    if (task.process.empty()) {
      reject("the row names no process");
    }
    if (open != std::string_view::npos) {
      task.tag = trimmed(name.substr(open + 1, name.size() - open - 2));
    } else if (rows_.column("workflowinputsize")) {
      // Lotaru's tables hold many runs on one input each.
      task.tag = fmt::format("{} {}", text("label"), text("workflowinputsize"));
    } else {
      task.tag = text("tag");
    }
  }

  void read_status(TracedAttempt& attempt) const {
    const std::string status = lower_case(text("status"));
    attempt.task.is_cached = status == "cached";
    attempt.is_ignored = lower_case(text("error_action")) == "ignore";
    if (status == "failed" || (status.empty() && parse_number(text("exit")).value_or(0) != 0)) {
      attempt.status = TraceStatus::kFailed;
    } else if (status == "aborted" || status == "running" || status == "submitted" ||
               status == "new") {
      attempt.status = TraceStatus::kUnfinished;
    } else if (!status.empty() && status != "completed" && status != "cached") {
      reject("status must be COMPLETED, CACHED, FAILED, ABORTED, RUNNING, SUBMITTED or NEW, not " +
             in_quotes(text("status")));
    }
  }

  void read_times(TracedAttempt& attempt) const {
    TracedTask& task = attempt.task;
    const auto submit = instant("submit");
    const auto start = instant("start");
    const auto complete = instant("complete");
    const std::optional<Seconds> duration = time("duration");
    if (submit || start) {
      task.submitted = submit ? submit->second : start->second;
    }
    if (complete) {
      task.ended = complete->first;
    } else if (submit && duration) {
      task.ended = submit->first + *duration - Seconds(1);  // Long durations are rounded.
    }
    task.runtime = time("realtime");
    if (task.runtime || attempt.status != TraceStatus::kCompleted) {
      return;
    }
    if (start && complete && complete->first >= start->first) {
      warn("a task without realtime runs from its start to its completion");
      task.runtime = complete->first - start->first;
    } else if (duration) {
      warn("a task without realtime runs for its duration, which includes its wait in the queue");
      task.runtime = duration;
    }
  }

  void read_demand(Demand& demand) const {
    if (const std::optional<double> cpus = number("cpus")) {
      demand.cores = amounts_.cores(*cpus, line());
    } else if (const std::optional<double> load = number("%cpu")) {
      demand.cores = amounts_.cores(cores_for_load(*load), line());
      if (demand.cores > 1) {
        warn("a task without cpus takes the cores that its %cpu shows; add cpus to trace.fields");
      }
    }
    demand.memory = size({"memory", "peak_rss", "rss"}).value_or(Bytes());
    demand.gpus = amounts_.gpus(number("accelerator").value_or(0), line());
  }

  TracedAttempt read_attempt() const {
    TracedAttempt attempt;
    TracedTask& task = attempt.task;
    task.line = line();
    read_name(task);
    read_status(attempt);
    read_times(attempt);
    if (rows_.is_short() && !task.runtime && attempt.status == TraceStatus::kCompleted) {
      reject("the row ends before its run time");
    } else if (rows_.is_short()) {
      warn("a row has fewer cells than the header");
    }
    read_demand(task.demand);
    task.traffic = {size({"rchar", "read_bytes"}),
                    size({"wchar", "write_bytes"}).value_or(Bytes())};
    task.number = parse_count(text("task_id"));
    attempt.attempt = value("attempt", "a whole number", parse_count);
    attempt.hash = text("hash");
    return attempt;
  }

  const Sheet& sheet_;
  Warnings& warnings_;
  Amounts amounts_;
  NextflowRows rows_;
  SheetTimes times_;
};

/// What the rows of one name hold together. Several tasks may share a name.
struct AttemptsOfName {
  std::size_t first_attempts = 0;
  std::uint64_t last_attempt = 0;
  const TracedAttempt* last_row = nullptr;
  bool has_success = false;

  void add(const TracedAttempt& row) {
    first_attempts += row.attempt == 1 ? 1U : 0U;
    last_attempt = std::max(last_attempt, row.attempt.value_or(0));
    last_row = row.status == TraceStatus::kUnfinished ? last_row : &row;
    has_success = has_success || row.status == TraceStatus::kCompleted;
  }

  bool is_tried_again(const TracedAttempt& row) const {
    const bool has_later_attempt = row.attempt && *row.attempt < last_attempt;
    if (row.status == TraceStatus::kCompleted) {
      return has_later_attempt && first_attempts == 1 && !row.task.is_cached;
    }
    return !row.is_ignored && (has_later_attempt || has_success || &row != last_row);
  }
};

// In joined traces the numbers start again.
void forget_repeated_numbers(std::vector<TracedAttempt>& attempts) {
  std::set<std::uint64_t> seen;
  if (std::ranges::any_of(attempts, [&](const TracedAttempt& row) {
        return row.task.number && !seen.insert(*row.task.number).second;
      })) {
    for (TracedAttempt& row : attempts) {
      row.task.number.reset();
    }
  }
}

std::vector<TracedTask> last_attempts(std::vector<TracedAttempt> attempts, const std::string& path,
                                      Warnings& warnings) {
  forget_repeated_numbers(attempts);
  std::map<std::string, AttemptsOfName> by_name;
  for (const TracedAttempt& row : attempts) {
    by_name[row.task.name()].add(row);
  }
  std::vector<TracedTask> tasks;
  std::set<std::string> hashes;
  for (TracedAttempt& row : attempts) {
    const auto warn = [&](std::string_view what) { warnings.add(path, row.task.line, what); };
    const std::string name = row.task.name();
    const bool is_failure = row.status == TraceStatus::kFailed;
    if (row.status == TraceStatus::kUnfinished) {
      warn("a task that was aborted or had not ended is left out");
    } else if (by_name[name].is_tried_again(row)) {
      warn("a failed attempt is left out; the task's last attempt counts");
    } else if (is_failure && !row.task.runtime) {
      warn("a task that failed without a realtime is left out");
    } else if (!row.hash.empty() && !hashes.insert(row.hash + name).second && row.task.is_cached) {
      warn("a cached task that an earlier row has too counts once");
    } else {
      if (is_failure) {
        warn("a task that failed for good runs for as long as its last attempt did");
      } else if (row.task.is_cached) {
        warn("a cached task runs for as long as it did in the earlier run");
      }
      tasks.push_back(std::move(row.task));
    }
  }
  return tasks;
}

}  // namespace

bool TracedTask::may_follow(const TracedTask& other) const {
  // A cached task keeps the times of an earlier run.
  const bool has_times = submitted && other.ended && !is_cached;
  const bool came_too_soon = has_times && *submitted < *other.ended;
  const bool was_made_first = number && other.number && *number < *other.number;
  return !came_too_soon && !was_made_first;
}

std::optional<char> nextflow_separator(std::string_view text) {
  const std::string_view header = text.substr(0, text.find_first_of("\r\n"));
  for (const char separator : std::string_view("\t,;|")) {
    const std::vector<std::string_view> fields = split(header.substr(0, 4096), separator);
    if (fields.size() > 2 && std::ranges::count(fields, "realtime") > 0) {
      return separator;
    }
  }
  return std::nullopt;
}

bool is_nextflow_trace(const Sheet& sheet) {
  return trace_header(sheet).has_value();
}

std::vector<TracedTask> read_nextflow_trace(const Sheet& sheet, Warnings& warnings) {
  const std::size_t header = trace_header(sheet).value_or(0);
  sheet.warn_of_title(header, warnings);
  std::vector<TracedTask> tasks =
      last_attempts(TraceReader(sheet, header, warnings).read(), sheet.path(), warnings);
  if (tasks.empty()) {
    sheet.reject(header, "no task of this Nextflow trace ran to its end");
  }
  return tasks;
}

}  // namespace echelon
