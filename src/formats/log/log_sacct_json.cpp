#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/log/json_records.hpp"
#include "formats/log/log_formats.hpp"
#include "formats/log/sacct_jobs.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

// Slurm's NO_VAL; INFINITE is one more.
constexpr double kSlurmNoValue = 4'294'967'294;

/// The value at a path such as "time/start", if there is one.
const JsonValue* value_at(const JsonValue& job, std::string_view path) {
  const JsonValue* value = &job;
  for (const std::string_view key : split(path, '/')) {
    value = value == nullptr ? nullptr : value->find(key);
  }
  return value;
}

std::string text_at(const JsonValue& job, std::string_view path) {
  const JsonValue* value = value_at(job, path);
  // Since Slurm 23.11 a state is a list, whose further items are flags.
  if (value != nullptr && value->type() == JsonValue::Type::kArray) {
    value = value->items().empty() ? nullptr : &value->items().front();
  }
  return value != nullptr && value->type() == JsonValue::Type::kString ? value->text() : "";
}

// Since Slurm 23.02, a number that may be missing is an object such as
// {"set": true, "infinite": false, "number": 60}.
std::optional<double> number_at(const JsonValue& job, std::string_view path) {
  const JsonValue* value = value_at(job, path);
  if (value != nullptr && value->type() == JsonValue::Type::kObject) {
    const auto is_true = [&](std::string_view key) {
      return value->find(key) != nullptr && value->at(key).shown_number() == "true";
    };
    value = is_true("set") && !is_true("infinite") ? value->find("number") : nullptr;
  }
  return value != nullptr && value->number() < kSlurmNoValue ? std::optional(value->number())
                                                             : std::nullopt;
}

/// Empty for zero, which is what Slurm has for a time that has not come.
std::string positive_text(std::optional<double> number, std::string_view suffix = {}) {
  return number > 0 ? fmt::format("{:.0f}{}", *number, suffix) : "";
}

std::string count_text(std::optional<double> number) {
  return number ? fmt::format("{:.0f}", *number) : "";
}

std::string sacct_id_of(const JsonValue& job) {
  const auto array = number_at(job, "array/job_id");
  if (const auto task = number_at(job, "array/task_id"); array > 0 && task) {
    return count_text(array) + '_' + count_text(task);
  }
  const auto leader = number_at(job, "het/job_id");
  if (const auto offset = number_at(job, "het/job_offset"); leader > 0 && offset) {
    return count_text(leader) + '+' + count_text(offset);
  }
  return count_text(job.at("job_id").number());
}

/// As "cpu=4,mem=8192,gres/gpu=1".
std::string tres_text(const JsonValue& job, std::string_view path) {
  std::string text;
  const JsonValue* list = value_at(job, path);
  for (const JsonValue& item : list == nullptr ? std::span<const JsonValue>() : list->items()) {
    const std::string name = text_at(item, "name");
    if (const std::optional<double> count = number_at(item, "count"); count >= 0) {
      text += fmt::format("{}{}{}={},", text_at(item, "type"), name.empty() ? "" : "/", name,
                          count_text(count));
    }
  }
  return text;
}

std::string allocated_cpus(const JsonValue& job) {
  const JsonValue* list = value_at(job, "tres/allocated");
  for (const JsonValue& item : list == nullptr ? std::span<const JsonValue>() : list->items()) {
    if (text_at(item, "type") == "cpu") {
      return count_text(number_at(item, "count"));
    }
  }
  return {};
}

/// Slurm 21.08 may give the time of submission for the start, so the end and the length decide.
std::string start_text(const JsonValue& job) {
  const std::optional<double> start = number_at(job, "time/start");
  const std::optional<double> end = number_at(job, "time/end");
  const std::optional<double> elapsed = number_at(job, "time/elapsed");
  if (start > 0 && end > 0 && elapsed) {
    return positive_text(
        std::max(*start, *end - *elapsed - number_at(job, "time/suspended").value_or(0)));
  }
  return positive_text(start);
}

using NamedFields = std::vector<std::pair<std::string_view, std::string>>;

/// The job as sacct -P would have printed it.
NamedFields sacct_fields_of(const JsonValue& job) {
  if (job.find("time") == nullptr) {
    job.reject("the job lacks the key 'time'; the JSON must be that of sacct, not of squeue");
  }
  const std::optional<double> limit = number_at(job, "time/limit");
  const std::string per_cpu = positive_text(number_at(job, "required/memory_per_cpu"), "Mc");
  return {
      {"jobid", sacct_id_of(job)},
      {"cluster", text_at(job, "cluster")},
      {"user", text_at(job, "user")},
      {"account", text_at(job, "account")},
      {"partition", text_at(job, "partition")},
      {"qos", text_at(job, "qos")},
      {"state", text_at(job, "state/current")},
      {"submit", positive_text(number_at(job, "time/submission"))},
      {"eligible", positive_text(number_at(job, "time/eligible"))},
      {"start", start_text(job)},
      {"end", positive_text(number_at(job, "time/end"))},
      {"elapsedraw", count_text(number_at(job, "time/elapsed"))},
      {"timelimit", limit ? "" : "Partition_Limit"},
      {"timelimitraw", positive_text(limit)},
      {"alloccpus", allocated_cpus(job)},
      {"reqcpus", count_text(number_at(job, "required/CPUs"))},
      {"allocnodes", count_text(number_at(job, "allocation_nodes"))},
      {"reqmem",
       per_cpu.empty() ? positive_text(number_at(job, "required/memory_per_node"), "Mn") : per_cpu},
      {"reqtres", tres_text(job, "tres/requested")},
      {"alloctres", tres_text(job, "tres/allocated")},
      {"nodelist", text_at(job, "nodes")},
      {"constraints", text_at(job, "constraints")},
      {"reservation", text_at(job, "reservation/name")},
      {"submitline", text_at(job, "submit_line")}};
}

class SacctJsonReader final : public LogReader {
 public:
  SacctJsonReader(InputFile file, Warnings& warnings)
      : LogReader("sacct", file.path(), warnings), records_(std::move(file), "jobs") {}

  Line line() const override { return records_.line(); }

 private:
  bool advance() override {
    const std::optional<std::string_view> next = records_.next();
    text_ = next.value_or("");
    return next.has_value();
  }

  std::optional<Entry> read_entry() override {
    const NamedFields fields = read_json_record(*this, text_, sacct_fields_of);
    if (!jobs_) {
      SacctJobs::Table table;
      for (const auto& [column, field] : fields) {
        table.columns.emplace_back(column);
      }
      jobs_.emplace(*this, std::move(table));
    }
    std::vector<std::string_view> row;
    for (const auto& [column, field] : fields) {
      row.emplace_back(field);
    }
    return jobs_->read(row);
  }

  JsonRecords records_;
  std::string_view text_;
  std::optional<SacctJobs> jobs_;
};

}  // namespace

JsonFormat sacct_json_format() {
  return {[](std::string_view head) {
            return shows_json_key(head, "jobs") && !shows_json_key(head, "workflow") &&
                   !shows_json_key(head, "pegasus") &&
                   (shows_json_key(head, "submission") ||
                    shows_json_key(head, "allocation_nodes") ||
                    (shows_json_key(head, "meta") && shows_json_key(head, "plugin")));
          },
          [](InputFile file, Warnings& warnings) -> std::unique_ptr<LogReader> {
            return std::make_unique<SacctJsonReader>(std::move(file), warnings);
          }};
}

}  // namespace echelon
