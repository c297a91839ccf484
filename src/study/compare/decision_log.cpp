#include "study/compare/decision_log.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/plural.hpp"
#include "model/host_fit.hpp"
#include "run/rejections.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostTasksExplained = 100;
constexpr std::size_t kMostOptionsListed = 8;

void set_note(Explanation::Notes& notes, const std::string& label, double value) {
  if (const auto known = std::ranges::find(notes, label, &Explanation::Notes::value_type::first);
      known != notes.end()) {
    known->second = value;
  } else {
    notes.emplace_back(label, value);
  }
}

}  // namespace

std::string core_name(const Platform& platform, SlotId slot) {
  const HostId host = platform.host_of_slot[slot];
  const IdRange<SlotId> cores = platform.hosts[host].slots;
  return cores.size() == 1 ? std::string(platform.host_names[host])
                           : fmt::format("{}/{}", platform.host_names[host], cores.offset_of(slot));
}

DecisionLog::DecisionLog(const Platform& platform, Question question)
    : platform_(platform), question_(std::move(question)) {
  for (const Host& host : platform.hosts) {
    speeds_.add(host.speed);
  }
}

std::vector<TaskId> DecisionLog::asked_about(const Job& job) {
  ++jobs_seen_;
  if (job_ || (question_.job && *question_.job != index(job.id) + 1) ||
      std::exchange(last_searched_, job.workflow) == job.workflow) {
    return {};
  }
  first_searched_ = first_searched_ ? first_searched_ : job.workflow;
  const TaskGraph& graph = job.workflow->graph;
  if (!question_.task && graph.task_count() > kMostTasksExplained) {
    throw InputError(
        fmt::format("the job has {} tasks, and the tables hold {} at most; ask about one with "
                    "--task, such as --task {}",
                    graph.task_count(), kMostTasksExplained,
                    in_quotes(job.workflow->names[graph.topological_order().back()])));
  }
  std::vector<TaskId> tasks;
  for (const TaskId task : graph.tasks()) {
    if (!question_.task || job.workflow->names[task] == *question_.task) {
      tasks.push_back(task);
    }
  }
  return tasks;
}

void DecisionLog::job_rejected(const Job& job) {
  if (asked_about(job).empty()) {
    return;
  }
  if (const std::optional<TaskId> task = first_unfit(*job.workflow, platform_.host_kinds());
      task && job.refusal.empty() && widest_task(*job.workflow) <= platform_.widest_cluster()) {
    throw InputError(
        fmt::format("job {} never ran: no host has the cores, memory and GPUs for task {}",
                    index(job.id) + 1, in_quotes(job.workflow->names[*task])));
  }
  throw InputError(
      fmt::format("job {} never ran: {}", index(job.id) + 1, why_rejected(job, platform_)));
}

void DecisionLog::job_arrived(const Job& job) {
  for (const TaskId task : asked_about(job)) {
    tasks_[task].name = job.workflow->names[task];
    tasks_[task].width = job.workflow->width(task);
  }
  if (!job_ && !tasks_.empty()) {
    job_ = job;
    end_ = job.arrival;
    placed_as_ = IdVector<TaskId, std::size_t>(job.workflow->graph.task_count());
  }
}

void DecisionLog::attempt_ended(const Job& job, const Attempt& attempt) {
  if (!job_ || (has_ended_ && attempt.ready > end_)) {
    return;
  }
  if (job.id == job_->id) {
    end_ = attempt.end;
    attempts_.push_back({job.id, {}, job.is_rigid, attempt});
  } else {
    const std::string_view name = job.workflow->names[attempt.task];
    attempts_.push_back(
        {job.id,
         job.is_rigid ? std::string(name) : fmt::format("{} of job {}", name, index(job.id) + 1),
         job.is_rigid, attempt});
  }
}

void DecisionLog::job_ended(const Job& job) {
  has_ended_ = has_ended_ || (job_ && job.id == job_->id);
}

void DecisionLog::noted(const Note& note) {
  if (note.destination) {
    option_notes_.push_back({note.level, *note.destination, std::string(note.label), note.value});
  } else {
    set_note(pending_[note.task].notes,
             note.level == kMaster
                 ? std::string(note.label)
                 : fmt::format("{} ({})", note.label, platform_.nodes[note.level].name),
             note.value);
  }
}

std::string DecisionLog::name_of(const Destination& destination) const {
  return destination.submaster ? platform_.nodes[*destination.submaster].name
                               : core_name(platform_, destination.slot);
}

