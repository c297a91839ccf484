#include <algorithm>
#include <set>
#include <unordered_map>

#include "policy/queue/queue_policy.hpp"

namespace echelon {
namespace {

/// Hands the next ready task to a free slot. Ordinary tasks go at once. Maps and reduces go at
/// heartbeats, as in Hadoop, and a host gets a map of the oldest job whose input it holds if there
/// is one.
class Pull final : public QueuePolicy {
 public:
  explicit Pull(const PullSettings& settings) : settings_(settings) {}

  void push(const WaitingTask& task, const Cores& cores) override {
    if (task.kind == TaskKind::kOrdinary) {
      ordinary_->push(task, cores);
    } else if (task.kind == TaskKind::kReduce) {
      reduces_.emplace(task.order, task);
    } else {
      maps_.emplace(task.order, task);
      for (const HostId holder : cores.holders(task)) {
        local_maps_[holder].insert(task.order);
      }
    }
  }

  Seconds schedule(Seconds now, Cores& cores) override { return ordinary_->schedule(now, cores); }

  std::vector<WaitingTask> drain() override {
    local_maps_.clear();
    return take_all(maps_, take_all(reduces_, ordinary_->drain()));
  }

  std::optional<WaitingTask> take_newest() override {
    if (!waits_for_heartbeat()) {
      return ordinary_->take_newest();
    }
    if (ordinary_->has_waiting(TaskKind::kOrdinary)) {
      return std::nullopt;
    }
    const bool is_reduce =
        maps_.empty() || (!reduces_.empty() && reduces_.rbegin()->first > maps_.rbegin()->first);
    return take_last(is_reduce ? reduces_ : maps_);
  }

  bool has_waiting(TaskKind kind) const override {
    return ordinary_->has_waiting(kind) || (kind != TaskKind::kReduce && !maps_.empty()) ||
           (kind == TaskKind::kReduce && !reduces_.empty());
  }

  double slow_start() const override { return settings_.slow_start; }

  bool has_room(const HostLoad& load, TaskKind kind) const override {
    const std::size_t reduce_slots = settings_.reduce_slots.value_or((load.cores + 1) / 2);
    const std::size_t map_slots =
        kind == TaskKind::kMap ? settings_.map_slots.value_or(load.cores) : load.cores;
    return load.free > 0 &&
           load.running.at(index(kind)) < (kind == TaskKind::kReduce ? reduce_slots : map_slots);
  }

  bool waits_for_heartbeat() const override { return !maps_.empty() || !reduces_.empty(); }

  // Each host gets one task per pass, which spreads a small job over the hosts.
  void heartbeat(Cores& cores) override {
    for (std::vector<HostLoad> hosts = cores.hosts_with_free_cores(); !hosts.empty();) {
      std::vector<HostLoad> served;
      for (HostLoad& load : hosts) {
        if (const std::optional<WaitingTask> task = take_for(load, cores)) {
          cores.start_on(*task, load.host);
          --load.free;
          ++load.running.at(index(task->kind));
          served.push_back(load);
        }
      }
      hosts = std::move(served);
    }
    if (maps_.empty()) {
      local_maps_.clear();
    }
  }

 private:
  std::optional<WaitingTask> take_for(const HostLoad& load, const Cores& cores) {
    if (!reduces_.empty() && has_room(load, TaskKind::kReduce) &&
        cores.may_start(reduces_.begin()->second, load.host)) {
      return reduces_.extract(reduces_.begin()).mapped();
    }
    if (maps_.empty() || !has_room(load, TaskKind::kMap)) {
      return std::nullopt;
    }
    std::set<std::uint64_t>& local = local_maps_[load.host];
    while (!local.empty() && !maps_.contains(*local.begin())) {
      local.erase(local.begin());
    }
    const auto nearest = local.empty() ? maps_.begin() : maps_.find(*local.begin());
    return maps_.extract(nearest->second.job == maps_.begin()->second.job ? nearest : maps_.begin())
        .mapped();
  }

  PullSettings settings_;
  std::unique_ptr<QueuePolicy> ordinary_ = make_fcfs();
  TaskLine maps_;
  TaskLine reduces_;
  /// It keeps maps that have started elsewhere until they come up.
  std::unordered_map<HostId, std::set<std::uint64_t>> local_maps_;
};

}  // namespace

std::unique_ptr<QueuePolicy> make_pull(const PullSettings& settings) {
  return std::make_unique<Pull>(settings);
}

}  // namespace echelon
