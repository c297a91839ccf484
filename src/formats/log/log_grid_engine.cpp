#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/log/grid_engine_job.hpp"
#include "formats/log/json_records.hpp"
#include "formats/log/log_formats.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

// Positions count from 1, as in accounting(5).
constexpr std::size_t kQueue = 1;
constexpr std::size_t kGroup = 3;
constexpr std::size_t kOwner = 4;
constexpr std::size_t kJobNumber = 6;
constexpr std::size_t kPriority = 8;
constexpr std::size_t kSubmit = 9;
constexpr std::size_t kStart = 10;
constexpr std::size_t kEnd = 11;
constexpr std::size_t kFailed = 12;
constexpr std::size_t kProject = 32;
constexpr std::size_t kEnvironment = 34;
constexpr std::size_t kSlots = 35;
constexpr std::size_t kArrayTask = 36;
constexpr std::size_t kCategory = 40;
constexpr std::size_t kLeastFields = 43;

constexpr std::string_view kDigits = "0123456789";

/// A record's fields, less the surplus that colons in the job's name make.
std::vector<std::string_view> fields_of(std::string_view line) {
  std::vector<std::string_view> fields = split(line, ':');
  for (std::size_t surplus = 0; fields.size() >= kLeastFields + surplus; ++surplus) {
    const auto is_number = [&](std::size_t position) {
      return parse_number(fields[position - 1 + surplus]).has_value();
    };
    const double submit = parse_number(fields[kSubmit - 1 + surplus]).value_or(-1);
    // The submit time of a task within a parallel job is zero.
    if (std::ranges::all_of(std::array{kJobNumber, kPriority, kStart, kEnd}, is_number) &&
        (submit == 0 || submit > 1e5) &&
        parse_number(fields[kFailed - 1 + surplus]).value_or(0) < 1e5) {
      const auto name = fields.begin() + kOwner;
      fields.erase(name, name + static_cast<std::ptrdiff_t>(surplus));
      return fields;
    }
  }
  return {};
}

/// Whether a category that ended just before these fields would be followed as it should: by a
/// number, and then the id of a parallel task, which is none.
bool may_follow_category(std::span<const std::string_view> fields) {
  return fields.size() > 1 && parse_number(fields[0]) && !parse_number(fields[1]);
}

/// Whether the first field ends in the hours of a time such as "h_rt=1:30:00" or "h_rt=:30:".
bool ends_in_hours(std::span<const std::string_view> fields) {
  const std::size_t equals = fields[0].find_last_not_of(kDigits);
  if (fields.size() < 3 || equals == std::string_view::npos || fields[0][equals] != '=' ||
      fields[1].find_first_not_of(kDigits) != std::string_view::npos) {
    return false;
  }
  // More of the category may follow the seconds.
  const std::size_t after = fields[2].find_first_not_of(kDigits);
  return after == std::string_view::npos
             ? may_follow_category(fields.subspan(3))
             : std::string_view(", -").find(fields[2][after]) != std::string_view::npos;
}

/// How many of the fields, from the first, colons have made of the category.
std::size_t fields_of_category(std::span<const std::string_view> fields) {
  std::size_t count = 1;
  while (count < fields.size()) {
    if (ends_in_hours(fields.subspan(count - 1))) {
      count += 2;
    } else if (!parse_number(fields[count])) {
      ++count;
    } else {
      break;
    }
  }
  return count;
}

bool is_json_record(std::string_view line) {
  return line.starts_with('{') && shows_json_key(line, "job_number");
}

class GridEngineReader final : public LineLog {
 public:
  GridEngineReader(LineReader lines, Warnings& warnings)
      : LineLog("grid-engine", std::move(lines), warnings) {
    own_header().origin = 0;
  }

 private:
  std::optional<Entry> parse(std::string_view text) override {
    text = trimmed(text);
    if (is_hash_comment(text)) {
      return std::nullopt;
    }
    if (text.size() == 1) {
      warn("a line of one character is ignored, as it is by qacct");
      return std::nullopt;
    }
    return text.starts_with("{\"") || is_json_record(text) ? from_json(text) : from_colons(text);
  }

  std::optional<Entry> from_colons(std::string_view record) {
    const std::vector<std::string_view> fields = fields_of(record);
    if (fields.empty()) {
      reject(
          fmt::format("a Grid Engine record has at least {} fields, with times in fields {} to {}; "
                      "is the file truncated?",
                      kLeastFields, kSubmit, kEnd));
    }
    // Its time and type would pass for a queue and a host, and shift the owner.
    if (fields[1] == "acct" && parse_count(fields[0])) {
      reject("this is a record of Grid Engine's file 'reporting'; give the file 'accounting'");
    }
    const auto text = [&](std::size_t position) { return fields[position - 1]; };
    const std::span<const std::string_view> rest = std::span(fields).subspan(kCategory - 1);
    const std::size_t length = fields_of_category(rest);
    // The time spent waiting for I/O stands between them.
    const std::string_view task = length + 1 < rest.size() ? rest[length + 1] : "";
    return grid_engine_job({.queue = text(kQueue),
                            .group = text(kGroup),
                            .owner = text(kOwner),
                            .project = text(kProject),
                            .environment = text(kEnvironment),
                            .category = {rest.front().begin(), rest[length - 1].end()},
                            .parallel_task = parse_count(task) ? "" : task,
                            .number = parse_count(text(kJobNumber)).value_or(0),
                            .array_task = number(text(kArrayTask), "the array task"),
                            .slots = number(text(kSlots), "the number of slots"),
                            .submit = number(text(kSubmit), "the submit time"),
                            .start = number(text(kStart), "the start time"),
                            .end = number(text(kEnd), "the end time")},
                           *this);
  }

  std::optional<Entry> from_json(std::string_view text) {
    // The record's texts lie in the value.
    const auto [value, record] = read_json_record(*this, text, [](const JsonValue& job) {
      const auto name = [&](std::string_view key) {
        return job.find(key) == nullptr ? "" : job.at(key).text_view();
      };
      return std::pair(
          job, GridEngineRecord{.queue = name("qname"),
                                .group = name("group"),
                                .owner = name("owner"),
                                .project = name("project"),
                                .environment = name("granted_pe"),
                                .category = name("category"),
                                .parallel_task = name("pe_taskid"),
                                .number = parse_count(job.at("job_number").text_view()).value_or(0),
                                .array_task = parse_number(name("task_number")).value_or(0),
                                .slots = job.at("slots").number(),
                                .submit = job.at("submission_time").number(),
                                .start = job.at("start_time").number(),
                                .end = job.at("end_time").number()});
    });
    return grid_engine_job(record, *this);
  }
};

}  // namespace

LineFormat grid_engine_format() {
  return {[](std::string_view line, bool /*is_below_title*/) {
            return is_json_record(line) || !fields_of(line).empty();
          },
          open_lines<GridEngineReader>};
}

}  // namespace echelon
