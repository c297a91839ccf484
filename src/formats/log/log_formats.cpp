#include "formats/log/log_formats.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// Neither a damaged record nor the start of XML or JSON.
bool may_be_title(std::string_view line) {
  return line.find_first_of("0123456789-<{[") != 0 && std::ranges::count(line, ':') < 8;
}

struct LogStart {
  LineFormat format;
  Line line;  ///< Of the first record or the header.
};

std::optional<LogStart> start_of_log(std::string_view head) {
  bool has_swf_comment = false;
  std::size_t titles = 0;
  std::size_t number = 0;
  for (const std::string_view line : split(head, line_end_of(head))) {
    ++number;
    has_swf_comment = has_swf_comment || (titles == 0 && line.starts_with(';'));
    if (is_blank_row(line) || is_log_comment(line)) {
      continue;
    }
    for (const LineFormat& format :
         {pbs_format(), lsf_format(), sacct_format(), grid_engine_format(), swf_format()}) {
      if (format.starts_with(line, titles > 0)) {
        return LogStart{format, Line{number}};
      }
    }
    if (!may_be_title(line) || ++titles > limits::kTitleLines) {
      break;
    }
  }
  return has_swf_comment ? std::optional(LogStart{swf_format(), Line{1}}) : std::nullopt;
}

std::optional<JsonFormat> json_format_of(std::string_view head) {
  for (const JsonFormat& format : {sacct_json_format(), batsim_format()}) {
    if (trimmed(head).starts_with('{') && format.starts_with(head)) {
      return format;
    }
  }
  return std::nullopt;
}

}  // namespace

bool shows_json_key(std::string_view text, std::string_view key) {
  const std::string quoted = fmt::format("\"{}\"", key);
  for (std::size_t at = 0; (at = text.find(quoted, at)) != std::string_view::npos;) {
    at += quoted.size();
    if (trimmed(text.substr(at)).starts_with(':')) {
      return true;
    }
  }
  return false;
}

bool is_log(InputFile& file) {
  return json_format_of(file.peek()) || start_of_log(file.peek());
}

std::unique_ptr<LogReader> open_log(InputFile file, Warnings& warnings) {
  if (const std::optional<JsonFormat> format = json_format_of(file.peek())) {
    return format->open(std::move(file), warnings);
  }
  const std::optional<LogStart> start = start_of_log(file.peek());
  if (!start) {
    file.require_text();
    refuse(file.path(), Line{1}, fmt::format("this is {}", kNoLog));
  }
  std::unique_ptr<LineLog> reader = start->format.open(LineReader(std::move(file)), warnings);
  reader->start_at(start->line);
  return reader;
}

}  // namespace echelon
