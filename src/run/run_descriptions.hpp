#pragma once

#include <unordered_map>

#include "model/job.hpp"
#include "model/platform.hpp"
#include "policy/plugged/job_description.hpp"

namespace echelon {

/// Keeps the descriptions of one run's jobs for its plugins.
class RunDescriptions final : public Descriptions {
 public:
  /// The platform must outlive it.
  explicit RunDescriptions(const Platform& platform) : platform_(platform) {}

  /// Also gives the estimate its description. Now and then it drops the jobs that are over.
  void add(const Job& job, JobEstimate& estimate, const std::function<bool(JobId)>& is_over);

  std::shared_ptr<const JobDescription> job(JobId id) const override;
  std::string_view host_name(HostId host) const override { return platform_.host_names[host]; }
  std::string_view agent_name(NodeId agent) const override { return platform_.nodes[agent].name; }

 private:
  const Platform& platform_;
  std::unordered_map<JobId, std::shared_ptr<const JobDescription>> jobs_;
  std::size_t kept_ = 0;
};

}  // namespace echelon
