#include <algorithm>

#include <fmt/core.h>

#include "formats/log/log_formats.hpp"
#include "formats/log/logged_allocation.hpp"
#include "formats/log/lsf_requirements.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// A JOB_FINISH record of lsb.acct. Places count from 0.
namespace lsf {

constexpr std::size_t kEnd = 2;
constexpr std::size_t kJob = 3;
constexpr std::size_t kOptions = 5;
constexpr std::size_t kProcessors = 6;
constexpr std::size_t kSubmit = 7;
constexpr std::size_t kNotBefore = 8;
constexpr std::size_t kStart = 10;
constexpr std::size_t kUser = 11;
constexpr std::size_t kQueue = 12;
constexpr std::size_t kRequirements = 13;
constexpr std::size_t kDependency = 14;
constexpr std::size_t kAskedHosts = 22;
// These count from the status, which follows the two lists of hosts.
constexpr std::size_t kProject = 24;
constexpr std::size_t kArrayIndex = 29;
constexpr std::size_t kReservation = 34;
constexpr std::size_t kExtensions = 53;
// These count from the effective requirements.
constexpr std::size_t kRunLimitBefore = 3;
constexpr std::size_t kRunTime = 10;

constexpr std::uint64_t kExclusiveOption = 0x40;

}  // namespace lsf

struct LsfField {
  std::string_view text;  ///< A quote within it is still doubled.
  bool is_quoted = false;
};

/// Gives nothing if a quote never closes.
std::optional<std::vector<LsfField>> lsf_fields(std::string_view line) {
  std::vector<LsfField> fields;
  while (!(line = trimmed(line)).empty()) {
    if (!line.starts_with('"')) {
      fields.push_back({line.substr(0, line.find_first_of(" \t"))});
      line.remove_prefix(fields.back().text.size());
      continue;
    }
    std::size_t end = line.find('"', 1);
    while (end != std::string_view::npos && line.substr(end).starts_with("\"\"")) {
      end = line.find('"', end + 2);
    }
    if (end == std::string_view::npos) {
      return std::nullopt;
    }
    fields.push_back({line.substr(1, end - 1), true});
    line.remove_prefix(end + 1);
  }
  return fields;
}

bool starts_like_lsf(std::string_view line, bool /*is_below_title*/) {
  return (line.starts_with("\"JOB_") || line.starts_with("\"EVENT_")) &&
         line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_2", 1) == line.find("\" \"");
}

class LsfReader final : public LineLog {
 public:
  LsfReader(LineReader lines, Warnings& warnings) : LineLog("lsf", std::move(lines), warnings) {
    own_header().origin = 0;
  }

 private:
  /// What later releases added after the usage on each host.
  struct Tail {
    std::string_view requirements;
    double run_limit = -1;
    double run_time = -1;
  };

  std::optional<Entry> parse(std::string_view record) override {
    if (is_hash_comment(trimmed(record))) {
      return std::nullopt;
    }
    std::optional<std::vector<LsfField>> fields = lsf_fields(with_further_lines(record));
    if (!fields || fields->empty() || !fields->front().is_quoted) {
      reject_cut();
    }
    fields_ = std::move(*fields);
    if (text(0) != "JOB_FINISH") {
      warn(fmt::format("a record of type {} is ignored; jobs are read from JOB_FINISH in lsb.acct",
                       in_quotes(text(0))));
      return std::nullopt;
    }
    const std::size_t hosts = after_list(lsf::kAskedHosts);
    const std::size_t status = after_list(hosts);
    if (fields_.size() <= status + lsf::kProject) {
      reject_cut();
    }
    const double start = number(text(lsf::kStart), "the start time");
    if (start <= 0) {
      return skip("never ran");
    }
    return job(start, allocation(hosts + 1, status), status);
  }

  /// A command in quotes may hold line breaks.
  std::string_view with_further_lines(std::string_view first) {
    const auto toggles_quote = [](std::string_view part) {
      return std::ranges::count(part, '"') % 2 != 0;
    };
    record_ = first;
    for (bool is_open = toggles_quote(first); is_open;) {
      const std::optional<std::string_view> next = look_ahead();
      if (!next || starts_like_lsf(*next, false) || record_.size() > limits::kLineBytes) {
        reject_cut();
      }
      is_open = !toggles_quote(*next);
      record_.append(" ").append(*next);
      next_line();
    }
    return record_;
  }

