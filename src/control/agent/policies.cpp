#include "control/agent/policies.hpp"

#include <cmath>

#include <fmt/core.h>

#include "control/agent/online/online_queue.hpp"
#include "control/agent/online/online_router.hpp"
#include "policy/plugged/plugged_priority.hpp"

namespace echelon {
namespace {

bool runs_online_policy(const AgentContext& context) {
  const SchedulerChoice& scheduler = context.rules.scheduler;
  return scheduler.online &&
         (scheduler.seat == Seat::kAllAgents ||
          (scheduler.seat == Seat::kMasterOnly ? context.beliefs.is_master()
                                               : context.beliefs.manages_slaves()));
}

}  // namespace

std::unique_ptr<QueuePolicy> queue_policy_of(const AgentContext& context) {
  const Rules& rules = context.rules;
  std::unique_ptr<QueuePolicy> policy = runs_online_policy(context)
                                            ? std::make_unique<OnlineQueue>(context)
                                            : rules.scheduler.queues();
  return rules.priority ? ordered_by({rules.priority, *rules.descriptions}, std::move(policy))
                        : std::move(policy);
}

std::unique_ptr<RoutingPolicy> routing_policy_of(const AgentContext& context, const Router& router,
                                                 RoutingPolicy::Send send) {
  return runs_online_policy(context) && !context.beliefs.manages_slaves()
             ? std::make_unique<OnlineRouter>(context, router, std::move(send))
             : nullptr;
}

BranchSummary reported_summary(Beliefs& beliefs, const Rules& rules) {
  BranchSummary own = beliefs.summary();
  if (!rules.summary || !beliefs.manages_slaves() || own.cores == 0) {
    return own;
  }
  std::vector<double> speeds;
  for (const HostId host : beliefs.slaves.hosts()) {
    const Roster::Slave& slave = beliefs.slaves[host];
    speeds.insert(speeds.end(), beliefs.slaves.is_up(host) ? slave.slots.size() : 0,
                  slave.speed.value());
  }
  const auto place = [&] {
    return fmt::format("at the submaster '{}'", rules.descriptions->agent_name(beliefs.id));
  };
  const Speed claimed(guarding(rules.summary.title, place, [&] {
    if (!beliefs.summarizer) {
      beliefs.summarizer = rules.summary.make();
    }
    const double speed = beliefs.summarizer->speed(speeds);
    if (!std::isnormal(speed) || speed < 0) {
      throw std::invalid_argument(
          fmt::format("speed() returned {}, but a speed is finite and above zero", speed));
    }
    return speed;
  }));
  // The agents above take all its cores to be alike.
  BranchSummary summary;
  summary.add_cores(claimed / static_cast<double>(own.cores), own.cores);
  summary.total_speed = claimed;
  summary.widest = own.widest;
  summary.kinds = own.kinds;
  return summary;
}

}  // namespace echelon
