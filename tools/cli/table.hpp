#pragma once

#include <string>
#include <vector>

namespace echelon::cli {

/// Columns of text: the first `text_columns` flush left, the others flush right.
class Table {
 public:
  explicit Table(std::size_t text_columns = 1) : text_columns_(text_columns) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  std::string text() const;

 private:
  std::size_t text_columns_;
  std::vector<std::vector<std::string>> rows_;
};

/// With commas between the thousands.
std::string grouped(double value, int decimals = 0);
template <class Number>
std::string count(Number value) {
  return grouped(static_cast<double>(value));
}
/// "1 run", "1,200 runs".
std::string count(std::size_t number, std::string_view noun);
std::string percent(double share);
/// Seconds with at least four significant digits.
std::string seconds(double value);
/// With a decimal prefix: "12.3 kB".
std::string scaled(double value, std::string_view unit);

}  // namespace echelon::cli
