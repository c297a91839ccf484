#include "io/sheet_times.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
// Keeps every sum and product of times and speeds finite.
constexpr double kLongestCellTime = 1e24;

char other_mark(char mark) {
  return mark == '.' ? ',' : '.';
}

/// The length of the mark between thousands that `text` starts with, or zero.
std::size_t group_mark_length(std::string_view text, char decimal_mark) {
  constexpr auto kMarks =
      std::to_array<std::string_view>({".", ",", " ", "'", "\u00A0", "\u202F", "\u2019"});
  for (const std::string_view mark : kMarks) {
    if (text.starts_with(mark) && mark.front() != decimal_mark) {
      const std::string_view group = text.substr(mark.size());
      return std::min(group.find_first_not_of(kDecimalDigits), group.size()) == 3 ? mark.size() : 0;
    }
  }
  return 0;
}

/// With a decimal point, and without marks between thousands.
std::string plain_spelling(std::string_view cell, char decimal_mark) {
  const std::size_t sign = cell.starts_with('-') || cell.starts_with('+') ? 1 : 0;
  const std::size_t lead = std::min(cell.find_first_not_of(kDecimalDigits, sign), cell.size());
  std::string text(cell.substr(0, lead));
  cell.remove_prefix(lead);
  if (lead > sign && lead <= sign + 3 && text[sign] != '0') {
    // In "1 234,567" the comma can only mark decimals.
    const bool groups_by_sign = cell.starts_with(other_mark(decimal_mark));
    while (const std::size_t mark = group_mark_length(cell, decimal_mark)) {
      if (cell.starts_with(other_mark(decimal_mark)) != groups_by_sign) {
        break;
      }
      text += cell.substr(mark, 3);
      cell.remove_prefix(mark + 3);
    }
  }
  for (const char c : cell) {
    text += decimal_mark == ',' && (c == ',' || c == '.') ? other_mark(c) : c;
  }
  return text;
}

std::optional<Seconds> clock_time(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 3) {
    return std::nullopt;
  }
  // Slurm puts days in front: 1-02:00:00.
  const std::vector<std::string_view> front = split(parts[0], '-');
  const auto days = front.size() == 2 ? parse_count(front[0]) : std::optional<std::uint64_t>(0);
  const auto hours = parse_count(front.size() == 2 ? front[1] : parts[0]);
  const auto minutes = parse_count(parts[1]);
  const auto seconds = parse_number(parts[2]);
  if (!days || !hours || !minutes || !seconds || *minutes >= 60 || *seconds < 0 || *seconds >= 60) {
    return std::nullopt;
  }
  return Seconds((static_cast<double>(*days) * 86400) + (static_cast<double>(*hours) * 3600) +
                 static_cast<double>(*minutes * 60) + *seconds);
}

/// As Nextflow writes it: "1h 2m 3s".
std::optional<Seconds> summed_time(std::string_view text) {
  Seconds total;
  for (const std::string_view part : split(text, ' ')) {
    const std::optional<Seconds> time = parse_time(part);
    if (!time || parse_number(part) || *time < Seconds()) {
      return std::nullopt;
    }
    total += *time;
  }
  return total;
}

std::optional<Seconds> cell_time(std::string_view cell, char decimal_mark,
                                 Seconds unit = Seconds(1)) {
  std::string text = lower_case(plain_spelling(cell, decimal_mark));
  // Each cell is tried with both marks, and the wrong one mostly ends here.
  if (text.find(',') != std::string::npos) {
    return std::nullopt;
  }
  if (const std::optional<double> number = parse_number(text)) {
    return unit * *number;
  }
  if (text.ends_with("min") || text.ends_with("sec")) {
    text.resize(text.size() - 2);
  }
  if (text.find(':') != std::string::npos) {
    return clock_time(text);
  }
  const std::optional<Seconds> time = parse_time(text);
  return time ? time : summed_time(text);
}

}  // namespace

bool looks_like_time(std::string_view cell) {
  return cell_time(cell, '.') || cell_time(cell, ',');
}

SheetTimes::SheetTimes(const Sheet& sheet, std::size_t first_row, IdRange<std::size_t> columns,
                       Warnings& warnings)
    : sheet_(sheet), warnings_(warnings) {
  for (std::size_t row = first_row; row < sheet.rows(); ++row) {
    for (std::size_t column = columns.front();
         columns.contains(column) && column < sheet.width(row); ++column) {
      const std::string_view cell = sheet.cell(row, column);
      if (cell.find_first_of(".,") != std::string_view::npos) {
        const bool fits_point = cell_time(cell, '.').has_value();
        const bool fits_comma = cell_time(cell, ',').has_value();
        has_decimal_point_ |= fits_point && !fits_comma;
        has_decimal_comma_ |= fits_comma && !fits_point;
      }
    }
  }
}

// For a cell that reads both ways, such as 1,234 or 1.234, in which `mark` stands.
char SheetTimes::decimal_mark(std::size_t row, std::string_view cell, char mark) const {
  const auto warn = [&](std::string_view what) {
    warnings_.add(sheet_.path(), sheet_.line(row), what);
  };
  if (has_decimal_point_ != has_decimal_comma_) {
    const char decimal = has_decimal_point_ ? '.' : ',';
    if (decimal != mark) {
      warn(fmt::format("1{}234 is read as 1234, as other cells have the decimal mark '{}'", mark,
                       decimal));
    }
    return decimal;
  }
  if (mark == '.' && !has_decimal_comma_) {
    if (sheet_.separator() == ';') {
      warn("the point in a number such as 1.234 is read as a decimal point");
    }
    return '.';
  }
  sheet_.reject(row, fmt::format("{} is ambiguous; write {} if the mark separates thousands, or "
                                 "{} if it is a decimal mark",
                                 in_quotes(cell), plain_spelling(cell, other_mark(mark)),
                                 plain_spelling(cell, mark).insert(cell.find(mark) + 4, "0")));
}

Seconds SheetTimes::at(std::size_t row, std::size_t column, Seconds unit) const {
  const std::string_view cell = sheet_.cell(row, column);
  std::optional<Seconds> time = cell_time(cell, '.', unit);
  if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string_view::npos) {
    const std::optional<Seconds> with_comma = cell_time(cell, ',', unit);
    if (!time ||
        (with_comma && *with_comma != *time && decimal_mark(row, cell, cell[mark]) == ',')) {
      time = with_comma;
    }
  }
  if (!time) {
    sheet_.reject(row,
                  fmt::format("{} in column {} is not a time; write one such as 90, 1.5, 2h or "
                              "1:30:00",
                              in_quotes(cell), column + 1));
  }
  if (*time < Seconds() || time->value() > kLongestCellTime) {
    sheet_.reject(row, fmt::format("the time {} in column {} is {}", in_quotes(cell), column + 1,
                                   *time < Seconds() ? "negative" : "above the limit of 1e24"));
  }
  return *time;
}

}  // namespace echelon
