#include "formats/log/log_reader.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/log/swf_request.hpp"
#include "io/limits.hpp"

namespace echelon {
namespace {

// Some 30,000 years, and more cores than any machine has.
constexpr double kLongestTime = 1e12;
constexpr double kMostCores = 1e9;
// A log may have as many different requests as jobs.
constexpr std::size_t kMostRequestsKept = 20'000;

constexpr std::size_t kMostLeftOutShown = 20;

}  // namespace

LogReader::LogReader(std::string format, std::string path, Warnings& warnings)
    : path_(std::move(path)), warnings_(warnings) {
  header_.format = std::move(format);
}

std::nullopt_t LogReader::skip(std::string_view reason, Line where) {
  const auto known = header_.skipped.find(reason);
  ++(known == header_.skipped.end() ? header_.skipped[std::string(reason)] : known->second);
  warnings_.add(path_, where, fmt::format("a record is skipped: {}", reason));
  return std::nullopt;
}

void LogReader::warn_once(std::string_view what) {
  if (!told_.contains(what) && told_.size() <= limits::kKindsOfWarning) {
    told_.emplace(what);
    warn(what);
  }
}

void LogReader::leave_out(std::string_view name) {
  if (left_out_.size() <= kMostLeftOutShown && !left_out_.contains(name)) {
    left_out_.emplace(name);
  }
}

void LogReader::warn_of_left_out() {
  std::string names;
  for (const std::string& name : left_out_) {
    names += (names.empty() ? "" : ", ") + in_quotes(name.substr(0, 40));
  }
  if (!names.empty()) {
    warnings_.add(path_, kWholeFile,
                  fmt::format("jobs ask for more than is simulated: {}{}", names,
                              left_out_.size() > kMostLeftOutShown ? ", and perhaps others" : ""));
  }
  left_out_.clear();
}

double LogReader::any_number(std::string_view text, std::string_view field) const {
  std::optional<double> value = parse_number(text);
  value = value ? value : parse_number(with_decimal_point(text));
  if (!value) {
    reject(
        fmt::format("{} must be a number, not {}{}", field, in_quotes(text), comma_advice(text)));
  }
  return *value;
}

std::shared_ptr<const JobRequest> LogReader::share(JobRequest request) {
  if (request == JobRequest()) {
    return nullptr;
  }
  header_.owners.insert(request.owner);
  if (header_.owners.size() > limits::kOwners) {
    reject(fmt::format("the limit is {} combinations of user, account, partition and QOS",
                       limits::kOwners));
  }
  header_.has_needs = header_.has_needs || request.nodes > 0 || request.memory > Bytes() ||
                      request.gpus > 0 || !request.constraints.empty();
  return std::make_shared<const JobRequest>(std::move(request));
}

std::shared_ptr<const JobRequest> LogReader::keep(const std::string& text, JobRequest request) {
  if (requests_.size() >= kMostRequestsKept) {
    requests_.clear();
  }
  return requests_[text] = share(std::move(request));
}

std::shared_ptr<const JobRequest> LogReader::share_alike(JobRequest request) {
  const std::string key = request_line(request, [](const JobRequest&) { return std::size_t{0}; });
  return request_for(key, [&] { return std::move(request); });
}

std::optional<LogRecord> LogReader::next() {
  std::size_t lines_read = 0;
  while (advance()) {
    if (++lines_read > limits::kLinesWithoutAJob) {
      reject(
          fmt::format("the limit is {} lines in a row without a job", limits::kLinesWithoutAJob));
    }
    std::optional<Entry> entry = read_entry();
    if (!entry) {
      continue;
    }
    if (entry->submit > kLongestTime || entry->runtime > kLongestTime ||
        entry->cores > kMostCores) {
      reject(fmt::format("the limits are {:g} seconds and {:g} cores", kLongestTime, kMostCores));
    }
    if (entry->runtime < 0) {
      skip("no run time");
    } else if (entry->cores <= 0) {
      skip("no cores");
    } else if (entry->submit < 0) {
      skip("no submit time");
    } else {
      header_.lacks_requests = header_.lacks_requests || !entry->request;
      header_.has_parts = header_.has_parts || entry->was_preempted || entry->id.separator == '+';
      return LogRecord{entry->id,
                       entry->was_preempted,
                       Seconds(entry->submit),
                       Seconds(entry->runtime),
                       Seconds(entry->requested > kLongestTime ? -1 : entry->requested),
                       static_cast<float>(std::clamp(entry->wait, -1.0, kLongestTime)),
                       static_cast<std::uint32_t>(std::ceil(entry->cores)),
                       std::move(entry->request)};
    }
  }
  warn_of_left_out();
  return std::nullopt;
}

}  // namespace echelon
