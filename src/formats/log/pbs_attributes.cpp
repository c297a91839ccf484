#include "formats/log/pbs_attributes.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "formats/log/logged_allocation.hpp"
#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::string_view kResourceList = "Resource_List.";

/// Those that are read, and those that only say the same again.
constexpr auto kKnownPbsResources = std::to_array<std::string_view>(
    {"walltime", "ncpus", "procs", "nodes", "neednodes", "nodect", "select", "place", "mem", "pmem",
     "ngpus", "gpus", "gpu", "mpiprocs", "ompthreads", "naccesspolicy", "ppn"});

void note_if_unknown(std::string_view resource, LogReader& log) {
  const std::string name = lower_case(resource);
  if (!name.empty() && std::ranges::count(kKnownPbsResources, name) == 0) {
    log.leave_out(name);
  }
}

/// In "2:ppn=8:bigmem+node7" or "2:ncpus=8:model=sky", a part starts with a count or a host, and
/// goes on with resources and properties.
void note_left_out_of_parts(std::string_view list, LogReader& log) {
  for (const std::string_view part : split(list, '+')) {
    bool is_first = true;
    for (const std::string_view item : split(part, ':')) {
      const std::size_t equals = item.find('=');
      const bool may_be_count = std::exchange(is_first, false);
      if (equals != std::string_view::npos) {
        note_if_unknown(item.substr(0, equals), log);
      } else if (!item.empty() && !(may_be_count && parse_count(item))) {
        log.leave_out(may_be_count ? "named nodes" : item);
      }
    }
  }
}

/// Torque has "a/0+a/1" or "a/0-3,6", and PBS has "a/0*4".
LoggedAllocation allocation_in(std::string_view exec_host) {
  LoggedAllocation allocation;
  for (const std::string_view part : split(exec_host, '+')) {
    const std::size_t slash = part.rfind('/');
    if (part.empty()) {
      continue;
    }
    double cores = 0;
    for (const std::string_view item :
         split(slash == std::string_view::npos ? "" : part.substr(slash + 1), ',')) {
      const std::vector<std::string_view> factors = split(item, '*');
      const std::vector<std::string_view> ends = split(item, '-');
      const auto count = [](std::string_view text) {
        return static_cast<double>(parse_count(text).value_or(0));
      };
      cores += factors.size() > 1 ? count(factors.back())
                                  : std::max(count(ends.back()) - count(ends.front()), 0.0) + 1;
    }
    allocation.add(part.substr(0, slash), cores);
  }
  return allocation;
}

/// The sum of `key` over the parts of "2:ppn=8+big:ppn=4" or "(a:ncpus=4)+(b:ncpus=4)". A part that
/// starts with a number stands for so many, if `has_counts`.
double sum_over_parts(std::string_view list, std::string_view key, double otherwise,
                      bool has_counts) {
  double sum = 0;
  for (const std::string_view part : split(list, '+')) {
    const std::vector<std::string_view> items = split(part.substr(0, part.find(')')), ':');
    double each = part.empty() ? 0 : otherwise;
    for (const std::string_view item : items) {
      if (item.starts_with(key) && item.substr(key.size()).starts_with('=')) {
        each = static_cast<double>(parse_count(item.substr(key.size() + 1)).value_or(0));
      }
    }
    sum += each * static_cast<double>(has_counts ? parse_count(items.front()).value_or(1) : 1);
  }
  return sum;
}

double first_positive(std::initializer_list<double> counts) {
  const auto* const found = std::ranges::find_if(counts, [](double count) { return count > 0; });
  return found == counts.end() ? 0 : *found;
}

std::uint32_t bounded_count(double count) {
  return static_cast<std::uint32_t>(std::min(count, 1e9));
}

}  // namespace

PbsAttributes::PbsAttributes(std::string_view text, LogReader& log) : log_(log) {
  while (!(text = trimmed(text)).empty()) {
    const std::string_view key = text.substr(0, text.find_first_of("= \t"));
    text.remove_prefix(key.size());
    // A word without a value is more of a job's name.
    if (!text.starts_with('=')) {
      continue;
    }
    text.remove_prefix(1);
    const std::size_t closing = text.starts_with('"') || text.starts_with('\'')
                                    ? text.find(text.front(), 1)
                                    : std::string_view::npos;
    const bool is_quoted = closing != std::string_view::npos;
    const std::string_view value =
        is_quoted ? text.substr(1, closing - 1) : text.substr(0, text.find_first_of(" \t"));
    text.remove_prefix(value.size() + (is_quoted ? 2 : 0));
    pairs_.emplace_back(key, value);
  }
}

