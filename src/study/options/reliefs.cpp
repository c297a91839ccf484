#include "study/options/reliefs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "config/storage_spec.hpp"
#include "formats/slurm/values.hpp"
#include "io/spec.hpp"
#include "io/text.hpp"
#include "network/cluster_spec.hpp"
#include "study/options/changes.hpp"
#include "study/sweep/placeholders.hpp"

namespace echelon {
namespace {

/// A copy such as std1+2 changes with the node that it is like.
std::string model_of(const slurm::Node& node) {
  const std::size_t plus = node.name.rfind('+');
  return node.name.substr(0, plus);
}

/// Lines of slurm.conf that give each node what `values_of` says, unless that is empty.
template <class ValuesOf>
std::string node_lines(const SlurmSite& site, const ValuesOf& values_of) {
  std::map<std::string, std::set<std::string>> nodes_by_values;
  for (const slurm::Node& node : site.nodes) {
    if (const std::string values = values_of(node); !values.empty()) {
      nodes_by_values[values].insert(model_of(node));
    }
  }
  std::vector<std::string> lines;
  lines.reserve(nodes_by_values.size());
  for (const auto& [values, nodes] : nodes_by_values) {
    lines.push_back(fmt::format("NodeName={} {}", fmt::join(nodes, ","), values));
  }
  return fmt::format("{}", fmt::join(lines, ";"));
}

// This key outranks all others that count cores.
std::string doubled_cores(const slurm::Node& node) {
  return fmt::format("CPUEfctv={}", 2 * node.capacity.cores);
}

std::string doubled_memory(const slurm::Node& node) {
  return node.capacity.memory < Bytes::infinite()
             ? fmt::format("RealMemory={:.0f} MemSpecLimit=0",
                           std::ceil(2 * (node.capacity.memory / slurm::kMegabyte)))
             : "";
}

std::string doubled_gpus(const slurm::Node& node) {
  if (node.capacity.gpus == 0) {
    return "";
  }
  // Of several types, a node keeps only the names and the sum.
  std::string gres = "Gres=";
  for (const std::string& type : node.gpu_types) {
    gres += fmt::format("gpu:{}:1,", type);
  }
  return fmt::format("{}gpu:{}", gres,
                     (std::size_t{2} * node.capacity.gpus) - node.gpu_types.size());
}

void add_reliefs_of_site(const SlurmSite& site, std::vector<Relief>& reliefs) {
  for (const auto& [scarcity, values_of] :
       {std::pair(Scarcity::kCores, &doubled_cores), std::pair(Scarcity::kMemory, &doubled_memory),
        std::pair(Scarcity::kGpus, &doubled_gpus)}) {
    if (const std::string lines = node_lines(site, values_of); !lines.empty()) {
      reliefs.push_back({scarcity, {{"slurm_set", lines, {}}}});
    }
  }
  std::vector<std::string> copies;
  for (const slurm::Node& node : site.nodes) {
    copies.push_back(model_of(node) + ":1");
  }
  reliefs.push_back(
      {Scarcity::kNodes, {{"add_nodes", fmt::format("{}", fmt::join(copies, ";")), {}}}});
}

/// The spec with each item of these parameters' lists twice as large. Those that it leaves out
/// count with the value in `given`.
std::string doubled_spec(std::string_view spec, const std::map<std::string, std::string>& given) {
  std::vector<std::string> parts;
  for (const std::string_view part : spec_parts(spec)) {
    if (!part.empty() && !given.contains(lower_case(trimmed(part.substr(0, part.find('=')))))) {
      parts.emplace_back(part);
    }
  }
  for (const auto& [name, list] : given) {
    std::vector<std::string> items;
    for (const std::string_view item : split(list, '/')) {
      items.push_back(Placeholder{name, name, 2}.scaled(std::string(item)));
    }
    parts.push_back(fmt::format("{}={}", name, fmt::join(items, "/")));
  }
  return fmt::format("{}:{}", spec.substr(0, spec.find(':')), fmt::join(parts, ","));
}

void add_reliefs_of_clusters(const std::string& platform, std::vector<Relief>& reliefs) {
  const Spec spec(platform, clusters_schema());
  const auto add = [&](Scarcity scarcity, const std::string& name) {
    reliefs.push_back(
        {scarcity, {{"platform", doubled_spec(platform, {{name, spec[name].text()}}), {}}}});
  };
  add(Scarcity::kCores, "cores");
  if (spec.has("memory")) {
    add(Scarcity::kMemory, "memory");
  }
  if (spec.has("gpus")) {
    add(Scarcity::kGpus, "gpus");
  }
  add(Scarcity::kNodes, spec.has("slaves") ? "slaves" : "hosts");
}

void add_relief_of_storage(const std::string& storage, std::vector<Relief>& reliefs) {
  const StorageModel model = storage_of(storage);
  if (model.kind == StorageModel::Kind::kNone) {
    return;
  }
  std::map<std::string, std::string> rates;
  for (const auto& [name, rate] :
       {std::pair("bandwidth", model.rates.total), std::pair("read", model.rates.read),
        std::pair("write", model.rates.write)}) {
    if (rate < Bandwidth::infinite()) {
      rates.emplace(name, fmt::format("{}Bps", rate.value()));
    }
  }
  reliefs.push_back({Scarcity::kStorage, {}});
  if (!rates.empty()) {
    reliefs.back().changes.push_back({"storage", doubled_spec(storage, rates), {}});
  }
}

}  // namespace

std::vector<Relief> reliefs_for(const std::vector<Setting>& settings) {
  std::vector<Relief> reliefs;
  const std::optional<SlurmSite> site = site_in(settings);
  if (const std::string platform = value_in(settings, "platform"); site) {
    add_reliefs_of_site(*site, reliefs);
  } else if (spec_name(platform) == "clusters") {
    add_reliefs_of_clusters(platform, reliefs);
  } else {
    reliefs = {{Scarcity::kCores, {}}, {Scarcity::kMemory, {}}, {Scarcity::kGpus, {}}};
  }
  // Only workflows have files.
  if (!(value_in(settings, "workflow") + value_in(settings, "arrivals")).empty()) {
    add_relief_of_storage(value_in(settings, "storage"), reliefs);
  }
  if ((!site || site->enforces_limits) &&
      !(value_in(settings, "associations") + value_in(settings, "qos") +
        value_in(settings, "account_set"))
           .empty()) {
    reliefs.push_back(
        {Scarcity::kQuota, {{"slurm_set", "AccountingStorageEnforce=associations", {}}}});
  }
  std::ranges::sort(reliefs, {}, &Relief::scarcity);
  return reliefs;
}

}  // namespace echelon
