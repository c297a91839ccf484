#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "cli/explanation_text.hpp"
#include "cli/table.hpp"
#include "io/diagnostics.hpp"

namespace echelon::cli {
namespace {

std::string reason_for(const Explanation::Choice& choice, const std::string& scheduler) {
  switch (choice.rule) {
    case Decision::Rule::kQueue:
      return choice.is_slot ? fmt::format("when {} took it from the queue", scheduler)
                            : "where it should get through the queue first";
    case Decision::Rule::kEarliestFinish:
      return "where it should finish first";
    case Decision::Rule::kLeastLoad:
      return "which would then have the least load";
    case Decision::Rule::kInGroup:
      return choice.leader.empty()
                 ? "as the first of a group, to where its chain should finish first"
                 : fmt::format("in the group that {} leads", printable(choice.leader));
    case Decision::Rule::kOwnChoice:
      break;
  }
  return fmt::format("by the rule of {}", scheduler);
}

std::string options_table(const Explanation::Choice& choice) {
  const bool is_queue = choice.rule == Decision::Rule::kQueue;
  Table table(3);
  std::vector<std::string> row{"  target", "believed", "true"};
  if (!is_queue) {
    row.emplace_back(choice.finish ? "start" : "load before");
  }
  row.emplace_back(choice.finish ? "finish" : "load after");
  for (const auto& [label, value] : choice.options.front().notes) {
    row.push_back(printable(label));
  }
  table.add(row);
  for (const Explanation::Option& option : choice.options) {
    const bool fits = option.finish != kNever;
    row = {(option.is_chosen ? "* " : "  ") + printable(option.name), cores_text(option.believed),
           cores_text(option.truth)};
    if (!is_queue) {
      row.push_back(fits ? brief(option.start) : "-");
    }
    row.push_back(fits ? brief(option.finish) : "no room");
    for (const auto& [label, value] : option.notes) {
      row.push_back(brief(value));
    }
    table.add(row);
  }
  const std::size_t more = choice.option_count - choice.options.size();
  return table.text() +
         (more == 0 ? ""
                    : fmt::format("  and {} more, which finish no sooner than the others here\n",
                                  count(more)));
}

std::string tie_text(const Explanation::Choice& choice) {
  if (choice.rule != Decision::Rule::kEarliestFinish || !choice.is_slot ||
      std::ranges::count(choice.options, choice.finish, &Explanation::Option::finish) < 2) {
    return "";
  }
  return "  Ties go to the first group of hosts, the faster core, and then the core that fell idle "
         "last.\n";
}

std::string where_text(const Explanation& explanation, const Explanation::Task& task) {
  const std::string scheduler = printable(explanation.scenario.scheduler);
  std::string text = "\nWhere\n";
  if (explanation.task_count > 1 && task.step > 0 && task.reasons.empty()) {
    text += fmt::format("It was number {} of {} to be placed", count(task.step),
                        count(explanation.task_count));
    const char* separator = ": ";
    for (const auto& [label, value] : task.notes) {
      text +=
          fmt::format("{}{} {}", std::exchange(separator, ", "), printable(label), brief(value));
    }
    text += ".\n";
  }
  if (task.placings > 1) {
    text +=
        fmt::format("It was placed {} times, as hosts or summaries changed. This is the last.\n",
                    task.placings);
  }
  for (const Explanation::Choice& choice : task.choices) {
    text += fmt::format(
        "At {} s {} {} {}, {}{}.\n", brief(choice.time),
        choice.is_master ? "the master" : "the submaster of " + printable(choice.level),
        choice.was_kept ? "gave it to" : "asked",
        (choice.is_slot && task.width > 1 ? count(task.width) + " cores, starting with " : "") +
            printable(choice.target),
        reason_for(choice, scheduler), choice.was_kept ? "" : "; but it went elsewhere");
    text += choice.options.empty() ? "" : options_table(choice);
    text += tie_text(choice);
  }
  return text;
}

std::string inputs_text(const Explanation& explanation, const Explanation::Task& task) {
  std::string text = fmt::format("Its job arrived at {} s.", brief(explanation.arrival));
  if (task.outside_inputs > Bytes()) {
    text +=
        fmt::format(" It reads {} that no task writes.", scaled(task.outside_inputs.value(), "B"));
  }
  if (task.inputs.empty()) {
    return text + '\n';
  }
  Table table(2);
  table.add({"  parent", "host", "end", "data", "transfer on an idle network"});
  for (const Explanation::Input& input : task.inputs) {
    table.add({"  " + printable(input.task), printable(input.host), brief(input.end),
               scaled(input.bytes.value(), "B"), brief(input.transfer)});
  }
  const std::size_t more = task.input_count - task.inputs.size();
  return text + " Its inputs, the latest first:\n" + table.text() +
         (more == 0 ? "" : fmt::format("  and {} more\n", count(more)));
}

/// In the order in which they first held the task up.
std::string reasons_text(const Explanation::Task& task) {
  constexpr auto kMeanings = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"None", "the scheduler had not looked at it yet"},
      {"Priority", "a job ahead of it waited for the same nodes"},
      {"Resources", "it was next, and its nodes had too little free"},
      {"ReqNodeNotAvail", "nodes that it needed were reserved or down"},
      {"Reservation", "its reservation had not begun"},
      {"BeginTime", "it had been preempted, and was not eligible again yet"},
  });
  std::vector<std::pair<std::string, Seconds>> totals;
  for (std::size_t at = 0; at + 1 < task.reasons.size(); ++at) {
    const auto& [from, name] = task.reasons[at];
    auto total = std::ranges::find(totals, name, &std::pair<std::string, Seconds>::first);
    total = total == totals.end() ? totals.insert(total, {name, {}}) : total;
    total->second += task.reasons[at + 1].from - from;
  }
  Table table(2);
  table.add({"  Slurm's reason", "meaning", "for (s)"});
  bool has_waited = false;
  for (const auto& [name, time] : totals) {
    if (!name.empty() && time > Seconds()) {
      const auto* meaning =
          std::ranges::find(kMeanings, name, &std::pair<std::string_view, std::string_view>::first);
      table.add({"  " + name,
                 std::string(meaning == kMeanings.end() ? "it would have passed this limit"
                                                        : meaning->second),
                 brief(time)});
      has_waited = true;
    }
  }
  std::string text = has_waited ? table.text() : "";
  std::string parts;
  for (const auto& [label, value] : task.reasons.empty() ? Explanation::Notes() : task.notes) {
    if (label.starts_with("started")) {
      text += fmt::format("It was {}, with priority {}.\n", label, parts);
    } else {
      parts +=
          parts.empty() ? brief(value) : fmt::format("; {} {}", label, brief(std::round(value)));
    }
  }
  return text;
}

