#include "formats/slurm/site_settings.hpp"

#include <fmt/core.h>

#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/text.hpp"

namespace echelon::slurm {
namespace {

template <class Settings>
using NumberKey = std::pair<std::string_view, double Settings::*>;

constexpr auto kWeightKeys = std::to_array<NumberKey<PrioritySettings>>({
    {"priorityweightage", &PrioritySettings::age_weight},
    {"priorityweightfairshare", &PrioritySettings::fair_share_weight},
    {"priorityweightjobsize", &PrioritySettings::size_weight},
    {"priorityweightpartition", &PrioritySettings::partition_weight},
    {"priorityweightqos", &PrioritySettings::qos_weight},
    {"priorityweightassoc", &PrioritySettings::association_weight},
});

struct SchedulerKey {
  std::string_view key;
  double SchedulerSettings::* member;
  double least = 0;
};

constexpr auto kSchedulerKeys = std::to_array<SchedulerKey>({
    {"sched_interval", &SchedulerSettings::sched_interval, 1},
    {"sched_min_interval", &SchedulerSettings::sched_min_interval},
    {"batch_sched_delay", &SchedulerSettings::batch_sched_delay},
    {"default_queue_depth", &SchedulerSettings::default_queue_depth},
    {"partition_job_depth", &SchedulerSettings::partition_job_depth},
    {"sched_max_job_start", &SchedulerSettings::sched_max_job_start},
    {"bf_interval", &SchedulerSettings::bf_interval, 1},
    {"bf_resolution", &SchedulerSettings::bf_resolution, 1},
    {"bf_window", &SchedulerSettings::bf_window, 1},
    {"bf_min_age_reserve", &SchedulerSettings::bf_min_age_reserve},
    {"bf_min_prio_reserve", &SchedulerSettings::bf_min_prio_reserve},
    {"bf_max_job_test", &SchedulerSettings::bf_max_job_test, 1},
    {"max_job_bf", &SchedulerSettings::bf_max_job_test, 1},
    {"bf_node_space_size", &SchedulerSettings::bf_node_space_size, 2},
    {"bf_max_job_start", &SchedulerSettings::bf_max_job_start},
    {"bf_max_job_user", &SchedulerSettings::bf_max_job_user},
    {"bf_max_job_part", &SchedulerSettings::bf_max_job_part},
    {"bf_max_job_assoc", &SchedulerSettings::bf_max_job_assoc},
    {"bf_job_part_count_reserve", &SchedulerSettings::bf_job_part_count_reserve},
});

// These guard the controller against load, which takes no time here, or concern only submission and
// steps. A log holds what came of the latter.
constexpr std::string_view kHarmlessParameters =
    " bf_continue bf_max_time bf_yield_interval bf_yield_sleep bf_yield_rpc_cnt max_rpc_cnt "
    "max_sched_time build_queue_timeout enable_user_top max_array_tasks "
    "max_script_size max_submit_line_size no_env_cache nohold_on_prolog_fail "
    "requeue_setup_env_fail "
    "salloc_wait_nodes sbatch_wait_nodes step_retry_count step_retry_time kill_invalid_depend "
    "disable_hetjob_steps enable_hetjob_steps disable_job_shrink no_backup_scheduling ignore_numa "
    "allow_zero_lic max_depend_depth cr_one_task_per_core cr_core_default_dist_block ";

// Keys that bear on scheduling wherever they have a value but "none", "0" or "no".
constexpr std::string_view kUnmodelledKeys =
    " licenses topologyplugin burstbuffertype mcsplugin nodefeaturesplugins suspendtime "
    "completewait "
    "federationparameters overtimelimit resvoverrun ";
constexpr auto kKeysOfScheduling =
    std::to_array<std::string_view>({"priority", "preempt", "sched", "select", "fairshare"});

// Admission and defaults: a log holds only jobs that were accepted, with what they were given.
constexpr std::string_view kHarmlessPartitionKeys =
    " partitionname nodes default allocnodes allowaccounts allowgroups allowqos denyaccounts "
    "denyqos "
    "alternate cpubind defaulttime defcpupergpu defmempergpu maxmempercpu maxmempernode minnodes "
    "disablerootjobs "
    "hidden rootonly reqresv resumetimeout suspendtimeout totalcpus totalnodes jobdefaults tres "
    "nodesets ";

constexpr std::string_view kNodeKeys =
    " nodename cpus procs boards sockets socketsperboard corespersocket threadspercore "
    "corespeccount "
    "cpuspeclist realmemory memspeclimit weight feature features gres state partitions ";

bool is_listed(std::string_view key, std::string_view list) {
  return list.find(fmt::format(" {} ", key)) != std::string_view::npos;
}

bool is_off(const Value& value) {
  const std::string text = lower_case(value.text);
  return is_none(text) || text.ends_with("/none") || text == "topology/default" ||
         is_listed(text, " 0 no off -1 infinite unlimited topology/flat ");
}

std::string as_written(const Value& value) {
  return value.text.empty() ? value.spelled : fmt::format("{}={}", value.spelled, value.text);
}

/// A weight on memory is for a megabyte, unless it ends in another unit.
TresCounts tres_weights_of(const Value& list, bool has_units, LeftOut& left_out) {
  TresCounts weights;
  for (Value item : list.items()) {
    const std::optional<Tres> tres = tres_named(item.key);
    if (!tres) {
      left_out.insert(fmt::format("{} in {}", item.key, list.spelled));
      continue;
    }
    double unit = tres == Tres::kMemory && has_units ? kMegabyte.value() : 1;
    if (const std::size_t letter = item.text.find_first_of("KMGTPkmgtp");
        letter != std::string::npos) {
      unit = parse_amount("1" + item.text.substr(letter)).value_or(unit);
      item.text.erase(letter);
    }
    weights[*tres] = item.number(has_units ? 0 : -4'294'967'295) / unit;
  }
  return weights;
}

std::optional<DefaultMemory> default_memory_of(const Value& value) {
  if (same_in_any_case(value.text, "UNLIMITED") || value.memory() == Bytes()) {
    return std::nullopt;
  }
  return DefaultMemory{value.memory(), value.key == "defmempercpu" ? JobRequest::MemoryPer::kCore
                                                                   : JobRequest::MemoryPer::kNode};
}

/// Which of `names` the value is, after its prefix such as "sched/".
std::size_t plugin_of(const Value& value, std::initializer_list<std::string_view> names) {
  const std::string name = lower_case(value.text.substr(value.text.find('/') + 1));
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) {
    std::string known;
    for (const std::string_view each : names) {
      known += fmt::format("{}{}", known.empty() ? "one of " : ", ", each);
    }
    value.reject(known);
  }
  return static_cast<std::size_t>(found - names.begin());
}

Seconds finite_period(const Value& value, Seconds least) {
  if (value.period() < least || value.period() == kNever) {
    value.reject(least > Seconds() ? "a time above zero" : "a finite time");
  }
  return value.period();
}

class SettingsReader {
 public:
  SettingsReader(SlurmSite& site, LeftOut& left_out) : site_(site), left_out_(left_out) {}

