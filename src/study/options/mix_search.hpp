#pragma once

#include "study/options/contender.hpp"

namespace echelon {

/// How far the search among a plan's mixes has come. It depends on the figures alone, and not on
/// what else the records hold.
struct MixSearch {
  std::vector<RunId> wanted;  ///< Empty once it is over.
  /// Then: the cheapest mix that meets the goals, unless a single option or today's cluster does so
  /// for no more. If nothing meets them, or there are none, the one that comes nearest. May be
  /// null.
  const PlannedCluster* best = nullptr;
};

/// The runs that the plan names for today and the single options must be done. `breadth` is the
/// number of mixes that may be tried at once.
MixSearch search_mixes(const OptionsPlan& plan, const RunRecords& records, std::size_t breadth);

}  // namespace echelon
