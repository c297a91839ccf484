// Where an OnlineQueue has room for a task, and how the task takes it.

#include <fmt/core.h>

#include "control/agent/online/online_queue.hpp"

namespace echelon {

HostId OnlineQueue::host_of(Target target) const {
  check(target);
  return roster_.hosts()[target];
}

OnlineQueue::Request OnlineQueue::request_of(TaskKey task) const {
  const JobDescription& job = description(task);
  const auto id = to_id<TaskId>(task.task);
  return {job.estimated().width(id), job.needs(id)};
}

bool OnlineQueue::holds_alone(HostId host, const Request& request) const {
  return request.needs.is_any() ? roster_.capacity(host).covers(request.whole())
                                : roster_[host].slots.size() >= request.width;
}

HostShares OnlineQueue::shares_in(std::size_t cluster, const Request& request) const {
  const HostBooks& books = cores_->books();
  return books.choose_among(books.partitions()[cluster], request.needs, request.width,
                            [&](HostId host) { return books[host].free; });
}

bool OnlineQueue::fits(TaskKey task, Target target) const {
  const Request request = request_of(task);
  const HostId host = host_of(target);
  if (!roster_.is_up(host) || holds_alone(host, request)) {
    return roster_.is_up(host);
  }
  const Roster::Cluster& cluster = roster_.clusters()[roster_[host].cluster];
  if (!request.needs.is_any()) {
    return cluster.cores_up >= request.width;
  }
  if (request.width == 1 || request.needs.is_on_one_host) {
    return false;
  }
  std::size_t possible = 0;
  for (const HostId other : cluster.hosts) {
    possible += roster_.is_up(other)
                    ? cores_within(roster_.capacity(other), request.needs, request.width)
                    : 0;
  }
  return possible >= request.width;
}

bool OnlineQueue::finds_room(const Request& request, const plugin::Where& where) const {
  const std::span<const Partition> partitions = cores_->partitions();
  const auto has_room_in = [&](std::size_t cluster) {
    return partitions[cluster].free >= request.width &&
           (!request.needs.is_any() || !shares_in(cluster, request).empty());
  };
  if (where.host && where.cluster) {
    throw std::invalid_argument("a task starts on a host or in a cluster; name only one");
  }
  if (where.host) {
    const HostId host = host_of(*where.host);
    if (!holds_alone(host, request)) {
      return request.width > 1 && !request.needs.is_on_one_host && roster_.is_up(host) &&
             has_room_in(roster_[host].cluster);
    }
    return free_cores(*where.host) >= request.width &&
           (!request.needs.is_any() || cores_->books()[host].free.covers(request.whole()));
  }
  if (where.cluster >= partitions.size()) {
    throw std::invalid_argument(fmt::format("there is no cluster {}; this agent's are 0 to {}",
                                            where.cluster.value(), partitions.size() - 1));
  }
  for (std::size_t cluster = 0; cluster < partitions.size() && !where.cluster; ++cluster) {
    if (has_room_in(cluster)) {
      return true;
    }
  }
  return where.cluster && has_room_in(*where.cluster);
}

void OnlineQueue::launch(const WaitingTask& task, const plugin::Where& where) {
  const Request request{task.width, task.needs};
  std::optional<std::size_t> cluster = where.cluster;
  if (where.host) {
    const HostId host = host_of(*where.host);
    if (holds_alone(host, request)) {
      cores_->start_on(task, HostShares{{host, request.whole()}});
      return;
    }
    cluster = roster_[host].cluster;
  }
  if (!task.needs.is_any()) {
    cores_->start(
        task, cluster ? *cluster : best_free_partition(cores_->partitions(), task.width).value());
  } else if (cluster) {
    cores_->start_on(task, shares_in(*cluster, request));
  } else {
    cores_->try_to_start(task);
  }
}

}  // namespace echelon
