#pragma once

#include <string_view>
#include <vector>

#include "formats/log/log_reader.hpp"

namespace echelon {

/// The "key=value" pairs of a record in the accounting of PBS or Torque. Its faults go to `log`.
class PbsAttributes {
 public:
  /// `text` must outlive this.
  PbsAttributes(std::string_view text, LogReader& log);

  /// Of the first of the keys that the record has, in any letter case; empty if it has none.
  std::string_view text(std::initializer_list<std::string_view> keys) const;
  std::optional<double> number(std::initializer_list<std::string_view> keys) const;
  /// Seconds, or "[[DD:]HH:]MM:SS".
  std::optional<double> duration(std::string_view key) const;

  struct Needs {
    double cores = -1;
    JobRequest request;
  };
  Needs needs() const;

 private:
  Bytes size(std::string_view key) const;
  Owner owner() const;
  void note_left_out() const;

  LogReader& log_;
  std::vector<std::pair<std::string_view, std::string_view>> pairs_;
};

}  // namespace echelon
