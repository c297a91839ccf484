#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace echelon {

/// Starts the path of an output that is to stay in memory.
constexpr std::string_view kKeptOutput = "memory:";

/// `name` is the path less its start.
using OutputKeeper = std::function<void(std::string_view name, std::string_view content)>;

/// From now on, such an OutputFile makes no file, and its commit() calls `keeper`. Without a
/// keeper, the path is an ordinary one.
void keep_outputs(OutputKeeper keeper);

}  // namespace echelon
