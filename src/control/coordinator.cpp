#include "control/coordinator.hpp"

#include <utility>

#include "control/plan_dispatcher.hpp"
#include "control/queue_dispatcher.hpp"

namespace echelon {
namespace {

IdVector<NodeId, LevelSize> level_sizes(const Platform& platform, Mode mode) {
  IdVector<NodeId, LevelSize> levels;
  for (const Node& node : platform.nodes) {
    levels.add(
        {mode == Mode::kFlat || node.is_cluster() ? node.hosts.size() : node.children.size(),
         static_cast<double>(node.slots.size()) / static_cast<double>(platform.slot_count())});
    if (mode == Mode::kFlat) {
      break;
    }
  }
  return levels;
}

std::unique_ptr<Dispatcher> make_dispatcher(const Workshop& workshop, const Rules& rules) {
  if (rules.scheduler.plans) {
    return std::make_unique<PlanDispatcher>(workshop, rules.scheduler.plans, rules.seed);
  }
  return std::make_unique<QueueDispatcher>(workshop, rules.scheduler.queues);
}

}  // namespace

Coordinator::Coordinator(const Platform& platform, const Network& network, Mode mode,
                         const Rules& rules, JobSource& jobs, World& world, TraceSink& trace,
                         DecisionSink* decisions)
    : rules_(rules),
      source_(jobs),
      trace_(trace),
      widest_cluster_(platform.widest_cluster()),
      roster_(platform, network),
      information_(make_information_service(rules.information, level_sizes(platform, mode))),
      attempts_(platform, world, jobs_, trace, *this),
      agenda_(world, *information_, platform.nodes.size()),
      shop_{platform,  roster_, mode,     rules.nominal_speed, world, jobs_,
            attempts_, agenda_, decisions},
      dispatcher_(make_dispatcher(shop_, rules)),
      monitor_(shop_, roster_, *dispatcher_, rules.notice, rules.refresh,
               [this](HostId host) { recover(host); }),
      decide_([this](NodeId level) {
        monitor_.digest(level);
        dispatcher_->decide(level);
      }) {
  if (rules.speculator) {
    speculation_.emplace(shop_, *dispatcher_, rules.speculator);
  }
  announce_next_job();
}

void Coordinator::announce_next_job() {
  next_job_ = source_.next();
  if (next_job_) {
    shop_.world.announce_job(next_job_->arrival);
  }
}

void Coordinator::job_due() {
  Job job = std::move(next_job_.value());
  if (widest_task(*job.workflow) > widest_cluster_) {
    trace_.job_rejected(job);
  } else {
    trace_.job_arrived(job);
    const JobId id = job.id;
    IdVector<TaskId, TaskState> tasks(job.workflow->graph.task_count());
    dispatcher_->admit(jobs_.add(id, {std::move(job), std::move(tasks)}));
  }
  announce_next_job();
}

void Coordinator::attempt_due(AttemptId attempt, std::uint32_t version) {
  if (!attempts_.is_due(attempt, version)) {
    return;
  }
  if (speculation_) {
    speculation_->finishing(attempt);
  }
  const auto [id, task] = attempts_[attempt].task;
  ActiveJob& job = jobs_[id];
  job.tasks[task].slot = attempts_[attempt].record.slots.front().front();
  job.tasks[task].stage = Stage::kDone;
  ++job.tasks_done;
  attempts_.finish(attempt);

  // Reduces hear of map outputs at heartbeats, and of the last one at once.
  if (index(task) < job.maps()) {
    has_new_map_outputs_ = ++job.maps_done < job.maps() || has_new_map_outputs_;
    if (job.maps_done == job.maps()) {
      attempts_.announce_map_outputs();
    }
  }
  dispatcher_->task_done(job, task);
  if (job.tasks_done == job.tasks.size()) {
    trace_.job_ended(job.job);
    retire(id);
  }
}

void Coordinator::retire(JobId job) {
  if (speculation_) {
    speculation_->forget(job);
  }
  jobs_.erase(job);
}

void Coordinator::host_changed(HostId host, Speed before) {
  trace_.host_changed(host, shop_.world.now(), shop_.world.speed(host));
  attempts_.host_changed(host);
  monitor_.host_changed(host, before);
}

void Coordinator::recover(HostId host) {
  const std::vector<Attempts::Loss> losses = attempts_.write_off(host);
  for (const Attempts::Loss& loss : losses) {
    jobs_[loss.task.job].tasks[loss.task.task].stage = Stage::kOpen;
  }
  for (const auto& [task, was_refused] : losses) {
    ActiveJob* job = jobs_.find(task.job);
    if (job == nullptr) {
      continue;
    }
    if (!was_refused && ++job->tasks[task.task].failures >= rules_.most_failures) {
      give_up(*job, task.task);
    } else {
      dispatcher_->retry(*job, task.task);
    }
  }
}

void Coordinator::give_up(ActiveJob& job, TaskId task) {
  const JobId id = job.job.id;
  for (const AttemptId attempt : attempts_.ids()) {
    if (attempts_[attempt].is_live() && attempts_[attempt].task.job == id) {
      attempts_.kill(attempt);
    }
  }
  shop_.world.call_off(id);
  trace_.job_failed(job.job, task);
  retire(id);
  dispatcher_->abandon(id);
}

void Coordinator::input_arrived(Delivery delivery) {
  if (!attempts_.input_arrived(delivery)) {
    dispatcher_->input_arrived(delivery);
  }
}

void Coordinator::settle() {
  information_->set_open_jobs(jobs_.size());
  const bool is_heartbeat = std::exchange(is_heartbeat_due_, false);
  if (is_heartbeat) {
    if (std::exchange(has_new_map_outputs_, false)) {
      attempts_.announce_map_outputs();
    }
    agenda_.settle(decide_);
    dispatcher_->heartbeat();
  }
  agenda_.settle(decide_);
  dispatcher_->settle();
  if (is_heartbeat && speculation_) {
    speculation_->heartbeat();
  }
  keep_time();
}

// Clocks tick only while that can lead to something, so that a run that is stuck runs out of
// events.
void Coordinator::keep_time() {
  const bool is_working = attempts_.are_progressing();
  if (is_working) {
    monitor_.keep_refreshing();
  }
  if (!is_heartbeat_set_ &&
      ((is_working && speculation_) || has_new_map_outputs_ || dispatcher_->wants_heartbeat())) {
    is_heartbeat_set_ = true;
    last_heartbeat_ = next_tick(rules_.heartbeat, shop_.world.now(), last_heartbeat_);
    shop_.world.set_alarm(last_heartbeat_, [this] {
      is_heartbeat_set_ = false;
      is_heartbeat_due_ = true;
    });
  }
}

ControlFigures Coordinator::figures() {
  ControlFigures figures{dispatcher_->figures(), information_->totals(shop_.world.now()),
                         speculation_ ? speculation_->estimate_error() : std::nullopt};
  figures.dispatch.refusals += attempts_.refusals();
  return figures;
}

}  // namespace echelon
