#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/host_set.hpp"
#include "model/request.hpp"
#include "model/resources.hpp"

// A cluster as Slurm's configuration and accounting describe it. The defaults are Slurm's.

namespace echelon::slurm {

enum class PartitionId : std::uint32_t {};
enum class AssociationId : std::uint32_t {};
enum class UserId : std::uint32_t {};
enum class QosId : std::uint32_t {};
enum class ReservationId : std::uint32_t {};

constexpr AssociationId kRoot{};

/// What Slurm counts: its trackable resources, and jobs. Memory is in bytes.
enum class Tres : std::uint8_t { kJobs, kCores, kMemory, kNodes, kGpus, kBilling };
constexpr std::array kAllTres{Tres::kJobs,  Tres::kCores, Tres::kMemory,
                              Tres::kNodes, Tres::kGpus,  Tres::kBilling};

template <class Value>
struct PerTres {
  std::array<Value, kAllTres.size()> values{};

  Value& operator[](Tres tres) { return values.at(index(tres)); }
  const Value& operator[](Tres tres) const { return values.at(index(tres)); }
};
using TresCounts = PerTres<double>;
using TresLimits = PerTres<std::optional<double>>;

struct Node {
  std::string name;
  Resources capacity;
  std::uint32_t threads = 1;  ///< Of a core. The capacity counts them all.
  std::uint32_t weight = 1;
  std::vector<std::string> features = {};
  std::vector<std::string> gpu_types = {};
};

enum class PreemptMode : std::uint8_t { kOff, kRequeue };

struct DefaultMemory {
  Bytes amount;
  JobRequest::MemoryPer per = JobRequest::MemoryPer::kCore;
};

struct Partition {
  std::string name;
  HostSet nodes = {};
  Seconds max_time = kNever;
  std::optional<std::uint32_t> max_nodes = {};
  std::uint32_t tier = 1;
  std::uint32_t job_factor = 1;
  bool is_exclusive = false;
  bool prefers_least_loaded = false;
  std::string qos = {};
  std::optional<DefaultMemory> default_memory = {};
  std::optional<TresCounts> billing_weights = {};
  std::optional<PreemptMode> preempt_mode = {};
  Seconds grace_time = {};
};

/// The limits that associations and QOS both have.
struct Limits {
  TresLimits group;              ///< On all its jobs together.
  TresLimits group_run_minutes;  ///< On their amounts times what is left of their time limits.
  TresLimits per_job;
  std::optional<Seconds> max_wall;
};

/// An account, or a user within one.
struct Association {
  std::string account;
  std::string user = {};
  std::string partition = {};
  AssociationId parent{};            ///< It comes before this one. The root is its own.
  std::optional<double> shares = 1;  ///< Nothing for Fairshare=parent.
  std::optional<double> priority = {};
  std::string default_qos = {};
  Limits limits = {};
  std::optional<double> max_jobs = {};
  double usage = 0;  ///< At time zero, in billed seconds.

  bool is_user() const { return !user.empty(); }
};

struct Qos {
  std::string name;
  double priority = 0;
  double usage_factor = 1;
  Limits limits = {};
  TresLimits per_user = {};
  TresLimits per_account = {};
  bool overrides_partition_qos = false;
  bool overrides_max_time = false;
  bool overrides_max_nodes = false;
  bool never_reserves = false;
  std::vector<QosId> preempts = {};
  std::optional<PreemptMode> preempt_mode = {};
  Seconds grace_time = {};
  std::optional<Seconds> exempt_time = {};
};

struct Reservation {
  std::string name;
  Seconds start;
  Seconds end;
  HostSet nodes;
  /// Nobody sees an outage coming. Jobs that run go on, and no other starts until it ends.
  bool is_outage = false;
};

/// What the names of an Owner stand for.
struct Enrolment {
  Owner names;  ///< With the site's defaults in place of those that were missing.
  UserId user{};
  AssociationId association{};
  QosId qos{};
  std::optional<PartitionId> partition = {};  ///< Nothing for the default, or else any that fits.
};

struct PrioritySettings {
  enum class FairShare : std::uint8_t { kFairTree, kClassic };

  bool is_multifactor = true;
  double age_weight = 0;
  double fair_share_weight = 0;
  double size_weight = 0;
  double partition_weight = 0;
  double qos_weight = 0;
  double association_weight = 0;
  TresCounts tres_weights;
  Seconds max_age{7 * 86'400};
  Seconds half_life{7 * 86'400};  ///< Zero for no decay.
  Seconds period{300};
  FairShare fair_share = FairShare::kFairTree;
  double dampening = 1;
  bool favors_small = false;
  bool bills_largest_tres = false;
  bool normalizes_partition = true;
  bool normalizes_qos = true;
  bool normalizes_association = true;
  bool normalizes_tres = true;
};

/// SchedulerParameters, under their own names. For the counts, zero is no limit.
struct SchedulerSettings {
  bool backfills = true;
  double sched_interval = 60;  ///< Seconds, like the next four.
  double batch_sched_delay = 3;
  double bf_interval = 30;
  double bf_resolution = 60;
  double bf_min_age_reserve = 0;
  double bf_window = 1440;        ///< Minutes.
  double sched_min_interval = 0;  ///< Microseconds.
  double bf_min_prio_reserve = 0;
  double default_queue_depth = 100;
  double partition_job_depth = 0;
  double sched_max_job_start = 0;
  double bf_max_job_test = 500;
  double bf_node_space_size = 0;  ///< Zero for bf_max_job_test.
  double bf_max_job_start = 0;
  double bf_max_job_user = 0;
  double bf_max_job_part = 0;
  double bf_max_job_assoc = 0;
  double bf_job_part_count_reserve = 0;
  bool defer = false;
  bool has_epilog = false;
};

/// How far into each of its cycles the controller is at time zero, as shares of their lengths. No
/// log tells this. The main loop and backfill have threads of their own, so by default they take
/// turns.
struct Phases {
  double main_loop = 0;
  double backfill = 0.5;
  double priorities = 0;
};

struct PreemptSettings {
  enum class By : std::uint8_t { kNothing, kPartition, kQos };

  By by = By::kNothing;
  PreemptMode mode = PreemptMode::kOff;
  Seconds exempt_time;
  bool youngest_first = false;
  /// A job that is requeued must outlast its credential, which holds for 120 s.
  Seconds requeue_delay{121};
};

}  // namespace echelon::slurm

namespace echelon {

struct SlurmSite {
  std::string name;
  bool is_slurms_own = false;  ///< The platform is from its files.
  IdVector<HostId, slurm::Node> nodes;
  std::vector<IdRange<HostId>> clusters;  ///< No job spans two. Slurm's own files make one.
  IdVector<slurm::PartitionId, slurm::Partition> partitions;
  slurm::PartitionId default_partition{};
  IdVector<slurm::AssociationId, slurm::Association> associations;
  IdVector<slurm::QosId, slurm::Qos> qos;
  IdVector<slurm::ReservationId, slurm::Reservation> reservations;  ///< By start.
  std::map<Owner, slurm::Enrolment> enrolments;                     ///< Of all who have jobs.

  slurm::PrioritySettings priority;
  slurm::SchedulerSettings scheduler;
  slurm::PreemptSettings preemption;
  slurm::Phases phases;
  std::optional<slurm::DefaultMemory> default_memory;
  bool counts_memory = true;
  bool gives_whole_nodes = false;
  bool prefers_least_loaded = false;
  bool enforces_limits = true;
  Seconds clock_at_zero;  ///< Backfill rounds to whole minutes of this clock.
};

}  // namespace echelon
