#include "policy/list/plugin_level.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "policy/list/ranks.hpp"

namespace echelon {
namespace {

plugin::Offer offer_for_plugin(const Offer& offer) {
  return {index(offer.target), offer.start.value(), offer.finish.value()};
}

}  // namespace

TaskId PluginLevel::checked_task(Task task) const {
  if (task >= task_count()) {
    throw std::invalid_argument(
        fmt::format("there is no task {}; the job's tasks are 0 to {}", task, task_count() - 1));
  }
  return to_id<TaskId>(task);
}

TargetId PluginLevel::checked_target(Target target) const {
  if (target >= target_count()) {
    throw std::invalid_argument(fmt::format("there is no target {}; {} targets are 0 to {}", target,
                                            is_master() ? "the master's" : "this submaster's",
                                            target_count() - 1));
  }
  return to_id<TargetId>(target);
}

TaskId PluginLevel::with_placed_parents(Task task) const {
  if (!level_.are_parents_placed(checked_task(task))) {
    throw std::invalid_argument(fmt::format(
        "it asked for an offer for task {}, but a task has none until its parents are placed",
        task));
  }
  return to_id<TaskId>(task);
}

std::vector<plugin::Edge> PluginLevel::parents(Task task) const {
  return edges_for_plugin(level_.job().graph.parents(checked_task(task)));
}

std::vector<plugin::Edge> PluginLevel::children(Task task) const {
  return edges_for_plugin(level_.job().graph.children(checked_task(task)));
}

std::size_t PluginLevel::cores(Target target) const {
  return level_.targets().facts(checked_target(target)).cores;
}

double PluginLevel::runtime(Task task, Target target) const {
  return level_.runtime(checked_task(task), checked_target(target)).value();
}

double PluginLevel::mean_runtime(Task task) {
  return level_.mean_runtime(checked_task(task)).value();
}

double PluginLevel::mean_transfer(double bytes) {
  return level_.means().route.time_for(Bytes(bytes)).value();
}

double PluginLevel::upward_rank(Task task) {
  if (ranks_.size() == 0) {
    ranks_ = upward_ranks(level_);
  }
  return ranks_[checked_task(task)].value();
}

std::vector<plugin::Task> PluginLevel::ready() const {
  if (frontier_ == nullptr) {
    throw std::invalid_argument("ready() has an answer only within next() and priority()");
  }
  std::vector<Task> tasks(frontier_->ready().size());
  std::ranges::transform(frontier_->ready(), tasks.begin(), index<TaskId>);
  std::ranges::sort(tasks);
  return tasks;
}

std::optional<plugin::Target> PluginLevel::target_of(Task task) const {
  const TaskId id = checked_task(task);
  const std::optional<TargetId> target = level_.is_placed(id) ? level_.target_of(id) : std::nullopt;
  return target ? std::optional(index(*target)) : std::nullopt;
}

void PluginLevel::count_offers(TaskId task, std::size_t count) {
  offers_seen_ = (std::exchange(compared_, task) == task ? offers_seen_ : 0) + count;
}

bool PluginLevel::take_has_compared(TaskId task) {
  return std::exchange(compared_, std::nullopt) == task && offers_seen_ >= target_count();
}

plugin::Offer PluginLevel::offer(Task task, Target target) {
  count_offers(checked_task(task), 1);
  return offer_for_plugin(level_.offer(with_placed_parents(task), checked_target(target)));
}

plugin::Offer PluginLevel::earliest_finish(Task task) {
  count_offers(checked_task(task), target_count());
  return offer_for_plugin(level_.earliest_finish(with_placed_parents(task)));
}

std::size_t PluginLevel::random_below(std::size_t count) {
  if (count == 0) {
    throw std::invalid_argument("random_below() needs a count of at least 1");
  }
  return level_.random().below(count);
}

void PluginLevel::note(Task task, std::string_view label, double value) {
  level_.note(checked_task(task), label, value);
}

double PluginLevel::input_bytes(Task task) const {
  const TaskId id = checked_task(task);
  const FileTable* files = level_.job().files.get();
  return files == nullptr ? 0 : files->size_of(files->inputs(id)).value();
}

Needs PluginLevel::needs_of(Task task) const {
  const Needs* needs = level_.job().needs(checked_task(task));
  return needs == nullptr ? Needs() : *needs;
}

}  // namespace echelon