Explanation::Cores DecisionLog::true_cores(const Destination& destination) const {
  Explanation::Cores cores;
  for (const SlotId slot : destination.submaster ? platform_.nodes[*destination.submaster].slots
                                                 : IdRange(destination.slot, 1)) {
    if (const Speed speed = speeds_[platform_.host_of_slot[slot]]; speed > Speed()) {
      cores.slowest = cores.count++ == 0 ? speed : std::min(cores.slowest, speed);
      cores.fastest = std::max(cores.fastest, speed);
    }
  }
  return cores;
}

std::vector<Explanation::Option> DecisionLog::options_of(const Decision& decision) const {
  const Destination chosen{decision.submaster, decision.slot};
  std::vector<std::size_t> listed(decision.candidates.size());
  std::iota(listed.begin(), listed.end(), 0);
  std::ranges::stable_sort(listed, {}, [&](std::size_t position) {
    const Candidate& candidate = decision.candidates[position];
    return std::pair(candidate.destination != chosen, candidate.finish.value());
  });
  listed.resize(std::min(listed.size(), kMostOptionsListed));
  std::ranges::sort(listed);

  std::vector<Explanation::Option> options;
  for (const std::size_t position : listed) {
    const auto& [destination, speed, cores, start, finish] = decision.candidates[position];
    options.push_back({name_of(destination),
                       destination == chosen,
                       start,
                       finish,
                       {cores, speed, speed},
                       true_cores(destination),
                       {}});
    for (const OptionNote& note : option_notes_) {
      if (note.level == decision.level && note.destination == destination) {
        set_note(options.back().notes, note.label, note.value);
      }
    }
  }
  return options;
}

void DecisionLog::decided(const Decision& decision) {
  if (!job_ || decision.job != job_->id) {
    return;
  }
  // Under greedy execution, a queue's choices follow those of the plan.
  const bool is_by_queue = leads_to_queue(decision.rule);
  has_plan_ = has_plan_ || !is_by_queue;
  if (!decision.submaster && has_plan_ != is_by_queue) {
    placed_as_[decision.task] = ++placings_;
  }
  if (!tasks_.contains(decision.task)) {
    return;
  }
  auto& pending = pending_[decision.task];
  pending.choices.emplace_back(
      decision.submaster,
      Explanation::Choice{platform_.nodes[decision.level].name, decision.level == kMaster,
                          decision.time, decision.rule,
                          name_of({decision.submaster, decision.slot}), !decision.submaster,
                          decision.finish, true, decision.candidates.size(), options_of(decision)});
  if (decision.rule == Decision::Rule::kInGroup && decision.leader != decision.task) {
    pending.choices.back().second.leader = job_->workflow->names[decision.leader];
  }
  if (decision.submaster) {
    return;
  }
  Explanation::Task& task = tasks_[decision.task];
  const bool follows_plan = has_plan_ && is_by_queue;
  const std::size_t dropped = std::erase_if(task.choices, [&](const Explanation::Choice& choice) {
    return !follows_plan || leads_to_queue(choice.rule);
  });
  task.placings += !follows_plan || dropped > 0 || task.placings == 0 ? 1U : 0U;
  for (auto& [submaster, choice] : pending.choices) {
    choice.was_kept = !submaster || platform_.nodes[*submaster].slots.contains(decision.slot);
    task.choices.push_back(std::move(choice));
  }
  const Explanation::Notes notes = std::exchange(pending, {}).notes;
  task.notes = follows_plan ? task.notes : notes;
  if (is_by_queue) {
    taken_from_queue_[decision.task].push_back(decision.time);
  }
  option_notes_.clear();
}

std::size_t DecisionLog::step_of(TaskId task) const {
  return static_cast<std::size_t>(
      std::count_if(placed_as_.begin(), placed_as_.end(),
                    [&](std::size_t turn) { return turn > 0 && turn <= placed_as_[task]; }));
}

std::optional<Seconds> DecisionLog::left_queue(const Attempt& attempt) const {
  const auto times = taken_from_queue_.find(attempt.task);
  if (times == taken_from_queue_.end()) {
    return std::nullopt;
  }
  return *std::prev(std::ranges::upper_bound(times->second, attempt.start, std::less()));
}

void DecisionLog::check_found() const {
  if (job_) {
    return;
  }
  if (!first_searched_) {
    refuse("--job", kWholeFile,
           fmt::format("the run has {}; to name a job by its id in the log, use --task",
                       counted(jobs_seen_, "job")));
  }
  std::vector<std::string_view> names;
  for (const TaskId task : first_searched_->graph.tasks()) {
    names.push_back(first_searched_->names[task]);
  }
  refuse("--task", kWholeFile, unknown_name("task", question_.task.value_or(""), names));
}

}  // namespace echelon
