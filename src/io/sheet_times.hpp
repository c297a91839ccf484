#pragma once

#include "io/sheet.hpp"

namespace echelon {

/// Whether a cell is a time in any spelling that SheetTimes knows.
bool looks_like_time(std::string_view cell);

/// Reads the times in a part of a sheet: `1.5`, `1,5`, `1 234,5`, `90s`, `2h` or `1:30:00`. Whether
/// `1,234` is about one or about a thousand, it learns from the other cells of that part.
class SheetTimes {
 public:
  /// `sheet` and `warnings` must outlive it.
  SheetTimes(const Sheet& sheet, std::size_t first_row, IdRange<std::size_t> columns,
             Warnings& warnings);

  /// A bare number counts in `unit`. Throws InputError, for a negative time too.
  Seconds at(std::size_t row, std::size_t column, Seconds unit = Seconds(1)) const;

 private:
  char decimal_mark(std::size_t row, std::string_view cell, char mark) const;

  const Sheet& sheet_;
  Warnings& warnings_;
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

}  // namespace echelon
