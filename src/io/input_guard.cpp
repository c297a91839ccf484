#include "io/input_guard.hpp"

#include <cerrno>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/diagnostics.hpp"

namespace echelon {
namespace {

/// A file's device and inode.
using FileIdentity = std::pair<dev_t, ino_t>;

struct GuardedFiles {
  /// Children do most of the reading, so the inputs go to a file in memory that all share. Each is
  /// a line of its identity and its name.
  int inputs = -1;
  std::set<FileIdentity> noted;
  std::map<FileIdentity, std::string> outputs;
};

std::optional<GuardedFiles>& guarded_files() {
  static std::optional<GuardedFiles> files;
  return files;
}

/// Nothing for a pipe or a device, which has nothing to lose.
std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return FileIdentity(status.st_dev, status.st_ino);
}

std::string line_start(const FileIdentity& file) {
  return fmt::format("\n{} {} ", file.first, file.second);
}

[[noreturn]] void refuse_overwriting(const std::string& output, std::string_view quoted_input) {
  refuse(output, kWholeFile,
         fmt::format("this would overwrite the input {}; choose another name", quoted_input));
}

void require_of_system(bool has_worked) {
  if (!has_worked) {
    throw std::system_error(errno, std::generic_category(), "cannot keep the list of input files");
  }
}

}  // namespace

InputGuard::InputGuard() : is_outermost_(!guarded_files()) {
  if (is_outermost_) {
    const int inputs = memfd_create("inputs", MFD_CLOEXEC);
    require_of_system(inputs >= 0 && fcntl(inputs, F_SETFL, O_APPEND) == 0);
    guarded_files() = GuardedFiles{inputs, {}, {}};
  }
}

InputGuard::~InputGuard() {
  if (std::optional<GuardedFiles>& files = guarded_files(); files && is_outermost_) {
    close(files->inputs);
    files.reset();
  }
}

void InputGuard::note_input(const std::string& path) {
  std::optional<GuardedFiles>& files = guarded_files();
  const std::optional<FileIdentity> file = identity_of(path);
  if (!files || !file) {
    return;
  }
  if (files->noted.insert(*file).second) {
    const std::string line = line_start(*file) + in_quotes(path);
    require_of_system(write(files->inputs, line.data(), line.size()) == std::ssize(line));
  }
  if (const auto output = files->outputs.find(*file); output != files->outputs.end()) {
    refuse_overwriting(output->second, in_quotes(path));
  }
}

void InputGuard::note_output(const std::string& path) {
  std::optional<GuardedFiles>& files = guarded_files();
  const std::optional<FileIdentity> file = identity_of(path);
  if (!files || !file) {
    return;
  }
  std::string lines(static_cast<std::size_t>(lseek(files->inputs, 0, SEEK_END)), '\0');
  require_of_system(pread(files->inputs, lines.data(), lines.size(), 0) == std::ssize(lines));
  if (const std::size_t line = lines.find(line_start(*file)); line != std::string::npos) {
    const std::size_t name = line + line_start(*file).size();
    refuse_overwriting(path, lines.substr(name, lines.find('\n', name) - name));
  }
  files->outputs.emplace(*file, path);
}

// A child's refusal may have been taken for a failed run, so it looks once more.
void InputGuard::note_replacement(const std::string& path) {
  note_output(path);
  // A new file may get the inode.
  if (std::optional<GuardedFiles>& files = guarded_files()) {
    std::erase_if(files->outputs, [&](const auto& output) { return output.second == path; });
  }
}

void InputGuard::without_guard(const std::function<void()>& look) {
  std::optional<GuardedFiles> files = std::exchange(guarded_files(), std::nullopt);
  try {
    look();
  } catch (...) {
    guarded_files() = std::move(files);
    throw;
  }
  guarded_files() = std::move(files);
}

}  // namespace echelon
