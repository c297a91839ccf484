#include "formats/log/log_sacct_layout.hpp"

#include <algorithm>
#include <cctype>

#include "formats/log/sacct_values.hpp"
#include "io/line_reader.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

std::vector<std::string_view> words_between_blanks(std::string_view line) {
  std::vector<std::string_view> words = split(line, ' ');
  std::erase(words, "");
  return words;
}

/// What follows the first name in a header.
std::string_view first_delimiter_in(std::string_view header) {
  const auto is_of_name = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  const auto* const start = std::ranges::find_if_not(header, is_of_name);
  return {start, std::find_if(start, header.end(), is_of_name)};
}

/// XDMoD's releases differ in the QOS, and in what stands between ReqMem and Timelimit.
std::string xdmod_columns(const std::vector<std::string_view>& fields, bool has_qos) {
  const auto is_tres = [&](std::size_t at) {
    return fields[at].find('=') != std::string_view::npos;
  };
  std::string_view resources = "reqtres,alloctres";
  if (!has_qos && (is_tres(22) || fields[22].empty())) {
    resources = "reqgres,reqtres,alloctres";
  } else if (!has_qos && !is_tres(20)) {
    resources = "reqgres,reqtres";
  }
  return std::string("jobid,jobidraw,cluster,partition,")
      .append(has_qos ? "qos," : "")
      .append("account,group,gid,user,uid,submit,eligible,start,end,elapsed,exitcode,state,")
      .append("nnodes,ncpus,reqcpus,reqmem,")
      .append(resources)
      .append(",timelimit,nodelist,jobname");
}

}  // namespace

std::optional<SacctLayout> SacctLayout::of_header(std::string_view line) {
  const std::string_view delimiter = first_delimiter_in(trimmed(line));
  // Such as "||", which is more than a bar.
  if (trimmed(delimiter).size() > 1 && delimiter.find('"') == std::string_view::npos) {
    SacctLayout layout(Form::kDelimiter, delimiter);
    if (layout.take_names(split(layout.with_bars(line), '|')) && layout.leaves_no_doubt()) {
      return layout;
    }
  }
  for (const std::string_view separator : {"|", "\t", ";", ","}) {
    // sacct quotes nothing, so between its bars a quote is part of a name.
    SacctLayout layout(
        separator == "|" && !line.starts_with('"') ? Form::kBars : Form::kSpreadsheet, separator);
    if (layout.take_names(split(layout.with_bars(line), '|'))) {
      return layout;
    }
  }
  const bool is_aligned = trimmed(delimiter).empty();
  SacctLayout layout(is_aligned ? Form::kAligned : Form::kDelimiter, is_aligned ? " " : delimiter);
  const bool has_names = layout.take_names(is_aligned ? words_between_blanks(line)
                                                      : split(layout.with_bars(line), '|'));
  // sacct's default columns lack Submit, and the message should say so.
  return has_names && (layout.leaves_no_doubt() || (layout.names_id() && layout.names("alloccpus")))
             ? std::optional(std::move(layout))
             : std::nullopt;
}

std::optional<SacctLayout> SacctLayout::of_xdmod_record(std::string_view line) {
  constexpr std::size_t kLeastXdmodFields = 25;
  const std::vector<std::string_view> fields = split(line, '|');
  if (fields.size() < kLeastXdmodFields || !sacct::is_id(fields[0]) || !sacct::is_id(fields[1])) {
    return std::nullopt;
  }
  for (const std::size_t submit : {9U, 10U}) {
    // Elapsed and ExitCode follow the four dates.
    if (parse_date(fields[submit]) && sacct::parse_duration(fields[submit + 4]) &&
        std::ranges::count(fields[submit + 5], ':') == 1) {
      SacctLayout layout(Form::kBars, "|");
      layout.take_names(split(xdmod_columns(fields, submit == 10), ','));
      return layout;
    }
  }
  return std::nullopt;
}

