#pragma once

#include "formats/log/log_reader.hpp"
#include "io/line_reader.hpp"

namespace echelon {

/// A log with a record on each line.
class LineLog : public LogReader {
 public:
  LineLog(std::string format, LineReader lines, Warnings& warnings)
      : LogReader(std::move(format), lines.path(), warnings), lines_(std::move(lines)) {}

  /// Makes the lines above this one a title, but for comments.
  void start_at(Line line) { first_line_ = line; }

  Line line() const final { return line_; }

 protected:
  /// Gets each line that is not blank, and answers as read_entry() does.
  virtual std::optional<Entry> parse(std::string_view line) = 0;
  /// Called after the last line.
  virtual void finish() {}

  /// The start of the file. Call it before the first line is read.
  std::string_view head() const { return lines_.head(); }
  // For records that go on in further lines. Each makes the lines given before invalid.
  std::optional<std::string_view> next_line();
  /// What next_line() will give.
  std::optional<std::string_view> look_ahead();

 private:
  bool advance() final;
  std::optional<Entry> read_entry() final;

  LineReader lines_;
  Line first_line_{1};
  Line line_{};
  std::string_view text_;
  bool has_looked_ahead_ = false;
  std::optional<std::string_view> ahead_;
};

/// A spreadsheet writes the separators of an empty row.
bool is_blank_row(std::string_view line);
/// A record whose first cell a spreadsheet has spoilt starts with '#' too, and is no comment.
bool is_hash_comment(std::string_view line);
bool is_log_comment(std::string_view line);

struct LineFormat {
  /// Whether a file of this format could have this as its first line that is no comment. Below a
  /// title, the line must leave no doubt.
  bool (*starts_with)(std::string_view line, bool is_below_title);
  std::unique_ptr<LineLog> (*open)(LineReader lines, Warnings& warnings);
};

template <class Reader>
std::unique_ptr<LineLog> open_lines(LineReader lines, Warnings& warnings) {
  return std::make_unique<Reader>(std::move(lines), warnings);
}

}  // namespace echelon
