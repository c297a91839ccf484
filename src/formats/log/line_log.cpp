#include "formats/log/line_log.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/text.hpp"

namespace echelon {

bool is_blank_row(std::string_view line) {
  return std::ranges::all_of(line, [](char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '|' || c == ';' || c == ',' ||
           c == '"';
  });
}

bool is_hash_comment(std::string_view line) {
  constexpr auto kSpreadsheetErrors = std::to_array<std::string_view>(
      {"#N/A", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#DIV/0!", "#NULL!"});
  return line.starts_with('#') && std::ranges::none_of(kSpreadsheetErrors, [&](auto error) {
           return line.starts_with(error);
         });
}

// A spreadsheet puts a comment in quotes if it holds the separator.
bool is_log_comment(std::string_view line) {
  return line.starts_with(';') || is_hash_comment(line) || line.starts_with("\";");
}

std::optional<std::string_view> LineLog::look_ahead() {
  if (!std::exchange(has_looked_ahead_, true)) {
    ahead_ = lines_.next();
  }
  return ahead_;
}

std::optional<std::string_view> LineLog::next_line() {
  const std::optional<std::string_view> next = look_ahead();
  has_looked_ahead_ = false;
  line_ = lines_.line();
  return next;
}

bool LineLog::advance() {
  const std::optional<std::string_view> next = next_line();
  text_ = next.value_or("");
  if (!next) {
    finish();
  }
  return next.has_value();
}

std::optional<LogReader::Entry> LineLog::read_entry() {
  if (is_blank_row(text_)) {
    return std::nullopt;
  }
  if (line_ < first_line_ && !is_log_comment(trimmed(text_))) {
    warn("a line above the log is taken for a title");
    return std::nullopt;
  }
  return parse(text_);
}

}  // namespace echelon
