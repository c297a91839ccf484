#pragma once

#include <map>
#include <string_view>

#include "model/request.hpp"

namespace echelon {

/// The cores that a job got on each host, as a log lists them.
class LoggedAllocation {
 public:
  /// `host` must outlive this.
  void add(std::string_view host, double cores) {
    cores_of_host_[host] += cores;
    cores_ += cores;
  }

  double cores() const { return cores_; }
  std::uint32_t nodes() const { return static_cast<std::uint32_t>(cores_of_host_.size()); }

  JobRequest::Spread spread() const {
    for (const auto& [host, cores] : cores_of_host_) {
      if (cores != cores_of_host_.begin()->second) {
        return JobRequest::Spread::kUneven;
      }
    }
    return nodes() > 1 ? JobRequest::Spread::kEven : JobRequest::Spread::kUnknown;
  }

 private:
  std::map<std::string_view, double> cores_of_host_;
  double cores_ = 0;
};

}  // namespace echelon
