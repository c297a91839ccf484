#pragma once

#include "echelon/policy/plugin.hpp"
#include "model/request.hpp"
#include "policy/list/job_estimate.hpp"

namespace echelon {

/// What a job's submitter has said of it, as a plugin sees that. It throws std::invalid_argument
/// for a task that the job does not have.
class JobDescription final : public plugin::Job {
 public:
  using Task = plugin::Task;

  /// What no built-in policy needs.
  struct Details {
    Seconds arrival;
    Speed reference_speed;
    std::string workflow;
    Owner owner;
    std::shared_ptr<const Names<TaskId>> names;
    std::shared_ptr<const FileTable> files;  ///< May be null.
  };

  JobDescription(JobEstimate estimate, Details details)
      : estimate_(std::move(estimate)), details_(std::move(details)) {}

  const JobEstimate& estimated() const { return estimate_; }
  TaskId checked(Task task) const;
  /// For messages: "task 'align_3' of job 1".
  std::string label(TaskId task) const;

  std::size_t id() const override { return index(estimate_.id); }
  double arrival() const override { return details_.arrival.value(); }
  std::string_view workflow() const override { return details_.workflow; }
  std::string_view user() const override { return details_.owner.user; }
  std::string_view account() const override { return details_.owner.account; }
  std::string_view partition() const override { return details_.owner.partition; }
  std::string_view qos() const override { return details_.owner.qos; }

  std::size_t task_count() const override { return estimate_.graph.task_count(); }
  std::string_view name(Task task) const override { return (*details_.names)[checked(task)]; }
  double work(Task task) const override { return estimate_.work[checked(task)].value(); }
  double estimate(Task task) const override {
    return (estimate_.work[checked(task)] / details_.reference_speed).value();
  }
  std::size_t cores(Task task) const override { return estimate_.width(checked(task)); }
  double memory(Task task) const override { return needs(checked(task)).memory.value(); }
  std::size_t gpus(Task task) const override { return needs(checked(task)).gpus; }
  std::vector<plugin::Edge> parents(Task task) const override;
  std::vector<plugin::Edge> children(Task task) const override;
  std::vector<plugin::File> inputs(Task task) const override;
  std::vector<plugin::File> outputs(Task task) const override;

  Needs needs(TaskId task) const;

 private:
  std::vector<plugin::File> listed(std::span<const FileId> files) const;

  JobEstimate estimate_;
  Details details_;
};

std::vector<plugin::Edge> edges_for_plugin(std::span<const Neighbour> neighbours);

/// What goes with the ids in messages, for plugins: a job's description travels with its tasks, and
/// an agent knows what its targets are called. None of it changes during a run.
class Descriptions {
 public:
  virtual ~Descriptions() = default;

  /// It may be null once the job is over.
  virtual std::shared_ptr<const JobDescription> job(JobId id) const = 0;
  virtual std::string_view host_name(HostId host) const = 0;
  virtual std::string_view agent_name(NodeId agent) const = 0;
};

}  // namespace echelon
