#include "io/folder.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "io/diagnostics.hpp"

namespace echelon {

bool is_folder(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_directory(path, missing);
}

std::vector<FolderEntry> files_within(const std::string& folder, std::size_t most_entries) {
  std::vector<FolderEntry> files;
  std::size_t entries = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    if (++entries > most_entries) {
      refuse(folder, kWholeFile,
             fmt::format("the folder holds more than the limit of {} entries", most_entries));
    }
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::error_code broken_link; at->is_regular_file(broken_link)) {
      files.push_back(
          {at->path().lexically_relative(folder).generic_string(), at->path().string()});
    }
  }
  if (error) {
    refuse(folder, kWholeFile, "cannot read the folder: " + error.message());
  }
  std::ranges::sort(files, {}, &FolderEntry::name);
  return files;
}

}  // namespace echelon
