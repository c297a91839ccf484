#include "observe/measures.hpp"

#include <fmt/core.h>

namespace echelon {
namespace {

/// In the order of kOwnerNames.
constexpr std::array kOwnerGroups{&Breakdown::users, &Breakdown::accounts, &Breakdown::partitions,
                                  &Breakdown::qos};

double per_second(Seconds total, const Meter& meter) {
  return meter.measured_time() == Seconds() ? 0 : total / meter.measured_time();
}

JobMetrics job_metrics_of(const JobGroup& group, const Meter& meter) {
  JobMetrics jobs;
  jobs.completed = jobs.measured = group.jobs;
  jobs.mean_wait = group.per_job(group.wait.value());
  jobs.p50_wait = group.waits.at(50);
  jobs.p95_wait = group.waits.at(95);
  jobs.p99_wait = group.waits.at(99);
  jobs.max_wait = group.longest_wait.value();
  jobs.mean_turnaround = group.per_job(group.turnaround.value());
  jobs.p50_turnaround = group.turnarounds.at(50);
  jobs.p95_turnaround = group.turnarounds.at(95);
  jobs.p99_turnaround = group.turnarounds.at(99);
  jobs.max_turnaround = group.longest_turnaround.value();
  jobs.mean_bounded_slowdown = group.per_job(group.bounded_slowdown);
  if (const Slowdowns& own = group.slowdowns; own.is_known()) {
    jobs.mean_slowdown = own.sum / static_cast<double>(own.jobs);
    jobs.max_slowdown = own.most;
  }
  if (const Slowdowns& over_flat = group.slowdowns_over_flat; over_flat.is_known()) {
    jobs.mean_slowdown_over_flat = over_flat.sum / static_cast<double>(over_flat.jobs);
  }
  jobs.mean_queue_length = per_second(group.queued, meter);
  return jobs;
}

double utilization_of(const JobGroup& group, const Meter& meter, std::size_t cores) {
  return meter.measured_time() == Seconds()
             ? 0
             : group.busy / (meter.measured_time() * static_cast<double>(cores));
}

GroupMetrics group_metrics_of(std::string name, const JobGroup& group, const Meter& meter,
                              std::size_t cores) {
  const Seconds length = meter.breaks_down() ? meter.makespan() : Seconds();
  GroupMetrics metrics{std::move(name), job_metrics_of(group, meter),
                       utilization_of(group, meter, cores), group.queue_length.means(length),
                       group.busy_cores.means(length)};
  for (double& value : metrics.utilization_over_time) {
    value /= static_cast<double>(cores);
  }
  return metrics;
}

GroupMetrics workflow_metrics_of(const WorkflowGroup& group, const Meter& meter,
                                 std::size_t cores) {
  const WorkflowClass& workflow = *group.workflow_class;
  GroupMetrics metrics = group_metrics_of(workflow.name, group.jobs, meter, cores);
  if (workflow.time_alone) {
    metrics.time_alone = workflow.time_alone->value();
  }
  if (workflow.time_alone_flat) {
    metrics.time_alone_flat = workflow.time_alone_flat->value();
  }
  return metrics;
}

void put_group(Parcel& parcel, const GroupMetrics& group) {
  parcel.put_texts({group.name});
  parcel.put(group.jobs);
  parcel.put(group.utilization);
  parcel.put(group.time_alone);
  parcel.put(group.time_alone_flat);
  parcel.put(group.queue_length_over_time.size());
  for (std::size_t step = 0; step < group.queue_length_over_time.size(); ++step) {
    parcel.put(group.queue_length_over_time[step]);
    parcel.put(group.utilization_over_time[step]);
  }
}

GroupMetrics take_group(Parcel& parcel) {
  GroupMetrics group{
      parcel.take_texts().front(), parcel.take<JobMetrics>(), parcel.take<double>(), {}, {}};
  group.time_alone = parcel.take<std::optional<double>>();
  group.time_alone_flat = parcel.take<std::optional<double>>();
  for (auto steps = parcel.take<std::size_t>(); steps > 0; --steps) {
    group.queue_length_over_time.push_back(parcel.take<double>());
    group.utilization_over_time.push_back(parcel.take<double>());
  }
  return group;
}

}  // namespace

Metrics metrics_of(const Meter& meter, const ControlFigures& control, const Platform& platform) {
  const Tally& tally = meter.tally();
  Metrics metrics;
  metrics.makespan = meter.makespan().value();
  if (const std::optional<Seconds> finish = control.master.planned_finish) {
    metrics.planned_makespan = std::max(0.0, (*finish - meter.first_arrival()).value());
  }
  if (const std::optional<Seconds> bound = meter.lower_bound()) {
    metrics.lower_bound = bound->value();
  }
  metrics.tasks = tally.tasks;
  metrics.serial_time = meter.serial_time().value();
  if (const std::optional<Seconds> path = meter.lone_critical_path();
      path > Seconds() && meter.makespan() > Seconds()) {
    metrics.slr = meter.makespan() / *path;
    metrics.schedule_speedup = meter.serial_time() / meter.makespan();
  }
  metrics.utilization = utilization_of(meter.all(), meter, platform.slot_count());

  const AgentFigures& master = control.master;
  metrics.master_targets = master.targets;
  metrics.master_state_bytes = master.state_bytes;
  metrics.master_peak_bytes = master.peak_bytes;
  metrics.master_reports = master.reports;
  metrics.messages_to_master = master.messages_in;
  metrics.messages_from_master = master.messages_out;
  metrics.candidates_examined = master.examined;
  metrics.master_groups = master.groups;

  metrics.host_failures = tally.host_failures;
  metrics.attempts_failed = tally.attempts_failed;
  metrics.tasks_moved = control.tasks_moved;
  metrics.backups_started = tally.backups_started;
  metrics.backups_won = tally.backups_won;
  metrics.wasted_core_seconds = tally.wasted.value();
  if (control.forecast_error) {
    metrics.time_to_end_error = control.forecast_error->value();
  }
  if (tally.maps > 0) {
    metrics.local_map_share =
        static_cast<double>(tally.local_maps) / static_cast<double>(tally.maps);
  }

  const InformationTotals& information = control.information;
  metrics.refusals = control.refusals;
  metrics.information_messages = information.messages;
  metrics.collection_time = information.collecting.value();
  metrics.mean_information_age =
      information.decisions == 0
          ? 0
          : information.age.value() / static_cast<double>(information.decisions);

  metrics.jobs = job_metrics_of(meter.all(), meter);
  metrics.jobs.completed = tally.jobs_completed;
  metrics.jobs.failed = tally.jobs_failed;
  metrics.jobs.rejected = tally.jobs_rejected;
  metrics.jobs.final_backlog = tally.final_backlog;
  metrics.longest_queue = control.longest_queue;
  return metrics;
}

Metrics metrics_of(const WatchedGroup& group, const Meter& meter, std::size_t cores) {
  Metrics metrics;
  metrics.utilization = utilization_of(group.measured, meter, cores);
  metrics.jobs = job_metrics_of(group.measured, meter);
  metrics.jobs.completed = group.completed;
  metrics.jobs.failed = group.failed;
  metrics.jobs.rejected = group.rejected;
  return metrics;
}

Breakdown breakdown_of(const Meter& meter, const Platform& platform) {
  Breakdown breakdown{TimeSeries::step_for(meter.makespan()).value(),
                      group_metrics_of("all", meter.all(), meter, platform.slot_count()),
                      {},
                      {}};
  for (const auto& [id, group] : meter.by_workflow()) {
    breakdown.workflows.push_back(workflow_metrics_of(group, meter, platform.slot_count()));
  }
  if (!meter.breaks_down()) {
    return breakdown;
  }
  const JobGroup unused;
  for (const NodeId id : platform.nodes.ids()) {
    if (const Node& node = platform.nodes[id]; node.is_cluster()) {
      const JobGroup* group = meter.of_cluster(id);
      breakdown.clusters.push_back(group_metrics_of(node.name, group == nullptr ? unused : *group,
                                                    meter, node.slots.size()));
    }
  }
  const auto names = size_class_names();
  for (std::size_t size = 0; size < names.size(); ++size) {
    breakdown.sizes.push_back(
        group_metrics_of(names.at(size), meter.by_size().at(size), meter, platform.slot_count()));
  }
  for (std::size_t place = 0; place < kOwnerGroups.size(); ++place) {
    for (const auto& [name, group] : meter.by_owner().at(place)) {
      (breakdown.*kOwnerGroups.at(place))
          .push_back(group_metrics_of(name, group, meter, platform.slot_count()));
    }
  }
  for (const bool is_rigid : {true, false}) {
    if (const JobGroup* group = meter.of_kind(is_rigid)) {
      breakdown.kinds.push_back(
          group_metrics_of(is_rigid ? "rigid" : "workflow", *group, meter, platform.slot_count()));
    }
  }
  return breakdown;
}

void put_groups(Parcel& parcel, const std::vector<GroupMetrics>& groups) {
  parcel.put(groups.size());
  for (const GroupMetrics& group : groups) {
    put_group(parcel, group);
  }
}

std::vector<GroupMetrics> take_groups(Parcel& parcel) {
  std::vector<GroupMetrics> groups(parcel.take<std::size_t>());
  for (GroupMetrics& group : groups) {
    group = take_group(parcel);
  }
  return groups;
}

void put_breakdown(Parcel& parcel, const Breakdown& breakdown) {
  parcel.put(breakdown.step);
  put_group(parcel, breakdown.all);
  put_groups(parcel, breakdown.clusters);
  put_groups(parcel, breakdown.sizes);
  put_groups(parcel, breakdown.workflows);
  for (const auto groups : kOwnerGroups) {
    put_groups(parcel, breakdown.*groups);
  }
  put_groups(parcel, breakdown.kinds);
}

Breakdown take_breakdown(Parcel& parcel) {
  Breakdown breakdown{parcel.take<double>(), take_group(parcel), take_groups(parcel),
                      take_groups(parcel), take_groups(parcel)};
  for (const auto groups : kOwnerGroups) {
    breakdown.*groups = take_groups(parcel);
  }
  breakdown.kinds = take_groups(parcel);
  return breakdown;
}

void put_agents(Parcel& parcel, const std::vector<AgentMetrics>& agents) {
  parcel.put(agents.size());
  for (const AgentMetrics& agent : agents) {
    parcel.put_texts({agent.name});
    parcel.put(agent.load);
  }
}

std::vector<AgentMetrics> take_agents(Parcel& parcel) {
  std::vector<AgentMetrics> agents(parcel.take<std::size_t>());
  for (AgentMetrics& agent : agents) {
    agent = {parcel.take_texts().front(), parcel.take<AgentLoad>()};
  }
  return agents;
}

}  // namespace echelon
