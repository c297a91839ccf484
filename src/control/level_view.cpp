#include "control/level_view.hpp"

#include <string>
#include <utility>

namespace echelon {

void LevelView::join(Round& round, const MakeScheduler& make_scheduler) {
  round_ = &round;
  targets_ = &round.hierarchy.targets(node_);
  has_cost_matrix_ = round.work_on_host && round.hierarchy.places_on_slots(node_);
  scheduler_ = make_scheduler(*this);
}

void LevelView::leave() {
  scheduler_.reset();
  requested_.reset();
  round_ = nullptr;
}

const MeanCosts& LevelView::means() {
  if (!means_) {
    means_ = targets_->mean_costs();
  }
  return *means_;
}

Seconds LevelView::runtime(TaskId task, TargetId target) const {
  Flops work = job().work[task];
  if (has_cost_matrix_) {
    work = round_->work_on_host(
        task, round_->roster.platform().host_of_slot[round_->hierarchy.slot(node_, target)]);
  }
  return work / targets_->facts(target).speed;
}

Seconds LevelView::mean_runtime(TaskId task) {
  if (!has_cost_matrix_) {
    return job().work[task] / means().speed;
  }
  Seconds total;
  for (const TargetId target : targets_->ids()) {
    total += runtime(task, target);
  }
  return total / static_cast<double>(targets_->ids().size());
}

Request LevelView::request(TaskId task) {
  const Hierarchy& hierarchy = round_->hierarchy;
  if (std::exchange(requested_, task) != task) {
    inputs_.clear();
    if (hierarchy.plans_times_at(node_)) {
      round_->ledger.add_inputs(task, node_, inputs_);
    }
    durations_.clear();
    for (const TargetId target : has_cost_matrix_ ? targets_->ids() : IdRange<TargetId>()) {
      durations_.push_back(runtime(task, target));
    }
  }
  Request request{round_->now, round_->job.work[task], inputs_, durations_};
  if (const std::uint32_t width = round_->job.width(task); hierarchy.counts_cores(node_)) {
    request.width = width;
    request.clusters = hierarchy.clusters(node_);
  } else {
    request.work = request.work * width;
  }
  return request;
}

// An endless task fits no gap.
Seconds LevelView::free_from(TargetId target) {
  const Offer offer = targets_->offer_on(target, {now(), Flops(1e200), {}, {}});
  return std::max(now(), offer.start);
}

RandomStream& LevelView::random() {
  if (!random_) {
    random_.emplace(seed_, "scheduler " + std::to_string(index(node_)));
  }
  return *random_;
}

Destination LevelView::destination(TargetId target) const {
  const Hierarchy& hierarchy = round_->hierarchy;
  return hierarchy.places_on_slots(node_) ? Destination{{}, hierarchy.slot(node_, target)}
                                          : Destination{hierarchy.submaster(node_, target), {}};
}

void LevelView::note(TaskId task, std::string_view label, double value) {
  if (round_->explains(task)) {
    round_->decisions->noted({job().id, task, node_, {}, label, value});
  }
}

void LevelView::note(TaskId task, TargetId target, std::string_view label, double value) {
  if (round_->explains(task)) {
    round_->decisions->noted({job().id, task, node_, destination(target), label, value});
  }
}

void LevelView::tell(TaskId task, const Request& request, const Offer& offer, bool is_by_finish) {
  if (round_->decisions == nullptr) {
    return;
  }
  const bool is_timed = round_->hierarchy.plans_times_at(node_);
  const auto [submaster, slot] = destination(offer.target);
  Decision decision{job().id,
                    task,
                    node_,
                    submaster,
                    slot,
                    is_timed ? std::optional(offer.finish) : std::nullopt,
                    submaster ? request.to_beat : kNever};
  decision.rule = is_timed ? Decision::Rule::kEarliestFinish : Decision::Rule::kLeastLoad;
  decision.rule = is_by_finish ? decision.rule : Decision::Rule::kOwnChoice;
  decision.time = now();

  // A wide task's cores are weighed as crews, which are too many to list.
  std::vector<Candidate> candidates;
  if (round_->explains(task) && (submaster || request.width == 1)) {
    Request plain = request;
    plain.asked = {};
    for (const TargetId target : targets_->ids()) {
      const Offer own = targets_->offer_on(target, plain);
      const TargetFacts facts = targets_->facts(target);
      candidates.push_back({destination(target), facts.speed, facts.cores, own.start, own.finish});
    }
  }
  decision.candidates = candidates;
  round_->decisions->decided(decision);
}

}  // namespace echelon
