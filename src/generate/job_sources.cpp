#include "generate/job_sources.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace echelon {
namespace {

/// With a constructor, make_shared() builds it in its place.
struct RigidWorkflow : Workflow {
  explicit RigidWorkflow(const TaskGraph& graph) : Workflow{{}, {}, graph} {}
};

}  // namespace

GeneratedRecords::GeneratedRecords(const ArrivalSpec& spec, std::uint64_t seed)
    : model_(spec.model),
      arrivals_(spec, seed, "workload"),
      sizes_(seed, "workload.sizes"),
      runtimes_(seed, "workload.runtimes"),
      jobs_(spec.jobs) {
  for (const SizeClass& size : model_->classes) {
    classes_.add(size.share);
    bands_.emplace_back();
    for (const RuntimeBand& band : size.bands) {
      bands_.back().add(band.share);
    }
  }
}

std::optional<LogRecord> GeneratedRecords::next() {
  if (made_ == jobs_) {
    return std::nullopt;
  }
  const std::size_t chosen = classes_.draw(sizes_);
  const SizeClass& size = model_->classes[chosen];
  const RuntimeBand& band = size.bands[bands_[chosen].draw(runtimes_)];
  return LogRecord{.id = {++made_},
                   .submit = Seconds(std::floor(arrivals_.next().value())),
                   .runtime = Seconds(static_cast<double>(band.seconds.draw(runtimes_))),
                   .cores = static_cast<std::uint32_t>(size.cores.draw(sizes_))};
}

std::optional<Job> RigidJobs::next() {
  std::optional<LogRecord> record = records_->next();
  if (!record) {
    return std::nullopt;
  }
  auto workflow = std::make_shared<RigidWorkflow>(single_task_);
  workflow->names.add(record->id.text());
  workflow->runtimes.add(record->runtime);
  if (record->cores > 1) {
    workflow->widths.add(record->cores);
  }
  if (record->estimate() != record->runtime) {
    workflow->estimates.add(record->estimate());
  }
  const Seconds arrival = record->submit - zero_;
  return Job{to_id<JobId>(made_++),
             arrival,
             std::move(workflow),
             reference_speed_,
             true,
             {},
             std::move(record->request),
             record->wait < 0 ? std::nullopt : std::optional(arrival + Seconds(record->wait))};
}

WorkflowSubmissions::WorkflowSubmissions(std::vector<WeightedWorkflow> workflows,
                                         Speed reference_speed,
                                         std::shared_ptr<const ArrivalModel> arrivals,
                                         std::uint64_t seed)
    : workflows_(std::move(workflows)),
      reference_speed_(reference_speed),
      arrivals_(std::move(arrivals)),
      stream_(arrivals_->open(seed)),
      choices_(seed, "arrivals.workflows") {
  for (const WeightedWorkflow& workflow : workflows_) {
    choice_.add(workflow.weight);
  }
}

std::optional<Job> WorkflowSubmissions::next() {
  if (submitted_ == arrivals_->jobs()) {
    return std::nullopt;
  }
  const Arrival arrival = stream_();
  if (!arrival.repeats_workflow) {
    chosen_ = arrival.workflow ? index(*arrival.workflow) : choice_.draw(choices_);
  }
  const WeightedWorkflow& chosen = workflows_[chosen_];
  return Job{to_id<JobId>(submitted_++), arrival.time, chosen.workflow,
             reference_speed_,           false,        chosen.workflow_class};
}

std::unique_ptr<JobSource> merged(std::vector<std::unique_ptr<JobSource>> sources) {
  if (sources.size() == 1) {
    return std::move(sources.front());
  }
  auto all = std::make_unique<MergedJobs>();
  for (std::unique_ptr<JobSource>& source : sources) {
    all->add(std::move(source));
  }
  return all;
}

void MergedJobs::add(std::unique_ptr<JobSource> source) {
  std::optional<Job> first = source->next();
  feeds_.push_back({std::move(source), std::move(first)});
}

std::optional<Job> MergedJobs::next() {
  const auto feed = std::ranges::min_element(feeds_, std::less(), [](const Feed& candidate) {
    return candidate.next ? candidate.next->arrival : kNever;
  });
  if (feed == feeds_.end() || !feed->next) {
    return std::nullopt;
  }
  std::optional<Job> job = std::exchange(feed->next, feed->source->next());
  job->id = to_id<JobId>(given_++);
  return job;
}

}  // namespace echelon
