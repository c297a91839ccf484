#include "io/output_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "io/diagnostics.hpp"
#include "io/input_guard.hpp"
#include "io/kept_outputs.hpp"
#include "io/output_names.hpp"

namespace echelon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kGzipMember = std::size_t{1} << 20U;

// Until it is linked, such a file has no name, so not even a kill leaves anything behind.
int open_unnamed([[maybe_unused]] const fs::path& directory) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", F_OK) == 0) {
    return open(directory.c_str(), O_TMPFILE | O_WRONLY, 0666);
  }
#endif
  return -1;
}

OutputKeeper& output_keeper() {
  static OutputKeeper keeper;
  return keeper;
}

bool is_kept(std::string_view path) {
  return output_keeper() && path.starts_with(kKeptOutput);
}

/// False if it cannot be read.
bool hand_to_keeper(std::string_view path, int descriptor) {
  const off_t end = lseek(descriptor, 0, SEEK_END);
  if (end < 0) {
    return false;
  }
  const auto size = static_cast<std::size_t>(end);
  // One more byte, since a mapping cannot be empty.
  void* const start = mmap(nullptr, size + 1, PROT_READ, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) {
    return false;
  }
  const auto unmap = [size](void* mapped) { munmap(mapped, size + 1); };
  const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
  output_keeper()(path.substr(kKeptOutput.size()), {static_cast<const char*>(start), size});
  return true;
}

}  // namespace

void keep_outputs(OutputKeeper keeper) {
  output_keeper() = std::move(keeper);
}

OutputFile::OutputFile(std::string path, Kind kind)
    : path_(std::move(path)), kind_(kind), is_gzip_(asks_for_gzip(path_)) {
  if (kind == Kind::kResult) {
    InputGuard::note_output(path_);
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  const bool is_stream =
      path_ == "/dev/stdout" || (fs::exists(status) && !fs::is_regular_file(status));
  int descriptor = -1;
  if (is_kept(path_)) {
    descriptor = memfd_create("output", 0);
  } else if (is_stream) {
    descriptor = open(path_.c_str(), O_WRONLY | O_APPEND);
  } else if (const fs::path target = fs::weakly_canonical(fs::absolute(path_, ignored), ignored);
             target.has_filename()) {
    destination_ = target;
    temporary_ = fmt::format("{}.{}.partial", destination_, getpid());
    descriptor = open_unnamed(target.parent_path());
    is_unnamed_ = descriptor >= 0;
    if (!is_unnamed_) {
      descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    }
  } else {
    errno = ENOENT;
  }
  if (descriptor < 0) {
    refuse(path_, kWholeFile, fmt::format("cannot write the file: {}", std::strerror(errno)));
  }
  file_.reset(fdopen(descriptor, "w"));
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::write(std::string_view text) {
  if (!is_gzip_) {
    put(text);
    return;
  }
  while (unpacked_.size() + text.size() > kGzipMember) {
    const std::size_t room = kGzipMember - unpacked_.size();
    unpacked_ += text.substr(0, room);
    text.remove_prefix(room);
    put_gzip_member();
  }
  unpacked_ += text;
}

void OutputFile::put(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail();
  }
}

// A gzip file is a series of whole members. With no state between them, any process can add one.
void OutputFile::put_gzip_member() {
  constexpr int kLevel = 4;
  constexpr int kWithGzipHeader = 16;
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, unpacked_.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(unpacked_.data());
  stream.avail_in = static_cast<uInt>(unpacked_.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) {
    throw std::runtime_error(printable(path_) + ": cannot compress the file");
  }
  put({packed.data(), stream.total_out});
  unpacked_.clear();
}

void OutputFile::flush() {
  if (is_gzip_) {
    put_gzip_member();
  }
  if (std::fflush(file_.get()) != 0) {
    fail();
  }
}

void OutputFile::commit() {
  flush();
  if (is_kept(path_) && !hand_to_keeper(path_, fileno(file_.get()))) {
    fail();
  }
  if (destination_.empty()) {
    return;
  }
  if (kind_ == Kind::kResult) {
    InputGuard::note_replacement(path_);
  }
  const std::string unnamed = fmt::format("/proc/self/fd/{}", fileno(file_.get()));
  if (is_unnamed_ &&
      linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    fail();
  }
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    fail();
  }
  temporary_.clear();
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(),
                          printable(path_) + ": cannot write the file");
}

}  // namespace echelon
