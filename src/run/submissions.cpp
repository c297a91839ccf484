#include "run/submissions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "config/scenario_keys.hpp"
#include "config/site_setup.hpp"
#include "generate/misestimated_jobs.hpp"
#include "observe/logged_waits.hpp"
#include "run/run_warnings.hpp"

namespace echelon {

Submissions::Submissions(const Settings& settings, const Testbed& testbed, Warnings& warnings)
    : settings_(settings),
      platform_(testbed.platform()),
      warnings_(warnings),
      seed_(settings.scenario.seed),
      loader_(settings, testbed) {
  const WorkflowPlan& plan = settings.plan;
  for (const std::string& message : plan.warnings) {
    warnings.add(message);
  }
  if (plan.arrivals) {
    std::vector<std::size_t> jobs = plan.arrivals->jobs_by_workflow();
    const bool is_counted = !jobs.empty();
    jobs.resize(plan.workflows.size());
    for (const PlannedWorkflow& planned : plan.workflows) {
      const std::size_t place = workflows_.size();
      workflows_.push_back({nullptr,
                            std::make_shared<const WorkflowClass>(WorkflowClass{
                                to_id<WorkflowId>(place), planned.name, plan.are_named}),
                            is_counted ? static_cast<double>(jobs[place]) : planned.weight});
    }
    load_workflows(warnings);
  }
  if (!settings.scenario.workload.empty()) {
    concerning(settings.scenario, "workload", [&] { load_rigid_jobs(); });
  }
  if (!settings.growth.empty()) {
    const Scenario& scenario = settings.scenario;
    grower_.emplace(
        settings.growth,
        concerning(scenario, "submit_as", [&] { return default_owner(scenario.submit_as); }),
        Seconds(kSecondsPerDay) / (log_ ? log_->speedup() : 1));
  }
  settle_arrivals(warnings);
  settle_growth(true);
  warn_of_overload();
}

void Submissions::reseed(std::uint64_t seed) {
  if (std::exchange(seed_, seed) == seed) {
    return;
  }
  if (arrivals_) {
    Warnings repeated;
    load_workflows(repeated);
    settle_arrivals(repeated);
  }
  settle_growth(false);
}

std::optional<Seconds> Submissions::rigid_span() const {
  Seconds span;
  if (resampler_) {
    span = resampler_->length();
  } else if (log_) {
    span = log_->totals().last_submit - log_->totals().first_submit;
  } else if (generator_) {
    span = generator_->span();
  }
  return span > Seconds() ? std::optional(span) : std::nullopt;
}

void Submissions::settle_arrivals(Warnings& warnings) {
  if (!arrivals_) {
    return;
  }
  if (grower_) {
    concerning(settings_.scenario, "grow", [&] { grow_pace(*grower_); });
  }
  const std::optional<Seconds> rigid = rigid_span();
  if (auto lasting = concerning(settings_.scenario, "arrivals",
                                [&] { return arrivals_->lasting(rigid, seed_); })) {
    arrivals_ = std::move(lasting);
  }
  const Seconds own = arrivals_->span();
  if (log_ && rigid && arrivals_->is_cut_by_count() && own > Seconds() &&
      (own < *rigid / 2 || own > *rigid * 2)) {
    warnings.add(fmt::format(
        "the workflows arrive for {} and the log's jobs for {}, so most of the time has only one "
        "of the two loads; without jobs=, workflows come for as long as the log lasts",
        duration_text(own), duration_text(*rigid)));
  }
}

// Copies of a sequencer's samples would land on its other runs, and make those larger.
void Submissions::grow_pace(Grower& grower) {
  std::vector<WeightedWorkflow> grown = workflows_;
  double before = 0;
  double after = 0;
  for (WeightedWorkflow& each : grown) {
    const double factor = grower.factor_of(
        {JobId{}, Seconds(), each.workflow, settings_.reference_speed, false, each.workflow_class});
    before += each.weight;
    // The grower leaves out those with a factor of zero.
    each.weight *= factor > 0 ? factor : 1;
    after += each.weight;
  }
  if (auto faster = arrivals_->faster(after / before)) {
    arrivals_ = std::move(faster);
    workflows_ = std::move(grown);
    has_grown_pace_ = true;
    grower.leave_workflows();
  }
}

void Submissions::settle_growth(bool checks_classes) {
  if (!grower_) {
    return;
  }
  concerning(settings_.scenario, "grow", [&] {
    if (checks_classes) {
      ClassCensus census = grower_->census();
      census.look_through(*open_ungrown(workflows_));
      // One draw may lack a class that the log has.
      if (resampler_) {
        RigidJobs logged(log_->open(), settings_.reference_speed, Seconds());
        census.look_through(logged);
      }
      census.require_all();
    }
    grown_ = grower_->change_to(*open_ungrown(workflows_), platform_.widest_cluster());
  });
}

// Files are read once, and generators run again for each seed.
void Submissions::load_workflows(Warnings& warnings) {
  const WorkflowPlan& plan = settings_.plan;
  for (std::size_t place = 0; place < workflows_.size(); ++place) {
    std::shared_ptr<const Workflow>& workflow = workflows_[place].workflow;
    if (has_grown_pace_) {
      workflows_[place].weight = plan.workflows[place].weight;
    }
    if (!workflow || spec_name(plan.workflows[place].source)) {
      workflow.reset();
      workflow =
          std::make_shared<const Workflow>(loader_.load(plan.workflows[place], seed_, warnings));
    }
  }
  arrivals_ = plan.arrivals;
  if (arrivals_->follows_platform()) {
    const Seconds admitted = workflow_service_time(false);
    arrivals_ = concerning(settings_.scenario, "arrivals", [&] {
      return arrivals_->calibrated(admitted > Seconds() ? admitted : workflow_service_time(true));
    });
  }
}

void Submissions::load_rigid_jobs() {
  if (settings_.generator) {
    generator_ = settings_.generator->calibrated(rigid_service_time());
  } else if (spec_name(settings_.scenario.workload)) {
    mix_ = JobMix::parse(settings_.scenario.workload, platform_.widest_cluster());
  } else {
    log_.emplace(InputFile(settings_.scenario.workload), settings_.log_view, warnings_);
    if (settings_.resamples()) {
      resampler_.emplace(
          *log_, settings_.resampled_length, warnings_,
          settings_.resamples_whole_weeks ? Resampler::By::kWeek : Resampler::By::kUser);
    } else {
      carried_ = CarriedJobs(*log_, warnings_);
    }
  }
}

Seconds Submissions::service_time(Seconds core_seconds) const {
  return core_seconds * settings_.reference_speed / platform_.total_speed();
}

// Of the mean job.
Seconds Submissions::workflow_service_time(bool counts_rejected) const {
  Seconds work;
  double weights = 0;
  for (const WeightedWorkflow& each : workflows_) {
    weights += each.weight;
  }
  const std::size_t widest = platform_.widest_cluster();
  for (const WeightedWorkflow& each : workflows_) {
    if (counts_rejected || widest_task(*each.workflow) <= widest) {
      work += core_seconds(*each.workflow) * (each.weight / weights);
    }
  }
  return service_time(work);
}

// Jobs that no cluster can hold are rejected, and load nothing.
Seconds Submissions::rigid_service_time() const {
  return service_time(Seconds(settings_.generator->model->mean_core_seconds(
      static_cast<std::int64_t>(platform_.widest_cluster()))));
}

Seconds Submissions::admitted_core_seconds(const Log& log) const {
  const std::size_t widest = platform_.widest_cluster();
  if (log.totals().widest <= widest) {
    return log.totals().core_seconds;
  }
  Seconds total;
  const std::unique_ptr<RecordSource> records = log.open();
  while (const std::optional<LogRecord> record = records->next()) {
    total += record->cores <= widest ? record->runtime * record->cores : Seconds();
  }
  return total;
}

// All the work is held against the time over which the longest stream arrives.
double Submissions::offered_load() const {
  // With costs by host, a job's work depends on where it runs. What --grow adds to generated jobs
  // is one draw, and no mean.
  const bool has_costs = std::ranges::any_of(
      workflows_, [](const WeightedWorkflow& each) { return each.workflow->costs != nullptr; });
  if (has_costs || (generator_ && grown_.core_seconds != Seconds())) {
    return 0;
  }
  Seconds work;
  Seconds span;
  const auto add = [&](std::size_t jobs, Seconds length, Seconds service) {
    work += service * static_cast<double>(jobs);
    span = std::max(span, length);
  };
  const bool has_arrivals = !settings_.scenario.arrivals.empty();
  if (const Seconds service = workflow_service_time(false); has_arrivals && service > Seconds()) {
    add(arrivals_->jobs(), arrivals_->span(), service);
  }
  if (generator_) {
    add(generator_->jobs, generator_->span(), rigid_service_time());
  }
  if (log_) {
    const Seconds logged = log_->totals().last_submit - log_->totals().first_submit;
    const Seconds length = rigid_span().value_or(logged);
    work += service_time(admitted_core_seconds(*log_)) * (resampler_ ? length / logged : 1);
    span = std::max(span, length);
  }
  work += service_time(grown_.core_seconds);
  return span == Seconds() ? 0 : work / span;
}

double Submissions::long_run_load() const {
  const bool has_fixed_arrivals = !settings_.scenario.arrivals.empty() && !arrivals_->is_random();
  return log_ || has_fixed_arrivals || grown_.core_seconds != Seconds() ? 0 : offered_load();
}

void Submissions::warn_of_overload() const {
  const bool has_arrivals = !settings_.scenario.arrivals.empty();
  const double offered = offered_load();
  if (offered <= 1 + 1e-9) {
    return;
  }
  std::string text = fmt::format(
      "the jobs offer {} times the platform's capacity, {}",
      offered < 100 ? fmt::format("{:.3g}", offered) : fmt::format("{:.0f}", offered), kWaitsGrow);
  if (!log_ && !grower_ && has_arrivals != generator_.has_value()) {
    const std::string parameter = has_arrivals
                                      ? arrivals_->parameter_for(1 / offered)
                                      : fmt::format("load={:.2g}", generator_->load / offered);
    text += parameter.empty() ? "" : fmt::format("; {} would just fill it", parameter);
  }
  warnings_.add(text);
}

std::unique_ptr<JobSource> Submissions::open_ungrown(
    std::vector<WeightedWorkflow> workflows) const {
  const Speed speed = settings_.reference_speed;
  std::vector<std::unique_ptr<JobSource>> jobs;
  if (arrivals_) {
    jobs.push_back(
        std::make_unique<WorkflowSubmissions>(std::move(workflows), speed, arrivals_, seed_));
  }
  if (generator_) {
    jobs.push_back(std::make_unique<RigidJobs>(
        std::make_unique<GeneratedRecords>(*generator_, seed_), speed, Seconds()));
  }
  if (resampler_) {
    jobs.push_back(std::make_unique<RigidJobs>(resampler_->open(seed_), speed, Seconds()));
  } else if (log_) {
    jobs.push_back(std::make_unique<RigidJobs>(log_->open(), speed, log_->totals().first_submit));
  }
  if (mix_) {
    jobs.push_back(mix_->open(speed, seed_));
  }
  return merged(std::move(jobs));
}

std::unique_ptr<JobSource> Submissions::open(std::vector<WeightedWorkflow> workflows) const {
  std::unique_ptr<JobSource> jobs = grower_ ? grower_->open([&] { return open_ungrown(workflows); })
                                            : open_ungrown(std::move(workflows));
  if (carried_.size() > 0) {
    auto all = std::make_unique<MergedJobs>();
    all->add(carried_.open(settings_.reference_speed));
    all->add(std::move(jobs));
    jobs = std::move(all);
  }
  if (const double error = settings_.dynamics.estimate_error; error > 0) {
    return std::make_unique<MisestimatedJobs>(std::move(jobs), error, seed_);
  }
  return jobs;
}

std::size_t Submissions::rigid_count() const {
  if (resampler_) {
    return resampler_->job_count(seed_);
  }
  return (generator_ ? generator_->jobs : 0) + (log_ ? log_->totals().jobs : 0) +
         (mix_ ? mix_->job_count() : 0);
}

std::size_t Submissions::job_count() const {
  const std::size_t ungrown = rigid_count() + (arrivals_ ? arrivals_->jobs() : 0);
  return static_cast<std::size_t>(static_cast<std::int64_t>(ungrown) + grown_.jobs);
}

std::size_t Submissions::task_count() const {
  double tasks = 0;
  double weights = 0;
  for (const WeightedWorkflow& each : workflows_) {
    tasks += each.weight * static_cast<double>(each.workflow->graph.task_count());
    weights += each.weight;
  }
  const double mean = arrivals_ ? tasks / weights * static_cast<double>(arrivals_->jobs()) : 0;
  const double all = static_cast<double>(carried_.size() + rigid_count()) + mean +
                     static_cast<double>(grown_.tasks);
  return static_cast<std::size_t>(std::llround(std::max(all, 0.0)));
}

}  // namespace echelon
