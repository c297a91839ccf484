#include "formats/log/grid_engine_job.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "formats/slurm/values.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

// Each is 1973 in its unit, and the year 5138 in the next larger one.
constexpr double kLeastMilliseconds = 1e11;
constexpr double kLeastMicroseconds = 1e14;

// The log does not hold an environment's allocation rule. These names are customary for $pe_slots.
constexpr auto kOneHostEnvironments =
    std::to_array<std::string_view>({"smp", "openmp", "omp", "thread", "threads", "threaded", "shm",
                                     "shared", "sharedmem", "local", "serial"});

/// Those that are read, and limits that do not bear on where a job runs.
constexpr auto kKnownGridEngineResources = std::to_array<std::string_view>(
    {"h_rt",   "s_rt",    "m_mem_free", "mem_free", "h_vmem", "virtual_free", "h_data",
     "gpu",    "gpus",    "exclusive",  "excl",     "qname",  "h_cpu",        "s_cpu",
     "s_vmem", "h_stack", "s_stack",    "h_core",   "s_core", "h_fsize",      "s_fsize"});

void note_left_out_of(std::string_view category, LogReader& log) {
  std::string_view option;
  for (const std::string_view word : split(category, ' ')) {
    if (option == "-ar") {
      log.leave_out("advance reservations");
    }
    if (std::exchange(option, word) != "-l") {
      continue;
    }
    for (const std::string_view resource : split(word, ',')) {
      const std::string_view name = resource.substr(0, resource.find('='));
      if (!name.empty() && std::ranges::count(kKnownGridEngineResources, name) == 0) {
        log.leave_out(name);
      }
    }
  }
}

/// The value of the first of these resources that the category has; empty if it has none.
std::string_view resource_in(std::string_view category,
                             std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    for (std::size_t at = 0; (at = category.find(key, at)) != std::string_view::npos; ++at) {
      const std::string_view rest = category.substr(at + key.size());
      if ((at == 0 || category[at - 1] == ' ' || category[at - 1] == ',') &&
          rest.starts_with('=')) {
        return rest.substr(1, rest.find_first_of(", ") - 1);
      }
    }
  }
  return {};
}

/// Seconds, or "H:M:S", where a part may be empty or beyond 59. Negative for other text.
double grid_engine_time(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 3) {
    return parse_number(parts.front()).value_or(-1);
  }
  double seconds = 0;
  for (const std::string_view part : parts) {
    const double value = part.empty() ? 0 : parse_number(part).value_or(-1);
    if (value < 0) {
      return -1;
    }
    seconds = (seconds * 60) + value;
  }
  return seconds;
}

/// In Grid Engine's sizes, capitals are powers of 1024, and small letters of 1000.
Bytes size_of(std::string_view text) {
  const std::size_t power =
      text.empty() ? std::string_view::npos : std::string_view("kmgt").find(text.back());
  if (power == std::string_view::npos) {
    return Bytes(slurm::parse_amount(text).value_or(0));
  }
  return Bytes(slurm::parse_amount(text.substr(0, text.size() - 1),
                                   std::pow(1000.0, static_cast<double>(power + 1)))
                   .value_or(0));
}

std::string_view unless_none(std::string_view name) {
  return name == "NONE" ? "" : name;
}

std::shared_ptr<const JobRequest> grid_engine_request(const GridEngineRecord& record,
                                                      LogReader& log) {
  const std::string_view memory =
      resource_in(record.category, {"m_mem_free", "mem_free", "h_vmem", "virtual_free", "h_data"});
  const std::string_view gpus = resource_in(record.category, {"gpu", "gpus"});
  const std::string exclusive = lower_case(resource_in(record.category, {"exclusive", "excl"}));
  const std::string_view account =
      unless_none(unless_none(record.project).empty() ? record.group : record.project);
  const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", record.owner, account,
                                      record.queue, record.environment, memory, gpus, exclusive);
  return log.request_for(key, [&] {
    JobRequest read{{std::string(unless_none(record.owner)), std::string(account),
                     std::string(unless_none(record.queue))}};
    read.parallel_environment = unless_none(record.environment);
    read.nodes =
        std::ranges::count(kOneHostEnvironments, lower_case(record.environment)) > 0 ? 1 : 0;
    read.is_exclusive = exclusive == "true" || exclusive == "1";
    read.memory = size_of(memory);
    read.memory_per = memory.empty() ? JobRequest::MemoryPer::kJob : JobRequest::MemoryPer::kCore;
    read.gpus = static_cast<std::uint32_t>(std::clamp(parse_number(gpus).value_or(0), 0.0, 1e6));
    return read;
  });
}

}  // namespace

std::optional<LogReader::Entry> grid_engine_job(const GridEngineRecord& record, LogReader& log) {
  if (!unless_none(record.parallel_task).empty()) {
    return log.skip("part of a job that has its own record");
  }
  if (record.start == 0) {
    return log.skip("never ran");
  }
  note_left_out_of(record.category, log);
  LogId id{record.number};
  if (record.array_task > 0 && record.array_task < 4e9) {
    id = {id.number, static_cast<std::uint32_t>(record.array_task), '.'};
  }
  double unit = 1;
  if (record.start >= kLeastMicroseconds) {
    unit = 1e6;
  } else if (record.start >= kLeastMilliseconds) {
    unit = 1000;
    log.warn_once("the times are too large for seconds, and are taken as milliseconds");
  }
  return LogReader::Entry{
      .id = id,
      .submit = record.submit == 0 ? -1 : record.submit / unit,
      .wait = (record.start - record.submit) / unit,
      .runtime = (record.end - record.start) / unit,
      .requested = grid_engine_time(resource_in(record.category, {"h_rt", "s_rt"})),
      .cores = record.slots,
      .request = grid_engine_request(record, log)};
}

}  // namespace echelon
