#pragma once

#include "control/decision.hpp"
#include "control/transport/information_service.hpp"
#include "echelon/experiment/results.hpp"
#include "io/parcel.hpp"
#include "observe/meter.hpp"

namespace echelon {

// From what the modules have counted to the public results.

struct ControlFigures {
  AgentFigures master;
  InformationTotals information;
  std::uint64_t refusals = 0;
  std::uint64_t tasks_moved = 0;
  std::uint64_t longest_queue = 0;
  std::optional<Seconds> forecast_error = {};
};

Metrics metrics_of(const Meter& meter, const ControlFigures& control, const Platform& platform);
/// Only the figures that a class can have.
Metrics metrics_of(const WatchedGroup& group, const Meter& meter, std::size_t cores);
/// Its workflows are those that have had a job.
Breakdown breakdown_of(const Meter& meter, const Platform& platform);

void put_groups(Parcel& parcel, const std::vector<GroupMetrics>& groups);
std::vector<GroupMetrics> take_groups(Parcel& parcel);
void put_breakdown(Parcel& parcel, const Breakdown& breakdown);
Breakdown take_breakdown(Parcel& parcel);
void put_agents(Parcel& parcel, const std::vector<AgentMetrics>& agents);
std::vector<AgentMetrics> take_agents(Parcel& parcel);

}  // namespace echelon
