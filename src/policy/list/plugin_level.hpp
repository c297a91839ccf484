#pragma once

#include "echelon/policy/plugin.hpp"
#include "policy/list/frontier.hpp"
#include "policy/plugged/job_description.hpp"

namespace echelon {

/// A level as a plugin sees it. It checks each argument, and throws std::invalid_argument with the
/// rule that is broken.
class PluginLevel final : public plugin::Level {
 public:
  using Task = plugin::Task;
  using Target = plugin::Target;

  explicit PluginLevel(echelon::Level& level) : level_(level) {}

  /// Null outside the choice of the next task.
  void show(const Frontier* frontier) { frontier_ = frontier; }
  /// Whether the plugin has looked for the task's earliest finish since the last call: by asking
  /// for it, or for the offer of every target.
  bool take_has_compared(TaskId task);
  TaskId checked_task(Task task) const;
  TargetId checked_target(Target target) const;

  bool is_master() const override { return level_.is_master(); }
  double now() const override { return level_.now().value(); }
  std::size_t task_count() const override { return level_.job().graph.task_count(); }
  std::vector<plugin::Edge> parents(Task task) const override;
  std::vector<plugin::Edge> children(Task task) const override;
  std::size_t target_count() const override { return level_.targets().ids().size(); }
  std::size_t cores(Target target) const override;
  double runtime(Task task, Target target) const override;
  double mean_runtime(Task task) override;
  double mean_transfer(double bytes) override;
  double upward_rank(Task task) override;
  std::vector<Task> ready() const override;
  std::optional<Target> target_of(Task task) const override;
  std::size_t tasks_placed() const override { return level_.tasks_placed(); }
  plugin::Offer offer(Task task, Target target) override;
  plugin::Offer earliest_finish(Task task) override;
  std::size_t random_below(std::size_t count) override;
  void note(Task task, std::string_view label, double value) override;
  double input_bytes(Task task) const override;
  double bytes_at(Task task, Target target) const override {
    return level_.bytes_at(checked_task(task), checked_target(target)).value();
  }
  double memory(Task task) const override { return needs_of(task).memory.value(); }
  std::size_t gpus(Task task) const override { return needs_of(task).gpus; }
  std::shared_ptr<const plugin::Job> job() const override { return level_.job().description; }

 private:
  Needs needs_of(Task task) const;
  TaskId with_placed_parents(Task task) const;
  void count_offers(TaskId task, std::size_t count);

  echelon::Level& level_;
  const Frontier* frontier_ = nullptr;
  IdVector<TaskId, Seconds> ranks_;
  std::optional<TaskId> compared_;  ///< Whose the next is.
  std::size_t offers_seen_ = 0;
};

}  // namespace echelon
