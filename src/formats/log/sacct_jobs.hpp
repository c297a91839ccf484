#pragma once

#include <span>

#include "formats/log/log_reader.hpp"

namespace echelon {

/// What a row of sacct's table means, whatever form the file has.
class SacctJobs {
 public:
  struct Table {
    std::vector<std::string> columns;  ///< As SacctLayout spells them.
    DateOrder date_order = DateOrder::kUnknown;
    bool has_dates_in_utc = false;
  };

  /// Throws InputError if a column is missing. `log` gets the messages, and must outlive this.
  SacctJobs(LogReader& log, Table table);

  /// Whether a job depends on what this column holds.
  static bool reads(std::string_view column);

  /// `row` has a field for each column. Answers as LogReader::read_entry() does.
  std::optional<LogReader::Entry> read(std::span<const std::string_view> row);

 private:
  std::size_t position(std::string_view column) const;
  bool has(std::string_view column) const { return position(column) < table_.columns.size(); }
  /// Empty where the column is absent.
  std::string_view text(std::string_view column) const;
  template <class Parse>
  std::optional<double> value(std::string_view column, const Parse& parse,
                              std::string (*advice)(std::string_view) = nullptr) const;
  std::optional<double> moment(std::string_view column) const;

  bool is_step() const;
  double cores() const;
  double runtime(std::optional<double> start, double cores) const;
  std::shared_ptr<const JobRequest> request(double cores);
  void note_clock_and_cluster();
  [[noreturn]] void reject_id() const;

  LogReader& log_;
  Table table_;
  std::string_view id_column_;  ///< Empty if there is none.
  std::vector<std::size_t> request_columns_;
  std::span<const std::string_view> row_;
  std::string key_;
  std::string first_cluster_;
};

}  // namespace echelon
