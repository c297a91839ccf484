#include "control/planner.hpp"

namespace echelon {
namespace {

constexpr std::size_t kPrefetchedTasks = 64;
// The most submasters that one level asks for a quote on one task.
constexpr std::size_t kMostQuotes = 8;

}  // namespace

Planner::Planner(const Roster& roster, Mode mode, Speed nominal_speed, MakeScheduler make_scheduler,
                 std::uint64_t seed)
    : roster_(roster),
      platform_(roster.platform()),
      mode_(mode),
      nominal_speed_(nominal_speed),
      hierarchy_(std::in_place, roster, mode, nominal_speed),
      make_scheduler_(std::move(make_scheduler)),
      quotes_(platform_.nodes.size()) {
  for (const NodeId node : platform_.nodes.ids()) {
    views_.add({node, seed});
  }
  const Node& master = platform_.nodes[kMaster];
  burden_.targets = mode == Mode::kFlat ? master.slots.size() : master.children.size();
  burden_.state_bytes = hierarchy_->master_state_bytes();
  burden_.reports = burden_.messages_in = hierarchy_->master_reports();
}

void Planner::start_over() {
  burden_ = master_burden();
  ++burden_.messages_in;
  hierarchy_.emplace(roster_, mode_, nominal_speed_);
  for (const NodeId node : views_.ids()) {
    views_[node].forget_means();
  }
}

void Planner::hold(SlotId slot, Flops work, Seconds now) {
  const std::optional<TargetId> on_slot = hierarchy_->target_of(slot);
  if (!on_slot) {
    return;
  }
  const Request request{now, work, {}, {}};
  const NodeId cluster = hierarchy_->level_of(slot);
  TargetId target = *on_slot;
  for (NodeId level = cluster;; level = platform_.nodes[level].parent) {
    Targets& targets = hierarchy_->targets(level);
    targets.commit(request, targets.offer_on(target, request));
    if (level == kMaster) {
      break;
    }
    target = hierarchy_->target_of(level).value();
  }
  if (hierarchy_->reports_back()) {
    hierarchy_->report(cluster, *on_slot, work);
  }
}

std::vector<Placement> Planner::plan(const JobEstimate& job, Seconds now, DecisionSink* decisions,
                                     std::span<const Settled> settled,
                                     const WorkOnHost& work_on_host) {
  std::vector<Placement> placements;
  if (roster_.cores(kMaster) == 0) {
    return placements;
  }
  Round round{job,      work_on_host, now, roster_, *hierarchy_, Ledger(job, roster_, *hierarchy_),
              decisions};
  for (const Settled& task : settled) {
    round.ledger.settle(task.task, task.slot, task.finish);
  }
  placements.reserve(job.graph.task_count() - settled.size());
  if (std::vector<TaskId> order = view(round, kMaster).scheduler().order(); order.empty()) {
    place_step_by_step(round, placements);
  } else {
    if (!settled.empty()) {
      std::erase_if(order, [&](TaskId task) { return round.ledger.is_placed(task); });
    }
    place_in_order(round, order, placements);
  }
  jobs_planned_ = std::max(jobs_planned_, index(job.id) + 1);
  for (const NodeId level : joined_) {
    views_[level].leave();
  }
  joined_.clear();
  return placements;
}

LevelView& Planner::view(Round& round, NodeId level) {
  if (!views_[level].has_joined()) {
    joined_.push_back(level);
    views_[level].join(round, make_scheduler_);
  }
  return views_[level];
}

void Planner::place_in_order(Round& round, std::span<const TaskId> order,
                             std::vector<Placement>& placements) {
  bool are_all_placed = true;
  for (std::size_t position = 0; position < order.size(); ++position) {
    if (position % kPrefetchedTasks == 0) {
      round.prefetch(order.subspan(position, std::min(kPrefetchedTasks, order.size() - position)));
    }
    const TaskId task = order[position];
    if (!(are_all_placed || round.ledger.are_parents_placed(task)) ||
        !place(round, task, placements)) {
      are_all_placed = false;
    }
  }
}

void Planner::place_step_by_step(Round& round, std::vector<Placement>& placements) {
  LevelView& master = view(round, kMaster);
  for (Frontier frontier(master); !frontier.ready().empty();) {
    if (const TaskId task = master.scheduler().pick(frontier); place(round, task, placements)) {
      frontier.place(task);
    } else {
      frontier.drop(task);
    }
  }
}

bool Planner::place(Round& round, TaskId task, std::vector<Placement>& placements) {
  if (quote(round, task, kMaster, kNever) == kNever) {
    return false;
  }
  assign(round, task, placements);
  if (index(round.job.id) >= jobs_planned_) {
    planned_finish_ = std::max(planned_finish_, round.ledger.finish(task, kMaster));
  }
  return true;
}

Seconds Planner::quote(Round& round, TaskId task, NodeId level, Seconds to_beat) {
  Quote& quote = quotes_[level];
  LevelView& here = view(round, level);
  quote.choice.reset();
  if (round.job.width(task) == 1) {
    quote.choice = here.scheduler().choose(task);
  }
  quote.request = here.request(task);
  quote.request.to_beat = to_beat;
  if (!hierarchy_->places_on_slots(level)) {
    return ask_submasters(round, task, level);
  }
  quote.offer = select(level);
  return quote.offer.finish < to_beat ? quote.offer.finish : kNever;
}

Offer Planner::select(NodeId level) {
  const Quote& quote = quotes_[level];
  Targets& targets = hierarchy_->targets(level);
  return quote.choice ? targets.offer_on(*quote.choice, quote.request)
                      : targets.earliest_finish(quote.request);
}

// Where submasters report back, an offer is only a bound. The level asks them in the order of their
// bounds, until no other could beat the best answer. Elsewhere, and after a scheduler's own choice,
// it asks again only after a refusal.
Seconds Planner::ask_submasters(Round& round, TaskId task, NodeId level) {
  Quote& quote = quotes_[level];
  Request& request = quote.request;
  quote.asked.clear();
  Seconds best = kNever;
  for (std::size_t answers = 0; answers < kMostQuotes;) {
    const Offer offer = select(level);
    if (offer.finish >= request.to_beat) {
      break;
    }
    const NodeId submaster = hierarchy_->submaster(level, offer.target);
    views_[level].tell(task, request, offer, !quote.choice);
    const bool is_refused = roster_.widest(submaster) < round.job.width(task);
    refusals_ += is_refused ? 1U : 0U;
    answers += is_refused ? 0U : 1U;
    if (level == kMaster) {
      ++burden_.messages_out;
      burden_.messages_in += hierarchy_->reports_back() || is_refused ? 1U : 0U;
    }
    if (const Seconds finish =
            is_refused ? kNever : this->quote(round, task, submaster, request.to_beat);
        finish != kNever) {
      quote.offer = offer;
      best = request.to_beat = finish;
      if (!hierarchy_->reports_back() || finish <= offer.finish) {
        break;
      }
    }
    if (quote.choice && !is_refused) {
      break;
    }
    quote.choice.reset();
    quote.asked.push_back(offer.target);
    request.asked = quote.asked;
  }
  return best;
}

void Planner::assign(Round& round, TaskId task, std::vector<Placement>& placements) {
  NodeId level = kMaster;
  for (; !hierarchy_->places_on_slots(level);
       level = hierarchy_->submaster(level, quotes_[level].offer.target)) {
    hierarchy_->targets(level).commit(quotes_[level].request, quotes_[level].offer);
    views_[level].count_task();
    round.ledger.expect(task, level, quotes_[level].offer.finish);
  }
  const Quote& quote = quotes_[level];
  Targets& targets = hierarchy_->targets(level);
  const bool is_timed = hierarchy_->plans_times();
  const SlotId first = hierarchy_->slot(level, quote.offer.target);
  if (is_timed) {
    round.ledger.expect(task, level, quote.offer.finish);
  }
  round.ledger.locate(task, first);
  views_[level].tell(task, quote.request, quote.offer, !quote.choice);
  burden_.messages_out += level == kMaster ? 1U : 0U;

  views_[level].count_task();
  for (const Offer& offer : quote.request.width > 1 ? targets.crew() : std::span(&quote.offer, 1)) {
    targets.commit(quote.request, offer);
    placements.push_back({task, hierarchy_->slot(level, offer.target),
                          is_timed ? offer.start : Seconds(), is_timed ? offer.finish : Seconds()});
    if (hierarchy_->reports_back()) {
      hierarchy_->report(level, offer.target, quote.request.work);
    }
  }
}

void Planner::slot_done(SlotId slot, Flops work) {
  if (const std::optional<TargetId> target = hierarchy_->target_of(slot)) {
    hierarchy_->targets(hierarchy_->level_of(slot)).complete(*target, work);
  }
}

MasterBurden Planner::master_burden() const {
  MasterBurden burden = burden_;
  burden.peak_bytes = std::max<std::uint64_t>(burden.peak_bytes, hierarchy_->master_peak_bytes());
  burden.examined += hierarchy_->master_examined();
  return burden;
}

}  // namespace echelon
