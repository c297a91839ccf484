#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/request.hpp"
#include "model/ticket.hpp"
#include "model/workflow.hpp"

namespace echelon {

enum class WorkflowId : std::uint32_t {};  ///< Among those of a scenario.

/// What the jobs of one workflow have in common. Only outputs go by it.
struct WorkflowClass {
  WorkflowId id{};
  std::string name;
  bool is_named = false;  ///< The scenario tells its workflows apart.
  // The turnaround of one job with the platform to itself, where that is known and not zero.
  std::optional<Seconds> time_alone = {};
  std::optional<Seconds> time_alone_flat = {};
};

/// A workflow submitted at a time. A static workflow is one job that arrives at time zero.
struct Job {
  JobId id{};
  Seconds arrival;
  std::shared_ptr<const Workflow> workflow;
  Speed reference_speed;  ///< The speed at which the workflow's run times hold.
  bool is_rigid =
      false;  ///< It comes from a log or the like. Only outputs tell it from a workflow.
  std::shared_ptr<const WorkflowClass> workflow_class = {};  ///< Null for a rigid job.
  std::shared_ptr<const JobRequest> request = {};            ///< Null if nothing is known of it.
  std::optional<Seconds> logged_start = {};                  ///< On the real machine.
  /// By task, once a batch system has accepted the job. Its source keeps them.
  std::span<const Ticket> tickets = {};
  std::string_view refusal = {};  ///< Why a batch system has not, likewise.
  Seconds waited_before = {};     ///< How long before a log's window it came.

  /// What running the task really takes. Policies get the estimate instead.
  Flops work(TaskId task, HostId host) const {
    return workflow->costs ? workflow->costs->work(task, host)
                           : workflow->runtimes[task] * reference_speed;
  }
  Flops estimate(TaskId task) const { return workflow->estimate(task) * reference_speed; }
  /// It is as far off on each host as on the mean one.
  Flops estimate(TaskId task, HostId host) const {
    if (workflow->estimate_on_host) {
      return (*workflow->estimate_on_host)(task, host);
    }
    const Seconds runtime = workflow->runtimes[task];
    return runtime == Seconds() ? estimate(task)
                                : work(task, host) * (workflow->estimate(task) / runtime);
  }
};

/// Yields jobs lazily, in order of arrival, with ids that count from zero.
class JobSource {
 public:
  virtual ~JobSource() = default;
  virtual std::optional<Job> next() = 0;
};

}  // namespace echelon
