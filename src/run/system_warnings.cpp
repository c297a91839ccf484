#include "run/system_warnings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/plural.hpp"

namespace echelon {
namespace {

/// By this factor beyond the calibrated runs, a figure is far from them.
constexpr double kFarBeyond = 2;

const CalibrationBasis* basis_of(const Settings& settings) {
  return settings.system && settings.system->basis ? &*settings.system->basis : nullptr;
}

std::string figure_text(double value) {
  return value < 100 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

struct Noun {
  std::string_view one;
  std::string_view many;
};

/// Returns whether `value` is far from the figure of the calibrated runs.
template <class Figure>
bool warn_if_far(const Settings& settings, const Noun& noun, double value, const Figure& figure,
                 Warnings& warnings) {
  const auto of = [&](const RunOutline& run) { return static_cast<double>(figure(run)); };
  const auto [least, most] = std::ranges::minmax_element(basis_of(settings)->runs, {}, of);
  if (value >= of(*least) / kFarBeyond && value <= of(*most) * kFarBeyond) {
    return false;
  }
  warnings.add(fmt::format("{} was calibrated on runs with {} {}, and may not hold for {}",
                           printable(settings.scenario.system),
                           of(*least) == of(*most)
                               ? figure_text(of(*least))
                               : figure_text(of(*least)) + " to " + figure_text(of(*most)),
                           plural(of(*most), noun.one, noun.many), figure_text(value)));
  return true;
}

}  // namespace

Bytes bytes_read_and_written(const Workflow& workflow) {
  const std::shared_ptr<const FileTable> files =
      workflow.files ? workflow.files
                     : std::make_shared<FileTable>(FileTable::of_edges(workflow.graph));
  Bytes total;
  for (const TaskId task : workflow.graph.tasks()) {
    total += files->size_of(files->inputs(task)) + files->size_of(files->outputs(task));
  }
  return total;
}

void warn_of_system(const Settings& settings, const Platform& platform, Warnings& warnings) {
  if (!settings.system) {
    return;
  }
  const Scenario& scenario = settings.scenario;
  const std::string file = printable(scenario.system);
  const bool has_own_storage =
      !scenario.storage.empty() && (settings.storage.kind != StorageModel::Kind::kShared ||
                                    settings.storage.rates != settings.system->storage().rates);
  if (has_own_storage && settings.system->bandwidth < Bandwidth::infinite()) {
    warnings.add(fmt::format("--storage takes the place of the bandwidth in {}", file));
  }
  const CalibrationBasis* basis = basis_of(settings);
  if (basis == nullptr) {
    return;
  }
  warn_if_far(
      settings, {"core", "cores"}, static_cast<double>(platform.slot_count()),
      [](const RunOutline& run) { return run.cores; }, warnings);
  if (has_own_storage && std::ranges::count(basis->undetermined, "bandwidth") > 0) {
    warnings.add(
        fmt::format("the runs on which {} was calibrated do not show how much of their time went "
                    "to files, so they cannot tell what other storage would gain",
                    file));
  }
  if (scenario.scheduler != basis->scheduler) {
    warnings.add(fmt::format("{} was calibrated under the scheduler {}, and may not hold under {}",
                             file, in_quotes(basis->scheduler), in_quotes(scenario.scheduler)));
  }
  if (!scenario.workload.empty()) {
    warnings.add(
        fmt::format("{} was calibrated on workflows, and may not hold for rigid jobs", file));
  }
}

void warn_of_system(const Settings& settings, const Workflow& workflow, Warnings& warnings) {
  const CalibrationBasis* basis = basis_of(settings);
  if (basis == nullptr || workflow.graph.task_count() == 0) {
    return;
  }
  const auto tasks = static_cast<double>(workflow.graph.task_count());
  warn_if_far(
      settings, {"task", "tasks"}, tasks, [](const RunOutline& run) { return run.tasks; },
      warnings);
  constexpr std::string_view kMegabytes = "MB read and written for each task";
  const bool has_other_bytes = warn_if_far(
      settings, {kMegabytes, kMegabytes}, bytes_read_and_written(workflow).value() / 1e6 / tasks,
      [](const RunOutline& run) {
        return run.bytes.value() / 1e6 / static_cast<double>(run.tasks);
      },
      warnings);
  if (has_other_bytes && !basis->undetermined.empty()) {
    warnings.add(
        fmt::format("the runs on which {} was calibrated did not determine {}, so predictions for "
                    "other kinds of work can be far off",
                    printable(settings.scenario.system),
                    printable(fmt::format("{}", fmt::join(basis->undetermined, " or ")))));
  }
}

}  // namespace echelon
