#include "io/input_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <vector>

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <zlib.h>

#include "io/diagnostics.hpp"
#include "io/input_guard.hpp"
#include "io/limits.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"
#include "model/table_allocator.hpp"

namespace echelon {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{1} << 16U;
constexpr std::size_t kChunk = std::size_t{1} << 18U;

struct BinaryFormat {
  std::string_view start;
  std::string_view cause;
};

constexpr auto kBinaryFormats = std::to_array<BinaryFormat>({
    {"PK\x03\x04", "this is a zip archive or a spreadsheet; unpack it, or save it as text"},
    {"\xD0\xCF\x11\xE0", "this is an Office document; save it as text"},
    {"\x1F\x8B", "this is packed with gzip twice; unpack it once"},
    {"BZh", "this is packed with bzip2; unpack it, or use gzip"},
    {"\xFD\x37zXZ", "this is packed with xz; unpack it, or use gzip"},
    {"\x28\xB5\x2F\xFD", "this is packed with zstd; unpack it, or use gzip"},
});

std::string similar_file(const std::filesystem::path& missing) {
  constexpr std::size_t kMostFilesSeen = 10'000;
  const std::filesystem::path folder = missing.parent_path();
  std::error_code error;
  std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error);
  std::vector<std::string> names;
  for (; entry != end(entry) && names.size() < kMostFilesSeen; entry.increment(error)) {
    if (entry->is_regular_file(error)) {
      names.push_back(entry->path().filename());
    }
  }
  std::ranges::sort(names);
  return did_you_mean(missing.filename().string(), names);
}

[[noreturn]] void refuse_size(const std::string& path, std::size_t most_bytes) {
  refuse(
      path, kWholeFile,
      fmt::format("the file holds more than the limit of {} MiB", most_bytes / limits::kMebibyte));
}

/// Null where there is no byte-order mark and the text is not UTF-16.
const char* encoding_of(std::string_view head) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(
      head.data(), static_cast<std::int32_t>(head.size()), nullptr, &status);
  if (marked != nullptr || head.size() < 2 || (head[0] == '\0') == (head[1] == '\0')) {
    return marked;
  }
  // Text in our formats starts with an ASCII character, which has a zero byte in UTF-16.
  return head[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
}

void use_line_feeds(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') {
      text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
  }
  text.resize(kept);
}

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)),
      file_(gzopen(path_.c_str(), "rb"), gzclose),
      converter_(nullptr, ucnv_close) {
  if (!file_) {
    const int error = errno;
    refuse(path_, kWholeFile,
           fmt::format("cannot open the file: {}{}", std::strerror(error),
                       error == ENOENT ? similar_file(path_) : ""));
  }
  InputGuard::note_input(path_);
  ready_ = read_chunk();
  if (const char* encoding = encoding_of(ready_);
      encoding != nullptr && !ready_.starts_with(kByteOrderMark)) {
    UErrorCode status = U_ZERO_ERROR;
    converter_.reset(ucnv_open(encoding, &status));
    ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    if (status > U_ZERO_ERROR) {
      refuse(path_, kWholeFile,
             fmt::format("this system cannot read {}; save the file as UTF-8", encoding));
    }
    ready_ = transcoded(ready_);
  }
  if (ready_.starts_with(kByteOrderMark)) {
    ready_.erase(0, kByteOrderMark.size());
  }
}

void InputFile::require_text() const {
  for (const BinaryFormat& format : kBinaryFormats) {
    if (ready_.starts_with(format.start)) {
      refuse(path_, kWholeFile, format.cause);
    }
  }
  // Some programs end their text with zero bytes, and a stray one may sit in a name.
  const std::string_view head =
      std::string_view(ready_).substr(0, ready_.find_last_not_of('\0') + 1);
  if (std::ranges::count(head, '\0') > 1 || (head.empty() && !ready_.empty())) {
    refuse(path_, kWholeFile, "this is not text: it holds zero bytes");
  }
}