std::string_view PbsAttributes::text(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view wanted : keys) {
    for (const auto& [key, value] : pairs_) {
      if (same_in_any_case(key, wanted) && !value.empty()) {
        return value;
      }
    }
  }
  return {};
}

std::optional<double> PbsAttributes::number(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (const std::string_view value = text({key}); !value.empty()) {
      return log_.number(value, key);
    }
  }
  return std::nullopt;
}

std::optional<double> PbsAttributes::duration(std::string_view key) const {
  const std::string_view value = text({key});
  if (value.empty()) {
    return std::nullopt;
  }
  constexpr std::array kUnits{1.0, 60.0, 3600.0, 86'400.0};
  const std::vector<std::string_view> parts = split(value, ':');
  double seconds = 0;
  for (std::size_t place = 0; place < parts.size(); ++place) {
    const std::optional<double> part = parse_number(parts[parts.size() - 1 - place]);
    if (!part || place >= kUnits.size()) {
      log_.reject(fmt::format("{} must be a time such as 01:30:00, not {}", key, in_quotes(value)));
    }
    seconds += *part * kUnits.at(place);
  }
  return seconds;
}

// Sizes count in bytes or in words of eight, and their prefixes are powers of 1024.
Bytes PbsAttributes::size(std::string_view key) const {
  const std::string value = lower_case(text({key}));
  const bool has_unit = value.ends_with('b') || value.ends_with('w');
  const std::optional<double> amount =
      value.empty() ? 0 : slurm::parse_amount(value.substr(0, value.size() - (has_unit ? 1 : 0)));
  if (!amount) {
    log_.reject(fmt::format("{} must be a size such as 4gb, not {}", key, in_quotes(text({key}))));
  }
  return Bytes(*amount * (value.ends_with('w') ? 8 : 1));
}

Owner PbsAttributes::owner() const {
  std::string_view account = text({"account", "project", "group"});
  account = account == "_pbs_project_default" ? text({"group"}) : account;
  return {std::string(text({"user"})), std::string(account), std::string(text({"queue"}))};
}

void PbsAttributes::note_left_out() const {
  for (const auto& [key, value] : pairs_) {
    if (same_in_any_case(key.substr(0, kResourceList.size()), kResourceList)) {
      note_if_unknown(key.substr(kResourceList.size()), log_);
    }
  }
  note_left_out_of_parts(text({"Resource_List.nodes"}), log_);
  note_left_out_of_parts(text({"Resource_List.select"}), log_);
}

PbsAttributes::Needs PbsAttributes::needs() const {
  note_left_out();
  const LoggedAllocation allocation = allocation_in(text({"exec_host"}));
  const std::string_view vnodes = text({"exec_vnode"});
  // Some sites have the whole of `nodes` under `nodect`.
  const std::string_view nodes = text({"Resource_List.nodes", "Resource_List.nodect"});
  const auto count = [&](std::initializer_list<std::string_view> keys) {
    return number(keys).value_or(0);
  };
  const double asked = sum_over_parts(nodes, "ppn", 1, true);
  // Under Torque's `-l ncpus=8`, exec_host names the node's first core alone.
  const double held =
      allocation.cores() == 1 ? std::max(count({"Resource_List.ncpus"}), 1.0) : allocation.cores();
  Needs needs{first_positive({sum_over_parts(vnodes, "ncpus", 0, false), held,
                              nodes.find("ppn=") == std::string_view::npos ? 0 : asked,
                              count({"Resource_List.ncpus", "Resource_List.procs"}), asked}),
              {owner()}};
  JobRequest& request = needs.request;
  request.nodes = allocation.nodes() > 0 ? allocation.nodes()
                                         : bounded_count(sum_over_parts(nodes, " ", 1, true));
  request.spread =
      text({"Resource_List.procs"}).empty() ? allocation.spread() : JobRequest::Spread::kAnyNodes;
  request.gpus = bounded_count(
      first_positive({sum_over_parts(vnodes, "ngpus", 0, false),
                      sum_over_parts(nodes, "gpus", 0, true), sum_over_parts(nodes, "gpu", 0, true),
                      count({"Resource_List.ngpus", "Resource_List.gpus", "Resource_List.gpu"})}));
  request.memory = size("Resource_List.mem");
  if (const Bytes each = size("Resource_List.pmem"); request.memory == Bytes() && each > Bytes()) {
    request.memory = each;
    request.memory_per = JobRequest::MemoryPer::kCore;
  }
  request.is_exclusive = text({"Resource_List.place"}).find("excl") != std::string_view::npos ||
                         same_in_any_case(text({"Resource_List.naccesspolicy"}), "singlejob");
  return needs;
}

}  // namespace echelon
