#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace echelon::cli {

/// What a command says, for a program that calls it and is no terminal.
struct Audience {
  std::string printed;
  std::string tables;  ///< The result as text, even under --json.
  std::vector<std::string> warnings;
};

/// While this is set, it takes the place of standard output and of the log's warnings.
Audience*& audience();

/// Sets up the logger "echelon" on standard error. Throws InputError for an unknown level.
void start_logging(std::string_view level);
/// Whether the log tells more than warnings and errors.
bool is_log_detailed();
void log_warnings(const std::vector<std::string>& warnings);

/// Writes to standard output, and throws if that fails.
void print(std::string_view text);

/// A line on standard error that rewrites itself. It shows only on a terminal, only after the
/// first second, and only while no log competes for the screen.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Empty if nothing would show.
  const std::function<void(std::string_view)>& printer() const { return printer_; }

 private:
  std::function<void(std::string_view)> printer_;
};

}  // namespace echelon::cli
