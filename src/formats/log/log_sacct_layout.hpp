#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/csv.hpp"
#include "io/dates.hpp"

namespace echelon {

/// How a file holds sacct's table.
class SacctLayout {
 public:
  /// What with_bars() puts for a bar within a cell.
  static constexpr char kBarInCell = '\x1f';

  enum class Form : std::uint8_t {
    kBars,         ///< sacct -P
    kSpreadsheet,  ///< With the separator and the quotes of a spreadsheet that it went through.
    kDelimiter,    ///< sacct -P --delimiter
    kAligned,      ///< sacct without -P
  };

  /// Gives nothing unless the line names a column JobID, JobIDRaw or Submit, among others.
  static std::optional<SacctLayout> of_header(std::string_view line);
  /// Gives nothing unless the line is a job with the columns that XDMoD has sacct export.
  static std::optional<SacctLayout> of_xdmod_record(std::string_view line);

  /// In lower case and without blanks: "Job ID" is "jobid".
  const std::vector<std::string>& columns() const { return columns_; }
  Form form() const { return form_; }
  bool has_bars() const { return separator_ == "|"; }
  /// Whether the columns are those of no other kind of table.
  bool leaves_no_doubt() const;

  /// For the aligned form: takes the widths from the dashes below the header. False for any other
  /// line.
  bool take_dashes(std::string_view line);
  /// Whether a field of the aligned form ends in the plus that sacct puts for what does not fit.
  bool is_cut(std::size_t column, std::string_view field) const;

  /// The row that `line` starts or goes on with, as sacct -P would have written it. It is valid
  /// until the next call. A line that is not aligned as it should be becomes one field.
  std::string_view with_bars(std::string_view line);
  /// Whether that row goes on in the next line. Its last field is left empty until then.
  bool is_in_quotes() const { return is_in_quotes_; }

  /// What the first date that tells says, in the lines at the start of the file.
  DateOrder date_order_in(std::string_view head) const;

 private:
  SacctLayout(Form form, std::string_view separator)
      : form_(form), separator_(separator), parser_(separator.front()) {}

  /// Gives whether they are sacct's.
  bool take_names(const std::vector<std::string_view>& names_in_header);
  bool names(std::string_view column) const;
  bool names_id() const { return names("jobid") || names("jobidraw"); }
  void add_cell(std::string_view cell);
  void read_quoted(std::string_view line);
  void read_delimited(std::string_view line);
  void read_aligned(std::string_view line);

  Form form_;
  std::string separator_;
  bool is_in_quotes_ = false;
  CsvParser parser_;
  std::vector<std::string> columns_;
  std::vector<std::size_t> widths_;
  std::string line_;
};

}  // namespace echelon