std::string wait_reason(const Explanation::Run& run) {
  if (run.held_its_core) {
    return fmt::format("task {} held {} until {} s", in_quotes(run.waited_for),
                       run.attempt.cores == 1 ? "its core" : "some of its cores",
                       brief(run.waited_for_until));
  }
  if (run.held_its_room) {
    return fmt::format("its host had too little room until task {} ended at {} s",
                       in_quotes(run.waited_for), brief(run.waited_for_until));
  }
  if (!run.waited_for.empty() && run.waited_for_until == run.waits_until) {
    return fmt::format("the queue moved when task {} ended", in_quotes(run.waited_for));
  }
  return run.was_queued ? "its scheduler got to it only then: at a heartbeat, in a scheduling "
                          "cycle, or after news of a free core or of the job"
                        : "another task was planned before it, or a new plan or the order to run "
                          "it came only then";
}

// Slurm's own reasons, where there are any, say better why it waited.
std::string wait_text(const Explanation::Run& run, bool do_orders_take_time, bool has_reasons) {
  const char* had = do_orders_take_time ? "had its order and its inputs" : "had its inputs";
  const std::string since = fmt::format(
      "{} at {} s, and ", run.was_queued ? "was free to run" : had, brief(run.waits_from));
  std::string text =
      since + (run.waits_until == run.waits_from
                   ? "got its cores at once."
                   : fmt::format("waited {} s{}.", brief(run.waits_until - run.waits_from),
                                 has_reasons ? "" : ": " + wait_reason(run)));
  if (run.overtook > 0) {
    text += fmt::format(" It went ahead of {} that had waited longer.", count(run.overtook));
  }
  if (run.attempt.start > run.waits_until) {
    text += fmt::format(" Its order and its inputs took {} s more.",
                        brief(run.attempt.start - run.waits_until));
  }
  return text;
}

std::string attempt_text(const Explanation::Run& run, bool do_orders_take_time, bool has_reasons) {
  const Attempt& attempt = run.attempt;
  const std::string text =
      fmt::format("Attempt {}, on {}, {}", attempt.number, printable(run.host),
                  attempt.is_backup ? "was a backup of one that lagged."
                                    : wait_text(run, do_orders_take_time, has_reasons));
  constexpr auto kEnds =
      std::to_array<std::string_view>({"ended", "was killed", "failed with its host"});
  const std::string io = attempt.reading + attempt.writing == Seconds()
                             ? ""
                             : fmt::format(" Of that, it read for {} s and wrote for {} s.",
                                           brief(attempt.reading), brief(attempt.writing));
  return text + fmt::format(" It ran from {} s, and {} at {} s.{}\n", brief(attempt.start),
                            kEnds.at(index(attempt.outcome)), brief(attempt.end), io);
}

}  // namespace

std::string task_story(const Explanation& explanation) {
  std::string text;
  for (const Explanation::Task& task : explanation.tasks) {
    text += fmt::format("Under {} in mode {}, task {} of job {} ",
                        printable(explanation.scenario.scheduler), explanation.scenario.mode,
                        in_quotes(task.name), explanation.job);
    const auto done = std::ranges::find(
        task.runs, Outcome::kDone, [](const Explanation::Run& run) { return run.attempt.outcome; });
    text += done == task.runs.end()
                ? "never finished: its job was given up.\n"
                : fmt::format("ran on {}{} from {} s to {} s.\n",
                              done->cores.size() == 1
                                  ? ""
                                  : count(done->cores.size()) + " cores, starting with ",
                              printable(done->cores.front()), brief(done->attempt.start),
                              brief(done->attempt.end));
    text += where_text(explanation, task) + "\nWhen\n" + inputs_text(explanation, task);
    for (const Explanation::Run& run : task.runs) {
      text += attempt_text(run, !explanation.agents.empty(), !task.reasons.empty());
    }
    if (std::ranges::any_of(explanation.agents,
                            [](const AgentMetrics& agent) { return agent.load.failures > 0; })) {
      text += "Agents were down during this run, and a task waits while one that it needs is.\n";
    }
    text += reasons_text(task);
  }
  return text;
}

}  // namespace echelon::cli
