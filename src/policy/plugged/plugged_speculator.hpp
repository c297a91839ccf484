#pragma once

#include "policy/plugged/plugged.hpp"
#include "policy/speculation/speculator.hpp"

namespace echelon {

/// For an agent with these `hosts`. The references must outlive it. It throws PluginError.
std::unique_ptr<Speculator> make_plugged_speculator(const Plugged<plugin::Speculator>& plugged,
                                                    const Descriptions& descriptions,
                                                    IdRange<HostId> hosts);

}  // namespace echelon
