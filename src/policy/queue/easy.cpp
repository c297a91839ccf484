#include <algorithm>
#include <deque>
#include <utility>

#include "policy/queue/backfill_index.hpp"

namespace echelon {
namespace {

/// EASY backfilling (Lifka, 1995): the first task that does not fit gets a reservation, and later
/// ones may start if they do not delay it.
class Easy final : public QueuePolicy {
 public:
  void push(const WaitingTask& task, const Cores& /*cores*/) override {
    are_fresh_sorted_ = are_fresh_sorted_ && (fresh_.empty() || fresh_.back().order < task.order);
    fresh_.push_back(task);
  }

  Seconds schedule(Seconds now, Cores& cores) override {
    sort_fresh();
    while (!line_.empty() || !fresh_.empty()) {
      const bool is_fresh =
          line_.empty() || (!fresh_.empty() && fresh_.front().order < line_.begin()->first);
      const WaitingTask& first = is_fresh ? fresh_.front() : line_.begin()->second;
      const auto partition = best_free_partition(cores.partitions(), first.width);
      if (!partition) {
        backfill(now, cores);
        break;
      }
      if (is_fresh) {
        cores.start(first, *partition);
        fresh_.pop_front();
      } else {
        start(line_.begin(), *partition, cores);
      }
    }
    return kNever;
  }

  std::vector<WaitingTask> drain() override {
    index_.clear();
    std::vector<WaitingTask> all = take_all(line_, {fresh_.begin(), fresh_.end()});
    if (!std::exchange(fresh_, {}).empty()) {
      std::ranges::sort(all, {}, &WaitingTask::order);
    }
    return all;
  }

  std::optional<WaitingTask> take_newest() override {
    line_up_fresh();
    const std::optional<WaitingTask> task = take_last(line_);
    if (task) {
      index_.erase(*task);
    }
    return task;
  }

  bool reserves() const override { return true; }
  std::unique_ptr<QueuePolicy> by_host() const override { return make_easy_by_host(); }
  bool has_waiting(TaskKind /*kind*/) const override { return !line_.empty() || !fresh_.empty(); }

 private:
  struct Shadow {
    std::size_t partition = 0;
    Seconds time = kNever;
    std::size_t extra = 0;  ///< Cores that are free then and that the first task does not need.
  };

  void start(TaskLine::iterator task, std::size_t partition, Cores& cores) {
    cores.start(task->second, partition);
    index_.erase(task->second);
    line_.erase(task);
  }

  void sort_fresh() {
    if (!std::exchange(are_fresh_sorted_, true)) {
      std::ranges::sort(fresh_, {}, &WaitingTask::order);
    }
  }

  void line_up_fresh() {
    sort_fresh();
    for (; !fresh_.empty(); fresh_.pop_front()) {
      line_.emplace_hint(line_.end(), fresh_.front().order, fresh_.front());
      index_.insert(fresh_.front());
    }
  }

  static Shadow shadow_of(std::size_t width, Seconds now, std::span<const Partition> partitions) {
    Shadow best;
    for (std::size_t at = 0; at < partitions.size(); ++at) {
      std::size_t free = partitions[at].free;
      Seconds time = now;
      for (const auto& [end, cores] : partitions[at].ends) {
        if ((free >= width && end > time) || end > best.time) {
          break;
        }
        time = std::max(time, end);
        free += cores;
      }
      if (partitions[at].cores >= width && free >= width && time < best.time) {
        best = {at, time, std::min(free, partitions[at].cores) - width};
      }
    }
    return best;
  }

  void backfill(Seconds now, Cores& cores) {
    const std::span<const Partition> partitions = cores.partitions();
    line_up_fresh();
    if (!best_free_partition(partitions, index_.narrowest())) {
      return;
    }
    Shadow shadow = shadow_of(line_.begin()->second.width, now, partitions);
    const Partition& reserved = partitions[shadow.partition];
    const Flops short_work = std::min((shadow.time - now) * reserved.slowest, Flops(1e300));
    for (;;) {
      std::size_t any_work_width = std::min(reserved.free, shadow.extra);
      for (const Partition& other : partitions) {
        any_work_width = std::max(any_work_width, &other == &reserved ? 0 : other.free);
      }
      const std::optional<std::uint64_t> order =
          index_.first(any_work_width, reserved.free, short_work);
      if (!order) {
        return;
      }
      const auto entry = line_.find(*order);
      const WaitingTask& task = entry->second;
      const bool is_short = task.work <= short_work;
      const std::size_t partition =
          best_free_partition(partitions, task.width, [&](std::size_t at) {
            return at != shadow.partition || is_short || task.width <= shadow.extra;
          }).value();
      shadow.extra -= partition == shadow.partition && !is_short ? task.width : 0;
      start(entry, partition, cores);
    }
  }

  TaskLine line_;
  BackfillIndex index_;
  /// New tasks. Many start at once, and never need the line or the index.
  std::deque<WaitingTask> fresh_;
  bool are_fresh_sorted_ = true;
};

}  // namespace

std::unique_ptr<QueuePolicy> make_easy() {
  return std::make_unique<Easy>();
}

}  // namespace echelon
