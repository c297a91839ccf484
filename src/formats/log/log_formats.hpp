#pragma once

#include "formats/log/line_log.hpp"

namespace echelon {

LineFormat swf_format();
LineFormat grid_engine_format();
LineFormat sacct_format();
LineFormat pbs_format();
LineFormat lsf_format();

/// Of a log that is one JSON document.
struct JsonFormat {
  /// Whether such a file could start so.
  bool (*starts_with)(std::string_view head);
  std::unique_ptr<LogReader> (*open)(InputFile file, Warnings& warnings);
};

JsonFormat sacct_json_format();
JsonFormat batsim_format();

/// Whether this part of a JSON text has the key, at any depth.
bool shows_json_key(std::string_view text, std::string_view key);

}  // namespace echelon
