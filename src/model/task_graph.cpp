#include "model/task_graph.hpp"

#include <algorithm>

namespace echelon {
namespace {

using Graph = Rows<TaskId, Neighbour>;

Graph directed(std::size_t task_count, const std::vector<Edge>& edges, TaskId Edge::* from,
               TaskId Edge::* to) {
  return {task_count, [&](const auto& visit) {
            for (const Edge& edge : edges) {
              visit(edge.*from, Neighbour{edge.*to, edge.bytes});
            }
          }};
}

// A task that could not be ordered has a parent that could not either, so walking up must repeat.
std::vector<TaskId> find_cycle(const Graph& parents,
                               const IdVector<TaskId, std::uint32_t>& waiting) {
  const auto is_stuck = [&](const Neighbour& parent) { return waiting[parent.task] > 0; };
  auto task = to_id<TaskId>(static_cast<std::size_t>(
      std::find_if(waiting.begin(), waiting.end(), [](std::uint32_t n) { return n > 0; }) -
      waiting.begin()));
  std::vector<TaskId> walk;
  std::vector<bool> seen(waiting.size());
  while (!seen[index(task)]) {
    seen[index(task)] = true;
    walk.push_back(task);
    const auto above = parents[task];
    task = std::find_if(above.begin(), above.end(), is_stuck)->task;
  }
  walk.erase(walk.begin(), std::find(walk.begin(), walk.end(), task));
  std::reverse(walk.begin() + 1, walk.end());
  return walk;
}

std::vector<TaskId> parents_first(const Graph& parents, const Graph& children) {
  IdVector<TaskId, std::uint32_t> waiting(parents.size());
  std::vector<TaskId> order;
  order.reserve(waiting.size());
  for (const TaskId task : waiting.ids()) {
    waiting[task] = static_cast<std::uint32_t>(parents[task].size());
  }
  // Tasks keep the order of their ids where they can, so that passes over them read memory in
  // order.
  for (const TaskId task : waiting.ids()) {
    if (waiting[task] > 0) {
      continue;
    }
    order.push_back(task);
    for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
      for (const Neighbour& child : children[order[next]]) {
        if (--waiting[child.task] == 0 && child.task < task) {
          order.push_back(child.task);
        }
      }
    }
  }
  if (order.size() < waiting.size()) {
    throw CycleError(find_cycle(parents, waiting));
  }
  return order;
}

}  // namespace

TaskGraph::TaskGraph(std::size_t task_count, const std::vector<Edge>& edges) {
  Graph parents = directed(task_count, edges, &Edge::child, &Edge::parent);
  Graph children = directed(task_count, edges, &Edge::parent, &Edge::child);
  std::vector<TaskId> order = parents_first(parents, children);
  index_ = std::make_shared<const Index>(
      Index{std::move(parents), std::move(children), std::move(order)});
}

}  // namespace echelon
