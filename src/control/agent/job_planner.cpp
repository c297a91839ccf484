#include "control/agent/job_planner.hpp"

#include <utility>

namespace echelon {
namespace {

constexpr std::size_t kPrefetchedTasks = 64;

}  // namespace

void JobPlanner::admit(JobId job) {
  context_.out.post(Happening::kJob, [this, job] { shown_.push_back(job); });
}

void JobPlanner::summary_changed() {
  is_stale_ = true;
  if (context_.rules.reserves_cores()) {
    ask_for_new_plans();
  }
}

// The plans that follow a recall will place the task anyway.
void JobPlanner::task_lost(TaskRef task) {
  if (is_recalling_) {
    lost_in_recall_.insert(task);
  } else {
    ask_for_new_plans();
  }
}

void JobPlanner::ask_for_new_plans() {
  context_.out.post(Happening::kMembership, [this] { is_recall_shown_ = true; });
}

void JobPlanner::plan_anew() {
  wants_recall_ = true;
  resume();
}

void JobPlanner::decide() {
  wants_recall_ = wants_recall_ || is_recall_shown_ || (is_stale_ && !shown_.empty());
  new_jobs_.insert(new_jobs_.end(), shown_.begin(), shown_.end());
  shown_.clear();
  resume();
}

void JobPlanner::resume() {
  if (std::exchange(is_running_, true)) {
    return;
  }
  while (!planner_.is_busy() && step()) {
  }
  is_running_ = false;
}

bool JobPlanner::step() {
  if (round_) {
    if (const std::optional<TaskId> task = std::exchange(round_->in_hand, std::nullopt)) {
      note_outcome(*round_, *task);
    }
    // A job that was given up meanwhile needs no more places.
    round_->in_hand = jobs_.find(round_->job->id) != nullptr ? next_task(*round_) : std::nullopt;
    if (round_->in_hand) {
      planner_.place(*round_->in_hand, round_->frontier
                                           ? std::span<TaskId>()
                                           : std::span(round_->order).subspan(round_->taken));
    } else {
      close_round();
    }
  } else if (std::exchange(is_recalling_, false)) {
    take_up_recall();
  } else if (!due_.empty()) {
    OpenJob* job = jobs_.find(due_.front());
    due_.pop_front();
    if (job != nullptr) {
      open_round(*job);
    }
  } else if (std::exchange(wants_recall_, false)) {
    is_recall_shown_ = is_stale_ = false;
    is_recalling_ = true;
    planner_.recall();
  } else {
    due_.assign(new_jobs_.begin(), new_jobs_.end());
    new_jobs_.clear();
    return !due_.empty();
  }
  return true;
}

// New jobs follow at once, so that one recall after another cannot keep them waiting.
void JobPlanner::take_up_recall() {
  kept_.clear();
  for (Status::Kept& kept : planner_.take_kept()) {
    if (!lost_in_recall_.contains(kept.key.second)) {
      kept_[kept.key.second.job].push_back(std::move(kept));
    }
  }
  lost_in_recall_.clear();
  jobs_.for_each([&](const OpenJob& job) {
    if (job.is_planned && context_.rules.reserves_cores()) {
      due_.push_back(job.estimate->id);
    }
  });
  due_.insert(due_.end(), new_jobs_.begin(), new_jobs_.end());
  new_jobs_.clear();
}

void JobPlanner::open_round(OpenJob& job) {
  planner_.open(job.estimate, PlanId{++plans_});
  Round& round = round_.emplace(Round{job.estimate, index(job.estimate->id) >= jobs_planned_});
  if (std::exchange(job.is_planned, true)) {
    settle_what_stays(job);
  }
  if (!planner_.has_targets()) {
    return;
  }
  jobs_planned_ = std::max(jobs_planned_, index(job.estimate->id) + 1);
  LevelView& view = planner_.view();
  round.order = view.scheduler().order();
  // Bids are called for several tasks at once, so the order must be known in advance.
  if (round.order.empty() && context_.rules.takes_bids() && view.scheduler().traits().picks_ahead) {
    for (Frontier frontier(view); !frontier.ready().empty(); frontier.place(round.order.back())) {
      round.order.push_back(view.scheduler().pick(frontier));
    }
  } else if (round.order.empty()) {
    round.frontier.emplace(view);
  } else if (view.ledger().placed_count() > 0) {
    std::erase_if(round.order, [&](TaskId task) { return view.is_placed(task); });
  }
}

// Of tasks that end together before a barrier, the ledger takes the first for the last. So the
// order here is fixed: those that run, and then the others by id.
void JobPlanner::settle_what_stays(const OpenJob& job) {
  Ledger& ledger = planner_.view().ledger();
  IdVector<TaskId, std::optional<PlacedTask>> others(job.estimate->graph.task_count());
  for (const TaskOutput& output : job.outputs) {
    if (job.states.size() == 0 || job.states[output.task] == OpenJob::State::kDone) {
      others[output.task] = {context_.out.now(), context_.out.now(), output.address};
    }
  }
  for (const Status::Kept& kept : kept_[job.estimate->id]) {
    const auto [order, task] = kept.key;
    const PlacedTask placed{kept.finish, kept.finish, kept.address};
    if (others[task.task]) {
      continue;
    }
    if (order == Holding::kNotRunning) {
      others[task.task] = placed;
    } else {
      ledger.record(task.task, placed);
    }
  }
  for (const TaskId task : others.ids()) {
    if (const std::optional<PlacedTask>& placed = others[task]) {
      ledger.record(task, *placed);
    }
  }
}

std::optional<TaskId> JobPlanner::next_task(Round& round) {
  LevelView& view = planner_.view();
  if (round.frontier) {
    return round.frontier->ready().empty()
               ? std::nullopt
               : std::optional(round.order.emplace_back(view.scheduler().pick(*round.frontier)));
  }
  while (round.taken < round.order.size()) {
    if (round.taken % kPrefetchedTasks == 0) {
      const std::span<const TaskId> rest = std::span(round.order).subspan(round.taken);
      view.ledger().prefetch(rest.first(std::min(kPrefetchedTasks, rest.size())));
    }
    if (const TaskId task = round.order[round.taken++];
        round.are_all_placed || view.are_parents_placed(task)) {
      return task;
    }
  }
  return std::nullopt;
}

// A task that no cluster can hold at present stays out of the plan, and so do its descendants.
void JobPlanner::note_outcome(Round& round, TaskId task) {
  const PlacedTask* placed = planner_.view().ledger().find(task);
  round.are_all_placed = round.are_all_placed && placed != nullptr;
  if (round.frontier && placed != nullptr) {
    round.frontier->place(task);
  } else if (round.frontier) {
    round.frontier->drop(task);
  }
  if (std::optional<Seconds>& finish = context_.figures.planned_finish;
      finish && placed != nullptr && round.is_first) {
    finish = std::max(*finish, placed->expected);
  }
}

void JobPlanner::close_round() {
  const Round round = *std::exchange(round_, std::nullopt);
  const Ledger& ledger = planner_.view().ledger();
  const TaskGraph& graph = round.job->graph;
  PlanClosed closed{round.job->id, {}};
  for (const TaskId task :
       ledger.placed_count() < graph.task_count() ? graph.tasks() : IdRange<TaskId>()) {
    if (ledger.find(task) == nullptr) {
      closed.unplaced.push_back(task);
    }
  }
  planner_.close();
  if (OpenJob* job = jobs_.find(closed.job); job != nullptr && planned_) {
    planned_(*job, round.order);
  } else if (job != nullptr) {
    context_.out.order(std::move(closed));
  }
}

}  // namespace echelon
