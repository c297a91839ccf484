#include "run/admitted_jobs.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace echelon {
namespace {

constexpr std::size_t kMostVerdictsKept = 50'000;
// Slurm's backfill takes this for a job without any limit.
constexpr Seconds kYear{365 * 86'400};
// An assumption: Slurm looks at limits twice a minute, and then gives a job KillWait to end.
constexpr Seconds kUsualOverrun{300};

void set_needs(Workflow& rigid, const Needs& needs) {
  if (needs.is_any()) {
    rigid.task_needs = std::make_shared<const IdVector<TaskId, Needs>>(1, needs);
  }
}

std::string too_long(Seconds asked, const slurm::Admission::Verdict& verdict) {
  return fmt::format("it asks for {:.0f} s, and {} allows {:.0f} s", std::ceil(asked.value()),
                     verdict.longest_by, std::floor(verdict.longest.value()));
}

}  // namespace

AdmittedJobs::AdmittedJobs(std::unique_ptr<JobSource> jobs, const SlurmSite& site,
                           Warnings& warnings)
    : jobs_(std::move(jobs)),
      site_(site),
      admission_(site, [&warnings](const std::string& text) { warnings.add(text); }) {}

const slurm::Admission::Verdict& AdmittedJobs::verdict_on(
    const std::shared_ptr<const JobRequest>& request, std::uint32_t cores) {
  if (recent_.size() >= kMostVerdictsKept) {
    recent_.clear();
  }
  const auto [known, is_new] = recent_.try_emplace({request, cores});
  if (is_new) {
    known->second = request ? admission_.admit(*request, cores) : admission_.admit({}, cores);
  }
  return known->second;
}

void AdmittedJobs::refuse(Job& job, std::string cause) {
  job.refusal = *refusals_.insert(std::move(cause)).first;
}

void AdmittedJobs::admit_rigid(Job& job) {
  const slurm::Admission::Verdict& verdict = verdict_on(job.request, job.workflow->width(TaskId{}));
  if (!verdict.refusal.empty()) {
    refuse(job, verdict.refusal);
    return;
  }
  auto workflow = std::make_shared<Workflow>(*job.workflow);
  const Seconds runtime = workflow->runtimes[TaskId{}];
  // A job that ran to its limit has its run time for an estimate.
  if (const Seconds asked = workflow->estimate(TaskId{});
      asked > verdict.longest + (asked > runtime ? Seconds() : kUsualOverrun)) {
    refuse(job, too_long(asked, verdict));
    return;
  }
  if (job.request && job.request->has_open_time_limit) {
    workflow->estimates = PerTask<Seconds>(1, std::max(runtime, std::min(verdict.longest, kYear)));
  }
  set_needs(*workflow, verdict.needs);
  job.workflow = std::move(workflow);
  job.tickets = {
      &(job.waited_before > Seconds() ? carried_over(*verdict.terms, job) : *verdict.terms).self,
      1};
}

// A job that ran when the window began must get its nodes back before any that waited.
const Terms& AdmittedJobs::carried_over(const Terms& terms, const Job& job) {
  Terms& own = of_carried_jobs_.emplace_back(terms);
  own.was_running = job.logged_start && *job.logged_start < job.arrival;
  if (own.was_running) {
    own.fixed_priority = std::numeric_limits<std::uint32_t>::max();
  } else {
    own.age = job.waited_before;
  }
  own.self = &own;
  return own;
}

void AdmittedJobs::admit_workflow(Job& job) {
  const Workflow& workflow = *job.workflow;
  std::vector<Ticket> tickets;
  for (const TaskId task : workflow.graph.tasks()) {
    const Needs needs = workflow.needs(task);
    const std::uint32_t cores = workflow.width(task);
    const auto [known, is_new] =
        of_tasks_.try_emplace({cores, needs.memory.value(), needs.gpus, needs.is_on_one_host});
    if (is_new) {
      known->second = admission_.admit(
          {.nodes = needs.is_on_one_host ? 1U : 0U, .memory = needs.memory, .gpus = needs.gpus},
          cores);
    }
    const slurm::Admission::Verdict& verdict = known->second;
    if (const Seconds asked = workflow.estimate(task);
        !verdict.refusal.empty() || asked > verdict.longest) {
      refuse(job,
             fmt::format("for its task {}, {}", in_quotes(workflow.names[task]),
                         verdict.refusal.empty() ? too_long(asked, verdict) : verdict.refusal));
      return;
    }
    tickets.push_back(verdict.terms);
  }
  job.tickets = *tickets_.insert(std::move(tickets)).first;
}

// So that the figures by class have a job where the site has put it.
void AdmittedJobs::complete_owner(Job& job) const {
  const Owner nobody;
  const Owner& stated = job.request ? job.request->owner : nobody;
  if (std::ranges::none_of(kOwnerNames, [&](auto name) { return (stated.*name).empty(); })) {
    return;
  }
  Owner owner = site_.enrolments.at(stated).names;
  if (owner.partition.empty() && site_.is_slurms_own && !job.tickets.empty()) {
    owner.partition = site_.partitions[job.tickets.front()->partition].name;
  }
  if (owner != stated) {
    auto request = std::make_shared<JobRequest>(job.request ? *job.request : JobRequest());
    request->owner = std::move(owner);
    job.request = std::move(request);
  }
}

std::optional<Job> AdmittedJobs::next() {
  std::optional<Job> job = jobs_->next();
  if (job) {
    job->is_rigid ? admit_rigid(*job) : admit_workflow(*job);
    complete_owner(*job);
  }
  return job;
}

std::optional<Job> JobsWithNeeds::next() {
  std::optional<Job> job = jobs_->next();
  if (job && job->is_rigid && job->request) {
    const JobRequest& request = *job->request;
    const std::uint32_t cores = job->workflow->width(TaskId{});
    Needs needs{request.total_memory(cores), request.gpus,
                request.nodes == 1 && cores > 1 && request.spread != JobRequest::Spread::kAnyNodes};
    for (const auto& [own_cores, own] : request.components) {
      needs.memory += own ? own->total_memory(own_cores) : Bytes();
      needs.gpus += own ? own->gpus : 0;
    }
    auto workflow = std::make_shared<Workflow>(*job->workflow);
    set_needs(*workflow, needs);
    job->workflow = std::move(workflow);
  }
  return job;
}

}  // namespace echelon
