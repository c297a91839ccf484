#include "cluster/stuck_report.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "io/plural.hpp"

namespace echelon {
namespace {

/// Of the hosts that are not written off.
std::size_t widest_cluster_up(const Slaves& slaves, const Platform& platform) {
  IdVector<NodeId, std::size_t> cores(platform.nodes.size());
  for (const HostId id : platform.hosts.ids()) {
    const Host& host = platform.hosts[id];
    cores[host.cluster] += slaves.is_written_off(id) ? 0 : host.slots.size();
  }
  return std::ranges::max(cores);
}

/// Nothing without node limits.
std::optional<HostKinds> hosts_up(const Slaves& slaves, const Platform& platform) {
  if (!slaves.executor().allocator().has_limits()) {
    return std::nullopt;
  }
  IdVector<NodeId, std::vector<Resources>> clusters(platform.nodes.size());
  for (const HostId host : platform.hosts.ids()) {
    if (!slaves.is_written_off(host)) {
      clusters[platform.hosts[host].cluster].push_back(platform.capacity(host));
    }
  }
  HostKinds kinds;
  for (const std::vector<Resources>& cluster : clusters) {
    kinds.add_cluster(cluster);
  }
  return kinds;
}

std::set<TaskRef> unnoticed_losses(const Slaves& slaves) {
  std::set<TaskRef> lost;
  for (const AttemptId id : slaves.executor().ids()) {
    if (const Execution& execution = slaves.executor()[id];
        !execution.is_live() && execution.state != Execution::State::kUnused) {
      lost.insert(execution.task);
    }
  }
  return lost;
}

std::string why_stuck(const ActiveJob& job, TaskId task, std::size_t widest,
                      const std::optional<HostKinds>& up, const std::set<TaskRef>& lost,
                      const std::string& delay, const std::string& otherwise) {
  const std::uint32_t width = job.workflow().width(task);
  const TaskState& state = job.tasks[task];
  if (widest == 0) {
    return "no host is up";
  }
  if (widest < width) {
    return fmt::format("it needs {} in one cluster, and at most {} up", counted(width, "core"),
                       counted(widest, "is", "are"));
  }
  if (const Needs needs = job.workflow().needs(task); up && !up->can_hold(needs, width)) {
    return "no host that is up has the cores, memory and GPUs that it needs";
  }
  if (lost.contains({job.job.id, task})) {
    return "its host has failed, and " +
           (delay.empty() ? "that is not noticed yet; see --recovery notice=" : delay);
  }
  if (!delay.empty()) {
    return delay;
  }
  if (job.has_inputs(task) &&
      (state.stage == Stage::kLaunched || (state.has_host() && state.missing > 0))) {
    return "its input does not get through the network";
  }
  return lost.empty()
             ? otherwise
             : "it waits for cores whose failure is not noticed yet; see --recovery notice=";
}

}  // namespace

std::vector<StuckTask> stuck_tasks(const Slaves& slaves, const Platform& platform,
                                   const std::string& delay, const std::string& otherwise) {
  const std::size_t widest = widest_cluster_up(slaves, platform);
  const std::optional<HostKinds> up = hosts_up(slaves, platform);
  const std::set<TaskRef> lost = unnoticed_losses(slaves);
  std::vector<StuckTask> stuck;
  slaves.jobs().for_each([&](const ActiveJob& job) {
    for (const TaskId task : job.tasks.ids()) {
      if (job.tasks[task].stage != Stage::kDone && !job.waits_at_barrier(task) &&
          job.are_parents_done(task)) {
        stuck.push_back({&job.job, task, why_stuck(job, task, widest, up, lost, delay, otherwise)});
      }
    }
  });
  return stuck;
}

}  // namespace echelon
