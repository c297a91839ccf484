#pragma once

#include "run/laboratory.hpp"
#include "study/waits/log_backtest.hpp"

namespace echelon {

/// Replays a log under Slurm's rules at other phases of its cycles, each in a child. `first` is the
/// replay at the usual ones. Gives nothing for a log so long that too few replays would be made.
std::optional<ChanceRange> chance_range(Laboratory& laboratory, const Mode& mode,
                                        const WaitPair& first);

}  // namespace echelon
