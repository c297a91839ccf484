#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "formats/log/log_formats.hpp"
#include "formats/log/swf_request.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::size_t kStandardFields = 18;
constexpr std::size_t kLeastSwfFields = 5;
// A log that counts from its own start would need to run for ten years to get here.
constexpr double kLeastUnixTime = 3.2e8;

struct Fields {
  std::array<std::string_view, kStandardFields> texts;
  std::size_t count = 0;

  Fields(std::string_view line, char separator) {
    if (separator != ' ') {
      add_cells(line, separator);
      return;
    }
    const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
    std::size_t found = 0;
    for (const char* at = line.begin(); at < line.end() && found < kStandardFields; ++at) {
      const char* const start = at;
      while (at != line.end() && (*at > ' ' || !is_blank(*at))) {
        ++at;
      }
      if (at != start) {
        texts.at(found++) = {start, at};
      }
      if (at == line.end()) {
        break;
      }
    }
    count = found;
  }

  // An empty cell keeps its place, and is refused if it is needed.
  void add_cells(std::string_view line, char separator) {
    for (const std::string_view cell : split(line, separator)) {
      if (count < kStandardFields) {
        texts.at(count++) = cell;
      }
    }
  }
};

/// A blank, or what a spreadsheet has put in its place.
char swf_separator_of(std::string_view record) {
  const std::size_t end = record.find_first_of(" \t;,");
  return end == std::string_view::npos || record[end] == '\t' ? ' ' : record[end];
}

class SwfReader final : public LineLog {
 public:
  SwfReader(LineReader lines, Warnings& warnings) : LineLog("swf", std::move(lines), warnings) {}

 private:
  std::optional<Entry> parse(std::string_view line) override {
    line = trimmed(line);
    if (is_log_comment(line)) {
      // A spreadsheet pads a comment with empty cells.
      read_comment(
          line.substr(0, line.find_last_not_of(";,\"") + 1).substr(line.front() == '"' ? 2 : 1));
      return std::nullopt;
    }
    separator_ = expected_fields_ ? separator_ : swf_separator_of(line);
    const Fields fields(line, separator_);
    if (fields.count < expected_fields_.value_or(kLeastSwfFields)) {
      reject(fmt::format("an SWF record needs {} fields, and this has {}; is the file truncated?",
                         expected_fields_.value_or(kStandardFields), fields.count));
    }
    // Counted from 1, as in the format's definition.
    const auto field = [&](std::size_t position, std::string_view name) {
      return position > fields.count ? -1 : number(fields.texts.at(position - 1), name);
    };
    Entry entry{
        .id = {static_cast<std::uint64_t>(std::clamp(field(1, "the job number"), 0.0, 1e18))},
        .submit = field(2, "the submit time"),
        .wait = field(3, "the wait"),
        .runtime = field(4, "the run time"),
        .requested = field(9, "the requested time"),
        .cores = field(5, "the number of processors")};
    if (entry.cores <= 0) {
      entry.cores = field(8, "the requested number of processors");
    }
    if (!expected_fields_ && fields.count < kStandardFields) {
      warn("the records have fewer than SWF's 18 fields; the last ones count as unknown");
    }
    expected_fields_ = expected_fields_.value_or(fields.count);
    if (entry.submit >= 0 && !std::exchange(has_seen_time_, true) &&
        entry.submit >= kLeastUnixTime) {
      own_header().origin = 0;
    }

    entry.submit += entry.submit >= 0 ? shift_ : 0;
    const double status = field(11, "the status");
    if (status >= 2 && status <= 4) {
      if (!has_only_parts_) {
        return skip("part of a job that has its own record");
      }
      warn("a part of a preempted job counts as a job");
    }
    if (status == 5 && entry.runtime <= 0 && field(5, "the number of processors") <= 0) {
      return skip("never ran");
    }
    entry.request = request(fields);
    return entry;
  }

