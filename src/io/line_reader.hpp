#pragma once

#include <optional>

#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// What ends the lines of a file that starts so: a line feed, unless most end in a carriage
/// return alone.
char line_end_of(std::string_view head);

/// The lines of a file of any size, one at a time.
class LineReader {
 public:
  explicit LineReader(InputFile file)
      : file_(std::move(file)), line_end_(line_end_of(file_.peek())) {}

  /// Without its line end, and valid until the next call. Throws InputError.
  std::optional<std::string_view> next();

  /// The start of the file. Call it before next().
  std::string_view head() const { return file_.peek(); }
  const std::string& path() const { return file_.path(); }
  /// Of the line last given.
  Line line() const { return Line{line_}; }
  [[noreturn]] void reject(std::string_view cause) const { refuse(path(), line(), cause); }

 private:
  InputFile file_;
  char line_end_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_ = 0;
};

}  // namespace echelon
