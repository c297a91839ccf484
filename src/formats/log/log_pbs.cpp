#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/log/log_formats.hpp"
#include "formats/log/pbs_attributes.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// "03/01/2024 08:00:00;E;12.server;user=ann ..."
struct PbsLine {
  char type;
  std::string_view id;  ///< Without the server's name.
  std::string_view attributes;
};

std::optional<PbsLine> pbs_line(std::string_view text) {
  std::array<std::string_view, 3> fields;
  for (std::string_view& field : fields) {
    const std::size_t end = text.find(';');
    if (end == std::string_view::npos) {
      return std::nullopt;
    }
    field = trimmed(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  // grep may have put a file's name before the date.
  const auto [date, type, id] = fields;
  if (std::ranges::count(date, '/') < 2 || std::ranges::count(date, ':') < 2 || type.size() != 1) {
    return std::nullopt;
  }
  return PbsLine{type.front(), id.substr(0, id.find('.')), text};
}

/// "12", or for a job of an array "12[3]" or, in old Torque, "12-3".
std::optional<LogId> pbs_id(std::string_view text) {
  std::string id(text.substr(0, text.size() - (text.ends_with(']') ? 1 : 0)));
  std::ranges::replace_if(id, [](char c) { return c == '[' || c == '-'; }, '_');
  return LogId::parse(id);
}

class PbsReader final : public LineLog {
 public:
  PbsReader(LineReader lines, Warnings& warnings) : LineLog("pbs", std::move(lines), warnings) {
    own_header().origin = 0;
  }

 private:
  struct Unended {
    Line line;
    bool has_started;
  };

  std::optional<Entry> parse(std::string_view text) override {
    if (is_hash_comment(trimmed(text))) {
      return std::nullopt;
    }
    const std::optional<PbsLine> record = pbs_line(text);
    if (!record) {
      reject(
          "a record of PBS has a date, a letter, an id and attributes, with semicolons between "
          "them; is the file truncated?");
    }
    switch (record->type) {
      case 'E':
        unended_.erase(std::string(record->id));
        return job_of(*record);
      case 'Q':
      case 'S':
        note_unended(*record);
        break;
      case 'R':
        return skip("a run that was started again");
      case 'B':
        leave_out("advance reservations");
        break;
      default:
        break;
    }
    return std::nullopt;
  }

  void note_unended(const PbsLine& record) {
    if (!record.id.ends_with("[]")) {
      unended_[std::string(record.id)] = {line(), record.type == 'S'};
    }
    if (unended_.size() > limits::kLinesWithoutAJob) {
      reject(fmt::format("the limit is {} jobs that have not ended", limits::kLinesWithoutAJob));
    }
  }

  void finish() override {
    for (const auto& [id, job] : std::exchange(unended_, {})) {
      skip(job.has_started ? "not finished" : "never ran", job.line);
    }
  }

  std::optional<Entry> job_of(const PbsLine& record) {
    if (record.id.ends_with("[]")) {
      return skip("an array whose jobs have their own records");
    }
    const std::optional<LogId> id = pbs_id(record.id);
    if (!id) {
      reject(fmt::format("the job id {} is not as PBS writes it", in_quotes(record.id)));
    }
    const PbsAttributes attributes(record.attributes, *this);
    const std::optional<double> end = attributes.number({"end"});
    if (!end) {
      reject("the record of a job's end lacks 'end'; is the file truncated?");
    }
    const double start = attributes.number({"start"}).value_or(0);
    if (start <= 0) {
      return skip("never ran");
    }
    // Before etime it was held, or waited for other jobs.
    double submit = attributes.number({"qtime", "ctime"}).value_or(-1);
    submit = std::max(submit, std::min(attributes.number({"etime"}).value_or(-1), start));
    if (const double used = attributes.duration("resources_used.walltime").value_or(0);
        used > 0 && *end - start > (used * 1.1) + 600) {
      warn(
          "a job ended much later than the wall time that it used, perhaps as it was suspended; it "
          "runs from its start to its end");
    }
    PbsAttributes::Needs needs = attributes.needs();
    return Entry{.id = *id,
                 .submit = submit > 0 ? submit : -1,
                 .wait = start - submit,
                 .runtime = *end - start,
                 .requested = attributes.duration("Resource_List.walltime").value_or(-1),
                 .cores = needs.cores,
                 .request = share_alike(std::move(needs.request))};
  }

  std::map<std::string, Unended> unended_;
};

}  // namespace

LineFormat pbs_format() {
  return {[](std::string_view line, bool /*is_below_title*/) { return pbs_line(line).has_value(); },
          open_lines<PbsReader>};
}

}  // namespace echelon
