#include "support/csv.hpp"

#include <stdexcept>

#include <csv.h>

#include "support/files.hpp"

namespace echelon::test {
namespace {

using CsvLines = std::vector<std::vector<std::string>>;

/// Strictly as RFC 4180 says, unlike the program's own reading.
CsvLines csv_lines(const std::string& text) {
  const auto add_field = [](void* field, std::size_t size, void* lines) {
    static_cast<CsvLines*>(lines)->back().emplace_back(static_cast<const char*>(field), size);
  };
  const auto add_line = [](int, void* lines) { static_cast<CsvLines*>(lines)->emplace_back(); };
  CsvLines lines(1);
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_REPALL_NL);
  csv_set_space_func(&parser, [](unsigned char) { return 0; });
  const std::size_t taken =
      csv_parse(&parser, text.data(), text.size(), add_field, add_line, &lines);
  csv_free(&parser);
  if (taken < text.size()) {
    throw std::runtime_error("a stray quote in CSV");
  }
  lines.pop_back();
  return lines;
}

}  // namespace

std::vector<CsvRow> read_csv(const std::string& path) {
  const auto lines = csv_lines(read_file(path));
  std::vector<CsvRow> rows;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    CsvRow& row = rows.emplace_back();
    for (std::size_t field = 0; field < lines[line].size(); ++field) {
      row[lines.front().at(field)] = lines[line][field];
    }
    if (row.size() != lines.front().size()) {
      throw std::runtime_error(path + ": a field is missing, or a heading appears twice");
    }
  }
  return rows;
}

std::vector<std::string> csv_column(const std::vector<CsvRow>& rows, const std::string& heading) {
  std::vector<std::string> fields;
  fields.reserve(rows.size());
  for (const CsvRow& row : rows) {
    fields.push_back(row.at(heading));
  }
  return fields;
}

}  // namespace echelon::test
