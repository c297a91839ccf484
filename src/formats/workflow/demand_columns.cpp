#include "formats/workflow/demand_columns.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "io/any_case.hpp"
#include "io/heading.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kCoreHeadings =
    std::to_array<std::string_view>({"cores", "corecount", "ncores", "cpus", "ncpus", "threads"});
constexpr auto kGpuHeadings = std::to_array<std::string_view>({"gpus", "gpucount", "ngpus", "gpu"});
constexpr auto kSpanHeadings = std::to_array<std::string_view>(
    {"spanshosts", "spanhosts", "spans", "span", "multinode", "mpi"});
constexpr auto kNodeHeadings = std::to_array<std::string_view>({"nodes", "nnodes"});

/// What follows the word in "Memory (GB)" or "mem_mb"; nothing for the heading of something else.
std::optional<std::string> unit_in_memory_heading(std::string_view cell) {
  std::string text = lower_case(cell);
  std::erase_if(text, [](unsigned char c) { return std::isalpha(c) == 0; });
  for (const std::string_view word : {"memoryin", "memory", "mem", "ram"}) {
    if (text.starts_with(word)) {
      return text.ends_with("bytes") && text.size() == word.size() + 5 ? "b"
                                                                       : text.substr(word.size());
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_blank_cell(std::string_view cell) {
  return cell.empty() || cell == "-" || same_in_any_case(cell, "NA") ||
         same_in_any_case(cell, "N/A");
}

std::string field_name(std::string_view heading) {
  std::string name = lower_case(heading);
  std::ranges::replace(name, ' ', '_');
  return name;
}

DemandColumns::DemandColumns(const Sheet& sheet, std::size_t header)
    : sheet_(sheet),
      cores_(headed_column(sheet, header, kCoreHeadings)),
      gpus_(headed_column(sheet, header, kGpuHeadings)),
      spans_(headed_column(sheet, header, kSpanHeadings)),
      nodes_(headed_column(sheet, header, kNodeHeadings)) {
  for (std::size_t column = 0; column < sheet.width(header) && !memory_; ++column) {
    if (const std::optional<std::string> unit =
            unit_in_memory_heading(sheet.cell(header, column))) {
      memory_unit_ = unit->empty() ? std::nullopt
                                   : parse_memory('1' + *unit, Bytes(1), SizePrefixes::kDecimal);
      memory_ = unit->empty() || memory_unit_ ? std::optional(column) : std::nullopt;
    }
  }
}

std::size_t DemandColumns::count() const {
  const std::array columns{cores_, gpus_, spans_, nodes_, memory_};
  return static_cast<std::size_t>(
      std::ranges::count_if(columns, [](const auto& column) { return column.has_value(); }));
}

std::optional<std::string_view> DemandColumns::cell(std::size_t row,
                                                    std::optional<std::size_t> column) const {
  const std::string_view text = column ? sheet_.cell(row, *column) : "";
  return is_blank_cell(text) ? std::nullopt : std::optional(text);
}

double DemandColumns::number(std::size_t row, std::string_view cell, std::string_view what) const {
  const std::optional<double> value = parse_number(with_decimal_point(cell));
  if (!value) {
    sheet_.reject(
        row, fmt::format("{} is not a number of {}{}", in_quotes(cell), what, comma_advice(cell)));
  }
  return *value;
}

Bytes DemandColumns::memory(std::size_t row, std::string_view cell, Warnings& warnings) const {
  const std::string text = with_decimal_point(cell);
  const std::optional<Bytes> size =
      parse_memory(text, memory_unit_.value_or(Bytes(1)), SizePrefixes::kDecimal);
  if (!size || *size < Bytes()) {
    sheet_.reject(row, fmt::format("{} is not a size of memory, such as 4GB, 4GiB or 500M{}",
                                   in_quotes(cell), comma_advice(cell)));
  }
  if (!memory_unit_ && parse_number(text) && *size > Bytes() && *size < kMebibyte) {
    warnings.add(sheet_.path(), sheet_.line(row),
                 "memory without a unit is taken as bytes; write 4GB, or head the column "
                 "'memory (GB)'");
  }
  return *size;
}

bool DemandColumns::is_yes(std::size_t row, std::string_view cell) const {
  const std::string word = lower_case(cell);
  const bool is_true = word == "yes" || word == "y" || word == "true" || word == "1";
  if (!is_true && word != "no" && word != "n" && word != "false" && word != "0") {
    sheet_.reject(row, "whether a task spans hosts is yes or no, not " + in_quotes(cell));
  }
  return is_true;
}

StatedDemand DemandColumns::at(std::size_t row, Warnings& warnings) const {
  const Amounts amounts(sheet_.path(), warnings);
  const Line line = sheet_.line(row);
  StatedDemand demand;
  if (const auto text = cell(row, cores_)) {
    demand.cores = amounts.cores(number(row, *text, "cores"), line);
  }
  if (const auto text = cell(row, gpus_)) {
    demand.gpus = amounts.gpus(number(row, *text, "GPUs"), line);
  }
  if (const auto text = cell(row, memory_)) {
    demand.memory = amounts.memory(memory(row, *text, warnings), line);
  }
  if (const auto text = cell(row, nodes_)) {
    demand.spans_hosts = number(row, *text, "nodes") > 1;
  }
  if (const auto text = cell(row, spans_)) {
    demand.spans_hosts = is_yes(row, *text);
  }
  return demand;
}

}  // namespace echelon
