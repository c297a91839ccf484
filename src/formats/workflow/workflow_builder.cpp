#include "formats/workflow/workflow_builder.hpp"

#include <algorithm>
#include <utility>

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <fmt/core.h>

#include "formats/workflow/descendants.hpp"

namespace echelon {
namespace {

bool same_ends(const Edge& a, const Edge& b) {
  return a.child == b.child && a.parent == b.parent;
}

}  // namespace

WorkflowBuilder::WorkflowBuilder(std::string path, Warnings& warnings)
    : path_(std::move(path)),
      warnings_(warnings),
      amounts_(path_, warnings),
      files_(path_, warnings) {}

Symbol WorkflowBuilder::task_symbol(std::string_view id, Line line, Symbol* last) {
  if (id.size() > kLongestTaskId) {
    refuse(path_, line,
           fmt::format("the task id {} is longer than the limit of {} bytes", in_quotes(id),
                       kLongestTaskId));
  }
  const Symbol symbol = last != nullptr ? task_ids_.intern(id, *last) : task_ids_.intern(id);
  if (index(symbol) == task_of_symbol_.size()) {
    task_of_symbol_.add(std::nullopt);
  }
  return symbol;
}

void WorkflowBuilder::check_count(std::size_t count, std::size_t limit, std::string_view what,
                                  Line line) const {
  if (count >= limit) {
    refuse(path_, line, fmt::format("the workflow has more than the limit of {} {}", limit, what));
  }
}

TaskId WorkflowBuilder::add_task(std::string_view id, std::string_view name, Line line) {
  check_count(tasks_.size(), kMostTasksInFile, "tasks", line);
  if (id.empty()) {
    refuse(path_, line, "a task has an empty id");
  }
  std::optional<TaskId>& task = task_of_symbol_[task_symbol(id, line)];
  if (task) {
    refuse(path_, line,
           fmt::format("the task id {} is already used on line {}", in_quotes(id),
                       index(tasks_[*task].line)));
  }
  ids_.add(id);
  names_.add(name == id ? "" : name);
  demands_.add({});
  return task.emplace(tasks_.add({line, std::nullopt}));
}

void WorkflowBuilder::add_alias(std::string_view alias, TaskId task) {
  std::optional<TaskId>& named = task_of_symbol_[task_symbol(alias, tasks_[task].line)];
  named = named.value_or(task);
}

std::optional<TaskId> WorkflowBuilder::find_task(std::string_view id) const {
  const auto symbol = task_ids_.find(id);
  return symbol ? task_of_symbol_[*symbol] : std::nullopt;
}

void WorkflowBuilder::set_runtime(TaskId task, double seconds, Line line) {
  if (tasks_[task].runtime) {
    refuse(path_, line, fmt::format("task {} is given a second run time", in_quotes(ids_[task])));
  }
  tasks_[task].runtime = Seconds(amounts_.from_zero(seconds, "run time", line));
}

void WorkflowBuilder::set_cores(TaskId task, double cores, Line line) {
  demands_[task].cores = amounts_.cores(cores, line);
}

void WorkflowBuilder::set_memory(TaskId task, Bytes memory, Line line) {
  demands_[task].memory = amounts_.memory(memory, line);
}

void WorkflowBuilder::set_gpus(TaskId task, double gpus, Line line) {
  demands_[task].gpus = amounts_.gpus(gpus, line);
}

void WorkflowBuilder::add_input(TaskId task, std::string_view file, std::optional<double> bytes,
                                Line line) {
  check_count(files_.count(), kMostLinksInFile, "uses of files", line);
  files_.add_read(task, file, bytes, line);
}

void WorkflowBuilder::add_output(TaskId task, std::string_view file, std::optional<double> bytes,
                                 Line line) {
  check_count(files_.count(), kMostLinksInFile, "uses of files", line);
  files_.add_write(task, file, bytes, line);
}

void WorkflowBuilder::add_dependency(std::string_view parent, std::string_view child, Line line,
                                     double bytes) {
  check_count(dependencies_.size(), kMostLinksInFile, "dependencies", line);
  dependencies_.push_back({task_symbol(parent, line, &last_parent_),
                           task_symbol(child, line, &last_child_),
                           Bytes(amounts_.from_zero(bytes, "edge size", line)), line});
}

void WorkflowBuilder::add_edge(TaskId parent, TaskId child, double bytes, Line line) {
  check_count(edges_.size(), kMostLinksInFile, "dependencies", line);
  edges_.push_back({parent, child, Bytes(amounts_.from_zero(bytes, "edge size", line))});
}

std::vector<Edge> WorkflowBuilder::declared_edges() {
  std::vector<Edge> edges = std::move(edges_);
  edges.reserve(edges.size() + dependencies_.size());
  for (const Dependency& dependency : dependencies_) {
    const auto task = [&](Symbol symbol, std::string_view role) {
      const std::optional<TaskId> named = task_of_symbol_[symbol];
      if (!named) {
        refuse(path_, dependency.line,
               fmt::format("the {} {} is not a task of this workflow", role,
                           in_quotes(task_ids_.text(symbol))));
      }
      return *named;
    };
    edges.push_back(
        {task(dependency.parent, "parent"), task(dependency.child, "child"), dependency.bytes});
  }
  boost::sort::pdqsort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
    return same_ends(a, b) ? a.bytes > b.bytes : by_child_and_parent(a, b);
  });
  edges.erase(std::unique(edges.begin(), edges.end(), same_ends), edges.end());
  return edges;
}

