#include "run/resource_warnings.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "io/plural.hpp"
#include "model/host_fit.hpp"
#include "run/run_warnings.hpp"

namespace echelon {
namespace {

std::string size_text(Bytes size) {
  constexpr std::array kUnits{"bytes", "kB", "MB", "GB", "TB", "PB"};
  double value = size.value();
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < kUnits.size(); ++unit) {
    value /= 1000;
  }
  return fmt::format("{:.3g} {}", value, kUnits.at(unit));
}

std::string resources_text(const Resources& resources, bool names_gpus) {
  const bool names_memory = resources.memory > Bytes() && resources.memory < Bytes::infinite();
  return fmt::format("{}{}{}", counted(resources.cores, "core"),
                     names_memory ? ", " + size_text(resources.memory) : "",
                     names_gpus ? ", " + counted(resources.gpus, "GPU") : "");
}

/// What some jobs ask for, at the reference speed.
struct Demand {
  double byte_seconds = 0;
  double gpu_seconds = 0;
  Bytes read;
  Bytes written;

  void add(const Workflow& workflow, double jobs) {
    for (const TaskId task : workflow.graph.tasks()) {
      const double seconds = workflow.runtimes[task].value() * jobs;
      byte_seconds += workflow.needs(task).memory.value() * seconds;
      gpu_seconds += workflow.needs(task).gpus * seconds;
      if (const FileTable* files = workflow.files.get()) {
        read += files->size_of(files->inputs(task)) * jobs;
        written += files->size_of(files->outputs(task)) * jobs;
        continue;
      }
      for (const Neighbour& child : workflow.graph.children(task)) {
        read += child.bytes * jobs;
        written += child.bytes * jobs;
      }
    }
  }
};

void warn_of_unfit(const Workflow& workflow, std::string_view name, const Platform& platform,
                   Warnings& warnings) {
  const HostKinds kinds = platform.host_kinds();
  if (const std::optional<TaskId> task = first_unfit(workflow, kinds)) {
    const Needs needs = workflow.needs(*task);
    warnings.add(
        name, kWholeFile,
        fmt::format(
            "task {} needs {}, which no {} has (the most in a host: {}), {}; "
            "--node-limits loose counts only cores",
            in_quotes(workflow.names[*task]),
            resources_text({workflow.width(*task), needs.gpus, needs.memory}, needs.gpus > 0),
            needs.is_on_one_host || workflow.width(*task) == 1 ? "host" : "cluster",
            resources_text(kinds.largest(), needs.gpus > 0), kJobIsRejected));
  }
}

/// The first way between a host and its file system that is slower than that, going by one host of
/// each site.
std::optional<Bandwidth> narrower_network(const StorageLayout& layout) {
  const Testbed& testbed = layout.testbed();
  std::set<SiteId> seen;
  for (const HostId host : testbed.platform().hosts.ids()) {
    if (!seen.insert(testbed.network().site_of(host)).second) {
      continue;
    }
    const StorageLayout::FileSystem& system = layout.file_systems()[layout.file_system_of(host)];
    try {
      Links links;
      if (const Bandwidth rate =
              testbed.way_between(system.site, Place(host), links).route.bandwidth;
          rate < std::max(system.rates.reading(), system.rates.writing())) {
        return rate;
      }
    } catch (const InputError&) {
      // The run needs no such route.
      return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

void warn_of_storage(const StorageLayout& layout, bool states_links, Warnings& warnings) {
  const Testbed& testbed = layout.testbed();
  const StorageModel& model = layout.model();
  const bool is_master = model.kind == StorageModel::Kind::kMaster;
  if (const std::size_t unused = testbed.disks().size() - layout.disks_in_use(); unused > 0) {
    warnings.add(fmt::format(
        "{} of the platform's disks {} left out; --storage shared without bandwidths uses one disk "
        "as the file system, and --storage local or master uses each slave's first disk",
        unused, unused == 1 ? "is" : "are"));
  }
  if (is_master && testbed.contended() == nullptr && testbed.does_master_link_change()) {
    warnings.add(
        "the master's link has a profile, so its transfers share it only under --transfer "
        "contention");
  }
  if (!is_master && testbed.states_master_bandwidth()) {
    warnings.add("master_bandwidth has no effect without --storage master");
  }
  if (const auto rate = states_links && layout.is_shared() && testbed.contended() == nullptr
                            ? narrower_network(layout)
                            : std::nullopt) {
    warnings.add(
        fmt::format("a host's link of {}/s is slower than the file system, but limits reading and "
                    "writing only under --transfer contention",
                    size_text(Bytes(rate->value()))));
  }
}

void warn_of_files(const Workflow& workflow, std::string_view name, const StorageModel& storage,
                   Warnings& warnings) {
  using Kind = StorageModel::Kind;
  const Bytes inputs = workflow.files ? workflow.files->external_bytes() : Bytes();
  if (inputs > Bytes() && (storage.kind == Kind::kNone || storage.kind == Kind::kLocal)) {
    warnings.add(name, kWholeFile,
                 fmt::format("{} of input files that no task writes are assumed to be on every "
                             "host already; to count the time to fetch them, pass --storage "
                             "shared:bandwidth=1GBps or --storage master",
                             inputs < Bytes(1000) ? size_text(inputs)
                                                  : fmt::format("{:.0f} bytes ({})", inputs.value(),
                                                                size_text(inputs))));
  }
  if (storage.kind == Kind::kNone) {
    return;
  }
  if (workflow.map_reduce) {
    warnings.add(name, kWholeFile,
                 "--storage does not apply to a MapReduce job, whose blocks lie on the hosts");
  } else if (storage.kind == Kind::kMaster && inputs == Bytes()) {
    warnings.add(
        name, kWholeFile,
        "the workflow has no input files that no task writes, so the master has nothing to send");
  }
}

void warn_of_needs(const Workflow& workflow, std::string_view name, const Platform& platform,
                   bool has_node_limits, Warnings& warnings) {
  Resources most;
  for (const TaskId task : workflow.task_needs ? workflow.graph.tasks() : IdRange<TaskId>()) {
    most = most_of(most, {0, workflow.needs(task).gpus, workflow.needs(task).memory});
  }
  const auto has_memory = [](const Equipment& host) { return host.memory < Bytes::infinite(); };
  const auto stating = static_cast<std::size_t>(
      std::count_if(platform.equipment.begin(), platform.equipment.end(), has_memory));
  if (most.memory > Bytes() && stating < (has_node_limits ? platform.hosts.size() : 1)) {
    warnings.add(
        name, kWholeFile,
        fmt::format("tasks need up to {} of memory, but {} no memory, so it limits nothing{}",
                    size_text(most.memory),
                    stating == 0 ? "the platform states" : "some hosts state",
                    stating == 0 ? "" : " there"));
  } else if (most.memory > Bytes() && !has_node_limits) {
    warnings.add(
        name, kWholeFile,
        fmt::format(
            "tasks need up to {} of memory, which limits nothing without --node-limits strict",
            size_text(most.memory)));
  }
  if (has_node_limits && stating > 0 && most.memory == Bytes()) {
    warnings.add(name, kWholeFile, kNoTaskHasMemory);
  }
  if (has_node_limits) {
    warn_of_unfit(workflow, name, platform, warnings);
  } else if (most.gpus > 0) {
    warnings.add(
        name, kWholeFile,
        "tasks need GPUs, but run on any host; give clusters:gpus=, or hosts the property gpus, "
        "and leave --node-limits at auto");
  }
}

void warn_of_scarcity(std::span<const WeightedWorkflow> workflows, double jobs_per_second,
                      Speed reference_speed, const StorageLayout& layout, bool has_node_limits,
                      Warnings& warnings) {
  const Platform& platform = layout.testbed().platform();
  double memory = 0;
  double gpus = 0;
  for (const HostId host : platform.hosts.ids()) {
    const double pace = platform.hosts[host].speed / reference_speed;
    memory += platform.capacity(host).memory.value() * pace;
    gpus += platform.capacity(host).gpus * pace;
  }
  DeviceRates rates{Bandwidth(), Bandwidth(), Bandwidth()};
  for (const StorageLayout::FileSystem& system : layout.file_systems()) {
    rates = {rates.total + system.rates.total, rates.read + system.rates.read,
             rates.write + system.rates.write};
  }
  double weights = 0;
  Demand mean;
  for (const WeightedWorkflow& each : workflows) {
    weights += each.weight;
    mean.add(*each.workflow, each.weight);
  }
  const auto warn = [&](double seconds_per_job, std::string_view of_what) {
    if (const double offered = seconds_per_job / weights * jobs_per_second; offered > 1 + 1e-9) {
      warnings.add(fmt::format("the jobs offer {:.3g} times the capacity of {}, {}", offered,
                               of_what, kWaitsGrow));
    }
  };
  if (has_node_limits) {
    warn(mean.byte_seconds / memory, "the memory");
    warn(gpus > 0 ? mean.gpu_seconds / gpus : 0, "the GPUs");
  }
  if (layout.is_shared()) {
    const Bytes read = layout.model().hosts_keep_files() ? Bytes() : mean.read;
    warn(std::max(
             {read / rates.read, mean.written / rates.write, (read + mean.written) / rates.total})
             .value(),
         "the file system");
  }
}

void warn_of_resources(const Comparison& comparison, std::vector<std::string>& warnings) {
  std::uint64_t spread = 0;
  double overflow = 0;
  for (const ModeResult& mode : comparison.modes) {
    for (const Metrics& run : mode.runs) {
      spread = std::max(spread, run.attempts_spread);
      overflow = std::max(overflow, run.storage_overflow_bytes);
    }
  }
  if (spread > 0) {
    warnings.push_back(fmt::format("in {}, {}", counted(spread, "attempt"), kThreadsSpread));
  }
  if (overflow > 0) {
    warnings.push_back(
        fmt::format("{}; they do so by up to {}", kStorageOverflows, size_text(Bytes(overflow))));
  }
}

}  // namespace echelon
