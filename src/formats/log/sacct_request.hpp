#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "model/request.hpp"

namespace echelon {

/// The columns that read_sacct_request() asks for, as SacctLayout spells them.
constexpr auto kSacctRequestColumns = std::to_array<std::string_view>(
    {"user", "uid", "account", "partition", "qos", "nnodes", "allocnodes", "reqnodes", "reqcpus",
     "reqmem", "reqtres", "alloctres", "reqgres", "allocgres", "constraints", "reservation",
     "exclusive"});

/// What the options in a SubmitLine say, where no column does.
struct SubmitOptions {
  explicit SubmitOptions(std::string_view submit_line);

  JobRequest::Spread spread = JobRequest::Spread::kUnknown;
  JobRequest::MemoryPer memory_per = JobRequest::MemoryPer::kJob;
  bool is_exclusive = false;
  std::uint64_t tasks = 0;                 ///< Zero if it does not say.
  std::vector<std::string_view> left_out;  ///< Options that choose nodes, and are not simulated.
};

/// `field` gives a column's text, which is empty if there is no such column. What a job asks for
/// and no JobRequest can hold goes to `left_out`. Throws InputError.
JobRequest read_sacct_request(const std::function<std::string_view(std::string_view)>& field,
                              const SubmitOptions& options, double cores,
                              std::vector<std::string>& left_out);

}  // namespace echelon