void WorkflowBuilder::drop_contradicted(std::vector<Implied>& implied, const TaskGraph& declared) {
  const std::size_t most_steps = 100'000'000 + (20 * declared.edge_count());
  Descendants descendants(declared);
  std::erase_if(implied, [&](const Implied& candidate) {
    const bool is_contradicted = descendants.leads_to(candidate.edge.child, candidate.edge.parent);
    if (descendants.steps() > most_steps) {
      refuse(path_, candidate.read.line,
             "too many tasks read files whose writers are not their parents, and some of these "
             "files imply a cycle; declare the dependencies");
    }
    if (is_contradicted) {
      files_.decline(candidate);
      warnings_.add(path_, candidate.read.line,
                    "a task reads a file whose only writer is declared to come after it; the "
                    "declared order holds, and the file counts as in place");
    }
    return is_contradicted;
  });
}

TaskGraph WorkflowBuilder::graph_of(std::vector<Edge> edges,
                                    const std::vector<Implied>& implied) const {
  for (const auto& [edge, read, file] : implied) {
    if (!edges.empty() && same_ends(edges.back(), edge)) {
      edges.back().bytes += edge.bytes;
    } else {
      edges.push_back(edge);
    }
  }
  return {tasks_.size(), edges};
}

TaskGraph WorkflowBuilder::graph() {
  std::vector<Edge> edges = declared_edges();
  std::vector<Implied> implied = files_.carry(tasks_.size(), edges);
  try {
    TaskGraph declared(tasks_.size(), edges);
    if (implied.empty()) {
      return declared;
    }
    std::optional<TaskGraph> whole;
    try {
      whole = graph_of(edges, implied);
    } catch (const CycleError&) {
      drop_contradicted(implied, declared);
      whole = graph_of(std::move(edges), implied);
    }
    for (const Implied& each : implied) {
      files_.accept(each);
      warnings_.add(
          path_, each.read.line,
          "a task reads a file whose only writer is not its parent; the dependency is added");
    }
    return *whole;
  } catch (const CycleError& cycle) {
    refuse_cycle(cycle.tasks(), implied);
  }
}

void WorkflowBuilder::refuse_cycle(const std::vector<TaskId>& cycle,
                                   const std::vector<Implied>& implied) const {
  constexpr std::size_t kMostShown = 10;
  std::string chain;
  for (std::size_t i = 0; i < std::min(cycle.size(), kMostShown); ++i) {
    chain += in_quotes(ids_[cycle[i]]) + " -> ";
  }
  if (cycle.size() > kMostShown) {
    chain += fmt::format("({} more) -> ", cycle.size() - kMostShown);
  }
  chain += in_quotes(ids_[cycle.front()]);
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    const Edge link{cycle[i], cycle[(i + 1) % cycle.size()], {}};
    const auto found = std::ranges::lower_bound(implied, link, by_child_and_parent, &Implied::edge);
    if (found != implied.end() && same_ends(found->edge, link)) {
      refuse(path_, found->read.line,
             fmt::format("the files imply a cycle: {}; {} reads {}, which only {} writes, so "
                         "declare which of the two comes first",
                         chain, in_quotes(ids_[link.child]), in_quotes(files_.name(found->read)),
                         in_quotes(ids_[link.parent])));
    }
  }
  refuse(path_, tasks_[cycle.front()].line, "the dependencies form a cycle: " + chain);
}

WorkflowDraft WorkflowBuilder::build() && {
  if (tasks_.size() == 0) {
    refuse(path_, kWholeFile, "the workflow has no tasks");
  }
  PerTask<Seconds> runtimes;
  std::vector<WorkflowDraft::Untimed> untimed;
  for (const TaskId task : tasks_.ids()) {
    runtimes.add(tasks_[task].runtime.value_or(Seconds()));
    if (demands_[task].spans_hosts && demands_[task].cores == 1) {
      warnings_.add(path_, tasks_[task].line,
                    "a task that spans hosts states no more than one core, and takes one");
    }
    if (!tasks_[task].runtime) {
      untimed.push_back({task, tasks_[task].line});
    }
  }
  TaskGraph dependencies = graph();
  // An edge may carry several files.
  for (const TaskId task : tasks_.ids()) {
    for (const Neighbour& parent : dependencies.parents(task)) {
      amounts_.from_zero(parent.bytes.value(), "edge size", tasks_[task].line);
    }
  }
  WorkflowDraft draft{path_,
                      {std::move(ids_), std::move(runtimes), std::move(dependencies)},
                      std::move(names_),
                      std::move(untimed)};
  set_demands(draft.workflow, demands_);
  std::move(files_).finish(draft);
  return draft;
}

}  // namespace echelon
