#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The program does not link Python. Only for a plugin in Python does it turn into the package's
// copy of the command line.

namespace echelon::cli {

/// Whether the words, and not some file, ask for such a plugin.
bool names_python_plugin(const std::vector<std::string>& words);

/// Returns only if Python cannot be started, with the exit status.
int hand_over_to_python(const std::filesystem::path& program,
                        const std::vector<std::string>& words);

}  // namespace echelon::cli
