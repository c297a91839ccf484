#include "observe/figures.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "observe/asked_figures.hpp"
#include "stats/descriptive.hpp"

namespace echelon {
namespace {

template <auto kMember>
constexpr Figure of_run(std::string_view name) {
  return {name, false, std::is_same_v<decltype(kMember), std::uint64_t Metrics::*>,
          [](const Metrics& metrics) { return std::optional<double>(metrics.*kMember); }};
}

template <auto kMember>
constexpr Figure of_jobs(std::string_view name) {
  return {name, true, std::is_same_v<decltype(kMember), std::uint64_t JobMetrics::*>,
          [](const Metrics& metrics) { return std::optional<double>(metrics.jobs.*kMember); }};
}

constexpr std::array kFigures{
    of_run<&Metrics::makespan>("makespan"),
    of_run<&Metrics::planned_makespan>("planned_makespan"),
    of_run<&Metrics::lower_bound>("lower_bound"),
    of_run<&Metrics::tasks>("tasks"),
    of_run<&Metrics::utilization>("utilization"),
    of_run<&Metrics::cost>("cost"),
    of_run<&Metrics::energy_kwh>("energy_kwh"),
    of_run<&Metrics::master_targets>("master_targets"),
    of_run<&Metrics::master_state_bytes>("master_state_bytes"),
    of_run<&Metrics::master_peak_bytes>("master_peak_bytes"),
    of_run<&Metrics::master_reports>("master_reports"),
    of_run<&Metrics::messages_to_master>("messages_to_master"),
    of_run<&Metrics::messages_from_master>("messages_from_master"),
    of_run<&Metrics::master_groups>("master_groups"),
    of_run<&Metrics::candidates_examined>("candidates_examined"),
    of_run<&Metrics::master_busy>("master_busy"),
    of_run<&Metrics::submaster_busy>("submaster_busy"),
    of_run<&Metrics::master_longest_inbox>("master_longest_inbox"),
    of_run<&Metrics::agent_peak_bytes>("agent_peak_bytes"),
    of_run<&Metrics::agent_failures>("agent_failures"),
    of_run<&Metrics::agent_down_time>("agent_down_time"),
    of_run<&Metrics::host_failures>("host_failures"),
    of_run<&Metrics::attempts_failed>("attempts_failed"),
    of_run<&Metrics::tasks_moved>("tasks_moved"),
    of_run<&Metrics::backups_started>("backups_started"),
    of_run<&Metrics::backups_won>("backups_won"),
    of_run<&Metrics::wasted_core_seconds>("wasted_core_seconds"),
    of_run<&Metrics::time_to_end_error>("time_to_end_error"),
    of_run<&Metrics::local_map_share>("local_map_share"),
    of_run<&Metrics::refusals>("refusals"),
    of_run<&Metrics::information_messages>("information_messages"),
    of_run<&Metrics::collection_time>("collection_time"),
    of_run<&Metrics::collection_path_time>("collection_path_time"),
    of_run<&Metrics::mean_information_age>("mean_information_age"),
    of_run<&Metrics::longest_queue>("longest_queue"),
    of_run<&Metrics::bytes_moved>("bytes_moved"),
    of_run<&Metrics::bytes_read>("bytes_read"),
    of_run<&Metrics::bytes_written>("bytes_written"),
    of_run<&Metrics::io_time>("io_time"),
    of_run<&Metrics::staging_time>("staging_time"),
    of_run<&Metrics::peak_storage_bytes>("peak_storage_bytes"),
    of_run<&Metrics::peak_host_storage_bytes>("peak_host_storage_bytes"),
    of_run<&Metrics::storage_overflow_bytes>("storage_overflow_bytes"),
    of_run<&Metrics::files_evicted>("files_evicted"),
    of_run<&Metrics::tasks_redone>("tasks_redone"),
    of_run<&Metrics::attempts_spread>("attempts_spread"),
    of_run<&Metrics::limit_wait_share>("limit_wait_share"),

    of_jobs<&JobMetrics::completed>("completed"),
    of_jobs<&JobMetrics::failed>("failed"),
    of_jobs<&JobMetrics::rejected>("rejected"),
    of_jobs<&JobMetrics::skipped>("skipped"),
    of_jobs<&JobMetrics::measured>("measured"),
    of_jobs<&JobMetrics::mean_wait>("mean_wait"),
    of_jobs<&JobMetrics::p50_wait>("p50_wait"),
    of_jobs<&JobMetrics::p95_wait>("p95_wait"),
    of_jobs<&JobMetrics::p99_wait>("p99_wait"),
    of_jobs<&JobMetrics::max_wait>("max_wait"),
    of_jobs<&JobMetrics::mean_turnaround>("mean_turnaround"),
    of_jobs<&JobMetrics::p50_turnaround>("p50_turnaround"),
    of_jobs<&JobMetrics::p95_turnaround>("p95_turnaround"),
    of_jobs<&JobMetrics::p99_turnaround>("p99_turnaround"),
    of_jobs<&JobMetrics::max_turnaround>("max_turnaround"),
    of_jobs<&JobMetrics::mean_bounded_slowdown>("mean_bounded_slowdown"),
    of_jobs<&JobMetrics::mean_queue_length>("mean_queue_length"),
    of_jobs<&JobMetrics::final_backlog>("final_backlog"),
    of_jobs<&JobMetrics::mean_slowdown>("mean_slowdown"),
    of_jobs<&JobMetrics::max_slowdown>("max_slowdown"),
    of_jobs<&JobMetrics::mean_slowdown_over_flat>("mean_slowdown_over_flat"),
    of_run<&Metrics::slr>("slr"),
    of_run<&Metrics::schedule_speedup>("schedule_speedup"),
};

}  // namespace

std::span<const Figure> figures() {
  return kFigures;
}

const Figure& figure(std::string_view name) {
  const auto* const usual = std::ranges::find(kFigures, name, &Figure::name);
  return usual != kFigures.end() ? *usual : asked_figure(name);
}

Estimate estimate(const std::vector<double>& values) {
  return {mean(values), half_width_95(values)};
}

std::optional<Estimate> estimate(std::span<const Metrics> runs, const Figure& figure) {
  std::vector<double> values;
  for (const Metrics& run : runs) {
    const std::optional<double> value = figure.read(run);
    if (!value) {
      return std::nullopt;
    }
    values.push_back(*value);
  }
  return estimate(values);
}

std::optional<Estimate> overhead_percent(const Comparison& comparison, const ModeResult& mode,
                                         const Figure& figure) {
  const auto flat = std::ranges::find(comparison.modes, "flat", &ModeResult::mode);
  if (flat == comparison.modes.end()) {
    return std::nullopt;
  }
  std::vector<double> overheads;
  for (std::size_t run = 0; run < mode.runs.size(); ++run) {
    const double baseline = figure.read(flat->runs[run]).value_or(0);
    const std::optional<double> value = figure.read(mode.runs[run]);
    if (baseline == 0 || !value) {
      return std::nullopt;
    }
    overheads.push_back(100 * (*value - baseline) / baseline);
  }
  return estimate(overheads);
}

}  // namespace echelon
