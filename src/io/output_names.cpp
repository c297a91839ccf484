#include "io/output_names.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kOtherCompressions =
    std::to_array<std::string_view>({".bz2", ".xz", ".zst", ".lz4", ".zip", ".7z", ".tgz"});
constexpr auto kFormatExtensions = std::to_array<std::string_view>(
    {".csv", ".dax", ".dot", ".html", ".json", ".stg", ".swf", ".xml", ".yaml", ".yml"});

std::string last_extension(std::string_view path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace

std::string format_extension(std::string_view path) {
  const std::string last = last_extension(path);
  return last == ".gz" ? last_extension(path.substr(0, path.size() - last.size())) : last;
}

bool asks_for_gzip(std::string_view path) {
  const std::string last = last_extension(path);
  if (std::ranges::count(kOtherCompressions, last) > 0) {
    refuse(path, kWholeFile, fmt::format("{} files are not written; use .gz", last));
  }
  return last == ".gz";
}

void check_extension(std::string_view path, std::string_view what,
                     std::initializer_list<std::string_view> extensions) {
  const std::string extension = format_extension(path);
  if (std::ranges::count(kFormatExtensions, extension) >
      std::ranges::count(extensions, extension)) {
    refuse(
        path, kWholeFile,
        fmt::format("{} is written as {}, not {}", what, fmt::join(extensions, " or "), extension));
  }
}

}  // namespace echelon
