#include "cluster/dynamics.hpp"

#include <algorithm>
#include <array>

#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr SpecParameter kSlowSpeed{"speed", "0.25", "what is left of the host's speed"};
constexpr auto kSlowHostParameters = std::to_array<SpecParameter>(
    {{"share", "0.1", "the share of the hosts that are slow, rounded up"}, kSlowSpeed});
constexpr auto kSlowdownParameters = std::to_array<SpecParameter>(
    {{"every", "1h", "mean time from one slowdown of a host to its next"},
     {"for", "5m", "mean length"},
     kSlowSpeed});
constexpr auto kFailureParameters =
    std::to_array<SpecParameter>({{"mtbf", "30d", "mean time from a repair to the next failure"},
                                  {"mttr", "1h", "mean time to repair, or never"},
                                  {"of", "hosts",
                                   "what fails: hosts, clusters (all their hosts), master, "
                                   "submasters, or agents (master and submasters)"}});
constexpr auto kIncidentParameters = std::to_array<SpecParameter>(
    {{"on", "", "the name of a host, a cluster or a group of clusters"},
     {"agent", "", "in place of on: master, or the name of a submaster; its slaves go on"},
     {"at", "0", "when it begins"},
     {"for", "", "how long it lasts (default: for good)"},
     {"speed", "0", "what is left of the speed; 0 is a failure"}});
constexpr auto kEstimateParameters = std::to_array<SpecParameter>(
    {{"error", "0.5", "estimates are off by a factor of up to 1 + this, either way"}});

constexpr auto kDynamicsSchemas = std::to_array<SpecSchema>(
    {{"slow", "some hosts are slower than the platform says", kSlowHostParameters},
     {"slowdowns", "hosts slow down for a while", kSlowdownParameters},
     {"failures", "hosts or agents fail and are repaired", kFailureParameters},
     {"incident", "one slowdown or failure, at a time of your choice", kIncidentParameters},
     {"estimates", "schedulers are told wrong run times", kEstimateParameters}});

constexpr double kLeastFactor = 1e-6;

constexpr std::string_view kMasterMustRestart =
    "no agent can adopt the master's work, so it must restart";

void add_failures(const Spec& spec, Dynamics& dynamics) {
  const Seconds gap = spec["mtbf"].period();
  const Seconds length =
      lower_case(spec["mttr"].text()) == "never" ? kNever : spec["mttr"].period();
  const std::string of = lower_case(spec["of"].text());
  if (of == "hosts" || of == "clusters") {
    dynamics.spells.push_back({gap, length, 0, of == "clusters"});
  } else if (of != "master" && of != "submasters" && of != "agents") {
    spec["of"].reject("hosts, clusters, master, submasters or agents");
  } else if (of != "submasters" && length == kNever) {
    spec.reject(kMasterMustRestart);
  } else {
    dynamics.agent_failures.push_back({gap, length, of != "submasters", of != "master"});
  }
}

Dynamics::Incident agent_incident_of(const Spec& spec) {
  if (spec.has("on") || spec["speed"].number(0, 1) != 0) {
    spec.reject("an agent fails wholly and alone, so agent= goes with neither on= nor speed=");
  }
  if (spec["agent"].text() == "master" && !spec.has("for")) {
    spec.reject(std::string(kMasterMustRestart) + "; give for=");
  }
  return {spec["agent"].text(), spec["at"].time(), spec.has("for") ? spec["for"].period() : kNever};
}

Dynamics::Incident incident_of(const Spec& spec) {
  if (spec["on"].text().empty()) {
    spec.reject("on= must name a host or a cluster, or agent= an agent");
  }
  const double factor = spec["speed"].number(0, 1) == 0 ? 0 : spec["speed"].number(kLeastFactor, 1);
  return {spec["on"].text(), spec["at"].time(), spec.has("for") ? spec["for"].period() : kNever,
          factor};
}

}  // namespace

std::span<const SpecSchema> dynamics_schemas() {
  return kDynamicsSchemas;
}

Dynamics Dynamics::parse(std::string_view text) {
  Dynamics dynamics;
  for (const std::string_view part : split(text, ';')) {
    if (part.empty() || part == "none") {
      continue;
    }
    const SpecSchema& schema =
        find_named(kDynamicsSchemas, "model", part.substr(0, part.find(':')));
    const Spec spec(part, schema);
    if (schema.name == "slow") {
      dynamics.slow_hosts.push_back(
          {spec["share"].number(0, 1), spec["speed"].number(kLeastFactor, 1)});
    } else if (schema.name == "slowdowns") {
      dynamics.spells.push_back(
          {spec["every"].period(), spec["for"].period(), spec["speed"].number(kLeastFactor, 1)});
    } else if (schema.name == "failures") {
      add_failures(spec, dynamics);
    } else if (schema.name == "incident" && spec.has("agent")) {
      dynamics.agent_incidents.push_back(agent_incident_of(spec));
    } else if (schema.name == "incident") {
      dynamics.incidents.push_back(incident_of(spec));
    } else if (dynamics.estimate_error > 0) {
      spec.reject("estimates is given twice");
    } else {
      dynamics.estimate_error = spec["error"].number(0, 1000);
    }
  }
  return dynamics;
}

bool Dynamics::loses_submasters() const {
  return std::ranges::count(agent_failures, kNever, &AgentFailures::mean_length) +
             std::ranges::count(agent_incidents, kNever, &Incident::length) >
         0;
}

}  // namespace echelon