  [[noreturn]] void reject_cut() const {
    reject("the line is not a whole record of lsb.acct; is the file truncated?");
  }

  /// Empty beyond the end, as older releases have fewer fields.
  std::string_view text(std::size_t place) const {
    return place < fields_.size() ? fields_[place].text : "";
  }

  std::size_t after_list(std::size_t place_of_count) const {
    const std::optional<std::uint64_t> count = parse_count(text(place_of_count));
    if (!count || *count > fields_.size()) {
      reject_cut();
    }
    return place_of_count + 1 + *count;
  }

  /// A host stands once for each of its slots, or as "16*host".
  LoggedAllocation allocation(std::size_t first, std::size_t end) const {
    LoggedAllocation hosts;
    for (std::size_t place = first; place < end; ++place) {
      const std::string_view host = text(place);
      const std::size_t star = host.find('*');
      hosts.add(host.substr(star + 1), star == std::string_view::npos
                                           ? 1
                                           : number(host.substr(0, star), "a host's slots"));
    }
    return hosts;
  }

  // Releases differ in how many numbers each host's usage has. None of it is in quotes, so the
  // requirements are the next field that is.
  Tail tail(std::size_t status) const {
    const std::size_t extensions = status + lsf::kExtensions;
    const std::optional<std::uint64_t> pairs = parse_count(text(extensions));
    if (!pairs || *pairs > fields_.size()) {
      return {};
    }
    const std::size_t usage = extensions + 1 + (2 * *pairs);
    std::size_t place = usage;
    while (place < fields_.size() && !fields_[place].is_quoted) {
      ++place;
    }
    if (place >= fields_.size() || place <= usage + lsf::kRunLimitBefore) {
      return {};
    }
    return {text(place), parse_number(text(place - lsf::kRunLimitBefore)).value_or(-1),
            parse_number(text(place + lsf::kRunTime)).value_or(-1)};
  }

  Entry job(double start, const LoggedAllocation& hosts, std::size_t status) {
    LogId id{
        static_cast<std::uint64_t>(std::clamp(number(text(lsf::kJob), "the job id"), 0.0, 1e18))};
    if (const auto part = parse_count(text(status + lsf::kArrayIndex));
        part && *part > 0 && *part < 4'000'000'000) {
      id = {id.number, static_cast<std::uint32_t>(*part), '_'};
    }
    const double submit =
        std::max(number(text(lsf::kSubmit), "the submit time"),
                 std::min(number(text(lsf::kNotBefore), "the begin time"), start));
    if (!text(lsf::kDependency).empty()) {
      warn("a job waited for other jobs; that is not simulated, and counts in its logged wait");
    }
    if (text(lsf::kAskedHosts) != "0") {
      leave_out("named hosts");
    }
    if (!text(status + lsf::kReservation).empty()) {
      leave_out("advance reservations");
    }
    const double cores =
        std::max(hosts.cores(), number(text(lsf::kProcessors), "the number of processors"));
    const Tail more = tail(status);
    JobRequest request{{std::string(text(lsf::kUser)), std::string(text(status + lsf::kProject)),
                        std::string(text(lsf::kQueue))}};
    request.nodes = hosts.nodes();
    request.spread = hosts.spread();
    request.is_exclusive =
        (parse_count(text(lsf::kOptions)).value_or(0) & lsf::kExclusiveOption) != 0;
    read_lsf_requirements(
        trimmed(more.requirements).empty() ? text(lsf::kRequirements) : more.requirements, cores,
        request, *this);
    // The run time leaves out the time for which the job was suspended.
    const double held = number(text(lsf::kEnd), "the event time") - start;
    return {.id = id,
            .submit = submit > 0 ? submit : -1,
            .wait = start - submit,
            .runtime = more.run_time > 0 ? std::min(more.run_time, held) : held,
            .requested = more.run_limit > 0 ? more.run_limit : -1,
            .cores = cores,
            .request = share_alike(std::move(request))};
  }

  std::string record_;
  std::vector<LsfField> fields_;
};

}  // namespace

LineFormat lsf_format() {
  return {starts_like_lsf, open_lines<LsfReader>};
}

}  // namespace echelon
