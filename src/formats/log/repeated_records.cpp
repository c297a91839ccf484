#include "formats/log/repeated_records.hpp"

#include <map>
#include <tuple>

#include <fmt/core.h>

#include "io/plural.hpp"

namespace echelon {
namespace {

bool is_accounting(const LogHeader& header) {
  return header.format != "swf" && header.format != "batsim";
}

bool asks_the_same(const LogRecord& one, const LogRecord& other) {
  return one.request && other.request ? *one.request == *other.request
                                      : one.request == other.request;
}

}  // namespace

bool RepeatWatch::may_repeat(const LogRecord& record, const LogHeader& header) {
  if (record.submit != submit_) {
    submit_ = record.submit;
    ids_.clear();
  }
  return is_accounting(header) && !ids_.emplace(record.id.number, record.id.part).second;
}

void drop_repeats(std::vector<LogRecord>& records, LogHeader& header, const std::string& path,
                  Warnings& warnings) {
  if (!is_accounting(header)) {
    return;
  }
  using Run = std::tuple<std::uint64_t, std::uint32_t, char, float, double, std::uint32_t>;
  std::map<Run, const LogRecord*> submitted_together;
  std::string first_id;
  for (LogRecord& record : records) {
    if (!submitted_together.empty() &&
        submitted_together.begin()->second->submit != record.submit) {
      submitted_together.clear();
    }
    const auto [earlier, is_new] =
        submitted_together.emplace(Run(record.id.number, record.id.part, record.id.separator,
                                       record.wait, record.runtime.value(), record.cores),
                                   &record);
    if (!is_new && asks_the_same(*earlier->second, record)) {
      first_id = first_id.empty() ? record.id.text() : first_id;
      record.cores = 0;
    }
  }
  const std::size_t repeats =
      std::erase_if(records, [](const LogRecord& record) { return record.cores == 0; });
  if (repeats > 0) {
    header.skipped["a repeat of an earlier record"] = repeats;
    warnings.add(
        path, kWholeFile,
        fmt::format("{} skipped for repeating an earlier one, as when exports overlap; the "
                    "first is of job {}",
                    counted(repeats, "record is", "records are"), first_id));
  }
}

}  // namespace echelon
