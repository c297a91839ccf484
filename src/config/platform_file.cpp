#include "config/platform_file.hpp"

#include <filesystem>
#include <map>

#include "formats/platform/platform_xml.hpp"
#include "formats/slurm/site_reader.hpp"
#include "io/limits.hpp"

namespace echelon {
namespace {

/// A platform's kind sets defaults before it is loaded, and a pipe can be read only once.
std::map<std::string, TextFile>& held_pipes() {
  static std::map<std::string, TextFile> held;
  return held;
}

}  // namespace

TextFile read_platform(const std::string& path) {
  if (const auto held = held_pipes().find(path); held != held_pipes().end()) {
    return held->second;
  }
  if (path == "clusters" && !std::filesystem::exists(path)) {
    refuse(path, kWholeFile, "there is no such file; for the generator, write 'clusters:'");
  }
  InputFile input(path);
  return slurm::describes_nodes(input.peek())
             ? read_text_file(std::move(input), limits::kSlurmFileBytes)
             : read_platform_file(std::move(input));
}

bool is_slurm_platform(const std::string& platform) {
  std::error_code missing;
  if (std::filesystem::is_fifo(platform, missing) && !held_pipes().contains(platform)) {
    held_pipes().emplace(platform, read_platform(platform));
  }
  if (const auto held = held_pipes().find(platform); held != held_pipes().end()) {
    return slurm::describes_nodes(held->second.text);
  }
  return std::filesystem::is_regular_file(platform, missing) &&
         slurm::describes_nodes(InputFile(platform).peek());
}

}  // namespace echelon
