#pragma once

#include <string>
#include <vector>

namespace echelon {

constexpr std::size_t kMostFolderEntries = 1'000'000;

struct FolderEntry {
  std::string name;  ///< From the folder on, with slashes.
  std::string path;
};

bool is_folder(const std::string& path);

/// The regular files at any depth, by name, less those in which a name starts with a point. Throws
/// InputError, also on meeting more than `most_entries` files and folders.
std::vector<FolderEntry> files_within(const std::string& folder,
                                      std::size_t most_entries = kMostFolderEntries);

}  // namespace echelon
