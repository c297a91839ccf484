#pragma once

#include "io/diagnostics.hpp"
#include "model/job.hpp"
#include "policy/slurm/admission.hpp"

namespace echelon {

/// Submits jobs to a site, which gives their tasks tickets or refuses them.
class AdmittedJobs final : public JobSource {
 public:
  /// The site and the warnings must outlive it, and it must outlive the run.
  AdmittedJobs(std::unique_ptr<JobSource> jobs, const SlurmSite& site, Warnings& warnings);

  std::optional<Job> next() override;

 private:
  const slurm::Admission::Verdict& verdict_on(const std::shared_ptr<const JobRequest>& request,
                                              std::uint32_t cores);
  void admit_rigid(Job& job);
  const Terms& carried_over(const Terms& terms, const Job& job);
  void admit_workflow(Job& job);
  void complete_owner(Job& job) const;
  void refuse(Job& job, std::string cause);

  std::unique_ptr<JobSource> jobs_;
  const SlurmSite& site_;
  slurm::Admission admission_;
  std::map<std::pair<std::shared_ptr<const JobRequest>, std::uint32_t>, slurm::Admission::Verdict>
      recent_;
  std::map<std::tuple<std::uint32_t, double, std::uint32_t, bool>, slurm::Admission::Verdict>
      of_tasks_;
  std::set<std::vector<Ticket>> tickets_;
  std::deque<Terms> of_carried_jobs_;
  std::set<std::string> refusals_;
};

/// Without a site, gives rigid jobs the needs that node limits can hold them to.
class JobsWithNeeds final : public JobSource {
 public:
  explicit JobsWithNeeds(std::unique_ptr<JobSource> jobs) : jobs_(std::move(jobs)) {}

  std::optional<Job> next() override;

 private:
  std::unique_ptr<JobSource> jobs_;
};

}  // namespace echelon
