#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace echelon {

/// A file that appears under its name whole, on commit(), or not at all. A device or a pipe is
/// written directly. A child process may write and flush() it, and its parent commit() it. A name
/// that ends in ".gz" gets gzip.
class OutputFile {
 public:
  /// Only a record that Echelon keeps for itself may take the place of a file that was read.
  enum class Kind : std::uint8_t { kResult, kOwnRecord };

  /// Throws InputError if the file cannot be created there, or is an input.
  explicit OutputFile(std::string path, Kind kind = Kind::kResult);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // These throw std::system_error, on a full disk for one.
  void write(std::string_view text);
  void flush();
  void commit();

 private:
  void put(std::string_view bytes);
  void put_gzip_member();
  [[noreturn]] void fail() const;

  std::string path_;
  Kind kind_;
  std::string destination_;  ///< `path_` past any symbolic links; empty for a device or a pipe.
  std::string temporary_;
  bool is_unnamed_ = false;
  bool is_gzip_ = false;
  std::string unpacked_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace echelon