  /// Returns whether the key is one that is read.
  bool take(const Value& value) {
    if (take_priority(value) || take_preemption(value) || take_selection(value)) {
      return true;
    }
    const std::string& key = value.key;
    if (key == "schedulertype") {
      site_.scheduler.backfills = plugin_of(value, {"backfill", "builtin"}) == 0;
    } else if (key == "schedulerparameters" || key == "preemptparameters") {
      std::ranges::for_each(value.items(), [&](const Value& item) { take_parameter(item); });
    } else if (key == "clustername") {
      site_.name = value.text;
    } else if (key == "accountingstorageenforce") {
      site_.enforces_limits =
          value.lists("limits") || value.lists("safe") || value.lists("all") || value.lists("2");
    } else if (key == "accountingstoragetype") {
      // SiteReader sees to it, once the weights are known.
    } else if (key == "epilog") {
      site_.scheduler.has_epilog = !is_none(value.text);
    } else if (key == "authinfo") {
      for (const Value& item : value.items()) {
        if (item.key == "cred_expire") {
          site_.preemption.requeue_delay = Seconds(item.number() + 1);
        }
      }
    } else {
      note_unread(value);
      return false;
    }
    return true;
  }

 private:
  void note_unread(const Value& value) {
    const std::string& key = value.key;
    if (key == "fastschedule" && value.text == "0") {
      left_out_.insert(as_written(value));
    } else if (!is_off(value) &&
               !is_listed(key,
                          " schedulertimeslice schedulerport schedulerauth schedulerrootfilter ") &&
               (is_listed(key, kUnmodelledKeys) ||
                std::ranges::any_of(kKeysOfScheduling, [&](std::string_view start) {
                  return key.starts_with(start);
                }))) {
      left_out_.insert(value.spelled);
    }
  }

