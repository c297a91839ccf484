#include "formats/log/sacct_request.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/diagnostics.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

using Field = std::function<std::string_view(std::string_view)>;

constexpr auto kNodeOptions = std::to_array<std::string_view>(
    {"-w", "--nodelist", "-x", "--exclude", "--contiguous", "--switches"});

[[noreturn]] void refuse_field(std::string_view column, std::string_view text) {
  throw InputError(fmt::format("the {} {} is not as sacct writes it", column, in_quotes(text)));
}

std::uint32_t count_in(std::string_view column, std::string_view text) {
  // A job that waits has a range of nodes.
  const std::optional<double> count =
      slurm::is_none(text) ? 0 : slurm::parse_amount(text.substr(0, text.find('-', 1)));
  if (!count || *count > 1e9) {
    refuse_field(column, text);
  }
  return static_cast<std::uint32_t>(std::lround(*count));
}

struct TresList {
  std::uint32_t cores = 0;
  std::uint32_t nodes = 0;
  Bytes memory;
  slurm::Gpus gpus;
};

TresList tres_in(const Field& field, std::string_view column, std::vector<std::string>& left_out) {
  TresList list;
  std::uint32_t typed_gpus = 0;
  for (const auto& [key, value] : slurm::assignments_in(field(column))) {
    if (key == "cpu" || key == "node") {
      (key == "cpu" ? list.cores : list.nodes) = count_in(column, value);
    } else if (key == "mem") {
      const std::optional<Bytes> memory = slurm::parse_memory(value);
      if (!memory) {
        refuse_field(column, field(column));
      }
      list.memory = *memory;
    } else if (key == "gres/gpu") {
      list.gpus.count = count_in(column, value);
    } else if (constexpr std::string_view kTyped = "gres/gpu:"; key.starts_with(kTyped)) {
      list.gpus.type = typed_gpus == 0 ? key.substr(kTyped.size()) : "";
      typed_gpus += count_in(column, value);
    } else if ((key.starts_with("gres/") && key != "gres/gpumem" && key != "gres/gpuutil") ||
               key.starts_with("license/") || key.starts_with("bb/")) {
      left_out.push_back(key);
    }
  }
  list.gpus.count = std::max(list.gpus.count, typed_gpus);
  return list;
}

/// `least` is the sum over the least nodes that the job could have had.
void divide_memory(Bytes least, const TresList& asked, const TresList& given, JobRequest& request) {
  const double nodes = std::max(request.nodes, 1U);
  if (asked.nodes > 0 && asked.nodes < request.nodes && least > Bytes() &&
      given.memory / nodes == least / asked.nodes) {
    request.memory_per = JobRequest::MemoryPer::kNode;
  }
  request.memory = given.memory > Bytes() ? given.memory : least;
  if (request.memory_per == JobRequest::MemoryPer::kNode) {
    request.memory =
        given.memory > Bytes() || asked.nodes == 0 ? request.memory / nodes : least / asked.nodes;
  } else if (request.memory_per == JobRequest::MemoryPer::kCore) {
    const std::uint32_t cores = given.memory > Bytes() ? given.cores : asked.cores;
    request.memory = request.memory / std::max(cores, 1U);
    request.memory_per = cores == 0 ? JobRequest::MemoryPer::kJob : request.memory_per;
  }
}

// Before Slurm 21.08, ReqMem ends in n for each node or c for each core. Since then it is a sum.
void read_memory(std::string_view text, const TresList& asked, const TresList& given,
                 JobRequest& request) {
  const char last = text.empty() ? ' ' : lower_case(text).back();
  const bool says_per = last == 'n' || last == 'c';
  const std::optional<Bytes> stated =
      slurm::is_none(text)
          ? Bytes()
          : slurm::parse_memory(text.substr(0, text.size() - (says_per || last == '?' ? 1 : 0)));
  if (!stated) {
    refuse_field("reqmem", text);
  }
  // Old releases marked memory per core by this bit, and later ones print it as part of the amount.
  if (const Bytes old_mark(0x1p31 * 0x1p20); last == 'n' && *stated >= old_mark) {
    request.memory_per = JobRequest::MemoryPer::kCore;
    request.memory = *stated - old_mark;
    return;
  }
  if (says_per && !slurm::is_none(text)) {
    request.memory_per = last == 'n' ? JobRequest::MemoryPer::kNode : JobRequest::MemoryPer::kCore;
    request.memory = last == 'n' && *stated == Bytes() ? Bytes::infinite() : *stated;
    return;
  }
  divide_memory(asked.memory > Bytes() ? asked.memory : *stated, asked, given, request);
}

