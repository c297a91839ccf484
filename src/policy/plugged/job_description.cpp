#include "policy/plugged/job_description.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace echelon {

std::vector<plugin::Edge> edges_for_plugin(std::span<const Neighbour> neighbours) {
  std::vector<plugin::Edge> edges;
  edges.reserve(neighbours.size());
  for (const Neighbour& neighbour : neighbours) {
    edges.push_back({index(neighbour.task), neighbour.bytes.value()});
  }
  return edges;
}

TaskId JobDescription::checked(Task task) const {
  if (task >= task_count()) {
    throw std::invalid_argument(
        fmt::format("there is no task {}; the job's tasks are 0 to {}", task, task_count() - 1));
  }
  return to_id<TaskId>(task);
}

std::string JobDescription::label(TaskId task) const {
  return fmt::format("task '{}' of job {}", (*details_.names)[task], id() + 1);
}

Needs JobDescription::needs(TaskId task) const {
  const Needs* needs = estimate_.needs(task);
  return needs == nullptr ? Needs() : *needs;
}

std::vector<plugin::Edge> JobDescription::parents(Task task) const {
  return edges_for_plugin(estimate_.graph.parents(checked(task)));
}

std::vector<plugin::Edge> JobDescription::children(Task task) const {
  return edges_for_plugin(estimate_.graph.children(checked(task)));
}

std::vector<plugin::File> JobDescription::listed(std::span<const FileId> files) const {
  std::vector<plugin::File> list;
  list.reserve(files.size());
  for (const FileId file : files) {
    list.push_back({details_.files->name(file), (*details_.files)[file].size.value()});
  }
  return list;
}

std::vector<plugin::File> JobDescription::inputs(Task task) const {
  const TaskId id = checked(task);
  return details_.files ? listed(details_.files->inputs(id)) : std::vector<plugin::File>();
}

std::vector<plugin::File> JobDescription::outputs(Task task) const {
  const TaskId id = checked(task);
  return details_.files ? listed(details_.files->outputs(id)) : std::vector<plugin::File>();
}

}  // namespace echelon
