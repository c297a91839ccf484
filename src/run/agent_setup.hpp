#pragma once

#include "control/transport/transport.hpp"
#include "model/job.hpp"
#include "model/network.hpp"
#include "model/platform.hpp"
#include "network/agent_latencies.hpp"

// What the agents are told of the platform before a run, and of a job on its arrival.

namespace echelon {

/// `latencies` is empty where control is free.
AgentTree agent_tree(const Platform& platform, const Rules& rules, AgentLatencies latencies);
void add_agents(Transport& transport, const Platform& platform, const Network& network,
                const Rules& rules, DecisionSink* decisions);

/// `fetch_rate` counts only where hosts keep files.
std::shared_ptr<JobEstimate> estimate_of(const Job& job, const Platform& platform,
                                         const Rules& rules, Bandwidth fetch_rate);

}  // namespace echelon
