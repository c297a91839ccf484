#pragma once

#include "formats/log/log_reader.hpp"

namespace echelon {

/// A record of Grid Engine's accounting, in either of its forms. "NONE" is as good as empty.
struct GridEngineRecord {
  std::string_view queue;
  std::string_view group;
  std::string_view owner;
  std::string_view project;
  std::string_view environment;
  std::string_view category;  ///< The job's options, such as "-l h_rt=60,mem_free=4G".
  std::string_view parallel_task;
  std::uint64_t number = 0;
  double array_task = 0;
  double slots = 0;
  // In seconds, milliseconds or microseconds.
  double submit = 0;
  double start = 0;
  double end = 0;
};

/// Answers as LogReader::read_entry() does.
std::optional<LogReader::Entry> grid_engine_job(const GridEngineRecord& record, LogReader& log);

}  // namespace echelon
