// How the slaves carry out orders. An order may come late, and find that things have changed.

#include <algorithm>

#include "cluster/slaves.hpp"

namespace echelon {

void Slaves::carry_out(NodeId agent, Order&& order) {
  std::visit([&](const auto& content) { obey(agent, content); }, order);
}

bool Slaves::has_reserved(TaskRef task, HostId host) const {
  const ActiveJob* job = jobs_.find(task.job);
  return job != nullptr && job->tasks[task.task].has_host() &&
         platform_.host_of_slot[job->tasks[task.task].slot] == host;
}

void Slaves::send_inputs(const Start& order) {
  if (const ActiveJob* job = jobs_.find(order.task.job); job != nullptr && job->follows_files) {
    stager_.send_ahead(*job, order.task.task, order.host);
  }
}

bool Slaves::has_room(const Start& order) const {
  return std::ranges::all_of(executor_.shares_for(order.task, order.slots),
                             [&](const HostShare& share) {
                               return executor_.allocator().room(share.host).covers(share.taken);
                             });
}

std::optional<AttemptId> Slaves::attempt_of(const Straggler& straggler) const {
  if (const auto* named = std::get_if<AttemptId>(&straggler)) {
    return *named;
  }
  const auto [slot, booking] = std::get<std::pair<SlotId, BookingId>>(straggler);
  const std::optional<AttemptId> holder = executor_.allocator().holder(slot);
  return holder && executor_[*holder].booking == booking ? holder : std::nullopt;
}

bool Slaves::may_start(const Start& order) const {
  const ActiveJob* job = jobs_.find(order.task.job);
  if (job == nullptr || (rules_.storage.loses_files && !job->are_parents_done(order.task.task))) {
    return false;
  }
  if (!order.backs_up) {
    return true;
  }
  const std::optional<AttemptId> original = attempt_of(*order.backs_up);
  if (!original) {
    return false;
  }
  const Execution& straggler = executor_[*original];
  return straggler.state == Execution::State::kRunning && straggler.task == order.task &&
         !straggler.rival && straggler.record.host != order.host &&
         job->tasks[order.task.task].stage != Stage::kDone &&
         (!reservations_ || (reservations_->is_idle(first_of(order.slots)) && has_room(order)));
}

void Slaves::obey(NodeId agent, const Start& order) {
  if (order.backs_up && std::holds_alternative<AttemptId>(*order.backs_up)) {
    ++backup_orders_[agent];
  }
  if (may_start(order)) {
    executor_.launch({order.task, order.slots, order.booking, std::nullopt, order.valid_from,
                      order.backs_up ? attempt_of(*order.backs_up) : std::nullopt});
  } else if (!reservations_) {
    reports_.report(agent, order.host,
                    AttemptEnded{order.task, order.host, order.slots, order.booking});
    // A parent is to run again, and the task has to wait for it.
    if (!order.backs_up && jobs_.find(order.task.job) != nullptr) {
      reports_.report(agent, TasksLost{{{order.task}}});
    }
  }
}

void Slaves::obey(NodeId /*agent*/, const Kill& order) {
  if (const Execution& execution = executor_[order.attempt];
      execution.is_live() && execution.task == order.task &&
      jobs_[order.task.job].tasks[order.task.task].stage == Stage::kDone) {
    kill(order.attempt);
  }
}

std::optional<TasksLost::Loss> Slaves::loss_of(AttemptId attempt, bool has_failed) {
  const Execution& execution = executor_[attempt];
  ActiveJob* job = jobs_.find(execution.task.job);
  if (job == nullptr || job->tasks[execution.task.task].stage == Stage::kDone ||
      execution.is_obsolete) {
    return std::nullopt;
  }
  if (!execution.rival) {
    job->tasks[execution.task.task].stage = Stage::kOpen;
  }
  return TasksLost::Loss{execution.task, has_failed, execution.rival.has_value()};
}

void Slaves::obey(NodeId agent, const Evict& order) {
  TasksLost lost;
  std::size_t live = 0;
  for (const auto& [slot, booking] : order.attempts) {
    const std::optional<AttemptId> attempt = executor_.allocator().holder(slot);
    if (attempt && executor_[*attempt].is_live() && executor_[*attempt].booking == booking &&
        ++live > order.keep) {
      if (const auto loss = loss_of(*attempt, false)) {
        lost.losses.push_back(*loss);
      }
      kill(*attempt);
    }
  }
  if (!lost.losses.empty()) {
    reports_.report(agent, std::move(lost));
  }
}

void Slaves::obey(NodeId agent, const WriteOff& order) {
  for (const auto& [host, is_up] : order.hosts) {
    is_written_off_[index(host)] = !is_up;
  }
  for (const HostState& state : order.hosts) {
    TasksLost lost;
    for (const AttemptId attempt : executor_.take_lost(state.host)) {
      if (const auto loss = loss_of(attempt, executor_[attempt].state == Execution::State::kLost)) {
        lost.losses.push_back(*loss);
      }
      release(attempt);
    }
    if (!lost.losses.empty()) {
      reports_.report(agent, std::move(lost));
    }
    remake_lost_files(agent, state.host);
  }
}

// An attempt on a host whose failure is not noticed yet counts as far as it came.
void Slaves::obey(NodeId agent, const Recall& order) {
  // It may come right behind the last reservations, and one recall after another would stop all
  // work.
  if (rules_.control) {
    reservations_->start_tasks();
  }
  Holdings holdings{order.hosts};
  for (const SlotId slot : platform_.nodes[agent].slots) {
    const std::optional<AttemptId> attempt = executor_.allocator().holder(slot);
    if (!attempt || first_of(executor_[*attempt].record.slots) != slot) {
      continue;
    }
    const Execution& execution = executor_[*attempt];
    const ActiveJob* job = jobs_.find(execution.task.job);
    if (job != nullptr && job->tasks[execution.task.task].stage == Stage::kLaunched &&
        !execution.is_second && !execution.is_obsolete) {
      holdings.tasks.push_back(
          {index(*attempt), execution.task, execution.record.slots,
           execution.estimate * (1 - execution.progress.share_done(events_.now())),
           execution.needs});
    }
  }
  std::ranges::sort(holdings.tasks, {}, &Holding::order);
  std::ranges::move(reservations_->recall(agent), std::back_inserter(holdings.tasks));
  reports_.report(agent, std::move(holdings));
}

void Slaves::obey(NodeId /*agent*/, const Abandon& order) {
  if (const ActiveJob* job = jobs_.find(order.task.job)) {
    kill_all(*job);
    stager_.call_off(order.task.job);
    trace_.job_failed(job->job, order.task.task);
    retire(order.task.job);
  }
}

}  // namespace echelon
