#include "study/sweep/run_record.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "io/numbers.hpp"
#include "io/plural.hpp"
#include "run/resource_warnings.hpp"
#include "stats/descriptive.hpp"

namespace echelon {
namespace {

/// A record leaves out a figure that does not apply, so it cannot show what its release measured.
bool is_in_first_release(const Figure& figure) {
  constexpr std::string_view kNames =
      " makespan planned_makespan lower_bound tasks utilization cost energy_kwh master_targets "
      "master_state_bytes master_peak_bytes master_reports messages_to_master messages_from_master "
      "candidates_examined host_failures attempts_failed tasks_moved backups_started backups_won "
      "wasted_core_seconds time_to_end_error local_map_share refusals information_messages "
      "collection_time mean_information_age longest_queue completed failed rejected skipped "
      "measured mean_wait p50_wait p95_wait p99_wait max_wait mean_turnaround "
      "mean_bounded_slowdown mean_queue_length final_backlog ";
  return kNames.find(fmt::format(" {} ", figure.name)) != std::string_view::npos;
}

struct NamedStatus {
  std::string_view name;
  RunStatus status;
};

constexpr auto kStatuses = std::to_array<NamedStatus>({{"ok", RunStatus::kOk},
                                                       {"no-hosts", RunStatus::kNoHosts},
                                                       {"bad-input", RunStatus::kBadInput},
                                                       {"error", RunStatus::kError},
                                                       {"crashed", RunStatus::kCrashed},
                                                       {"time-limit", RunStatus::kTimeLimit},
                                                       {"memory-limit", RunStatus::kMemoryLimit}});

constexpr std::size_t kMostWarnings = 20;

std::size_t place_of(const Figure& figure) {
  return static_cast<std::size_t>(&figure - figures().data());
}

std::uint64_t whole_number(const JsonValue& value) {
  const std::optional<std::uint64_t> number = parse_count(value.text());
  if (!number) {
    value.reject("expected a whole number");
  }
  return *number;
}

// A larger one would wrap round, and pass for another run.
std::uint32_t run_number(const JsonValue& value) {
  const std::uint64_t number = whole_number(value);
  if (number >= kMostRuns) {
    value.reject("no sweep has so many runs");
  }
  return static_cast<std::uint32_t>(number);
}

std::string release_in(const JsonValue& value) {
  constexpr std::size_t kLongestRelease = 20;
  std::string release = value.text();
  if (release.empty() || release.size() > kLongestRelease ||
      release.find_first_not_of("0123456789.") != std::string::npos) {
    value.reject("expected a release, such as 0.2.0");
  }
  return release;
}

/// `text`, after the first point where it holds unless that is all of them.
std::string at_points(const Grid& grid, const std::set<PointId>& points, std::size_t all_points,
                      const std::string& text) {
  const std::string others =
      points.size() > 1 ? fmt::format(" and {} more", points.size() - 1) : "";
  return points.size() == all_points
             ? text
             : fmt::format("at {}{}: {}", grid.label(*points.begin()), others, text);
}

}  // namespace

std::string_view name_of(RunStatus status) {
  return std::ranges::find(kStatuses, status, &NamedStatus::status)->name;
}

std::optional<double> RunRecord::value(const Figure& figure) const {
  if (figure.parts != nullptr) {
    const auto found = asked.find(figure.name);
    return found == asked.end() ? std::nullopt : found->second;
  }
  return values.empty() ? std::nullopt : values[place_of(figure)];
}

bool RunRecord::lacks(std::span<const Figure* const> needed) const {
  return status == RunStatus::kOk && std::ranges::any_of(needed, [&](const Figure* figure) {
           return figure->parts == nullptr
                      ? release == kFirstRelease && !is_in_first_release(*figure)
                      : !asked.contains(figure->name);
         });
}

std::string RunRecord::line() const {
  std::vector<std::string> members;
  for (const Figure& figure : figures()) {
    if (const std::optional<double> number = value(figure); number && std::isfinite(*number)) {
      members.push_back(fmt::format(R"("{}":{})", figure.name, *number));
    }
  }
  for (const auto& [name, number] : asked) {
    members.push_back(json_quoted(name) + (number ? fmt::format(":{}", *number) : ":null"));
  }
  std::vector<std::string> quoted(warnings.size());
  std::ranges::transform(warnings, quoted.begin(), json_quoted);
  return fmt::format(R"({{"point":{},"replication":{},"seed":{},"status":"{}","figures":{{{}}},)"
                     R"("error":{},"warnings":[{}],"release":"{}"{}}})"
                     "\n",
                     index(id.point), id.replication, seed, name_of(status),
                     fmt::join(members, ","), json_quoted(error), fmt::join(quoted, ","), release,
                     is_like_month ? R"(,"log":"resampled")" : "");
}

RunRecord RunRecord::parse(const TextFile& line) {
  const JsonValue json = read_json(line);
  RunRecord record;
  record.id = {to_id<PointId>(run_number(json.at("point"))), run_number(json.at("replication"))};
  record.seed = whole_number(json.at("seed"));
  record.status = find_named(kStatuses, "status", json.at("status").text()).status;
  for (const JsonValue& member : json.at("figures").members()) {
    record.values.resize(figures().size());
    if (const Figure& own = figure(member.key()); own.parts == nullptr) {
      record.values[place_of(own)] = member.number();
    } else {
      record.asked[std::string(own.name)] =
          member.type() == JsonValue::Type::kNull ? std::nullopt : std::optional(member.number());
    }
  }
  record.is_like_month = json.find("log") != nullptr;
  if (const JsonValue* release = json.find("release")) {
    record.release = release_in(*release);
  }
  record.error = json.at("error").text();
  for (const JsonValue& warning : json.at("warnings").items()) {
    record.warnings.push_back(warning.text());
  }
  return record;
}

Sample::Sample(const RunRecords& records, PointId point, std::size_t most) {
  for (auto entry = records.find({point, 0});
       entry != records.end() && runs_.size() < most &&
       entry->first == RunId{point, static_cast<std::uint32_t>(runs_.size())};
       ++entry) {
    runs_.push_back(&entry->second);
  }
}

std::size_t Sample::successes() const {
  return static_cast<std::size_t>(std::ranges::count(runs_, RunStatus::kOk, &RunRecord::status));
}

std::size_t Sample::failures() const {
  return static_cast<std::size_t>(std::ranges::count_if(runs_, &RunRecord::has_failed));
}

bool Sample::has_empty_run() const {
  const Figure& measured = figure("measured");
  return std::ranges::any_of(runs_,
                             [&](const RunRecord* run) { return run->value(measured) == 0; });
}

std::optional<Estimate> Sample::estimate(const Figure& figure) const {
  return paired(*this, figure, [](double own, double /*baseline*/) { return own; });
}

std::optional<Estimate> Sample::difference(const Sample& baseline, const Figure& figure) const {
  return paired(baseline, figure, [](double own, double other) { return own - other; });
}

std::optional<Estimate> Sample::percent_difference(const Sample& baseline,
                                                   const Figure& figure) const {
  return paired(baseline, figure,
                [](double own, double other) { return 100 * (own - other) / other; });
}

std::optional<Estimate> Sample::paired(const Sample& baseline, const Figure& figure,
                                       double (*compare)(double, double)) const {
  std::vector<double> results;
  for (std::size_t run = 0; run < std::min(runs_.size(), baseline.runs_.size()); ++run) {
    if (runs_[run]->status != RunStatus::kOk || baseline.runs_[run]->status != RunStatus::kOk) {
      continue;
    }
    const std::optional<double> own = runs_[run]->value(figure);
    const std::optional<double> other = baseline.runs_[run]->value(figure);
    // A run that was asked and has no value had no job of the class.
    if ((!own || !other) && runs_[run]->asked.contains(figure.name) &&
        baseline.runs_[run]->asked.contains(figure.name)) {
      continue;
    }
    if (!own || !other || !std::isfinite(results.emplace_back(compare(*own, *other)))) {
      return std::nullopt;
    }
  }
  return results.empty() ? std::nullopt
                         : std::optional<Estimate>({mean(results), half_width_95(results)});
}

std::vector<const Figure*> figures_of(std::span<const RunRecord* const> runs) {
  std::vector<const Figure*> found;
  for (const Figure& usual : figures()) {
    if (std::ranges::any_of(runs,
                            [&](const RunRecord* run) { return run->value(usual).has_value(); })) {
      found.push_back(&usual);
    }
  }
  std::set<std::string_view> names;
  for (const RunRecord* run : runs) {
    for (const auto& [name, value] : run->asked) {
      if (value) {
        names.insert(name);
      }
    }
  }
  for (const std::string_view name : names) {
    found.push_back(&figure(name));
  }
  return found;
}

std::vector<std::string> warnings_of(const Grid& grid, std::span<const RunRecord* const> runs) {
  std::set<PointId> all_points;
  std::vector<std::string> kinds;
  std::map<std::string, std::set<PointId>> points_of;
  const auto note = [&](const std::string& text, PointId point) {
    const auto [entry, is_new] = points_of.try_emplace(text);
    entry->second.insert(point);
    if (is_new) {
      kinds.push_back(text);
    }
  };
  for (const RunRecord* run : runs) {
    if (run->status != RunStatus::kNoHosts) {
      all_points.insert(run->id.point);
    }
    if (run->has_failed()) {
      note("a run failed: " + run->error, run->id.point);
    }
  }
  for (const RunRecord* run : runs) {
    for (const std::string& warning : run->warnings) {
      note(warning, run->id.point);
    }
  }
  std::vector<std::string> warnings;
  for (const std::string& text : std::span(kinds).first(std::min(kinds.size(), kMostWarnings))) {
    warnings.push_back(at_points(grid, points_of[text], all_points.size(), text));
  }
  if (kinds.size() > kMostWarnings) {
    warnings.push_back(
        counted(kinds.size() - kMostWarnings, "more warning is", "more warnings are") +
        " left out");
  }
  return warnings;
}

std::vector<std::string> warnings_of_lost_jobs(const Grid& grid,
                                               std::span<const RunRecord* const> runs) {
  std::vector<std::string> warnings;
  // `count` gives the jobs that a run has lost in one way, and `worded` gets the most of them.
  const auto warn = [&](const auto& count, const auto& worded) {
    std::set<PointId> points;
    double most = 0;
    for (const RunRecord* run : runs) {
      if (const double jobs = count(*run); jobs > 0) {
        points.insert(run->id.point);
        most = std::max(most, jobs);
      }
    }
    if (!points.empty()) {
      warnings.push_back(at_points(grid, points, grid.size(), worded(most)));
    }
  };
  const auto warn_of = [&](const Figure& lost, std::string_view fate) {
    warn([&](const RunRecord& run) { return run.value(lost).value_or(0); },
         [&](double most) {
           return most == 1 ? fmt::format("1 job is {}", fate)
                            : fmt::format("up to {:.0f} jobs are {}", most, fate);
         });
  };
  warn_of(figure("rejected"),
          "rejected for needing more cores than any one cluster has, or more than a host holds or "
          "a limit allows");
  warn_of(figure("failed"), "given up after too many failures of one task; see --recovery");
  for (const auto& [name, text] : {std::pair("attempts_spread", kThreadsSpread),
                                   std::pair("storage_overflow_bytes", kStorageOverflows)}) {
    warn([&shown = figure(name)](const RunRecord& run) { return run.value(shown).value_or(0); },
         [said = text](double /*most*/) { return std::string(said); });
  }
  const Figure& measured = figure("measured");
  const Figure& completed = figure("completed");
  warn(
      [&](const RunRecord& run) {
        return run.value(measured) == 0 ? run.value(completed).value_or(0) : 0;
      },
      [](double /*most*/) {
        return "the warm-up takes all the jobs, so waits and utilization are given as zero";
      });
  return warnings;
}

}  // namespace echelon
