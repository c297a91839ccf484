#pragma once

#include <map>

#include "config/job_class.hpp"
#include "model/job_table.hpp"
#include "model/platform.hpp"
#include "model/trace.hpp"
#include "observe/backlog.hpp"
#include "observe/time_series.hpp"
#include "stats/percentiles.hpp"

namespace echelon {

/// The start of a run that its figures leave out. It ends with the first job that meets both
/// bounds.
struct Warmup {
  Seconds time;          ///< Since the first arrival.
  std::size_t jobs = 0;  ///< Before it.

  bool is_over(std::size_t jobs_before, Seconds first_arrival, Seconds arrival) const {
    return jobs_before >= jobs && arrival >= first_arrival + time;
  }
};

/// Turnarounds over times alone.
struct Slowdowns {
  std::uint64_t jobs = 0;
  double sum = 0;
  double most = 0;
  bool is_incomplete = false;  ///< Some workflow has no time alone.

  void add(Seconds turnaround, std::optional<Seconds> alone);
  bool is_known() const { return jobs > 0 && !is_incomplete; }
};

/// Sums over some jobs, without the warm-up. The two series include it, and start at the first
/// arrival.
struct JobGroup {
  std::uint64_t jobs = 0;
  Seconds wait;
  Seconds longest_wait;
  Percentiles waits;
  Seconds turnaround;
  Seconds longest_turnaround;
  Percentiles turnarounds;
  double bounded_slowdown = 0;
  Slowdowns slowdowns;  ///< Of workflows only, as is the next.
  Slowdowns slowdowns_over_flat;
  Seconds busy;    ///< Core-seconds.
  Seconds queued;  ///< Job-seconds.
  TimeSeries queue_length;
  TimeSeries busy_cores;

  double per_job(double total) const { return jobs == 0 ? 0 : total / static_cast<double>(jobs); }
};

struct WorkflowGroup {
  std::shared_ptr<const WorkflowClass> workflow_class;
  JobGroup jobs;
};

/// A class of which figures are asked for.
struct WatchedGroup {
  JobClass jobs;
  JobGroup measured = {};
  BacklogTrend backlog = {};
  // These three include the warm-up.
  std::uint64_t completed = 0;
  std::uint64_t failed = 0;
  std::uint64_t rejected = 0;
  std::uint64_t lost_after_warmup = 0;  ///< Given up or rejected.
};

using NamedGroups = std::map<std::string, JobGroup, std::less<>>;

/// Counts over the whole run.
struct Tally {
  std::uint64_t tasks = 0;
  std::uint64_t jobs_completed = 0;
  std::uint64_t jobs_failed = 0;
  std::uint64_t jobs_rejected = 0;
  std::uint64_t final_backlog = 0;
  std::uint64_t host_failures = 0;
  std::uint64_t attempts_failed = 0;
  std::uint64_t backups_started = 0;
  std::uint64_t backups_won = 0;
  Seconds wasted;  ///< Core-seconds.
  std::uint64_t maps = 0;
  std::uint64_t local_maps = 0;
};

double bounded_slowdown(Seconds turnaround, Seconds runtime);

/// The widest task of a job in each class but the last: the classes of the workload model.
constexpr std::array<std::uint32_t, 2> kSizeClassBounds{1, 16};
std::array<std::string, kSizeClassBounds.size() + 1> size_class_names();

/// Measures a run from its trace. docs/output.md defines the figures.
class Meter final : public TraceSink {
 public:
  /// Without `breaks_down`, it keeps no series, and no groups but the whole, the workflows and
  /// those that it is to watch.
  explicit Meter(const Platform& platform, Warmup warmup = {}, bool breaks_down = false,
                 std::span<const JobClass> watched = {});

  void job_rejected(const Job& job) override;
  void job_arrived(const Job& job) override;
  void attempt_ended(const Job& job, const Attempt& attempt) override;
  void job_ended(const Job& job) override;
  void job_failed(const Job& job, TaskId task) override;
  void host_changed(HostId host, Seconds time, Speed speed) override;

  Seconds first_arrival() const { return first_arrival_.value_or(Seconds()); }
  Seconds makespan() const { return last_finish_ - first_arrival(); }
  /// Nothing if a host ran above its stated speed, or a job was given up.
  std::optional<Seconds> lower_bound() const;
  /// The longest chain of least run times, if the run is that of one workflow.
  std::optional<Seconds> lone_critical_path() const;
  /// What the jobs would take one after another, each on the one core that is best for it.
  Seconds serial_time() const { return serial_time_; }
  /// From the end of the warm-up to the last finish.
  Seconds measured_time() const { return std::max(Seconds(), last_finish_ - warm_from_); }

  const Tally& tally() const { return tally_; }
  const JobGroup& all() const { return all_; }
  /// It may be null for a cluster that has run nothing.
  const JobGroup* of_cluster(NodeId cluster) const;
  const std::array<JobGroup, kSizeClassBounds.size() + 1>& by_size() const { return by_size_; }
  /// Of those that have had a job.
  const std::map<WorkflowId, WorkflowGroup>& by_workflow() const { return by_workflow_; }
  /// In the order of kOwnerNames.
  const std::array<NamedGroups, kOwnerNames.size()>& by_owner() const { return by_owner_; }
  /// Null if no job was of that kind.
  const JobGroup* of_kind(bool is_rigid) const;
  const std::vector<WatchedGroup>& watched() const { return watched_; }
  ArrivalPeriod arrival_period() const { return {warm_from_, last_arrival_, measured_instants_}; }
  bool breaks_down() const { return breaks_down_; }
  /// The first job that was given up, and why.
  const std::string& first_failure() const { return first_failure_; }

 private:
  struct OpenJob {
    Seconds first_start = kNever;
    NodeId cluster{};  ///< Of the first start.
    std::size_t size_class = 0;
    bool is_measured = false;
    bool is_rigid = false;
    SmallVector<JobGroup*> classes = {};  ///< Its workflow, its user and the like.
    Seconds work = {};                    ///< On the whole platform.
  };

  template <class Visit>
  void for_each_group(NodeId cluster, const OpenJob& open, const Visit& visit);
  void classify(const Job& job, OpenJob& open);
  void count(const Job& job, const Attempt& attempt);
  void close_watched(const Job& job, const OpenJob& open);

  const Platform& platform_;
  Warmup warmup_;
  bool breaks_down_;
  bool has_one_cluster_;
  Speed total_speed_;
  Speed top_speed_;

  std::optional<Seconds> first_arrival_;
  Seconds warm_from_ = kNever;
  Seconds last_arrival_;
  Seconds last_finish_;
  Seconds chain_bound_;
  Seconds work_bound_;
  Seconds serial_time_;
  bool was_any_host_faster_ = false;
  std::size_t jobs_seen_ = 0;
  std::uint64_t measured_instants_ = 0;
  JobTable<OpenJob> open_;
  std::string first_failure_;

  Tally tally_;
  JobGroup all_;
  std::map<NodeId, JobGroup> by_cluster_;
  std::map<WorkflowId, WorkflowGroup> by_workflow_;
  std::array<JobGroup, kSizeClassBounds.size() + 1> by_size_;
  std::array<NamedGroups, kOwnerNames.size()> by_owner_;
  std::vector<WatchedGroup> watched_;
  std::optional<bool> is_first_rigid_;
  /// Workflows, then rigid jobs. Empty while all jobs are of one kind, as in most runs.
  std::vector<JobGroup> by_kind_;
};

}  // namespace echelon