// ReqGRES and AllocGRES, which went with Slurm 20.11, count on each node and on all.
void read_gres(const Field& field, JobRequest& request, std::vector<std::string>& left_out) {
  for (const std::string_view column : {"reqgres", "allocgres"}) {
    const auto all = slurm::parse_gres(field(column), left_out);
    if (!all) {
      refuse_field(column, field(column));
    }
    if (request.gpus == 0 && !all->empty()) {
      const bool is_asked = column == "reqgres";
      request.gpus = all->front().count * (is_asked ? std::max(request.nodes, 1U) : 1);
      request.gpu_type = is_asked ? all->front().type : "";
    }
  }
}

struct SubmitOption {
  std::string_view name;
  std::string_view word;  ///< With any value that is joined to it.
  std::string_view value;
};

std::vector<SubmitOption> options_in(std::string_view submit_line) {
  std::vector<SubmitOption> options{{}};  // The command is taken for the value of the first.
  bool may_be_value = true;
  for (const std::string_view word : split(submit_line, ' ')) {
    const std::string_view name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    if (word.empty()) {
      continue;
    }
    // What follows the script is its own.
    if (name == "--wrap" || (!word.starts_with('-') && !may_be_value)) {
      break;
    }
    may_be_value = name == word && word.starts_with('-') && word != "--exclusive";
    if (word.starts_with('-')) {
      const std::string_view rest = word.substr(name.size());
      options.push_back({name, word, rest.substr(rest.starts_with('=') ? 1 : 0)});
    } else {
      options.back().value = word;
    }
  }
  return options;
}

}  // namespace

// Options in the script are not in the line, so only those that are there tell anything.
SubmitOptions::SubmitOptions(std::string_view submit_line) {
  if (submit_line.empty()) {
    return;
  }
  bool has_nodes = false;
  bool has_tasks = false;
  bool is_even = false;
  for (const auto& [name, word, value] : options_in(submit_line)) {
    if (name == "-N" || name == "--nodes") {
      has_nodes = true;
    } else if (name == "-n" || name == "--ntasks") {
      has_tasks = true;
      tasks = parse_count(value).value_or(0);
    } else if (name == "--ntasks-per-node" || name == "--tasks-per-node") {
      is_even = true;
    } else if (word == "--exclusive") {
      is_exclusive = true;
    } else if (name == "--exclusive") {
      left_out.push_back(word);
    } else if (name == "--mem") {
      memory_per = JobRequest::MemoryPer::kNode;
    } else if (name == "--mem-per-cpu") {
      memory_per = JobRequest::MemoryPer::kCore;
    } else if (std::ranges::count(kNodeOptions, name) > 0) {
      left_out.push_back(name);
    }
  }
  if (is_even) {
    spread = JobRequest::Spread::kEven;
  } else if (has_tasks) {
    spread = has_nodes ? JobRequest::Spread::kUneven : JobRequest::Spread::kAnyNodes;
  }
}

JobRequest read_sacct_request(const Field& field, const SubmitOptions& options, double cores,
                              std::vector<std::string>& left_out) {
  const auto name = [&](std::string_view column) {
    return std::string(field(column) == "(null)" ? "" : field(column));
  };
  JobRequest request{{field("user").empty() ? name("uid") : name("user"), name("account"),
                      name("partition"), name("qos")}};
  const auto first_count = [&](std::uint32_t listed, std::initializer_list<const char*> columns) {
    for (const char* column : columns) {
      listed = listed > 0 ? listed : count_in(column, field(column));
    }
    return listed;
  };
  TresList asked = tres_in(field, "reqtres", left_out);
  const TresList given = tres_in(field, "alloctres", left_out);
  asked.nodes = first_count(asked.nodes, {"reqnodes"});
  asked.cores = first_count(asked.cores, {"reqcpus"});
  request.nodes = first_count(given.nodes, {"allocnodes", "nnodes"});
  request.nodes = request.nodes > 0 ? request.nodes : asked.nodes;
  request.asked_cores = asked.cores < cores ? asked.cores : 0;
  request.spread = asked.nodes > 0 && asked.nodes < request.nodes ? JobRequest::Spread::kAnyNodes
                                                                  : options.spread;
  // The cores of one task share a node, so a job of such tasks keeps the nodes that it got.
  if (options.tasks > 0 &&
      static_cast<double>(options.tasks) < (asked.cores > 0 ? asked.cores : cores) &&
      request.spread != JobRequest::Spread::kEven) {
    request.spread = JobRequest::Spread::kUnknown;
  }
  request.is_exclusive = options.is_exclusive || same_in_any_case(field("exclusive"), "node") ||
                         same_in_any_case(field("exclusive"), "yes");
  request.memory_per = options.memory_per;
  read_memory(field("reqmem"), asked, given, request);
  request.gpus =
      asked.gpus.count > 0 && given.gpus.count == 0 ? asked.gpus.count : given.gpus.count;
  request.gpu_type = asked.gpus.type;
  read_gres(field, request, left_out);
  request.constraints = name("constraints");
  request.reservation = name("reservation");
  return request;
}

}  // namespace echelon
