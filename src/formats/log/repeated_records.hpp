#pragma once

#include <set>
#include <vector>

#include "formats/log/log_record.hpp"
#include "io/diagnostics.hpp"

namespace echelon {

// An export of a batch system's accounting holds every job that was there during its period, so
// exports that are joined repeat some. Other logs may number their jobs at will, and are left
// alone.

/// Tells whether records that come by submit time need drop_repeats().
class RepeatWatch {
 public:
  bool may_repeat(const LogRecord& record, const LogHeader& header);

 private:
  Seconds submit_;
  std::set<std::pair<std::uint64_t, std::uint32_t>> ids_;  ///< Of the jobs submitted then.
};

/// Keeps the first of the records that agree in everything. They are by submit time, and stay so.
void drop_repeats(std::vector<LogRecord>& records, LogHeader& header, const std::string& path,
                  Warnings& warnings);

}  // namespace echelon