  std::shared_ptr<const JobRequest> request(const Fields& fields) {
    constexpr std::array<std::size_t, 5> kPositions{10, 12, 13, 15, 16};
    const auto text = [&](std::size_t position) { return fields.texts.at(position - 1); };
    if (!spelled_out_.empty()) {
      if (const auto own = spelled_out_.find(parse_count(text(14)).value_or(0));
          own != spelled_out_.end()) {
        return own->second;
      }
    }
    if (std::ranges::all_of(kPositions,
                            [&](std::size_t at) { return text(at).starts_with('-'); })) {
      return nullptr;
    }
    key_.clear();
    for (const std::size_t position : kPositions) {
      key_.append(text(position)).push_back(' ');
    }
    return request_for(key_, [&] {
      const auto value = [&](std::size_t position) {
        return parse_number(with_decimal_point(text(position))).value_or(-1);
      };
      JobRequest read =
          SwfRequest{std::min(value(10), 1e15), value(12), value(13), value(15), value(16)}
              .request();
      // Some logs have names in place of the numbers.
      for (const auto& [position, name] :
           {std::pair(12U, &read.owner.user), std::pair(13U, &read.owner.account),
            std::pair(15U, &read.owner.partition)}) {
        if (name->empty() && !text(position).starts_with('-')) {
          *name = text(position);
        }
      }
      return read;
    });
  }

  void read_request(std::string_view text) {
    const std::string_view first = text.substr(0, text.find(' '));
    const std::uint64_t number = parse_count(first).value_or(0);
    std::optional<JobRequest> request =
        parse_request_line(text.substr(first.size()), [&](std::uint64_t other) {
          const auto known = spelled_out_.find(other);
          return known == spelled_out_.end() ? std::nullopt : std::optional(known->second);
        });
    if (number == 0 || !request) {
      warn("a Request line is not as convert writes it, and is ignored");
      return;
    }
    spelled_out_[number] = share(std::move(*request));
  }

  // Files that were joined each count from their own start.
  void start_part_at(std::int64_t unix_time) {
    std::optional<std::int64_t>& origin = own_header().origin;
    if (!has_seen_time_) {
      origin = unix_time;
    } else if (origin.value_or(0) == 0 || unix_time < *origin) {
      if (origin != unix_time) {
        reject(
            "a second log starts here, and its times cannot be placed after those above; join "
            "files oldest first, each with its UnixStartTime");
      }
    } else {
      shift_ = static_cast<double>(unix_time - *origin);
    }
  }

  void read_comment(std::string_view comment) {
    const std::size_t colon = comment.find(':');
    const std::string key = lower_case(trimmed(comment.substr(0, colon)));
    const std::string_view value = trimmed(comment.substr(colon + 1));
    const std::optional<double> amount = parse_number(value);
    LogHeader& header = own_header();
    if (key == "unixstarttime" && amount && *amount >= 0 && *amount < 1e12) {
      start_part_at(std::llround(*amount));
    } else if (key == "unixstarttime" && amount != -1) {
      warn(
          fmt::format("the UnixStartTime {} is not a Unix time, and is ignored", in_quotes(value)));
    } else if (key == "request") {
      read_request(value);
    } else if (key == "version") {
      // Of files that were joined, each numbers its own requests.
      spelled_out_.clear();
    } else if (key == "preemption") {
      has_only_parts_ = lower_case(value) == "yes";
    } else if (key == "maxprocs") {
      header.machine_cores = parse_count(value);
    } else if (key == "timezone" && amount && std::abs(*amount) < kSecondsPerDay && !header.zone) {
      header.zone = TimeZone(std::llround(*amount));
    } else if (key == "timezonestring") {
      const std::optional<TimeZone> zone = TimeZone::named(value);
      header.zone = zone ? zone : header.zone;
      if (!zone) {
        warn(fmt::format("the time zone {} is unknown, and is ignored", in_quotes(value)));
      }
    }
  }

  std::optional<std::size_t> expected_fields_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const JobRequest>> spelled_out_;
  std::string key_;
  char separator_ = ' ';
  double shift_ = 0;
  bool has_seen_time_ = false;
  bool has_only_parts_ = false;  ///< No record sums up a job that ran in parts.
};

bool is_swf_record(std::string_view line, bool is_below_title) {
  const char separator = swf_separator_of(line);
  const Fields fields(line, separator);
  const std::size_t least = is_below_title || separator != ' ' ? kStandardFields : kLeastSwfFields;
  return fields.count >= least &&
         std::all_of(fields.texts.begin(), fields.texts.begin() + kLeastSwfFields,
                     [](std::string_view text) {
                       return parse_number(with_decimal_point(text)).has_value();
                     });
}

}  // namespace

LineFormat swf_format() {
  return {is_swf_record, open_lines<SwfReader>};
}

}  // namespace echelon
