#include "control/agent/delegation/core_planner.hpp"

#include <cmath>
#include <utility>

namespace echelon {
namespace {

// A task waits for a core to be free, unless its inputs take this share of its own time.
constexpr double kLeadWorthHaving = 0.02;
// It leaves a core's line when the task there is late by this share of its own time, and by as much
// as the host's files save it.
constexpr double kPatience = 0.1;
// When tasks end early, all lines are planned anew, once for so many lines.
constexpr std::size_t kLinesPerEarlyEnd = 32;
constexpr double kWeightOfLatest = 1.0 / 16;

}  // namespace

CorePlanner::CorePlanner(const AgentContext& context, FindJob find_job)
    : context_(context),
      roster_(context.beliefs.slaves),
      find_job_(std::move(find_job)),
      looks_ahead_(context.rules.mode.execution == ExecutionOrder::kPlanned),
      leaves_(roster_.slots().size()) {
  cores_.reserve(leaves_.size());
  for (const SlotId slot : roster_.slots()) {
    cores_.push_back({slot, {}});
  }
  CorePlanner::roster_changed();
}

void CorePlanner::roster_changed() {
  clear_lines();
  to_serve_.clear();
  stale_.clear();
  deadlines_ = {};
  const auto place = [&](const Core& core) {
    const Roster::Slave& slave = roster_[roster_.host_of(core.slot)];
    return std::tuple(slave.site, -slave.speed.value(), core.slot);
  };
  if (!std::ranges::is_sorted(cores_, {}, place)) {
    std::ranges::sort(cores_, {}, place);
  }
  std::vector<SearchTree::Leaf> leaves;
  leaves.reserve(cores_.size());
  for (Core& core : cores_) {
    const HostId host = roster_.host_of(core.slot);
    leaves_[roster_.slots().offset_of(core.slot)] = static_cast<std::uint32_t>(leaves.size());
    core.speed = roster_[host].speed;
    core.is_up = roster_.is_up(host);
    core.is_stale = false;
    core.free_from = core.free_without_line();
    leaves.push_back({roster_[host].site, {core.speed, core.free_from}});
  }
  tree_.emplace(context_.routes, std::pmr::get_default_resource()).build(leaves);
  fastest_ = tree_->outlook().speed;
  are_cores_alike_ = leaves.front().site == leaves.back().site && cores_.back().speed == fastest_;
}

void CorePlanner::update(std::size_t leaf) {
  Core& core = cores_[leaf];
  core.free_from = core.free_without_line();
  for (const Turn& turn : core.line) {
    core.free_from = std::max(core.free_from, turn.ready) + turn.duration;
  }
  if (!std::exchange(core.is_stale, true)) {
    stale_.push_back(leaf);
  }
}

// Many runs never need it, so it learns of changes only when it is asked.
SearchTree& CorePlanner::tree() {
  for (const std::size_t leaf : stale_) {
    cores_[leaf].is_stale = false;
    tree_->update(leaf, {cores_[leaf].speed, cores_[leaf].free_from});
  }
  stale_.clear();
  return *tree_;
}

void CorePlanner::push(const WaitingTask& task, const Cores& /*cores*/) {
  ReadyTask ready{task};
  if (const HeldJob* job = find_job_(task.job)) {
    const JobEstimate& estimate = *job->estimate();
    ready.is_choosy = job->find_extras(task.place) != nullptr || estimate.work_on_host ||
                      weighs_files(context_.rules, estimate);
    if (const auto inputs = (*job)[task.place].inputs();
        !inputs.empty() && context_.rules.mode.placement == PlacementRule::kEarliestFinish) {
      const auto [address, bytes] = inputs.front();
      ready.lead = context_.routes.route(address.site, roster_[roster_.hosts().front()].site)
                       .time_for(bytes);
      ready.holder =
          roster_.slots().contains(address.slot) ? std::optional(address.slot) : std::nullopt;
    }
  }
  ready_.push(ready);
}

std::vector<WaitingTask> CorePlanner::drain() {
  clear_lines();
  std::vector<WaitingTask> tasks;
  for (; !ready_.empty(); ready_.pop()) {
    tasks.push_back(ready_.first());
  }
  return tasks;
}

void CorePlanner::clear_line(std::size_t leaf) {
  for (const Turn& turn : std::exchange(cores_[leaf].line, {})) {
    ready_.push(turn.task);
  }
  with_lines_.erase(leaf);
  update(leaf);
}

void CorePlanner::clear_lines() {
  while (!with_lines_.empty()) {
    clear_line(*with_lines_.begin());
  }
  early_ends_ = 0;
}

void CorePlanner::give_up_on(std::size_t leaf) {
  cores_[leaf].busy_until = kNever;
  clear_line(leaf);
}

void CorePlanner::watch(std::size_t leaf) {
  if (const Core& core = cores_[leaf]; !core.line.empty()) {
    deadlines_.emplace(
        core.busy_until + std::max(core.line.front().duration * kPatience, core.line.front().saved),
        leaf);
  }
}

void CorePlanner::started(const Started& run) {
  for_each_slot(run.slots, [&](SlotId slot) {
    Core& core = cores_[leaf_of(slot)];
    core.is_busy = true;
    core.expected = starting_.value_or(run.end);
    core.busy_until = looks_ahead_ ? core.expected : kNever;
    update(leaf_of(slot));
    watch(leaf_of(slot));
  });
}

void CorePlanner::stopped(const Stopped& run) {
  const Seconds now = run.time;
  for_each_slot(run.slots, [&](SlotId slot) {
    Core& core = cores_[leaf_of(slot)];
    core.is_busy = false;
    error_ += (Seconds(std::abs((now - core.expected).value())) - error_) * kWeightOfLatest;
    if (core.line.empty()) {
      early_ends_ += core.busy_until > now ? 1U : 0U;
      update(leaf_of(slot));
    } else {
      to_serve_.push_back(leaf_of(slot));
    }
  });
}

void CorePlanner::start(const Turn& turn, std::size_t leaf, Cores& cores) {
  starting_ = std::max(context_.out.now(), turn.ready) + turn.duration;
  cores.start_on(turn.task, cores_[leaf].slot);
  starting_.reset();
}

void CorePlanner::start_turns(Cores& cores) {
  for (; !to_serve_.empty() && cores.partitions().front().free > 0; to_serve_.pop_back()) {
    const std::size_t leaf = to_serve_.back();
    std::vector<Turn>& line = cores_[leaf].line;
    if (cores_[leaf].is_busy || line.empty()) {
      continue;
    }
    // A more urgent task has the first choice. It may well need what has just run here.
    if (!ready_.empty() && ready_.first_order() < line.front().task.order) {
      clear_line(leaf);
    } else {
      const Turn turn = line.front();
      line.erase(line.begin());
      if (line.empty()) {
        with_lines_.erase(leaf);
      }
      start(turn, leaf, cores);
    }
  }
}

void CorePlanner::take_back_late_turns(Seconds now) {
  for (; !deadlines_.empty() && deadlines_.top().first <= now; deadlines_.pop()) {
    const auto [deadline, leaf] = deadlines_.top();
    if (const Core& core = cores_[leaf];
        core.is_busy && !core.line.empty() && core.busy_until <= deadline) {
      give_up_on(leaf);
    }
  }
  if (with_lines_.empty() ||
      (ready_.empty() && early_ends_ * kLinesPerEarlyEnd >= with_lines_.size())) {
    clear_lines();
  }
}

Seconds CorePlanner::schedule(Seconds now, Cores& cores) {
  start_turns(cores);
  take_back_late_turns(now);
  std::optional<Seconds> again;
  while (!ready_.empty() && !again) {
    again = place_first(now, cores);
  }
  const bool could_move_turns =
      cores.partitions().front().free > 0 && !with_lines_.empty() && !deadlines_.empty();
  return std::min(again.value_or(kNever), could_move_turns ? deadlines_.top().first : kNever);
}

void CorePlanner::take_in_hand(const WaitingTask& task, Seconds now) {
  inputs_.clear();
  job_ = find_job_(task.job);
  task_ = task.task;
  const HeldJob::Extras* extras = job_ != nullptr ? job_->find_extras(task.place) : nullptr;
  extras_ = extras != nullptr ? *extras : HeldJob::Extras();
  differs_by_host_ = job_ != nullptr && job_->estimate()->work_on_host;
  if (job_ != nullptr && context_.rules.mode.placement == PlacementRule::kEarliestFinish) {
    for (const auto& [address, bytes] : (*job_)[task.place].inputs()) {
      inputs_.push_back({now, bytes, address.site,
                         roster_.slots().contains(address.slot)
                             ? std::optional(to_id<TargetId>(leaf_of(address.slot)))
                             : std::nullopt});
    }
  }
  request_ = {now, task.work, inputs_, {}};
}

Seconds CorePlanner::inputs_ready_on(std::size_t leaf) const {
  const HostId host = roster_.host_of(cores_[leaf].slot);
  if (extras_.fetched_to == host) {
    return std::max(request_.now, extras_.fetched_by);
  }
  return ready_at(request_, context_.routes, roster_[host].site, [&](const Input& input) {
    return input.holder && roster_[host].slots.contains(cores_[index(*input.holder)].slot);
  });
}

Offer CorePlanner::offer(std::size_t leaf, const Request& request, Seconds ready) {
  const Core& core = cores_[leaf];
  const Flops work = differs_by_host_
                         ? job_->estimate()->work_on_host(task_, roster_.host_of(core.slot))
                         : request.work;
  const Seconds start = std::max(ready, core.free_from);
  return {to_id<TargetId>(leaf), start, start + work / core.speed, core.free_from};
}

Offer CorePlanner::offer_on(HostId host) {
  const IdRange<SlotId> slots = roster_[host].slots;
  const Seconds ready = inputs_ready_on(leaf_of(slots.front()));
  Offer best;
  for (const SlotId slot : slots) {
    const Offer own = offer(leaf_of(slot), request_, ready);
    best = is_better(own, best) ? own : best;
  }
  return best;
}

SearchTree::Found CorePlanner::offer_at_holder(const Input& /*last*/, TargetId holder,
                                               const Request& /*request*/, Seconds /*ready*/) {
  const Offer best = offer_on(roster_.host_of(cores_[index(holder)].slot));
  return {index(best.target), best};
}

Offer CorePlanner::best_offer(const WaitingTask& task, const Cores& cores) {
  saved_ = Seconds();
  if (extras_.chosen_slot) {
    const std::size_t leaf = leaf_of(*extras_.chosen_slot);
    if (const Offer own = offer(leaf, request_, inputs_ready_on(leaf)); own.finish != kNever) {
      return own;
    }
  }

  Offer best = differs_by_host_ ? Offer() : tree().search(request_, *this);
  Seconds least = best.finish;
  const auto weigh = [&](HostId host, Seconds saved) {
    if (const Offer own = offer_on(host); own.finish - saved < least) {
      least = own.finish - saved;
      saved_ = saved;
      best = own;
    }
  };
  for (const HostId host : differs_by_host_ ? roster_.hosts() : IdRange<HostId>()) {
    weigh(host, Seconds());
  }
  if (extras_.fetched_to) {
    weigh(*extras_.fetched_to, Seconds());
  }
  if (job_ != nullptr && weighs_files(context_.rules, *job_->estimate())) {
    cores.for_each_holder(task, weigh);
  }
  return best;
}

std::optional<Seconds> CorePlanner::place_first(Seconds now, Cores& cores) {
  const ReadyTask& first = ready_.first();
  if (first.width > 1 || first.needs.is_any()) {
    return place_on_hosts(first, cores);
  }
  const bool is_far = first.lead > first.work / fastest_ * kLeadWorthHaving;
  if (!is_far && cores.partitions().front().free == 0) {
    return kNever;
  }
  return !is_far && !first.is_choosy && are_cores_alike_ && to_serve_.empty()
             ? place_anywhere(first, cores)
             : place_by_finish(first, now, cores);
}

// Such a task waits for free cores, and holds up those behind it.
std::optional<Seconds> CorePlanner::place_on_hosts(const WaitingTask& task, Cores& cores) {
  if (cores.partitions().front().free < task.width ||
      (task.needs.is_any() && !cores.try_to_start(task))) {
    return kNever;
  }
  if (!task.needs.is_any()) {
    cores.start(task, 0);
  }
  ready_.pop();
  return std::nullopt;
}

std::optional<Seconds> CorePlanner::place_anywhere(const ReadyTask& first, Cores& cores) {
  const Core* holder = first.holder ? &cores_[leaf_of(*first.holder)] : nullptr;
  if (const HeldJob* job = find_job_(first.job)) {
    job->prefetch(first.place);
  }
  if (holder != nullptr && holder->is_up && !holder->is_busy) {
    cores.start_on(first, holder->slot);
  } else {
    cores.start(first, 0);
  }
  ready_.pop();
  return std::nullopt;
}

std::optional<Seconds> CorePlanner::place_by_finish(const ReadyTask& first, Seconds now,
                                                    Cores& cores) {
  const ReadyTask task = first;
  const std::size_t free = cores.partitions().front().free;
  if (const Seconds due = tree().outlook().free_from - task.lead;
      due == kNever || (free == 0 && due > now)) {
    return due;
  }
  take_in_hand(task, now);
  Offer best = best_offer(task, cores);
  // A busy core may be late. That risk is worth no small gain while there are idle cores for all.
  if (free >= ready_.size() && cores_[index(best.target)].is_busy && !extras_.chosen_slot) {
    const std::size_t idle = leaf_of(cores.fastest_free(0));
    if (const Offer sure = offer(idle, request_, inputs_ready_on(idle));
        sure.finish + saved_ <= best.finish + error_) {
      best = sure;
      saved_ = Seconds();
    }
  }
  const std::size_t leaf = index(best.target);
  Core& core = cores_[leaf];
  if (best.finish == kNever || (!core.is_busy && (free == 0 || !core.line.empty()))) {
    return kNever;
  }
  if (core.is_busy && core.busy_until <= now) {
    give_up_on(leaf);
    return std::nullopt;
  }
  ready_.pop();
  const Seconds fetching =
      job_ == nullptr ? Seconds() : outside_fetch_time(context_.rules, *job_->estimate(), task_);
  const Turn turn{task, inputs_ready_on(leaf),
                  best.finish - best.start + std::max(Seconds(), fetching - saved_), saved_};
  if (!core.is_busy) {
    start(turn, leaf, cores);
    return std::nullopt;
  }
  core.line.push_back(turn);
  with_lines_.insert(leaf);
  update(leaf);
  if (core.line.size() == 1) {
    watch(leaf);
  }
  if (const HostId host = roster_.host_of(core.slot);
      job_ != nullptr && !(*job_)[task.place].inputs().empty() && extras_.fetched_to != host) {
    job_->extras(task.place) = {extras_.chosen_slot, host, turn.ready};
    core.line.back().task.is_choosy = true;
    context_.out.order(Fetch{{task.job, task.task}, host});
  }
  return std::nullopt;
}

}  // namespace echelon