std::size_t InputFile::read(std::span<char> buffer) {
  if (ready_.empty() && !converter_) {
    return read_bytes(buffer);
  }
  if (ready_.empty()) {
    ready_ = transcoded(read_chunk());
  }
  const std::size_t count = ready_.copy(buffer.data(), buffer.size());
  ready_.erase(0, count);
  return count;
}

std::string InputFile::read_chunk() {
  std::string bytes(kHeadBytes, '\0');
  bytes.resize(read_bytes(bytes));
  return bytes;
}

std::string InputFile::transcoded(std::string_view bytes) {
  std::u16string units(2 * kHeadBytes, u'\0');
  char16_t* end = units.data();
  const char* next = bytes.data();
  const bool is_last = bytes.size() < kHeadBytes;
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &end, end + units.size(), &next, bytes.end(), nullptr,
                 static_cast<UBool>(is_last), &status);
  if (status > U_ZERO_ERROR) {
    refuse(path_, kWholeFile, "the file starts like UTF-16 text but is cut short or is not text");
  }
  std::string text;
  return icu::UnicodeString(units.data(), static_cast<std::int32_t>(end - units.data()))
      .toUTF8String(text);
}

std::size_t InputFile::read_bytes(std::span<char> buffer) {
  const int count = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) {
    refuse(path_, kWholeFile, fmt::format("cannot read the file: {}", std::strerror(errno)));
  }
  if (error != Z_OK) {
    refuse(path_, kWholeFile, "the gzip data is damaged or cut short");
  }
  bytes_read_ += static_cast<std::size_t>(count);
  // A pipe has no offset.
  if (const auto packed = bytes_read_ > limits::kGzipFreeBytes ? gzoffset(file_.get()) : -1;
      packed > 0 && bytes_read_ / limits::kGzipRatio > static_cast<std::size_t>(packed)) {
    refuse(path_, kWholeFile,
           fmt::format("the gzip data grows more than the limit of {} times; if that is meant, "
                       "unpack it first",
                       limits::kGzipRatio));
  }
  return static_cast<std::size_t>(count);
}

char TextFile::first_character() const {
  const std::string_view content = trimmed(text);
  return content.empty() ? '\0' : content.front();
}

void TextFile::require_at_most(std::size_t bytes) const {
  if (text.size() > bytes) {
    refuse_size(path, bytes);
  }
}

TextFile read_text_file(InputFile input, std::size_t most_bytes) {
  input.require_text();
  TextFile file{input.path(), {}};
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file.path, unknown);
  if (!unknown && !input.was_utf16()) {
    if (size > most_bytes) {
      refuse_size(file.path, most_bytes);
    }
    file.text.reserve(size);
    if (size > 4 * limits::kMebibyte) {
      advise_huge_pages(file.text.data(), size);
    }
  }
  std::vector<char> chunk(kChunk);
  while (const std::size_t count = input.read(chunk)) {
    if (file.text.size() + count > most_bytes) {
      refuse_size(file.path, most_bytes);
    }
    try {
      file.text.append(chunk.data(), count);
    } catch (const std::bad_alloc&) {
      refuse(file.path, kWholeFile,
             fmt::format("the file holds more than the {} MiB that fit in memory",
                         file.text.size() / limits::kMebibyte));
    }
  }
  use_line_feeds(file.text);
  if (trimmed(file.text).empty()) {
    refuse(file.path, kWholeFile, "the file is empty");
  }
  return file;
}

TextFile read_text_file(InputFile input) {
  return read_text_file(std::move(input), limits::kFileBytes);
}

std::string path_beside(const std::string& file, std::string_view name) {
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  std::string with_slashes(name);
  std::ranges::replace(with_slashes, '\\', '/');
  std::error_code ignored;
  const bool needs_slashes = with_slashes != name &&
                             !std::filesystem::exists(folder / name, ignored) &&
                             std::filesystem::exists(folder / with_slashes, ignored);
  return folder / (needs_slashes ? with_slashes : name);
}

}  // namespace echelon
