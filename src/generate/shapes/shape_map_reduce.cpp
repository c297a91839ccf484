#include <array>
#include <numeric>

#include <fmt/core.h>

#include "generate/shapes/shapes.hpp"

namespace echelon {
namespace {

// The defaults are the Sort preset: assumptions, since the published experiment gives no figures.
constexpr auto kMapReduceParameters = std::to_array<SpecParameter>({
    {"preset", "sort", "a named set of values; sort gives the defaults below"},
    {"maps", "100", "map tasks"},
    {"reduces", "10", "reduce tasks"},
    {"map_time", "60", "a map's mean run time, in seconds at the reference speed"},
    {"reduce_time", "300", "a reduce's mean run time, including its copying"},
    {"variation", "0.1", "run times are uniform within this share of their mean"},
    {"map_phases", "0.8/0.2", "the shares of a map's time that mapping and combining take"},
    {"reduce_phases", "0.6/0.1/0.3",
     "the shares of a reduce's time that copying, sorting and reducing take"},
    {"spread", "0.3", "each host scales each share by up to this much"},
    {"replicas", "3", "hosts that hold each map's input"},
    {"block", "128MB", "a map's input, which it fetches unless its host holds it"},
});

PhaseShares phase_shares(const SpecValue& list, TaskKind kind) {
  const std::vector<SpecValue> values = list.split('/');
  PhaseShares shares{};
  for (std::size_t phase = 0; phase < std::min(values.size(), kMostPhases); ++phase) {
    shares.at(phase) = values[phase].number(0, 1);
  }
  if (values.size() != phase_count(kind) ||
      std::abs(std::accumulate(shares.begin(), shares.end(), -1.0)) > 0.011) {
    list.reject(fmt::format("{} shares between slashes that add up to 1", phase_count(kind)));
  }
  return shares;
}

Workflow make_map_reduce(const Spec& spec, std::uint64_t seed) {
  if (spec["preset"].text() != "sort") {
    spec["preset"].reject("sort");
  }
  const std::size_t maps = spec["maps"].count(1, kMaxTasks / 2);
  const std::size_t reduces = spec["reduces"].count(0, kMaxTasks / 2);
  const double variation = spec["variation"].number(0, 1);
  Workflow workflow{{}, {}, TaskGraph(maps + reduces, {})};
  workflow.map_reduce = std::make_shared<const MapReduce>(MapReduce{
      maps, phase_shares(spec["map_phases"], TaskKind::kMap),
      phase_shares(spec["reduce_phases"], TaskKind::kReduce), spec["spread"].number(0, 0.9),
      spec["replicas"].count(1, 100), spec["block"].size(), seed});
  RandomStream costs(seed, "workflow.costs");
  const auto add = [&](std::string_view name, std::size_t count, Seconds mean) {
    for (std::size_t number = 0; number < count; ++number) {
      workflow.names.add(fmt::format("{}_{}", name, number));
      workflow.runtimes.add(mean * costs.uniform(1 - variation, 1 + variation));
    }
  };
  add("map", maps, spec["map_time"].time());
  add("reduce", reduces, spec["reduce_time"].time());
  return workflow;
}

}  // namespace

Shape map_reduce_shape() {
  return {
      {"mapreduce", "maps, and reduces that need them all; --scheduler pull runs it as Hadoop does",
       kMapReduceParameters},
      nullptr,
      make_map_reduce};
}

}  // namespace echelon
