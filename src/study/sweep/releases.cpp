#include "study/sweep/releases.hpp"

#include <cstring>

#include <fmt/format.h>

#include "echelon/experiment/experiment.hpp"
#include "io/plural.hpp"

namespace echelon {

RunsByRelease releases_of(std::span<const RunRecord* const> runs) {
  RunsByRelease releases;
  for (const RunRecord* run : runs) {
    ++releases[run->release];
  }
  return releases;
}

std::vector<std::string> warnings_of_releases(const RunsByRelease& releases) {
  if (releases.size() == releases.count(std::string(version()))) {
    return {};
  }
  std::vector<std::string> shares;
  for (const auto& [release, runs] : releases) {
    shares.push_back(fmt::format("release {} made {}", release, counted(runs, "run")));
  }
  return {fmt::format(
      "{}; results can differ between releases, so add --rerun-old to the sweep or options command "
      "to have all runs from this release, {}",
      fmt::join(shares, ", and "), version())};
}

bool supersedes(const std::string& release, const std::string& other) {
  return other != version() &&
         (release == version() || strverscmp(release.c_str(), other.c_str()) > 0);
}

}  // namespace echelon
