#include "formats/log/lsf_requirements.hpp"

#include <algorithm>

#include "formats/slurm/values.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// What stands in the brackets of the first section of this name.
std::string_view lsf_section(std::string_view text, std::string_view opening) {
  const std::size_t at = text.find(opening);
  text = at == std::string_view::npos ? "" : text.substr(at + opening.size());
  return text.substr(0, text.find(']'));
}

/// "4GB/task" is an amount and what it is for.
void read_lsf_memory(std::string_view value, JobRequest& request, LogReader& log) {
  const std::vector<std::string_view> parts = split(value, '/');
  const std::optional<Bytes> memory = slurm::parse_memory(parts.front());
  if (!memory) {
    log.leave_out("memory that changes as the job runs");
    return;
  }
  if (parse_number(parts.front())) {
    log.warn_once(
        "memory without a unit is taken as MB, though LSF_UNIT_FOR_LIMITS may have set another");
  }
  if (parts.size() == 1) {
    log.warn_once(
        "memory is taken as that of each host of a job, though the site may reserve it for each "
        "task");
  }
  request.memory = *memory;
  request.memory_per = JobRequest::MemoryPer::kNode;
  if (parts.back() == "task" || parts.back() == "slot") {
    request.memory_per = JobRequest::MemoryPer::kCore;
  } else if (parts.back() == "job") {
    request.memory_per = JobRequest::MemoryPer::kJob;
  }
}

void read_lsf_gpus(std::string_view value, double cores, JobRequest& request) {
  const std::vector<std::string_view> parts = split(value, '/');
  double times = parts.back() == "job" ? 1 : std::max(request.nodes, 1U);
  times = parts.back() == "task" ? cores : times;
  request.gpus = static_cast<std::uint32_t>(
      std::clamp(parse_number(parts.front()).value_or(0) * times, 0.0, 1e9));
}

}  // namespace

void read_lsf_requirements(std::string_view text, double cores, JobRequest& request,
                           LogReader& log) {
  if (text.find('{') != std::string_view::npos) {
    log.leave_out("compound or alternative requirements");
    return;
  }
  // LSF adds one of these to every job.
  if (const std::string_view select = trimmed(lsf_section(text, "select["));
      !select.empty() && select != "type == any" && select != "type == local") {
    log.leave_out("select[]");
  }
  for (const std::string section : {"affinity[", "cu[", "same["}) {
    if (!lsf_section(text, section).empty()) {
      log.leave_out(section + ']');
    }
  }
  const std::string_view span = lsf_section(text, "span[");
  if (cores > 1 && span.find("ptile") == std::string_view::npos &&
      span.find("hosts=1") == std::string_view::npos) {
    request.spread = JobRequest::Spread::kAnyNodes;
  }
  // Of alternatives, the first is read.
  const std::string_view alternatives = lsf_section(text, "rusage[");
  std::string usage(alternatives.substr(0, alternatives.find("||")));
  std::ranges::replace(usage, ':', ',');
  for (const auto& [key, value] : slurm::assignments_in(usage)) {
    if (key == "mem") {
      read_lsf_memory(value, request, log);
    } else if (key.starts_with("ngpus")) {
      read_lsf_gpus(value, cores, request);
    } else if (!value.empty()) {
      log.leave_out(key);
    }
  }
}

}  // namespace echelon
