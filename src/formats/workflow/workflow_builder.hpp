#pragma once

#include <optional>
#include <string>

#include "formats/workflow/file_uses.hpp"
#include "formats/workflow/symbols.hpp"
#include "formats/workflow/workflow_draft.hpp"

namespace echelon {

/// Applies the rules that every workflow format shares (docs/workflows.md) to what a reader finds.
/// Tasks, files and dependencies may come in any order. Faults are thrown as InputError.
class WorkflowBuilder {
 public:
  WorkflowBuilder(std::string path, Warnings& warnings);
  WorkflowBuilder(const WorkflowBuilder&) = delete;
  WorkflowBuilder& operator=(const WorkflowBuilder&) = delete;

  /// `name` may be empty, and other tasks may have it too.
  TaskId add_task(std::string_view id, std::string_view name, Line line);
  /// Makes `alias` name `task` in dependencies, unless it names a task already.
  void add_alias(std::string_view alias, TaskId task);
  std::optional<TaskId> find_task(std::string_view id) const;

  void set_runtime(TaskId task, double seconds, Line line);
  void set_cores(TaskId task, double cores, Line line);
  void set_memory(TaskId task, Bytes memory, Line line);
  void set_gpus(TaskId task, double gpus, Line line);
  void set_spans_hosts(TaskId task, bool spans) { demands_[task].spans_hosts = spans; }

  void add_input(TaskId task, std::string_view file, std::optional<double> bytes, Line line);
  void add_output(TaskId task, std::string_view file, std::optional<double> bytes, Line line);
  /// For the inputs added so far that have no size.
  void set_listed_size(std::string_view file, double bytes, Line line) {
    files_.set_listed_size(file, bytes, line);
  }
  /// `bytes` are for formats that know no files. Of a repeated dependency, the largest hold.
  void add_dependency(std::string_view parent, std::string_view child, Line line, double bytes = 0);
  void add_edge(TaskId parent, TaskId child, double bytes, Line line);

  WorkflowDraft build() &&;

 private:
  using Implied = FileUses::Implied;

  struct Dependency {
    Symbol parent;
    Symbol child;
    Bytes bytes;
    Line line;
  };

  struct TaskRecord {
    Line line{};
    std::optional<Seconds> runtime;
  };

  Symbol task_symbol(std::string_view id, Line line, Symbol* last = nullptr);
  void check_count(std::size_t count, std::size_t limit, std::string_view what, Line line) const;
  std::vector<Edge> declared_edges();
  /// Drops the edges from a task to one that is declared to come before it.
  void drop_contradicted(std::vector<Implied>& implied, const TaskGraph& declared);
  TaskGraph graph_of(std::vector<Edge> edges, const std::vector<Implied>& implied) const;
  TaskGraph graph();
  [[noreturn]] void refuse_cycle(const std::vector<TaskId>& cycle,
                                 const std::vector<Implied>& implied) const;

  std::string path_;
  Warnings& warnings_;
  Amounts amounts_;
  Names<TaskId> ids_;
  Names<TaskId> names_;
  IdVector<TaskId, TaskRecord> tasks_;
  IdVector<TaskId, Demand> demands_;
  Symbols task_ids_;
  Symbol last_parent_{};
  Symbol last_child_{};
  IdVector<Symbol, std::optional<TaskId>> task_of_symbol_;
  FileUses files_;
  std::vector<Dependency> dependencies_;
  std::vector<Edge> edges_;
};

}  // namespace echelon
