#include "run/summary_warnings.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/core.h>

#include "config/plugins.hpp"
#include "model/summary.hpp"

namespace echelon {
namespace {

// Their masters do not go by what a cluster offers, so bids would change nothing.
constexpr auto kBlindSchedulers =
    std::to_array<std::string_view>({"round-robin", "random", "optimal"});

Speed fastest_below(const Node& node, const Platform& platform) {
  Speed fastest;
  for (const HostId host : node.hosts) {
    fastest = std::max(fastest, platform.hosts[host].speed);
  }
  return fastest;
}

/// Whether the way down by the best mean speed, which CPOP takes, misses the fastest hosts.
bool do_means_hide_the_fastest(const Platform& platform) {
  const auto mean_speed = [&](NodeId node) {
    BranchSummary summary;
    for (const HostId host : platform.nodes[node].hosts) {
      summary.add_cores(platform.hosts[host].speed, platform.hosts[host].slots.size());
    }
    return summary.harmonic_mean_speed().value();
  };
  NodeId node = kMaster;
  while (!platform.nodes[node].is_cluster()) {
    node = std::ranges::max(platform.nodes[node].children, {}, mean_speed);
  }
  return fastest_below(platform.nodes[node], platform) <
         fastest_below(platform.nodes[kMaster], platform);
}

// A plugin's scheduler is the default, but its other parts must be named.
void warn_of_unused_plugin(const Scenario& scenario, const Plugin& plugin, Warnings& warnings) {
  if (!plugin.parts().empty() && plugin.schemas("scheduler", {}).empty() &&
      plugin.find("priority", scenario.priority) == nullptr &&
      plugin.find("summary", scenario.summary) == nullptr &&
      plugin.find("speculation", scenario.speculation) == nullptr) {
    const PluginPart& first = plugin.parts().front();
    warnings.add(fmt::format("nothing of the plugin is used; name it, as in --{} {}", first.key(),
                             first.schema.name));
  }
}

}  // namespace

void warn_of_summaries(const Scenario& scenario, std::span<const Variant> variants,
                       const Laboratory& laboratory, Warnings& warnings) {
  const auto plans_by_windows = [](const Variant& variant) {
    return variant.mode.has_windows() && variant.scheduler.plans;
  };
  const Platform& platform = laboratory.testbed().platform();
  const bool has_choice = platform.cluster_count() > 1;
  const bool has_costs = std::ranges::any_of(
      laboratory.workflows(),
      [](const WeightedWorkflow& weighted) { return weighted.workflow->differs_by_host(); });
  if (has_choice && has_costs && std::ranges::any_of(variants, [](const Variant& variant) {
        return variant.mode.delegates();
      })) {
    warnings.add(
        "the master of delegated does not see costs by host (how a task's run time differs from "
        "host to host); each submaster uses them only among its own slaves");
  }
  const Plugin& plugin = plugin_of(scenario);
  warn_of_unused_plugin(scenario, plugin, warnings);
  if (plugin.find("summary", scenario.summary) != nullptr) {
    if (std::ranges::none_of(variants, [](const Variant& variant) {
          return variant.mode.has_submasters() && variant.mode.summary != SummaryKind::kNothing;
        })) {
      warnings.add("--summary is ignored: no agent reads a summary in this mode");
    }
    return;
  }
  if (!scenario.summary.empty()) {
    if (std::ranges::none_of(variants, plans_by_windows)) {
      warnings.add("--summary is ignored: it applies to list schedulers in hierarchical-eft");
    }
    return;
  }
  if (laboratory.workflows().empty() || !has_choice) {
    return;
  }
  bool weighs_offers = false;
  bool has_cpop = false;
  for (const Variant& variant : variants | std::views::filter(plans_by_windows)) {
    const std::string& name = variant.scheduler.name;
    weighs_offers = weighs_offers || std::ranges::count(kBlindSchedulers, name) == 0;
    has_cpop = has_cpop || name == "cpop";
  }
  if (weighs_offers && has_costs) {
    warnings.add(
        "the master of hierarchical-eft does not see costs by host, and can fall far behind flat; "
        "--summary bids shows them to the master, and --summary windows turns this warning off");
  } else if (has_cpop && do_means_hide_the_fastest(platform)) {
    warnings.add(
        "in hierarchical-eft, cpop goes by the clusters' mean speeds, which hide the fastest host; "
        "--summary bids finds it, and --summary windows turns this warning off");
  }
}

void warn_of_summaries(const Settings& settings, const Laboratory& laboratory, Warnings& warnings) {
  const Variant own{"", settings.mode, settings.rules.scheduler};
  warn_of_summaries(settings.scenario, {&own, 1}, laboratory, warnings);
}

}  // namespace echelon
