#include "observe/report/schedule.hpp"

#include <algorithm>
#include <utility>

#include "observe/report/races.hpp"

namespace echelon {
namespace {

/// By more than rounding, SimGrid's included.
bool is_clearly_after(Seconds time, Seconds other) {
  return time > (other * (1 + 1e-12)) + Seconds(1e-5);
}

/// Null if none is in time. Those that are come first.
template <class Item, class IsInTime>
const Item* last_news(const std::vector<Item>& all, const IsInTime& is_in_time) {
  const auto after = std::ranges::partition_point(all, is_in_time);
  return after == all.begin() ? nullptr : &*std::prev(after);
}

Seconds last_repair_of(const Attempt& attempt, const Platform& platform,
                       const std::map<HostId, Seconds>& repairs) {
  Seconds last;
  for_each_slot(attempt.slots, [&](SlotId slot) {
    if (const auto repair = repairs.find(platform.host_of_slot[slot]); repair != repairs.end()) {
      last = std::max(last, repair->second);
    }
  });
  return last;
}

}  // namespace

std::span<const IdRange<SlotId>> Schedule::slots(BarId bar) const {
  const std::size_t first = bar == BarId{} ? 0 : bars[to_id<BarId>(index(bar) - 1)].ranges_end;
  return std::span(ranges).subspan(first, bars[bar].ranges_end - first);
}

std::vector<BarId> Schedule::critical_path() const {
  BarId last = kNoBar;
  for (const BarId bar : bars.ids()) {
    // The twin of the last attempt is killed at the same instant, and comes after it.
    last = bars[bar].outcome == Outcome::kKilled ? last : bar;
  }
  std::vector<BarId> path;
  for (BarId bar = last; bar != kNoBar; bar = bars[bar].cause) {
    path.push_back(bar);
  }
  std::ranges::reverse(path);
  return path;
}

ScheduleRecorder::ScheduleRecorder(const Platform& platform, DataArrival data_arrival,
                                   Dispatch dispatch)
    : platform_(platform),
      data_arrival_(std::move(data_arrival)),
      dispatch_(dispatch),
      last_on_slot_(platform.slot_count(), kNoBar) {}

// A backup often ends before the attempt that it raced, so only now can it be led back there.
const Schedule& ScheduleRecorder::finish() {
  auto& bars = schedule_.bars;
  for (const auto& [backup, raced] : raced_attempts(schedule_)) {
    // A reduce that stalled may lead to a map that ended only after the backup had started.
    const BarId before = bars[raced].cause;
    if (bars[backup].holdup == Holdup::kStraggler &&
        (before == kNoBar || (before < backup && bars[before].end <= bars[backup].start))) {
      bars[backup].cause = raced;
    }
  }
  return schedule_;
}

void ScheduleRecorder::job_arrived(const Job& job) {
  schedule_.first_arrival = schedule_.first_arrival.value_or(job.arrival);
  if (!job.is_rigid) {
    schedule_.workflow = job.workflow;
  }
  if (job.workflow_class) {
    schedule_.workflow_names.try_emplace(job.workflow_class->id, job.workflow_class->name);
  }
  latest_.add(job.id, IdVector<TaskId, BarId>(job.workflow->runtimes.size(), kNoBar));
}

HostId ScheduleRecorder::host_of(BarId bar) const {
  return platform_.host_of_slot[schedule_.slots(bar).front().front()];
}

BarId ScheduleRecorder::ended_at(Seconds time, NodeId preferred_cluster) const {
  constexpr std::size_t kMostTried = 100;
  const auto first = std::ranges::lower_bound(schedule_.bars, time, std::less(), &Bar::end);
  const auto position = static_cast<std::size_t>(first - schedule_.bars.begin());
  BarId found = kNoBar;
  for (const BarId bar :
       IdRange(to_id<BarId>(position), std::min(kMostTried, schedule_.bars.size() - position))) {
    if (schedule_.bars[bar].end > time) {
      break;
    }
    found = bar;
    if (platform_.hosts[host_of(bar)].cluster == preferred_cluster) {
      break;
    }
  }
  return found;
}

bool ScheduleRecorder::has_stalled(const Job& job, const Attempt& attempt) const {
  const auto slowdown = open_slowdowns_.find(attempt.host);
  const double share =
      slowdown == open_slowdowns_.end() ? 1 : schedule_.slowdowns[slowdown->second].share;
  const Flops possible =
      (attempt.end - attempt.start) * (platform_.hosts[attempt.host].speed * share);
  return attempt.outcome == Outcome::kDone &&
         possible > job.work(attempt.task, attempt.host) * (1 + 1e-9);
}

void ScheduleRecorder::outputs_lost(const Job& job, TaskId task) {
  Latest& latest = latest_[job.id];
  latest.undone[task] = std::exchange(latest.of_task[task], kNoBar);
}

BarId ScheduleRecorder::source_of(const Latest& latest, TaskId parent,
                                  const Attempt& attempt) const {
  const auto undone = latest.undone.find(parent);
  BarId source = undone == latest.undone.end() ? latest.of_task[parent] : undone->second;
  while (schedule_.bars[source].end > attempt.start) {
    source = schedule_.bars[source].undone;
  }
  return source;
}

ScheduleRecorder::Wait ScheduleRecorder::until_files_or_room(const Job& job, const Attempt& attempt,
                                                             const Latest& latest, Wait due) const {
  if (const auto undone = latest.undone.find(attempt.task);
      undone != latest.undone.end() && due.holdup != Holdup::kRetry &&
      (due.cause == kNoBar || due.cause <= undone->second ||
       is_clearly_after(attempt.start, due.until))) {
    return {attempt.start, undone->second, Holdup::kLostFiles};
  }
  if (const Needs needs = job.workflow->needs(attempt.task);
      dispatch_.has_node_limits && needs.is_any()) {
    const Resources capacity = platform_.capacity(attempt.host);
    const double share = static_cast<double>(attempt.cores) / capacity.cores;
    if (due.holdup == Holdup::kCore &&
        (needs.memory > capacity.memory * share || needs.gpus > capacity.gpus * share)) {
      due.holdup = Holdup::kRoom;
    }
    const Seconds launched = attempt.start - attempt.staging;
    for (const SlotId slot : platform_.hosts[attempt.host].slots) {
      const Seconds end =
          last_on_slot_[slot] == kNoBar ? Seconds() : schedule_.bars[last_on_slot_[slot]].end;
      if (end > due.until && end <= attempt.start && !is_clearly_after(end, launched) &&
          !is_clearly_after(launched, end)) {
        due = {end, last_on_slot_[slot], Holdup::kRoom};
      }
    }
  }
  if (attempt.staging <= (attempt.end - attempt.start) / 100) {
    return due;
  }
  const FileTable* files = dispatch_.fetches_at_start ? job.workflow->files.get() : nullptr;
  if (files != nullptr && !files->inputs_from(attempt.task, std::nullopt).empty()) {
    return {attempt.start, due.cause, Holdup::kFiles};
  }
  return dispatch_.has_dispatcher ? Wait{attempt.start, due.cause, Holdup::kOrder} : due;
}

ScheduleRecorder::Wait ScheduleRecorder::last_input(const Job& job, const Attempt& attempt,
                                                    const Latest& latest, Seconds since) const {
  Wait last{since};
  for (const Neighbour& parent : job.workflow->graph.parents(attempt.task)) {
    const BarId source = source_of(latest, parent.task, attempt);
    const Seconds sent = std::max(schedule_.bars[source].end, since);
    const Seconds there = dispatch_.is_planned && dispatch_.moves_files
                              ? data_arrival_(host_of(source), attempt.host, parent.bytes, sent)
                              : sent;
    if (there >= last.until) {
      last = {there, source, Holdup::kInput};
    }
  }
  return last;
}

// The chain goes on from an attempt that the news is of, or else from what was awaited before.
ScheduleRecorder::Wait ScheduleRecorder::new_plan(const News& news, Seconds until,
                                                  BarId earlier_cause) const {
  const auto& bars = schedule_.bars;
  const auto ended = std::ranges::equal_range(bars, news.happened, std::less(), &Bar::end);
  const auto lost = std::ranges::find(ended, Outcome::kFailed, &Bar::outcome);
  const bool is_of_attempt =
      lost != ended.end() && (earlier_cause == kNoBar || bars[earlier_cause].end < news.heard);
  return {
      until,
      is_of_attempt ? to_id<BarId>(static_cast<std::size_t>(lost - bars.begin())) : earlier_cause,
      Holdup::kNewPlan};
}

// The trace does not tell of moves. A task that moves has its inputs sent again, and so is ready
// later than they would have come.
ScheduleRecorder::Wait ScheduleRecorder::until_ready(const Job& job, const Attempt& attempt,
                                                     const Latest& latest, Wait due) const {
  if (is_clearly_after(attempt.ready, due.until)) {
    const auto resent = [&](const News& news) {
      return last_input(job, attempt, latest, news.heard).until;
    };
    const auto is_in_time = [&](const News& news) {
      return !is_clearly_after(resent(news), attempt.ready);
    };
    const News* const state = last_news(failures_and_repairs_, is_in_time);
    const News* const speed = last_news(speed_changes_, is_in_time);
    for (const News* news : {state, speed}) {
      if (news != nullptr && !is_clearly_after(attempt.ready, resent(*news))) {
        return new_plan(*news, attempt.ready, due.cause);
      }
    }
    // Messages, the period of a refresh and contention all blur the time.
    if (state != nullptr && state->heard > due.until) {
      return new_plan(*state, attempt.ready, due.cause);
    }
    const Seconds planned = due.holdup == Holdup::kRetry ? due.until : job.arrival;
    if (speed != nullptr && speed->heard > planned && !dispatch_.may_contend &&
        job.workflow->kind(attempt.task) == TaskKind::kOrdinary) {
      return new_plan(*speed, attempt.ready, due.cause);
    }
  }
  if (const Wait order = until_order(job, attempt, latest, due); order.holdup == Holdup::kOrder) {
    return order;
  }
  // Transfers that contend take longer than they would alone.
  if (due.cause != kNoBar && !dispatch_.fetches_at_start) {
    due.until = due.holdup == Holdup::kRetry ? std::max(due.until, attempt.ready) : attempt.ready;
  }
  return due;
}

// With its inputs and its core at hand, a task lacks only a plan in which it is next.
ScheduleRecorder::Wait ScheduleRecorder::until_start(const Job& job, const Attempt& attempt,
                                                     Wait due) const {
  if (!is_clearly_after(attempt.start, std::max(due.until, attempt.ready))) {
    return due;
  }
  const auto is_in_time = [&](const News& news) { return news.heard <= attempt.start; };
  const News* news = last_news(failures_and_repairs_, is_in_time);
  if (news == nullptr || news->heard <= due.until) {
    news = last_news(speed_changes_, is_in_time);
  }
  return news != nullptr && news->heard > job.arrival ? new_plan(*news, attempt.start, due.cause)
                                                      : due;
}

// The trace does not tell an order's delay from that of the data. Where both take time, the data is
// given what it needs on an idle network, or all that it can have taken if transfers contend.
Seconds ScheduleRecorder::fetching_time(const Job& job, const Attempt& attempt,
                                        const Latest& latest, BarId cause) const {
  const bool is_map = job.workflow->kind(attempt.task) == TaskKind::kMap;
  if (!is_map && !dispatch_.moves_files) {
    return {};
  }
  if (!dispatch_.has_control_costs) {
    return dispatch_.sends_ahead ? kNever : attempt.staging;
  }
  const auto parents = job.workflow->graph.parents(attempt.task);
  const bool has_inputs = !parents.empty() || is_map;
  if (has_inputs && dispatch_.is_planned && dispatch_.may_contend) {
    return kNever;
  }
  if (dispatch_.fetches_at_start ||
      (has_inputs && dispatch_.may_contend && !dispatch_.has_dispatcher)) {
    return attempt.staging;
  }
  if (is_map) {
    const MapReduce& blocks = *job.workflow->map_reduce;
    Seconds soonest = kNever;
    for (const HostId holder :
         blocks.replicas().holders({job.id, attempt.task}, platform_.hosts.size())) {
      soonest = std::min(soonest, data_arrival_(holder, attempt.host, blocks.block, attempt.start));
    }
    return soonest - attempt.start;
  }
  Seconds longest;
  for (const Neighbour& parent : parents) {
    const BarId source = source_of(latest, parent.task, attempt);
    const Seconds sent = schedule_.bars[source].end;
    const Seconds time = data_arrival_(host_of(source), attempt.host, parent.bytes, sent) - sent;
    longest = std::max(
        longest, source == cause && dispatch_.sends_ahead ? time : std::min(time, attempt.staging));
  }
  return longest;
}

BarId ScheduleRecorder::map_before(const Latest& latest, Seconds time) const {
  const BarId* map =
      last_news(latest.maps, [&](BarId bar) { return schedule_.bars[bar].end <= time; });
  return map == nullptr ? kNoBar : *map;
}

bool ScheduleRecorder::needs(const Job& job, const Attempt& attempt, const Wait& wait) const {
  if (wait.cause == kNoBar || schedule_.bars[wait.cause].job != job.id) {
    return false;
  }
  const TaskId task = schedule_.bars[wait.cause].task;
  const auto parents = job.workflow->graph.parents(attempt.task);
  return task == attempt.task ||
         std::ranges::find(parents, task, &Neighbour::task) != parents.end() ||
         (job.workflow->kind(attempt.task) == TaskKind::kReduce &&
          job.workflow->kind(task) == TaskKind::kMap);
}

// Every order takes a little time. It is named only where that is over 1% of the attempt's own.
ScheduleRecorder::Wait ScheduleRecorder::until_order(const Job& job, const Attempt& attempt,
                                                     const Latest& latest, Wait due) const {
  if (!dispatch_.has_control_costs || attempt.is_backup) {
    return due;
  }
  // Under a plan the order counts as an input.
  const Seconds until = dispatch_.is_planned ? attempt.ready : attempt.start;
  const bool is_input_due = dispatch_.is_planned && due.holdup == Holdup::kInput;
  const Seconds since = is_input_due ? schedule_.bars[due.cause].end : due.until;
  const Seconds delay = until - since - fetching_time(job, attempt, latest, due.cause);
  return delay > (attempt.end - attempt.start) / 100 ? Wait{until, due.cause, Holdup::kOrder} : due;
}

ScheduleRecorder::Wait ScheduleRecorder::until_backup_or_maps(const Job& job,
                                                              const Attempt& attempt,
                                                              const Latest& latest, Wait due,
                                                              Bar& bar) const {
  // Backups start at heartbeats. If it let one pass, its task did not yet seem slow.
  if (attempt.is_backup &&
      is_clearly_after(attempt.start - attempt.staging, due.until + dispatch_.heartbeat)) {
    due.holdup = Holdup::kStraggler;
  }
  if (job.workflow->kind(attempt.task) != TaskKind::kReduce || latest.maps.empty() ||
      schedule_.bars[latest.maps.back()].end <= attempt.start) {
    return due;
  }
  // It started once some maps were done but not all, so it was never ready and waiting.
  if (map_before(latest, attempt.start) != kNoBar) {
    bar.eligible = attempt.start;
  }
  return has_stalled(job, attempt) ? Wait{attempt.start, latest.maps.back(), Holdup::kMaps} : due;
}

ScheduleRecorder::Wait ScheduleRecorder::last_wait(const Job& job, const Attempt& attempt,
                                                   const Latest& latest, Bar& bar) const {
  for (const Neighbour& parent : job.workflow->graph.parents(attempt.task)) {
    bar.eligible =
        std::max(bar.eligible, schedule_.bars[source_of(latest, parent.task, attempt)].end);
  }
  const bool follows_plan = dispatch_.is_planned && !attempt.is_backup;
  Wait last = last_input(job, attempt, latest, job.arrival);
  const auto consider = [&](BarId cause, Holdup holdup) {
    if (cause == kNoBar || schedule_.bars[cause].end > attempt.start) {
      return;
    }
    const Seconds end = schedule_.bars[cause].end;
    if (holdup != Holdup::kCore && holdup != Holdup::kQueue) {
      bar.eligible = std::max(bar.eligible, end);
    }
    // A retry has its inputs sent again once the failure is noticed.
    const Seconds until =
        holdup == Holdup::kRetry
            ? std::min(last_input(job, attempt, latest, end + dispatch_.notice).until,
                       attempt.start)
            : end;
    if (until > last.until) {
      last = {until, cause, holdup};
    }
  };
  const TaskKind kind = job.workflow->kind(attempt.task);
  consider(kind == TaskKind::kReduce ? map_before(latest, attempt.start) : kNoBar, Holdup::kInput);
  consider(latest.of_task[attempt.task], Holdup::kRetry);
  if (follows_plan) {
    last = until_ready(job, attempt, latest, last);
  }
  for (const IdRange<SlotId> slots : attempt.slots) {
    for (const SlotId slot : slots) {
      consider(last_on_slot_[slot], Holdup::kCore);
    }
  }
  // A host may limit its maps and its reduces, so the end of one frees a place on another core.
  if (const auto alike = last_of_kind_.find({attempt.host, kind}); alike != last_of_kind_.end()) {
    consider(alike->second, Holdup::kQueue);
  }
  last = until_files_or_room(job, attempt, latest, last);
  if (follows_plan) {
    last = until_start(job, attempt, last);
  } else if (const Seconds repaired = last_repair_of(attempt, platform_, last_repairs_);
             repaired > last.until) {
    last = {repaired, last.cause, Holdup::kRepair};
  }
  if (job.is_rigid && last.until < attempt.start) {
    consider(ended_at(attempt.start, platform_.hosts[attempt.host].cluster), Holdup::kQueue);
  }
  last = dispatch_.is_planned ? last : until_order(job, attempt, latest, last);
  return until_backup_or_maps(job, attempt, latest, last, bar);
}

void ScheduleRecorder::attempt_ended(const Job& job, const Attempt& attempt) {
  Latest& latest = latest_[job.id];
  Bar bar{.eligible = attempt.is_backup ? attempt.start : job.arrival,
          .start = attempt.start,
          .end = attempt.end,
          .io = static_cast<float>((attempt.reading + attempt.writing).value()),
          .job = job.id,
          .task = attempt.task,
          .number = attempt.number,
          .cores = attempt.cores,
          .outcome = attempt.outcome,
          .is_backup = attempt.is_backup,
          .is_rigid = job.is_rigid,
          .workflow = job.workflow_class ? job.workflow_class->id : WorkflowId()};
  const Wait wait = last_wait(job, attempt, latest, bar);
  bar.cause = wait.cause;
  bar.holdup = wait.holdup;
  bar.needs_cause = needs(job, attempt, wait);
  bar.fetching = static_cast<float>(fetching_time(job, attempt, latest, wait.cause).value());
  if (const auto undone = attempt.outcome == Outcome::kDone
                              ? latest.undone.extract(attempt.task)
                              : decltype(latest.undone)::node_type()) {
    bar.undone = undone.mapped();
  }
  schedule_.ranges.insert(schedule_.ranges.end(), attempt.slots.begin(), attempt.slots.end());
  bar.ranges_end = static_cast<std::uint32_t>(schedule_.ranges.size());

  const BarId id = schedule_.bars.add(bar);
  schedule_.names.add(job.workflow->names[attempt.task]);
  for (const IdRange<SlotId> slots : attempt.slots) {
    for (const SlotId slot : slots) {
      last_on_slot_[slot] = id;
    }
  }
  BarId& of_task = latest.of_task[attempt.task];
  if (of_task == kNoBar || schedule_.bars[of_task].outcome != Outcome::kDone) {
    of_task = id;
  }
  const TaskKind kind = job.workflow->kind(attempt.task);
  if (kind != TaskKind::kOrdinary && !dispatch_.is_planned) {
    last_of_kind_[{attempt.host, kind}] = id;
  }
  if (attempt.outcome == Outcome::kDone && kind == TaskKind::kMap) {
    latest.maps.push_back(id);
  }
}

void ScheduleRecorder::host_changed(HostId host, Seconds time, Speed speed) {
  bool is_repair = false;
  if (const auto open = open_slowdowns_.extract(host)) {
    schedule_.slowdowns[open.mapped()].end = time;
    is_repair = schedule_.slowdowns[open.mapped()].share == 0 && speed > Speed();
  }
  if (is_repair) {
    last_repairs_[host] = time;
  }
  if (dispatch_.is_planned) {
    const News news{speed == Speed() ? time + dispatch_.notice : time, time};
    std::vector<News>& all = is_repair || speed == Speed() ? failures_and_repairs_ : speed_changes_;
    all.insert(std::ranges::upper_bound(all, news.heard, std::less(), &News::heard), news);
  }
  if (const double share = speed / platform_.hosts[host].speed; share < 1) {
    open_slowdowns_.emplace(host, schedule_.slowdowns.size());
    schedule_.slowdowns.push_back({host, time, kNever, share});
  }
}

}  // namespace echelon
