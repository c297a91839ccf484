#include "network/testbed.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/limits.hpp"
#include "network/simgrid/engine.hpp"

namespace echelon {

Testbed::Testbed(const TransferModel& transfer)
    : is_contended_(transfer.kind == TransferModel::Kind::kContention),
      flows_per_host_(transfer.flows_per_host) {
  if (transfer.kind == TransferModel::Kind::kFixed) {
    computed_network_ = std::make_unique<FixedNetwork>(transfer.delay);
    fixed_delay_ = transfer.delay;
  }
}

Testbed::Testbed(const TextFile& xml, const TransferModel& transfer,
                 std::optional<std::size_t> max_depth, Warnings& warnings)
    : Testbed(transfer) {
  const PlatformXml prepared =
      prepare_platform(xml, is_contended_ ? Detail::kFlows : Detail::kRoutes, warnings);
  if (transfer.kind == TransferModel::Kind::kFixed) {
    for (const auto& [name, link] : prepared.profiles.links) {
      warnings.add(xml.path, link.line, "a link's profile is ignored, since transfers are fixed");
    }
  } else if (prepared.wifi) {
    refuse(xml.path, *prepared.wifi,
           "Wi-Fi is not simulated; use wired links, or give each link one bandwidth and pass "
           "--transfer fixed:SECONDS");
  } else {
    has_changing_links_ = !prepared.profiles.links.empty();
  }
  loaded_ = std::make_unique<SimGridPlatform>(prepared, max_depth, warnings);
  host_profiles_ = loaded_->host_profiles();
}

Testbed::Testbed(const ClusterSpec& spec, const TransferModel& transfer,
                 std::optional<std::size_t> max_depth, Warnings& warnings)
    : Testbed(transfer) {
  spec_ = spec;
  if (is_contended_) {
    if (spec.host_count() > limits::kSimGridHosts || spec.cluster_count() > limits::kZones) {
      throw InputError(fmt::format("under contention the limit is {} hosts in {} clusters",
                                   limits::kSimGridHosts, limits::kZones));
    }
    loaded_ = std::make_unique<SimGridPlatform>(TextFile{"clusters:", spec.xml()}, Detail::kFlows,
                                                max_depth, warnings);
    return;
  }
  generated_ = spec.platform(max_depth);
  if (!computed_network_) {
    computed_network_ = spec.network();
  }
}

AgentLatencies Testbed::agent_latencies(bool has_submasters) const {
  if (fixed_delay_) {
    return {IdVector<NodeId, Seconds>(platform().nodes.size(), *fixed_delay_),
            IdVector<HostId, Seconds>(platform().hosts.size(), *fixed_delay_)};
  }
  return spec_ ? spec_->agent_latencies(platform(), has_submasters)
               : loaded_->agent_latencies(has_submasters);
}

Way Testbed::way_between(Place from, Place to, Links& links) const {
  if (fixed_delay_) {
    return {from, to, {*fixed_delay_}};
  }
  if (!spec_) {
    std::ranges::copy(loaded_->links_between(from, to), std::back_inserter(links));
    return loaded_->way_over(links, from, to);
  }
  Route route;
  for (const ListedLink& link : spec_->links_between(platform(), from, to)) {
    route = {route.latency + link.figures.latency,
             std::min(route.bandwidth, link.figures.bandwidth)};
    if (is_contended_) {
      links.push_back(engine::find_link(link.name));
    }
  }
  return is_contended_ ? loaded_->way_over(links, from, to) : Way{from, to, route};
}

Bandwidth Testbed::master_bandwidth() const {
  if (spec_) {
    return spec_->master_bandwidth();
  }
  return fixed_delay_ ? Bandwidth::infinite()
                      : loaded_->master_bandwidth().value_or(Bandwidth::infinite());
}

}  // namespace echelon
