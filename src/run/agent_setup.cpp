#include "run/agent_setup.hpp"

#include <set>
#include <utility>

#include "control/agent/policies.hpp"

namespace echelon {
namespace {

// Sites are compared by sending this much to a few hosts, evenly spaced over the other clusters.
constexpr Bytes kProbeSize{1e7};
constexpr std::size_t kProbedHosts = 8;

/// The site by which some slaves are known to the agents above: the one with the quickest routes to
/// the rest of the platform.
SiteId best_connected_site(IdRange<HostId> hosts, const Platform& platform,
                           const Network& network) {
  std::set<SiteId> sites;
  for (const HostId host : hosts) {
    sites.insert(sites.end(), network.site_of(host));
  }
  const std::size_t outside = platform.hosts.size() - hosts.size();
  const std::size_t probes = sites.size() == 1 ? 0 : std::min(kProbedHosts, outside);
  std::pair<Seconds, SiteId> best{kNever, *sites.begin()};
  for (const SiteId site : sites) {
    Seconds total;
    for (std::size_t probe = 0; probe < probes; ++probe) {
      std::size_t host = probe * outside / probes;
      host += host < index(hosts.front()) ? 0 : hosts.size();
      total += network.route(site, network.site_of(to_id<HostId>(host))).time_for(kProbeSize);
    }
    best = total < best.first ? std::pair(total, site) : best;
  }
  return best.second;
}

Roster roster_of(const Node& node, const Platform& platform, const Network& network,
                 bool has_limits) {
  std::vector<Resources> capacities;
  std::vector<Roster::Slave> slaves;
  slaves.reserve(node.hosts.size());
  Roster::ClusterIndex cluster = 0;
  NodeId previous = platform.hosts[node.hosts.front()].cluster;
  for (const HostId id : node.hosts) {
    const Host& host = platform.hosts[id];
    cluster += std::exchange(previous, host.cluster) != host.cluster ? 1U : 0U;
    slaves.push_back({host.speed, host.slots, network.site_of(id), cluster});
    if (has_limits) {
      capacities.push_back(platform.capacity(id));
    }
  }
  return {node.hosts.front(), std::move(slaves), std::move(capacities)};
}

BranchSummary stated_summary(const Node& node, const Platform& platform, std::size_t widest) {
  BranchSummary summary;
  summary.widest = widest;
  for (const HostId host : node.hosts) {
    summary.add_cores(platform.hosts[host].speed, platform.hosts[host].slots.size());
  }
  return summary;
}

bool manages_slaves(const Node& node, const Rules& rules) {
  return node.is_cluster() || !rules.mode.has_submasters();
}

double share_of_cores(const Node& node, const Platform& platform) {
  return static_cast<double>(node.slots.size()) / static_cast<double>(platform.slot_count());
}

std::vector<Seconds> mean_runtimes(const Job& job, const Platform& platform) {
  std::vector<Seconds> means;
  for (const TaskId task : job.workflow->graph.tasks()) {
    Seconds total;
    for (const HostId id : platform.hosts.ids()) {
      const Host& host = platform.hosts[id];
      total += job.estimate(task, id) / host.speed * static_cast<double>(host.slots.size());
    }
    means.push_back(total / static_cast<double>(platform.slot_count()));
  }
  return means;
}

}  // namespace

AgentTree agent_tree(const Platform& platform, const Rules& rules, AgentLatencies latencies) {
  AgentTree tree;
  for (const NodeId id : rules.mode.has_submasters() ? platform.nodes.ids() : IdRange(kMaster, 1)) {
    const Node& node = platform.nodes[id];
    tree.parents.add(node.parent);
    tree.sizes.add({manages_slaves(node, rules) ? node.hosts.size() : node.children.size(),
                    share_of_cores(node, platform)});
  }
  if (!rules.control) {
    return tree;
  }
  if (!rules.control->has_latency) {
    latencies.to_parent = IdVector<NodeId, Seconds>(tree.parents.size());
    latencies.to_own_agent = IdVector<HostId, Seconds>(platform.hosts.size());
  }
  tree.to_parent = std::move(latencies.to_parent);
  tree.to_own_agent = std::move(latencies.to_own_agent);
  tree.to_farthest_slave = IdVector<NodeId, Seconds>(tree.parents.size());
  for (std::size_t position = tree.parents.size(); position-- > 0;) {
    const auto id = to_id<NodeId>(position);
    const Node& node = platform.nodes[id];
    Seconds& farthest = tree.to_farthest_slave[id];
    for (const HostId host : manages_slaves(node, rules) ? node.hosts : IdRange<HostId>()) {
      farthest = std::max(farthest, tree.to_own_agent[host]);
    }
    if (Seconds& above = tree.to_farthest_slave[node.parent]; id != kMaster) {
      above = std::max(above, farthest + tree.to_parent[id]);
    }
  }
  return tree;
}

void add_agents(Transport& transport, const Platform& platform, const Network& network,
                const Rules& rules, DecisionSink* decisions) {
  IdVector<NodeId, Submaster> as_submaster(transport.agents().size());
  // Children have higher ids than their parents, and report first.
  for (std::size_t position = as_submaster.size(); position-- > 0;) {
    const auto id = to_id<NodeId>(position);
    const Node& node = platform.nodes[id];
    Beliefs beliefs{id, node.parent, platform.hosts.size(), share_of_cores(node, platform)};
    if (manages_slaves(node, rules)) {
      beliefs.slaves = roster_of(node, platform, network, rules.has_node_limits);
    } else {
      // Speeds of their own count only if all of them have one.
      const bool have_own_speeds = std::ranges::all_of(
          node.children, [&](NodeId child) { return platform.nodes[child].own_speed.has_value(); });
      for (const NodeId child : node.children) {
        Submaster& submaster = beliefs.submasters.emplace_back(std::move(as_submaster[child]));
        submaster.own_speed = have_own_speeds ? submaster.own_speed : rules.nominal_speed;
        beliefs.widest_below = std::max(beliefs.widest_below, submaster.summary.widest);
      }
    }
    const BranchSummary summary = rules.summary && id != kMaster
                                      ? reported_summary(beliefs, rules)
                                      : stated_summary(node, platform, beliefs.widest());
    const Agent& agent = transport.add_agent(std::move(beliefs), network, decisions);
    if (id != kMaster) {
      as_submaster[id] = {id,
                          node.slots,
                          node.is_cluster(),
                          node.own_speed.value_or(rules.nominal_speed),
                          rules.scheduler.plans || rules.scheduler.online || rules.mode.delegates()
                              ? best_connected_site(node.hosts, platform, network)
                              : SiteId{},
                          summary,
                          agent.windows()};
      if (rules.has_node_limits) {
        as_submaster[id].summary.kinds = platform.host_kinds(id);
      }
    }
  }
}

std::shared_ptr<JobEstimate> estimate_of(const Job& job, const Platform& platform,
                                         const Rules& rules, Bandwidth fetch_rate) {
  const Workflow& workflow = *job.workflow;
  auto estimate =
      std::make_shared<JobEstimate>(workflow.graph, PerTask<Flops>(), job.id, workflow.widths);
  estimate->work.reserve(workflow.graph.task_count());
  for (const TaskId task : workflow.graph.tasks()) {
    estimate->work.add(job.estimate(task));
  }
  if (workflow.map_reduce) {
    estimate->barrier = to_id<TaskId>(workflow.map_reduce->maps);
    estimate->replicas = workflow.map_reduce->replicas();
  }
  if (workflow.differs_by_host()) {
    estimate->work_on_host = [job](TaskId task, HostId host) { return job.estimate(task, host); };
    if (rules.takes_bids()) {
      estimate->mean_runtimes = mean_runtimes(job, platform);
    }
  }
  estimate->is_urgent = workflow.is_urgent;
  estimate->tickets = job.tickets;
  if (rules.has_node_limits) {
    estimate->task_needs = workflow.task_needs;
  }
  if (rules.storage.hosts_keep_files()) {
    estimate->files = workflow.files;
    estimate->fetch_rate = fetch_rate;
  }
  return estimate;
}

}  // namespace echelon