  void take_parameter(const Value& item) {
    SchedulerSettings& settings = site_.scheduler;
    const auto* known = std::ranges::find(kSchedulerKeys, item.key, &SchedulerKey::key);
    if (item.key == "bf_interval" && item.text == "-1") {
      settings.backfills = false;
    } else if (item.key == "sched_interval" && item.text == "-1") {
      left_out_.insert(as_written(item));
    } else if (known != kSchedulerKeys.end()) {
      settings.*known->member = item.count(static_cast<std::uint32_t>(known->least));
    } else if (item.key == "defer") {
      settings.defer = true;
    } else if (item.key.ends_with("youngest_first")) {
      site_.preemption.youngest_first = true;
    } else if (!is_listed(item.key, kHarmlessParameters)) {
      left_out_.insert(item.key.empty() ? as_written(item) : item.key);
    }
  }

  void take_priority_flag(const std::string& spelled) {
    PrioritySettings& settings = site_.priority;
    const std::string flag = lower_case(spelled);
    const auto normalizes = [&](std::string_view own) {
      return flag != own && flag != "no_normal_all";
    };
    settings.normalizes_partition = settings.normalizes_partition && normalizes("no_normal_part");
    settings.normalizes_qos = settings.normalizes_qos && normalizes("no_normal_qos");
    settings.normalizes_association =
        settings.normalizes_association && normalizes("no_normal_assoc");
    settings.normalizes_tres = settings.normalizes_tres && normalizes("no_normal_tres");
    settings.bills_largest_tres = settings.bills_largest_tres || flag == "max_tres";
    if (flag == "no_fair_tree" || flag == "depth_oblivious") {
      settings.fair_share = PrioritySettings::FairShare::kClassic;
    } else if (flag == "fair_tree") {
      settings.fair_share = PrioritySettings::FairShare::kFairTree;
    }
    if (!is_listed(flag,
                   " no_fair_tree fair_tree max_tres calculate_running no_normal_all "
                   "no_normal_part no_normal_qos no_normal_assoc no_normal_tres ")) {
      left_out_.insert(spelled);
    }
  }

  bool take_priority(const Value& value) {
    PrioritySettings& settings = site_.priority;
    const std::string& key = value.key;
    if (const auto* weight =
            std::ranges::find(kWeightKeys, key, &NumberKey<PrioritySettings>::first);
        weight != kWeightKeys.end()) {
      settings.*weight->second = value.count();
    } else if (key == "priorityweighttres") {
      settings.tres_weights = tres_weights_of(value, false, left_out_);
    } else if (key == "prioritytype") {
      settings.is_multifactor = plugin_of(value, {"multifactor", "basic"}) == 0;
    } else if (key == "prioritymaxage") {
      settings.max_age = value.period();
    } else if (key == "prioritydecayhalflife") {
      settings.half_life = finite_period(value, Seconds());
    } else if (key == "prioritycalcperiod") {
      settings.period = finite_period(value, Seconds(1));
    } else if (key == "priorityfavorsmall") {
      settings.favors_small = value.is_yes();
    } else if (key == "fairsharedampeningfactor") {
      settings.dampening = value.count(1);
    } else if (key == "priorityflags") {
      std::ranges::for_each(value.names(),
                            [&](const std::string& flag) { take_priority_flag(flag); });
    } else {
      return false;
    }
    return true;
  }

  bool take_preemption(const Value& value) {
    PreemptSettings& settings = site_.preemption;
    if (value.key == "preempttype") {
      settings.by = static_cast<PreemptSettings::By>(
          is_none(value.text) ? 0 : plugin_of(value, {"none", "partition_prio", "qos"}));
    } else if (value.key == "preemptmode") {
      settings.mode = preempt_mode_of(value, left_out_).value_or(PreemptMode::kOff);
    } else if (value.key == "preemptexempttime") {
      settings.exempt_time = is_off(value) ? Seconds() : value.period();
    } else {
      return false;
    }
    return true;
  }

  bool take_selection(const Value& value) {
    if (value.key == "selecttype") {
      site_.gives_whole_nodes =
          plugin_of(value, {"linear", "cons_tres", "cons_res", "cray_aries"}) == 0;
    } else if (value.key == "selecttypeparameters") {
      site_.counts_memory = lower_case(value.text).find("memory") != std::string::npos;
      site_.prefers_least_loaded = value.lists("CR_LLN");
      for (const std::string& name : value.names()) {
        if (const std::string own = lower_case(name);
            !is_listed(own, " cr_cpu cr_cpu_memory cr_core cr_core_memory cr_lln ") &&
            !is_listed(own, kHarmlessParameters)) {
          left_out_.insert(name);
        }
      }
    } else if (value.key == "defmempercpu" || value.key == "defmempernode") {
      site_.default_memory = default_memory_of(value);
    } else {
      return false;
    }
    return true;
  }

