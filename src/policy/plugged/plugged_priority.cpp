#include "policy/plugged/plugged_priority.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "echelon/policy/online.hpp"
#include "policy/plugged/job_description.hpp"

namespace echelon {
namespace {

/// Gives a policy that goes by arrival its tasks in order of priority instead. It hands them all in
/// anew only when that order changes, so reservations last as long as they can.
class Reordered final : public QueuePolicy {
 public:
  Reordered(PluggedPriority priority, std::unique_ptr<QueuePolicy> policy)
      : priority_(std::move(priority)), policy_(std::move(policy)) {}

  void push(const WaitingTask& task, const Cores& /*cores*/) override { arrived_.push_back(task); }

  Seconds schedule(Seconds now, Cores& cores) override {
    std::erase_if(line_, [&](const Entry& entry) { return has_started(entry); });
    started_.clear();
    take_arrivals(now);
    const bool has_room =
        std::ranges::any_of(cores.partitions(), [](const Partition& one) { return one.free > 0; });
    // A policy without reservations starts nothing on a full cluster, whatever the order.
    if (has_room || policy_->reserves()) {
      put_in_order(now);
    }
    for (Entry& entry : line_) {
      if (entry.turn == 0) {
        WaitingTask task = entry.task;
        task.order = entry.turn = ++turns_;
        policy_->push(task, cores);
      }
    }
    return policy_->schedule(now, cores);
  }

  std::vector<WaitingTask> drain() override {
    policy_->drain();
    std::vector<WaitingTask> tasks = std::exchange(arrived_, {});
    for (const Entry& entry : std::exchange(line_, {})) {
      if (!has_started(entry)) {
        tasks.push_back(entry.task);
        returning_[{entry.task.job, entry.task.task}] = entry.since;
      }
    }
    return tasks;
  }

  void started(const Started& run) override {
    if (!run.is_backup) {
      started_.insert({run.task.job, run.task.task});
    }
    policy_->started(run);
  }

  bool has_waiting(TaskKind kind) const override {
    return !arrived_.empty() || policy_->has_waiting(kind);
  }
  void stopped(const Stopped& run) override { policy_->stopped(run); }
  void given_up(JobId job) override { policy_->given_up(job); }
  void disturbed() override { policy_->disturbed(); }
  void roster_changed() override { policy_->roster_changed(); }
  bool reserves() const override { return policy_->reserves(); }
  double slow_start() const override { return policy_->slow_start(); }
  bool has_room(const HostLoad& load, TaskKind kind) const override {
    return policy_->has_room(load, kind);
  }
  bool waits_for_heartbeat() const override { return policy_->waits_for_heartbeat(); }
  void heartbeat(Cores& cores) override { policy_->heartbeat(cores); }

 private:
  struct Entry {
    WaitingTask task;
    Seconds since;
    double priority = 0;
    std::uint64_t turn = 0;  ///< Its order in `policy_`; zero unless that has it.
  };

  bool has_started(const Entry& entry) const {
    return started_.contains({entry.task.job, entry.task.task});
  }

  void take_arrivals(Seconds now) {
    for (const WaitingTask& task : std::exchange(arrived_, {})) {
      const auto known = returning_.find({task.job, task.task});
      line_.push_back({task, known == returning_.end() ? now : known->second});
      if (task.needs.is_any() && !std::exchange(has_had_needs_, true)) {
        if (std::unique_ptr<QueuePolicy> successor = policy_->by_host()) {
          take_all_back();
          policy_ = std::move(successor);
        }
      }
    }
    returning_.clear();
  }

  void put_in_order(Seconds now) {
    for (Entry& entry : line_) {
      entry.priority = priority_.of(entry.task, now, entry.since);
    }
    std::ranges::stable_sort(line_, [](const Entry& a, const Entry& b) {
      return a.priority != b.priority ? a.priority > b.priority : a.task.order < b.task.order;
    });
    // Those that have no turn yet will get the last ones.
    if (!std::ranges::is_sorted(line_, {}, [](const Entry& entry) { return entry.turn - 1; })) {
      take_all_back();
    }
  }

  void take_all_back() {
    policy_->drain();
    for (Entry& entry : line_) {
      entry.turn = 0;
    }
  }

  PluggedPriority priority_;
  std::unique_ptr<QueuePolicy> policy_;
  std::vector<WaitingTask> arrived_;
  std::vector<Entry> line_;
  std::set<TaskRef> started_;             ///< Since the last schedule() began.
  std::map<TaskRef, Seconds> returning_;  ///< Since when the drained tasks had waited.
  std::uint64_t turns_ = 0;
  bool has_had_needs_ = false;
};

}  // namespace

double PluggedPriority::ask(const WaitingTask& task, Seconds now, Seconds since,
                            std::optional<std::uint32_t> standard) {
  constexpr double kHighestOfSlurm = std::numeric_limits<std::uint32_t>::max();
  const std::shared_ptr<const JobDescription> job = descriptions_.job(task.job);
  if (!job) {
    return standard.value_or(0);
  }
  const auto place = [&] {
    return fmt::format("at {:.6g} s, at {}", now.value(), job->label(task.task));
  };
  return guarding(plugged_.title, place, [&] {
    if (!priority_) {
      priority_ = plugged_.make();
    }
    const double value = priority_->priority({job, index(task.task), now.value(), since.value(),
                                              static_cast<double>(standard.value_or(0))});
    if (std::isnan(value)) {
      throw std::invalid_argument("priority() returned NaN, but a priority must be a number");
    }
    if (standard && (value < 1 || value > kHighestOfSlurm)) {
      throw std::invalid_argument(fmt::format(
          "priority() returned {}, but Slurm's priorities are whole numbers from 1 to {:.0f}",
          value, kHighestOfSlurm));
    }
    return value;
  });
}

std::unique_ptr<QueuePolicy> ordered_by(const PluggedPriority& priority,
                                        std::unique_ptr<QueuePolicy> policy) {
  if (policy->take_priority(priority)) {
    return policy;
  }
  return std::make_unique<Reordered>(priority, std::move(policy));
}

}  // namespace echelon
