#pragma once

#include <string_view>

#include "policy/list/job_estimate.hpp"
#include "policy/targets.hpp"
#include "stats/random.hpp"

namespace echelon {

/// All that the master, or one submaster, can tell its scheduler while a job is planned.
class Level {
 public:
  virtual ~Level() = default;

  virtual const JobEstimate& job() const = 0;
  virtual bool is_master() const = 0;
  /// Whether a target may do worse than its offer, so that the agent asks several for a quote.
  virtual bool offers_are_bounds() const = 0;
  /// Whether a target starts a task at the end of its timeline or in a gap, and never frees time.
  virtual bool has_timelines() const = 0;
  /// Whether the targets are submasters that have answered a call for bids in this plan.
  virtual bool has_bids() const = 0;
  /// The Scheduler::path_time() that one of them has bid.
  virtual Seconds path_time(TargetId target) const = 0;
  virtual Seconds now() const = 0;
  virtual const Targets& targets() const = 0;
  virtual const SiteRoutes& routes() const = 0;

  virtual const MeanCosts& means() = 0;
  /// Whether run times come from a cost matrix. If not, they are work ÷ speed.
  virtual bool has_cost_matrix() const = 0;
  virtual Seconds runtime(TaskId task, TargetId target) const = 0;
  virtual Seconds mean_runtime(TaskId task) = 0;

  /// Also true of what stays where it is when a job is planned again.
  virtual bool is_placed(TaskId task) const = 0;
  virtual bool are_parents_placed(TaskId task) const = 0;
  /// Of a placed task; nothing if it went elsewhere in the tree.
  virtual std::optional<TargetId> target_of(TaskId task) const = 0;
  /// Of the task's input files, those that this plan has brought to the target so far.
  virtual Bytes bytes_at(TaskId task, TargetId target) const = 0;
  /// By this level since the run began, over all jobs.
  virtual std::uint64_t tasks_placed() const = 0;
  /// When all that the target has been given should be done.
  virtual Seconds free_from(TargetId target) = 0;

  // Offers commit nothing. The task's parents must be placed.
  virtual Offer offer(TaskId task, TargetId target) = 0;
  virtual Offer earliest_finish(TaskId task) = 0;
  virtual Offer best_without(TaskId task, TargetId best) = 0;
  /// It points into the level, until anything is asked about another task.
  virtual Request request(TaskId task) = 0;
  /// Of a made-up task of one core, with `ready` as in a Request.
  virtual Seconds earliest_finish_from(std::span<const Seconds> ready, Flops work) = 0;

  /// This level's own stream.
  virtual RandomStream& random() = 0;
  /// Shows a figure behind a decision in `explain`.
  virtual void note(TaskId task, std::string_view label, double value) = 0;
  virtual void note(TaskId task, TargetId target, std::string_view label, double value) = 0;
};

}  // namespace echelon
