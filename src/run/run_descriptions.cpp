#include "run/run_descriptions.hpp"

namespace echelon {

void RunDescriptions::add(const Job& job, JobEstimate& estimate,
                          const std::function<bool(JobId)>& is_over) {
  constexpr std::size_t kAlwaysKept = 64;
  if (jobs_.size() >= (2 * kept_) + kAlwaysKept) {
    std::erase_if(jobs_, [&](const auto& entry) { return is_over(entry.first); });
    kept_ = jobs_.size();
  }
  estimate.description = jobs_[job.id] = std::make_shared<const JobDescription>(
      estimate, JobDescription::Details{job.arrival,
                                        job.reference_speed,
                                        job.workflow_class ? job.workflow_class->name : "",
                                        job.request ? job.request->owner : Owner(),
                                        {job.workflow, &job.workflow->names},
                                        job.workflow->files});
}

std::shared_ptr<const JobDescription> RunDescriptions::job(JobId id) const {
  const auto found = jobs_.find(id);
  return found == jobs_.end() ? nullptr : found->second;
}

}  // namespace echelon
