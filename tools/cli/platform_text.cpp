#include "cli/platform_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/table.hpp"
#include "io/diagnostics.hpp"
#include "observe/logged_waits.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostSubmasterRows = 100;
constexpr std::size_t kMostSlaveRows = 40;

std::string latency_text(Seconds latency) {
  if (latency >= Seconds(1) || latency == Seconds()) {
    return fmt::format("{:.6g} s", latency.value());
  }
  return latency >= Seconds(1e-3) ? fmt::format("{:.6g} ms", latency.value() * 1e3)
                                  : fmt::format("{:.6g} us", latency.value() * 1e6);
}

std::string bandwidth_text(Bandwidth bandwidth) {
  return bandwidth == Bandwidth::infinite() ? "unlimited" : scaled(bandwidth.value(), "B/s");
}

std::string route_text(const RouteFacts& route) {
  Table summary(2);
  summary.add({"from", printable(route.ends.from)});
  summary.add({"to", printable(route.ends.to)});
  summary.add({"bandwidth", bandwidth_text(route.total.bandwidth)});
  summary.add({"latency", latency_text(route.total.latency)});
  if (route.links.empty()) {
    return summary.text();
  }
  Table links;
  links.add({"link", "bandwidth", "latency"});
  for (const ListedLink& link : route.links) {
    links.add({printable(link.name), bandwidth_text(link.figures.bandwidth),
               latency_text(link.figures.latency)});
  }
  return summary.text() + '\n' + links.text();
}

std::string tree_text(const PlatformFacts& facts) {
  const bool shows_slaves = facts.hosts <= kMostSlaveRows;
  Table tree;
  tree.add({shows_slaves ? "submaster or slave" : "submaster", "hosts", "cores", "total speed"});
  auto slave = shows_slaves ? facts.slaves.begin() : facts.slaves.end();
  for (std::size_t place = 0; place < std::min(facts.submasters.size(), kMostSubmasterRows);
       ++place) {
    const auto& [name, node] = facts.submasters[place];
    tree.add({std::string(2 * (node.depth - 1), ' ') + printable(name), count(node.hosts),
              count(node.cores), scaled(node.total_speed.value(), "flop/s")});
    for (; slave != facts.slaves.end() && slave->second.submaster == place; ++slave) {
      const SlaveFacts& host = slave->second;
      tree.add({std::string(2 * node.depth, ' ') + printable(slave->first), "", count(host.cores),
                scaled(host.speed.value() * static_cast<double>(host.cores), "flop/s")});
    }
  }
  if (facts.submasters.size() <= kMostSubmasterRows) {
    return tree.text();
  }
  return tree.text() + fmt::format("and {} more, which --json lists\n",
                                   count(facts.submasters.size() - kMostSubmasterRows));
}

std::string slurm_memory_text(Bytes memory) {
  constexpr double kGibibyte = 1024.0 * 1024 * 1024;
  return memory == Bytes::infinite() ? "-" : grouped(memory.value() / kGibibyte, 1);
}

std::string site_text(const SiteFacts& site) {
  Table partitions;
  partitions.add({"partition", "nodes", "cores", "memory (GiB)", "GPUs", "time limit"});
  for (const auto& [name, totals, max_time, is_default] : site.partitions) {
    partitions.add({printable(name) + (is_default ? " (default)" : ""), count(totals.nodes),
                    count(totals.cores), slurm_memory_text(totals.memory), count(totals.gpus),
                    max_time == kNever ? "none" : duration_text(max_time)});
  }
  const auto listed = [](const std::vector<std::string>& names) {
    return printable(fmt::format("{}", fmt::join(names, ",")));
  };
  Table kinds(3);
  kinds.add(
      {"nodes like", "partitions", "features", "nodes", "cores each", "memory (GiB)", "GPUs"});
  for (const auto& [name, totals, features, within] : site.kinds) {
    kinds.add({printable(name), listed(within), listed(features), count(totals.nodes),
               count(totals.cores / totals.nodes),
               slurm_memory_text(totals.memory / static_cast<double>(totals.nodes)),
               count(totals.gpus / totals.nodes)});
  }
  return partitions.text() + '\n' + kinds.text();
}

}  // namespace

std::string platform_facts_text(const PlatformFacts& facts) {
  if (facts.route) {
    return route_text(*facts.route);
  }
  Table summary(2);
  summary.add({"kind", "platform"});
  summary.add({"hosts", count(facts.hosts)});
  summary.add({"cores", count(facts.cores)});
  summary.add({"clusters", count(facts.clusters)});
  summary.add({"levels of submasters", count(facts.depth)});
  summary.add({"total speed", scaled(facts.total_speed.value(), "flop/s")});
  return summary.text() + '\n' + (facts.site ? site_text(*facts.site) : tree_text(facts));
}

}  // namespace echelon::cli
