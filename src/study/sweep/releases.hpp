#pragma once

#include "study/sweep/run_record.hpp"

namespace echelon {

/// How many runs each release of Echelon made.
using RunsByRelease = std::map<std::string, std::size_t>;

RunsByRelease releases_of(std::span<const RunRecord* const> runs);

/// One warning, unless this release made all the runs.
std::vector<std::string> warnings_of_releases(const RunsByRelease& releases);

/// Which of two releases' records of one run to keep: this release's, or else the later one's.
bool supersedes(const std::string& release, const std::string& other);

}  // namespace echelon