bool SacctLayout::take_names(const std::vector<std::string_view>& names_in_header) {
  for (const std::string_view name : names_in_header) {
    std::erase_if(columns_.emplace_back(lower_case(name)),
                  [](char c) { return c == ' ' || c == '_'; });
  }
  return columns_.size() > 1 && (names_id() || names("submit"));
}

bool SacctLayout::names(std::string_view column) const {
  return std::ranges::find(columns_, column) != columns_.end();
}

bool SacctLayout::leaves_no_doubt() const {
  return names("submit") &&
         (names_id() || names("alloccpus") || names("ncpus") || names("reqcpus"));
}

bool SacctLayout::take_dashes(std::string_view line) {
  const std::vector<std::string_view> dashes = words_between_blanks(line);
  if (form_ != Form::kAligned || !line.starts_with('-') || dashes.size() != columns_.size() ||
      line.find_first_not_of("- ") != std::string_view::npos) {
    return false;
  }
  widths_.clear();
  for (const std::string_view column : dashes) {
    widths_.push_back(column.size());
  }
  return true;
}

bool SacctLayout::is_cut(std::size_t column, std::string_view field) const {
  return column < widths_.size() && field.size() == widths_[column] && field.ends_with('+');
}

void SacctLayout::add_cell(std::string_view cell) {
  line_ += cell;
  std::replace(line_.end() - std::ssize(cell), line_.end(), '|', kBarInCell);
  line_ += '|';
}

void SacctLayout::read_quoted(std::string_view line) {
  // Few lines of a long log hold a quote, and the parser would add a quarter to their time.
  if (!is_in_quotes_ && line.find('"') == std::string_view::npos &&
      line.find('|') == std::string_view::npos) {
    line_ = line;
    std::ranges::replace(line_, separator_.front(), '|');
    return;
  }
  line_.resize(is_in_quotes_ ? line_.size() : 0);
  is_in_quotes_ = !parser_.read_line(line, [this](std::string_view cell) { add_cell(cell); });
  if (!is_in_quotes_) {
    line_.pop_back();
  }
}

void SacctLayout::read_delimited(std::string_view line) {
  line_.clear();
  for (std::size_t end = 0; (end = line.find(separator_)) != std::string_view::npos;) {
    add_cell(line.substr(0, end));
    line.remove_prefix(end + separator_.size());
  }
  add_cell(line);
  line_.pop_back();
}

void SacctLayout::read_aligned(std::string_view line) {
  line_.clear();
  bool is_aligned = !widths_.empty();
  for (const std::size_t width : widths_) {
    add_cell(line.substr(0, width));
    line.remove_prefix(std::min(width, line.size()));
    is_aligned = is_aligned && (line.empty() || line.starts_with(' '));
    line.remove_prefix(line.empty() ? 0 : 1);
  }
  line_.resize(is_aligned && trimmed(line).empty() ? line_.size() - 1 : 0);
}

std::string_view SacctLayout::with_bars(std::string_view line) {
  switch (form_) {
    case Form::kBars:
      return line;
    case Form::kSpreadsheet:
      read_quoted(line);
      break;
    case Form::kDelimiter:
      read_delimited(line);
      break;
    case Form::kAligned:
      read_aligned(line);
      break;
  }
  return line_;
}

DateOrder SacctLayout::date_order_in(std::string_view head) const {
  SacctLayout scout(form_, separator_);
  scout.widths_ = widths_;
  for (const std::string_view line : split(head, line_end_of(head))) {
    const std::vector<std::string_view> fields = split(scout.with_bars(line), '|');
    for (std::size_t at = 0; fields.size() == columns_.size() && at < fields.size(); ++at) {
      const bool is_date =
          columns_[at] == "submit" || columns_[at] == "start" || columns_[at] == "end";
      if (const DateOrder order = is_date ? order_shown_by(fields[at]) : DateOrder::kUnknown;
          order != DateOrder::kUnknown) {
        return order;
      }
    }
  }
  return DateOrder::kUnknown;
}

}  // namespace echelon
