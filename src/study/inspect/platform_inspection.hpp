#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "network/listed_route.hpp"
#include "study/inspect/site_facts.hpp"

namespace echelon {

struct SubmasterFacts {
  std::size_t depth = 0;
  std::size_t hosts = 0;
  std::size_t cores = 0;
  Speed total_speed;
  bool is_cluster = false;
};

struct SlaveFacts {
  std::size_t submaster = 0;  ///< Its cluster's place among the submasters.
  std::size_t cores = 0;
  Speed speed;  ///< Of one core.
};

struct HostPair {
  std::string from;
  std::string to;
};

struct RouteFacts : ListedRoute {
  HostPair ends;
};

struct PlatformFacts {
  static constexpr std::size_t kMostSlavesListed = 1000;

  std::size_t hosts = 0;
  std::size_t cores = 0;
  std::size_t clusters = 0;
  std::size_t depth = 0;
  Speed total_speed;
  /// By name, each before those below it.
  std::vector<std::pair<std::string, SubmasterFacts>> submasters;
  /// By name, in the order of their clusters; empty if there are too many to list.
  std::vector<std::pair<std::string, SlaveFacts>> slaves;
  std::optional<RouteFacts> route;
  std::optional<SiteFacts> site;  ///< If it is from Slurm's files.
};

struct Inspection;

// These throw InputError.
/// `platform` is whatever --platform takes.
Inspection inspect_platform(const std::string& platform, const std::optional<HostPair>& route = {});
Inspection inspect_platform(const TextFile& xml, const std::optional<HostPair>& route = {});

}  // namespace echelon
