// How a Planner takes back its commitments: one by one as tasks end, or all at once in a recall.

#include <utility>

#include "control/agent/planner.hpp"
#include "control/agent/policies.hpp"

namespace echelon {

void Planner::hear(const AttemptEnded& ended) {
  if (const auto choice = choices_.empty() ? choices_.end() : choices_.find(ended.task);
      choice != choices_.end()) {
    for_each_slot(choice->second.slots,
                  [&](SlotId slot) { targets_->complete(slot, choice->second.work); });
    // Erasing by the iterator would search for the next entry, through a table that empties.
    choices_.erase(ended.task);
  }
  for_each_slot(ended.slots, [&](SlotId slot) {
    if (const auto held = held_.empty() ? decltype(held_)::node_type() : held_.extract(slot)) {
      release(slot, held.mapped());
    } else if (ended.reserved) {
      release(slot, *ended.reserved);
    }
  });
}

// The end of a task is no reason to decide: the plan says what comes next.
void Planner::release(SlotId slot, Flops work) {
  context_.out.at(context_.out.publish(Happening::kJob), [this, slot, work, recalls = recalls_] {
    if (recalls == recalls_) {
      targets_->complete(slot, work);
    }
  });
}

void Planner::recall() {
  const Beliefs& beliefs = context_.beliefs;
  state_ = State::kRecalling;
  kept_.clear();
  if (!beliefs.manages_slaves()) {
    below_.resize(awaited_ = beliefs.submasters.size());
    for (const Submaster& submaster : beliefs.submasters) {
      context_.out.send(submaster.id, Recall());
    }
  } else if (context_.rules.reserves_cores()) {
    context_.out.order(Recall{std::max<std::size_t>(1, beliefs.slaves.hosts_up())});
  } else {
    hear(Holdings());
  }
}

void Planner::rebuild() {
  view_.close();
  if (targets_) {
    earlier_peak_ = peak_bytes();
    earlier_examined_ = examined();
    ++context_.figures.messages_in;
    forget_choices();
  }
  view_.look_at(targets_.emplace(context_, below_));
  below_.clear();
  held_.clear();
  ++recalls_;
}

void Planner::hear(const Holdings& holdings) {
  rebuild();
  for (const Holding& holding : holdings.tasks) {
    kept_.push_back(hold(holding));
  }
  end_recall(context_.beliefs.is_master() ? BranchSummary()
                                          : reported_summary(context_.beliefs, context_.rules));
}

// The task runs at the pace of its slowest core, and so takes as long on each.
Status::Kept Planner::hold(const Holding& holding) {
  const Roster& roster = context_.beliefs.slaves;
  Speed pace = Speed::infinite();
  for_each_slot(holding.slots, [&](SlotId slot) { pace = std::min(pace, roster.speed_of(slot)); });
  const SlotId first = first_of(holding.slots);
  Status::Kept kept{holding.key(),
                    {first, roster[roster.host_of(first)].site},
                    context_.out.now() + holding.work_left / pace,
                    {}};
  for_each_slot(holding.slots, [&](SlotId slot) {
    const Flops work = held_[slot] = holding.work_left * (roster.speed_of(slot) / pace);
    if (targets_->target_of(slot)) {
      commit_kept(slot, work);
      kept.work.push_back(work);
    }
  });
  if (holding.needs.is_any()) {
    targets_->hold(holding, context_.out.now(), kept.finish);
  }
  return kept;
}

void Planner::commit_kept(SlotId slot, Flops work) {
  const Request request{context_.out.now(), work, {}, {}};
  targets_->commit(request,
                   targets_->targets().offer_on(targets_->target_of(slot).value(), request));
}

void Planner::hear(std::size_t from, Status status) {
  std::ranges::move(std::exchange(status.kept, {}), std::back_inserter(kept_));
  below_[from] = std::move(status);
  if (--awaited_ > 0) {
    return;
  }
  std::ranges::sort(kept_, {}, &Status::Kept::key);
  BranchSummary summary;
  for (const Status& submaster : below_) {
    summary += submaster.summary;
  }
  rebuild();
  // Windows show the work that stays by themselves.
  for (const Status::Kept& kept :
       context_.rules.mode.has_windows() ? std::span<Status::Kept>() : std::span(kept_)) {
    for (const Flops work : kept.work) {
      commit_kept(kept.address.slot, work);
    }
  }
  end_recall(summary);
}

void Planner::end_recall(const BranchSummary& summary) {
  state_ = State::kIdle;
  if (!context_.beliefs.is_master()) {
    context_.out.send(context_.beliefs.parent, Status{summary, windows(), take_kept()});
  }
}

}  // namespace echelon
