#include "experiment/explanation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "experiment/decision_log.hpp"
#include "experiment/laboratory.hpp"
#include "experiment/parcel.hpp"
#include "sim/isolation.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostInputsListed = 5;

bool share_a_core(const Attempt& a, const Attempt& b) {
  return std::ranges::any_of(a.slots, [&](IdRange<SlotId> own) {
    return std::ranges::any_of(b.slots, [&](IdRange<SlotId> other) {
      return own.contains(other.front()) || other.contains(own.front());
    });
  });
}

/// Joins what was decided with what happened.
class Explainer {
 public:
  Explainer(const DecisionLog& log, const Testbed& testbed)
      : log_(log),
        platform_(testbed.platform()),
        network_(testbed.network()),
        done_(log.job().workflow->graph.task_count()) {
    for (const DecisionLog::Ended& ended : log.attempts()) {
      if (ended.job == log.job().id && ended.attempt.outcome == Outcome::kDone) {
        done_[ended.attempt.task] = &ended.attempt;
      }
    }
  }

  void fill(Explanation& explanation) const {
    std::vector<SlotId> slots;
    for (const auto& [id, decided] : log_.tasks()) {
      Explanation::Task& task = explanation.tasks.emplace_back(decided);
      task.step = log_.step_of(id);
      add_inputs(id, task);
      for (const DecisionLog::Ended& ended : log_.attempts()) {
        if (ended.job == log_.job().id && ended.attempt.task == id) {
          task.runs.push_back(run_of(ended.attempt));
          for_each_slot(ended.attempt.slots, [&](SlotId slot) { slots.push_back(slot); });
        }
      }
      std::ranges::sort(task.runs, {},
                        [](const Explanation::Run& run) { return run.attempt.number; });
    }
    std::ranges::stable_sort(explanation.tasks, {}, &Explanation::Task::step);
    std::ranges::sort(slots);
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    for (const SlotId slot : slots) {
      explanation.cores.push_back(core_name(platform_, slot));
    }
  }

 private:
  void add_inputs(TaskId id, Explanation::Task& task) const {
    const Workflow& workflow = *log_.job().workflow;
    task.input_count = workflow.graph.parents(id).size();
    for (const Neighbour& parent : workflow.graph.parents(id)) {
      if (const Attempt* from = done_[parent.task]; from != nullptr && done_[id] != nullptr) {
        task.inputs.push_back({std::string(workflow.names[parent.task]),
                               std::string(platform_.host_names[from->host]), from->end,
                               parent.bytes,
                               network_.transfer_time(from->host, done_[id]->host, parent.bytes)});
      }
    }
    std::ranges::stable_sort(task.inputs, std::greater(), [](const Explanation::Input& input) {
      return input.end + input.transfer;
    });
    task.inputs.resize(std::min(task.inputs.size(), kMostInputsListed));
  }

  Explanation::Run run_of(const Attempt& attempt) const {
    Explanation::Run run{
        attempt, std::string(platform_.host_names[attempt.host]), {}, {}, attempt.ready};
    for_each_slot(attempt.slots,
                  [&](SlotId slot) { run.cores.push_back(core_name(platform_, slot)); });
    for (const DecisionLog::Ended& ended : log_.attempts()) {
      const Attempt& other = ended.attempt;
      if (&other == &attempt ||
          platform_.hosts[other.host].cluster != platform_.hosts[attempt.host].cluster) {
        continue;
      }
      const bool is_own_job = ended.job == log_.job().id;
      run.overtook +=
          !is_own_job && other.ready < attempt.ready && other.start > attempt.start ? 1U : 0U;
      if (other.end <= attempt.ready || other.end > attempt.start || other.start == attempt.start) {
        continue;
      }
      if (const bool shares = share_a_core(attempt, other);
          other.end > run.waited_until || (other.end == run.waited_until && shares)) {
        run.waited_until = other.end;
        run.held_its_core = shares;
        run.waited_for =
            is_own_job ? std::string(log_.job().workflow->names[other.task]) : ended.name;
      }
    }
    return run;
  }

  const DecisionLog& log_;
  const Platform& platform_;
  const Network& network_;
  IdVector<TaskId, const Attempt*> done_;
};

Explanation explain_in_this_process(const Settings& settings, const Question& question,
                                    const RunOptions& options) {
  Warnings warnings;
  const Laboratory laboratory(settings, options, warnings);
  DecisionLog log(laboratory.testbed().platform(), question);
  laboratory.simulate(settings.mode, {.observer = &log, .decisions = &log});
  log.check_found();

  Explanation explanation{settings.scenario,
                          index(log.job().id) + 1,
                          log.job().workflow->graph.task_count(),
                          log.job().arrival,
                          log.end(),
                          question.task.has_value(),
                          {},
                          {},
                          warnings.messages()};
  Explainer(log, laboratory.testbed()).fill(explanation);
  return explanation;
}

}  // namespace

RenderedExplanation explain(const Scenario& scenario, const Question& question,
                            const RunOptions& options,
                            const std::function<std::string(const Explanation&)>& render) {
  const Settings settings(scenario);
  Parcel answer(run_isolated([&] {
    const Explanation explanation = explain_in_this_process(settings, question, options);
    Parcel parcel;
    parcel.put_texts({render(explanation)});
    parcel.put_texts(explanation.warnings);
    return std::move(parcel).bytes();
  }));
  return {answer.take_texts().front(), answer.take_texts()};
}

}  // namespace echelon
