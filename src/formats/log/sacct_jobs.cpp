#include "formats/log/sacct_jobs.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/log/log_sacct_layout.hpp"
#include "formats/log/sacct_request.hpp"
#include "formats/log/sacct_values.hpp"
#include "io/any_case.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// Beside kSacctRequestColumns.
constexpr auto kSacctJobColumns = std::to_array<std::string_view>(
    {"jobid", "jobidraw", "submit", "eligible", "start", "end", "elapsed", "elapsedraw",
     "cputimeraw", "suspended", "alloccpus", "ncpus", "timelimit", "timelimitraw", "state",
     "submitline"});

std::string moment_advice(std::string_view text) {
  const double days = parse_number(with_decimal_point(text)).value_or(0);
  return days > 25'569 && days < 100'000
             ? "; if a spreadsheet made it a count of days, give the column a date format"
             : date_advice(text);
}

}  // namespace

SacctJobs::SacctJobs(LogReader& log, Table table) : log_(log), table_(std::move(table)) {
  log_.own_header().origin = 0;
  const auto require = [&](bool holds, std::string_view columns) {
    if (!holds) {
      log_.reject(
          fmt::format("the sacct output needs {}; try sacct -P -X -o "
                      "JobID,Submit,Start,Elapsed,AllocCPUS,Timelimit,State",
                      columns));
    }
  };
  require(has("submit"), "the column Submit");
  require(has("alloccpus") || has("ncpus") || has("reqcpus"), "AllocCPUS, NCPUS or ReqCPUS");
  require(has("elapsed") || has("elapsedraw") || has("cputimeraw") || (has("start") && has("end")),
          "Elapsed, ElapsedRaw, CPUTimeRAW, or Start and End");
  require(has("elapsed") || has("elapsedraw") || (has("start") && has("end")) || has("alloccpus") ||
              has("ncpus"),
          "AllocCPUS or NCPUS beside CPUTimeRAW, which counts the cores that a job got and not "
          "those that it asked for");
  for (const std::string_view column : {"jobidraw", "jobid"}) {
    id_column_ = has(column) ? column : id_column_;
  }
  if (id_column_.empty()) {
    log_.warn(
        "there is no column JobID, so jobs are numbered by their lines; a job's steps may count as "
        "jobs, unless sacct had -X");
  }
  for (const std::string_view column : kSacctRequestColumns) {
    if (has(column)) {
      request_columns_.push_back(position(column));
    }
  }
}

bool SacctJobs::reads(std::string_view column) {
  return std::ranges::count(kSacctJobColumns, column) > 0 ||
         std::ranges::count(kSacctRequestColumns, column) > 0;
}

std::size_t SacctJobs::position(std::string_view column) const {
  return static_cast<std::size_t>(std::ranges::find(table_.columns, column) -
                                  table_.columns.begin());
}

std::string_view SacctJobs::text(std::string_view column) const {
  const std::size_t at = position(column);
  return at < row_.size() ? row_[at] : std::string_view();
}

template <class Parse>
std::optional<double> SacctJobs::value(std::string_view column, const Parse& parse,
                                       std::string (*advice)(std::string_view)) const {
  const std::string_view field = text(column);
  const std::optional<double> result = sacct::is_unset(field) ? std::nullopt : parse(field);
  if (!result && !sacct::is_unset(field) && lower_case(field) != "invalid") {
    log_.reject(fmt::format("the {} {} is not as sacct writes it{}", column, in_quotes(field),
                            advice == nullptr ? "" : advice(field)));
  }
  return result;
}

std::optional<double> SacctJobs::moment(std::string_view column) const {
  return value(
      column, [&](std::string_view field) { return sacct::parse_moment(field, table_.date_order); },
      moment_advice);
}

bool SacctJobs::is_step() const {
  if (!id_column_.empty()) {
    return text(id_column_).find('.') != std::string_view::npos;
  }
  // Only a job has these.
  return (has("partition") || has("timelimit")) && text("partition").empty() &&
         text("timelimit").empty();
}

double SacctJobs::cores() const {
  for (const std::string_view column : {"alloccpus", "ncpus", "reqcpus"}) {
    if (const std::optional<double> count = value(column, sacct::parse_cores)) {
      return *count;
    }
  }
  return -1;
}

