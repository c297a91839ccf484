#include "observe/asked_figures.hpp"

#include <algorithm>
#include <mutex>

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/numbers.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"
#include "observe/measures.hpp"

namespace echelon {
namespace {

using Form = FigureParts::Form;

constexpr std::string_view kBacklogGrowth = "backlog_growth";

const Figure* usual_figure(std::string_view name) {
  const auto found = std::ranges::find(figures(), name, &Figure::name);
  return found == figures().end() ? nullptr : &*found;
}

bool read_percentile(FigureParts& parts) {
  const std::string_view stem = parts.stem;
  const std::string_view rank = stem.substr(0, stem.find('_'));
  const std::string_view time = stem.substr(rank.size());
  if ((time != "_wait" && time != "_turnaround") || (rank != "max" && !rank.starts_with('p'))) {
    return false;
  }
  const std::uint64_t percent = rank == "max" ? 100 : parse_count(rank.substr(1)).value_or(0);
  if (rank != "max" && (percent == 0 || percent > 99 || rank != fmt::format("p{}", percent))) {
    throw InputError(fmt::format("a percentile is a whole number from 1 to 99, as in p90{}, not {}",
                                 time, in_quotes(stem)));
  }
  parts.form = Form::kPercentile;
  parts.is_of_waits = time == "_wait";
  parts.percent = static_cast<unsigned>(percent);
  return true;
}

bool read_deadline(FigureParts& parts) {
  for (const std::string_view start : {"started_within_", "done_within_"}) {
    if (parts.stem.starts_with(start)) {
      const std::optional<Seconds> deadline = parse_time(parts.stem.substr(start.size()));
      if (!deadline || *deadline < Seconds()) {
        throw InputError(
            fmt::format("a deadline is a time, as in {}24h, not {}", start, in_quotes(parts.stem)));
      }
      parts.form = Form::kShareWithin;
      parts.is_of_waits = start.starts_with("started");
      parts.deadline = *deadline;
      return true;
    }
  }
  return false;
}

FigureParts parts_of_stem(std::string_view stem) {
  FigureParts parts{std::string(stem)};
  if (stem == kBacklogGrowth) {
    parts.form = Form::kBacklogGrowth;
  } else if (!read_percentile(parts) && !read_deadline(parts) && usual_figure(stem) == nullptr) {
    std::vector<std::string_view> known(figures().size());
    std::ranges::transform(figures(), known.begin(), &Figure::name);
    known.insert(known.end(), {"started_within_1h", "done_within_24h", kBacklogGrowth});
    throw InputError(unknown_name("figure", stem, known));
  }
  return parts;
}

bool is_kept_by_class(std::string_view stem) {
  const Figure* usual = usual_figure(stem);
  return usual == nullptr || stem == "utilization" ||
         (usual->is_of_jobs && stem != "skipped" && stem != "final_backlog");
}

const Figure& figure_of(const FigureParts& parts) {
  const Figure* usual = usual_figure(parts.stem);
  if (parts.jobs.is_all() && usual != nullptr) {
    return *usual;
  }
  if (!is_kept_by_class(parts.stem)) {
    throw InputError(fmt::format(
        "{} is of the whole run; a class has waits, turnarounds, slowdowns, deadlines, counts of "
        "jobs and utilization",
        parts.stem));
  }
  // Figures are told apart by their addresses, so each name keeps its own for good.
  static std::map<std::string, std::pair<Figure, FigureParts>> known;
  static std::mutex guard;
  const std::scoped_lock lock(guard);
  const auto [entry, is_new] = known.try_emplace(
      parts.jobs.is_all() ? parts.stem : fmt::format("{}[{}]", parts.stem, parts.jobs.text()));
  auto& [figure, own_parts] = entry->second;
  if (is_new) {
    own_parts = parts;
    figure = {entry->first, true, usual != nullptr && usual->is_count,
              [](const Metrics& /*metrics*/) { return std::optional<double>(); }, &own_parts};
  }
  return figure;
}

std::optional<double> value_of(const FigureParts& parts, const WatchedGroup& group,
                               const Meter& meter, std::size_t cores, double long_run_load) {
  const JobGroup& jobs = group.measured;
  if (parts.form == Form::kBacklogGrowth) {
    // The model's load counts jobs that node limits reject.
    const bool has_whole_load = parts.jobs.is_all() && group.rejected == 0;
    return group.backlog.growth(meter.arrival_period(), has_whole_load ? long_run_load : 0);
  }
  if (parts.form == Form::kShareWithin) {
    const std::uint64_t timely =
        (parts.is_of_waits ? jobs.waits : jobs.turnarounds).count_up_to(parts.deadline.value());
    const std::uint64_t all = jobs.jobs + group.lost_after_warmup;
    return all == 0 ? std::nullopt
                    : std::optional(static_cast<double>(timely) / static_cast<double>(all));
  }
  const Figure* usual = usual_figure(parts.stem);
  if (jobs.jobs == 0 && (usual == nullptr || (usual->is_of_jobs && !usual->is_count))) {
    return std::nullopt;
  }
  return usual != nullptr ? usual->read(metrics_of(group, meter, cores))
                          : (parts.is_of_waits ? jobs.waits : jobs.turnarounds).at(parts.percent);
}

}  // namespace

const Figure& asked_figure(std::string_view name) {
  const std::size_t bracket = name.find('[');
  FigureParts parts = parts_of_stem(trimmed(name.substr(0, bracket)));
  if (bracket != std::string_view::npos) {
    if (name.find_first_of("[]", bracket + 1) != name.size() - 1 || !name.ends_with(']')) {
      throw InputError(fmt::format(
          "a class stands in one pair of brackets, as in p95_wait[account=genomics], not {}",
          in_quotes(name)));
    }
    parts.jobs = JobClass::parse(name.substr(bracket + 1, name.size() - bracket - 2));
  }
  return figure_of(parts);
}

FigureParts parts_of(const Figure& figure) {
  return figure.parts != nullptr ? *figure.parts : parts_of_stem(figure.name);
}

bool can_have_class(const Figure& figure) {
  return is_kept_by_class(parts_of(figure).stem);
}

const Figure& figure_for(const Figure& figure, const JobClass& jobs) {
  FigureParts parts = parts_of(figure);
  parts.jobs = jobs;
  return figure_of(parts);
}

std::vector<JobClass> classes_of(std::span<const Figure* const> figures) {
  std::vector<JobClass> classes;
  for (const Figure* figure : figures) {
    if (JobClass jobs = parts_of(*figure).jobs; std::ranges::count(classes, jobs) == 0) {
      classes.push_back(std::move(jobs));
    }
  }
  return classes;
}

void AskedValues::read(const Meter& meter, std::size_t cores, double long_run_load) {
  values.clear();
  for (const Figure* figure : figures) {
    const FigureParts parts = parts_of(*figure);
    const auto group = std::ranges::find(meter.watched(), parts.jobs, &WatchedGroup::jobs);
    values.push_back(value_of(parts, *group, meter, cores, long_run_load));
  }
}

}  // namespace echelon
