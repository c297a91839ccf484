#include "network/cluster_spec.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/plural.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kParameters = std::to_array<SpecParameter>({
    {"count", "",
     "clusters; 4x10 is four submasters over ten clusters each (default: as many as the longest "
     "list)"},
    {"hosts", "64",
     "slaves in a cluster; a list such as 16/32/64 gives each cluster its own number, and 0 leaves "
     "one out"},
    {"slaves", "", "in place of hosts: slaves in all, shared as evenly as can be by the clusters"},
    {"speed", "1Gf",
     "the speed of a core; a list as for hosts, and 1Gf+2Gf mixes speeds within a cluster"},
    {"cores", "1", "cores in a slave; a list as for hosts"},
    {"memory", "", "the memory of a slave, such as 256GB; a list as for hosts (default: no limit)"},
    {"gpus", "0", "GPUs in a slave; a list as for hosts"},
    {"bandwidth", "125MBps", "the bandwidth of each slave's link"},
    {"latency", "50us", "the latency of each slave's link"},
    {"uplink_bandwidth", "1.25GBps",
     "the bandwidth of the link from a cluster, or a group of them, to the level above"},
    {"uplink_latency", "500us", "the latency of that link"},
    {"master_bandwidth", "",
     "the bandwidth of the master's own link, for --storage master (default: no limit)"},
});

constexpr auto kSchemas =
    std::to_array<SpecSchema>({{"clusters", "a regular tree of clusters", kParameters}});

Spec parse_clusters(std::string_view text) {
  return {text, find_named(kSchemas, "platform generator", text.substr(0, text.find(':')))};
}

std::vector<std::size_t> host_counts(const Spec& spec) {
  const std::vector<SpecValue> list = spec["hosts"].split('/');
  std::vector<std::size_t> counts;
  counts.reserve(list.size());
  for (const SpecValue& hosts : list) {
    counts.push_back(hosts.count(list.size() == 1 ? 1 : 0, kMaxSlots));
  }
  return counts;
}

/// The larger clusters are spread out, so that groups too differ by one slave at most.
std::vector<std::size_t> shares_of_slaves(const Spec& spec, std::size_t clusters) {
  if (spec.has("hosts")) {
    spec.reject("give hosts or slaves, not both");
  }
  const std::size_t slaves = spec["slaves"].count(1, kMaxSlots);
  if (slaves < clusters) {
    spec.reject(fmt::format("{} clusters need as many slaves, not {}", clusters, slaves));
  }
  std::vector<std::size_t> counts(clusters);
  for (std::size_t number = 0; number < clusters; ++number) {
    counts[number] = ((number + 1) * slaves / clusters) - (number * slaves / clusters);
  }
  return counts;
}

/// Each cluster takes up the mix where the one before left off, so that every tree has the same
/// slaves.
std::vector<std::vector<Speed>> continued_mixes(const std::vector<Speed>& mix,
                                                const std::vector<std::size_t>& counts) {
  std::vector<std::vector<Speed>> mixes;
  std::size_t first = 0;
  for (const std::size_t hosts : counts) {
    mixes.emplace_back();
    for (std::size_t host = 0; host < std::min(hosts, mix.size()); ++host) {
      mixes.back().push_back(mix[(first + host) % mix.size()]);
    }
    first += hosts;
  }
  return mixes;
}

}  // namespace

const SpecSchema& clusters_schema() {
  return kSchemas.front();
}

bool ClusterSpec::has_no_hosts(std::string_view text) {
  return std::ranges::max(host_counts(parse_clusters(text))) == 0;
}

ClusterSpec::ClusterSpec(std::string_view text) {
  const Spec spec = parse_clusters(text);
  hosts_ = host_counts(spec);
  if (std::ranges::max(hosts_) == 0) {
    spec["hosts"].reject(fmt::format("a whole number from 1 to {} for some cluster", kMaxSlots));
  }
  for (const SpecValue& cores : spec["cores"].split('/')) {
    cores_.push_back(cores.count(1, kMaxSlots));
  }
  for (const SpecValue& mix : spec["speed"].split('/')) {
    speeds_.emplace_back();
    for (const SpecValue& speed : mix.split('+')) {
      speeds_.back().push_back(speed.speed());
    }
  }
  read_equipment(spec);
  if (spec.has("master_bandwidth")) {
    master_bandwidth_ = spec["master_bandwidth"].bandwidth();
  }
  host_link_ = {spec["latency"].time(), spec["bandwidth"].bandwidth()};
  uplink_ = {spec["uplink_latency"].time(), spec["uplink_bandwidth"].bandwidth()};

  const std::size_t longest_list =
      std::max({hosts_.size(), cores_.size(), speeds_.size(), memories_.size(), gpus_.size()});
  if (spec.has("count")) {
    for (const SpecValue& count : spec["count"].split('x')) {
      fan_outs_.push_back(count.count(1, limits::kSpecClusters));
    }
  } else {
    fan_outs_.push_back(longest_list);
  }
  for (const std::size_t fan_out : fan_outs_) {
    cluster_count_ *= fan_out;
    if (cluster_count_ > limits::kSpecClusters || fan_outs_.size() > limits::kSpecLevels) {
      spec.reject(fmt::format("the limit is {} clusters in {} levels", limits::kSpecClusters,
                              limits::kSpecLevels));
    }
  }
  if (longest_list > cluster_count_) {
    spec.reject(fmt::format("a list has {} entries, but count gives only {}", longest_list,
                            counted(cluster_count_, "cluster")));
  }
  if (spec.has("slaves")) {
    hosts_ = shares_of_slaves(spec, cluster_count_);
    if (speeds_.size() == 1 && speeds_.front().size() > 1) {
      speeds_ = continued_mixes(speeds_.front(), hosts_);
    }
  }
  std::size_t slots = 0;
  for (std::size_t number = 0; number < cluster_count_; ++number) {
    slots += hosts_[number % hosts_.size()] * cores_[number % cores_.size()];
    if (slots > kMaxSlots) {
      spec.reject(fmt::format("the limit is {} cores", kMaxSlots));
    }
    host_count_ += hosts_[number % hosts_.size()];
  }
}

void ClusterSpec::read_equipment(const Spec& spec) {
  if (spec.has("memory")) {
    for (const SpecValue& memory : spec["memory"].split('/')) {
      if (memories_.emplace_back(memory.size()) < Bytes(1)) {
        memory.reject("a size of at least one byte, such as 256GB");
      }
    }
  }
  for (const SpecValue& gpus :
       spec.has("gpus") ? spec["gpus"].split('/') : std::vector<SpecValue>()) {
    gpus_.push_back(static_cast<std::uint32_t>(gpus.count(0, kMostGpus)));
  }
}

ClusterSpec::Cluster ClusterSpec::cluster(std::size_t number) const {
  Cluster result{hosts_[number % hosts_.size()], cores_[number % cores_.size()],
                 speeds_[number % speeds_.size()]};
  if (!memories_.empty() || !gpus_.empty()) {
    result.equipment = {
        memories_.empty() ? Bytes::infinite() : memories_[number % memories_.size()],
        gpus_.empty() ? 0 : gpus_[number % gpus_.size()]};
  }
  return result;
}

std::vector<std::uint32_t> ClusterSpec::cluster_numbers() const {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t number = 0; number < cluster_count_; ++number) {
    if (has_hosts(number, 1)) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

bool ClusterSpec::has_hosts(std::size_t first, std::size_t clusters) const {
  for (std::size_t number = first; number < first + clusters; ++number) {
    if (hosts_[number % hosts_.size()] > 0) {
      return true;
    }
  }
  return false;
}

}  // namespace echelon
