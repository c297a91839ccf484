#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "model/rows.hpp"
#include "model/units.hpp"

namespace echelon {

struct Edge {
  TaskId parent{};
  TaskId child{};
  Bytes bytes;
};

/// An edge as seen from one end: `task` is the other end.
struct Neighbour {
  TaskId task{};
  Bytes bytes;
};

class CycleError : public std::runtime_error {
 public:
  explicit CycleError(std::vector<TaskId> tasks)
      : std::runtime_error("the tasks form a cycle"), tasks_(std::move(tasks)) {}

  /// Each is a parent of the next, and the last is a parent of the first.
  const std::vector<TaskId>& tasks() const { return tasks_; }

 private:
  std::vector<TaskId> tasks_;
};

/// The dependencies among a job's tasks. It is immutable, and copies share their storage.
class TaskGraph {
 public:
  /// `edges` holds no pair of tasks twice. Throws CycleError.
  TaskGraph(std::size_t task_count, const std::vector<Edge>& edges);

  std::size_t task_count() const { return index_->order.size(); }
  std::size_t edge_count() const { return index_->children.all().size(); }
  IdRange<TaskId> tasks() const { return {TaskId{}, task_count()}; }

  std::span<const Neighbour> parents(TaskId task) const { return index_->parents[task]; }
  std::span<const Neighbour> children(TaskId task) const { return index_->children[task]; }

  // These start to load what parents() and children() read first.
  void prefetch_parents(TaskId task) const { index_->parents.prefetch(task); }
  void prefetch_children(TaskId task) const { index_->children.prefetch(task); }

  /// Every task, parents before their children.
  std::span<const TaskId> topological_order() const { return index_->order; }

 private:
  struct Index {
    Rows<TaskId, Neighbour> parents;
    Rows<TaskId, Neighbour> children;
    std::vector<TaskId> order;
  };

  std::shared_ptr<const Index> index_;
};

}  // namespace echelon
