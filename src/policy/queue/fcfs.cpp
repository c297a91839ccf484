#include "policy/queue/queue_policy.hpp"

namespace echelon {
namespace {

/// First come, first served: nothing overtakes a task that does not fit.
class Fcfs final : public QueuePolicy {
 public:
  void push(const WaitingTask& task, const Cores& /*cores*/) override {
    line_.emplace_hint(line_.end(), task.order, task);
  }

  Seconds schedule(Seconds /*now*/, Cores& cores) override {
    while (!line_.empty() && try_to_start(line_.begin()->second, cores)) {
      line_.erase(line_.begin());
    }
    return kNever;
  }

  std::vector<WaitingTask> drain() override { return take_all(line_); }
  std::optional<WaitingTask> take_newest() override { return take_last(line_); }
  bool has_waiting(TaskKind /*kind*/) const override { return !line_.empty(); }

 private:
  static bool try_to_start(const WaitingTask& task, Cores& cores) {
    const std::optional<std::size_t> partition =
        best_free_partition(cores.partitions(), task.width);
    if (partition && task.needs.is_any()) {
      return cores.try_to_start(task);
    }
    if (partition) {
      cores.start(task, *partition);
    }
    return partition.has_value();
  }

  TaskLine line_;
};

}  // namespace

std::unique_ptr<QueuePolicy> make_fcfs() {
  return std::make_unique<Fcfs>();
}

}  // namespace echelon