double SacctJobs::runtime(std::optional<double> start, double cores) const {
  if (const auto raw = value("elapsedraw", parse_number)) {
    return *raw;
  }
  if (const auto elapsed = value("elapsed", sacct::parse_duration)) {
    return *elapsed;
  }
  if (const auto core_seconds = value("cputimeraw", parse_number);
      core_seconds && cores > 0 && (has("alloccpus") || has("ncpus"))) {
    return *core_seconds / cores;
  }
  const auto end = moment("end");
  // Unlike this, Elapsed leaves out the time for which the job was suspended.
  return start && end ? *end - *start - value("suspended", sacct::parse_duration).value_or(0) : -1;
}

std::shared_ptr<const JobRequest> SacctJobs::request(double cores) {
  const SubmitOptions options(text("submitline"));
  for (const std::string_view option : options.left_out) {
    log_.warn_once(fmt::format("jobs ask for {}, which is not simulated", in_quotes(option)));
  }
  key_ = fmt::format("{} {} {} {} {}", static_cast<std::int64_t>(std::clamp(cores, -1.0, 1e18)),
                     index(options.spread), index(options.memory_per), options.is_exclusive,
                     options.tasks);
  const bool is_open = same_in_any_case(text("timelimit"), "Partition_Limit") ||
                       same_in_any_case(text("timelimit"), "UNLIMITED");
  key_ += is_open ? " open" : "";
  for (const std::size_t column : request_columns_) {
    key_.append("\n").append(row_[column]);
  }
  return log_.request_for(key_, [&] {
    std::vector<std::string> left_out;
    JobRequest read;
    try {
      read = read_sacct_request([&](std::string_view column) { return text(column); }, options,
                                cores, left_out);
    } catch (const InputError& error) {
      log_.reject(error.what());
    }
    read.has_open_time_limit = is_open;
    std::ranges::replace(read.constraints, SacctLayout::kBarInCell, '|');
    for (const std::string& name : left_out) {
      log_.warn_once(fmt::format("jobs ask for {}, which is not simulated", in_quotes(name)));
    }
    return read;
  });
}

void SacctJobs::note_clock_and_cluster() {
  // Dates are on the wall clock already.
  if (LogHeader& header = log_.own_header();
      !header.zone && !table_.has_dates_in_utc && parse_date(text("submit"), table_.date_order)) {
    header.zone = TimeZone();
    header.is_wall_clock = true;
  }
  const std::string_view cluster = text("cluster");
  if (first_cluster_.empty()) {
    first_cluster_ = cluster;
  } else if (!cluster.empty() && cluster != first_cluster_) {
    log_.warn_once("the jobs ran on several clusters, and are read as those of one");
  }
}

void SacctJobs::reject_id() const {
  log_.reject(fmt::format("the job id {} is not as sacct writes it", in_quotes(text(id_column_))));
}

std::optional<LogReader::Entry> SacctJobs::read(std::span<const std::string_view> row) {
  row_ = row;
  if (!id_column_.empty() && !sacct::is_id(text(id_column_))) {
    reject_id();
  }
  if (is_step()) {
    return log_.skip("a step of a job");
  }
  const std::string state = lower_case(text("state"));
  const std::optional<double> start = moment("start");
  if (state == "pending" || (has("start") && !start) ||
      lower_case(text("nodelist")) == "none assigned") {
    return log_.skip("never ran");
  }
  if (state == "running" || state == "suspended" ||
      (state.empty() && has("end") && sacct::is_unset(text("end")))) {
    return log_.skip("not finished");
  }
  const std::optional<LogId> id =
      id_column_.empty() ? LogId{index(log_.line())} : LogId::parse(text(id_column_));
  if (!id && text(id_column_).find('[') != std::string_view::npos) {
    return log_.skip("never ran");
  }
  if (!id) {
    reject_id();
  }
  note_clock_and_cluster();

  LogReader::Entry entry{.id = *id, .submit = moment("submit").value_or(-1), .cores = cores()};
  // No scheduler could have started it while it was held, or waited for other jobs.
  if (const auto eligible = moment("eligible"); eligible && entry.submit >= 0) {
    entry.submit = std::max(entry.submit, std::min(*eligible, start.value_or(*eligible)));
  }
  entry.wait = start ? *start - entry.submit : -1;
  entry.runtime = runtime(start, entry.cores);
  // Older releases give a job that was cancelled in the queue that moment for a start.
  if (entry.runtime == 0 && state.starts_with("cancelled")) {
    return log_.skip("never ran");
  }
  entry.requested = sacct::parse_duration(text("timelimit"))
                        .value_or(60 * parse_number(text("timelimitraw")).value_or(-1));
  entry.request = request(entry.cores);
  entry.was_preempted = state == "preempted";
  return entry;
}

}  // namespace echelon