  SlurmSite& site_;
  LeftOut& left_out_;
};

void read_sharing(const Value& value, Partition& partition, LeftOut& left_out) {
  partition.is_exclusive = value.lists("exclusive") || value.lists("node");
  // FORCE:1 only lets preemption suspend jobs.
  if (!partition.is_exclusive && !is_off(value) && !value.lists("force:1")) {
    left_out.insert(as_written(value));
  }
}

bool take_partition_limit(const Value& value, Partition& partition) {
  const std::string& key = value.key;
  if (key == "maxtime") {
    partition.max_time = value.period();
  } else if (key == "maxnodes") {
    partition.max_nodes = is_off(value) ? std::nullopt : std::optional(value.count());
  } else if (key == "defmempercpu" || key == "defmempernode") {
    partition.default_memory = default_memory_of(value);
  } else if (key == "qos") {
    partition.qos = is_none(value.text) ? "" : lower_case(value.text);
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::optional<Tres> tres_named(std::string_view key) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"cpu", "mem", "node", "gres/gpu", "billing"});
  const auto* const found = std::ranges::find(kNames, key);
  return found == kNames.end() ? std::nullopt
                               : std::optional(static_cast<Tres>(found - kNames.begin() + 1));
}

std::optional<PreemptMode> preempt_mode_of(const Value& value, LeftOut& left_out) {
  std::optional<PreemptMode> mode;
  for (const std::string& name : value.names()) {
    const std::string own = lower_case(name);
    if (own == "requeue" || own == "cancel") {
      mode = PreemptMode::kRequeue;
    } else if (own == "off" || own == "suspend") {
      mode = PreemptMode::kOff;
    } else if (!is_listed(own, " cluster gang within priority ")) {
      value.reject("OFF, REQUEUE, CANCEL, SUSPEND or GANG");
    }
    if (!is_listed(own, " requeue off cluster ")) {
      left_out.insert(
          fmt::format("PreemptMode={}{}", name, own == "cancel" ? " (taken as REQUEUE)" : ""));
    }
  }
  return mode;
}

void apply_settings(const Record& settings, SlurmSite& site, LeftOut& left_out) {
  SettingsReader reader(site, left_out);
  for (const Value& value : settings.values) {
    reader.take(value);
  }
  if (site.gives_whole_nodes && settings.find({"selecttypeparameters"}) == nullptr) {
    site.counts_memory = false;
  }
  if (!site.priority.is_multifactor) {
    site.priority = {.is_multifactor = false, .tres_weights = {}};
  }
}

void note_idle_keys(const Record& line, LeftOut& left_out) {
  const std::string& kind = line.values.front().key;
  if (is_listed(kind, " nodeset downnodes ")) {
    return;
  }
  SlurmSite unused;
  for (const Value& value : line.values) {
    if (kind == "nodename") {
      if (!is_listed(value.key, kNodeKeys)) {
        left_out.insert(value.spelled);
      }
    } else if (kind == "partitionname" ? is_listed(value.key, kHarmlessPartitionKeys) &&
                                             !is_listed(value.key, " partitionname nodes default ")
                                       : !SettingsReader(unused, left_out).take(value)) {
      left_out.insert(value.spelled);
    }
  }
}

Partition partition_of(const Record& record, LeftOut& left_out) {
  Partition partition{record.find({"partitionname"})->text};
  for (const Value& value : record.values) {
    const std::string& key = value.key;
    if (take_partition_limit(value, partition)) {
      continue;
    }
    if (key == "priority" || key == "prioritytier" || key == "priorityjobfactor") {
      // Before Slurm 16.05, Priority was both.
      partition.tier = key == "priorityjobfactor" ? partition.tier : value.count(0, 65'535);
      partition.job_factor = key == "prioritytier" ? partition.job_factor : value.count(0, 65'535);
    } else if (key == "oversubscribe" || key == "shared" ||
               (key == "exclusive" && !is_off(value))) {
      read_sharing(value, partition, left_out);
    } else if (key == "lln") {
      partition.prefers_least_loaded = value.is_yes();
    } else if (key == "tresbillingweights" && !is_none(value.text)) {
      partition.billing_weights = tres_weights_of(value, true, left_out);
    } else if (key == "preemptmode") {
      partition.preempt_mode = preempt_mode_of(value, left_out);
    } else if (key == "gracetime") {
      partition.grace_time = Seconds(value.count());
    } else if (key == "state" && !value.lists("up")) {
      left_out.insert("the State of partitions (all are taken to be up)");
    } else if (key != "state" && !is_off(value) && !is_listed(key, kHarmlessPartitionKeys)) {
      left_out.insert(value.spelled);
    }
  }
  return partition;
}

}  // namespace echelon::slurm
